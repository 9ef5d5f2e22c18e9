"""How much memory this kernel can still take before it is killed."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

_CGROUPS = Path("/sys/fs/cgroup")
_OWN_CGROUPS = Path("/proc/self/cgroup")
# The files with a group's limit and usage, and the statistic of the cache that can be dropped.
_CGROUP_V1 = ("memory.limit_in_bytes", "memory.usage_in_bytes", "total_inactive_file")
_CGROUP_V2 = ("memory.max", "memory.current", "inactive_file")
_ASSUMED_BYTES = 1 << 30


def allowance(cap: int) -> int:
    """What undo may hold in memory. The user's code needs the rest, often for several copies."""
    return min(cap, headroom() // 8)


def headroom() -> int:
    return max(0, min([*_process_room(), *_cgroup_room()], default=_ASSUMED_BYTES))


def _process_room() -> Iterator[int]:
    # ipykernel depends on psutil, but other Python kernels may lack it.
    with contextlib.suppress(ImportError, OSError, ValueError):
        import psutil

        yield psutil.virtual_memory().available
        process = psutil.Process()
        used = process.memory_info()
        if hasattr(process, "rlimit") and (most := process.rlimit(psutil.RLIMIT_AS)[0]) > 0:
            yield most - used.vms
        # JupyterHub announces its limit in this variable.
        if most := int(float(os.environ.get("MEM_LIMIT") or 0)):
            yield most - used.rss


def _cgroup_room() -> Iterator[int]:
    for folder, (limit, usage, cache) in _cgroups():
        # A group without a limit has no such file, or one that says "max".
        with contextlib.suppress(OSError, ValueError):
            room = int((folder / limit).read_text()) - int((folder / usage).read_text())
            statistics = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            yield room + int(statistics.get(cache, 0))


def _cgroups() -> Iterator[tuple[Path, tuple[str, str, str]]]:
    """The kernel's control groups and those above them, whose limits apply as well."""
    with contextlib.suppress(OSError):
        for line in _OWN_CGROUPS.read_text().splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers in ("", "memory"):
                own = Path(path.lstrip("/"))
                for group in (own, *own.parents):
                    yield _CGROUPS / controllers / group, _CGROUP_V1 if controllers else _CGROUP_V2
