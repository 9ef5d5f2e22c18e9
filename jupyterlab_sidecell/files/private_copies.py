"""Files that hold a private cell in a form from which it cannot be left out."""

import re
from contextlib import suppress
from pathlib import Path

from ..handler import MB

PRIVATE_TAG = "sidecell-private"
# Jupyter's own copies of notebooks, which may be from before a cell was tagged.
COPY_FOLDERS = {".ipynb_checkpoints", ".virtual_documents"}
# The tag as a renamed notebook, a paired script or an HTML export has it.
TAGGED = re.compile(rb"""(?:\btags["']?\s*[=:][\s\[\w"',-]{0,300}|celltag_)sidecell-private""")
EXPORT_NAME = re.compile(r"\.ipynb.|\.(py|r|jl|[rq]?md|json|txt|html?|bak)$", re.IGNORECASE)
LARGEST_EXPORT = 64 * MB


def copy_reason(path: Path) -> str | None:
    """Why a path must be refused, as the end of a sentence."""
    if COPY_FOLDERS.intersection(part.lower() for part in path.parts):
        return "is Jupyter's own copy of a file, which may hold private cells"
    with suppress(OSError):
        is_export = EXPORT_NAME.search(path.name) and path.is_file()
        if is_export and path.stat().st_size <= LARGEST_EXPORT and _has_tag(path.read_bytes()):
            return "holds a copy of a private cell"
    return None


def _has_tag(content: bytes) -> bool:
    return PRIVATE_TAG.encode() in content and bool(TAGGED.search(content))
