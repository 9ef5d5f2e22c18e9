import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from jupyterlab_sidecell.leases.board import Board
from jupyterlab_sidecell.leases.claim import Claim
from jupyterlab_sidecell.storage import private_folder


class Holder:
    def __init__(self, socket):
        self.socket, self.number = socket, 0

    async def declare(self, *kinds, notebook="a.ipynb"):
        self.number += 1
        claims = [{"notebook": notebook, "kind": kind} for kind in kinds]
        await self.socket.write_message(json.dumps({"n": self.number, "claims": claims}))
        return await self.news()

    async def news(self):
        while True:
            frame = json.loads(await asyncio.wait_for(self.socket.read_message(), 30))
            if frame["n"] == self.number:
                return {f"{it['holder']} {it['kind']}" for it in frame["claims"]}


@pytest.fixture
def connect(jp_ws_fetch):
    async def connect(holder, host="page"):
        params = {"holder": holder, "host": host}
        return Holder(await jp_ws_fetch("sidecell", "leases", params=params))

    return connect


async def test_many_have_a_notebook_open_and_one_drives_it_until_it_goes(connect):
    first, second = await connect("a"), await connect("b")
    assert await first.declare("open", "drive") == {"a open", "a drive"}
    assert await second.declare("open", "drive") == {"a open", "a drive", "b open"}
    first.socket.close()
    assert await second.news() == {"b open"}
    assert await second.declare("open", "drive") == {"b open", "b drive"}


async def test_whoever_takes_over_is_the_next_to_drive(connect):
    first, heir, other = await connect("a"), await connect("b"), await connect("c")
    await first.declare("drive")
    await heir.declare("take-over")
    assert await first.news() == {"a drive", "b take-over"}
    await first.declare()
    assert await other.declare("drive") == {"b take-over"}
    assert await heir.declare("drive") == {"b drive"}


async def test_a_holder_that_connects_again_keeps_its_claims(connect):
    old = await connect("a")
    await old.declare("drive")
    new = await connect("a")
    await new.declare("drive")
    old.socket.close()
    assert await (await connect("b")).declare("drive") == {"a drive"}


@pytest.mark.skipif(os.name != "posix", reason="Needs links.")
async def test_another_server_sees_and_holds_off_by_the_real_path(connect, jp_root_dir):
    (jp_root_dir / "link").symlink_to(jp_root_dir)
    file, other_server = str(Path(jp_root_dir, "a.ipynb").resolve()), Board()
    other_server.post([Claim(file, "drive", "z", "command")])
    page = await connect("a")
    assert await page.declare("open", "drive", notebook="link/a.ipynb") == {"a open", "z drive"}
    assert other_server.of_other_servers() == [Claim(file, "open", "a", "page")]
    other_server.post([])
    assert await page.news() == {"a open"}


def test_the_claims_of_a_dead_or_silent_server_lapse(jp_environ):
    with subprocess.Popen([sys.executable, "-c", ""]) as dead:
        pass
    claims = json.dumps([["/a.ipynb", "drive", "z", "command"]])
    (private_folder("leases") / f"{dead.pid}-0.json").write_text(claims)
    silent = private_folder("leases") / f"{os.getpid()}-0.json"
    silent.write_text(claims)
    assert len(Board().of_other_servers()) == 1
    os.utime(silent, (0, 0))
    assert Board().of_other_servers() == []


async def test_work_in_the_background_is_activity_and_an_open_page_is_not(connect, jp_serverapp):
    page, runner = await connect("a"), await connect("b", "background")
    await page.declare("open")
    before = jp_serverapp.web_app.last_activity()
    await runner.declare("drive")
    assert jp_serverapp.web_app.last_activity() == before
    for _ in range(300):
        if jp_serverapp.web_app.last_activity() > before:
            return
        await asyncio.sleep(0.1)
    pytest.fail("The server reported no activity.")


@pytest.mark.parametrize("claim", [{}, {"notebook": "../a", "kind": "open"}, 3])
async def test_a_malformed_claim_ends_the_connection(connect, claim):
    holder = await connect("a")
    await holder.socket.write_message(json.dumps({"n": 1, "claims": [claim]}))
    assert await holder.socket.read_message() is None
    assert "below the server's root" in holder.socket.close_reason
