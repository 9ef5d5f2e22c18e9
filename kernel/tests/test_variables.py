import collections
import dataclasses
import datetime
import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from kernel.errors import HelperError
from kernel.namespace import lookup
from kernel.variables import describe, summarize


def summaries():
    return summarize()["summaries"]


def detail(name):
    [description] = describe([name])
    return description["text"]


@pytest.mark.parametrize(
    ("value", "line"),
    [
        (pd.DataFrame({"n": [1], "x": [0.5]}), "DataFrame 1×2: n (int64), x (float64)"),
        (pd.DataFrame(), "DataFrame 0×0"),
        (pd.Series([1.0, 2.0]), "Series 2 float64"),
        (pd.Index([1, 2]), "Index 2 int64"),
        (pl.DataFrame({"n": [1]}), "Polars DataFrame 1×1: n (Int64)"),
        (pl.Series([True]), "Polars Series 1 Boolean"),
        (pl.LazyFrame({"n": [1]}), "LazyFrame (polars)"),
        (np.zeros((3, 4), "float32"), "ndarray 3×4 float32"),
        (np.float64(0.25), "float64 0.25"),
        (np.str_("word"), "str_"),
        (collections.Counter("aab"), "Counter of 2 items"),
        ([1], "list of 1 item"),
        (True, "bool True"),
        (None, "None"),
        (2**20_000, "int <20,001 bits>"),
        (datetime.date(2024, 1, 31), "date 2024-01-31"),
        ("word", "str"),
        ("x" * 5_000, "str of 5,000 characters"),
        (iter([]), "list_iterator"),
    ],
    ids=lambda value: type(value).__name__,
)
def test_summarizes_a_value_by_type_and_shape(namespace, value, line):
    namespace["x"] = value
    assert summaries() == {"x": line}


def test_lists_what_cells_define_but_not_what_they_import(namespace):
    exec(
        "import json\nfrom numpy import sin, mean\nfrom pathlib import Path\n"
        "def clean(frame, *, strict): ...\nclass Model: ...\n_scratch = 1",
        namespace,
    )
    assert summaries() == {"clean": "function(frame, strict)", "Model": "class"}


@pytest.mark.parametrize(
    "change",
    [
        lambda frame: frame.iloc[1:],
        lambda frame: frame.rename(columns={"c499": "last"}),
        lambda frame: frame.astype({"c499": "int64"}),
    ],
)
def test_a_wide_frames_line_is_short_yet_follows_every_column(namespace, change):
    frame = pd.DataFrame(np.zeros((2, 500))).add_prefix("c")
    namespace.update(before=frame, same=frame.copy(), after=change(frame))
    lines = summaries()
    assert lines["before"] == lines["same"] != lines["after"]
    assert len(lines["before"]) <= 330


def test_a_frames_line_drops_types_before_names(namespace):
    namespace["sales"] = pd.DataFrame(np.zeros((2, 16))).add_prefix("region_")
    assert "region_0 (float64), " in summaries()["sales"]
    assert ", region_14, region_15 #" in summaries()["sales"]


NOSY = """
import datetime, numpy, pandas, polars
calls = []
def record(name):
    def method(*args, **kwargs):
        calls.append(name)
        raise RuntimeError(name)
    return method
METHODS = "__repr__ __str__ __format__ __len__ __iter__ __getitem__ __getattr__ __bool__ __eq__"
def spy(cls):
    for name in [*METHODS.split(), "__getattribute__", "items", "keys", "view"]:
        setattr(cls, name, record(name))
    for name in ("shape", "dtype", "columns", "dtypes"):
        setattr(cls, name, property(record(name)))
class Meta(type): pass
class Plain(metaclass=Meta):
    __class__ = property(lambda self: calls.append("__class__") or Plain)
    __dict__ = property(record("__dict__"))
class Zone(datetime.tzinfo):
    utcoffset = record("utcoffset")
bases = dict(a=list, b=dict, c=str, d=int, e=pandas.DataFrame, f=polars.DataFrame, g=float)
for name, base in bases.items():
    globals()[name] = type("Sub", (base,), {})()
array = numpy.zeros(2).view(type("Sub", (numpy.ndarray,), {}))
plain = Plain()
inside = {plain: [plain]}
boxed = numpy.empty(1, object)
boxed[0] = plain
cells = pandas.DataFrame(boxed, columns=pandas.Index(boxed, dtype=object), dtype=object)
moment = datetime.datetime(2024, 1, 1, tzinfo=Zone())
for name in [*bases, "array", "plain"]:
    spy(type(globals()[name]))
Meta.__hash__ = record("__hash__")
spy(Meta)
calls.clear()
"""


def test_runs_no_code_of_the_users(namespace):
    exec(NOSY, namespace)
    lines = summaries()
    assert all(description["found"] for description in describe(list(lines)))
    assert namespace["calls"] == []
    assert (lines["a"], lines["e"], lines["plain"]) == ("Sub of 0 items", "Sub 0×0", "Plain")


def test_a_half_built_object_does_not_hide_the_others(namespace):
    namespace.update(broken=object.__new__(pl.DataFrame), n=1)
    assert summaries() == {"broken": "DataFrame", "n": "int 1"}


def test_shows_no_string_and_nothing_named_like_a_secret(namespace):
    @dataclasses.dataclass
    class Login:
        word: str = "hunter2"
        pin: int = 731942

    namespace.update(
        word="hunter2",
        raw=b"hunter2",
        userPin=731942,
        api_key=[731942],
        config={"url": "db://me:hunter2@host", "PIN": 731942, "port": 5432},
        login=Login(),
        words=np.array(["hunter2"]),
        n_tokens=12,
    )
    text = json.dumps([summaries(), describe(list(summaries()))])
    assert "hunter2" not in text
    assert "731942" not in text
    assert "port: int 5432" in text
    assert summaries()["n_tokens"] == "int 12"


def test_describes_arrays_containers_and_frames(namespace):
    namespace.update(
        array=np.array([[1, 2], [np.nan, 6]]),
        masked=np.ma.array([1, -999], mask=[False, True]),
        rows=list(range(1000)),
        frame=pd.DataFrame({"n": [1]}),
    )
    assert detail("array").splitlines() == [
        "array: ndarray 2×2 float64",
        "  values: 1.0, 2.0, nan, 6.0",
        "  min 1.0, max 6.0, mean 3, 1 NaN",
    ]
    assert detail("masked").endswith("1 masked")
    assert detail("rows").endswith("  9: int 9\n  … 990 more")
    assert detail("frame").startswith("frame: DataFrame, 1 row × 1 column\n")


def test_samples_a_huge_array(namespace):
    namespace["huge"] = np.broadcast_to(1.0, (10**5, 10**5))
    assert "in a sample of" in detail("huge")


@pytest.mark.parametrize("text", ["df.drop(0, inplace=True)", "df.T", "df[0]", " df", ""])
def test_takes_names_and_never_expressions(namespace, text):
    namespace["df"] = pd.DataFrame({"n": [1]})
    with pytest.raises(HelperError, match="not an expression"):
        lookup(text)
    assert not describe([text])[0]["found"]
    assert len(namespace["df"]) == 1


def test_suggests_other_names(namespace):
    assert "no variables at all" in detail("df")
    namespace.update(sales_2024=1, costs=2)
    assert "Nearest names: sales_2024." in detail("Sales2024")
    assert "Latest names: sales_2024, costs." in detail("zz")


def test_finds_a_name_that_python_has_normalised(namespace):
    exec("\u00b5 = 3", namespace)
    assert lookup("\u00b5") == 3
