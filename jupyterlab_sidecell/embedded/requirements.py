"""What llama.cpp's own builds need from the system, and what to say when it is not there."""

import re
import shutil
import sys
from pathlib import Path

from ..translation import gettext
from .release import how_to_install

OPENMP = "libgomp.so.1"

# Windows ends a program with these when a library is missing, lacks a function, or is too old.
RUNTIME_FAULTS = (0xC0000135, 0xC0000139, 0xC0000005)
BLOCKED_BY_POLICY = 0xC0E90002


def supply_openmp(program: Path) -> None:
    """Jupyter's container images have this library only in the Python environment.

    The build looks for libraries in its own folder first.
    """
    own, environments = program.with_name(OPENMP), Path(sys.prefix, "lib", OPENMP)
    if environments.exists() and not own.exists():
        shutil.copy(environments, own)


def missing_requirement(output: str, code: int) -> str | None:
    """Why the program ended before it could print its version, if that is known."""
    if needed := re.search(r"version .(GLIBC|GLIBCXX|CXXABI)_([\d.]+). not found", output):
        library = "glibc" if needed[1] == "GLIBC" else f"libstdc++ with {needed[1]}"
        return gettext(
            "It needs %1 %2, and this system's is older. %3", library, needed[2], how_to_install()
        )
    if OPENMP in output:
        return gettext(
            "It needs %1, from the package libgomp1 (apt) or libgomp (conda, dnf).", OPENMP
        )
    if library_name := re.search(r"loading shared libraries: ([^\s:]+)", output):
        return gettext("It needs the library %1, which is not installed.", library_name[1])
    if code == BLOCKED_BY_POLICY or "WinError 4551" in output:
        return gettext(
            "Smart App Control, or another policy of Windows, blocks it as an unsigned program."
        )
    if code in RUNTIME_FAULTS:
        return gettext("It most likely needs the current Microsoft Visual C++ Redistributable.")
    return None
