"""The release of llama.cpp that is fetched where `llama-server` is not installed."""

import platform
import shutil
import tarfile
import tempfile
import zipfile
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from ..translation import gettext
from .download import RemoteFile
from .errors import EmbeddedError

TAG = "b11146"
RELEASE_URL = f"https://github.com/ggml-org/llama.cpp/releases/download/{TAG}"
PROGRAM_NAMES = ("llama-server", "llama-server.exe")

# By system and processor: the end of the archive's name, its size and its SHA-256.
BUILDS = {
    ("Darwin", "arm64"): (
        "macos-arm64.tar.gz",
        11_189_714,
        "1ad3f9eff80edb9dbef4259ad564d1720612ef7eea48fa4afed0e54f5f3d5711",
    ),
    ("Darwin", "x86_64"): (
        "macos-x64.tar.gz",
        11_237_237,
        "305f0e3a17d2c01eb205cd0a62128357f1ec3b55329cb084d94e5ec0115d7a3b",
    ),
    ("Linux", "aarch64"): (
        "ubuntu-arm64.tar.gz",
        13_598_346,
        "4aeda6fe68831547e49b7fa87607383ca5352b3d72ca5f70d52ed265f58c131f",
    ),
    ("Linux", "x86_64"): (
        "ubuntu-x64.tar.gz",
        16_998_357,
        "c150306eb16b5ab696f76a8bdf810c35fd98a24e82158742e6fa28f420ff8410",
    ),
    ("Windows", "AMD64"): (
        "win-cpu-x64.zip",
        18_560_055,
        "14cf1303ca9ac3abd94816850532f9f9a69ac66fbaca3776fc6f9061c2fac1d1",
    ),
    ("Windows", "ARM64"): (
        "win-cpu-arm64.zip",
        12_034_624,
        "1727d241f3bf6d27360e984e851cf013928fd655bf89f8628e70da027f377b7d",
    ),
}


def pinned_build() -> RemoteFile:
    system, processor = platform.system(), platform.machine()
    if (system, processor) not in BUILDS:
        raise EmbeddedError(
            gettext(
                "No llama.cpp can be fetched for %1 %2. %3", system, processor, how_to_install()
            )
        )
    ending, size, sha256 = BUILDS[system, processor]
    return RemoteFile(f"{RELEASE_URL}/llama-{TAG}-bin-{ending}", size, sha256)


def program_in(folder: Path) -> Path | None:
    return next((path for name in PROGRAM_NAMES for path in folder.rglob(name)), None)


def unpack(archive: Path, folder: Path) -> None:
    """Turns an archive into a folder, whole or not at all."""
    try:
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            draft = Path(scratch, folder.name)
            (_unzip if archive.suffix == ".zip" else _untar)(archive, draft)
            if not program_in(draft):
                raise EmbeddedError(
                    gettext("%1 holds no llama-server. %2", archive.name, how_to_install())
                )
            shutil.rmtree(folder, ignore_errors=True)
            draft.replace(folder)
    except (tarfile.TarError, zipfile.BadZipFile) as error:
        raise EmbeddedError(gettext("%1 cannot be unpacked: %2", archive.name, error)) from error
    finally:
        archive.unlink()


def _unzip(archive: Path, folder: Path) -> None:
    with zipfile.ZipFile(archive) as content:
        _check_paths(content.namelist())
        content.extractall(folder)


def _untar(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as content:
        members = [member for member in content if not member.isdev()]
        _check_paths(path for member in members for path in (member.name, member.linkname))
        # The first releases of Python 3.10 and 3.11 have no filters.
        content.extraction_filter = getattr(tarfile, "data_filter", None)
        content.extractall(folder, members)


def _check_paths(paths: Iterable[str]) -> None:
    for path in paths:
        # The Windows form knows both separators, and drives.
        parsed = PureWindowsPath(path)
        if parsed.anchor or ".." in parsed.parts:
            raise EmbeddedError(
                gettext("The archive was refused: '%1' leads out of its folder.", path)
            )


def how_to_install() -> str:
    return gettext(
        "Install a current llama.cpp so that llama-server is on the Jupyter server's PATH, "
        "for example with 'brew install llama.cpp' or 'winget install llama.cpp', or by "
        "building it from https://github.com/ggml-org/llama.cpp."
    )
