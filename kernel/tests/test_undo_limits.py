"""What cannot be undone is said beforehand, and snapshots never disturb the user's code."""

import warnings

import pytest

MEGABYTE = 1 << 20


def lost(outcome):
    return {one["name"]: one["reason"] for one in outcome["lost"]}


def test_an_opaque_object_counts_only_if_the_code_uses_it(session):
    session.user(
        "import itertools, pathlib, re\n"
        "def numbers(): yield from range(9)\n"
        "a = numbers(); b = numbers(); d = [numbers()]; ids = itertools.count()\n"
        "path = pathlib.Path(); pattern = re.compile('a'); day = pd.Timestamp(0)\n"
        "def draw(): next(d[0])"
    )
    session.agent("next(a); draw(); next(ids); np.sum([]), path, pattern, day")
    assert lost(session.plan()) == {"a": "opaque", "d": "opaque", "ids": "opaque"}


def test_an_opaque_object_that_the_steps_made_is_simply_removed(session):
    session.agent("numbers = (n for n in range(9))")
    session.agent("next(numbers)")
    outcome = session.undo()
    assert (outcome["removed"], outcome["lost"], outcome["conflicts"]) == (["numbers"], [], [])


@pytest.mark.parametrize("make", ["np.ones(300_000)", "pd.Series(np.ones(300_000))"])
@pytest.mark.parametrize("code", ["big[0] = 0", "big = 1", "del big"])
def test_what_fits_nowhere_is_reported_and_never_called_restored(session, make, code):
    session.memory = MEGABYTE // 8
    session.user(f"big = {make}; unused = {make}; small = [1]")
    session.agent(f"{code}; small.clear()")
    planned = session.plan()
    assert lost(planned) == {"big": "too-large"}
    assert session.undo() == planned
    assert planned["restored"] == ["small"]


def test_a_container_with_too_many_items_is_reported(session, monkeypatch):
    monkeypatch.setattr("kernel.undo.reach.MOST_ITEMS", 30_000)
    session.user("rows = [[n] for n in range(9000)]; small = [1]")
    session.agent("rows[0].clear(); small.clear()")
    outcome = session.undo()
    assert (lost(outcome), outcome["restored"]) == ({"rows": "too-large"}, ["small"])


def test_a_new_value_too_large_to_watch_is_not_removed_unasked(session, monkeypatch):
    monkeypatch.setattr("kernel.undo.reach.MOST_ITEMS", 1000)
    session.agent("big = list(range(2000))")
    assert [one["cause"] for one in session.plan()["conflicts"]] == ["unchecked"]
    assert session.undo(["big"])["removed"] == ["big"]


def test_a_column_of_an_unknown_kind_spoils_only_its_own_frame(session):
    session.user(
        "class Own(pd.arrays.IntegerArray): pass\n"
        "own = Own(np.array([1]), np.array([False]))\n"
        "df = pd.DataFrame({'n': [1]}); odd = pd.DataFrame({'o': own}); n = 1"
    )
    session.agent("df['o'] = odd.o; n = 2")
    outcome = session.undo(["df"])
    assert (lost(outcome), outcome["restored"]) == ({"odd": "opaque"}, ["df", "n"])


def test_a_write_that_fails_is_reported(session):
    session.user("arr = np.zeros(2)")
    session.agent("arr[0] = 1")
    session.user("arr.flags.writeable = False")
    outcome = session.undo()
    assert (lost(outcome), outcome["restored"]) == ({"arr": "failed"}, [])


@pytest.mark.parametrize("wrap", ["{}", "[{}]", "types.SimpleNamespace(file={})"])
def test_a_file_still_closes_when_its_name_is_deleted(session, tmp_path, wrap):
    session.namespace["path"] = tmp_path / "out.txt"
    session.user("import types\ndef opened():\n    f = open(path, 'w'); f.write('a'); return f")
    session.agent(f"f = {wrap.format('opened()')}")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ResourceWarning)
        session.agent("del f; written = path.read_text()")
    assert session["written"] == "a"
    session.steps = session.steps[1:]
    assert lost(session.plan()) == {"f": "released"}


@pytest.mark.filterwarnings("error")
def test_a_filtered_frame_takes_writes_without_a_warning(session):
    session.user("df = pd.DataFrame({'n': [1, 2, 3]})")
    for _ in range(2):
        session.steps = []
        session.agent("df = df[df.n > 1]\ndf['a'] = 1")
        session.agent("df = df[df.n > 2]")
        session.user("df['b'] = 1")
        session.undo(["df"])
        assert session["df.to_dict('list')"] == {"n": [1, 2, 3]}


