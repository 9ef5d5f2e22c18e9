"""How the editor is shown an `mcp.json` without its secrets."""

import hmac
import re
import secrets

from ..handler import RequestError
from ..translation import gettext
from .secrecy import secret_spans

_STAND_IN = re.compile(r"\$\{hidden:[^}\"\n]*\}?")
# Without this key, a stand-in cannot be used to test guesses at a weak password.
_KEY = secrets.token_bytes(32)


class HiddenText:
    """A file's text with `${hidden:N}` in place of each secret that is written in it.

    N is derived from the secret and not from its place, so it names the same value however the
    file is rearranged, and never another.
    """

    def __init__(self, original: str) -> None:
        self.text = original
        self._secrets: dict[str, str] = {}
        for start, end in reversed(secret_spans(original)):
            stand_in = _stand_in_for(original[start:end])
            self._secrets[stand_in] = original[start:end]
            self.text = self.text[:start] + stand_in + self.text[end:]

    def restore(self, edited: str) -> str:
        """The edited text with its secrets. Refuses a stand-in that names none of this file's."""

        def secret_for(match: re.Match[str]) -> str:
            if match[0] in self._secrets:
                return self._secrets[match[0]]
            line = edited.count("\n", 0, match.start()) + 1
            raise RequestError(
                400,
                gettext(
                    "Nothing was saved: %1 on line %2 stands for no secret of this file. "
                    "Type the value in its place, or open the file again.",
                    match[0],
                    line,
                ),
            )

        return _STAND_IN.sub(secret_for, edited)


def _stand_in_for(secret: str) -> str:
    digest = hmac.digest(_KEY, secret.encode(), "sha256")
    return f"${{hidden:{int.from_bytes(digest[:5], 'big')}}}"
