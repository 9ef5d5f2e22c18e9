"""Tells which names Python cells define, read and change. Nothing is run.

The server parses them, because any request to a kernel shows it as busy and waits for its cells.
"""

import asyncio
from collections.abc import Callable

from jupyter_server.extension.application import ExtensionApp
from tornado.web import authenticated

from ..handler import Handler, RequestError, Route, authorized_to
from .names import names_in
from .shell import shell_use_in


class DataflowHandler(Handler):
    def initialize(self, read: Callable[[str], object]) -> None:
        self.read = read

    @authenticated
    @authorized_to("read")
    async def post(self) -> None:
        sources = self.json_object().get("sources")
        if not isinstance(sources, list) or not all(isinstance(one, str) for one in sources):
            raise RequestError(400, "The request needs 'sources', a list of texts.")
        self.reply(await asyncio.to_thread(lambda: [self.read(source) for source in sources]))


def routes(app: ExtensionApp) -> list[Route]:
    return [
        ("dataflow", DataflowHandler, {"read": names_in}),
        ("dataflow/shell", DataflowHandler, {"read": shell_use_in}),
    ]
