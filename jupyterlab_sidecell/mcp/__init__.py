"""MCP servers: their configuration, their secrets, and the page's way to them."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from . import handlers
from .calls import CallHandler, CallsHandler
from .connection import ConnectionHandler


def routes(app: ExtensionApp) -> list[Route]:
    calls: dict[str, object] = {"waiting": {}}
    return [
        ("mcp/calls", CallsHandler, calls),
        ("mcp/calls/([^/]+)", CallHandler, calls),
        ("mcp/servers", handlers.ServersHandler, {}),
        ("mcp/acceptance", handlers.AcceptanceHandler, {}),
        ("mcp/choices", handlers.ChoicesHandler, {}),
        ("mcp/playwright", handlers.PlaywrightHandler, {}),
        ("mcp/files/(user|project)/(.+)", handlers.FileHandler, {}),
        ("mcp/socket", ConnectionHandler, {}),
    ]
