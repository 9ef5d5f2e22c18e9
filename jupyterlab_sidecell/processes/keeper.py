"""A script that runs a program, and ends it and its children when the script's input closes.

Jupyter holds the other end, and every system closes that when Jupyter ends, even by being killed.
The one argument is JSON: the arguments of `Popen`.
"""

import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

GRACE_SECONDS = 2
TICK_SECONDS = 0.02
UTF_8 = 65001


def main(arguments: str) -> int:
    if sys.platform == "win32":
        import ctypes

        # The program shares this hidden console, whose code page is the encoding of its output.
        ctypes.windll.kernel32.SetConsoleOutputCP(UTF_8)
    try:
        program = subprocess.Popen(**json.loads(arguments), start_new_session=True)
    except (OSError, ValueError) as error:
        print(f"It cannot be run: {error}", file=sys.stderr)
        return 126
    threading.Thread(target=_follow_input, args=[program], daemon=True).start()
    code = program.wait()
    _end_all(program)
    # Windows reports a crash as an unsigned number, and `os._exit` takes only signed ones.
    return 128 - code if code < 0 else (code + 2**31) % 2**32 - 2**31


def _follow_input(program: subprocess.Popen[bytes]) -> None:
    # With a queue between them, the end of the input is seen even if the program reads nothing.
    held: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    if program.stdin:
        threading.Thread(target=_write, args=[program, held], daemon=True).start()
    while data := os.read(sys.stdin.fileno(), 64 * 1024):
        held.put(data)
    held.put(b"")
    # A program that reads the input may take its end as the sign to stop.
    with suppress(subprocess.TimeoutExpired):
        program.wait(GRACE_SECONDS if program.stdin else 0)
    _end_all(program)


def _write(program: subprocess.Popen[bytes], held: queue.SimpleQueue[bytes]) -> None:
    assert program.stdin
    with suppress(OSError), program.stdin as pipe:
        while data := held.get():
            pipe.write(data)
            pipe.flush()


def _end_all(program: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if program.poll() is None:
            tree = ["taskkill", "/T", "/F", "/PID", str(program.pid)]
            subprocess.run(tree, capture_output=True, check=False)
    else:
        # First comes a chance to clean up, so that an installer leaves no lock behind.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(program.pid, signal.SIGTERM)
            for _ in range(round(GRACE_SECONDS / TICK_SECONDS)):
                time.sleep(TICK_SECONDS)
                os.killpg(program.pid, 0)  # Raises once the group is empty.
            os.killpg(program.pid, signal.SIGKILL)


if __name__ == "__main__":
    # A thread may still be blocked on a pipe, which a normal exit would try to flush.
    os._exit(main(sys.argv[1]))
