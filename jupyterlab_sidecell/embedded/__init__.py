"""A small model that the companion runs itself with llama.cpp, for people with no other."""

from pathlib import Path

from jupyter_server.extension.application import ExtensionApp

from ..handler import Route
from ..models import known_keys
from ..models.client import OWN_ENDPOINTS
from .config import EmbeddedModel
from .endpoint import ORIGIN, Endpoint
from .handlers import DownloadHandler, InstallerHandler
from .installer import Installer
from .server import LlamaServer


def routes(app: ExtensionApp) -> list[Route]:
    assert app.serverapp
    settings = app.serverapp.web_app.settings

    async def environment() -> dict[str, str]:
        return (await known_keys(settings)).environment()

    config = EmbeddedModel(parent=app.serverapp)
    server = LlamaServer(config, environment)
    OWN_ENDPOINTS[ORIGIN] = Endpoint(config, server)
    shared: dict[str, object] = {
        "installer": Installer(config, server, Path(app.serverapp.root_dir))
    }
    return [("embedded", InstallerHandler, shared), ("embedded/download", DownloadHandler, shared)]
