"""What the two ways to a server have in common."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any, Protocol

from ..translation import gettext

LARGEST_MESSAGE = 16 * 1024 * 1024

Frame = Mapping[str, Any]
Send = Callable[[Frame], Awaitable[None]]
"""Sends a frame to the page and waits until it has left, so a flood backs up at its source."""


class Channel(Protocol):
    async def run(self) -> str:
        """Serves the page until it is cancelled, or returns why the server is gone."""

    def receive(self, frame: Frame) -> None:
        """Takes a frame from the page."""


def too_large() -> str:
    return gettext("The server sent a message that is larger than the limit of 16 MB.")
