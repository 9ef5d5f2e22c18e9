"""Files that only the user may read."""

import os
from pathlib import Path

from jupyter_core.paths import jupyter_data_dir


def private_folder(*names: str) -> Path:
    """A folder in Sidecell's part of Jupyter's data folder, created if need be."""
    folder = Path(jupyter_data_dir(), "sidecell", *names)
    if not folder.is_dir():
        # `parents` would leave the folders on the way open to others.
        if names:
            private_folder(*names[:-1])
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def private_opener(path: str, flags: int) -> int:
    return os.open(path, flags, 0o600)
