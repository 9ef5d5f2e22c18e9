import base64
import json
import os
import random
import stat
import sys

import pytest
import regex

from jupyterlab_sidecell.files import reading, searching, writing
from jupyterlab_sidecell.handler import RequestError

PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and pipes")


@pytest.fixture
def files(call):
    async def files(action, path, **fields):
        request = {"path": path, "notebook": "a.ipynb", **fields}
        status, body = await call("POST", "files", action, body=request)
        return body if status == 200 else (status, body["message"])

    return files


def notebook(*sources):
    outputs = [{"output_type": "stream", "text": "total in an output"}]
    cells = [{"id": f"c{n}", "source": s, "outputs": outputs} for n, s in enumerate(sources, 1)]
    return json.dumps({"cells": cells})


async def test_a_file_beside_the_notebook_is_found_wherever_the_server_started(files, jp_root_dir):
    (jp_root_dir / "q3/data").mkdir(parents=True)
    (jp_root_dir / "q3/data/a.csv").write_bytes("→ 売上\r\n".encode())
    assert await files("resolve", "data\\a.csv", notebook="q3/report.ipynb") == {
        "path": "q3/data/a.csv",
        "relative": "data/a.csv",
        "absolute": str(jp_root_dir.resolve() / "q3/data/a.csv"),
        "kind": "file",
        "size": 12,
        "inProject": True,
        "protected": False,
    }
    assert await files("text", "q3/data/a.csv") == "→ 売上\n"
    assert await files("list", "q3") == {
        "entries": [{"path": "data", "size": None}, {"path": "data/a.csv", "size": 12}],
        "complete": True,
    }
    assert await files("text", "gone.txt") == (400, "gone.txt: No such file or directory.")


async def test_every_action_is_guarded(files, jp_root_dir):
    (jp_root_dir / ".env").write_text("TOKEN=1")
    fields = {"notebook": "a.ipynb", "first": 1, "pattern": "T", "among": []}
    for action in ("resolve", "same", "text", "lines", "image", "list", "search", "write"):
        for path in (".env", "../beside.txt"):
            status, _ = await files(action, path, **fields, before=None, after="")
            assert status == 403, (action, path)
    found = await files("search", "", pattern="TOKEN", unsaved={".env": "TOKEN=2"})
    assert found["matches"] == []


@posix_only
async def test_links_and_pipes(files, jp_root_dir):
    (jp_root_dir / "real.py").write_text("a")
    (jp_root_dir / "alias.py").symlink_to("real.py")
    (jp_root_dir / "loop").symlink_to("loop")
    os.mkfifo(jp_root_dir / "pipe")
    assert await files("same", "real.py", among=["alias.py", "other.py"]) == ["alias.py"]
    assert (await files("write", "alias.py", before="a", after="b"))[0] == 409
    for name in ("pipe", "loop"):
        assert "neither" in (await files("resolve", name, notebook="a.ipynb"))[1]
    assert "not a regular file" in (await files("text", "pipe"))[1]
    assert len((await files("search", "", pattern="a"))["matches"]) == 2


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("plot.png", PNG, "display_image"),
        ("book.xlsx", b"PK\3\4\0\0\0\1", "read_dataframe"),
        ("table.csv.gz", b"\x1f\x8b\x08\0\0\0\1", "read_dataframe"),
        ("paper.pdf", b"%PDF-1.4\n1 0 obj", "with code"),
    ],
)
def test_a_binary_file_is_refused_with_the_right_tool(tmp_path, name, content, advice):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RequestError, match=advice):
        reading.read_text(tmp_path / name)


