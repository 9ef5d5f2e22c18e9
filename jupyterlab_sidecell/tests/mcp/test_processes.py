import asyncio
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from jupyterlab_sidecell import admin
from jupyterlab_sidecell.admin.audit_log import AuditLog
from jupyterlab_sidecell.models.keys import KnownKeys

pytestmark = pytest.mark.skipif(os.name != "posix", reason="Needs signals and a shell.")

EVERYTHING = Path(__file__).parents[3] / "node_modules/.bin/mcp-server-everything"
TOKEN = "tok-0123456789"
ECHO = "import sys\nfor line in sys.stdin: print(line, end='')"
# It ignores its input and SIGTERM, as does its child. Both give their ids.
STUBBORN = """
import os, signal, sys, time
signal.signal(signal.SIGTERM, signal.SIG_IGN)
os.fork()
os.write(2, b"%d\\n" % os.getpid())
time.sleep(600)
"""
STUBBORN_COMMAND = [sys.executable, "-Sc", STUBBORN]


async def all_ended(pids):
    def runs(pid):
        try:
            return psutil.Process(int(pid)).status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    async def wait():
        while any(map(runs, pids)):
            await asyncio.sleep(0.05)

    await asyncio.wait_for(wait(), 60)


async def test_the_reference_server_gets_its_own_secret_and_the_page_none(page, monkeypatch):
    others = {"OPENAI_API_KEY": "sk-model-key", "JUPYTERHUB_API_TOKEN": "hub-token-1"}
    others["DATABASE_URL"] = "pg://me:hunter2-long@db"
    for name, value in (others | {"MINE": TOKEN, "PLAIN": "kept"}).items():
        monkeypatch.setenv(name, value)
    env = {"GIVEN": "${env:MINE}", "WHERE": "${workspaceFolder}", "API_KEY": "written-secret"}
    page.write({"all": {"command": shutil.which("node"), "args": [str(EVERYTHING)], "env": env}})
    socket = await page.connect("all")
    hello = {"protocolVersion": "2025-11-25", "capabilities": {}}
    await socket.ask("initialize", params=hello | {"clientInfo": {"name": "a", "version": "1"}})
    answer = await socket.ask("tools/call", params={"name": "get-env", "arguments": {}})
    seen = json.loads(answer["result"]["content"][0]["text"])
    assert (seen["GIVEN"], seen["API_KEY"]) == ("[redacted key]", "[redacted key]")
    assert (seen["WHERE"], seen["PLAIN"]) == (str(page.root), "kept")
    assert not seen.keys() & others.keys()
    assert TOKEN not in socket.received


