"""Finds how delimited text is split into fields."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from .cells import COMMENTS, VALUES, Kind, Row, filled, kind_of

SPACES = r"\s+"
GAPS = r"\s{2,}"
SAMPLE_LINES = 400
SAMPLE_CHARACTERS = 60_000
FIELD_LIMIT = 1 << 30

#: A weight for each separator. Colons and spaces get less, as they are usually part of a value.
_SEPARATORS = {"\t": 1.02, ";": 1.01, ",": 1, "|": 1, "\x1f": 1, "\x01": 1, "^": 0.9, "~": 0.9}
_DOUBLE_SEPARATORS = {"::": 0.95, r"\|\|": 1.01}
_WEAK_SEPARATORS = {SPACES: 0.8, GAPS: 0.79, ":": 0.7}
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t]*[\r\n]', re.I)
_SENTENCE = re.compile(r"(?:[^\s,;|]+ ){4}[^\W\d]|\w+:\s")
_BADLY_SPLIT = re.compile(r"""[\t;|]|^\s*"|"$|^'.*'$|\S,\S|\d {2,}\d""")


@dataclass(frozen=True)
class Dialect:
    sep: str = ","
    quotechar: str = '"'
    escapechar: str | None = None
    skipinitialspace: bool = False
    quoting: Any = csv.QUOTE_MINIMAL
    #: Where each field starts and ends, in text of fixed width.
    colspecs: tuple[tuple[int, int | None], ...] = ()

    def options(self) -> dict[str, Any]:
        if self.colspecs:
            return {"colspecs": list(self.colspecs)}
        default = vars(Dialect())
        options = {name: value for name, value in vars(self).items() if value != default[name]}
        if self._is_pattern():
            options["engine"] = "python"
        return options

    def records(self, text: str) -> Iterator[tuple[Row, str]]:
        """Each record's fields, and its text."""
        lines = io.StringIO(text, newline="").readlines()
        if self.colspecs:
            for line in lines:
                yield [line[slice(*span)].strip() for span in self.colspecs if line.strip()], line
            return
        if self._is_pattern():
            yield from ((re.split(self.sep, line.strip()), line) for line in lines)
            return
        spaced = self.sep == SPACES
        reader = csv.reader(
            (_for_csv(line, spaced) for line in lines),
            delimiter=" " if spaced else self.sep,
            quotechar=self.quotechar,
            escapechar=self.escapechar,
            skipinitialspace=spaced or self.skipinitialspace,
            quoting=self.quoting,
        )
        start = 0
        for row in reader:
            raw = "".join(lines[start : reader.line_num])
            yield [raw.strip()] if spaced and raw.startswith(("#", *COMMENTS)) else row, raw
            start = reader.line_num

    def split(self, text: str) -> list[tuple[Row, str]]:
        limit = csv.field_size_limit(FIELD_LIMIT)
        try:
            return list(self.records(text))
        finally:
            csv.field_size_limit(limit)

    def _is_pattern(self) -> bool:
        return len(self.sep) > 1 and self.sep != SPACES


def _for_csv(line: str, spaced: bool) -> str:
    line = line.replace("\0", "")
    return line.replace("\t", " ").strip() + "\n" if spaced else line


def find_dialect(text: str, given: dict[str, Any]) -> Dialect:
    fixed = {name: given[name] for name in vars(Dialect()) if name in given}
    if stated := _SEPARATOR_LINE.match(text):
        fixed.setdefault("sep", stated[1])
    start = _start(text)
    separators = {fixed["sep"]: 1.0} if "sep" in fixed else _likely_separators(start)
    scores = {
        dialect: _score(dialect, start) * weight
        for sep, weight in separators.items()
        for dialect in (replace(variant, **fixed) for variant in _variants(sep, start))
    }
    best = max(scores, key=lambda dialect: scores[dialect])
    if "sep" not in fixed and (not scores[best] or _is_one_column_of_numbers(start)):
        best = replace(_one_column(text), **fixed)
    if _has_unclosed_quote(best, text):
        best = replace(best, quoting=csv.QUOTE_NONE)
    return best


def _likely_separators(text: str) -> dict[str, float]:
    every = {**_SEPARATORS, **_WEAK_SEPARATORS}
    separators = {sep: weight for sep, weight in every.items() if len(sep) > 1 or sep in text}
    for sep, weight in _DOUBLE_SEPARATORS.items():
        if 2 * len(re.findall(sep, text)) > 0.95 * text.count(sep[-1]) > 0:
            separators[sep] = weight
    return {",": 1, **separators}


def _start(text: str) -> str:
    """The first lines, without comments, whose prose says nothing about the fields."""
    lines = (line for line in io.StringIO(text, newline="") if not line.startswith(COMMENTS))
    kept: list[str] = []
    size = 0
    for line in islice(lines, SAMPLE_LINES):
        if size > SAMPLE_CHARACTERS and len(kept) > 12:
            break
        kept.append(line)
        size += len(line)
    return "".join(_without_footnotes(kept)) or text[:SAMPLE_CHARACTERS]


