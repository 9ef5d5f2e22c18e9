"""Knows who has a notebook open, and lets one writer at a time drive it."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from .register import Register
from .socket import LeaseSocket


def routes(app: ExtensionApp) -> list[Route]:
    assert app.serverapp is not None
    register = Register(app.serverapp.web_app.settings)
    return [("leases", LeaseSocket, {"register": register, "connected": {}})]
