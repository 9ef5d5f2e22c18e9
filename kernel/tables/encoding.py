"""Finds a text's encoding.

Unicode encodings prove themselves. Among the others the winner is the one under which the words
are least surprising in some language, counted in rough bits.
"""

from __future__ import annotations

import codecs
import math
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from ..errors import HelperError
from .languages import EAST_ASIAN, LATIN, OTHER_ALPHABETS
from .recipe import Notes
from .source import Sample

WORDS = 150
CLOSE_BITS = 6
ASCII_BITS = 4
ODD_BITS = 8
UNLIKELY_BITS = 18

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32", "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32", "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16", "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16", "utf-16-be"),
    (codecs.BOM_UTF8, "utf-8-sig", "utf-8"),
)
_SYMBOLS = "€£¥°±µ²³–—‘’“”„…«»©®§·×½¼№´¿¡\xa0"
_BEFORE_WORDS = "‘“„«»¿¡µ°€£…"
_WITHIN_WORDS = "’´–—\xa0"
# Double-byte encodings end a character with any byte from "@" on.
_WORD = re.compile(rb"(?<![@-~])[@-~]*[\x80-\xff][@-~\x80-\xff]*")
_CONTROL = re.compile("[\x00\x02-\x08\x0e-\x19]")


@dataclass
class Text:
    """A decoded sample, and the pandas options that decode the file alike."""

    head: str
    windows: list[str]
    options: dict[str, Any]

    def encode(self, text: str) -> bytes:
        return text.encode(self.options.get("encoding", "utf-8"), "replace")


def decode(sample: Sample, given: str | None, notes: Notes) -> Text:
    marked = next((entry[1:] for entry in _MARKS if sample.head.startswith(entry[0])), None)
    name = given or (marked[0] if marked else _wide_encoding(sample.head))
    content = _whole_lines(sample)
    name = name or ("utf-8" if _is_mostly_utf8(content) else _legacy_encoding(content, notes))
    options: dict[str, Any] = {} if name == "utf-8" else {"encoding": name}
    checked = sample.head if name.startswith(("utf-16", "utf-32")) else content
    try:
        codecs.getincrementaldecoder(name)().decode(checked, final=sample.whole)
    except UnicodeError as error:
        if given:
            raise HelperError(f"The file is not in {name}. Leave out encoding.") from error
        options["encoding_errors"] = "replace"
        notes.doubts.append(f"Some bytes are not valid {name}, and are read as “\ufffd”.")
    head = sample.head.decode(name, "replace").removeprefix("\ufeff")
    if len(_CONTROL.findall(head[:20_000].rstrip("\0"))) > 2 + len(head[:20_000]) / 20:
        raise HelperError("This is a binary file, in no format that read_dataframe knows.")
    if options:
        notes.found.append(f"Encoding {name}.")
    inner = marked[1] if marked and name == marked[0] else name
    return Text(head, [window.decode(inner, "replace") for window in sample.windows], options)


def _whole_lines(sample: Sample) -> bytes:
    """The sample without the characters that its cuts may have split."""
    if sample.whole:
        return sample.head
    parts = [sample.head, *(window.lstrip(bytes(range(48, 256))) for window in sample.windows)]
    return b"\n".join(part.rstrip(bytes(range(48, 256))) for part in parts)


