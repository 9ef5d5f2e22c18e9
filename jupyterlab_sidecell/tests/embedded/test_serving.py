import asyncio
import json
import logging
import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from jupyterlab_sidecell.embedded.endpoint import ORIGIN

REAL_MODEL = os.environ.get("SIDECELL_TEST_GGUF")


class ModelFile:
    def __init__(self, path, content=""):
        self.path = path
        path.write_text(f"GGUF {content}")

    @property
    def runs(self):
        """What the stand-in told of each time that it served this file."""
        told = Path(f"{self.path}.runs")
        return [json.loads(line) for line in told.read_text().splitlines()] if told.exists() else []

    async def served(self):
        return bool(self.runs) and not await self.unserved()

    async def unserved(self):
        with socket.socket() as probe:
            return probe.connect_ex(tuple(self.runs[-1]["address"])) != 0


@pytest.fixture
def model(jp_root_dir):
    return ModelFile(jp_root_dir / "mödel one.gguf")


async def test_a_users_file_is_served_without_a_download(set_up, model, ask, host):
    assert (await set_up(file=model.path.name))["ready"] == "mödel one"
    replies = await asyncio.gather(ask(), ask())
    assert all(b"This is the stand-in" in reply.body for reply in replies)
    assert (len(model.runs), host.requests) == (1, 0)


async def test_the_key_stays_between_the_companion_and_its_server(
    set_up, model, ask, call, stored, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    monkeypatch.setenv("LLAMA_ARG_TOOLS", "all")
    monkeypatch.setenv("OPENAI_API_KEY", "test-canary-123")
    status = await set_up(file=str(model.path))
    [run] = model.runs
    assert stored() == ["choice.json"]
    replies = [await ask(), await ask({"word": "crash"})]
    seen = [status, await call("GET", "models", "profiles"), run["argv"], run["env"], caplog.text]
    assert run["key"] not in str([seen, replies])
    assert run["address"][0] == "127.0.0.1"
    assert not {"LLAMA_ARG_TOOLS", "OPENAI_API_KEY"} & set(run["env"])


@pytest.mark.parametrize("options", [{"idle_seconds": 0}])
async def test_it_stops_when_idle_and_starts_on_demand_with_a_new_key(set_up, model, ask, until):
    await set_up(file=str(model.path))
    await until(model.unserved)
    assert b"[DONE]" in (await ask()).body
    await until(model.unserved)
    assert len({run["key"] for run in model.runs}) == 2


@pytest.mark.parametrize("options", [{"idle_seconds": 0}])
async def test_it_is_not_idle_while_it_answers(set_up, model, ask, until, call):
    await set_up(file=str(model.path))
    begun = asyncio.Event()
    endless = asyncio.create_task(
        ask({"word": "endless"}, watch=lambda sofar: sofar.body and begun.set())
    )
    await begun.wait()
    runs = len(model.runs)
    assert [(await ask()).code for _ in range(2)] == [200, 200]
    assert (len(model.runs), endless.done()) == (runs, False)
    await call("DELETE", "embedded", "download")
    await endless


@pytest.mark.parametrize("options", [{"idle_seconds": 0, "context_window": 8192}])
async def test_its_facts_are_known_without_starting_it(set_up, model, call, until):
    await set_up(file=str(model.path))
    await until(model.unserved)
    fields = {"provider": "llama.cpp", "baseUrl": f"{ORIGIN}/v1", "model": "mödel one"}
    _, profile = await call("POST", "models", "profiles", body=fields)
    _, facts = await call("GET", "models", "profiles", profile["id"], "facts")
    assert (facts["contextWindow"], facts["settled"], len(model.runs)) == (8192, True, 1)


@pytest.mark.parametrize("word", ["crash", "break"])
async def test_a_crash_is_told_with_its_cause_and_then_it_starts_again(set_up, model, ask, word):
    await set_up(file=str(model.path))
    reply = await ask({"word": word})
    if word == "break":
        assert b"[DONE]" not in reply.body
        reply = await ask()
    assert reply.fault == "refused"
    assert reply.message.endswith("GGML_ASSERT failed (key [redacted key])\nIt ended with code 3.")
    assert b"[DONE]" in (await ask()).body


async def test_a_file_that_does_not_load_leaves_the_model_before(set_up, model, ask, tmp_path):
    await set_up(file=str(model.path))
    status = await set_up(file=str(ModelFile(tmp_path / "bad.gguf", "unloadable").path))
    assert "did not start.\nerror loading model: unknown model architecture" in status["failure"]
    assert status["ready"] is None
    assert (await ask()).code == 200
    assert len(model.runs) == 2


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("absent.gguf", "no model file"),
        ("", "no model file"),
        ("a\0b", "no model file"),
        ("~nobody-at-all/a.gguf", "no model file"),
        ('"notes.txt"', "not a GGUF file"),
    ],
)
async def test_what_is_no_model_file_is_refused(set_up, jp_root_dir, file, message):
    (jp_root_dir / "notes.txt").write_text("notes")
    assert message in (await set_up(file=file))["failure"]


