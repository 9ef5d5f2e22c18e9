"""Sidecell's companion: the few things that its page cannot do for itself."""


def _jupyter_labextension_paths() -> list[dict[str, str]]:
    return [{"src": "labextension", "dest": "jupyterlab-sidecell"}]


def _jupyter_server_extension_points() -> list[dict[str, object]]:
    # Importing the server takes a second, for which the `sidecell` command must not wait.
    from .extension import SidecellExtension

    return [{"module": "jupyterlab_sidecell", "app": SidecellExtension}]
