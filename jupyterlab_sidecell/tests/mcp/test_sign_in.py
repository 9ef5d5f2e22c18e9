import asyncio
import json
import os

import pytest
from tornado import httpserver, testing, web

from jupyterlab_sidecell.handler import RequestError
from jupyterlab_sidecell.mcp.entry import digest
from jupyterlab_sidecell.mcp.sign_in import checked_address
from jupyterlab_sidecell.storage import private_folder


class Provider(web.RequestHandler):
    """Each refresh token works once."""

    def initialize(self, state):
        self.state = state

    def post(self, route):
        state = self.state
        state["heard"].append((route, self.request.headers.get("Authorization")))
        if route != "token":
            is_valid = self.request.headers.get("Authorization") == f"Bearer {state['access']}"
            self.set_status(200 if is_valid else 401)
        elif state["down"]:
            self.set_status(503)
        elif self.get_argument("client_secret", "") == "app-secret" and (
            self.get_argument("code", "") or self.get_argument("refresh_token") == state["refresh"]
        ):
            state["access"] += "+"
            state["refresh"] += "+"
            self.write({"access_token": state["access"], "refresh_token": state["refresh"]})
        else:
            self.set_status(400)
            self.write({"error": "invalid_grant"})

    def get(self, _):
        self.write({"token_endpoint_auth_methods_supported": ["client_secret_post"]})


@pytest.fixture
def provider(jp_asyncio_loop):
    listener, port = testing.bind_unused_port()
    state = {"access": "access-token", "refresh": "refresh-token", "heard": [], "down": False}
    server = httpserver.HTTPServer(web.Application([("/(.*)", Provider, {"state": state})]))
    jp_asyncio_loop.call_soon(server.add_socket, listener)
    state["url"] = f"http://127.0.0.1:{port}"
    yield state
    server.stop()


@pytest.fixture
def grant_file(page, provider, jp_asyncio_loop):
    """A grant in the first stored format, whose access token has expired."""
    url = f"{provider['url']}/mcp"
    page.write({"web": {"url": url}})
    server_id = jp_asyncio_loop.run_until_complete(page.servers())["web"]["id"]
    file = private_folder("mcp", "v1", "grants") / f"{server_id}.json"
    grant = {
        "audience": digest(url),
        "client_id": "app",
        "client_secret": "app-secret",
        "secret_in_body": True,
        "token_url": f"{provider['url']}/token",
        "resource": url,
        "access_token": "expired-token",
        "refresh_token": "refresh-token",
    }
    file.write_text(json.dumps(grant))
    return file


async def first_frame(page):
    socket = await page.connect("web")
    socket.send(type="request", id=1, method="POST", headers={}, body="{}")
    return await socket.next()


async def test_a_registered_app_signs_in_and_the_page_gets_no_secret(page, provider, call):
    url, oauth = provider["url"], {"clientId": "app", "clientSecret": "app-secret", "scopes": []}
    page.write({"web": {"url": f"{url}/mcp?key=hidden-value", "oauth": oauth}})
    _, begun = await call("POST", "mcp", "sign-in", body=await page.address("web"))
    assert begun | {"state": ""} == {
        "state": "",
        "url": f"{url}/mcp",
        "clientId": "app",
        "scope": "",
    }
    step = ("POST", "mcp", "sign-in", begun["state"])
    assert (await call("GET", "mcp", "callback", state="forged", code="c"))[0] == 404
    await call(*step, body={"url": f"{url}/metadata"})
    _, answer = await call(*step, body={"url": f"{url}/token", "form": "code=c"})
    assert answer["body"] == {"access_token": "(hidden)", "token_type": "Bearer"}
    assert (await first_frame(page))["status"] == 200
    [file] = private_folder("mcp", "v1", "grants").iterdir()
    assert os.name != "posix" or file.stat().st_mode & 0o077 == 0
    _, masked = await call("POST", "models", "redact", body={"text": file.read_text()})
    assert masked["pieces"][1::2] == ["app-secret", "access-token+", "refresh-token+"]


async def test_several_pages_renew_a_token_once(page, provider, grant_file):
    frames = await asyncio.gather(*(first_frame(page) for _ in range(3)))
    assert [frame["status"] for frame in frames] == [200] * 3
    assert [route for route, _ in provider["heard"]].count("token") == 1


async def test_only_a_refusal_of_the_refresh_token_signs_out(page, provider, grant_file):
    provider["down"] = True
    assert "could not be renewed" in (await first_frame(page))["fault"]
    assert grant_file.exists()
    provider |= {"down": False, "refresh": "revoked"}
    assert "www-authenticate" in (await first_frame(page))["headers"]
    assert not (await page.servers())["web"]["signedIn"]


async def test_a_token_does_not_follow_an_entry_to_another_address(page, provider, grant_file):
    page.write({"web": {"url": f"{provider['url']}/other"}})
    await first_frame(page)
    assert provider["heard"] == [("other", None)]


@pytest.mark.parametrize(
    "url", ["http://login.example/", "https://localhost/", "http://127.0.0.1:1/", "file:///a", "["]
)
def test_a_remote_server_cannot_lead_to_a_plain_or_local_address(url):
    server = "https://mcp.example/mcp"
    assert checked_address("https://login.example/token", server)
    with pytest.raises(RequestError):
        checked_address(url, server)
