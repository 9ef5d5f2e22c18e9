"""The environment of a command: the kernel's own, so that what is installed can be imported."""

import os
import re
import shutil
import socket
import sys
from dataclasses import dataclass
from pathlib import Path
from string import Template

from jupyter_client.kernelspec import KernelSpec

UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "NO_COLOR": "1",
    "PIP_NO_INPUT": "1",
    "PYTHONIOENCODING": "utf-8",
    "PYTHONUNBUFFERED": "1",
    "TERM": "dumb",
}
# Jupyter starts a kernelspec that names one of these with the server's own Python.
OWN_PYTHON = ("python", "python3", f"python3.{sys.version_info.minor}")
INTERPRETER = re.compile(r"(python[\d.]*|pypy[\d.]*|R)(\.exe)?")
INSTALLS = re.compile(r"\b(pip\d?|conda|mamba|micromamba|uv|install\.packages)\b")
USE_A_CELL = "To install a package for the notebook, run %pip install in a cell."


@dataclass(frozen=True)
class KernelFacts:
    spec: KernelSpec | None
    behind_gateway: bool
    executable: str | None = None
    """As the kernel itself reports it, like `host`."""
    host: str | None = None

    def is_remote(self) -> bool:
        if self.behind_gateway or self.host not in (None, socket.gethostname()):
            return True
        return self.executable is not None and not Path(self.executable).is_file()


def prepare(
    command: str, kernel: KernelFacts, base: dict[str, str]
) -> tuple[dict[str, str], str | None]:
    """The variables for a command, and a warning if it may miss the kernel's environment."""
    variables = dict(base)
    if kernel.is_remote():
        warning = f"This ran on the Jupyter server, but the kernel runs elsewhere. {USE_A_CELL}"
    else:
        for name, value in (kernel.spec.env if kernel.spec else {}).items():
            variables[name] = Template(value).safe_substitute(base)
        warning = None
        if interpreter := _interpreter(kernel, variables):
            _activate(interpreter, variables)
        elif INSTALLS.search(command):
            warning = f"The kernel's environment was not found and may differ. {USE_A_CELL}"
    return variables | UNATTENDED, warning


def _interpreter(kernel: KernelFacts, variables: dict[str, str]) -> Path | None:
    if kernel.executable:
        return Path(kernel.executable)
    program = kernel.spec.argv[0] if kernel.spec and kernel.spec.argv else ""
    if program in OWN_PYTHON:
        return Path(sys.executable)
    # Links stay unresolved: that of a virtual environment leads out of it.
    found = shutil.which(program, path=variables.get("PATH"))
    return Path(found) if found and INTERPRETER.fullmatch(Path(found).name) else None


def _activate(interpreter: Path, variables: dict[str, str]) -> None:
    folder = interpreter.parent
    folders = [str(path) for path in (folder, folder / "Scripts") if path.is_dir()]
    variables["PATH"] = os.pathsep.join([*folders, variables.get("PATH", os.defpath)])
    # uv and conda go by these, not by PATH.
    for name, mark in (("VIRTUAL_ENV", "pyvenv.cfg"), ("CONDA_PREFIX", "conda-meta")):
        variables.pop(name, None)
        for prefix in (folder.parent, folder):
            if (prefix / mark).exists():
                variables[name] = str(prefix)
    own = os.pathsep.join(folders)
    has_pip = all(shutil.which(program, path=own) for program in ("pip", "python"))
    if interpreter.name.startswith("py") and not has_pip:
        # Another environment's pip will be found, and must not install into its own.
        variables["PIP_PYTHON"] = str(interpreter)
