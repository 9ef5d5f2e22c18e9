"""What a column holds, in the few kinds that decide what can be done with it."""

from __future__ import annotations

from typing import Any, Literal

Kind = Literal["number", "boolean", "date", "duration", "text", "other"]

_INFERRED: dict[str, Kind] = {
    **dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], "number"),
    **dict.fromkeys(["datetime64", "datetime", "date", "period"], "date"),
    **dict.fromkeys(["timedelta64", "timedelta"], "duration"),
    **dict.fromkeys(["string", "categorical"], "text"),
    "boolean": "boolean",
}
_POLARS: dict[str, Kind] = {
    **dict.fromkeys(["Date", "Datetime"], "date"),
    **dict.fromkeys(["String", "Categorical", "Enum"], "text"),
    "Boolean": "boolean",
    "Duration": "duration",
}


def inferred(values: Any) -> str:
    """pandas' word for a Series' values, whatever their dtype."""
    import pandas as pd

    return str(pd.api.types.infer_dtype(values.dropna() if values.dtype == object else values))


def levels(values: Any) -> Any:
    """A categorical Series' categories, which have its values' type, or any other as it is."""
    return values.dtype.categories if values.dtype == "category" else values


def pandas_kind(values: Any) -> Kind:
    return _INFERRED.get(inferred(values), "other")


def polars_kind(dtype: Any) -> Kind:
    return "number" if dtype.is_numeric() else _POLARS.get(dtype.base_type().__name__, "other")


def is_hashable(values: Any) -> bool:
    """Whether a Series can be grouped and counted, which lists and dicts cannot."""
    try:
        values.nunique()
    except (TypeError, NotImplementedError):
        return False
    return True
