"""What lies beyond the notebook and its files: shell commands and the web."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from .addresses import SidecellWeb
from .command import CommandHandler
from .page import PageHandler


def routes(app: ExtensionApp) -> list[Route]:
    return [
        ("outside/command", CommandHandler, {}),
        ("outside/page", PageHandler, {"web": SidecellWeb(parent=app)}),
    ]
