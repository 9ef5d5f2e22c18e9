"""MCP servers: their configuration, their secrets, and the page's way to them."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from . import handlers, sign_in_handlers
from .calls import CallHandler, CallsHandler
from .connection import ConnectionHandler


def routes(app: ExtensionApp) -> list[Route]:
    calls: dict[str, object] = {"waiting": {}}
    attempts: dict[str, object] = {"attempts": {}}
    return [
        ("mcp/calls", CallsHandler, calls),
        ("mcp/calls/([^/]+)", CallHandler, calls),
        ("mcp/program", handlers.ProgramHandler, {}),
        ("mcp/servers", handlers.ServersHandler, {}),
        ("mcp/acceptance", handlers.AcceptanceHandler, {}),
        ("mcp/choices", handlers.ChoicesHandler, {}),
        ("mcp/playwright", handlers.PlaywrightHandler, {}),
        ("mcp/files/(user|project)/(.+)", handlers.FileHandler, {}),
        ("mcp/sign-in", sign_in_handlers.BeginHandler, attempts),
        ("mcp/sign-in/([^/]+)", sign_in_handlers.StepHandler, attempts),
        ("mcp/callback", sign_in_handlers.CallbackHandler, attempts),
        ("mcp/sign-out", sign_in_handlers.SignOutHandler, attempts),
        ("mcp/socket", ConnectionHandler, {}),
    ]
