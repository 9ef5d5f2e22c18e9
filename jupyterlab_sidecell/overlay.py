"""Starts a process with a private layer over some folders, which takes all that it writes there.

Every path means what it did before, nothing is copied until it is written, and another process's
locks do not reach through. It needs Linux with user namespaces.
"""

import contextlib
import ctypes
import functools
import os
import subprocess
import sys
from collections.abc import Callable, Iterable
from pathlib import Path

_NEW_USER_AND_MOUNT_NAMESPACES = 0x10000000 | 0x20000


def overlaying(folders: Iterable[Path], scratch: Path) -> Callable[[], None]:
    """A `preexec_fn`. It leaves a folder as it is if the system refuses to mount over it."""
    # Outer folders come first. A namespace can copy only the files of its one user and group.
    own = [it for it in sorted({it.resolve() for it in folders}) if _is_own(it)]
    layers = [(folder, _layer(scratch / f"layer-{index}")) for index, folder in enumerate(own)]
    libc = ctypes.CDLL(None)

    def mount() -> None:
        start = Path.cwd()
        _enter_namespace(libc)
        covered: list[Path] = []
        for folder, options in layers:
            if not any(folder.is_relative_to(it) for it in covered):
                os.chdir(folder)
                if libc.mount(b"sidecell-verify", bytes(folder), b"overlay", 0, options) == 0:
                    covered.append(folder)
        os.chdir(start)

    return mount


@functools.cache
def is_available() -> bool:
    """Tried in a process of its own, since some systems refuse only halfway."""
    if sys.platform != "linux":
        return False
    enter = functools.partial(_enter_namespace, ctypes.CDLL(None))
    try:
        subprocess.run([sys.executable, "-Sc", ""], preexec_fn=enter, check=True)
    except (OSError, subprocess.SubprocessError):
        return False
    return True


def locked_by(pid: int) -> list[Path]:
    """The files on which a process holds a lock, as DuckDB does on its database."""
    files = []
    for info in Path(f"/proc/{pid}/fdinfo").glob("*"):
        with contextlib.suppress(OSError):
            if "\nlock:" in info.read_text():
                files.append(Path(f"/proc/{pid}/fd/{info.name}").readlink())
    return files


def _is_own(folder: Path) -> bool:
    try:
        status = folder.stat()
    except OSError:
        return False
    return (status.st_uid, status.st_gid) == (os.getuid(), os.getgid())


def _layer(place: Path) -> bytes:
    for name in ("upper", "work"):
        (place / name).mkdir(parents=True)
    return os.fsencode(f"lowerdir=.,upperdir={place}/upper,workdir={place}/work,userxattr")


def _enter_namespace(libc: ctypes.CDLL) -> None:
    user, group = os.getuid(), os.getgid()
    if libc.unshare(_NEW_USER_AND_MOUNT_NAMESPACES) != 0:
        raise OSError("User namespaces are not available.")
    Path("/proc/self/setgroups").write_bytes(b"deny")
    Path("/proc/self/uid_map").write_bytes(b"%d %d 1" % (user, user))
    Path("/proc/self/gid_map").write_bytes(b"%d %d 1" % (group, group))
