"""The steps of a transformation, each as a method of pandas or Polars."""

from __future__ import annotations

from typing import Any

from ...errors import HelperError
from ..checks import as_list, find
from ..dtypes import Kind
from ..source import is_constant, is_name, literal
from ..table import Label
from .chain import Chain
from .formula import translate
from .terms import as_test, column_term, constant, like

_USAGE = (
    'Each step is one of {"filter": "age >= 18"}, {"select": ["a", "b"]}, '
    '{"derive": {"total": "price * qty"}}, {"fill": {"a": 0, "b": "median"}} (a value, or mean, '
    'median, mode or ffill), {"drop_missing": ["a"]} ([] for any column), {"sort": ["a", "-b"]} '
    '(- for descending), {"group": ["a"], "aggregate": {"b": "sum", "c": ["min", "max"]}}.'
)
_AGGREGATES = ["sum", "mean", "median", "min", "max", "std", "count", "nunique"]
_NEED_NUMBERS = ("sum", "mean", "median", "std")


def add_step(chain: Chain, step: dict[str, Any]) -> None:
    step = {name: value for name, value in step.items() if value is not None}
    if "group" in step and step.keys() <= {"group", "aggregate"}:
        _group(chain, _columns(chain, step["group"]), step.get("aggregate", {}))
    elif len(step) == 1 and step.keys() <= _STEPS.keys():
        ((name, argument),) = step.items()
        _STEPS[name](chain, argument)
    else:
        raise HelperError(f"No step has the keys {literal(list(step))}. {_USAGE}")


def _columns(chain: Chain, names: object) -> list[Label]:
    labels = list(dict.fromkeys(chain.column(name) for name in as_list(names)))
    if not labels:
        raise HelperError(f"Name at least one column. {_USAGE}")
    return labels


def _pairs(argument: object) -> dict[str, Any]:
    if not isinstance(argument, dict) or not argument:
        raise HelperError(f"Expected an object with columns as keys. {_USAGE}")
    return argument


def _keyword(name: Label, code: str) -> str:
    """A keyword argument, spelled as a dict where the name does not allow otherwise."""
    plain = isinstance(name, str) and is_name(name) and name.isascii()
    return f"{name}={code}" if plain else f"**{{{literal(name)}: {code}}}"


def _assign(chain: Chain, name: Label, code: str) -> None:
    if chain.polars:
        value = f"pl.lit({code})" if is_constant(code) else code
        chain.methods.append(f".with_columns({_keyword(name, value)})")
    elif isinstance(name, int) or name == "self":
        # `assign` takes only what can be a keyword.
        column = f"pd.Series({code}, d.index, name={literal(name)})"
        others = f'd.drop(columns={literal(name)}, errors="ignore")'
        order = literal(list({**chain.kinds, name: None}))
        chain.methods.append(f".pipe(lambda d: pd.concat([{others}, {column}], axis=1)[{order}])")
    else:
        chain.methods.append(f".assign({_keyword(name, f'lambda d: {code}')})")


def _filter(chain: Chain, formula: object) -> None:
    code = as_test(translate(chain, formula)).code
    chain.methods.append(f".filter({code})" if chain.polars else f".loc[lambda d: {code}]")


def _select(chain: Chain, names: object) -> None:
    labels = _columns(chain, names)
    chain.methods.append(
        f".select({literal(labels)})" if chain.polars else f".loc[:, {literal(labels)}]"
    )
    chain.kinds = {label: chain.kinds[label] for label in labels}


def _derive(chain: Chain, formulas: object) -> None:
    for name, formula in _pairs(formulas).items():
        term = translate(chain, formula)
        label = chain.column(name) if name in map(str, [*chain.kinds, *chain.levels]) else name
        _assign(chain, label, term.code)
        chain.kinds[label] = term.kind
        chain.categorical.discard(label)