def _without_footnotes(lines: list[str]) -> list[str]:
    """Sentences below an empty line may outnumber the rows of a small table."""
    end = len(lines)
    while end and (not lines[end - 1].strip() or _SENTENCE.match(lines[end - 1])):
        end -= 1
    return lines[:end] if 1 < end < len(lines) and not lines[end].strip() else lines


def _variants(sep: str, text: str) -> Iterator[Dialect]:
    """The quoting styles that are worth trying on this text, the usual one first."""
    spaced = sep != " " and text.count(sep + " ") > 0.9 * text.count(sep) > 0
    plain = Dialect(sep, skipinitialspace=spaced)
    yield plain
    if sep + ' "' in text:
        yield replace(plain, skipinitialspace=True)
    if '\\"' in text or "\\" + sep in text:
        yield replace(plain, escapechar="\\")
    if re.search(r"(^|[,;\t| ])'[^'\n]*'([,;\t| ]|\r?$)", text, re.M):
        yield replace(plain, quotechar="'")
    if re.search(r'(^|[,;\t|])"[^"\n]*(\n|"[^",;\t|\r\n])', text, re.M):
        yield replace(plain, quoting=csv.QUOTE_NONE)


def _score(dialect: Dialect, text: str) -> float:
    """A score from 0 to 1 for how well rows agree in width and cells look like whole values."""
    records = [(row, raw) for row, raw in dialect.split(text) if filled(row)]
    widths = Counter(len(row) for row, _ in records if len(row) > 1)
    if not widths:
        return 0
    width = max(widths, key=lambda each: widths[each] * each)
    first = next(at for at, (row, _) in enumerate(records) if len(row) > 1)
    fitting = [row for row, _ in records if len(row) == width]
    split = sum(widths.values())
    if split <= (len(records) - first) / 2 and (first or split > 1 or len(records) > 3):
        return 0
    if first and split == 1:
        return 0
    expected = len(records) - first - (len(records[first][0]) == width - 1)
    if dialect.sep in _WEAK_SEPARATORS and not _looks_tabular(fitting, expected):
        return 0
    if dialect.sep == "," and _is_prose(records, first):
        return 0
    cells = [cell for row in fitting[:40] for cell in row[:40]]
    quoted = text.count(dialect.quotechar) > 1 and dialect.quoting != csv.QUOTE_NONE
    flaws = sum(_is_badly_split(cell, text if quoted else "", dialect) for cell in cells)
    agreement = (len(fitting) + split) / 2 / len(records)
    return agreement * (1 - 0.8 * flaws / len(cells))


def _is_badly_split(cell: str, text: str, dialect: Dialect) -> bool:
    if not _BADLY_SPLIT.search(cell) or kind_of(cell) in VALUES:
        return False
    quote = dialect.quotechar
    inner = cell.replace(quote, (dialect.escapechar or quote) + quote)
    return quote + inner + quote not in text


def _looks_tabular(rows: list[Row], total: int) -> bool:
    """Whether a split at spaces or colons gives real columns, not parts of names or times."""
    if len(rows) < max(2, 0.7 * total):
        return False
    kinds = [[kind_of(cell) for cell in column] for column in zip(*rows[-20:])]
    has_values = any(all(kind is not Kind.TEXT for kind in column[1:]) for column in kinds)
    if len(rows) == total and len(rows[0]) > 2 and len(rows) > 3 and not has_values:
        return Kind.TEXT is kind_of(rows[0][0])
    return has_values and kind_of(" ".join(rows[-1])) is not Kind.DATE


def _is_prose(records: list[tuple[Row, str]], first: int) -> bool:
    """Whether the commas are punctuation: none in the heading, and a space after each."""
    rest = "".join(raw for _, raw in records[first:])
    has_values = any(kind_of(cell) in VALUES for cell in records[-1][0])
    return first > 0 and rest.count(",") == rest.count(", ") and not has_values


def _is_one_column_of_numbers(text: str) -> bool:
    """Whether this is one column of numbers such as 1,5 or 1 200, which would split in two."""
    heading, *lines = text.strip().splitlines() or [""]
    if re.search(r"[,;\t|]|\s\s", heading) or kind_of(heading) is not Kind.TEXT:
        return False
    if " " in heading and not any("," in line or ":" in line for line in lines):
        return False
    return all(kind_of(line) is not Kind.TEXT and "\t" not in line for line in lines)


def _one_column(text: str) -> Dialect:
    """A dialect that splits nothing."""
    candidates = (Dialect(sep) for sep in _SEPARATORS)
    whole = (each for each in candidates if each.sep not in text)
    if all(len(row) < 2 for row, _ in Dialect().split(text)):
        return Dialect()
    return next(whole, Dialect())


def _has_unclosed_quote(dialect: Dialect, text: str) -> bool:
    """Whether a field starts with a stray quote that would swallow the rows after it."""
    if dialect.quotechar not in text or dialect.quoting == csv.QUOTE_NONE:
        return False
    records = dialect.split(text)
    _, last = records[-1]
    lines = last.splitlines()
    is_open = len(dialect.split(last + "\n\nend")) == 1
    width = Counter(len(row) for row, _ in records).most_common(1)[0][0]
    return is_open and all(line.count(dialect.sep) >= width - 1 for line in lines[:-1] or lines)
