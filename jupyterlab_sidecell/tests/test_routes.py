"""What holds for every route."""

import asyncio
import json
import os
from pathlib import Path

import pytest
from jupyter_server.auth import Authorizer
from tornado.websocket import WebSocketHandler

from jupyterlab_sidecell.handler import MB
from jupyterlab_sidecell.tests.walking import verbs_of

USUAL_ACTIONS = {"GET": "read", "PUT": "write", "DELETE": "write"}
# A POST may do anything, so each must be listed.
ACTIONS = {
    "read": [
        "POST dataflow",
        "POST files/encoding",
        "POST dataflow/shell",
        "POST files/image",
        "POST files/lines",
        "POST files/list",
        "POST files/resolve",
        "POST files/same",
        "POST files/search",
        "POST files/text",
        "POST mcp/servers",
        "POST models/redact",
        "POST project/load",
    ],
    "write": [
        "GET leases",
        "POST files/write",
        "POST models/drafts",
        "POST models/profiles",
        "POST tasks/a",
        "POST tasks/a/blobs",
    ],
    "execute": [
        "GET agents/a/socket",
        "GET mcp/socket",
        "POST background",
        "POST embedded",
        "POST mcp/calls",
        "POST mcp/sign-in",
        "POST mcp/sign-in/a",
        "POST models/relay/a/chat/completions",
        "POST outside/command",
        "POST outside/page",
        "POST verify/kernel",
    ],
}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Key": "c2lkZWNlbGwtdGVzdC1rZXk=",
    "Sec-WebSocket-Version": "13",
}


class Doorkeeper(Authorizer):
    def __init__(self, **arguments):
        super().__init__(**arguments)
        self.allowed, self.asked = set(), []

    def is_authorized(self, handler, user, action, resource):
        self.asked.append((action, resource))
        return resource in self.allowed


@pytest.fixture
def jp_server_config(jp_server_config):
    # The server's own guards would refuse a stranger even where a route forgets to.
    lax = {"allow_unauthenticated_access": True, "disable_check_xsrf": True}
    return {"ServerApp": jp_server_config["ServerApp"] | lax | {"authorizer_class": Doorkeeper}}


@pytest.fixture
def doorkeeper(jp_serverapp):
    return jp_serverapp.authorizer


@pytest.fixture
def welcome(doorkeeper):
    doorkeeper.allowed = {"sidecell", "contents", "kernels", "terminals"}


@pytest.fixture
def send(http_server_client, jp_http_port, jp_base_url, jp_auth_header):
    """Sends exactly these headers and bytes, and gives the answer's status and body."""

    async def send(method, path, headers=jp_auth_header, body=b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", jp_http_port)
        lines = [f"{name}: {value}\r\n" for name, value in {"Host": "127.0.0.1", **headers}.items()]
        start = f"{method} {jp_base_url}sidecell/{path} HTTP/1.1\r\n"
        writer.write(f"{start}{''.join(lines)}\r\n".encode() + body)
        try:
            head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 30)
            length = int(head.partition(b"Content-Length: ")[2].partition(b"\r\n")[0] or 0)
            return int(head.split()[1]), (await reader.readexactly(length)).decode()
        finally:
            writer.close()

    return send


async def test_every_verb_needs_a_login_and_the_authorizers_consent(
    jp_serverapp, jp_auth_header, doorkeeper, send
):
    listed = {name: action for action, names in ACTIONS.items() for name in names}
    verbs = verbs_of(jp_serverapp)
    assert set(listed) <= set(map(str, verbs))
    for verb in verbs:
        upgrade = UPGRADE if issubclass(verb.handler, WebSocketHandler) else {}
        doorkeeper.asked.clear()
        status, _ = await send(verb.method, verb.path, upgrade)
        assert (status, doorkeeper.asked) == (403, []), verb
        status, _ = await send(verb.method, verb.path, upgrade | jp_auth_header)
        action = listed.get(str(verb), None if upgrade else USUAL_ACTIONS.get(verb.method))
        assert (status, doorkeeper.asked) == (403, [(action, "sidecell")]), verb


async def test_no_route_grants_what_the_authorizer_denies_in_jupyter_itself(
    jp_serverapp, doorkeeper, send
):
    doorkeeper.allowed = {"sidecell"}
    needs = {
        "POST outside/command": ("execute", "terminals"),
        "POST mcp/calls": ("execute", "kernels"),
        "POST verify/kernel": ("write", "kernels"),
    }
    for verb in verbs_of(jp_serverapp):
        if verb.path.startswith(("files/", "project/files/", "project/load", "mcp/files/")):
            reads = verb.method == "GET" or str(verb) in ACTIONS["read"]
            needs[str(verb)] = ("read" if reads else "write", "contents")
    for name, need in needs.items():
        status, _ = await send(*name.split())
        assert (status, doorkeeper.asked[-1]) == (403, need), name


