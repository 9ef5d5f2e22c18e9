"""State beyond frames and containers: objects, classes, modules, settings and random numbers."""

import sys

import pytest
from kernel.undo import settings
from kernel.undo.values import is_local

HELPERS = """
CONFIG = {"rate": 1}
LIMIT = 3
def bump():
    global LIMIT
    LIMIT += 1
"""


@pytest.fixture(autouse=True)
def _helpers_module(tmp_path, monkeypatch):
    (tmp_path / "helpers.py").write_text(HELPERS)
    monkeypatch.syspath_prepend(tmp_path)
    yield
    sys.modules.pop("helpers", None)


def is_exact(outcome):
    return outcome["conflicts"] == outcome["lost"] == outcome["observed"] == []


@pytest.mark.parametrize(
    ("start", "code", "probe"),
    [
        ("class Cfg: rate = 1", "Cfg.rate = 50; Cfg.new = 1", "Cfg.rate, hasattr(Cfg, 'new')"),
        ("class A: seen = []\nclass B(A): pass\nb = B(); del A, B", "b.seen.append(1)", "b.seen"),
        (
            "class P: __slots__ = ('x', 'y')\np = P(); p.x = 1",
            "p.x = p.y = 2",
            "p.x, hasattr(p, 'y')",
        ),
        ("import types; s = types.SimpleNamespace(a=[1])", "s.a.append(2); s.b = 1", "s"),
        ("def f(seen=[]): seen.append(1)", "f()", "f.__defaults__"),
        (
            "def counter(n=0):\n def count():\n  nonlocal n; n += 1\n return count\nf = counter()",
            "f()",
            "f.__closure__[0].cell_contents",
        ),
        ("import helpers", "helpers.CONFIG['rate'] = 50", "helpers.CONFIG"),
        ("import helpers", "helpers.LIMIT = 9; helpers.new = 1", "helpers.LIMIT, dir(helpers)"),
        ("from helpers import bump", "bump()", "bump.__globals__['LIMIT']"),
        ("import helpers as h", "from helpers import CONFIG; CONFIG.clear()", "h.CONFIG"),
        (
            "import helpers, importlib; helpers.LIMIT = 7",
            "importlib.reload(helpers)",
            "helpers.LIMIT, id(helpers.bump)",
        ),
        ("import math", "math.tau = 6", "math.tau"),
        ("rng = np.random.default_rng(0)", "rng.normal(size=3)", "rng.bit_generator.state"),
        ("rs = np.random.RandomState(0)", "rs.normal()", "rs.get_state()[2:]"),
        ("import random; r = random.Random(0)", "r.random()", "r.getstate()"),
        ("import random", "random.random()", "random.getstate()"),
        ("np.random.seed(1)", "np.random.normal()", "np.random.get_state()[2:]"),
        ("it = iter([1, 2, 3])", "next(it)", "it.__length_hint__()"),
        ("import io; text = io.StringIO('ab')", "text.read(1)", "text.tell()"),
        ("m = np.ma.array([1, 2], mask=[0, 1])", "m[1] = 5", "m"),
        ("", "pd.set_option('display.max_rows', 3)", "pd.options.display.max_rows"),
        ("import matplotlib.pyplot as plt", "plt.rcParams['font.size'] = 3", "plt.rcParams"),
        ("import matplotlib.pyplot as plt", "plt.style.use('ggplot')", "plt.rcParams"),
        ("", "np.set_printoptions(precision=1)", "np.get_printoptions()"),
        ("", "pl.Config.set_tbl_rows(2)", "pl.Config.state()"),
        ("import os", "os.environ['RATE'] = '1'; os.chdir('..')", "os.getenv('RATE'), os.getcwd()"),
        ("import sys", "sys.path.append('lib')", "sys.path"),
        ("import warnings", "warnings.simplefilter('ignore')", "warnings.filters"),
    ],
)
def test_state_is_undone_and_redone(session, start, code, probe):
    session.user(start)
    before = repr(session[probe])
    session.agent(code)
    after = repr(session[probe])
    assert after != before
    for expected in (before, after, before):
        assert is_exact(session.undo())
        assert repr(session[probe]) == expected


def test_a_generator_and_a_frame_come_back_and_the_users_later_work_stays(session):
    session.user("rng = np.random.default_rng(0); df = pd.DataFrame({'n': [1, None]}); notes = {}")
    session.user("df = df.dropna(); df['rev'] = 2")
    session.agent("df['jit'] = rng.normal(size=len(df))")
    session.user("notes['mine'] = 1")
    assert session.undo()["restored"] == ["df", "rng"]
    assert session["df.to_dict('list'), notes"] == ({"n": [1], "rev": [2]}, {"mine": 1})
    assert session["rng.normal() == np.random.default_rng(0).normal()"]


