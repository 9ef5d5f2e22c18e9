"""Verify's helpers. Only `values.summarize` is ever called in the user's own kernel."""

from __future__ import annotations

import atexit
import gc
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from ..namespace import shell, user_variables
from ..replies import send_ahead
from . import chance, landlock
from .guard import Guard
from .mirror import Mirror, overlaid_folders

_guard: Guard | None = None
_identities: dict[str, int] = {}
_running: object = None


def begin(allowed: list[dict[str, str]], repeat: bool) -> bool:
    """Confines a clean kernel. Returns whether nothing can get past unasked.

    `allowed` lists the effects that the user has agreed to.
    """
    global _guard
    # The companion leaves this for a kernel on its own machine.
    setup = json.loads(os.environ.get("JPY_VERIFY_SETUP", "{}"))
    local = "scratch" in setup and Path(setup["scratch"]).is_dir()
    scratch = Path(setup["scratch"] if local else _own_scratch()).resolve()
    _keep_to(scratch)
    overlaid, disposable = overlaid_folders(), _disposable_folders()
    mirror = Mirror(scratch / "files")
    mirror.enter_unless_in(overlaid, setup.get("locked", []))
    _guard = Guard(mirror, [scratch, *overlaid, *disposable], allowed)
    kinds = {effect["kind"] for effect in allowed}
    confined = "native" in kinds or landlock.restrict(
        _guard.writable, offline=not kinds & {"connect", "program"}, ports=_own_ports()
    )
    sys.addaudithook(_guard.audit)
    chance.watch(skew_timers=repeat)
    if ipython := shell():
        ipython.events.register("pre_run_cell", _note_start)
        ipython.events.register("post_run_cell", _report_end)
    # All that exists so far is the kernel's own, and looking for garbage in it slows the exit.
    gc.freeze()
    return confined and local


def after_cell() -> dict[str, Any]:
    """What was observed while the last cell ran."""
    global _identities, _running
    _running = None
    before, _identities = _identities, {name: id(it) for name, it in user_variables().items()}
    return {
        "stopped": _guard and _guard.take_stopped(),
        "bound": [name for name, identity in _identities.items() if before.get(name) != identity],
        "unseeded": chance.took_entropy(),
    }


def _note_start(info: Any) -> None:
    global _running
    # `%%capture` runs its body as a cell within the cell.
    _running = _running or info


def _report_end(result: Any) -> None:
    if result and result.info is _running:
        send_ahead("verify.after_cell", after_cell, {})


def _own_scratch() -> str:
    folder = tempfile.mkdtemp(prefix="sidecell-verify-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def _disposable_folders() -> list[Path]:
    """Where libraries keep caches and shared memory, unless the notebook itself is there."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").resolve()
    return [it for it in (cache, Path("/dev/shm")) if not Path.cwd().is_relative_to(it)]


def _keep_to(scratch: Path) -> None:
    """Turns off or redirects what a kernel writes by itself."""
    sys.dont_write_bytecode = True
    os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
    tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp(dir=scratch)
    history = getattr(shell(), "history_manager", None)
    if history:
        history.enabled = False


def _own_ports() -> list[int]:
    """A forked process sends what it prints to its kernel over TCP."""
    port = getattr(getattr(sys.stdout, "pub_thread", None), "_pipe_port", None)
    return [port] if port else []
