"""A real clean kernel, over an overlay as the companion starts it and in a copy as elsewhere."""

import json
import os
import socket
import sys

import duckdb
import pytest
from jupyterlab_sidecell import overlay
from kernel.tests.live import PythonKernel


class Clean(PythonKernel):
    """`root/work` is the notebook's folder, and `elsewhere` lies beside the root."""

    def __init__(self, place, overlaid, allowed=(), before=""):
        self.root, self.elsewhere, scratch = (place / it for it in ("a root", "elsewhere", "s"))
        self.work = self.root / "work"
        for folder in (self.work / "old", self.root / "data", self.elsewhere, scratch):
            folder.mkdir(parents=True)
        for file in ("work/notes.txt", "work/old/a.txt", "data/sales.csv", "../elsewhere/a.txt"):
            (self.root / file).write_text("mine")
        (self.work / "helper.py").write_text("def log(): print(1, file=open('notes.txt', 'a'))")
        (self.work / "link.txt").symlink_to(self.elsewhere / "a.txt")
        os.link(self.elsewhere / "a.txt", self.work / "hard.txt")
        self.database = duckdb.connect(self.root / "data/shop.duckdb")
        self.database.execute("CREATE TABLE t AS FROM range(103); CHECKPOINT")
        locked = [it for it in overlay.locked_by(os.getpid()) if it.is_relative_to(place)]
        self.files = self.sizes_and_times()
        super().__init__(
            self.work,
            preexec_fn=overlay.overlaying([self.root], scratch) if overlaid else None,
            IPYTHONDIR=str(scratch / "ipython"),
            JPY_VERIFY_SETUP=json.dumps({"scratch": scratch, "locked": locked}, default=str),
        )
        self.call("verify.after_cell")
        self.run(before)
        self.confined = self.call("verify.begin", allowed=list(allowed), repeat=False)

    def sizes_and_times(self):
        paths = (*self.root.rglob("*"), *self.elsewhere.rglob("*"))
        return {it: (it.stat().st_size, it.stat().st_ctime_ns) for it in paths}

    def execute(self, code, **options):
        reply = super().execute(code, **options)
        if code:
            self.answers = reply["payload"]
        return reply

    def observed(self):
        """What the last cell's own reply says about it."""
        [answer] = self.answers
        assert answer["helper"] == "verify.after_cell"
        return answer["value"]

    def stopped(self):
        return self.observed()["stopped"]

    def attempt(self, code):
        """The error's message. The user's files must be as they were."""
        reply = self.execute(code)
        assert self.sizes_and_times() == self.files
        return reply.get("evalue")


@pytest.fixture(scope="module", params=["overlay", "copy"])
def clean(request, tmp_path_factory):
    if request.param == "overlay" and not overlay.is_available():
        pytest.skip("This system has no user namespaces")
    kernel = Clean(tmp_path_factory.mktemp("verify"), request.param == "overlay")
    kernel.overlaid = request.param == "overlay"
    yield kernel
    kernel.close()


@pytest.fixture
def confined(clean):
    if not clean.confined:
        pytest.skip("This system has no Landlock of version 9")
    return clean


@pytest.mark.parametrize(
    "code",
    [
        "assert open('../data/sales.csv').read() == open('link.txt').read() == 'mine'",
        "mode = 'w'; open('notes.txt', mode).write('x'); assert open('notes.txt').read() == 'x'",
        "import helper; helper.log()",
        "import duckdb; duckdb.sql(\"COPY (SELECT 1) TO 'notes.txt'\")",
        "duckdb = __import__('duckdb'); db = duckdb.connect('../data/shop.duckdb')\n"
        "assert len(db.sql('FROM t')) == 103; db.sql('CREATE OR REPLACE TABLE t AS SELECT 1')",
        "open('hard.txt', 'a').write('x')",
        "open('../data/sales.csv', 'a').write('x')",
        "import os; os.makedirs('../out/a', exist_ok=True); open('../out/a/b', 'w')",
        "import os, shutil; os.chmod('notes.txt', 0o600); shutil.rmtree('old')",
        "import sqlite3; sqlite3.connect('../data/a.db').execute('CREATE TABLE t (a)')",
        "import tempfile; tempfile.NamedTemporaryFile().write(b'x'); open('/dev/null', 'w')",
        "import multiprocessing as m; assert m.get_context('fork').Pool(1).map(print, [1])",
    ],
)
def test_a_cell_works_unasked_and_leaves_the_files_as_they_were(clean, code):
    assert clean.attempt(code) is None
    assert clean.stopped() is None