async def test_loading_can_be_cancelled_even_if_the_server_resists(call, until, tmp_path, stored):
    model = ModelFile(tmp_path / "large.gguf", "slow stubborn")
    await call("POST", "embedded", body={"file": str(model.path)})
    await until(model.served)
    _, status = await call("DELETE", "embedded")
    assert (status["step"], status["ready"], stored()) == (None, None, [])
    assert await model.unserved()


async def test_a_request_before_the_set_up_says_what_to_do(ask):
    assert "Add it in the model settings" in (await ask()).message


@pytest.mark.parametrize("options", [{"server_command": ["no-such-llama-server"]}])
async def test_a_wrong_command_is_named_and_not_replaced_by_a_download(set_up, host):
    assert "'no-such-llama-server', which cannot be run" in (await set_up())["failure"]
    assert host.requests == 0


@pytest.mark.parametrize("options", [{"enabled": False}])
async def test_an_administrator_can_switch_it_off(call, ask):
    assert await call("GET", "embedded") == (200, None)
    assert (await call("POST", "embedded", body={}))[0] == 409
    assert "switched off" in (await ask()).message


OWNER = """
import asyncio, os, sys
from pathlib import Path
from jupyterlab_sidecell.embedded.library import Launch
from jupyterlab_sidecell.embedded.config import EmbeddedModel
from jupyterlab_sidecell.embedded.server import LlamaServer

async def environment():
    return dict(os.environ)

async def main():
    launch = Launch((sys.executable, sys.argv[1]), Path(sys.argv[2]))
    async with LlamaServer(EmbeddedModel(), environment).use(launch):
        await asyncio.Event().wait()

asyncio.run(main())
"""


async def test_it_ends_when_its_owner_is_killed(jp_environ, model, stand_in, until, pytestconfig):
    command = [sys.executable, "-c", OWNER, stand_in, model.path]
    with subprocess.Popen(command, cwd=pytestconfig.rootpath) as owner:
        try:
            await until(model.served)
        finally:
            owner.kill()
    assert await until(model.unserved)


@pytest.mark.skipif(not REAL_MODEL, reason="It needs SIDECELL_TEST_GGUF, and llama-server on PATH.")
@pytest.mark.parametrize("options", [{"server_command": ["llama-server"], "context_window": 1024}])
async def test_a_real_model_answers(set_up, ask):
    assert (await set_up(file=REAL_MODEL))["failure"] is None
    question = {"role": "user", "content": "What is the capital of France?"}
    body = {"messages": [question], "max_tokens": 12, "temperature": 0, "stream": True}
    events = (await ask(body, request_timeout=300)).body.decode().split("data: ")[1:-1]
    deltas = [json.loads(event)["choices"][0]["delta"] for event in events]
    assert "Paris" in "".join(delta.get("content") or "" for delta in deltas)
