"""Sidecell's companion: the few things that its page cannot do for itself."""

from .extension import SidecellExtension


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "jupyterlab-sidecell"}]


def _jupyter_server_extension_points() -> list[dict[str, object]]:
    return [{"module": "jupyterlab_sidecell", "app": SidecellExtension}]
