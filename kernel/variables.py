"""Lists and describes the user's variables."""

from __future__ import annotations

import itertools
import sys
import uuid
from collections.abc import Callable, Iterable
from typing import Any

from .databases import glance
from .descriptions import describe_data
from .errors import HelperError
from .kinds import is_a, is_imported, own_attributes
from .namespace import lookup, shell, user_variables
from .secrecy import environment_secrets, secret_test
from .summaries import CONTAINERS, plain_array, summary
from .text import listing, value_text

_INSTALLATION = uuid.uuid4().hex
_SHOWN_ITEMS = 10
_SHOWN_KEYS = 30
_MEASURED_VALUES = 10_000_000


def summarize() -> dict[str, Any]:
    is_secret = secret_test()
    summaries = {
        name: summary(value, is_secret(name)) + glance(value)
        for name, value in user_variables().items()
    }
    return {"process": process_id(), "summaries": summaries, "secrets": environment_secrets()}


def describe(names: list[str]) -> list[dict[str, Any]]:
    """A description for each name. If `found` is false, the text says why there is none."""
    is_secret = secret_test()
    return [_describe(name, is_secret) for name in names]


def process_id() -> str:
    """Identifies this kernel process. The pid would not do, since containers reuse it."""
    ident = getattr(getattr(shell(), "kernel", None), "ident", None)
    return ident if isinstance(ident, str) and ident else _INSTALLATION


def _describe(name: str, is_secret: Callable[[str], bool]) -> dict[str, Any]:
    try:
        value = lookup(name)
    except HelperError as error:
        return {"found": False, "text": str(error)}
    if is_secret(name):
        text = f"{summary(value, secret=True)} (value not shown: it may be a secret)"
    elif is_a(value, str, bytes):
        text = f"{summary(value)} (the values of strings are not shown)"
    else:
        text = _data_text(value) or "\n".join([summary(value), *_contents(value, is_secret)])
    return {"found": True, "text": f"{name}: {text}"}


def _data_text(value: object) -> str | None:
    try:
        described = describe_data(value)
    except HelperError as error:
        return f"{summary(value)}. {error}"
    return described.text() if described else None


def _contents(value: Any, is_secret: Callable[[str], bool]) -> list[str]:
    def entries(pairs: Iterable[tuple[Any, Any]], total: int, limit: int) -> list[str]:
        labelled = ((value_text(key), item) for key, item in itertools.islice(pairs, limit))
        lines = [f"  {key}: {summary(item, is_secret(key))}" for key, item in labelled]
        return lines + [f"  … {total - limit:,} more"] * (total > limit)

    array = plain_array(value)
    if array is not None:
        return _numbers(array, own_attributes(value).get("_mask"))
    if is_a(value, dict):
        return entries(dict.items(value), dict.__len__(value), _SHOWN_KEYS)
    for base in CONTAINERS:
        if is_a(value, base):
            items: Any = base
            return entries(enumerate(items.__iter__(value)), items.__len__(value), _SHOWN_ITEMS)
    if is_imported(value):
        return []
    attributes = own_attributes(value).items()
    public = [(key, item) for key, item in attributes if type(key) is str and key[:1] != "_"]
    return entries(public, len(public), _SHOWN_KEYS)


def _numbers(array: Any, mask: Any) -> list[str]:
    """The first values and the range of a numeric array."""
    if array.dtype.kind not in "biufcM" or not array.size:
        return []
    numpy = sys.modules["numpy"]
    mask = plain_array(mask)
    if mask is not None and mask.any():
        return [f"  {int(mask.sum()):,} masked"]
    first = [value_text(item) for item in array.flat[:_SHOWN_ITEMS]]
    lines = [f"  values: {listing(first, array.size, 300)}"]
    if array.dtype.kind in "iuf":
        whole = array.size <= _MEASURED_VALUES
        sample = array.ravel("K") if whole else array.flat[:: (array.size // 100_000) | 1]
        known = sample[~numpy.isnan(sample)]
        facts = [f"{sample.size - known.size:,} NaN"] * (known.size < sample.size)
        if known.size:
            low, high, mean = (
                value_text(known.min()),
                value_text(known.max()),
                known.mean(dtype=float),
            )
            facts.insert(0, f"min {low}, max {high}, mean {mean:.6g}")
        lines.append(f"  {'' if whole else f'in a sample of {sample.size:,}: '}{', '.join(facts)}")
    return lines
