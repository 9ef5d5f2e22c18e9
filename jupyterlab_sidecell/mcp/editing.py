"""Changes to an `mcp.json` that the user makes in the page."""

import json
import shutil

from ..handler import RequestError
from ..project.editing import TextFile
from ..project.roots import Roots
from ..translation import gettext
from .choices import set_verdict
from .config import USER_FILE, ConfigFile, document_of, without_comments
from .entry import EntryError, digest
from .hidden_text import HiddenText
from .servers import verdict_of

PLAYWRIGHT = "@playwright/mcp@0.0.86"
BROWSERS = ("google-chrome", "chromium", "chromium-browser")


class EditedFile:
    """The editor gets stand-ins for the secrets in a file, and saving puts the secrets back."""

    def __init__(self, file: ConfigFile) -> None:
        self._config = file
        self._file = TextFile(file.roots, file.scope, file.path)

    def open(self) -> dict[str, str | None]:
        opened = self._file.open()
        return opened | {"text": HiddenText(opened["text"] or "").text}

    def save(self, edited: str, revision: object) -> dict[str, str | None]:
        config = self._config
        before = self._file.open()
        content = config.read()
        text = HiddenText(before["text"] or "").restore(edited)
        # What the user has written needs no review, unless it builds on what awaits one.
        is_own = before["revision"] is None or verdict_of(config, content) == "accepted"
        saved = self._file.save(text, revision)
        if is_own and config.scope == "project":
            set_verdict(config.location, digest(text), accepted=True)
        return saved

    def delete(self, revision: object) -> None:
        self._file.delete(revision)


def add_playwright(roots: Roots) -> None:
    """Adds Playwright's server to the user's file, with a browser that is installed."""
    file = TextFile(roots, "user", USER_FILE)
    opened = file.open()
    text = opened["text"] or ""
    try:
        document = document_of(text)
    except EntryError as error:
        raise RequestError(400, gettext("Mend your %1 first. %2", USER_FILE, error)) from error
    # With a profile in memory, it has none of the user's logins, and two pages can each run one.
    args = ["-y", PLAYWRIGHT, "--isolated"]
    if browser := next(filter(None, map(shutil.which, BROWSERS)), None):
        args += ["--executable-path", browser]
    entry = {"command": "npx", "args": args, "timeout": 120}
    if without_comments(text) != text:
        raise RequestError(
            400,
            gettext(
                "Writing your %1 again would lose its comments. Add this to it yourself: "
                '"playwright": %2',
                USER_FILE,
                json.dumps(entry),
            ),
        )
    document["mcpServers"].setdefault("playwright", entry)
    file.save(json.dumps(document, indent=2, ensure_ascii=False) + "\n", opened["revision"])
