"""Opens and saves project files, which Jupyter's contents API hides by default."""

import hashlib
import os
from dataclasses import replace
from pathlib import Path

from ..handler import RequestError
from ..paths import parts_of
from ..replacing import replace_file
from ..text import NotTextError, Text, decode
from ..translation import gettext
from .places import as_project_name, is_in_a_place
from .reading import MAX_MODES_BYTES
from .roots import Roots, Scope


class TextFile:
    """A file being edited.

    A `revision` is the hash of what the page last saw, or None if absent.
    """

    def __init__(self, roots: Roots, scope: Scope, path: str) -> None:
        self.name = "/".join(parts_of(path))
        self.link = roots.base(scope) / self.name
        self.path = Path(os.path.realpath(self.link))
        # Deleting removes the link itself, so its own location must be allowed too.
        entry = Path(os.path.realpath(self.link.parent), self.link.name)
        if roots.objection(self.path) or roots.objection(entry):
            raise RequestError(
                403, gettext("%1 is a link to a place that Sidecell does not read.", path)
            )
        if scope == "project" and any(map(roots.is_user_folder, self.link.parents)):
            raise RequestError(
                403,
                gettext(
                    "This folder's .jupyter is your Jupyter config folder, whose files apply to "
                    "all your notebooks. Choose that, or move the notebook to a folder of its "
                    "own."
                ),
            )

    def open(self) -> dict[str, str | None]:
        data = self._bytes()
        return {"text": self._text(data).text, "revision": _revision(data)}

    def save(self, text: str, revision: object) -> dict[str, str | None]:
        before = self._unchanged(revision)
        form = self._text(before)
        try:
            data = form.encode(text)
        except UnicodeEncodeError:
            # A legacy code page cannot hold every character.
            data = replace(form, encoding="utf-8").encode(text)
        if len(data) > MAX_MODES_BYTES:
            raise RequestError(413, gettext("%1 would be too large to edit here.", self.name))
        replace_file(self.path, data)
        return {"revision": _revision(data)}

    def delete(self, revision: object) -> None:
        self._unchanged(revision)
        self.link.unlink(missing_ok=True)

    def _unchanged(self, revision: object) -> bytes | None:
        if ".roomodes" in (self.link.name, self.path.name):
            raise RequestError(
                403, gettext("Sidecell never changes .roomodes, which is Roo Code's.")
            )
        data = self._bytes()
        if _revision(data) != revision:
            raise RequestError(
                409, gettext("%1 has changed on disk since it was opened.", self.name)
            )
        if data is not None and not os.access(self.path, os.W_OK):
            raise RequestError(403, gettext("%1 is read-only.", self.name))
        return data

    def _bytes(self) -> bytes | None:
        if not self.path.exists():
            if blocker := next((up for up in self.path.parents if up.is_file()), None):
                raise RequestError(
                    400, gettext("'%1' is one file here, so add to that file.", blocker.name)
                )
            return None
        if not self.path.is_file():
            raise RequestError(400, gettext("%1 is not a file.", self.name))
        if self.path.stat().st_size > MAX_MODES_BYTES:
            raise RequestError(413, gettext("%1 is too large to edit here.", self.name))
        return self.path.read_bytes()

    def _text(self, data: bytes | None) -> Text:
        try:
            return decode(data or b"")
        except NotTextError as error:
            raise RequestError(400, gettext("%1 is not a text file.", self.name)) from error


class ProjectFile(TextFile):
    def __init__(self, roots: Roots, scope: Scope, path: str) -> None:
        name = "/".join(parts_of(path))
        if not is_in_a_place(as_project_name(name) if scope == "user" else name):
            raise RequestError(403, gettext("%1 is not a rule, mode, skill or command file.", path))
        super().__init__(roots, scope, path)


def _revision(data: bytes | None) -> str | None:
    return None if data is None else hashlib.sha256(data).hexdigest()
