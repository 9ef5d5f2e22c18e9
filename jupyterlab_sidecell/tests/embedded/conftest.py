import asyncio
import hashlib
import json
import os
import sys
from pathlib import Path

import pytest
from tornado import httpserver, testing, web

from jupyterlab_sidecell.embedded import hub, library, release, resources
from jupyterlab_sidecell.embedded.endpoint import ORIGIN
from jupyterlab_sidecell.models.client import OWN_ENDPOINTS
from jupyterlab_sidecell.tests.relaying import relayed


@pytest.fixture
def stand_in():
    return Path(__file__).with_name("stand_in_server.py")


@pytest.fixture
def options():
    """`EmbeddedModel`'s configuration. A test overrides it by parametrizing."""
    return {}


@pytest.fixture
def jp_server_config(jp_server_config, options, stand_in, host, monkeypatch, jp_asyncio_loop):
    for name in list(os.environ):
        if name.startswith(("SIDECELL_", "MEM_LIMIT")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HF_ENDPOINT", host.url)
    monkeypatch.setattr(release, "RELEASE_URL", f"{host.url}/storage")
    monkeypatch.setattr(hub, "MODEL_SIZE", len(host.model))
    monkeypatch.setattr(resources, "WORKING_MEMORY", 0)
    command = [sys.executable, str(stand_in)]
    yield {**jp_server_config, "EmbeddedModel": {"server_command": command, **options}}
    jp_asyncio_loop.run_until_complete(OWN_ENDPOINTS[ORIGIN]._server.stop())


class Host:
    """Serves files as Hugging Face and GitHub do: a redirect, then storage that takes ranges."""

    def __init__(self):
        self.model = b"GGUF" + bytes(range(256)) * 1200
        self.files = {}
        self.sha256 = None
        """Claimed in place of the model's own."""
        self.ranges = []
        self.takes_ranges = True
        self.cuts = []
        """For each coming download, the number of bytes after which it breaks off."""
        self.stalls = False
        self.requests = 0
        socket, port = testing.bind_unused_port()
        self.url = f"http://127.0.0.1:{port}"
        path = f"/{hub.MODEL_REPOSITORY}/resolve/main/{hub.MODEL_FILE}"
        routes = [(path, Resolve, {"host": self}), ("/storage/(.*)", Storage, {"host": self})]
        self.server = httpserver.HTTPServer(web.Application(routes))
        self.server.add_sockets([socket])


class Resolve(web.RequestHandler):
    def initialize(self, host):
        self.host = host
        host.requests += 1

    def get(self):
        sha256 = self.host.sha256 or hashlib.sha256(self.host.model).hexdigest()
        self.set_header("X-Linked-ETag", f'"{sha256}"')
        self.set_header("X-Linked-Size", len(self.host.model))
        self.redirect("/storage/model")

    head = get


class Storage(web.RequestHandler):
    initialize = Resolve.initialize

    async def get(self, name):
        content = {"model": self.host.model, **self.host.files}.get(name)
        if content is None:
            raise web.HTTPError(404)
        wanted = self.request.headers.get("Range")
        self.host.ranges.append(wanted)
        if wanted and self.host.takes_ranges:
            self.set_status(206)
            content = content[int(wanted.removeprefix("bytes=").removesuffix("-")) :]
        self.set_header("Content-Length", len(content))
        if not self.host.cuts:
            self.write(content)
            return
        self.write(content[: self.host.cuts.pop(0)])
        await self.flush()
        self.host.connection = self.detach()
        if not self.host.stalls:
            self.host.connection.close()


@pytest.fixture
def host(jp_asyncio_loop):
    host = Host()
    yield host
    host.server.stop()


@pytest.fixture
def until():
    """Waits for an asynchronous check to give something true."""

    async def until(check):
        async def poll():
            while not (value := await check()):
                await asyncio.sleep(0.02)
            return value

        return await asyncio.wait_for(poll(), 120)

    return until


@pytest.fixture
def status_when(call, until):
    def status_when(holds):
        async def check():
            _, status = await call("GET", "embedded")
            return holds(status) and status

        return until(check)

    return status_when


@pytest.fixture
def set_up(call, status_when):
    """Runs a set-up to its end, and gives the status."""

    async def set_up(**body):
        code, status = await call("POST", "embedded", body=body)
        assert code == 200, status
        return await status_when(lambda status: not status["step"])

    return set_up


@pytest.fixture
def stored(jp_serverapp):
    """The names in the embedded model's folder."""
    return lambda: sorted(path.name for path in library.folder().iterdir())


@pytest.fixture
def ask(call, jp_fetch):
    """Sends a request as the page does: through the relay, by an ordinary profile."""

    async def ask(body=None, **options):
        fields = {"provider": "llama.cpp", "baseUrl": f"{ORIGIN}/v1", "model": "m"}
        _, profile = await call("POST", "models", "profiles", body=fields)
        return await relayed(jp_fetch, profile, body=json.dumps(body or {}), **options)

    return ask
