"""Outside agents, such as Claude Code, which the page drives over the Agent Client Protocol."""

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from ..models.discovery import ModelDiscovery
from ..models.profile import ID_PATTERN
from .catalogue import SidecellAgents
from .handlers import AgentHandler, FoundHandler, SocketHandler


def routes(app: ExtensionApp) -> list[Route]:
    shared: dict[str, object] = {"agents": SidecellAgents(parent=app.serverapp)}
    finds = ModelDiscovery(parent=app.serverapp).enabled
    return [
        ("agents", FoundHandler, shared | {"finds": finds}),
        (f"agents/({ID_PATTERN})", AgentHandler, shared),
        (f"agents/({ID_PATTERN})/socket", SocketHandler, shared),
    ]
