import pytest

IMPORTS = "import duckdb, random, numpy as np, pandas as pd, polars as pl"
FRAME = "df = pd.DataFrame({'price': [100.0, 5.0], 'name': ['A', 'b']})"
DATA = "X = np.arange(20.0).reshape(10, 2) ** 2; y = np.arange(10.0)"
MODEL = f"from sklearn.linear_model import Ridge; {DATA}; model = Ridge()"


def report_of(kernel, code, **options):
    reports = [one for one in kernel.execute(code, **options)["payload"] if "consumables" in one]
    return reports[0] if reports else None


@pytest.fixture
def observe(python_kernel):
    """Runs cells in an observed kernel, and gives what was seen of the last."""

    def observe(*cells):
        for cell in cells[:-1]:
            python_kernel.run(cell)
        return report_of(python_kernel, cells[-1])["run"]

    python_kernel.call("bindings.names")
    python_kernel.run(IMPORTS)
    return observe


def changed(seen):
    return " ".join(write["name"] for write in seen["writes"] if write["inPlace"])


@pytest.mark.parametrize(
    ("before", "cell", "names"),
    [
        (f"{FRAME}\ndef tax(t, r): t['price'] *= 1 + r", "tax(df, 0.1)", "df"),
        (f"{FRAME}\ndef tax(): df.insert(0, 'tax', 1)", "%%capture\n%time tax()", "df"),
        (FRAME, "df.update({'price': [1.0, 2.0]}); 1 / 0", "df"),
        (f"{FRAME}; frames = {{'a': df}}; same = df", "same.pop('name')", "df frames same"),
        ("a = np.zeros(4); view = a[1:]; copy = a.copy()", "view.fill(1)", "a view"),
        ("t = pl.DataFrame({'a': [1]})", "t.extend(t)", "t"),
        ("rows = [{'n': -1}]", "exec('rows[0].update(n=-2)')", "rows"),
        ("rng = np.random.default_rng(0); held = [rng]", "x = held[0].normal()", "held rng"),
        (MODEL, "score = model.fit(X, y).score(X, y)", "model"),
        ("class Box:\n  __slots__ = 'n'\n  def put(self): self.n = 1\nb = Box()", "b.put()", "b"),
        ("big = pd.DataFrame(np.ones((2_000_000, 2)))", "big.clip(2, inplace=True)", "big"),
        ("many = list(range(1_000_000))", "many.reverse()", "many"),
    ],
)
def test_sees_a_change_in_place_whatever_makes_it(observe, before, cell, names):
    assert changed(observe(before, cell)) == names


@pytest.mark.parametrize(
    ("before", "cell"),
    [
        (FRAME, "df.info(); df.describe(); df.to_csv(); df.name.str.len(); df.loc[0]; df"),
        (f"{FRAME}; groups = df.groupby('name')", "groups.sum(); groups.groups"),
        (f"{FRAME}; df['name'] = df['name'].str.lower()", "df['name'] = df['name'].str.lower()"),
        (f"{MODEL}.fit(X, y)", "model.predict(X); model.score(X, y); model"),
        (f"import statsmodels.api as sm; {DATA}; fit = sm.OLS(y, X).fit()", "fit.summary()"),
        ("con = duckdb.connect()", "con.sql('select 1').df()"),
        ("import sqlite3; cursor = sqlite3.connect('').cursor()", "cursor.execute('select 1')"),
        ("loop = []; loop.append(loop); t = pl.DataFrame({'a': [1]})", "print(loop, t.sort('a'))"),
    ],
)
def test_sees_no_change_where_a_value_is_only_read(observe, before, cell):
    assert changed(observe(before, cell)) == ""


@pytest.mark.parametrize("frame", [FRAME, "df = pd.DataFrame({'a': np.arange(2e6)})"])
def test_tells_the_columns_that_were_added_from_those_that_were_altered(observe, frame):
    [first] = observe(frame, "df['tax'] = 1")["writes"]
    [second] = observe("df = df.assign(tax=2)")["writes"]
    assert (len(first["added"]), first["altered"]) == (1, [])
    assert (second["added"], second["altered"], second["inPlace"]) == ([], first["added"], False)


def test_sees_names_that_the_text_does_not_bind(observe):
    seen = observe("old = 1", "globals()['n' + 'ew'] = globals().pop('ol' + 'd')\nimport json")
    assert [write["name"] for write in seen["writes"]] == ["new", "old"]


def test_sees_the_tables_of_a_query_and_the_globals_of_a_method(observe):
    before = f"""{FRAME}; big = df.copy(); price = 1; query = 'select price from big'
class Shop:
    @property
    def total(self): return duckdb.sql('select 1 from df').fetchall()[0][0] * price
shop = Shop()"""
    assert observe(before, "duckdb.sql('from big select name, price')")["reads"] == ["big"]
    leads = dict(observe("duckdb.sql(query), shop.total")["leads"])
    assert leads == {"query": ["big"], "shop": ["df", "duckdb", "price"]}
    assert observe("print('Loaded from big')")["reads"] == []


def test_sees_draws_from_the_global_generators(observe):
    cells = ["df.sample()", "random.random()", "df.sample(random_state=1)"]
    assert [observe(FRAME, cell)["draws"] for cell in cells] == [True, True, False]


def test_names_the_values_that_any_use_changes(observe, python_kernel):
    cell = "rng = np.random.default_rng(); rows = [1]; pairs = zip(rows); f = open('x', 'w')"
    assert report_of(python_kernel, cell)["consumables"] == ["rng", "pairs"]


def test_runs_no_code_of_the_users_and_keeps_nothing_alive(observe, python_kernel):
    python_kernel.run("""
class Loud:
    def __getattribute__(self, name): print(name)
    def __eq__(self, other): print('eq')
    def __del__(self): print('freed')
loud = Loud(); held = {'a': [loud]}""")
    assert python_kernel.run("del loud, held; print('after')") == "freed\nafter\n"


def test_a_kernel_is_observed_only_once_it_has_been_asked_something(python_kernel):
    python_kernel.manager.restart_kernel(now=True)
    python_kernel.client.wait_for_ready(120)
    assert report_of(python_kernel, "a = 1") is None
    python_kernel.call("bindings.names")
    assert report_of(python_kernel, "a = 2")["run"]["writes"][0]["name"] == "a"
