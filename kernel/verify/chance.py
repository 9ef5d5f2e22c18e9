"""Brings out what depends on chance or on the clock, where two runs might agree by accident."""

from __future__ import annotations

import functools
import random
import sys
import threading
import time
import types
from collections import Counter
from collections.abc import Callable
from typing import Any

# Enough to show in a duration that is printed in whole seconds.
_SKEW_SECONDS = 1.37
_TIMERS = ("time", "perf_counter", "process_time")
_KERNEL_PACKAGES = ("asyncio", "ipykernel", "jupyter_client", "tornado", "zmq")

_took_entropy = False


def watch(skew_timers: bool) -> None:
    # NumPy seeds a generator that is given no seed through this name.
    source = vars(random)["_urandom"]

    def urandom(size: int) -> Any:
        global _took_entropy
        _took_entropy = _took_entropy or not _is_importing(sys._getframe())
        return source(size)

    vars(random)["_urandom"] = urandom
    if skew_timers:
        for name in _TIMERS:
            setattr(time, name, _skewed(getattr(time, name)))
        if "timeit" in sys.modules:
            vars(sys.modules["timeit"])["default_timer"] = time.perf_counter


def took_entropy() -> bool:
    """Whether a generator was made without a seed since the last call."""
    global _took_entropy
    took, _took_entropy = _took_entropy, False
    return took


def _is_importing(frame: types.FrameType | None) -> bool:
    while frame and "importlib._bootstrap" not in frame.f_code.co_filename:
        frame = frame.f_back
    return frame is not None


def _skewed(timer: Callable[[], float]) -> Callable[[], float]:
    """A timer that gains on each reading, separately for each module so that it stays near."""
    readings: Counter[str] = Counter()

    @functools.wraps(timer)
    def read() -> float:
        module = str(sys._getframe(1).f_globals.get("__name__"))
        in_cell = threading.current_thread() is threading.main_thread()
        if in_cell and not module.startswith(_KERNEL_PACKAGES):
            readings[module] += 1
        return timer() + readings[module] * _SKEW_SECONDS

    return read
