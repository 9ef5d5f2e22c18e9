"""The two folders that project files may come from, and where links may lead."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from jupyter_core.paths import jupyter_config_dir, jupyter_data_dir, jupyter_runtime_dir
from pathspec import GitIgnoreSpec

from ..files.ignore import SECRETS
from .places import OWN_FOLDER

Scope = Literal["user", "project"]

SETTINGS_SUFFIXES = (".json", ".jupyterlab-settings", ".jupyterlab-workspace")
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
        """Whether this `.jupyter` is the user's config folder, as when the server root is home."""
        return path.name == OWN_FOLDER and Path(os.path.realpath(path)) == self.user

    def is_user_setting(self, real: Path) -> bool:
        """Whether this is one of the user's MCP or settings files, which may hold keys."""
        return real.is_relative_to(self.user) and real.suffix.lower() in SETTINGS_SUFFIXES

    def objection(self, real: Path) -> Literal["outside", "private"] | None:
        """Why a resolved path may not be read. A cloned project's link can point anywhere."""
        holders = [root for root in (self.project, self.user) if real.is_relative_to(root)]
        if not holders:
            return "outside"
        # A private folder does not count if it contains the root, or it would hide everything.
        hidden = any(
            real.is_relative_to(folder) and not any(root.is_relative_to(folder) for root in holders)
            for folder in self.private
        )
        server_config = real.is_relative_to(self.user) and real.name.startswith("jupyter_")
        secret = any(SECRET.match_file(real.relative_to(r).as_posix().lower()) for r in holders)
        return "private" if hidden or server_config or secret else None
