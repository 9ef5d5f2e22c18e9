"""What is on disk: the program, the downloaded model and the user's choice. Call in a thread."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path

from ..replacing import replace_privately
from ..storage import private_folder
from ..translation import gettext
from .config import EmbeddedModel
from .download import parts_of
from .errors import EmbeddedError
from .hub import MODEL_FILE
from .release import TAG, program_in

VERSION = 1
GGUF_MARK = b"GGUF"


@dataclass(frozen=True)
class Launch:
    command: tuple[str, ...]
    model: Path


def folder() -> Path:
    return private_folder("embedded")


def release_folder() -> Path:
    return folder() / f"llama-{TAG}"


def default_model() -> Path:
    return folder() / MODEL_FILE


def downloaded_size() -> int:
    """How much of the default model is on disk."""
    return sum(path.stat().st_size for path in _download_files())


def remove_download() -> None:
    for path in _download_files():
        path.unlink()


def _download_files() -> list[Path]:
    model = default_model()
    return [model] if model.exists() else parts_of(model)


def find_command(config: EmbeddedModel) -> tuple[str, ...] | None:
    name, *options = config.server_command or ["llama-server"]
    installed = shutil.which(name)
    if config.server_command and not installed:
        raise EmbeddedError(
            gettext("EmbeddedModel.server_command names '%1', which cannot be run.", name)
        )
    program = installed or program_in(release_folder())
    return (str(Path(program).absolute()), *options) if program else None


def launch_for(config: EmbeddedModel, model: Path | None) -> Launch:
    if not model:
        raise EmbeddedError(
            gettext("The embedded model is not set up. Add it in the model settings.")
        )
    model_size(model)
    command = find_command(config)
    if not command:
        raise EmbeddedError(
            gettext(
                "llama-server is no longer there. Add the embedded model again in the model "
                "settings."
            )
        )
    return Launch(command, model)


def model_size(model: Path) -> int:
    """Refuses anything but a GGUF file."""
    if not model.is_file():
        raise EmbeddedError(
            gettext("There is no model file at %1. Choose one in the model settings.", model)
        )
    with model.open("rb") as file:
        if file.read(len(GGUF_MARK)) != GGUF_MARK:
            raise EmbeddedError(
                gettext("%1 is not a GGUF file, the only kind that llama.cpp runs.", model)
            )
    return model.stat().st_size


def chosen_model() -> Path | None:
    """An unreadable choice counts as none: it takes one click to make it again."""
    try:
        choice = json.loads((folder() / "choice.json").read_bytes())
        return Path(choice["model"]) if choice["version"] == VERSION else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def choose_model(model: Path) -> None:
    choice = {"version": VERSION, "model": str(model)}
    replace_privately(folder() / "choice.json", json.dumps(choice).encode())