def test_a_frame_still_writes_through_to_its_array(session):
    session.user("arr = np.zeros((2, 2)); df = pd.DataFrame(arr, copy=False)")
    session.agent("df.iloc[0, 0] = 1")
    session.user("df.iloc[1, 1] = 2")
    assert session["arr.tolist()"] == [[1, 0], [0, 2]]
    session.undo(["df", "arr"])
    assert session["arr.sum() + df.sum().sum()"] == 0


NOSY = """
calls = []
def record(name, result=None):
    def method(*args, **kwargs):
        calls.append(name)
        return result
    return method
class Meta(type):
    __eq__ = record("metaclass ==")
    __hash__ = type.__hash__
class Nosy(metaclass=Meta):
    __class__ = property(lambda self: calls.append("__class__") or Nosy)
    __hash__ = record("__hash__", 1)
class Rows(list): pass
class Table(dict): pass
class Frame(pd.DataFrame): pass
nosy = Nosy(); rows = Rows([nosy]); table = Table(a=nosy); keyed = {nosy: 1}; members = {nosy}
cells = np.empty(1, object); cells[0] = nosy
df = Frame({"n": [1]}); df.attrs["a"] = nosy; boxed = pd.DataFrame({"o": cells, "n": [1]})
for cls in (Nosy, Rows, Table):
    for name in "eq len iter bool repr str getattr copy deepcopy reduce_ex sizeof".split():
        setattr(cls, f"__{name}__", record(name))
    cls.clear = cls.extend = cls.update = cls.copy = cls.keys = record("method")
Frame._constructor = property(record("_constructor", Frame)); Frame.copy = record("copy")
calls.clear()
"""


def test_no_code_of_the_users_is_called(session):
    session.user(NOSY)
    session.agent(
        "rows.append(1); table['b'] = 1; keyed['b'] = 1; members.add(2); df.columns = ['m']\n"
        "cells[0] = Nosy(); boxed.columns = ['p', 'q']; new = [nosy]; other = Nosy(); nosy = 1"
    )
    session.undo()
    assert session["calls"] == []
    assert session["list.__len__(rows), len(keyed), len(members), df.columns[0]"] == (1, 1, 1, "n")


def begin(kernel, step, *cells):
    kernel.call("undo.begin", step=step, cells=cells, memory=1 << 30)


def undo(kernel, step):
    return kernel.call("undo.undo", steps=[step], step="undo", overwrite=[], memory=1 << 30)


def test_cells_that_the_user_runs_during_a_step_are_not_part_of_it(python_kernel):
    begin(python_kernel, "mixed", "a = 1", "b = 1\n")
    for cell in ("early = 1", "a = 1", "between = 1", "b = 1\n", "late = 1"):
        assert python_kernel.run(cell) == ""
    assert python_kernel.call("undo.end", step="mixed")["recorded"]
    assert undo(python_kernel, "mixed")["removed"] == ["a", "b"]
    assert list(python_kernel.call("variables.summarize")["summaries"]) == [
        "early",
        "between",
        "late",
    ]


def test_a_step_whose_code_was_never_seen_is_not_recorded(python_kernel):
    begin(python_kernel, "missed", "a = 1")
    python_kernel.run("a = 2")
    assert not python_kernel.call("undo.end", step="missed")["recorded"]


def test_an_array_can_still_be_resized(python_kernel):
    for step, cell in enumerate(["import numpy; arr = numpy.ones(2)", "arr.resize(4)"]):
        begin(python_kernel, str(step), cell)
        python_kernel.run(cell)
        python_kernel.call("undo.end", step=str(step))
    assert undo(python_kernel, "1")["restored"] == ["arr"]
    assert python_kernel.run("print(arr)") == "[1. 1.]\n"
    assert python_kernel.run("arr.resize(6); print(arr.size)") == "6\n"


def test_a_withdrawn_step_is_empty_though_the_user_ran_a_cell(python_kernel):
    begin(python_kernel, "withdrawn", "a = 1")
    python_kernel.run("a = 2")
    ended = python_kernel.call("undo.end", step="withdrawn", withdrawn=True)
    assert (ended["recorded"], ended["names"]) == (True, [])


@pytest.mark.parametrize(
    "cell",
    [
        "%time big[0] = 1",
        "%%capture\nbig[0] = 1",
        "exec('big[0] = 1')",
        "%run -i edit.py",
        "%reset -f",
    ],
)
def test_code_that_a_magic_or_exec_runs_is_followed(python_kernel, cell):
    python_kernel.run(
        "import numpy; big = numpy.zeros(2_000_000); open('edit.py', 'w').write('big[0] = 1')"
    )
    begin(python_kernel, "magic", cell)
    python_kernel.run(cell)
    python_kernel.call("undo.end", step="magic")
    assert undo(python_kernel, "magic")["restored"][0] == "big"
    assert python_kernel.run("print(big.sum())") == "0.0\n"