async def test_every_verb_refuses_a_large_body_before_it_is_sent(
    jp_serverapp, jp_auth_header, welcome, send
):
    for verb in verbs_of(jp_serverapp):
        if not issubclass(verb.handler, WebSocketHandler):
            limit = verb.handler.largest_body
            headers = jp_auth_header | {"Content-Length": limit + 1}
            status, body = await send(verb.method, verb.path, headers)
            assert status == 413, verb
            assert f"{limit // MB} MB at most" in json.loads(body)["message"]


@pytest.mark.parametrize("chunked", [False, True])
async def test_a_body_at_the_limit_is_taken_and_one_past_it_does_nothing(
    chunked, jp_auth_header, welcome, send, call, monkeypatch
):
    monkeypatch.setattr("jupyterlab_sidecell.handler.Handler.largest_body", 1000)

    async def save(model, size):
        body = json.dumps({"baseUrl": "http://127.0.0.1/v1", "model": model}).ljust(size).encode()
        headers = {"Transfer-Encoding": "chunked"} if chunked else {"Content-Length": size}
        framed = b"%x\r\n%s\r\n0\r\n\r\n" % (size, body) if chunked else body
        return (await send("POST", "models/profiles", jp_auth_header | headers, framed))[0]

    assert (await save("past", 1001), await save("at", 1000)) == (413, 200)
    _, listing = await call("GET", "models", "profiles")
    assert [profile["model"] for profile in listing["profiles"]] == ["at"]


@pytest.mark.parametrize("body", [b"", b"[]", b"\xff", b"[" * 100_000], ids=len)
async def test_a_body_that_is_no_object_is_the_senders_fault(body, jp_auth_header, welcome, send):
    for name in (name for names in ACTIONS.values() for name in names):
        headers = jp_auth_header | {"Content-Length": len(body)}
        assert (await send(*name.split(), headers, body))[0] in (400, 404), name


async def test_no_path_leads_out_of_its_folder(jp_serverapp, jp_auth_header, welcome, send, call):
    root = Path(jp_serverapp.root_dir)
    beyond = root.parent / "beyond"
    beyond.mkdir()
    (beyond / "AGENTS.md").write_text("canary")
    paths = ["../beyond/AGENTS.md", "a/../../beyond/AGENTS.md", "a\0/AGENTS.md"]
    fields = {"first": 1, "pattern": ".", "among": [], "before": "canary", "after": None}
    fields |= {"command": "exit", "timeout": 0, "kernel": "python3", "notebookRules": ""}
    for path in paths:
        for route in ("outside/command", "verify/kernel", "project/load"):
            status, _ = await call("POST", *route.split("/"), body=fields | {"notebook": path})
            assert status == 400, (route, path)

    if os.name == "posix":
        (root / "link").symlink_to(beyond)
        paths.append("link/AGENTS.md")
    for verb in verbs_of(jp_serverapp):
        for path in [*paths, str(beyond / "AGENTS.md")] if verb.path.startswith("files/") else []:
            body = fields | {"path": path, "notebook": "a.ipynb"}
            status, _ = await call(verb.method, *verb.path.split("/"), body=body)
            assert status in (400, 403), (verb, path)
        if verb.path.endswith("/a") or "/a/" in verb.path:
            body = json.dumps({"text": "", "revision": None}).encode()
            headers = jp_auth_header | {"Content-Length": len(body)}
            for step in ("..", "%2e%2e%2fbeyond%2fAGENTS.md", "..%5cbeyond%5cAGENTS.md"):
                path = "/".join(step if part == "a" else part for part in verb.path.split("/"))
                status, _ = await send(verb.method, f"{path}?revision=", headers, body)
                assert status in (400, 403, 404), (verb, step)
    assert [(file.name, file.read_text()) for file in beyond.iterdir()] == [("AGENTS.md", "canary")]


@pytest.mark.skipif(os.name != "posix", reason="Needs links.")
async def test_a_link_that_lies_outside_is_not_deleted(jp_serverapp, welcome, call):
    root = Path(jp_serverapp.root_dir)
    (root / "inside.md").write_text("")
    (root.parent / "AGENTS.md").symlink_to(root / "inside.md")
    (root / "up").symlink_to(root.parent)
    route = ("project", "files", "project")
    (root / "AGENTS.md").write_text("")
    _, same = await call("GET", *route, "AGENTS.md")
    status, _ = await call("DELETE", *route, "up", "AGENTS.md", revision=same["revision"])
    assert status == 403
    assert (root.parent / "AGENTS.md").is_symlink()
