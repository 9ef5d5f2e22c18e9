"""Digests of a kernel's frames, arrays and numbers, by which two kernels are compared."""

from __future__ import annotations

import hashlib
import itertools
import math
import random
import sys
from typing import Any

from ..kinds import is_from, package_of, plain_table
from ..namespace import shell, user_namespace, user_variables

MOST_ITEMS = 50_000_000
MOST_COLUMNS = 200
# A Mersenne Twister is at this position until its first draw.
_UNUSED = 624


def summarize(cells: list[tuple[str, int | None]]) -> dict[str, Any]:
    """`cells` has the source and the execution count of each code cell."""
    results = user_namespace().get("_oh", {})
    named = {
        **user_variables(),
        **{
            f"Out[{index}]": results[count]
            for index, (_, count) in enumerate(cells)
            if count in results
        },
    }
    distinct = {id(value): value for value in named.values()}
    digests = {key: _digest(value) for key, value in distinct.items()}
    return {
        "values": {name: digests[id(it)] for name, it in named.items() if digests[id(it)]},
        "ran": _have_run(cells),
        "generators": _generators(),
    }


def _have_run(cells: list[tuple[str, int | None]]) -> list[bool]:
    """Which cells this very kernel has run, as they are or before an edit."""
    raw = getattr(getattr(shell(), "history_manager", None), "input_hist_raw", [])
    history = [source.strip() for source in raw]
    sources = {source.strip() for source, _ in cells}
    return [
        source.strip() in history
        or (count is not None and count < len(history) and history[count] not in sources)
        for source, count in cells
    ]


def _generators() -> str:
    """The state of the random generators that have been drawn from."""
    states: list[Any] = [random.getstate()] if random.getstate()[1][-1] != _UNUSED else []
    if "numpy.random" in sys.modules:
        state = sys.modules["numpy.random"].get_state(legacy=False)["state"]
        states += [state] if state.get("pos") != _UNUSED else []
    for value in user_variables().values():
        if is_from(value, "numpy.random", "Generator"):
            states.append(value.bit_generator.state)
    return _hash(repr(states).encode())


def _digest(value: Any) -> dict[str, Any] | None:
    """None for a value of another kind. `parts` is None for one that cannot be compared."""
    if is_from(value, "numpy", "number", "bool_"):
        value = value.item()
    if type(value) is float and math.isfinite(value):
        return {"label": repr(value), "parts": [{"name": "", "sum": value, "scale": abs(value)}]}
    if type(value) in (bool, float) or (type(value) is int and value.bit_length() < 128):
        return {"label": repr(value), "parts": [{"name": "", "hash": repr(value)}]}
    if type(value) in (dict, list, tuple):
        return _collection_digest(value)
    return _table_digest(value)


def _collection_digest(collection: Any) -> dict[str, Any] | None:
    """Only the frames and arrays in it count, as in a dict with one frame for each sheet."""
    items = collection.items() if type(collection) is dict else enumerate(collection)
    parts = []
    for key, item in itertools.islice(items, MOST_COLUMNS):
        digest = _table_digest(item) if type(key) in (str, int) else None
        if digest and digest["parts"] is None:
            return digest
        if digest:
            parts += [{**it, "name": f"[{key!r}] {it['name']}".strip()} for it in digest["parts"]]
    return {"label": "", "parts": _shortened(parts), "isTable": True} if parts else None


def _table_digest(value: Any) -> dict[str, Any] | None:
    table = plain_table(value)
    if table is None and not is_from(value, "numpy", "ndarray"):
        return None
    data = value if table is None else table
    label = "×".join(map(str, data.shape))
    try:
        parts = _parts(data) if math.prod(data.shape) <= MOST_ITEMS else None
    except Exception:  # A column may hold objects that nothing can hash.
        parts = None
    return {"label": label, "parts": parts, "isTable": True}


def _parts(data: Any) -> list[dict[str, Any]]:
    if package_of(data) == "pandas":
        frame = data.to_frame("") if data.ndim == 1 else data
        parts = [_pandas_part(str(name), column) for name, column in frame.items()]
        return _shortened([*parts, _pandas_part("(index)", frame.index)])
    if package_of(data) == "polars":
        columns = data.get_columns() if len(data.shape) == 2 else [data]
        return _shortened([_polars_part(column) for column in columns])
    return [_array_part("", sys.modules["numpy"].asarray(data).ravel())]


def _shortened(parts: list[dict[str, Any]]) -> list[dict[str, Any]]:
    rest = parts[MOST_COLUMNS:]
    return parts[:MOST_COLUMNS] + (
        [{"name": "…", "hash": _hash(repr(rest).encode())}] if rest else []
    )


def _pandas_part(name: str, column: Any) -> dict[str, Any]:
    if is_from(column.dtype, "numpy", "dtype") and column.dtype.kind == "f":
        return _array_part(name, column.to_numpy())
    hash_rows = sys.modules["pandas"].util.hash_pandas_object
    try:
        rows = hash_rows(column, index=False)
    except TypeError:  # Lists and dicts
        rows = hash_rows(column.map(repr), index=False)
    return _array_part(name, rows.to_numpy())


def _polars_part(column: Any) -> dict[str, Any]:
    if column.dtype.is_float() and "numpy" in sys.modules:
        return _array_part(column.name, column.to_numpy())
    # A category's code depends on what else the process has seen.
    rows = (column.cast(str) if str(column.dtype).startswith("Categorical") else column).hash(0)
    ordered = rows.to_frame("row").with_row_index().hash_rows(0).sum()
    return {"name": column.name, "hash": str(ordered), "unordered": str(rows.sum())}


def _array_part(name: str, items: Any) -> dict[str, Any]:
    """`unordered` is the same for the same items in any order."""
    numpy = sys.modules["numpy"]
    if items.dtype.kind == "f":
        return {"name": name, **_float_part(numpy, items)}
    data = repr(items.tolist()).encode() if items.dtype.hasobject else items.tobytes()
    total = str(items.sum()) if items.dtype.kind in "iub" else None
    return {"name": name, "hash": _hash(data), "unordered": total}


def _float_part(numpy: Any, items: Any) -> dict[str, Any]:
    """A sum weighted by position, since the last bits of floats may differ harmlessly."""
    finite = numpy.isfinite(items)
    numbers = numpy.where(finite, items, 0).astype(float, copy=False)
    weights = numpy.random.Generator(numpy.random.PCG64(0)).uniform(1, 2, len(items))
    gaps = numpy.flatnonzero(~finite).tobytes() + numpy.nan_to_num(items[~finite]).tobytes()
    with numpy.errstate(all="ignore"):
        return {
            "hash": _hash(gaps),
            "sum": float((numbers * weights).sum()),
            "scale": float(abs(numbers).sum()),
            "unordered": f"{numbers.sum():.9g}",
        }


def _hash(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
