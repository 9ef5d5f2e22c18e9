"""The server extension: it gathers each part's routes under `/sidecell/`."""

from jupyter_server.extension.application import ExtensionApp
from traitlets import TraitError

from . import (
    admin,
    agents,
    background,
    dataflow,
    embedded,
    files,
    leases,
    mcp,
    models,
    outside,
    project,
    runs,
    tasks,
    verify,
)
from .admin.audit_log import Redact
from .handler import Route
from .kernel_sockets import send_without_delay

PARTS = (
    admin,
    models,
    embedded,
    agents,
    tasks,
    leases,
    runs,
    background,
    project,
    files,
    outside,
    mcp,
    dataflow,
    verify,
)


class SidecellExtension(ExtensionApp):
    name = "jupyterlab_sidecell"

    def initialize_handlers(self) -> None:
        try:
            routes = self._routes()
        except TraitError as error:
            message = f"Sidecell is off, because the server's configuration is faulty. {error}"
            self.log.error("%s", message)
            models.take_secret_variables()
            routes = admin.refusing_routes(message)
        for pattern, handler, arguments in routes:
            self.handlers.append((f"/sidecell/{pattern}", handler, arguments))

    def _routes(self) -> list[Route]:
        assert self.serverapp
        settings = self.serverapp.web_app.settings

        async def redactor() -> Redact:
            return (await models.known_keys(settings)).redact

        admin.install(self.serverapp, redactor)
        send_without_delay(settings)
        return [route for part in PARTS for route in part.routes(self)]
