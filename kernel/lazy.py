"""Describes data that may not have been computed or loaded, and leaves it so."""

from __future__ import annotations

import sys
import types
from typing import Any

from .databases import explained
from .errors import HelperError
from .frames import Description, column_labels
from .kinds import loaded_class
from .patience import within
from .text import count, listing, shorten, value_text

SECONDS = 4.0
_COLUMN_CHARACTERS = 4000
_SHOWN_VARIABLES = 60
_SCHEMA_PACKAGES = {"polars", "numpy", "pyarrow", *sys.stdlib_module_names}


def lazy_summary(value: Any) -> str | None:
    """One line, for the values that know their shape without reading anything."""
    if _is_exactly(value, "duckdb", "DuckDBPyRelation"):
        return f"DuckDB relation: {_columns(value.columns, value.types, 260)}"
    if _is_exactly(value, "xarray", "Dataset"):
        names = column_labels(list(value.data_vars))
        return f"xarray Dataset ({_sizes(value)}): {listing(names, len(names), 200)}"
    if _is_exactly(value, "xarray", "DataArray"):
        return f"xarray DataArray ({_sizes(value)}) {value.dtype}"
    return None


def describe_lazy(value: Any) -> Description | None:
    """None for other kinds of value."""
    if _is_exactly(value, "duckdb", "DuckDBPyRelation"):
        with explained():
            return _not_run("DuckDB relation", value.columns, value.types)
    if _is_exactly(value, "polars", "LazyFrame"):
        schema = _schema_of(value)
        return _not_run("Polars LazyFrame", list(schema), list(schema.values()))
    if _is_exactly(value, "xarray", "Dataset"):
        return _describe_arrays(value, {name: value.variables[name] for name in value.data_vars})
    if _is_exactly(value, "xarray", "DataArray"):
        return _describe_arrays(value, {value.name or "values": value.variable})
    return None


def _is_exactly(value: object, module: str, name: str) -> bool:
    """A subclass could run the user's code."""
    return type(value) is loaded_class(module, name)


def _not_run(kind: str, names: list[str], dtypes: list[object]) -> Description:
    head = f"{kind}, {count(len(names), 'column')}. It was not run, so its rows are unknown."
    return Description(f"{head}\nColumns: {_columns(names, dtypes, _COLUMN_CHARACTERS)}")


def _columns(names: list[str], dtypes: list[object], limit: int) -> str:
    pairs = zip(column_labels(names[:limit]), dtypes)
    return listing(
        [f"{name} ({shorten(str(kind), 120)})" for name, kind in pairs], len(names), limit
    )


def _schema_of(frame: Any) -> Any:
    """Polars may read the start of a file for this, and would try out the user's functions."""
    called = []

    def refuse(call: types.FrameType, event: str, _: object) -> None:
        package = call.f_globals.get("__name__", "").partition(".")[0]
        if event == "call" and package not in _SCHEMA_PACKAGES:
            called.append(package)
            raise HelperError

    def resolve() -> Any:
        sys.setprofile(refuse)
        try:
            return frame.collect_schema()
        finally:
            sys.setprofile(None)

    try:
        return within(SECONDS, resolve)
    except Exception as error:
        cause = "they depend on a Python function" if called else str(error).partition("\n")[0]
        raise HelperError(f"The LazyFrame's columns are unknown: {shorten(cause, 300)}.") from error


def _sizes(value: Any) -> str:
    sizes = [f"{value_text(name)}: {size:,}" for name, size in value.sizes.items()]
    return listing(sizes, len(sizes), 120)


def _describe_arrays(value: Any, variables: dict[object, Any]) -> Description:
    coordinates = {name: each.variable for name, each in value.coords.items()}
    lines = []
    for heading, group in (("Coordinates:", coordinates), ("Variables:", variables)):
        shown = [_array_line(*each) for each in list(group.items())[:_SHOWN_VARIABLES]]
        more = [f"  … {len(group) - len(shown):,} more"] * (len(group) > len(shown))
        lines += [heading, *shown, *more] if shown else []
    return Description(f"xarray {type(value).__name__} ({_sizes(value)})", "\n".join(lines))


def _array_line(name: object, variable: Any) -> str:
    facts = [str(variable.dtype)]
    # Only an index is sure to be in memory.
    if _is_exactly(variable, "xarray", "IndexVariable") and variable.size:
        index = variable.to_index()
        facts.append(f"{value_text(index[0])} to {value_text(index[-1])}")
    about = (variable.attrs.get(key) for key in ("long_name", "units"))
    facts += [shorten(text, 80) for text in about if type(text) is str]
    dimensions = ", ".join(map(value_text, variable.dims))
    return f"  {value_text(name, 60)} ({dimensions}): {', '.join(facts)}"
