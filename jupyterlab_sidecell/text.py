"""Text files as people save them: with a BOM, as UTF-16, in a legacy code page, with CRLF."""

import codecs
import re
from dataclasses import dataclass

import chardet

BOM = "\ufeff"
# With all that chardet knows, DOS and Mac code pages win over Windows' on short files.
ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig"),
    *(f"utf-{bits}{order}" for bits in (16, 32) for order in ("", "-le", "-be")),
    *(f"cp{page}" for page in (*range(1250, 1258), 874, 932, 949)),
    *("iso8859-2", "koi8-r", "koi8-u", "big5hkscs", "euc_jis_2004", "gb18030"),
]
# A BOM, and lines that may declare an encoding or a binary format.
START = re.compile(rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff|(?:[#<%\x01-\x06][\x01-\x06 -~]*\r?\n?){0,2}")
# A character of several bytes may end in punctuation or, in GB18030, hold digits.
WORD = rb"(?:[A-Za-z]+|[\x80-\xff]+(?:\d[\x81-\xfe]\d|[@-~])?)+"
PHRASE = re.compile(WORD + rb"(?: (?=[A-Za-z]|[\x80-\xff][A-Za-z\x80-\xff])" + WORD + rb")*")
# Unlike a space, this ends a word in no language, so a lone "£" is no evidence of Polish "Ł".
GAP = b"#"
# chardet cannot be told to prefer an encoding. One English word tips a tie to Windows-1252.
WESTERN_WORD = b"they"


class NotTextError(ValueError):
    """The bytes are binary, or are damaged text."""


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


def encoding_of(data: bytes, whole: bool = True) -> str | None:
    """The name of a Python codec, or None for binary data."""
    if data.isascii() and b"\0" not in data and not _declaring_start(data):
        return "utf-8"
    # A sample that ends in a gap cannot be taken for one that was cut within a character.
    sample = data if b"\0" in data else _telling_parts(data) + GAP * whole
    found = chardet.detect(
        sample, include_encodings=ENCODINGS, max_bytes=len(sample) + 1, compat_names=False
    )["encoding"]
    return "utf-8" if found == "ascii" else found


def _declaring_start(data: bytes) -> bytes:
    return next(START.finditer(data[:500]))[0]


def _telling_parts(data: bytes) -> bytes:
    """The start, and each phrase beyond ASCII once. A table's other text would drown them."""
    lines = b"\n".join(line for line in data.splitlines() if not line.isascii())
    phrases = (phrase for phrase in dict.fromkeys(PHRASE.findall(lines)) if not phrase.isascii())
    return GAP.join([_declaring_start(data), WESTERN_WORD, *phrases])


def decode(data: bytes, whole: bool = True) -> Text:
    """Raises `NotTextError` for anything but text. What is not `whole` may end mid-character."""
    encoding = encoding_of(data, whole)
    if encoding is None:
        raise NotTextError("binary")
    # These codecs keep the BOM in the text, so that a write keeps it and the byte order.
    encoding = encoding.removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if data[0] == 0xFF else "-be"
    try:
        text = codecs.getincrementaldecoder(encoding)().decode(data, final=whole)
    except UnicodeDecodeError as error:
        raise NotTextError(f"not valid {encoding}") from error
    newline = _newline(text)
    bom = text.startswith(BOM)
    return Text(text.removeprefix(BOM).replace(newline, "\n"), encoding, newline, bom)


def _newline(text: str) -> str:
    returns, feeds = text.count("\r"), text.count("\n")
    if returns and not feeds:
        return "\r"
    return "\r\n" if returns and returns == feeds == text.count("\r\n") else "\n"
