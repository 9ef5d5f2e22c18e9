import asyncio

import pytest
from tornado import httpserver, testing, web

from jupyterlab_sidecell.admin import policy_of

TOKEN = "tok-0123456789"


class Remote(web.RequestHandler):
    def initialize(self, events):
        self.events = events

    async def post(self, route):
        self.events.put_nowait(self.request)
        if route in ("moved", "away"):
            origin = "" if route == "moved" else f"http://{self.request.host}"
            return self.redirect(origin.replace("127.0.0.1", "localhost") + "/mcp", status=307)
        self.set_header("Content-Type", "text/event-stream")
        self.set_header("Mcp-Session-Id", "s1")
        self.set_header("Set-Cookie", "login=1")
        # The token arrives in two pieces.
        for piece in (f"data: {TOKEN[:6]}", f"{TOKEN[6:]}\n\n"):
            self.write(piece)
            await self.flush()
        if route == "slow":
            self.closed = asyncio.Event()
            await self.closed.wait()
            self.events.put_nowait("closed")
        return None

    def delete(self, _):
        self.events.put_nowait(self.request)

    def on_connection_close(self):
        self.closed.set()


@pytest.fixture
def remote(page, monkeypatch, jp_asyncio_loop):
    """Gives a function that sends a request to a route, and a queue of what the server has seen."""
    monkeypatch.setenv("REMOTE", TOKEN)
    events = asyncio.Queue()
    listener, port = testing.bind_unused_port()
    server = httpserver.HTTPServer(web.Application([("/(.*)", Remote, {"events": events})]))

    jp_asyncio_loop.call_soon(server.add_socket, listener)

    async def request(route, headers=None):
        url = f"http://127.0.0.1:{port}/{route}"
        page.write({"web": {"url": url, "headers": {"Authorization": "Bearer ${env:REMOTE}"}}})
        socket = await page.connect("web")
        socket.send(type="request", id=1, method="POST", headers=headers or {}, body="{}")
        return socket

    yield request, lambda: asyncio.wait_for(events.get(), 60)
    server.stop()


async def test_a_request_gets_the_secret_and_the_answer_loses_it(remote):
    request, seen = remote
    socket = await request("mcp", {"Mcp-Method": "ping", "Host": "other", "Authorization": "x"})
    headers = (await seen()).headers
    assert (headers["Authorization"], headers["Mcp-Method"]) == (f"Bearer {TOKEN}", "ping")
    assert headers["Host"].startswith("127.0.0.1")
    assert (await socket.next())["headers"] == {
        "content-type": "text/event-stream",
        "mcp-session-id": "s1",
    }
    assert (await socket.next())["text"] == "data: [redacted key]\n\n"

    socket.websocket.close()
    farewell = await seen()
    assert (farewell.method, farewell.headers["Mcp-Session-Id"]) == ("DELETE", "s1")


@pytest.mark.parametrize("how", ["abort", "leave"])
async def test_a_stream_closes_when_the_page_stops_it_or_goes_away(remote, how):
    request, seen = remote
    socket = await request("slow")
    await seen()
    assert [(await socket.next())["type"] for _ in range(2)] == ["response", "body"]
    if how == "abort":
        socket.send(type="abort", id=1)
    else:
        socket.websocket.close()
    while await seen() != "closed":
        pass


async def test_a_redirect_is_followed_only_within_the_origin(remote):
    request, _ = remote
    assert (await (await request("moved")).next())["status"] == 200
    assert "redirects elsewhere" in (await (await request("away")).next())["fault"]


async def test_an_address_that_cannot_be_reached_is_reported(page):
    listener, port = testing.bind_unused_port()
    listener.close()
    page.write({"off": {"url": f"http://127.0.0.1:{port}"}, "odd": {"url": "example.org"}})
    socket = await page.connect("off")
    socket.send(type="request", id=1, method="GET", headers={})
    assert "could not be reached" in (await socket.next())["fault"]
    assert "must start with http" in await page.refusal("odd")


async def test_an_administrator_limits_the_addresses(remote, jp_serverapp):
    request, _ = remote
    policy = policy_of(jp_serverapp.web_app.settings)
    policy.allowed_mcp_servers = ["http://127.0.0.1:*/mcp"]
    assert (await (await request("mcp?team=1")).next())["status"] == 200
    assert "does not allow" in (await (await request("other")).next())["reason"]