def test_a_setting_that_the_user_has_changed_since_is_a_conflict(session):
    with session["pd.option_context('display.width', 80, 'display.precision', 6)"]:
        session.agent("pd.options.display.width = 1; pd.options.display.precision = 1")
        session.user("pd.options.display.width = 2")
        outcome = session.undo()
        assert [one["name"] for one in outcome["conflicts"]] == ["pd.options[display.width]"]
        assert session["pd.options.display.width, pd.options.display.precision"] == (2, 6)


def test_what_an_import_sets_stays(session, tmp_path, monkeypatch):
    monkeypatch.setenv("SET_BY_IMPORT", "")
    (tmp_path / "helpers.py").write_text(f"import os; os.environ['SET_BY_IMPORT'] = '1'{HELPERS}")
    assert session.agent("import helpers\nhelpers.CONFIG.clear()")["names"] == ["helpers.CONFIG"]


def test_every_setting_can_be_read_and_written(session):
    session.user(
        "import decimal, logging, random, matplotlib, plotly.io, sklearn; plotly.io.templates"
    )
    state = settings.read_all()
    assert settings.GROUPS.keys() - state.keys() <= {"torch.random.state"}
    for group, values in state.items():
        key = next(iter(values))
        settings.write(f"{group}[{key}]", values[key])
    assert settings.read_all() == state


MODELS = """
from sklearn import cluster, compose, ensemble, linear_model, neighbors, pipeline, preprocessing
import statsmodels.formula.api as smf
df = pd.DataFrame({'a': np.arange(30.0), 'g': list('xyz') * 10, 'y': np.arange(30) % 2})
X, y = df[['a']], df.y
encode = compose.make_column_transformer((preprocessing.OneHotEncoder(), ['g']))
models = [
    linear_model.LinearRegression(), ensemble.RandomForestClassifier(3),
    ensemble.GradientBoostingRegressor(n_estimators=2), neighbors.KNeighborsClassifier(),
    ensemble.HistGradientBoostingClassifier(max_iter=2), cluster.KMeans(2),
]
for model in models: model.fit(X, y)
pipe = pipeline.make_pipeline(encode, linear_model.LogisticRegression()).fit(df, y)
ols = smf.ols('y ~ a + C(g)', df).fit(); logit = smf.logit('y ~ a', df).fit(disp=0)
"""


@pytest.mark.parametrize("session", ["small", "short"], indirect=True)
def test_fitted_models_are_everyday_values(session):
    session.user(MODELS)
    use = "[(m.predict(X), m.score(X, y)) for m in models], pipe.score(df, y), ols.predict(df)"
    assert session.agent(f"{use}, logit.predict(df), ols.rsquared")["names"] == []
    probe = "[m.predict(X).tolist() for m in models], pipe.predict_proba(df).tolist(), ols.df_model"
    before = session[probe]
    session.agent("[m.fit(X[:9] * 2, 1 - y[:9]) for m in models]; pipe.fit(df[:9], y[:9])")
    session.agent("ols.summary(); ols = smf.ols('y ~ a', df).fit()")
    session.user(use)
    assert is_exact(session.undo())
    assert session[probe] == before


def test_a_figure_whose_name_is_bound_again_comes_back(session):
    session.user("from matplotlib.figure import Figure; fig = Figure(); ax = fig.subplots()")
    first = id(session["fig"])
    session.agent("fig = Figure(); ax = fig.subplots(); ax.plot([1]); fig.savefig('a.png')")
    outcome = session.undo()
    assert (outcome["restored"], outcome["lost"], outcome["conflicts"]) == (["ax", "fig"], [], [])
    assert id(session["ax.figure"]) == id(session["fig"]) == first


def test_a_large_package_is_a_library_wherever_it_lies(session, monkeypatch):
    session.user("import helpers")
    assert is_local("helpers")
    for number in range(100):
        monkeypatch.setitem(sys.modules, f"helpers.part{number}", session["helpers"])
    assert not is_local("helpers")


def test_so_is_one_with_few_modules_and_thousands_of_names(session, monkeypatch):
    session.user("import helpers")
    schema = type(sys)("helpers.schema")
    vars(schema).update({f"Class{number}": int for number in range(4000)})
    monkeypatch.setitem(sys.modules, "helpers.schema", schema)
    assert not is_local("helpers")
