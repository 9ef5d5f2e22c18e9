"""Stores task logs as they grow."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from .handlers import BlobHandler, BlobsHandler, LogHandler, RootsHandler, TasksHandler
from .store import TaskStore

TASK = r"tasks/([0-9a-f]{1,64})"


def routes(app: ExtensionApp) -> list[Route]:
    assert app.serverapp is not None
    arguments: dict[str, object] = {"store": TaskStore(app.serverapp.root_dir)}
    return [
        ("tasks", TasksHandler, arguments),
        (TASK, LogHandler, arguments),
        (f"{TASK}/roots", RootsHandler, arguments),
        (f"{TASK}/blobs", BlobsHandler, arguments),
        (f"{TASK}/blobs/([0-9a-f]{{64}})", BlobHandler, arguments),
    ]
