import asyncio
import json

import pytest

from jupyterlab_sidecell.admin import policy_of

CALL = {
    "notebook": "a.ipynb",
    "agent": {"name": "Other", "session": "1"},
    "name": "read_notebook",
    "arguments": {},
}


@pytest.fixture
def jp_server_config(jp_server_config, tmp_path):
    return jp_server_config | {"SidecellPolicy": {"audit_log": str(tmp_path / "audit.jsonl")}}


@pytest.fixture
def open_page(jp_ws_fetch):
    async def open_page(holder, *kinds):
        params = {"holder": holder, "host": "page"}
        socket = await jp_ws_fetch("sidecell", "leases", params=params)
        claims = [{"notebook": "a.ipynb", "kind": kind} for kind in ("open", *kinds)]
        await socket.write_message(json.dumps({"n": 1, "claims": claims}))
        await socket.read_message()
        return socket

    return open_page


async def next_call(socket):
    while True:
        frame = json.loads(await asyncio.wait_for(socket.read_message(), 30))
        for claim in frame["claims"]:
            if claim["kind"] == "call":
                return claim["holder"]


async def test_a_call_goes_to_one_page_and_into_the_audit_log(call, open_page, tmp_path):
    first = await open_page("first")
    await open_page("second")
    assert await call("GET", "mcp", "calls") == (200, ["a.ipynb"])
    calling = asyncio.create_task(call("POST", "mcp", "calls", body=CALL))
    call_id = await next_call(first)
    assert call_id.startswith("first.")
    assert await call("GET", "mcp", "calls", call_id) == (200, CALL)
    await call("PUT", "mcp", "calls", call_id, body={"texts": ["done"]})
    assert await calling == (200, {"result": {"texts": ["done"]}})
    assert (await call("GET", "mcp", "calls", call_id))[0] == 404
    line = json.loads((tmp_path / "audit.jsonl").read_text())
    assert (line["event"], line["agent"], line["name"]) == ("agent", "Other", "read_notebook")


async def test_the_page_that_drives_gets_the_call_and_its_closing_ends_it(call, open_page):
    await open_page("first")
    driver = await open_page("driver", "drive")
    calling = asyncio.create_task(call("POST", "mcp", "calls", body=CALL))
    assert (await next_call(driver)).startswith("driver.")
    driver.close()
    assert "was closed" in (await calling)[1]["fault"]


async def test_a_closed_notebook_is_left_to_the_caller(call):
    assert await call("POST", "mcp", "calls", body=CALL) == (200, {})
    assert (await call("POST", "mcp", "calls", body=CALL | {"notebook": "../a.ipynb"}))[0] == 400


async def test_a_policy_that_limits_models_closes_the_route_unless_it_opens_it(call, jp_serverapp):
    policy = policy_of(jp_serverapp.web_app.settings)
    for endpoints, switch, status in [(None, False, 403), ([], None, 403), ([], True, 200)]:
        policy.allowed_endpoints, policy.mcp_server = endpoints, switch
        assert (await call("POST", "mcp", "calls", body=CALL))[0] == status
