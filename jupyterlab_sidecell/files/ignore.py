"""Which paths the ignore files keep from tools. Case is not told apart, as on macOS and Windows."""

import re
from dataclasses import dataclass
from pathlib import Path

from pathspec import GitIgnoreSpec

from ..handler import RequestError
from ..text import NotTextError, decode

# Later ones win a clash.
PROJECT_FILES = (".rooignore", ".jupyter/ignore")
SECRETS = """
.env
.env.*
*.env
.envrc
.Renviron
!.env.example
!.env.sample
!.env.template
*.pem
*.key
*.p12
*.pfx
id_rsa
id_dsa
id_ecdsa
id_ed25519
.netrc
_netrc
.pgpass
.pypirc
.npmrc
.git-credentials
credentials.json
kaggle.json
secrets.toml
.aws/
.azure/
.gnupg/
.kube/
.ssh/
**/.docker/config.json
**/.config/gcloud/
**/.config/gh/
**/.cache/huggingface/*token*
"""


@dataclass(frozen=True)
class _Patterns:
    folder: Path
    spec: GitIgnoreSpec
    reason: str

    def ignores(self, path: Path, is_folder: bool) -> bool | None:
        """None if no pattern speaks of the path."""
        name = path.relative_to(self.folder).as_posix().lower()
        return self.spec.check_file(name + "/" * is_folder).include


class IgnoreRules:
    """The ignore files as they are now. Each is read once, so make one of these for a request."""

    def __init__(self, root: Path, user_folder: Path) -> None:
        self._root = root
        self._user_folder = user_folder
        self._users = _read(user_folder / "ignore", root, "the user's own ignore file")
        self._secrets = _Patterns(root, _compile(SECRETS), "may hold secrets")
        self._by_folder: dict[Path, list[_Patterns]] = {}

    def reason(self, path: Path) -> str | None:
        """Why a path inside the root is ignored. As in Git, nothing in an ignored folder counts."""
        steps = [step for step in (path, *path.parents) if self._root in step.parents]
        reasons = (self.own_reason(step, step.is_dir()) for step in reversed(steps))
        return next(filter(None, reasons), None)

    def own_reason(self, path: Path, is_folder: bool) -> str | None:
        """The same, for a path whose folder is known not to be ignored."""
        # A project's file cannot bring back what the user has ignored.
        for patterns in self._users:
            if patterns.ignores(path, is_folder):
                return patterns.reason
        for patterns in reversed(self._in_force(path.parent)):
            ignored = patterns.ignores(path, is_folder)
            if ignored is None:
                continue
            # Virtual environments are often named like a file of secrets.
            spared = patterns is self._secrets and (path / "pyvenv.cfg").is_file()
            return patterns.reason if ignored and not spared else None
        return None

    def _in_force(self, folder: Path) -> list[_Patterns]:
        if folder not in self._by_folder:
            at_root = folder == self._root
            found = [self._secrets, *self._users] if at_root else [*self._in_force(folder.parent)]
            for file in (folder / name for name in PROJECT_FILES):
                if file.parent != self._user_folder:
                    found += _read(file, folder, file.relative_to(self._root).as_posix())
            self._by_folder[folder] = found
        return self._by_folder[folder]


def _read(file: Path, folder: Path, name: str) -> list[_Patterns]:
    if not file.is_file():
        return []
    try:
        text = decode(file.read_bytes()).text
    except (OSError, NotTextError) as error:
        # Going on without it would show what the user meant to hide.
        raise RequestError(
            403, f"File tools cannot work here until the user makes {name} readable as text."
        ) from error
    return [_Patterns(folder, _compile(text), f"is excluded by {name}")]


def _compile(text: str) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_valid, text.lower().splitlines()))


def _is_valid(line: str) -> bool:
    """Git skips a malformed pattern, where pathspec would give up the whole file."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
