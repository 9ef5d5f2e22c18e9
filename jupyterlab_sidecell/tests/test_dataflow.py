import pytest

from jupyterlab_sidecell.dataflow.names import LONGEST_CELL, names_in


def words(source, kind):
    return " ".join(names_in(source)[kind])


@pytest.mark.parametrize(
    ("source", "defines", "needs"),
    [
        ("a = b + 1", "a", "b"),
        ("a = a + 1", "a", "a"),
        ("a += 1", "a", "a"),
        ("a = 1\nprint(a)", "a", ""),
        ("a, (b, *c) = d", "a b c", "d"),
        ("a: int\nb: int = c", "b", "c"),
        ("import os.path, numpy as np\nfrom a import b as c", "c np os", ""),
        ("for i in rows:\n    last = i", "i last", "rows"),
        ("with open(path) as f:\n    text = f.read()", "f text", "path"),
        ("[x * k for x in xs for y in x if y]", "", "k xs"),
        ("[x for x in x]", "", "x"),
        ("{k: v for k, v in pairs}\nk", "", "k pairs"),
        ("[last := x for x in xs]", "last", "xs"),
        ("try:\n    a = f()\nexcept Oops as e:\n    print(e)", "a", "Oops f"),
        ("try:\n    cache\nexcept NameError:\n    cache = {}", "cache", ""),
        ("match p:\n    case [x, *r]: x\n    case {1: y, **z}: y", "r x y z", "p"),
        ("def f(a, b=c):\n    d = a + e\n    return d", "f", "c"),
        ("def f():\n    return f() + rate\nf()", "f", "rate"),
        ("def f():\n    return rate\nrate = 1\nf()", "f rate", ""),
        ("df.apply(lambda row: row * rate)", "", "df rate"),
        ("class A(B):\n    n = m\n    k = n\n    def f(self): return g", "A", "B m"),
        ("f'{a!r:{width}}'", "", "a width"),
        ("r = await fetch(url)", "r", "fetch url"),
        ("display(len(_), Out[1], __name__)", "", ""),
        ("  a = b\r\n  c = a", "a c", "b"),
        ("%matplotlib inline\n!ls {folder}\ndf?\na = b", "a", "b"),
        ("files = !ls\nhere = %pwd", "files here", ""),
        ("for f in fs:\n    !cp $f \\\n  there\n    n = 1", "f n", "fs"),
        ("%time model = fit(X)\n%timeit -n 3 -r1 g(y)", "model", "X fit g y"),
        ("%%time\na = b", "a", "b"),
        ("%%timeit -n 2 c = d\na = b + c", "", "b d"),
        ("%%capture --no-stderr log\n%%time\n!ls\na = b", "a log", "b"),
        ("%%bash\nx=1\necho $y", "", ""),
        ("%pwd\nr = (a\n% b)\ns = '''\n!c\n'''", "r s", "a b"),
    ],
)
def test_defined_and_needed_names(source, defines, needs):
    assert (words(source, "defines"), words(source, "needs")) == (defines, needs)


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        ("df['a'] = 1\nm.w[0].x += 1\ndel d[k]", "d df m"),
        ("df.dropna(inplace=True)\nother.dropna(inplace=False)", "df"),
        ("rows = []\nrows[:] = [1]\nother.append(1)", ""),
        ("def f():\n    global n\n    n = 1\n    log[0] = n", ""),
        ("def f():\n    global n\n    n = 1\n    log[0] = n\nf()", "log n"),
    ],
)
def test_changes_that_the_text_shows(source, changes):
    assert words(source, "changes") == changes


@pytest.mark.parametrize(
    ("source", "thrown_away", "last"),
    [
        ("rows.anything(1)\nd['k'].other(e)\ndf.head()", "d rows", "df"),
        ("add_tax(df, rate=r)\nprint(other)\ntotal = f(kept)", "df r", ""),
        ("for x in xs:\n    seen.add(x)", "seen", ""),
        ("rows = []\nrows.append(1)", "", ""),
        ("# Nothing.", "", ""),
    ],
)
def test_calls_that_may_change_a_value(source, thrown_away, last):
    assert (words(source, "mayChange"), words(source, "mayChangeLast")) == (thrown_away, last)


@pytest.mark.parametrize(
    ("source", "seeds", "draws"),
    [
        ("np.random.seed(0)", True, True),
        ("[random.choice(xs) for _ in xs]", False, True),
        ("rng = np.random.default_rng(0)\nrng.random()\nnp.random.RandomState(1)", False, False),
    ],
)
def test_use_of_the_global_generator(source, seeds, draws):
    assert (names_in(source)["seeds"], names_in(source)["draws"]) == (seeds, draws)


def test_augmented_names_are_those_from_outside():
    assert words("df['p'] *= 2\nn += 1\nown = 0\nown += 1", "augments") == "df n"


@pytest.mark.parametrize(
    ("source", "name"),
    [
        ("df.query('a > @limit')", "limit"),
        ("duckdb.sql(f'SELECT {n} FROM big JOIN small USING (k)')", "small"),
        ("!ls {folder}", "folder"),
        ("%%sql\nselect * from t where a = :wanted", "wanted"),
        ("if flag:\n    rate = 2", "rate"),
        ("sum", "sum"),
    ],
)
def test_names_that_are_read_if_they_exist(source, name):
    names = names_in(source)
    assert name in names["reads"]
    assert name not in names["needs"]


def test_an_assignment_in_both_branches_reads_no_earlier_value():
    assert words("if flag:\n    a = 1\nelse:\n    a = 2\na", "reads") == "flag"


def test_functions_and_classes_tell_what_they_use_when_called():
    source = """
def f(a):
    def inner():
        return a + b + rate
    b = 1
    log.append(inner())
g = lambda: k
class C(Base):
    def m(self):
        return self.x + limit
"""
    assert names_in(source)["functions"] == [
        {"name": "f", "reads": ["log", "rate"], "changes": [], "mayChange": ["log"]},
        {"name": "g", "reads": ["k"], "changes": [], "mayChange": []},
        {"name": "C", "reads": ["Base", "limit"], "changes": [], "mayChange": []},
    ]


def test_deleted_names():
    source = "tmp = 1\ndel tmp, old"
    assert [words(source, kind) for kind in ("defines", "deletes", "needs")] == [
        "",
        "old tmp",
        "old",
    ]


@pytest.mark.parametrize(
    "source", ["from a import *", "%run a.py", "exec(c)", "globals()['a'] = 1"]
)
def test_code_that_may_define_anything_is_opaque(source):
    assert names_in(source)["opaque"]


def test_only_a_change_of_meaning_changes_the_digest():
    def digest(source):
        return names_in(source)["digest"]

    assert digest("a=f('x')") == digest('# Why.\na = f(\n    "x",\n)\n')
    assert digest("a = 1") != digest("a = 2")
    assert digest("!ls a") != digest("!ls b")


@pytest.mark.parametrize(
    "source",
    ["a = (", "a\0", "'\ud800'", "1" + "+1" * 5000, "(" * 500, "#" * (LONGEST_CELL + 1)],
    ids=["unfinished", "null", "surrogate", "deep", "nested", "long"],
)
def test_what_cannot_be_parsed_has_no_names(source):
    assert names_in(source) is None


async def test_the_route_answers_for_each_source(call):
    status, answers = await call("POST", "dataflow", body={"sources": ["売上 = '\\d'", "("]})
    assert (status, answers[0]["defines"], answers[1]) == (200, ["売上"], None)
    assert (await call("POST", "dataflow", body={"sources": [1]}))[0] == 400
