"""Linux's Landlock, which also binds native libraries and child processes."""

from __future__ import annotations

import ctypes
import os
import struct
import sys
from pathlib import Path
from typing import Any

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_PATH_RULE, _PORT_RULE = 1, 2
_NO_NEW_PRIVILEGES = 38

_WRITE_FILE = 1 << 1
_REMOVE_AND_MAKE = 0x1FF0
_REPARENT = 1 << 13
_TRUNCATE = 1 << 14
_UNIX_SOCKETS = 1 << 16
_CONNECT_TCP = 1 << 1
_ABSTRACT_SOCKETS_AND_SIGNALS = 0b11
_ALL_THREADS = 1 << 3


def restrict(writable: list[Path], offline: bool, ports: list[int]) -> bool:
    """Forbids writing outside some folders and, if `offline`, connecting to any other port.

    It cannot be taken back. Returns whether this system can enforce all of it.
    """
    version = _call(_CREATE_RULESET, None, 0, 1) if sys.platform == "linux" else 0
    # The first version forbids every move between folders.
    if version < 2:
        return False

    def since(first: int, rights: int) -> int:
        return rights if version >= first else 0

    files = _WRITE_FILE | _REMOVE_AND_MAKE | _REPARENT | since(3, _TRUNCATE)
    network = scopes = 0
    if offline:
        files |= since(9, _UNIX_SOCKETS)
        network, scopes = since(4, _CONNECT_TCP), since(6, _ABSTRACT_SOCKETS_AND_SIGNALS)
    handled = struct.pack("QQQ", files, network, scopes)
    ruleset = _call(_CREATE_RULESET, handled, len(handled), 0)
    if ruleset < 0:
        return False
    for folder in writable:
        _allow(ruleset, folder, files)
    for folder in (Path("/dev"), Path("/proc/self")):
        _allow(ruleset, folder, _WRITE_FILE)
    for port in ports if network else []:
        _call(_ADD_RULE, ruleset, _PORT_RULE, struct.pack("QQ", network, port), 0)
    ctypes.CDLL(None).prctl(_NO_NEW_PRIVILEGES, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    restricted = _call(_RESTRICT_SELF, ruleset, since(8, _ALL_THREADS)) == 0
    os.close(ruleset)
    # Before version 9, a native driver can still reach a database on a Unix socket.
    return restricted and version >= 9


def _allow(ruleset: int, folder: Path, rights: int) -> None:
    try:
        descriptor = os.open(folder, os.O_PATH)
    except OSError:
        return
    _call(_ADD_RULE, ruleset, _PATH_RULE, struct.pack("=Qi", rights, descriptor), 0)
    os.close(descriptor)


def _call(*arguments: Any) -> int:
    words = (ctypes.c_long(it) if isinstance(it, int) else it for it in arguments)
    return int(ctypes.CDLL(None).syscall(*words))
