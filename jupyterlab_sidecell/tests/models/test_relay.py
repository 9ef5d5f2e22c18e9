import asyncio

import pytest
from tornado import testing

from jupyterlab_sidecell.models import relay as relay_module

KEY = "test-canary-123"
CHAT = "/v1/chat/completions"


async def test_a_reply_streams_with_the_key_and_without_jupyters_credentials(
    save, relay, new_upstream
):
    upstream, first_arrived = new_upstream(), asyncio.Event()

    async def stream(handler):
        handler.set_header("Content-Type", "text/event-stream")
        handler.set_header("Set-Cookie", "planted=1")
        handler.write(f"data: 売上\n\ndata: {KEY[:6]}")
        await handler.flush()
        await first_arrived.wait()
        handler.write(f"{KEY[6:]}\n\n")

    upstream.routes[CHAT] = stream
    response = await relay(
        await save(baseUrl=upstream.url, key=KEY),
        body='{"model": "m"}',
        headers={"Cookie": "session=1"},
        watch=lambda answer: answer.body and first_arrived.set(),
    )
    assert response.body.decode() == "data: 売上\n\ndata: [redacted key]\n\n"
    assert response.headers == {"content-type": "text/event-stream"}
    [request] = upstream.requests
    assert (request.body, upstream.keys) == (b'{"model": "m"}', [f"Bearer {KEY}"])
    assert "Cookie" not in request.headers


async def test_a_refusal_is_passed_on_without_the_key(save, relay, new_upstream, jp_logging_stream):
    upstream = new_upstream()

    async def refuse(handler):
        handler.set_status(429)
        handler.set_header("Retry-After", "7")
        handler.write(f"<p>Too many for {KEY}")

    upstream.routes[CHAT] = refuse
    response = await relay(await save(baseUrl=upstream.url, key=KEY))
    assert (response.code, response.body) == (429, b"<p>Too many for [redacted key]")
    assert response.headers["retry-after"] == "7"
    assert KEY not in jp_logging_stream.getvalue()


async def test_heartbeats_fill_the_silence_before_a_reply_and_within_it(
    save, relay, new_upstream, monkeypatch
):
    monkeypatch.setattr(relay_module, "HEARTBEAT_SECONDS", 0.01)
    upstream, beating = new_upstream(), {b"": asyncio.Event(), b"one\n": asyncio.Event()}

    async def hesitate(handler):
        for so_far, more in ((b"", "one\n"), (b"one\n", "two\n")):
            await beating[so_far].wait()
            handler.write(more)
            await handler.flush()

    def watch(answer):
        if answer.raw.endswith(b":\n\n" * 3) and answer.body in beating:
            beating[answer.body].set()

    upstream.routes[CHAT] = hesitate
    assert (await relay(await save(baseUrl=upstream.url), watch=watch)).body == b"one\ntwo\n"


@pytest.mark.parametrize(
    ("fields", "route", "own_headers"),
    [
        ({"provider": "openai"}, "responses", [f"Bearer {KEY}", None, None]),
        ({"provider": "anthropic"}, "messages", [f"Bearer {KEY}", None, "2023-06-01"]),
        (
            {"wireFormat": "messages", "headers": "X-Api-Key: own"},
            "messages",
            [None, "own", "2023-06-01"],
        ),
        ({"provider": "ollama"}, "api/chat", [f"Bearer {KEY}", None, None]),
    ],
)
async def test_each_format_has_its_route_and_headers(
    fields, route, own_headers, save, relay, new_upstream
):
    upstream = new_upstream()
    upstream.routes["/api/chat" if route == "api/chat" else f"/v1/{route}"] = {}
    assert (await relay(await save(baseUrl=upstream.url, key=KEY, **fields), route)).code == 200
    [request] = upstream.requests
    assert request.path in upstream.routes
    names = ("authorization", "x-api-key", "anthropic-version")
    assert [request.headers.get(name) for name in names] == own_headers


@pytest.mark.parametrize("sent", ["", "data: 1\n\n"])
async def test_the_endpoint_is_left_when_the_page_leaves(
    sent, save, new_upstream, jp_http_port, jp_base_url, jp_auth_header
):
    upstream, asked = new_upstream(), asyncio.Event()

    async def stall(handler):
        if sent:
            handler.write(sent)
            await handler.flush()
        asked.set()
        await upstream.closed.wait()

    upstream.routes[CHAT] = stall
    profile = await save(baseUrl=upstream.url)
    reader, page = await asyncio.open_connection("127.0.0.1", jp_http_port)
    page.write(
        f"POST {jp_base_url}sidecell/models/relay/{profile['id']}/chat/completions HTTP/1.1\r\n"
        f"Host: 127.0.0.1\r\nAuthorization: {jp_auth_header['Authorization']}\r\n"
        "Content-Length: 2\r\n\r\n{}".encode()
    )
    await asked.wait()
    if sent:
        await reader.readuntil(b"data: 1")
    page.close()
    assert await asyncio.wait_for(upstream.closed.wait(), 30)


async def test_nothing_but_a_profiles_model_route_is_reached(save, relay, new_upstream):
    upstream, elsewhere = new_upstream(), new_upstream()

    async def redirect(handler):
        handler.redirect(f"{elsewhere.url}/chat/completions", status=307)

    upstream.routes[CHAT] = redirect
    profile = await save(baseUrl=upstream.url)
    assert (await relay(profile, "files")).code in (403, 404)
    assert (await relay({"id": "unknown"})).code == 404
    too_large = await relay(profile, body=b" " * (32 * 1024 * 1024 + 1))
    assert too_large.code == 413 and b"32 MB" in too_large.body
    assert upstream.requests == []
    assert (await relay(profile)).code == 307
    assert elsewhere.requests == []


async def test_faults_on_the_way_are_told_apart(save, relay, new_upstream, monkeypatch):
    async def fault(url):
        response = await relay(await save(baseUrl=url))
        assert response.message
        return response.fault

    async def plain_http(_, writer):
        writer.write(b"HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n")
        await writer.drain()
        await done.wait()
        writer.close()

    async def hang_up(handler):
        handler.request.connection.stream.close()

    done, upstream = asyncio.Event(), new_upstream()
    upstream.routes[CHAT] = hang_up
    assert await fault(upstream.url) == "dropped"

    socket, port = testing.bind_unused_port()
    server = await asyncio.start_server(plain_http, sock=socket)
    assert await fault(f"https://127.0.0.1:{port}/v1") == "tls"

    monkeypatch.setenv("ALL_PROXY", f"http://127.0.0.1:{port}")
    assert await fault(upstream.url.replace("http", "https")) == "proxy"
    done.set()
    server.close()

    upstream.server.stop()
    assert await fault(upstream.url) == "unreachable"


async def test_requests_share_a_connection_but_no_cookie(save, relay, new_upstream):
    upstream, connections = new_upstream(), set()

    async def answer(handler):
        connections.add(handler.request.connection.stream)
        handler.set_header("Set-Cookie", "planted=1")
        handler.write("data: [DONE]\n\n")

    upstream.routes[CHAT] = answer
    profile = await save(baseUrl=upstream.url)
    for _ in range(3):
        await relay(profile)
    assert len(connections) == 1
    assert [request.headers.get("Cookie") for request in upstream.requests] == [None] * 3
