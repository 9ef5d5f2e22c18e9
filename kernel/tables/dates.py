"""Works out how a column spells its dates."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from .packages import require
from .recipe import Code

_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)? ?(Z|[+-]\d\d(?::?\d\d)?)?)?"
)
#: A pattern for the day, and the formats that it could stand for. "_" is the captured separator.
_DAYS = (
    (r"\d{4}([-/.])\d\d?\1\d\d?", ("%Y_%m_%d",)),
    (r"\d\d?([-/.])\d\d?\1\d{4}", ("%d_%m_%Y", "%m_%d_%Y")),
    (r"\d\d(-)\d\d-\d\d", ("%d_%m_%y", "%m_%d_%y", "%y_%m_%d")),
    (r"\d\d?(/)\d\d?/\d\d", ("%d_%m_%y", "%m_%d_%y")),
    (r"\d\d(\.)\d\d\.\d\d", ("%d_%m_%y",)),
    (r"\d\d?([- /]?)[A-Za-z]{3,9}\1\d{4}", ("%d_%b_%Y", "%d_%B_%Y")),
    (r"\d\d?([- /])[A-Za-z]{3}\1\d\d", ("%d_%b_%y",)),
    (r"[A-Za-z]{3,9} \d\d?(,?) \d{4}", ("%b %d_ %Y", "%B %d_ %Y")),
    (r"\d{4}年\d\d?月\d\d?(日)", ("%Y年%m月%d_",)),
)
_TIME = r"(?:(,? |T)\d\d?:\d\d(:\d\d)?(\.\d+)?( ?[AaPp][Mm])?( ?(?:Z|UTC|[+-]\d\d:?\d\d))?)?"

Arguments = tuple[tuple[str, Any], ...]


def date_readings(
    texts: Sequence[str], dayfirst: bool | None, format: str | None
) -> list[Arguments]:
    """The arguments of `pd.to_datetime` for each distinct way to read all the values as dates."""
    found: list[tuple[Arguments, Any]] = []
    for arguments in [(("format", format),)] if format else _candidates(texts):
        try:
            dates = require("pandas").to_datetime(list(texts), **dict(arguments))
        except ValueError:
            continue
        if not any(dates.equals(other) for _, other in found):
            found.append((arguments, dates))
    readings = [arguments for arguments, _ in found]
    wanted = "%d" if dayfirst else "%m"
    chosen = [each for each in readings if dict(each)["format"].startswith(wanted)]
    return chosen if dayfirst is not None and chosen else readings


def conversion(arguments: Arguments) -> Code:
    """The rest of a call to `pd.to_datetime`, after the column."""
    code = Code("")
    for name, value in arguments:
        code += Code(f", {name}={{}}", value)
    return code + Code(")")


def _candidates(texts: Sequence[str]) -> list[Arguments]:
    if _ISO.fullmatch(texts[0]):
        matches = [_ISO.fullmatch(text) for text in texts]
        zones = {match[1] for match in matches if match}
        if all(matches) and (len(zones) == 1 or None not in zones):
            return [(("format", "ISO8601"), *[("utc", True)] * (len(zones) > 1))]
    for pattern, formats in _DAYS:
        if match := re.fullmatch(pattern + _TIME, texts[0]):
            separator, *time = match.groups("")
            utc = [("utc", True)] * bool(time[-1])
            ending = _time_format(*time)
            return [(("format", day.replace("_", separator) + ending), *utc) for day in formats]
    return []


def _time_format(start: str, seconds: str, fraction: str, noon: str, zone: str) -> str:
    if not start:
        return ""
    clock = f"{start}{'%I' if noon else '%H'}:%M{':%S' * bool(seconds)}{'.%f' * bool(fraction)}"
    offset = zone if "UTC" in zone else re.sub(r"\S+", "%z", zone)
    return clock + re.sub(r"\S+", "%p", noon) + offset
