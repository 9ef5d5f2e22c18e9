import asyncio
import functools
import json
import os

import pytest
from tornado import httpserver, testing, web

from jupyterlab_sidecell.models.providers import PROVIDERS
from jupyterlab_sidecell.tests.relaying import relayed


@pytest.fixture
def variables():
    """The environment that the server starts with. A test overrides it by parametrizing."""
    return {}


@pytest.fixture
def jp_server_config(jp_server_config, variables, monkeypatch):
    names = {name for p in PROVIDERS.values() for name in (p.key_variable, p.url_variable)}
    for name in list(os.environ):
        if name in names or name.startswith("SIDECELL_") or name.upper().endswith("_PROXY"):
            monkeypatch.delenv(name)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    return {**jp_server_config, "ModelDiscovery": {"servers": {}}}


class Upstream:
    """An endpoint on loopback. `routes` maps a path to JSON, or to a coroutine of the handler."""

    def __init__(self, tls=None):
        self.routes = {}
        self.requests = []
        self.closed = asyncio.Event()
        self.socket, self.port = testing.bind_unused_port()
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}/v1"
        application = web.Application([(".*", UpstreamHandler, {"upstream": self})])
        self.server = httpserver.HTTPServer(application, ssl_options=tls)
        self.server.add_sockets([self.socket])

    @property
    def keys(self):
        return [request.headers.get("Authorization") for request in self.requests]


class UpstreamHandler(web.RequestHandler):
    def initialize(self, upstream):
        self.upstream = upstream

    async def get(self):
        self.upstream.requests.append(self.request)
        answer = self.upstream.routes.get(self.request.path)
        if callable(answer):
            await answer(self)
        elif answer is None:
            self.set_status(404)
        else:
            self.write(json.dumps(answer))

    post = get

    def on_connection_close(self):
        self.upstream.closed.set()


@pytest.fixture
def new_upstream(jp_asyncio_loop):
    started = []

    def start(tls=None):
        started.append(Upstream(tls))
        return started[-1]

    yield start
    for upstream in started:
        upstream.server.stop()


@pytest.fixture
def save(call):
    """Stores a profile, and gives what the page is told of it."""

    async def save(**fields):
        status, profile = await call("POST", "models", "profiles", body={"model": "m", **fields})
        assert status == 200, profile
        return profile

    return save


@pytest.fixture
def relay(jp_fetch):
    return functools.partial(relayed, jp_fetch)
