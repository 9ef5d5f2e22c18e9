"""What a single cell looks like, in any locale."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum

Row = Sequence[str]

#: What pandas reads as missing unless told otherwise.
PANDAS_MISSING = frozenset({
    "", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
    "<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
})  # fmt: skip
COMMENTS = ("# ", "##", "% ", "// ")
CURRENCY = r"(?:[A-Z]{0,2}[$€£¥₹₽₩₺₪฿￥]|USD|EUR|GBP|CHF|JPY|CNY|SEK|NOK|DKK|PLN|kr\.?|zł|Kč|円|元)"
#: What statistics offices put after a number, such as "p" for provisional.
FLAG = r"(?: [bcdefnprsuz]{1,3}|\s?[(\[][a-zA-Z]{1,2}[)\]]|\s?[*†‡]+)\s*$"

_MISSING = re.compile(
    r"[-–—−.…:?*/_]{0,4}|: @?[a-z]{1,3}|(?!(?-i:n[ms])$)n[./]? ?[admrs]\.?|nan|nat|null|none|nil"
    r"|missing|unknown|undefined|k\. ?a\.|\\N"
    r"|not available|no data|#[A-ZÄÖÜ/0¡¿]{2,10}[!?]|#N/?[ADV]|#{3,}|[(\[][a-z]{1,2}[)\]]",
    re.I,
)
_NUMBER = re.compile(
    rf"[-+−(]?(?:{CURRENCY}\s*)?[-+−(]?(?:\d+(?:[.,'’ \xa0\u202f]\d{{2,3}})*(?:[.,]\d*)?|[.,]\d+)"
    rf"(?:[eE][-+]?\d+)?\s?(?:%|{CURRENCY})?[-)]?|[-+]?[Ii]nf(?:inity)?"
)
#: Units, currencies, credit and debit, which are spelled with the letters of flags.
_NO_FLAG = "bn|pcs?|sec|ns|eur|usd|nzd|rub|[cd]r|db"
_FLAG = re.compile(rf"(?<=\d)(?! (?:{_NO_FLAG})\b){FLAG}")
_DATE = re.compile(
    r"(?:\d{1,4}([-/.])\d{1,2}\1\d{1,4}|\d{1,2}[- ][A-Za-z]{3,9}[- ]\d{2,4}"
    r"|[A-Za-z]{3,9} \d{1,2}, \d{4}|\d{4}年\d{1,2}月\d{1,2}日|\d{4}-\d\d|\d{1,2}:\d\d)"
    r"(?:,?[ T:][\d:.,+\- ]+(?:Z|[AP]M|UTC)?)?"
)


class Kind(Enum):
    MISSING = "missing"
    NUMBER = "number"
    DATE = "date"
    TEXT = "text"


VALUES = (Kind.NUMBER, Kind.DATE)


def kind_of(cell: str) -> Kind:
    cell = cell.strip()
    if len(cell) > 40:
        return Kind.TEXT
    if _DATE.fullmatch(cell):
        return Kind.DATE
    if _NUMBER.fullmatch(cell) or _NUMBER.fullmatch(split_flag(cell)[0]):
        return Kind.NUMBER
    return Kind.MISSING if is_missing_mark(cell) else Kind.TEXT


def split_flag(cell: str) -> tuple[str, str]:
    """A cell without its flag, and the flag or ""."""
    flag = _FLAG.search(cell)
    return (cell[: flag.start()], flag[0].strip()) if flag else (cell, "")


def is_missing_mark(cell: str) -> bool:
    """Whether the cell would mean "no value" among numbers or dates."""
    return cell in PANDAS_MISSING or bool(_MISSING.fullmatch(cell.strip()))


def filled(row: Row) -> list[str]:
    return [text for cell in row if (text := cell.strip())]


def is_blank(row: Row) -> bool:
    return not any(map(str.strip, row))


def extent(row: Row) -> int:
    """The width of a row without the empty cells at its end."""
    width = len(row)
    while width and not row[width - 1].strip():
        width -= 1
    return width


def cell_at(row: Row, column: int) -> str:
    return row[column].strip() if column < len(row) else ""
