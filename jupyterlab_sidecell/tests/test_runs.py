import asyncio
import json

import pytest

from jupyterlab_sidecell.leases.claim import file_of
from jupyterlab_sidecell.runs import keeper, record
from jupyterlab_sidecell.runs.record import Record


def message(kind, **content):
    return {"header": {"msg_type": kind}, "content": content}


def texts(kept):
    return [it and it["content"].get("text", it["type"]) for it in kept["messages"]]


def recorded(*messages, after=0):
    run = Record({"request": "r"})
    for each in messages:
        run.add(each)
    return texts(json.loads(run.as_json(after)))


def test_what_a_later_message_makes_void_is_dropped():
    frames = [[message("clear_output", wait=True), message("stream", text=n)] for n in "abc"]
    assert recorded(message("execute_input"), *(it for frame in frames for it in frame)) == [
        "execute_input",
        "clear_output",
        "c",
    ]
    shown = {"transient": {"display_id": "d"}}
    updates = [message("update_display_data", text=n, **shown) for n in "abc"]
    assert recorded(message("display_data", **shown), *updates) == ["display_data", "c"]


def test_a_flood_keeps_its_start_and_its_end(monkeypatch):
    monkeypatch.setattr(record, "HEAD_BYTES", 100)
    monkeypatch.setattr(record, "TAIL_BYTES", 100)
    flood = [message("stream", text=str(n)) for n in range(100)]
    assert recorded(*flood) == ["0", "1", None, "98", "99"]
    assert recorded(*flood, after=99) == ["99"]


@pytest.fixture
def run(jp_serverapp, call):
    """Runs code in a new kernel, and has it kept only once it has begun to print."""

    async def run(code):
        kernels = jp_serverapp.kernel_manager
        kernel = await kernels.start_kernel()
        await call("PUT", "runs", "kernel", body={"kernel": kernel})
        client = kernels.get_kernel(kernel).client()
        client.session = client.session.clone()
        client.start_channels()
        await client.wait_for_ready(60)
        request = client.execute(code)
        while (await client.get_iopub_msg(timeout=60))["msg_type"] != "stream":
            pass
        client.stop_channels()
        body = {"kernel": kernel, "request": request, "sent": {"cell": "c"}}
        assert await call("PUT", "runs", body=body, notebook="a.ipynb") == (200, None)
        return request

    return run


@pytest.fixture
def until(call):
    async def until(condition):
        for _ in range(600):
            _, kept = await call("GET", "runs", notebook="a.ipynb")
            if condition(kept):
                return kept
            await asyncio.sleep(0.1)
        pytest.fail(f"The run stays at {kept}.")

    return until


@pytest.fixture
def announced(jp_ws_fetch):
    """The notebooks of which a page that opens two is told that they have a kept run."""

    async def announced():
        socket = await jp_ws_fetch("sidecell", "leases", params={"holder": "h", "host": "page"})
        claims = [{"notebook": it, "kind": "open"} for it in ("a.ipynb", "b.ipynb")]
        await socket.write_message(json.dumps({"n": 1, "claims": claims}))
        while (frame := json.loads(await socket.read_message()))["n"] != 1:
            pass
        socket.close()
        return frame["kept"]

    return announced


async def test_a_run_is_kept_until_it_is_discarded_and_ends_with_its_kernel(
    run, until, call, announced
):
    request = await run("print('loss', end='', flush=True); 6 * 7")
    kept = await until(lambda it: it["end"])
    assert (kept["end"], kept["sent"]) == ("idle", {"cell": "c"})
    assert texts(kept) == ["status", "execute_input", "loss", "execute_result", "status"]
    await call("DELETE", "runs", notebook="a.ipynb", request="another")
    assert (await call("GET", "runs", notebook="a.ipynb", after=4))[1]["count"] == 5
    assert await announced() == ["a.ipynb"]
    await call("DELETE", "runs", notebook="a.ipynb", request=request)
    assert await call("GET", "runs", notebook="a.ipynb") == (200, None)
    assert await announced() == []

    await run("import os, time; print('so far', flush=True); time.sleep(1); os._exit(1)")
    assert (await until(lambda it: it["end"]))["end"] == "died"


async def test_the_output_so_far_outlasts_the_server(run, until, jp_serverapp, monkeypatch):
    monkeypatch.setattr(keeper, "STORE_SECONDS", 0)
    await run("import time; print('so far', end='', flush=True); time.sleep(600)")
    file = file_of(jp_serverapp.web_app.settings, "a.ipynb")
    await until(lambda _: "so far" in json.dumps(keeper._stored(file)))
    later = keeper.Keeper(jp_serverapp)
    assert later.has(file)
    kept = json.loads(await later.read(file, 0))
    assert (kept["end"], texts(kept)[-1]) == ("shut down", "so far")


@pytest.mark.parametrize("query", [{}, {"notebook": "../a"}, {"notebook": "a", "after": "x"}])
async def test_a_malformed_request_is_refused(call, query):
    assert (await call("GET", "runs", **query))[0] == 400
