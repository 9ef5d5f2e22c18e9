"""A holder's connection. Its claims last only as long as that, however a page or a process ends.

The holder sends `{n, claims}` with all that it wants. It is sent the last `n` with everyone's
claims on those notebooks, in answer and whenever they change. `kept` lists the notebooks that had
a kept run at its last `n`, so that a page need not ask about each one that it opens.
"""

import json
from contextlib import suppress

from jupyter_server.auth.decorator import ws_authenticated
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.base.websocket import WebSocketMixin
from tornado.websocket import WebSocketClosedError, WebSocketHandler

from ..handler import MB, RequestError, authorized_to
from .claim import Claim, file_of
from .register import Register

MALFORMED = 1007


class LeaseSocket(WebSocketMixin, WebSocketHandler, JupyterHandler):
    auth_resource = "sidecell"
    max_message_size = MB

    def initialize(self, register: Register, connected: dict[str, "LeaseSocket"]) -> None:
        self._register = register
        self._connected = connected
        self._files: dict[str, str] = {}
        self._kept: list[str] = []
        self._number = 0
        self._told = ""

    @ws_authenticated
    @authorized_to("write")
    async def get(self) -> None:
        self._holder = self.get_query_argument("holder")
        self._host = self.get_query_argument("host")
        await super().get()

    def open(self) -> None:
        super().open()
        self.set_nodelay(True)
        # A holder can notice that its connection has broken long before the server does.
        self._connected[self._holder] = self
        self._register.listeners.add(self._tell)

    def on_message(self, message: str | bytes) -> None:
        try:
            frame = json.loads(message)
            wanted = [(it["notebook"], str(it["kind"]), it.get("task")) for it in frame["claims"]]
            self._files = {notebook: file_of(self.settings, notebook) for notebook, *_ in wanted}
            self._number = int(frame["n"])
        except (AttributeError, LookupError, RecursionError, RequestError, TypeError, ValueError):
            self.close(
                MALFORMED, "Each claim needs a kind, and a notebook below the server's root."
            )
            return
        keeper = self.settings["sidecell_runs"]
        self._kept = [notebook for notebook, file in self._files.items() if keeper.has(file)]
        claims = [
            Claim(self._files[path], kind, self._holder, self._host, task and str(task))
            for path, kind, task in wanted
        ]
        self._register.declare(self._holder, claims)

    def on_close(self) -> None:
        self._register.listeners.discard(self._tell)
        if self._connected.get(self._holder) is self:
            del self._connected[self._holder]
            self._register.declare(self._holder, [])

    def _tell(self, claims: list[Claim]) -> None:
        relevant = [
            {
                "notebook": notebook,
                "kind": it.kind,
                "holder": it.holder,
                "host": it.host,
                "task": it.task,
            }
            for notebook, file in self._files.items()
            for it in claims
            if it.file == file
        ]
        frame = json.dumps({"n": self._number, "claims": relevant, "kept": self._kept})
        if frame != self._told:
            self._told = frame
            with suppress(WebSocketClosedError):
                self.write_message(frame)
