"""MCP servers: their configuration, their secrets, and the page's way to them."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from . import handlers
from .connection import ConnectionHandler


def routes(app: ExtensionApp) -> list[Route]:
    return [
        ("mcp/servers", handlers.ServersHandler, {}),
        ("mcp/acceptance", handlers.AcceptanceHandler, {}),
        ("mcp/choices", handlers.ChoicesHandler, {}),
        ("mcp/playwright", handlers.PlaywrightHandler, {}),
        ("mcp/files/(user|project)/(.+)", handlers.FileHandler, {}),
        ("mcp/socket", ConnectionHandler, {}),
    ]
