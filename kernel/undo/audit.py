"""Hears from the interpreter what running code does."""

from __future__ import annotations

import sys
import threading
import types
from collections.abc import Callable, Container, Iterator
from typing import Any

from .values import is_local

Listener = Callable[[str, tuple[Any, ...]], None]


class Audit:
    """An audit hook cannot be removed, so there is one, which does nothing without a listener."""

    def __init__(self) -> None:
        self._listeners: dict[str, Listener] = {}
        self._on_failure: Callable[[], None] | None = None
        self._inside = threading.local()
        self._installed = False

    def listen(self, listeners: dict[str, Listener], on_failure: Callable[[], None]) -> None:
        """The listeners are by event. They do not hear what they do themselves."""
        self._listeners.update(listeners)
        self._on_failure = on_failure
        if not self._installed:
            self._installed = True
            sys.addaudithook(_hook(self._listeners, self._hear))

    def stop(self) -> None:
        self._listeners.clear()
        self._on_failure = None

    def _hear(self, event: str, args: tuple[Any, ...]) -> None:
        if getattr(self._inside, "listener", False):
            return
        self._inside.listener = True
        try:
            if (listener := self._listeners.get(event)) and not _is_importing():
                listener(event, args)
        except Exception:  # It would be raised in the code that caused the event.
            if self._on_failure:
                self._on_failure()
        finally:
            self._inside.listener = False


def _hook(events: Container[str], hear: Listener) -> Listener:
    """The interpreter calls this for every `id()`, so it does as little as it can."""
    return lambda event, args: hear(event, args) if event in events else None


AUDIT = Audit()


def calling_packages() -> set[str]:
    """The libraries between the user's code and the present event."""
    return {str(frame.f_globals.get("__name__")).partition(".")[0] for frame in _library_frames()}


def _is_importing() -> bool:
    """What an import does stays, like the import itself."""
    return any(
        frame.f_code.co_filename.startswith("<frozen importlib") for frame in _library_frames()
    )


def _library_frames() -> Iterator[types.FrameType]:
    frame: types.FrameType | None = sys._getframe()
    while frame and (
        frame.f_globals.get("__package__") == __package__
        or not is_local(frame.f_globals.get("__name__"))
    ):
        yield frame
        frame = frame.f_back