def _wide_encoding(head: bytes) -> str | None:
    """UTF-16 or UTF-32 without a byte-order mark, known by where the zero bytes fall."""
    start = head[:4096]
    zeros = [start[at::4].count(0) / max(len(start) // 4, 1) for at in range(4)]
    if min(zeros[2:]) > 0.9 and zeros[0] < 0.1:
        return "utf-32-le"
    if min(zeros[:2]) > 0.9 and zeros[3] < 0.1:
        return "utf-32-be"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    if odd > 0.2 and even < odd / 4 and start[1::2].count(0) > 2:
        return "utf-16-le"
    if even > 0.2 and odd < even / 4 and start[::2].count(0) > 2:
        return "utf-16-be"
    return None


def _is_mostly_utf8(content: bytes) -> bool:
    text = content.decode("utf-8", "replace")
    invalid = text.count("\ufffd") - content.count("\ufffd".encode())
    valid = len(text) - len(text.encode("ascii", "ignore")) - invalid
    return valid >= 2 * invalid


def _legacy_encoding(content: bytes, notes: Notes) -> str:
    found = dict.fromkeys(match[0] for match in islice(_WORD.finditer(content), 20 * WORDS))
    words = list(found)[:WORDS]
    ranked = [entry for entry in sorted(_surprises(words)) if _decodes(content, entry[1])]
    bits, best = ranked[0]
    for rival_bits, rival in ranked[1:]:
        word = next((word for word in words if word.decode(best) != word.decode(rival)), None)
        if word and rival_bits - bits < CLOSE_BITS:
            notes.doubts.append(
                f"The encoding is a guess: {word.decode(best)[:30]!r} would be "
                f"{word.decode(rival)[:30]!r} in {rival} (option encoding)."
            )
            break
    return best


def _decodes(content: bytes, name: str) -> bool:
    try:
        content.decode(name)
    except UnicodeError:
        return False
    return True


def _surprises(words: list[bytes]) -> Iterator[tuple[float, str]]:
    joined = b" ".join(word for word in words)[:4000]
    for latin, family in ((True, LATIN), (False, OTHER_ALPHABETS)):
        for name, handicap, alphabets in family:
            text = f" {joined.decode(name, 'replace')} "
            yield handicap + min(_alphabet_bits(text, each, latin) for each in alphabets), name
    for name, handicap, common, leads in EAST_ASIAN:
        text = f" {joined.decode(name, 'replace')} "
        yield handicap + _east_asian_bits(text, name, common, leads), name


def _alphabet_bits(text: str, alphabet: str, latin: bool) -> float:
    bits = 0.0
    for before, char, after in zip(text, text[1:], text[2:]):
        if char.isascii():
            bits += ASCII_BITS
            continue
        rank = alphabet.find(char if char in alphabet else char.lower())
        if rank >= 0:
            bits += (4 if latin else 2.5) + 0.75 * math.log2(rank + 1)
        elif char in _SYMBOLS:
            opens = char in _BEFORE_WORDS and not before.isalpha()
            inside = after.isalpha() and not opens and char not in _WITHIN_WORDS
            bits += 6 + ODD_BITS * inside + 3 * (not before.isascii())
            continue
        else:
            bits += 12 if char.isalpha() else UNLIKELY_BITS
        if char.isupper():
            bits += ODD_BITS if before.islower() else 1 + 4 * (before.isupper() and after.islower())
        if latin:
            bits += _awkwardness(before, char.lower(), after)
        else:
            bits += ODD_BITS * _touches_latin(before, after) + 3 * (before == after == " ")
    return bits


def _awkwardness(before: str, letter: str, after: str) -> float:
    """A wrong code page swaps vowels and consonants, and puts accents where none occur."""
    if before == after == " ":
        return 3
    is_vowel = _is_vowel(letter)
    alike = sum(each.isalpha() and _is_vowel(each) == is_vowel for each in (before, after))
    is_misplaced = letter in "àìòù" and after.isalpha()
    return 1.5 * alike**2 + 2 * (not before.isascii()) + 3 * is_misplaced


def _is_vowel(letter: str) -> bool:
    return unicodedata.normalize("NFD", letter.lower())[0] in "aeiouyøæœı"


def _east_asian_bits(text: str, name: str, common: str, leads: range) -> float:
    bits = 0.0
    for before, char, after in zip(text, text[1:], text[2:]):
        if char.isascii():
            bits += ASCII_BITS
            continue
        code = char.encode(name, "replace")
        if "ぁ" <= char <= "ー":
            bits += 7 if name in ("cp932", "euc_jp") else UNLIKELY_BITS
        elif char in common or char in "、。，（）：・\u3000":
            bits += 7.5
        elif "ｦ" <= char <= "ﾟ":
            bits += 7
        elif "！" <= char <= "～" or (code[0] in leads and (code[-1] > 0xA0 or leads[0] < 0xB0)):
            bits += 11.5
        else:
            bits += UNLIKELY_BITS
        bits += ODD_BITS * _touches_latin(before, after)
    return bits


def _touches_latin(*neighbours: str) -> bool:
    return any(char.isascii() and char.isalpha() for char in neighbours)
