"""The two folders that project files may come from, and where links may lead."""

import os
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Literal

from jupyter_core.paths import jupyter_config_dir, jupyter_data_dir, jupyter_runtime_dir
from pathspec import GitIgnoreSpec

from ..files.ignore import SECRETS
from ..handler import RequestError
from .places import OWN_FOLDER

Scope = Literal["user", "project"]

SECRET = GitIgnoreSpec.from_lines(SECRETS.lower().splitlines())


@dataclass(frozen=True)
class Roots:
    project: Path
    user: Path
    private: tuple[Path, ...]

    @classmethod
    def of(cls, server_root: str) -> "Roots":
        private = (jupyter_data_dir(), jupyter_runtime_dir(), Path.home() / ".ssh")
        return cls(
            Path(server_root).resolve(),
            Path(jupyter_config_dir()).resolve(),
            tuple(Path(folder).resolve() for folder in private),
        )

    def base(self, scope: Scope) -> Path:
        return self.user if scope == "user" else self.project

    def is_user_folder(self, path: Path) -> bool:
        """With the home folder as the server root, its `.jupyter` is not a project's."""
        return path.name == OWN_FOLDER and Path(os.path.realpath(path)) == self.user

    def objection(self, real: Path) -> Literal["outside", "private"] | None:
        """Why a resolved path may not be read. A cloned project's link can point anywhere."""
        holders = [root for root in (self.project, self.user) if real.is_relative_to(root)]
        if not holders:
            return "outside"
        # A private folder that holds the server root itself cannot be meant to hide all of it.
        hidden = any(
            real.is_relative_to(folder) and not any(root.is_relative_to(folder) for root in holders)
            for folder in self.private
        )
        server_config = real.is_relative_to(self.user) and real.name.startswith("jupyter_")
        secret = any(SECRET.match_file(real.relative_to(r).as_posix().lower()) for r in holders)
        return "private" if hidden or server_config or secret else None


def parts_of(path: str) -> list[str]:
    """The parts of a path from the page, which must not leave the folder that it starts in."""
    parts = [part for part in path.split("/") if part not in ("", ".")]
    if "\0" in path or any(_escapes(part) for part in parts):
        raise RequestError(400, f"The path '{path}' leaves its folder.")
    return parts


def _escapes(part: str) -> bool:
    return ".." in PureWindowsPath(part).parts or bool(Path(part).anchor)
