import asyncio
import json
import os
import socket
import sys
import venv
from pathlib import Path

import pytest
from jupyter_client.kernelspec import KernelSpec

from jupyterlab_sidecell.outside import command, process
from jupyterlab_sidecell.outside.environment import KernelFacts, prepare

pytestmark = pytest.mark.skipif(
    sys.platform == "win32", reason="the commands are for a POSIX shell"
)


@pytest.fixture
def jp_environ(jp_environ, monkeypatch):
    monkeypatch.setenv("SIDECELL_API_KEY", "test-canary-123")


@pytest.fixture
def start(jp_fetch):
    def start(text, on_chunk=None, **fields):
        body = json.dumps({"command": text, "notebook": "a.ipynb", "timeout": 0, **fields})
        route = ("sidecell", "outside", "command")
        return jp_fetch(*route, method="POST", body=body, streaming_callback=on_chunk)

    return start


@pytest.fixture
def run(start):
    async def run(text, **fields):
        events = [json.loads(line) for line in (await start(text, **fields)).body.splitlines()]
        return {
            "output": "".join(event["text"] for event in events),
            "skipped": sum(event["skipped"] for event in events),
            **events[-1]["end"],
        }

    return run


@pytest.fixture
def pipe(jp_root_dir):
    """A named pipe. Reading it to the end shows that every process that held it has gone."""
    os.mkfifo(jp_root_dir / "pipe")
    return jp_root_dir / "pipe"


@pytest.fixture
def other_python(tmp_path):
    venv.create(tmp_path / "kernel env", symlinks=True)
    return tmp_path / "kernel env/bin/python"


async def test_runs_in_the_notebooks_folder_without_stdin_or_keys(run, jp_root_dir):
    (jp_root_dir / "q3").mkdir()
    text = 'basename "$PWD"; cat; echo "売上 [$SIDECELL_API_KEY]" >&2; exit 3'
    assert await run(text, notebook="q3/a.ipynb") == {
        "output": "q3\n売上 []\n",
        "skipped": 0,
        "exitCode": 3,
    }


async def test_output_and_heartbeats_come_while_it_runs(start, pipe, monkeypatch):
    monkeypatch.setattr(command, "HEARTBEAT_SECONDS", 0)
    chunks = asyncio.Queue()
    response = asyncio.ensure_future(start("echo first; cat pipe", chunks.put_nowait))
    while b"first" not in await chunks.get():
        pass
    for _ in range(2):
        assert json.loads((await chunks.get()).splitlines()[0]) == {"skipped": 0, "text": ""}
    await asyncio.to_thread(pipe.write_text, "second")
    await response
    assert b"second" in b"".join(chunks.get_nowait() for _ in range(chunks.qsize()))


async def test_the_time_limit_ends_it(run):
    assert (await run("sleep 600", timeout=0.1))["exitCode"] is None


async def test_closing_the_connection_ends_even_children_that_resist(
    jp_serverapp, jp_fetch, jp_http_port, jp_base_url, jp_auth_header, pipe
):
    text = "trap '' TERM; sleep 600 > pipe & wait"
    body = json.dumps({"command": text, "notebook": "a.ipynb", "timeout": 0})
    _, writer = await asyncio.open_connection("127.0.0.1", jp_http_port)
    writer.write(
        f"POST {jp_base_url}sidecell/outside/command HTTP/1.1\r\nHost: localhost\r\n"
        f"Authorization: {jp_auth_header['Authorization']}\r\n"
        f"Content-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    with await asyncio.to_thread(pipe.open) as held:
        writer.close()
        assert await asyncio.to_thread(held.read) == ""


async def test_a_job_left_in_the_background_does_not_hold_the_result(run):
    assert await run("sleep 600 & echo done") == {"output": "done\n", "skipped": 0, "exitCode": 0}


async def test_a_flood_keeps_its_start_and_its_end(run):
    end = await run("echo start; yes | head -c 20000000; echo end")
    assert end["output"].startswith("start\n") and end["output"].endswith("y\nend\n")
    assert end["skipped"] > 0
    assert end["skipped"] + len(end["output"]) == 20_000_010


def test_a_character_split_between_reads_stays_whole():
    output = process.Output()
    for byte in "売".encode():
        output.add(bytes([byte]))
    assert output.take() == [(0, "売")]


async def test_python_and_pip_are_the_kernels(run, other_python):
    interpreter = {"executable": str(other_python), "host": socket.gethostname()}
    text = "python -c 'import sys; print(sys.prefix)'; echo $VIRTUAL_ENV; echo $PIP_PYTHON"
    end = await run(text, interpreter=interpreter)
    prefix = str(other_python.parents[1])
    assert end["output"].splitlines() == [prefix, prefix, str(other_python)]


def prepared(argv, text="pip install x", env=None):
    kernel = KernelFacts(KernelSpec(argv=argv, env=env or {}), behind_gateway=False)
    return prepare(text, kernel, {"PATH": "/nowhere", "CONDA_PREFIX": "/of/the/server"})


def test_a_busy_kernels_environment_comes_from_its_kernelspec(other_python):
    variables, warning = prepared([str(other_python)], env={"DATA": "${PATH}/data"})
    assert variables["PATH"] == f"{other_python.parent}:/nowhere"
    assert (variables["DATA"], variables.get("CONDA_PREFIX")) == ("/nowhere/data", None)
    assert warning is None
    assert prepared(["python"])[0]["PATH"].startswith(str(Path(sys.executable).parent))


def test_an_install_that_may_miss_the_kernel_is_flagged():
    assert "not found" in prepared(["launcher", "python"])[1]
    assert prepared(["launcher", "python"], text="ls")[1] is None
    for remote in (KernelFacts(None, True), KernelFacts(None, False, sys.executable, "node-7")):
        assert "runs elsewhere" in prepare("ls", remote, {})[1]
