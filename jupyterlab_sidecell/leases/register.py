"""The claims that have been granted."""

from collections.abc import Callable
from datetime import datetime, timezone
from typing import Any

from tornado.ioloop import PeriodicCallback

from .board import Board
from .claim import Claim

RENEWAL_MS = 2000

Listener = Callable[[list[Claim]], None]


class Register:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.listeners: set[Listener] = set()
        self._settings = settings
        self.granted: list[Claim] = []
        self._board = Board()
        self._renewal = PeriodicCallback(self._renew, RENEWAL_MS)

    def declare(self, holder: str, wanted: list[Claim]) -> None:
        """Replaces a holder's claims by those of `wanted` that it has or can have."""
        kept = [it for it in self.granted if it.holder != holder or it in wanted]
        new = [it for it in dict.fromkeys(wanted) if it not in kept and not it.yields_to(kept)]
        # Posting before looking means that two servers cannot both miss the other's claim.
        self._board.post(kept + new)
        elsewhere = self._board.of_other_servers()
        self.granted = kept + [it for it in new if not it.yields_to(elsewhere)]
        if self.granted != kept + new:
            self._board.post(self.granted)
        self._announce(elsewhere)
        if not self.granted:
            self._renewal.stop()
        elif not self._renewal.is_running():
            self._renewal.start()

    def _renew(self) -> None:
        self._board.post(self.granted)
        self._announce(self._board.of_other_servers())
        if any(it.kind == "drive" and it.host == "background" for it in self.granted):
            # Jupyter reports the latest of the settings with this suffix to a hub's culler.
            self._settings["sidecell_last_activity"] = datetime.now(timezone.utc)

    def _announce(self, elsewhere: list[Claim]) -> None:
        for listener in list(self.listeners):
            listener(self.granted + elsewhere)
