import json
import sys
from pathlib import Path

import pytest

from jupyterlab_sidecell import background
from jupyterlab_sidecell.cli import NO_NODE, NoNodeError

JOB = {"notebook": "a.ipynb", "task": "a1"}
# Stands for the runner: it is ready if the server lets it in with what it was given.
CALL_BACK = """
import json, sys, urllib.request
job = json.loads(input())
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
opener.open(urllib.request.Request(job["url"] + "sidecell/tasks", headers=job["headers"]))
sys.stdout.buffer.write(b"ready\\n")
"""


@pytest.fixture
def runner(monkeypatch, jp_environ):
    Path.home().mkdir(exist_ok=True)
    monkeypatch.delenv("JUPYTERHUB_API_TOKEN", raising=False)
    return lambda code: monkeypatch.setattr(
        background, "node_command", lambda: [sys.executable, "-c", code]
    )


async def test_the_runner_gets_in_with_a_login_that_has_only_a_cookie(
    runner, jp_serverapp, http_server_client, jp_base_url, jp_auth_header
):
    runner(CALL_BACK)
    host = {"Host": "localhost:1234"}
    login = await http_server_client.fetch(f"{jp_base_url}api/me", headers=jp_auth_header | host)
    cookies = [it.partition(";")[0] for it in login.headers.get_list("Set-Cookie")]
    cookie = "; ".join([*(it for it in cookies if it.startswith("username")), "_xsrf=ab"])
    response = await http_server_client.fetch(
        f"{jp_base_url}sidecell/background",
        method="POST",
        body=json.dumps(JOB),
        headers=host | {"Cookie": cookie, "X-XSRFToken": "ab"},
    )
    assert response.code == 200


async def test_a_runner_that_fails_to_start_says_why(runner, call):
    runner("input(); raise SystemExit('sidecell: Node 18 is too old.')")
    assert await call("POST", "background", body=JOB) == (500, {"message": "Node 18 is too old."})


async def test_without_node_it_says_what_to_install(call, monkeypatch):
    def fail():
        raise NoNodeError(NO_NODE)

    monkeypatch.setattr(background, "node_command", fail)
    assert await call("POST", "background", body=JOB) == (501, {"message": NO_NODE})