async def test_a_models_key_is_not_filled_in(page, script, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-model-key")
    page.write({"a": script(ECHO, env={"KEY": "${env:OPENAI_API_KEY}"})})
    assert "OPENAI_API_KEY is not set" in await page.refusal("a")


async def test_bad_servers_fail_with_short_logs_and_end_while_a_healthy_one_works(page, script):
    pid = "import os, sys\nprint(os.getpid(), file=open('pid', 'w'), flush=True)\n"
    page.write(
        {
            "silent": script(STUBBORN),
            "junk": script(f"{pid}while True: print('junk' * 10)"),
            "noisy": script("import sys\nwhile True: print('!' * 200_000, file=sys.stderr)"),
            "huge": script("print('{' * 17_000_000)\ninput()"),
            "gone": script("import sys\nsys.exit(f'Bad {sys.argv[2]}')"),
            "healthy": script(f"print('Welcome!')\n{ECHO}"),
        }
    )
    entries = json.loads(page.user_file.read_text())["mcpServers"]
    entries["gone"]["args"] += ["--api-key", TOKEN]
    page.write(entries)
    silent, junk, noisy, huge, gone, healthy = [await page.connect(name) for name in entries]

    assert (await healthy.ask("ping"))["method"] == "ping"
    assert (await gone.next())["reason"] == "The process ended with code 1."
    assert gone.log == ["Bad [redacted key]"]
    assert "not JSON-RPC" in (await junk.next())["reason"]
    assert "16 MB" in (await huge.next())["reason"]
    lines = (await noisy.frame())["lines"]
    assert len(lines) <= 200
    assert {len(line) for line in lines} == {1000}
    while len(silent.log) < 2:
        await silent.frame()
    # More than a pipe holds, which the server never reads.
    silent.send(type="message", message={"text": "x" * 1_000_000})
    silent.websocket.close()
    await all_ended([*silent.log, (page.root / "pid").read_text()])
    assert (await healthy.ask("ping"))["method"] == "ping"


@pytest.mark.parametrize(
    ("command", "piped"),
    [(STUBBORN_COMMAND, True), (STUBBORN_COMMAND, False), (shlex.join(STUBBORN_COMMAND), False)],
    ids=["server", "program", "shell command"],
)
async def test_what_jupyter_has_started_ends_when_it_is_killed(command, piped):
    jupyter = f"""
from jupyterlab_sidecell.processes import start
process = start({command!r}, ".", {{}}, piped={piped})
for line in process.stderr or process.stdout:
    print(int(line), flush=True)
"""
    with subprocess.Popen([sys.executable, "-c", jupyter], stdout=subprocess.PIPE) as host:
        pids = [host.stdout.readline(), host.stdout.readline()]
        host.kill()
        await all_ended(pids)


async def test_a_shim_in_a_folder_with_spaces_starts_without_the_event_loops_help(
    page, tmp_path, monkeypatch
):
    # So it is with the selector loop that Jupyter uses on Windows.
    monkeypatch.setattr(type(asyncio.get_running_loop()), "_make_subprocess_transport", None)
    folder = tmp_path / "Program Files (x86)"
    folder.mkdir()
    (folder / "my server.py").write_text(ECHO)
    (folder / "shim").write_text(f'#!/bin/sh\n"{sys.executable}" -Su "$1"\n')
    (folder / "shim").chmod(0o755)
    found = {"args": ["my server.py"], "cwd": str(folder)}
    on_path = found | {"command": "shim", "env": {"PATH": f"{folder}:${{env:PATH}}"}}
    page.write({"path": on_path, "near": found | {"command": "./shim"}})
    for name in ("path", "near"):
        assert (await (await page.connect(name)).ask("ping"))["method"] == "ping"


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        ("npx -y a", 'Its arguments belong in "args".'),
        ("node /path/x.js", 'Its arguments belong in "args".'),
        ("absent", "Install it on the Jupyter server, or give its full path."),
    ],
)
async def test_a_missing_command_gets_one_line_of_advice(page, command, advice):
    page.write({"a": {"command": command}})
    assert await page.refusal("a") == f'The command "{command}" was not found. {advice}'


async def test_placeholders_are_filled_as_other_clients_do(page, monkeypatch):
    monkeypatch.setenv("SET", "one")
    monkeypatch.setenv("EMPTY", "")
    command = "${SET}_${SET:-no}_${UNSET:-two}_${EMPTY:-three}_${env:UNSET:-}$SET"
    page.write({"a": {"command": command}, "b": {"url": "${UNSET}"}, "c": {"url": "${input:k}"}})
    assert '"one_one_two_three_$SET"' in await page.refusal("a")
    assert "UNSET is not set" in await page.refusal("b")
    assert "cannot ask for ${input:k}" in await page.refusal("c")


async def test_no_process_starts_for_someone_who_may_not_use_terminals(
    page, script, jp_serverapp, monkeypatch
):
    monkeypatch.setattr(jp_serverapp.authorizer, "is_authorized", lambda *a: a[-1] != "terminals")
    page.write({"a": script(ECHO)})
    assert "may not run commands" in await page.refusal("a")


async def test_calls_are_audited_without_their_arguments(page, script, jp_serverapp, tmp_path):
    async def redactor():
        return KnownKeys([]).redact

    file = tmp_path / "audit.jsonl"
    jp_serverapp.web_app.settings[admin._AUDIT_SETTING] = AuditLog(file, redactor)
    page.write({"a": script(ECHO)})
    socket = await page.connect("a")
    await socket.ask("tools/call", params={"name": "query", "arguments": {"sql": "canary"}})
    records = [json.loads(line) for line in file.read_text().splitlines()]
    assert [(it["method"], it.get("name")) for it in records] == [
        ("start", None),
        ("tools/call", "query"),
    ]
    released = (Path(__file__).parents[1] / "frozen" / "audit-v1.jsonl").read_text().splitlines()
    fields = [list(it) for it in map(json.loads, released) if it["event"] == "mcp"]
    assert [list(it) for it in records] == fields
    assert "canary" not in file.read_text()
    socket.websocket.write_message("[]")
    assert "malformed" in (await socket.next())["reason"]
