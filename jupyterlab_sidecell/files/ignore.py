"""Which paths the ignore files keep from tools."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from ..handler import RequestError
from ..text import NotTextError, decode

# Later ones win a clash.
PROJECT_FILES = (".rooignore", ".jupyter/ignore")
END = "\x01"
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


class _Patterns:
    def __init__(self, text: str, folder: Path, reason: str) -> None:
        self.reason = reason
        self._depth = len(folder.parts)
        lines = (re.sub(r"(?<!\\) +$", "", line) for line in _folded(text).splitlines())
        self._lines = list(filter(_is_pattern, lines))
        self._spec = GitIgnoreSpec.from_lines(map(_for_itself_only, self._lines))

    def deciding_line(self, path: Path, is_folder: bool) -> str:
        """For a path below the patterns' folder. Empty if none of them speaks of it."""
        name = _folded("/".join(path.parts[self._depth :]))
        index = self._spec.check_file(f"{name}/{END}{'d' if is_folder else 'f'}").index
        return "" if index is None else self._lines[index]


class IgnoreRules:
    """The ignore files as they are now. Each is read once, so make one of these for a request."""

    def __init__(self, root: Path, user_folder: Path) -> None:
        self._root = root
        self._user_folder = user_folder
        self._users = _read(user_folder / "ignore", root, "the user's own ignore file")
        self._secrets = _Patterns(SECRETS, root, "may hold secrets")
        self._by_folder: dict[Path, list[_Patterns]] = {}

    def reason(self, path: Path) -> str | None:
        """Why a path inside the root is ignored. As in Git, nothing in an ignored folder counts."""
        steps = [step for step in (path, *path.parents) if self._root in step.parents]
        reasons = (self.own_reason(step, step != path or path.is_dir()) for step in steps[::-1])
        return next(filter(None, reasons), None)

    def own_reason(self, path: Path, is_folder: bool) -> str | None:
        """The same, for a path whose folder is known not to be ignored."""
        # A project's file cannot bring back what the user has ignored.
        for patterns in self._users:
            if _excludes(patterns.deciding_line(path, is_folder)):
                return patterns.reason
        line = ""
        for patterns in reversed(self._in_force(path.parent)):
            if line := patterns.deciding_line(path, is_folder):
                if _excludes(line):
                    return patterns.reason
                break
        # A secret is brought back only by its name, not by a sweep such as "!src/**".
        named = line.strip("!/ ").rpartition("/")[2] == _folded(path.name)
        if not named and _excludes(self._secrets.deciding_line(path, is_folder)):
            return self._secrets.reason
        return None

    def _in_force(self, folder: Path) -> list[_Patterns]:
        if folder not in self._by_folder:
            found = list(self._users if folder == self._root else self._in_force(folder.parent))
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
    return [_Patterns(text, folder, f"is excluded by {name}")]


def _folded(text: str) -> str:
    """macOS and Windows open a file whatever its case, and macOS however its accents are coded."""
    return unicodedata.normalize("NFC", text).lower()


def _excludes(line: str) -> bool:
    return line[:1] not in ("", "!")


@lru_cache(maxsize=1024)
def _is_pattern(line: str) -> bool:
    """Git skips a malformed line, where pathspec would give up the whole file."""
    try:
        patterns = GitIgnoreSpec.from_lines([line, _for_itself_only(line)]).patterns
    except (ValueError, re.error):
        return False
    return len(patterns) == 2 and all(pattern.include is not None for pattern in patterns)


def _for_itself_only(line: str) -> str:
    """The pattern, tied to a mark that ends each path and tells a folder from a file.

    pathspec also matches all that is inside a folder, so that "!data/" would bring back
    "data/secret.csv". Git judges each step of a path on its own.
    """
    sign = "!" * line.startswith("!")
    glob = line.removeprefix(sign).removesuffix("/")
    glob = glob if "/" in glob else f"**/{glob}"
    glob += "/*" * glob.endswith("/**")
    return f"{sign}{glob}/{END}{'d' if line.endswith('/') else '?'}"
