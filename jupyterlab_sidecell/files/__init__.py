from jupyter_server.extension.application import ExtensionApp

from ..handler import Route


def routes(app: ExtensionApp) -> list[Route]:
    return []
