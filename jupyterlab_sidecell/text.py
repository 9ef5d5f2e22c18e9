"""Text files as people save them: with a BOM, as UTF-16, in a legacy code page, with CRLF."""

import codecs
import locale
import re
from dataclasses import dataclass

BOM = "\ufeff"
# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
MARKED = ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8")
NON_LATIN_PAGES = ["cp1251", "cp1253", "cp1255", "cp1256", "cp932", "euc_kr", "cp950", "gb18030"]
SAMPLE = 8192
CONTROLS = re.compile(r"[\x00-\x06\x0e-\x19\x1c-\x1f]")


class NotTextError(ValueError):
    """The bytes are binary, or are not in the encoding that their BOM names."""


@dataclass(frozen=True)
class Text:
    """A file's text, and the form in which it was saved."""

    text: str
    """Without a BOM, and with `\\n` for `newline`. Mixed line ends are left as they are."""
    encoding: str = "utf-8"
    newline: str = "\n"
    bom: bool = False

    def encode(self, text: str) -> bytes:
        """Other text in this file's form. Raises `UnicodeEncodeError` if that cannot hold it."""
        if self.newline != "\n":
            text = re.sub(r"\r?\n", self.newline, text)
        return (BOM * self.bom + text).encode(self.encoding)


def decode(data: bytes) -> Text:
    """Raises `NotTextError` for anything but text."""
    marked = next((name for name in MARKED if data.startswith(BOM.encode(name))), None)
    encoding = marked or _unmarked_encoding(data)
    try:
        text = data.decode(encoding)[bool(marked) :]
    except UnicodeDecodeError as error:
        raise NotTextError(f"not valid {encoding}") from error
    sample = text[:SAMPLE]
    if "\0" in text or len(CONTROLS.findall(sample)) > max(2, len(sample) // 50):
        raise NotTextError("binary")
    newline = _newline(text)
    return Text(text.replace(newline, "\n"), encoding, newline, bool(marked))


def _newline(text: str) -> str:
    returns, feeds = text.count("\r"), text.count("\n")
    if returns and not feeds:
        return "\r"
    return "\r\n" if returns and returns == feeds == text.count("\r\n") else "\n"


def _unmarked_encoding(data: bytes) -> str:
    sample = data[:SAMPLE]
    even, odd = sample[::2].count(0), sample[1::2].count(0)
    # The high byte of ASCII in UTF-16 is zero, and so always falls on the same side.
    if max(even, odd) > len(sample) / 8 and min(even, odd) <= max(even, odd) / 10:
        return "utf-16-le" if odd > even else "utf-16-be"
    if even or odd or _decodes(data, "utf-8"):
        return "utf-8"
    guesses = (_non_latin_page(data), locale.getpreferredencoding(False), "cp1252")
    page = next((name for name in guesses if name and _decodes(data, name)), "latin-1")
    return codecs.lookup(page).name


def _non_latin_page(data: bytes) -> str | None:
    """Detectors confuse the Latin pages, so one is asked only when whole words are not ASCII."""
    runs = [len(run) for run in re.findall(rb"[\x80-\xff]+", data[: 16 * SAMPLE])]
    if sum(run for run in runs if run > 2) <= sum(runs) / 2:
        return None
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=NON_LATIN_PAGES).best()
    return best.encoding if best else None


def _decodes(data: bytes, encoding: str) -> bool:
    try:
        data.decode(encoding)
    except UnicodeDecodeError:
        return False
    return True
