"""Starts programs that cannot outlive Jupyter.

Callers tend the pipes with threads, because on Windows Jupyter's event loop cannot.
"""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from . import windows

KEEPER = Path(__file__).with_name("keeper.py")


def start(
    command: str | Sequence[str], folder: Path, environment: dict[str, str], *, piped: bool = False
) -> subprocess.Popen[bytes]:
    """Closing the result's `stdin` ends the program and all that it has started.

    A text is a command for the shell. A `piped` program reads what is written to `stdin`, and its
    errors come apart from its output. Death by a signal gives the code that a shell would give.
    """
    stdin = subprocess.PIPE if piped else subprocess.DEVNULL
    arguments = popen_arguments(command, environment, sys.platform) | {"stdin": stdin}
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


def popen_arguments(
    command: str | Sequence[str], environment: dict[str, str], platform: str
) -> dict[str, object]:
    if isinstance(command, str):
        if platform == "win32":
            return {"args": windows.shell_line(command), "shell": True}
        return {"args": command, "shell": True, "executable": shutil.which("bash")}
    if platform == "win32" and windows.is_batch_file(command[0]):
        return {"args": windows.batch_line(environment.get("COMSPEC", "cmd.exe"), command)}
    return {"args": command}
