"""Detects a file's format from its content, since its extension may be wrong."""

from __future__ import annotations

import json
import pickletools
import re

from ..errors import HelperError

FORMATS = (
    "csv",
    "excel",
    "parquet",
    "feather",
    "json",
    "html",
    "sas",
    "stata",
    "spss",
    "sqlite",
    "duckdb",
)

_ALIASES = {
    "csv": "tsv txt text delimited",
    "excel": "xlsx xls xlsm xlsb ods",
    "feather": "arrow ipc",
    "json": "jsonl ndjson jsonlines",
    "sas": "sas7bdat xpt xport",
    "sqlite": "sqlite3 db sql",
    "stata": "dta",
    "spss": "sav zsav",
}
_BINARY = {
    "parquet": rb"PAR1[\x00-\x1f]",
    "feather": rb"ARROW1\x00|FEA1\x00",
    "excel": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "sas": rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIBRARY",
    "stata": rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00",
    "spss": rb"\$FL[23]",
}
_FOREIGN = {
    "an HDF5 file": rb"\x89HDF",
    "a packed SQLite database": rb"SQLite format 3\x00",
    "a PDF document": rb"%PDF-",
    "an image": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a",
    "a NumPy array": rb"\x93NUMPY",
    "a SAS catalog, or a transport file of version 8": (
        rb"\x00{12}\xc2\xea\x81\x63|HEADER RECORD\*{7}LIBV8"
    ),
    "an R data file": rb"RD[XAB]\d\n|X\n\x00",
    "a Git LFS pointer to data that was not fetched": rb"version https://git-lfs",
}
_JSON_START = re.compile(r'\{\s*["}]|\[\s*([\[{"\]]|(-?\d[\d.eE+-]*|null|true|false)\s*[,\]])')
_ABOVE_JSON = re.compile(r"\A(?:(?://|#|```).*\n\s*)+")
_UNPRINTABLE = re.compile("[\0\x02-\x08\ufffd]")
_PICKLE = (
    "read_dataframe never opens a pickle, because loading one runs the code in it. "
    "If the user trusts the file, load it in a cell."
)


def named_format(name: str) -> str:
    name = name.lower().strip(". ")
    if name in ("pickle", "pkl"):
        raise HelperError(_PICKLE)
    for known in FORMATS:
        if name == known or name in _ALIASES.get(known, "").split():
            return known
    raise HelperError(f"Unknown format. Leave it out, or give one of {', '.join(FORMATS)}.")


def binary_format(head: bytes) -> str | None:
    if _is_pickle(head):
        raise HelperError(_PICKLE)
    for what, mark in _FOREIGN.items():
        if re.match(mark, head):
            raise HelperError(f"This is {what}, which read_dataframe cannot read. Use a cell.")
    return next((name for name, mark in _BINARY.items() if re.match(mark, head)), None)


def text_format(text: str) -> str:
    # Data that is padded with zeros passes for UTF-16 or UTF-32.
    if len(_UNPRINTABLE.findall(text[:4000])) > len(text[:4000]) / 5:
        raise HelperError("This is a binary file, in no format that read_dataframe knows.")
    start = text[:100_000].lstrip()
    value = _ABOVE_JSON.sub("", start)
    if _JSON_START.match(value) and not _only_starts_like_json(value):
        return "json"
    if start.startswith("<") and re.search(r"<table[\s>]", text, re.I):
        if "urn:schemas-microsoft-com:office:spreadsheet" not in start:
            return "html"
        raise HelperError("This is an Excel 2003 XML workbook. Ask the user to save it as .xlsx.")
    if re.match(r"<(\?xml|!doctype|html)", start, re.I):
        raise HelperError(
            "This is XML, or a web page without a table, such as a failed download leaves. "
            "Look at it with read_file."
        )
    return "csv"


def _only_starts_like_json(text: str) -> bool:
    """Whether a JSON value is merely the first field of a delimited line."""
    try:
        _, end = json.JSONDecoder().raw_decode(text)
    except ValueError:
        return False
    return bool(re.match(r"[;\t|]|,[^\s{\[]", text[end:]))


def _is_pickle(head: bytes) -> bool:
    if re.match(rb"\x80[\x02-\x05]", head):
        return True
    # The two oldest protocols have no signature. `genops` only lists the opcodes.
    if not re.match(rb"c[\w.]+\n\w+\n|\([dl]p\d|[\]}]q\x00", head):
        return False
    try:
        return any(count > 3 for count, _ in enumerate(pickletools.genops(head)))
    except ValueError:
        return False