def test_an_absolute_path_into_the_folder_never_reaches_the_original(clean):
    error = clean.attempt(f"open({str(clean.work / 'notes.txt')!r}, 'w')")
    assert (error is None) == clean.overlaid == (clean.stopped() is None)


@pytest.mark.parametrize(
    "code",
    ["open({}, 'a')", "os.remove({})", "os.chmod({}, 0)", "os.replace('helper.py', {})"],
)
def test_a_write_elsewhere_is_stopped_and_named_even_if_the_cell_catches_it(clean, code):
    target = str(clean.elsewhere / "a.txt")
    clean.attempt(f"import os\ntry: {code.format(repr(target))}\nexcept Exception: pass")
    assert clean.stopped() == {"kind": "write", "target": target}


def test_a_link_does_not_lead_a_write_out(clean):
    clean.attempt("open('link.txt', 'w').write('x')")


@pytest.mark.parametrize(
    "code", ["!touch {}", "%%bash\ntouch {}", "import subprocess; subprocess.run(['touch', '{}'])"]
)
def test_a_program_is_stopped(clean, code):
    clean.attempt(code.format(clean.elsewhere / "a.txt"))
    assert clean.stopped()["kind"] == "program"


def test_a_native_library_is_refused_by_the_system(confined):
    code = f"import duckdb; duckdb.sql(\"COPY (SELECT 1) TO '{confined.elsewhere}/a.txt'\")"
    assert "Permission denied" in confined.attempt(code)


def test_no_connection_is_made_by_python_or_natively(confined):
    path = str(confined.elsewhere.parent / "socket")
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind(path)
        local.listen()
        port = server.getsockname()[1]
        confined.attempt(f"import socket; socket.create_connection(('localhost', {port}))")
        assert confined.stopped() == {"kind": "connect", "target": f"localhost:{port}"}
        internet = port.to_bytes(2, "big") + bytes([127, 0, 0, 1] + [0] * 8)
        for family, address in ((socket.AF_INET, internet), (socket.AF_UNIX, path.encode())):
            raw = family.to_bytes(2, sys.byteorder) + address
            printed = confined.run(
                "import ctypes; c = ctypes.CDLL(None, use_errno=True)\n"
                f"s = socket.socket({+family})\n"
                f"c.connect(s.fileno(), {raw!r}, {len(raw)}); print(ctypes.get_errno())"
            )
            assert printed == "13\n"


def test_consent_covers_what_was_asked_and_no_more(tmp_path):
    allowed = [
        {"kind": "write", "target": str(tmp_path / "elsewhere/a.txt")},
        {"kind": "program", "target": ""},
    ]
    clean = Clean(tmp_path, False, allowed)
    try:
        clean.run(f"!echo new > {clean.elsewhere}/b.txt")
        assert (clean.elsewhere / "b.txt").read_text() == "new\n"
        if clean.confined:
            assert "Permission denied" in clean.run(f"!echo >> '{clean.work}/notes.txt'")
        clean.execute(f"open('{clean.work}/notes.txt', 'w')")
        assert clean.stopped()["kind"] == "write"
    finally:
        clean.close()


def test_without_landlock_or_room_for_a_copy_it_says_so_and_python_still_writes_to_copies(tmp_path):
    limit = "sys.modules['_sidecell_test.verify.mirror'].MOST_BYTES = 0"
    system = "sys.modules['_sidecell_test.verify.landlock']._call = lambda *_: -1"
    clean = Clean(tmp_path, False, before=f"import sys; {limit}; {system}")
    try:
        assert not clean.confined
        assert clean.run("import os; print(os.path.islink('notes.txt'))") == "True\n"
        assert clean.attempt("open('notes.txt', 'a').write('x'); open('old/a.txt', 'w')") is None
        assert clean.run("print(open('notes.txt').read())") == "minex\n"
    finally:
        clean.close()


def test_it_notices_a_generator_without_a_seed(clean):
    for code, unseeded in (
        ("import numpy.random as r; r.default_rng(0)", False),
        ("r.default_rng()", True),
    ):
        clean.attempt(code)
        assert clean.observed()["unseeded"] == unseeded


@pytest.mark.parametrize("magic", ["", "%%capture\n"])
def test_a_cells_own_reply_says_what_was_observed_in_all_of_it(clean, magic):
    target = str(clean.elsewhere / "a.txt")
    clean.run("found = None")
    clean.attempt(f"{magic}found = []\nopen({target!r}, 'w')")
    assert clean.stopped() == {"kind": "write", "target": target}
    assert "found" in clean.observed()["bound"]
