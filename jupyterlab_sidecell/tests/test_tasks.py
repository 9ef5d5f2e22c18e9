import errno
import os
import stat
import sys
from pathlib import Path

import pytest
from jupyter_core.paths import jupyter_data_dir

from jupyterlab_sidecell.tasks.store import TaskStore


@pytest.fixture
def append(call):
    async def append(position, *lines, summary=None):
        body = {"position": position, "lines": lines, "summary": summary}
        return await call("POST", "tasks", "a1", body=body)

    return append


def log_file():
    return next(Path(jupyter_data_dir()).glob("sidecell/tasks/*/a1/log.jsonl"))


async def test_a_log_grows_and_is_listed_with_its_summary(call, append):
    await append(0, "one", "東京\u2028", summary={"title": "A longer title"})
    await append(2, "three", summary={"title": "Hi"})
    assert await call("GET", "tasks", "a1") == (200, ["one", "東京\u2028", "three"])
    assert await call("GET", "tasks") == (200, [{"id": "a1", "summary": {"title": "Hi"}}])


async def test_a_writer_that_is_behind_is_refused(call, append):
    await append(0, "one")
    assert (await append(0, "other"))[0] == 409
    assert (await append(0))[0] == 409
    assert await call("GET", "tasks", "a1") == (200, ["one"])


async def test_lines_that_are_sent_again_are_stored_once(call, append):
    await append(0, "one", "two")
    assert (await append(1, "two", "three"))[0] == 200
    assert (await append(3, "four"))[0] == 200
    assert await call("GET", "tasks", "a1") == (200, ["one", "two", "three", "four"])


async def test_a_torn_last_line_loses_only_that_line(call, append):
    await append(0, "one", summary={})
    with log_file().open("ab") as file:
        file.write(b'{"type": "to\xe6')
    assert await call("GET", "tasks") == (200, [{"id": "a1", "summary": None, "outdated": {}}])
    assert await call("GET", "tasks", "a1") == (200, ["one"])
    await append(1, "two")
    assert log_file().read_bytes() == b"one\ntwo\n"


async def test_a_full_disk_is_reported_and_leaves_the_log_whole(append, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    await append(0, "one")
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", fail)
        assert await append(1, "two") == (507, {"message": "No space left on device"})
    assert (await append(1, "two"))[0] == 200
    assert log_file().read_bytes() == b"one\ntwo\n"


@pytest.mark.parametrize("body", [{"lines": []}, {"position": 0, "lines": ["a\nb"]}, []])
async def test_a_malformed_append_is_refused(call, body):
    assert (await call("POST", "tasks", "a1", body=body))[0] == 400


async def test_large_values_are_kept_by_hash_and_go_with_their_task(call, append):
    await append(0, "one")
    _, name = await call("POST", "tasks", "a1", "blobs", body={"text": "a\r\nb"})
    assert await call("GET", "tasks", "a1", "blobs", name) == (200, "a\r\nb")
    await call("DELETE", "tasks", "a1")
    assert (await call("GET", "tasks", "a1", "blobs", name))[0] == 404
    assert await call("GET", "tasks") == (200, [])


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits.")
async def test_only_the_user_can_read_a_log(append):
    await append(0, "one")
    assert stat.S_IMODE(log_file().stat().st_mode) == 0o600
    assert stat.S_IMODE(log_file().parent.stat().st_mode) == 0o700


async def test_a_task_is_found_from_any_root_above_its_notebook(call, append, jp_root_dir):
    await append(0, "one", summary={"notebook": "study/a.ipynb"})

    def notebooks_from(root):
        return [task["summary"]["notebook"] for task in TaskStore(str(root)).summaries()]

    assert notebooks_from(jp_root_dir / "study") == ["a.ipynb"]
    assert notebooks_from(jp_root_dir.parent) == [f"{jp_root_dir.name}/study/a.ipynb"]
    assert notebooks_from(jp_root_dir / "stu") == []
    assert await call("GET", "tasks", "a1", "roots") == (200, None)


async def test_a_task_of_another_root_goes_on_in_its_own_folder(call, append, jp_root_dir):
    below = TaskStore(str(jp_root_dir / "work"))
    below.append("a1", 0, ["one"], {"notebook": "a.ipynb"})
    root = jp_root_dir.resolve().as_posix()
    roots = {"task": f"{root}/work", "server": root}
    assert await call("GET", "tasks", "a1", "roots") == (200, roots)
    await append(1, "two")
    _, name = await call("POST", "tasks", "a1", "blobs", body={"text": "large"})
    assert (below.read("a1"), below.get_blob("a1", name)) == (["one", "two"], "large")
    await call("DELETE", "tasks", "a1")
    assert below.summaries() == []
