"""The steps of a transformation, each as a method of pandas or Polars."""

from __future__ import annotations

import re
from typing import Any

from ...errors import HelperError
from ..checks import as_list, find
from ..source import Code, fill, keywords, literal
from .chain import Chain

_AGGREGATES = ["sum", "mean", "median", "min", "max", "std", "count", "nunique"]
#: What fills the gaps of `$column`, in pandas and in Polars.
_FILLERS = {
    "mean": ("$column.mean()", "$column.mean()"),
    "median": ("$column.median()", "$column.median()"),
    "mode": ("$column.mode().iloc[0]", "$column.drop_nulls().mode().min()"),
    "ffill": ("$column.ffill()", 'strategy="forward"'),
}


def add_step(chain: Chain, step: dict[str, Any]) -> None:
    """The tool's schema has checked that a step is of one kind."""
    if "group" in step:
        _group(chain, _columns(chain, step["group"]), step.get("aggregate", {}))
    else:
        ((name, argument),) = step.items()
        _STEPS[name](chain, argument)


def _columns(chain: Chain, names: object) -> list[Any]:
    return [chain.column(name) for name in as_list(names)]


def _filter(chain: Chain, text: object) -> None:
    test = chain.expression(str(text))
    in_pandas = ".loc[$test]" if isinstance(test, Code) else ".query($test)"
    chain.add(in_pandas, ".filter($test)", test=test)


def _select(chain: Chain, names: object) -> None:
    labels = _columns(chain, names)
    chain.add(".loc[:, $labels]", ".select($labels)", labels=labels)
    chain.dtypes = {label: chain.dtypes[label] for label in labels}


def _derive(chain: Chain, expressions: dict[str, object]) -> None:
    for name, text in expressions.items():
        value = chain.expression(text)
        code = value if isinstance(value, Code) else fill("lambda d: d.eval($text)", text=value)
        chain.add(".assign($new)", ".with_columns($new)", new=keywords({name: code}))
        chain.dtypes[name] = ""


def _fill(chain: Chain, fillers: dict[str, Any]) -> None:
    for name, filler in fillers.items():
        label = chain.column(name)
        dtype, computed = chain.dtypes[label], _FILLERS.get(filler)
        if not computed and isinstance(filler, str) and re.match("(?i)u?int|float", dtype):
            raise HelperError(f"{literal(label)} holds numbers, unlike {literal(filler)}.")
        if not computed and dtype.startswith(("category", "Enum")):
            chain.add(".astype({$label: object})", ".cast({$label: $pl.String})", label=label)
        elif filler in ("mean", "median") and re.match("U?Int", dtype):
            chain.add('.astype({$label: "Float64"})', ".cast({$label: $pl.Float64})", label=label)
        # Polars does not count NaN as missing.
        in_polars = "$pl.col($label)" + ".fill_nan(None)" * dtype.startswith("Float")
        column = fill(in_polars if chain.polars else "d[$label]", label=label)
        value = fill(computed[chain.polars], column=column) if computed else filler
        in_pandas = ".pipe(lambda d: d.fillna($new))" if computed else ".fillna($new)"
        in_polars = ".with_columns($column.fill_null($value))"
        chain.add(in_pandas, in_polars, new={label: value}, column=column, value=value)


def _drop_missing(chain: Chain, names: list[Any]) -> None:
    labels = _columns(chain, names) if names else []
    floats = [label for label in labels or chain.dtypes if chain.dtypes[label].startswith("Float")]
    in_polars = f".drop_nulls({'$labels' * bool(labels)})" + ".drop_nans($floats)" * bool(floats)
    chain.add(
        f".dropna({'subset=$labels' * bool(labels)})", in_polars, labels=labels, floats=floats
    )


def _sort(chain: Chain, keys: object) -> None:
    names = as_list(keys)
    down = [isinstance(n, str) and n.startswith("-") and n not in chain.dtypes for n in names]
    labels = _columns(chain, [name[1:] if down[i] else name for i, name in enumerate(names)])
    order = {"descending": down} if chain.polars else {"ascending": [not flag for flag in down]}
    chain.add(
        '.sort_values($keys, kind="stable")',
        ".sort($keys, nulls_last=True, maintain_order=True)",
        keys=Code(literal(labels) + f", {keywords(order)}" * any(down)),
    )


def _group(chain: Chain, keys: list[Any], aggregate: dict[str, Any]) -> None:
    """Groups keep their missing keys, so that totals add up, and always count their rows."""
    parts: dict[str, Code] = {}
    for name, functions in aggregate.items():
        label = chain.column(name)
        for how in (find(function, _AGGREGATES, "aggregate") for function in as_list(functions)):
            if how == "sum" and chain.dtypes[label].lower().startswith("str"):
                raise HelperError(f"The sum needs numbers, but {literal(label)} holds text.")
            method = "drop_nulls().n_unique" if how == "nunique" else how
            template = f"$pl.col($label).{method}()" if chain.polars else "($label, $how)"
            parts[f"{label}_{how}"] = fill(template, label=label, how=how)
    size = fill("$pl.len()" if chain.polars else '($key, "size")', key=keys[0])
    parts["rows_in_group" if "rows" in keys else "rows"] = size
    chain.add(".groupby($keys, observed=True, dropna=False)", ".group_by($keys)", keys=keys)
    in_polars = ".agg($parts).sort($keys, nulls_last=True)"
    chain.add(".agg($parts).reset_index()", in_polars, parts=keywords(parts), keys=keys)
    chain.dtypes, chain.levels = dict.fromkeys([*keys, *parts], ""), []


_STEPS: dict[str, Any] = {
    **{"filter": _filter, "select": _select, "sort": _sort},
    **{"derive": _derive, "fill": _fill, "drop_missing": _drop_missing},
}
