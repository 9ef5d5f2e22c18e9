import asyncio
import json
import sys
from pathlib import Path

import pytest
from jupyter_core.paths import jupyter_config_dir


class Socket:
    """The page's end of a connection."""

    def __init__(self, websocket):
        self.websocket, self.log, self.received = websocket, [], ""

    def send(self, **frame):
        self.websocket.write_message(json.dumps(frame))

    async def next(self):
        """The next frame that is not of the log."""
        while (frame := await self.frame())["type"] == "log":
            pass
        return frame

    async def frame(self):
        text = await asyncio.wait_for(self.websocket.read_message(), 60)
        self.received += text
        frame = json.loads(text)
        self.log += frame.get("lines", [])
        return frame

    async def ask(self, method, **params):
        self.send(type="message", message={"jsonrpc": "2.0", "id": 1, "method": method} | params)
        while "id" not in (answer := json.loads((await self.next())["text"])):
            pass
        return answer


class Page:
    """What the page does with the routes, for the notebook `work/a.ipynb`."""

    notebook = "work/a.ipynb"

    def __init__(self, root, call, ws_fetch):
        self.root, self.call, self.ws_fetch, self.sockets = root, call, ws_fetch, []
        self.user_file = Path(jupyter_config_dir(), "mcp.json")

    def write(self, servers, path=None):
        """The user's file, or a project's at `path`."""
        file = self.root / path if path else self.user_file
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(
            servers if isinstance(servers, str) else json.dumps({"mcpServers": servers})
        )

    async def listing(self):
        status, body = await self.call("POST", "mcp", "servers", body={"notebook": self.notebook})
        assert status == 200, body
        return body

    async def servers(self):
        return {server["name"]: server for server in (await self.listing())["servers"]}

    async def decide(self, path, accepted=True, revision=None):
        files = {file["source"]["path"]: file for file in (await self.listing())["files"]}
        body = {"path": path, "revision": revision or files[path]["revision"], "accepted": accepted}
        return (await self.call("PUT", "mcp", "acceptance", body=body))[0]

    async def choose(self, name, **choice):
        body = await self.address(name) | choice
        return (await self.call("PUT", "mcp", "choices", body=body))[0]

    async def address(self, name):
        revision = (await self.servers()).get(name, {}).get("revision", "")
        return {"notebook": self.notebook, "server": name, "revision": revision}

    async def connect(self, name, **other):
        params = await self.address(name) | other
        self.sockets.append(Socket(await self.ws_fetch("sidecell", "mcp", "socket", params=params)))
        return self.sockets[-1]

    async def refusal(self, name, **other):
        return (await (await self.connect(name, **other)).next())["reason"]


@pytest.fixture
def page(jp_root_dir, call, jp_ws_fetch):
    page = Page(jp_root_dir, call, jp_ws_fetch)
    yield page
    for socket in page.sockets:
        socket.websocket.close()


@pytest.fixture
def script():
    """The entry of a server that is a few lines of Python."""
    return lambda code, **fields: {"command": sys.executable, "args": ["-Suc", code], **fields}
