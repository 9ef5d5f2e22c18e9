"""What a step did to the data."""

import pytest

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
MULTIPLIED = "rows (WARNING: the join multiplied rows)"
LOST = "rows (WARNING: most rows were lost)"


def lines(session, code):
    session.user(START)
    data = session.agent(code)["data"]
    assert all(line["warning"] == ("WARNING" in line["text"]) for line in data)
    return [line["text"] for line in data]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        (
            "df = df[1:].copy(); df['margin'] = 1\n"
            "df['price'] = pd.to_numeric(df.price, errors='coerce')",
            "df: 10 → 9 rows; + margin; price: text → float, 2 new missing",
        ),
        ("df.drop(columns=['id', 'gap'], inplace=True)", "df: − id, gap"),
        ("df = df.rename(columns={'price': 'fee'})", "df: price: renamed to fee"),
        ("df.loc[df.id < 3, 'cost'] = -1", "df: cost: 3 values changed"),
        ("df.loc[0, 'price'] = '2'", "df: price: 1 value changed"),
        ("df.loc[0, 'kind'] = 'b'", "df: kind: 1 value changed"),
        ("df['gap'] = df.gap.fillna(0)", "df: gap: 3 fewer missing"),
        ("df['cost'] = df.cost.astype('float32')", "df: cost: float64 → float32"),
        ("df = df.sort_values('id', ascending=False)", "df: rows reordered or relabelled"),
        ("df = pd.concat([df, df])", "df: 10 → 20 rows; gap: 3 new missing"),
        ("df = df[df.id > 6]", f"df: 10 → 3 {LOST}"),
        ("df['cost'] = df.cost * np.nan", "df: cost: WARNING: all missing"),
        ("df['z'] = df.id.map({99: 1})", "df: + z; z: WARNING: all missing"),
        (
            "wide = df.reindex(columns=range(30))",
            "wide: new, 10 rows × 30 columns; "
            "WARNING: all missing in 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, … 18 more",
        ),
        ("both = df[df.id > 7].merge(lookup)", "both: new, 2 rows × 6 columns"),
        ("both = df[['id']].merge(lookup[:2])", f"both: new, 2 rows × 2 columns; 10 → 2 {LOST}"),
        ("df = df.merge(lookup)", f"df: 10 → 12 {MULTIPLIED}; + z; gap: 2 new missing"),
        ("df = df.merge(lookup[:10])", "df: + z"),
        ("both = pd.merge(df, lookup)", f"both: new, 12 rows × 6 columns; 10 → 12 {MULTIPLIED}"),
        ("both = df.merge(lookup[:2])", f"both: new, 2 rows × 6 columns; 10 → 2 {LOST}"),
        ("top = df.head(1)", "top: new, 1 row × 5 columns"),
        ("none = df[df.id < 0]", "none: new, 0 rows × 5 columns (WARNING: empty)"),
        (
            "table = table.with_columns(pl.col('s').cast(pl.Int64, strict=False))",
            "table: s: text → integer, 1 new missing",
        ),
        ("table[0, 'n'] = 7", "table: n: 1 value changed"),
        ("table = table.head(1)", f"table: 4 → 1 {LOST}"),
        ("series[0] = None", "series: 1 new missing"),
        ("arr[0] = 1", "arr: values changed"),
        ("arr = arr.ravel()", "arr: 2×3 → 6"),
    ],
)
def test_says_what_changed_in_a_line(session, code, line):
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
    assert first["text"].endswith("299: WARNING: all missing; 294 more changes")
    assert len(first["text"]) < 200
    assert (len(result["data"]), result["more"]) == (6, 4)


def test_gives_facts_for_translation(session):
    session.user(START)
    [line] = session.agent("df = df[1:]")["data"]
    assert line["facts"] == [{"kind": "rows", "warning": False, "before": 10, "after": 9}]


def test_says_so_when_time_runs_out(session, monkeypatch):
    monkeypatch.setattr("kernel.undo.report.SECONDS", -1)
    assert lines(session, "df['z'] = 1; df['cost'] = 0.0") == [
        "df: + z; not all values were compared"
    ]


def test_a_change_in_place_is_never_passed_over_for_lack_of_time(session, monkeypatch):
    monkeypatch.setattr("kernel.undo.report.SECONDS", -1)
    assert lines(session, "df.iloc[0, 0] = 5") == [
        "df: changed in place; not all values were compared"
    ]


def test_a_frame_too_large_to_save_is_still_outlined(session):
    session.memory = 0
    assert lines(session, "df.drop(index=0, inplace=True)") == [
        "df: 10 → 9 rows; not all values were compared"
    ]


def test_copes_with_repeated_names_and_odd_cells(session):
    session.user("df = pd.DataFrame([[1, [1]], [2, np.ones(2)]], columns=['a', 'a'])")
    [line] = session.agent("df.iloc[0, 1] = 'x'")["data"]
    assert line["text"] == "df: a: values changed"