def _fill(chain: Chain, fillers: object) -> None:
    for name, filler in _pairs(fillers).items():
        label = chain.column(name)
        column = column_term(chain, label)
        code, method = column.code, "fill_null" if chain.polars else "fillna"
        if chain.polars and column.kind == "number":
            code += ".fill_nan(None)"
        if filler == "ffill":
            _assign(chain, label, f"{code}.{'forward_fill' if chain.polars else 'ffill'}()")
            continue
        if filler in ("mean", "median"):
            _expect_numbers(label, column.kind, filler)
            code += "" if chain.polars else ".astype(float)"
            value = f"{code}.{filler}()"
        elif filler == "mode":
            value = (
                f"{code}.drop_nulls().mode().min()" if chain.polars else f"{code}.mode().iloc[0]"
            )
        else:
            value = like(chain, constant(filler), column).code
            if label in chain.categorical:
                code += ".cast(pl.String)" if chain.polars else ".astype(object)"
        _assign(chain, label, f"{code}.{method}({value})")


def _drop_missing(chain: Chain, names: object) -> None:
    labels = [] if names in ([], True) else _columns(chain, names)
    if not chain.polars:
        chain.methods.append(f".dropna({f'subset={literal(labels)}' if labels else ''})")
        return
    chain.methods.append(f".drop_nulls({literal(labels) if labels else ''})")
    numbers = [label for label in labels or chain.kinds if chain.kinds[label] == "number"]
    if numbers:
        chain.methods.append(f".drop_nans({literal(numbers)})")


def _sort(chain: Chain, keys: object) -> None:
    names = as_list(keys)
    down = [isinstance(n, str) and n.startswith("-") and n not in chain.kinds for n in names]
    labels = _columns(chain, [name[1:] if down[i] else name for i, name in enumerate(names)])
    if len(labels) < len(names):
        raise HelperError("A column is named twice.")
    if chain.polars:
        order = f", descending={down}" if any(down) else ""
        chain.methods.append(
            f".sort({literal(labels)}{order}, nulls_last=True, maintain_order=True)"
        )
    else:
        order = f", ascending={[not flag for flag in down]}" if any(down) else ""
        chain.methods.append(f'.sort_values({literal(labels)}{order}, kind="stable")')


def _group(chain: Chain, keys: list[Label], aggregate: object) -> None:
    """Groups keep their missing keys, so that totals add up, and always count their rows."""
    kinds = {key: chain.kinds[key] for key in keys}
    parts = []
    for name, functions in (_pairs(aggregate) if aggregate else {}).items():
        label = chain.column(name)
        for function in dict.fromkeys(
            find(f, _AGGREGATES, "aggregate") for f in as_list(functions)
        ):
            if function in _NEED_NUMBERS:
                _expect_numbers(label, chain.kinds[label], function)
            kinds[f"{label}_{function}"] = (
                chain.kinds[label] if function in ("min", "max") else "number"
            )
            parts.append(_keyword(f"{label}_{function}", _aggregation(chain, label, function)))
    count = "rows" if "rows" not in kinds else "rows_in_group"
    parts.append(_keyword(count, "pl.len()" if chain.polars else f'({literal(keys[0])}, "size")'))
    arguments = (
        "".join(f"\n    {part}," for part in parts) + "\n" if len(parts) > 2 else ", ".join(parts)
    )
    if chain.polars:
        start, end = f".group_by({literal(keys)})", f".sort({literal(keys)}, nulls_last=True)"
    else:
        start, end = f".groupby({literal(keys)}, observed=True, dropna=False)", ".reset_index()"
    chain.methods += [start, f".agg({arguments})", end]
    chain.kinds, chain.levels, chain.grouped = {**kinds, count: "number"}, {}, True


def _aggregation(chain: Chain, label: Label, function: str) -> str:
    if not chain.polars:
        return f"({literal(label)}, {literal(function)})"
    method = "drop_nulls().n_unique" if function == "nunique" else function
    return f"pl.col({literal(label)}).{method}()"


def _expect_numbers(label: Label, kind: Kind, function: str) -> None:
    if kind not in ("number", "boolean") and (kind, function) != ("duration", "sum"):
        raise HelperError(f"The {function} needs numbers, but {literal(label)} is of type {kind}.")


_STEPS = {
    "filter": _filter,
    "select": _select,
    "derive": _derive,
    "fill": _fill,
    "drop_missing": _drop_missing,
    "sort": _sort,
}
