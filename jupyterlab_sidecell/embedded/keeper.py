"""A script that runs a program for as long as its own input stays open.

Jupyter holds the other end, and every system closes that when Jupyter ends, even by being killed.
"""

import os
import subprocess
import sys
import threading

GRACE_SECONDS = 3


def main(command: list[str]) -> int:
    try:
        program = subprocess.Popen(command, stdin=subprocess.DEVNULL)
    except OSError as error:
        print(f"It cannot be run: {error}")
        return 1
    threading.Thread(target=_end_with_input, args=[program], daemon=True).start()
    code = program.wait()
    if code == -9:
        print("\nIt was killed, which most often means that memory ran out.")
    elif code:
        print(f"\nIt ended by signal {-code}." if code < 0 else f"\nIt ended with code {code}.")
    return 1 if code else 0


def _end_with_input(program: subprocess.Popen[bytes]) -> None:
    os.read(sys.stdin.fileno(), 1)
    program.terminate()
    try:
        program.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        program.kill()


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
