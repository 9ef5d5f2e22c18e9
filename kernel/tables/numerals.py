"""Works out how a column spells its numbers."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from .cells import CURRENCY, FLAG
from .recipe import Code

_GROUPING = ",. '’\xa0\u202f"
_PLAIN = re.compile(r"[-+]?(?:0|[1-9][0-9]{0,14})")
_PARTS = re.compile(
    rf"([-+−(]?)(?:\s?({CURRENCY})\s*)?([-+−(]?)([0-9.,][0-9{_GROUPING}]*?(?:[eE][-+]?[0-9]+)?"
    rf"|[Ii]nf(?:inity)?)\s?(%|{CURRENCY})?([-)]?)"
)
_FULL_WIDTH = re.compile("[０-９]")
_DIGITS_ALIKE = str.maketrans("23456789", "11111111")


class Replacement(NamedTuple):
    old: str
    new: str
    is_pattern: bool = False


@dataclass(frozen=True)
class Numerals:
    """What the values of a column have in common."""

    #: The decimal marks under which every value is a number. Two mean that 1,234 is ambiguous.
    decimals: str
    #: The decimal and thousands marks that occur.
    marks: str
    #: Currency or percent signs.
    units: frozenset[str]
    #: Signs that pandas does not read: brackets, the typographic minus and a trailing "-".
    signs: str
    full_width: bool
    has_flags: bool = False

    def thousands(self, decimal: str) -> str:
        return self.marks.replace(decimal, "")

    def is_plain(self, decimal: str, thousands: str | None) -> bool:
        """Whether pandas reads the column, given these options."""
        is_bare = not (self.units or self.signs or self.full_width or self.has_flags)
        return is_bare and self.thousands(decimal) in ("", thousands)

    def replacements(self, decimal: str) -> list[Replacement]:
        """What makes the column's texts plain numbers."""
        noise = {*self.units, *self.thousands(decimal), *")" * ("(" in self.signs)}
        characters = _joined({text for text in noise if len(text) == 1})
        found = [Replacement(FLAG, "", True)] * self.has_flags
        found += [Replacement(word, "") for word in sorted(noise - set(characters))]
        if len(characters) > 1:
            found.append(Replacement(f"[{characters}]", "", True))
        elif characters:
            found.append(Replacement(characters, ""))
        found += [Replacement(sign, "-") for sign in self.signs.replace("-", "")]
        if "-" in self.signs:
            found.append(Replacement(r"^\s*(.+)-\s*$", r"-\1", True))
        return found + [Replacement(decimal, ".")] * (decimal != "." and decimal in self.marks)

    def cleaning(self, decimal: str) -> Code:
        """The string methods that make the column readable by `pd.to_numeric`."""
        code = Code('.str.normalize("NFKC")' if self.full_width else "")
        for old, new, is_pattern in self.replacements(decimal):
            code += Code(".str.replace({}, {}" + ", regex=True" * is_pattern + ")", old, new)
        return code


def shapes_of(texts: Iterable[str]) -> set[str]:
    """The values with every non-zero digit replaced by 1, which leaves only a few to examine."""
    return set("\0".join(texts).translate(_DIGITS_ALIKE).split("\0")) - {""}


def read_numerals(texts: Sequence[str]) -> Numerals | None:
    """None unless all the values are numbers in one style."""
    decimals, marks, units, signs = {".", ","}, set[str](), set[str](), set[str]()
    full_width = False
    for shape in shapes_of(texts):
        if _PLAIN.fullmatch(shape):
            continue
        if _FULL_WIDTH.search(shape):
            full_width, shape = True, unicodedata.normalize("NFKC", shape)
        parts = _PARTS.fullmatch(shape.strip())
        if not parts:
            return None
        outer, before, inner, digits, after, closing = parts.groups("")
        sign = outer + inner + closing
        decimals = {mark for mark in decimals if _number(mark).fullmatch(digits)}
        if not decimals or sign not in ("", "-", "+", "−", "()"):
            return None
        marks.update(mark for mark in digits if mark in _GROUPING)
        units.update(filter(None, (before, after)))
        if before or after:
            marks.update(space for space in shape.strip() if space.isspace())
        signs.update(sign[:1] if closing or sign == "−" else "")
    return Numerals(_joined(decimals), _joined(marks), frozenset(units), _joined(signs), full_width)


def is_code(texts: Sequence[str]) -> bool:
    """Whether reading digits as numbers would lose a leading zero, a plus or the last digits."""
    shapes = [shape.strip() for shape in shapes_of(texts)]
    if any(re.fullmatch(r"0[0-9]+|[0-9]{16,}|[0-9]{4,}[eE][0-9]+", shape) for shape in shapes):
        return True
    return all(re.fullmatch(r"\+[0-9 ]{9,}", shape) for shape in shapes)


def _joined(characters: set[str]) -> str:
    return "".join(sorted(characters))


@cache
def _number(decimal: str) -> re.Pattern[str]:
    group = f"[{_GROUPING.replace(decimal, '')}]"
    indian = r"|[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}" if decimal == "." else ""
    whole = rf"[0-9]+|[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+{indian}"
    number = rf"(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][-+]?[0-9]+)?"
    return re.compile(rf"{number}|[Ii]nf(?:inity)?")
