"""Finds Sidecell's settings where JupyterLab keeps them, without importing it, which is slow."""

import os
import sys
from pathlib import Path

from jupyter_core.paths import jupyter_config_dir, jupyter_config_path


def stored_settings() -> dict[str, object]:
    """The files' texts, which are JSON5. Later overrides win, and the user's own file over all."""
    application = Path(os.environ.get("JUPYTERLAB_DIR") or Path(sys.prefix, "share/jupyter/lab"))
    overrides = [
        *sorted(application.glob("settings/overrides.d/*.json*")),
        *sorted(application.glob("settings/overrides.json*"))[:1],
        *(
            Path(folder, "labconfig/default_setting_overrides.json")
            for folder in reversed(jupyter_config_path())
        ),
    ]
    own = os.environ.get("JUPYTERLAB_SETTINGS_DIR") or Path(
        jupyter_config_dir(), "lab/user-settings"
    )
    return {
        "overrides": [_read(file) for file in overrides],
        "user": _read(Path(own, "jupyterlab-sidecell/plugin.jupyterlab-settings")),
    }


def _read(file: Path) -> dict[str, str]:
    text = file.read_text("utf-8-sig", errors="replace") if os.path.isfile(file) else ""  # noqa: PTH113
    return {"path": str(file), "text": text}
