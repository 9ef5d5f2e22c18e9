"""Whether the machine has room for a model."""

import ctypes
import os
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from ..translation import gettext
from .errors import EmbeddedError

WORKING_MEMORY = 1_500_000_000
"""Beside the weights: the context and the buffers."""
SPARE_DISK = 500_000_000
"""Left free, so that notebooks can still be saved."""
CONTAINER_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")


def check_disk(folder: Path, size: int) -> None:
    needed, free = size + SPARE_DISK, shutil.disk_usage(folder).free
    if free < needed:
        raise EmbeddedError(
            gettext(
                "The download needs %1 of free disk space, and %2 has %3.",
                _gigabytes(needed),
                folder,
                _gigabytes(free),
            )
        )


def check_memory(model_size: int) -> None:
    needed, memory = model_size + WORKING_MEMORY, min([_installed_memory(), *_memory_limits()])
    if memory < needed:
        raise EmbeddedError(
            gettext(
                "The model needs about %1 of memory, and the Jupyter server has %2. Choose a "
                "smaller model file, or connect another model.",
                _gigabytes(needed),
                _gigabytes(memory),
            )
        )


def _installed_memory() -> int:
    if sys.platform == "win32":
        kilobytes = ctypes.c_ulonglong()
        known = ctypes.windll.kernel32.GetPhysicallyInstalledSystemMemory(ctypes.byref(kilobytes))
        return kilobytes.value * 1024 if known else sys.maxsize
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")


def _memory_limits() -> list[int]:
    """JupyterHub's and a container's."""
    limits = [os.environ.get("MEM_LIMIT", "")]
    for path in CONTAINER_LIMITS:
        with suppress(OSError):
            limits.append(Path(path).read_text().strip())
    return [int(limit) for limit in limits if limit.isdecimal() and int(limit)]


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:.1f} GB"
