"""Knows who has a notebook open, and lets one writer at a time drive it."""

from collections.abc import Mapping
from typing import Any

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from .register import Register
from .socket import LeaseSocket

_SETTING = "sidecell_leases"


def register_of(settings: Mapping[str, Any]) -> Register:
    register: Register = settings[_SETTING]
    return register


def routes(app: ExtensionApp) -> list[Route]:
    assert app.serverapp is not None
    settings = app.serverapp.web_app.settings
    register = settings[_SETTING] = Register(settings)
    return [("leases", LeaseSocket, {"register": register, "connected": {}})]
