"""Starts programs that cannot outlive Jupyter.

Callers tend the pipes with threads, because on Windows Jupyter's event loop cannot.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

KEEPER = Path(__file__).with_name("keeper.py")


def start(
    command: str | Sequence[str], folder: Path, environment: dict[str, str], *, piped: bool = False
) -> subprocess.Popen[bytes]:
    """Closing the result's `stdin` ends the program and all that it has started.

    A text is a command for the shell. A `piped` program reads what is written to `stdin`, and its
    errors come apart from its output. Death by a signal gives the code that a shell would give.
    """
    stdin = subprocess.PIPE if piped else subprocess.DEVNULL
    arguments: dict[str, object] = {"args": command, "stdin": stdin}
    if isinstance(command, str):
        bash = None if sys.platform == "win32" else shutil.which("bash")
        arguments |= {"shell": True, "executable": bash}
    return subprocess.Popen(
        [sys.executable, "-I", "-S", KEEPER, json.dumps(arguments, ensure_ascii=False)],
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE if piped else subprocess.STDOUT,
        # Out of reach of a Ctrl+C in Jupyter's console, which the user may yet take back.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
