"""The one check of every path that a tool touches."""

import os
import re
from pathlib import Path

from jupyter_core import paths as jupyter_paths

from ..handler import RequestError
from .ignore import IgnoreRules
from .private_copies import copy_reason

CONFIG_NAME = re.compile(
    r"\.(jupyter|roo|agents|roomodes|rooignore|(roo|cline)rules.*)|agents?(\.local)?\.md",
    re.IGNORECASE,
)
# Streams, wildcards, and the endings that Windows drops: other names for a file, or for none.
WINDOWS_ALIAS = re.compile(r"[:*?\"<>|]|[. ]$")


class Guard:
    """Reads the disk, so it is for use off the event loop, and for one request."""

    def __init__(self, root: str) -> None:
        self.root = _real(root)
        self._ignore = IgnoreRules(self.root, _real(jupyter_paths.jupyter_config_dir()))
        self._private = _private_folders(self.root)

    def folder_of(self, notebook: str) -> Path:
        return _real((self.root / notebook).parent)

    def locate(self, given: str, folder: Path) -> Path:
        """A path as a model writes it, from a folder. It is not yet checked."""
        path = given.replace("\\", "/")
        if path.startswith("//"):
            # On Windows, merely resolving such a path would contact another machine.
            path = path if self.root.drive and Path(path).is_relative_to(self.root) else "\0"
        if "\0" in path or re.match(r"\w{2,}://", path):
            raise RequestError(400, f"{given!r} is not the path of a local file.")
        return folder / (Path(path).expanduser() if re.match("~(/|$)", path) else path)

    def check(self, path: Path, name: str) -> Path:
        """The path with its links resolved, or a refusal that calls it `name`."""
        real = _real(path)
        # A link must not lend its name to a refused file, nor a refused name to another file.
        written = Path(os.path.normpath(path))
        reason = self._reason(real) or (self._holds(written) and self._ignore.reason(written))
        if reason := reason or copy_reason(real):
            raise RequestError(
                403, f"{name} {reason}, so tools may not touch it. Do not reach it in another way."
            )
        return real

    def admit(self, from_root: str) -> Path:
        return self.check(self.root / from_root, from_root)

    def shows(self, entry: os.DirEntry[str]) -> bool:
        """Whether tools may touch an entry of a folder that has passed the check."""
        path = Path(entry.path)
        if self._is_private(path) or self._ignore.own_reason(path, entry.is_dir()):
            return False
        return not is_link(entry) or self._reason(_real(path)) is None

    def name_of(self, path: Path) -> str:
        return "/".join(path.relative_to(self.root).parts)

    def is_protected(self, path: Path, folder: Path) -> bool:
        """Whether the path configures Sidecell: by its name, or as the target of such a name."""
        real = _real(path)
        names = [form for form in (Path(os.path.normpath(path)), real) if self._holds(form)]
        if any(CONFIG_NAME.fullmatch(p) for n in names for p in n.relative_to(self.root).parts):
            return True
        folders = filter(self._holds, {folder, *folder.parents, *real.parents})
        targets = (_real(link) for each in folders for link in _config_links(each))
        return any(real.is_relative_to(target) for target in targets)

    def _holds(self, path: Path) -> bool:
        return path.is_relative_to(self.root)

    def _reason(self, real: Path) -> str | None:
        if not self._holds(real):
            return "is outside the Jupyter server's root folder"
        if os.name == "nt" and any(map(WINDOWS_ALIAS.search, real.relative_to(self.root).parts)):
            return "is not a plain file name on Windows"
        if self._is_private(real):
            return "is in a folder that holds Jupyter's or the user's keys"
        return self._ignore.reason(real)

    def _is_private(self, path: Path) -> bool:
        return _prefix(path).startswith(self._private)


def is_link(entry: os.DirEntry[str]) -> bool:
    """A junction on Windows counts too."""
    return entry.is_symlink() or (os.name == "nt" and _real(entry.path) != Path(entry.path))


def _real(path: str | Path) -> Path:
    # Unlike `Path.resolve`, this does not raise on a loop of links.
    return Path(os.path.realpath(path))


def _prefix(path: Path) -> str:
    """In lower case, since macOS opens a folder under any spelling."""
    return path.as_posix().lower().rstrip("/") + "/"


def _private_folders(root: Path) -> tuple[str, ...]:
    own: list[str | Path] = [
        jupyter_paths.jupyter_config_dir(),
        jupyter_paths.jupyter_data_dir(),
        jupyter_paths.jupyter_runtime_dir(),
        Path.home() / ".ssh",
    ]
    # A deployment may put the root itself on the search path.
    shared = [f for f in jupyter_paths.jupyter_config_path() if not root.is_relative_to(_real(f))]
    return tuple(_prefix(_real(folder)) for folder in [*own, *shared])


def _config_links(folder: Path) -> list[Path]:
    try:
        entries = [entry for entry in folder.iterdir() if CONFIG_NAME.fullmatch(entry.name)]
        inner = [path for entry in entries if entry.is_dir() for path in entry.rglob("*")]
    except OSError:
        return []
    return [path for path in entries + inner if path.is_symlink()]
