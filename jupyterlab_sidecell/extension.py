"""The server extension: it gathers each part's routes under `/sidecell/`."""

from jupyter_server.extension.application import ExtensionApp

from . import dataflow, embedded, files, models, outside, project, tasks, verify


class SidecellExtension(ExtensionApp):
    name = "jupyterlab_sidecell"

    def initialize_handlers(self) -> None:
        for part in (models, embedded, tasks, project, files, outside, dataflow, verify):
            for pattern, handler, arguments in part.routes(self):
                self.handlers.append((f"/sidecell/{pattern}", handler, arguments))
