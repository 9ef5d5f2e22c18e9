"""Undoing steps: what comes back, and what the user's own work does to that."""

import copy
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel import undo

pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")

EVERY_WAY = pytest.mark.parametrize("session", ["small", "large", "short"], indirect=True)

START = """
df = pd.DataFrame({
    "n": [3, 1, 2], "x": [0.5, None, 2.5], "s": ["a", "b", None],
    "c": pd.Categorical(["u", "v", "u"]), "t": pd.date_range("2024", periods=3, tz="UTC"),
    "m": pd.array([1, None, 3]), "tags": [["a"], [], ["b"]],
})
odd = pd.DataFrame({"i": pd.interval_range(0, 2), "p": pd.arrays.SparseArray([1.0, None])},
                   index=pd.MultiIndex.from_tuples([("a", 1), ("b", 2)]))
series = pd.Series([1.0, 2.0], name="first")
table = pl.DataFrame({"n": [1, 2]}); column = pl.Series("v", [1.5, float("nan")])
arr = np.arange(6.0); view = arr[2:4]; boxes = np.array([[1], None], dtype=object)
rows = [1, [2, 3]]; config = {"rate": 0.1, "deep": {"rows": rows}}; seen = {1, 2}
pair = ([1], "a"); counts = collections.Counter("aab"); raw = bytearray(b"ab")
ordered = collections.OrderedDict(a=1, b=2); queue = collections.deque([1, 2], 3)
alias = df; holder = {"frame": df}; n = 1; text = "a"
def clean(): df.dropna(inplace=True)
"""
CHANGES = [
    "df.drop(columns='x', inplace=True)",
    "df.loc[df.n > 1, 'x'] = 0",
    "df.iloc[0, 0] = 99",
    "df['margin'] = 1",
    "df['s'] = df.s.str.upper()",
    "df.loc[0, 's'] = 'z'",
    "df.loc[0, 'c'] = 'v'",
    "df['c'] = df.c.cat.rename_categories(['v', 'u'])",
    "df.loc[0, 'm'] = None",
    "df.loc[0, 't'] = pd.NaT",
    "df.sort_values('n', inplace=True)",
    "df.columns = list('abcdefg')",
    "df.index.name = 'row'",
    "df.attrs['unit'] = 'kg'",
    "df.attrs = {'unit': 'kg'}",
    "df.tags[0].append('z')",
    "df = df.head(1)",
    "df = df[:2]; df.iloc[0, 0] = 7",
    "del df",
    "del df, alias, holder",
    "holder['frame'].pop('n')",
    "clean()",
    "def clean(): pass",
    "odd.reset_index(inplace=True)",
    "series[0] = 5",
    "series.name = 'second'",
    "series += 1",
    "table[0, 'n'] = 9",
    "table.insert_column(0, pl.Series('z', [1, 2]))",
    "column[0] = 0",
    "arr[:] = 0",
    "view *= 2",
    "arr.shape = (2, 3)",
    "boxes[0].append(2); boxes[1] = 5",
    "rows.append(4)",
    "config['deep']['rows'][1].clear()",
    "config.pop('rate'); config['rate'] = 0.1",
    "seen.add(3)",
    "pair[0].append(2)",
    "counts.update('bc')",
    "raw[0] = 0",
    "ordered.move_to_end('a')",
    "queue.extend([3, 4])",
    "n += 1; text += 'b'",
    "fresh = [df, {'k': np.ones(2)}]",
    "_hidden = 1",
    "globals()['rows'].clear()",
]


def frozen(value):
    """A deep picture of a value that `==` compares exactly."""
    if isinstance(value, (pd.DataFrame, pd.Series)):
        frame = pd.DataFrame(value)
        columns = [(name, repr(c.dtype), repr(c.tolist())) for name, c in frame.items()]
        return columns, repr(value.index), copy.deepcopy(value.attrs)
    if isinstance(value, (pl.DataFrame, pl.Series, np.ndarray)):
        return repr(value)
    if isinstance(value, dict):
        return type(value), [(key, frozen(item)) for key, item in value.items()]
    if isinstance(value, (list, tuple)):
        return [frozen(item) for item in value]
    return copy.copy(value) if not isinstance(value, type(np)) else value


def picture(session):
    return {name: frozen(v) for name, v in session.namespace.items() if not name.startswith("__")}


def assert_exact(outcome):
    assert (outcome["conflicts"], outcome["lost"], outcome["unknown"]) == ([], [], [])


@EVERY_WAY
@pytest.mark.parametrize("code", CHANGES)
def test_a_change_is_undone_and_redone_with_aliases_intact(session, code):
    session.user(START)
    before = picture(session)
    session.agent(code)
    after = picture(session)
    assert after != before
    planned = session.plan()
    assert_exact(planned)
    assert planned["restored"] or planned["removed"]
    assert picture(session) == after
    assert session.undo() == planned
    assert picture(session) == before
    assert session["df is alias is holder['frame'] and config['deep']['rows'] is rows"]
    assert session["view.base is arr"]
    assert_exact(session.undo())
    assert picture(session) == after


@EVERY_WAY
@pytest.mark.parametrize("seed", range(4))
def test_random_steps_are_undone_to_any_point(session, seed):
    chance = random.Random(seed)
    session.user(START)
    pictures = []
    for code in chance.choices(CHANGES, k=10):
        pictures.append(picture(session))
        session.agent(f"try:\n    {code}\nexcept Exception:\n    pass")
    last, taken, cut = picture(session), session.steps, chance.randrange(1, 10)
    session.steps = taken[cut:]
    assert_exact(session.undo())
    assert picture(session) == pictures[cut]
    assert_exact(session.undo())
    assert picture(session) == last
    for part, goal in ((taken[cut:], pictures[cut]), (taken[:cut], pictures[0])):
        session.steps = part
        assert_exact(session.undo())
        assert picture(session) == goal


