"""What a step did to the data."""

import pytest

pytestmark = pytest.mark.filterwarnings("ignore:The inplace keyword")

START = """
df = pd.DataFrame({
    "id": range(10), "cost": np.arange(10.0), "price": ["1.5"] * 8 + ["n/a", "?"],
    "gap": [None] * 3 + [1.0] * 7, "kind": pd.Categorical(list("ab") * 5),
})
alias = df
lookup = pd.DataFrame({"id": [*range(10), 0, 0], "z": 1})
table = pl.DataFrame({"n": [1, 2, 3, 4], "s": ["1", "2", "x", "4"]})
series = pd.Series([1.0, 2.0]); arr = np.zeros((2, 3)); n = 1
"""


def brief(line):
    """The facts of a line: each one's kind, a mark if it warns, and its details."""
    facts = [
        " ".join([one["kind"] + "!" * one["warning"], *map(str, list(one.values())[2:])])
        for one in line["facts"]
    ]
    return f"{line['name']}: {'; '.join(facts)}"


def lines(session, code):
    session.user(START)
    data = session.agent(code)["data"]
    assert all(line["warning"] == ("!" in brief(line)) for line in data)
    return [brief(line) for line in data]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (
            "df = df[1:].copy(); df['margin'] = 1\n"
            "df['price'] = pd.to_numeric(df.price, errors='coerce')",
            "df: rows 10 9; added ['margin'] 1; type price text float; missing price 2",
        ),
        ("df.drop(columns=['id', 'gap'], inplace=True)", "df: removed ['id', 'gap'] 2"),
        ("df = df.rename(columns={'price': 'fee'})", "df: renamed price fee"),
        ("df.loc[df.id < 3, 'cost'] = -1", "df: values cost 3"),
        ("df.loc[0, 'price'] = '2'", "df: values price 1"),
        ("df.loc[0, 'kind'] = 'b'", "df: values kind 1"),
        ("df['gap'] = df.gap.fillna(0)", "df: filled gap 3"),
        ("df['cost'] = df.cost.astype('float32')", "df: type cost float64 float32"),
        ("df = df.sort_values('id', ascending=False)", "df: index"),
        ("df = pd.concat([df, df])", "df: rows 10 20; missing gap 3"),
        ("df = df[df.id > 6]", "df: most-rows-lost! 10 3"),
        ("df['cost'] = df.cost * np.nan", "df: all-missing! cost"),
        ("df['z'] = df.id.map({99: 1})", "df: added ['z'] 1; all-missing! z"),
        ("wide = df.reindex(columns=[0, 1])", "wide: new 10 2; empty-columns! ['0', '1'] 2"),
        ("both = df[df.id > 7].merge(lookup)", "both: new 2 6"),
        ("both = df[['id']].merge(lookup[:2])", "both: new 2 2; most-rows-lost! 10 2"),
        ("df = df.merge(lookup)", "df: multiplied! 10 12; added ['z'] 1; missing gap 2"),
        ("df = df.merge(lookup[:10])", "df: added ['z'] 1"),
        ("both = pd.merge(df, lookup)", "both: new 12 6; multiplied! 10 12; gaps [['gap', 5]] 1"),
        ("df['z'] = df.id.map({1: 1})", "df: added ['z'] 1; gaps [['z', 9]] 1"),
        ("both = df.merge(lookup[:2])", "both: new 2 6; most-rows-lost! 10 2"),
        ("top = df.head(1)", "top: new 1 5"),
        ("none = df[df.id < 0]", "none: new! 0 5"),
        (
            "table = table.with_columns(pl.col('s').cast(pl.Int64, strict=False))",
            "table: type s text integer; missing s 1",
        ),
        ("table[0, 'n'] = 7", "table: values n 1"),
        ("table = table.head(1)", "table: most-rows-lost! 4 1"),
        ("series[0] = None", "series: missing  1"),
        ("arr[0] = 1", "arr: values  None"),
        ("arr = arr.ravel()", "arr: shape [2, 3] [6]"),
    ],
)
def test_gives_the_facts_of_a_change(session, code, line):
    assert lines(session, code) == [line]


@pytest.mark.parametrize(
    "code",
    [
        "df.describe(); n = 2",
        "df = df.copy()",
        "df['gap'] = df.gap * 1",
        "df['price'] = [''.join(text) for text in df.price]",
        "same = df",
        "table = table.clone()",
        "arr += 0",
    ],
)
def test_says_nothing_where_no_data_changed(session, code):
    assert lines(session, code) == []


def test_stays_short_and_keeps_the_warnings(session):
    session.user("wide = pd.DataFrame(np.ones((2, 300)))")
    result = session.agent(
        "for n in range(9): globals()[f'copy{n}'] = wide.copy()\n"
        "wide = wide * 2; wide[299] = np.nan"
    )
    first = result["data"][0]
    assert brief(first).endswith("all-missing! 299")
    assert (len(first["facts"]), first["more"]) == (6, 294)
    assert (len(result["data"]), result["more"]) == (6, 4)


def test_says_so_when_time_runs_out(session, monkeypatch):
    monkeypatch.setattr("kernel.undo.report.SECONDS", -1)
    assert lines(session, "df['z'] = 1; df['cost'] = 0.0") == ["df: added ['z'] 1; partial"]


def test_a_change_in_place_is_never_passed_over_for_lack_of_time(session, monkeypatch):
    monkeypatch.setattr("kernel.undo.report.SECONDS", -1)
    assert lines(session, "df.iloc[0, 0] = 5") == ["df: edited; partial"]


def test_a_frame_too_large_to_save_is_still_outlined(session):
    session.memory = 0
    assert lines(session, "df.drop(index=0, inplace=True)") == ["df: rows 10 9; partial"]


def test_copes_with_repeated_names_and_odd_cells(session):
    session.user("df = pd.DataFrame([[1, [1]], [2, np.ones(2)]], columns=['a', 'a'])")
    [line] = session.agent("df.iloc[0, 1] = 'x'")["data"]
    assert brief(line) == "df: values a None"