def test_an_image_is_known_by_its_content(tmp_path):
    path = tmp_path / "plot.jpg"
    path.write_bytes(PNG)
    image = reading.read_image(path)
    assert (image["mimeType"], base64.b64decode(image["base64"])) == ("image/png", PNG)
    path.write_text('<?xml version="1.0"?>\n<!-- by a tool -->\n<svg xmlns="x"/>')
    assert reading.read_image(path)["mimeType"] == "image/svg+xml"
    path.write_text("<html><svg ></svg></html>")
    with pytest.raises(RequestError, match="not a PNG"):
        reading.read_image(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("shift", range(3))
def test_a_huge_file_is_read_in_parts(tmp_path, encoding, shift):
    lines = ["x" * shift] + [f"{n},{'😀売' * 20}" for n in range(20_000)]
    path = tmp_path / "big.csv"
    path.write_bytes("\r\n".join(lines).encode(encoding))
    start = reading.read_excerpt(path, 1)
    assert start["more"] and start["lines"] == lines[: len(start["lines"])]
    end = reading.read_excerpt(path, 20_000)
    assert (end["lines"], end["more"]) == (lines[-2:], False)
    assert end["encoding"].startswith(encoding.removesuffix("-sig"))
    with pytest.raises(RequestError, match="2 MB"):
        reading.read_text(path)


def test_an_endless_line_is_cut(tmp_path):
    path = tmp_path / "big.json"
    path.write_text("x" * (3 * reading.MB) + "\nnext")
    lines = [line for block in reading.read_blocks(path) for line in block.lines()]
    assert lines == [(1, "x" * reading.LONGEST_LINE), (2, "next")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_write_keeps_encoding_mark_and_line_ends(tmp_path, encoding, end):
    path = tmp_path / "a.txt"
    path.write_bytes(f"café{end}b{end}".encode(encoding))
    assert writing.write(path, "café\nb\n", "café\n5 €\nb\n") == {"done": True}
    assert path.read_bytes() == f"café{end}5 €{end}b{end}".encode(encoding)


def test_lines_that_are_not_edited_keep_mixed_line_ends(tmp_path):
    path = tmp_path / "a.txt"
    path.write_bytes(b"a\nb\r\nc\r\nd\r\ne\n")
    writing.write(path, "a\nb\nc\nd\ne\n", "a\nb\nX\nY\nd\ne\n")
    assert path.read_bytes() == b"a\nb\r\nX\r\nY\r\nd\r\ne\n"


def test_what_is_written_reads_back_whatever_the_line_ends(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)
    path, choices = tmp_path / "a.txt", random.Random(1).choices
    for _ in range(500):
        old, new = "".join(choices("ab\r\n", k=8)), "".join(choices("ab\n", k=6))
        path.write_bytes(old.encode())
        assert writing.write(path, old, new) == {"done": True}
        assert reading.with_unix_line_ends(path.read_bytes().decode()) == new


async def test_a_write_built_on_old_text_changes_nothing(files, jp_root_dir):
    path = jp_root_dir / "new/a.py"
    assert await files("write", "new/a.py", before=None, after="rate = 0.1") == {"done": True}
    path.write_text("rate = 0.25")
    for before in ("rate = 0.1", None):
        for after in ("rate = 0.2", None):
            result = await files("write", "new/a.py", before=before, after=after)
            assert result == {"done": False, "now": "rate = 0.25"}
    assert await files("write", "new/a.py", before="rate = 0.25", after=None) == {"done": True}
    assert await files("write", "new/a.py", before="", after="a") == {"done": False, "now": None}
    assert list(path.parent.iterdir()) == []


def test_a_write_that_cannot_be_made_leaves_the_file_alone(tmp_path, monkeypatch):
    path = tmp_path / "a.txt"
    path.write_bytes("café crème".encode("cp1252"))
    with pytest.raises(RequestError, match="cp1252, which cannot hold '→'"):
        writing.write(path, "café crème", "→")
    with pytest.raises(RequestError, match="cell tools"):
        writing.write(tmp_path / "sales.IPYNB", None, "{}")

    def full(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match="No space"):
        writing.write(path, "café crème", "tea")
    assert [entry.read_bytes() for entry in tmp_path.iterdir()] == ["café crème".encode("cp1252")]


@posix_only
def test_a_write_keeps_permissions_and_moves_the_time(tmp_path):
    path = tmp_path / "run.sh"
    path.write_text("a")
    path.chmod(0o750)
    os.utime(path, (0, 0))
    writing.write(path, "a", "")
    assert stat.S_IMODE(path.stat().st_mode) == 0o750
    assert path.stat().st_mtime > 0


async def test_a_search_covers_files_cells_and_unsaved_text(files, jp_root_dir):
    contents = {
        "a.ipynb": notebook("x = 1", ["y = 2\n", "total = x + y"]).encode(),
        "broken.ipynb": b"{",
        "legacy.txt": "one\r\ntotal é\r\n".encode("utf-16"),
        "long.json": b"x" * 5000 + b"total" + b"y" * 5000,
        "open.py": b"total = 'saved'",
        "plot.png": PNG + b"total",
    }
    for name, content in contents.items():
        (jp_root_dir / name).write_bytes(content)
    found = await files("search", "", pattern="(?i)TOTAL", unsaved={"open.py": "\ntotal = 2"})
    assert found == {
        "matches": [
            {
                "path": "a.ipynb",
                "cell": {"position": 2, "id": "c2"},
                "line": 2,
                "text": "total = x + y",
            },
            {"path": "legacy.txt", "line": 2, "text": "total é"},
            {"path": "long.json", "line": 1, "text": f"…{'x' * 50}total{'y' * 145}…"},
            {"path": "open.py", "line": 2, "text": "total = 2"},
        ],
        "unread": ["broken.ipynb"],
        "withheld": [],
    }
    assert "not a Python regular expression" in (await files("search", "", pattern="f("))[1]


@pytest.mark.parametrize(
    "pattern",
    ["^b", "a$", "^$", r"\bb\b", r"\Ab", r"a\Z", r"a(?!\s)", r"(?<![\s,])b", r"a\s*+$", r"a\sb"],
)
async def test_each_line_of_a_huge_file_is_searched_by_itself(files, jp_root_dir, pattern):
    lines = ["x" * 99] * 25_000 + ["xa", "b", "", "x"]
    (jp_root_dir / "big.csv").write_text("\n".join(lines))
    found = await files("search", "big.csv", pattern=pattern)
    expected = [number for number, line in enumerate(lines, 1) if regex.search(pattern, line)]
    assert [match["line"] for match in found["matches"]] == expected


async def test_a_search_ends_at_its_limits(files, jp_root_dir, monkeypatch):
    (jp_root_dir / "a.txt").write_text("aa\n" * 300)
    (jp_root_dir / "b.txt").write_text("a" * 80 + "!")
    many = await files("search", "a.txt", pattern="a")
    assert (len(many["matches"]), many["cut"]) == (200, "matches")
    assert "too large" in (await files("search", "a.txt", pattern="(a{999}){999}"))[1]
    monkeypatch.setattr(searching, "SEARCH_SECONDS", 0.2)
    assert (await files("search", "b.txt", pattern="(a|aa)+$"))["cut"] == "time"