def test_a_restored_frame_can_be_changed_and_restored_again(session):
    session.user("df = pd.DataFrame({'n': [1, 2]})")
    for value in (5, 6):
        session.steps = []
        session.agent(f"df.iloc[0, 0] = {value}")
        session.undo()
        assert session["df.n.tolist()"] == [1, 2]


def test_undoing_the_same_steps_twice_changes_nothing(session):
    session.user("rows = [1]; n = 1")
    session.agent("rows.append(2); n = 2; fresh = [3]")
    taken = session.steps
    session.undo()
    session.steps = taken
    outcome = session.undo()
    assert_exact(outcome)
    assert outcome["restored"] == outcome["removed"] == []


def test_new_names_go_but_imports_stay(session):
    session.agent("import json\nfrom math import sqrt\nn = 1\ndef f(): pass")
    assert session.undo()["removed"] == ["f", "n"]
    assert session["json and sqrt(4)"] == 2


def test_what_the_user_did_to_other_things_is_kept(session):
    session.user("config = {'a': [1], 'b': [2]}; n = 1; df = pd.DataFrame({'n': [1]})")
    session.agent("config['a'].append(0); same = df; total = df.n.sum()")
    session.user("config['b'].append(9); n = 5; mine = 7; df['z'] = 1")
    assert_exact(session.undo())
    assert session["config, n, mine, list(df)"] == ({"a": [1], "b": [2, 9]}, 5, 7, ["n", "z"])


FRAME = "x = pd.DataFrame({'n': [1, 2], 's': ['a', 'b']})"


@pytest.mark.parametrize(
    ("start", "agent", "user", "cause"),
    [
        ("x = 1", "x = 2", "x = 3", "rebound"),
        ("x = 1", "x = 2", "del x", "deleted"),
        ("x = 1", "del x", "x = 3", "rebound"),
        ("x = [1]", "x.append(2)", "x.append(3)", "changed"),
        ("x = {}", "x['a'] = [1]", "x['a'].append(2)", "changed"),
        ("", "x = [1.5]", "x[0] += 1; x[0] += 1", "changed"),
        ("", "x = np.zeros(3)", "x[1] = 1", "changed"),
        ("", "x = pl.DataFrame({'n': [1]})", "x[0, 'n'] = 2", "changed"),
        ("", FRAME, "x.loc[0, 's'] = 'y'; x.loc[0, 's'] = 'z'", "changed"),
        (FRAME, "x['z'] = 1", "x.iloc[0, 0] = 9", "changed"),
        (FRAME, "x = x.dropna()", "x['z'] = 1", "changed"),
        (FRAME, "x.pop('n')", "x = x.head(1)", "rebound"),
        ("class M: pass", "x = M(); x.a = 1", "x.a = 2", "changed"),
    ],
)
@pytest.mark.parametrize("overwrite", [False, True])
def test_a_conflict_keeps_the_users_value_unless_told(
    session, start, agent, user, cause, overwrite
):
    session.user(f"{start}\nother = 1")
    before = picture(session)
    session.agent(f"{agent}\nother = 2")
    session.user(user)
    users = repr(session.namespace.get("x"))
    [conflict] = session.plan()["conflicts"]
    assert (conflict["name"], conflict["cause"]) == ("x", cause)
    outcome = session.undo(["x"] * overwrite)
    assert session["other"] == 1
    if overwrite:
        assert_exact(outcome)
        assert picture(session) == before
        session.undo()
    else:
        assert (outcome["restored"], outcome["conflicts"]) == (["other"], [conflict])
    assert repr(session.namespace.get("x")) == users


def test_a_conflict_shows_both_values(session):
    session.user("rows = [1]; pin = 1234")
    session.agent("rows += [2]; pin = 1")
    session.user("rows += [3]; del pin")
    assert sorted(session.plan()["conflicts"], key=str) == [
        {"name": "pin", "cause": "deleted", "now": None, "before": "int"},
        {"name": "rows", "cause": "changed", "now": "list of 3 items", "before": "list of 1 item"},
    ]


def test_undo_stops_at_what_the_user_did_between_two_steps(session):
    session.user("n = 0; rows = []")
    session.agent("n = 1; rows.append(1)")
    session.user("n = 5; rows.append(5)")
    session.agent("n = 6; rows.append(6)")
    outcome = session.undo()
    assert {conflict["name"] for conflict in outcome["conflicts"]} == {"n", "rows"}
    assert outcome["restored"] == []
    assert session["n, rows"] == (5, [1, 5])


def test_a_step_whose_end_was_missed_is_ended_by_the_next_or_by_undo(session):
    session.user("n = 0")
    undo.begin("first", ["n = 1"], session.memory)
    session.user("n = 1")
    undo.begin("second", ["m = 2"], session.memory)
    session.user("m = 2")
    plan = undo.plan(["first", "second", "other"])
    assert (plan["restored"], plan["removed"], plan["unknown"]) == (["n"], ["m"], ["other"])


def test_the_end_of_a_step_names_what_it_changed(session):
    session.user("n, rows = 0, []")
    for code, names in [("print(n, rows)", []), ("rows.append(1); m = n", ["m", "rows"])]:
        undo.begin(code, [code], session.memory)
        session.user(code)
        assert undo.end(code)["names"] == names
