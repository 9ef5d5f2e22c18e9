"""Reads a file as a user does: by running the code that the preview shows."""

import base64
import warnings
from dataclasses import dataclass

import pandas as pd
from jupyterlab_sidecell.text import encoding_of
from kernel.errors import HelperError
from kernel.frames import Description, describe_frame
from kernel.tables import preview


@dataclass
class Result:
    frame: pd.DataFrame
    table: str
    found: str
    doubts: str
    code: str

    @property
    def columns(self):
        """Plain values by name, with None for what is missing."""
        plain = self.frame.astype(object).where(self.frame.notna(), None)
        return {name: plain[name].tolist() for name in plain}


def read_file(path, format=None, **options):
    scope = {}
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.filterwarnings("ignore", "The xlrd engine is deprecated")
        shown = preview(str(path), path.name, format, options)
        if "undecoded" in shown:
            detected = encoding_of(base64.b64decode(shown["undecoded"]))
            if not detected:
                raise HelperError("This is a binary file.")
            shown = preview(str(path), path.name, format, options, detected=detected)
        exec(shown["code"], scope)
    described = Description(shown["table"], shown["details"], shown["rows"])
    if not shown["table"].startswith("A large table"):
        assert described == describe_frame(scope["df"])
    notes = (" ".join([*shown["found"], shown["quotes"]]), " ".join(shown["doubts"]))
    return Result(scope["df"], described.text(), *notes, shown["code"])


def read(folder, content, name="table.csv", **options):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_file(path, **options)
