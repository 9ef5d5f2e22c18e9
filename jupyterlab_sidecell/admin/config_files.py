"""Detects config files that fail to load, because Jupyter skips them and so drops a policy."""

import os
from itertools import product
from pathlib import Path

from jupyter_server.serverapp import ServerApp
from traitlets import TraitError
from traitlets.config.loader import JSONFileConfigLoader, PyFileConfigLoader

NAMES = ("jupyter_config", "jupyter_server_config", "jupyter_lab_config")
LOADERS = {".py": PyFileConfigLoader, ".json": JSONFileConfigLoader}


def check_config_files(server: ServerApp) -> None:
    """Raises `TraitError` if a file that may hold a policy cannot be loaded."""
    files = [
        Path(folder, name + suffix)
        for folder, name, suffix in product(server.config_file_paths, NAMES, LOADERS)
    ]
    for file in [*files, Path(server.config_file)]:
        # Unlike `Path.is_file`, this does not raise for a folder that cannot be entered.
        exists = os.path.isfile(file)  # noqa: PTH113
        if exists and str(file.absolute()) not in server.loaded_config_files:
            _check(file)


def _check(file: Path) -> None:
    try:
        if b"SidecellPolicy" in file.read_bytes():
            LOADERS.get(file.suffix, PyFileConfigLoader)(str(file.absolute())).load_config()
    except Exception as error:
        # The error's own text is left out, because it may quote a line that holds a key.
        raise TraitError(
            f"{file} could not be loaded ({type(error).__name__}). The server's log says more."
        ) from error
