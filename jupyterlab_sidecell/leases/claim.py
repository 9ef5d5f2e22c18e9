"""What a holder says of one notebook. `src/notebook/leases.ts` describes the kinds."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from ..paths import parts_of

# For each kind that can be refused, the kinds of other holders that stand in its way.
_RIVALS = {"drive": ("drive", "take-over"), "save": ("save",), "take-over": ("take-over",)}


class Claim(NamedTuple):
    file: str
    """The notebook's real path, which is the same whatever a server's root."""
    kind: str
    holder: str
    host: str
    task: str | None = None

    def yields_to(self, others: Iterable["Claim"]) -> bool:
        rivals = _RIVALS.get(self.kind, ())
        return any(
            other.file == self.file and other.holder != self.holder and other.kind in rivals
            for other in others
        )


def file_of(settings: Mapping[str, Any], notebook: str) -> str:
    """A claim's `file`, for a path from the server's root."""
    path = Path(settings["serverapp"].root_dir, *parts_of(notebook))
    return os.path.normcase(os.path.realpath(path))
