"""Keeps the output of the agent's running code, which a kernel only sends to whoever is there."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from .handlers import KernelHandler, RunHandler
from .keeper import Keeper


def routes(app: ExtensionApp) -> list[Route]:
    assert app.serverapp is not None
    keeper = app.serverapp.web_app.settings["sidecell_runs"] = Keeper(app.serverapp)
    arguments: dict[str, object] = {"keeper": keeper}
    return [("runs", RunHandler, arguments), ("runs/kernel", KernelHandler, arguments)]
