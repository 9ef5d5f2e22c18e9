"""Finds the rows of facts about a table's columns, such as "Unit" or "Ticker", around its data."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import pairwise

from .cells import VALUES, Row, cell_at, filled, is_blank, kind_of
from .shape import Shape

SEARCHED_ROWS = 30

_FACT = re.compile(
    r"(?:(?:data|series|collection|source|dataset|important|next|pre|unit|time) ?){0,2}"
    r"(?:sources?|units?|notes?|ticker|symbol|currency|frequency|type|id|cdid|mnemonic|scale"
    r"|multiplier|decimals|description|definition|comments?|latitude|longitude|elevation|release"
    r"|contact|licen[cs]e|copyright|publisher|quelle|einheit|stand|fuente|unidad|unité|fonte|bron"
    r"|källa|kilde|lähde|źródło|zdroj|источник|出典|単位)(?: of \w+| ?\(s\))?\s?:?"
    r"|(?:release|publication|extraction) date:?|last (?:update|modified)d?:?|updated:?",
    re.I,
)
_AXIS = re.compile(
    r"(?:date|time|datetime|timestamp|year|quarter|month|week|day|(?:time.)?period"
    r"|datum|jahr|fecha|año|année)s?",
    re.I,
)
_YEAR = re.compile(r"(?<!\d)(?:1[89]|2[01])\d\d(?!\d)")


def has_fact_label(row: Row) -> bool:
    return bool(_FACT.fullmatch(cell_at(row, 0)))


def has_axis_label(row: Row) -> bool:
    """Whether the first cell is what a column of dates or periods would be called."""
    return bool(_AXIS.fullmatch(cell_at(row, 0)))


def is_fact(row: Row, shape: Shape) -> bool:
    """A row that is labelled "Source" is data if it has the values that the other rows have."""
    return (
        has_fact_label(row) and bool(shape.values) and (0 in shape.values or not shape.matches(row))
    )


def count_facts(rows: Sequence[Row], shape: Shape) -> int:
    """How many of the rows below the column names come before the data."""
    first = next((at for at, row in enumerate(rows[:SEARCHED_ROWS]) if is_keyed(row)), 0)
    if first and all(is_keyed(row) or is_blank(row) for row in rows[first : first + 3]):
        # "No. Obs" has numbers, and so has a row of data such as "Under 1". What follows decides.
        facts = [at for at in range(first) if _says_something(rows[at], shape)]
        if facts and _is_header_part(rows[0], shape):
            return facts[-1] + 1
    return next((at for at, row in enumerate(rows) if not is_fact(row, shape)), 0)


def find_corner(rows: Sequence[Row], follows_header: bool) -> int | None:
    """The row that only names the first column, as pandas writes below two header rows."""
    at = next((at for at, row in enumerate(rows[:3]) if not is_blank(row)), 0)
    if len(rows) < at + 2 or not _is_lone_label(rows[at]) or has_fact_label(rows[at]):
        return None
    # If more such rows stand among the data, they are the headings of its sections.
    later = pairwise(rows[at + 1 : 1000])
    has_sections = any(_is_lone_label(row) and len(filled(below)) > 1 for row, below in later)
    return at if has_axis_label(rows[at]) or (follows_header and not has_sections) else None


def find_top_of_facts(rows: Sequence[Row], last: int) -> int:
    """A lone series has its name at the top of its facts, which look just like "key, value"."""
    top = last
    while top and cell_at(rows[top - 1], 1):
        top -= 1
    return top


def is_keyed(row: Row) -> bool:
    """Whether a row starts with a number, a date or a period such as "2020 Q1"."""
    cell = cell_at(row, 0)
    return kind_of(cell) in VALUES or (len(cell) < 16 and bool(_YEAR.search(cell)))


def _says_something(row: Row, shape: Shape) -> bool:
    labels = shape.remarks(row) - (0 in shape.values)
    return has_fact_label(row) or (labels > 0 and not shape.matches(row))


def _is_header_part(row: Row, shape: Shape) -> bool:
    return has_fact_label(row) or not shape.matches(row)


def _is_lone_label(row: Row) -> bool:
    return len(filled(row)) == 1 and bool(cell_at(row, 0)) and not is_keyed(row)
