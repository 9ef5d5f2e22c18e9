"""A script that passes its input on to a program, and ends it and its children when that closes.

Jupyter holds the other end, and every system closes that when Jupyter ends, even by being killed.
"""

import os
import queue
import signal
import subprocess
import sys
import threading
from contextlib import suppress

GRACE_SECONDS = 1.5


def main(command: list[str]) -> int:
    try:
        program = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
    except OSError as error:
        print(f"It cannot be run: {error}", file=sys.stderr)
        return 126
    # With a queue between them, the end of the input is seen even if the program reads nothing.
    held: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_read, args=[program, held], daemon=True).start()
    threading.Thread(target=_write, args=[program, held], daemon=True).start()
    code = program.wait()
    _signal_all(program, force=True)
    return 128 - code if code < 0 else code


def _read(program: subprocess.Popen[bytes], held: queue.SimpleQueue[bytes]) -> None:
    while data := os.read(sys.stdin.fileno(), 64 * 1024):
        held.put(data)
    held.put(b"")
    for force in (False, True):
        with suppress(subprocess.TimeoutExpired):
            program.wait(GRACE_SECONDS)
            return
        _signal_all(program, force)


def _write(program: subprocess.Popen[bytes], held: queue.SimpleQueue[bytes]) -> None:
    assert program.stdin
    with suppress(OSError), program.stdin as pipe:
        while data := held.get():
            pipe.write(data)
            pipe.flush()


def _signal_all(program: subprocess.Popen[bytes], force: bool) -> None:
    if sys.platform == "win32":
        if program.poll() is None:
            tree = ["taskkill", "/T", "/F", "/PID", str(program.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(program.pid, signal.SIGKILL if force else signal.SIGTERM)


if __name__ == "__main__":
    # A thread may still be blocked on a pipe, which a normal exit would try to flush.
    os._exit(main(sys.argv[1:]))
