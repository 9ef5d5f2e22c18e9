"""Where the kernel runs, so that a shell command can install packages into its environment."""

import socket
import sys


def locate() -> dict[str, str]:
    return {"executable": sys.executable, "host": socket.gethostname()}
