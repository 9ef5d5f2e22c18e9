"""Carries an outside agent's tool call from `sidecell mcp` to the page that has its notebook.

The page learns of a call by a claim of the kind `call`, which lasts as long as the caller waits.
"""

import asyncio
import secrets
from pathlib import Path
from typing import Any, NamedTuple

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..admin import audit, policy_of
from ..handler import MB, Handler, RequestError, authorized_to
from ..leases import register_of
from ..leases.claim import Claim, file_of
from ..models.lookup import at

HEARTBEAT_SECONDS = 5
PAGE_GONE = (
    "The notebook was closed or renamed, or its page was, before the call ended. "
    "Read the notebook before you repeat the call."
)


Answer = asyncio.Future[dict[str, object]]


class WaitingCall(NamedTuple):
    request: dict[str, object]
    answer: Answer


def sidebar_sessions(settings: dict[str, Any]) -> list[str]:
    """Those of the agents that run for the sidebar, which the policy has allowed by name."""
    sessions: list[str] = settings.setdefault("sidecell_sidebar_sessions", [])
    return sessions


def _settle(answer: Answer, value: dict[str, object]) -> None:
    if not answer.done():
        answer.set_result(value)


class CallsHandler(Handler):
    """The caller's side."""

    def initialize(self, waiting: dict[str, WaitingCall]) -> None:
        self._waiting = waiting
        self._register = register_of(self.settings)
        self._answer: Answer = asyncio.Future()

    @authenticated
    @authorized
    @authorized_to("read", "contents")
    async def get(self) -> None:
        """The notebooks that are open in a page."""
        policy_of(self.settings).require_mcp_server()
        root = Path(file_of(self.settings, ""))
        files = {Path(it.file) for it in self._register.granted if it.kind == "open"}
        self.reply(sorted(it.relative_to(root).as_posix() for it in files if root in it.parents))

    @authenticated
    @authorized_to("execute")
    @authorized_to("execute", "kernels")
    @authorized_to("write", "contents")
    async def post(self) -> None:
        """Answers with the page's `result` or a `fault`, or with neither if no page has it open."""
        if self._agent("session") not in sidebar_sessions(self.settings):
            policy_of(self.settings).require_mcp_server()
        notebook, name = self.text_field("notebook"), self.text_field("name")
        file = file_of(self.settings, notebook)
        await audit(self, "agent", agent=self._agent("name"), notebook=notebook, name=name)
        page = self._page_with(file)
        if not page:
            self.reply({})
        elif not self._answer.done():
            self.start_stream("application/json")
            self.reply(await self._hand_to(page))

    def on_connection_close(self) -> None:
        _settle(self._answer, {})
        super().on_connection_close()

    def _agent(self, field: str) -> object:
        return at(self.json_object(), "agent", field)

    def _page_with(self, file: str) -> Claim | None:
        """The page that is driving the notebook, or else the first that opened it."""
        claims = [it for it in self._register.granted if it.file == file and it.host == "page"]
        drivers = {it.holder for it in claims if it.kind == "drive"}
        pages = [it for it in claims if it.kind == "open"]
        return min(pages, key=lambda it: it.holder not in drivers, default=None)

    async def _hand_to(self, page: Claim) -> dict[str, object]:
        call_id = f"{page.holder}.{secrets.token_hex(16)}"
        call = self._waiting[call_id] = WaitingCall(self.json_object(), self._answer)

        def watch(claims: list[Claim]) -> None:
            if page not in claims:
                _settle(call.answer, {"fault": PAGE_GONE})

        self._register.listeners.add(watch)
        self._register.declare(call_id, [Claim(page.file, "call", call_id, "command")])
        try:
            while not call.answer.done():
                # Keeps proxies from closing the connection while the user decides.
                self.write("\n")
                self.flush()
                await asyncio.wait([call.answer], timeout=HEARTBEAT_SECONDS)
            return call.answer.result()
        finally:
            del self._waiting[call_id]
            self._register.listeners.discard(watch)
            self._register.declare(call_id, [])


class CallHandler(Handler):
    """The page's side."""

    largest_body = 32 * MB

    def initialize(self, waiting: dict[str, WaitingCall]) -> None:
        self._waiting = waiting

    @authenticated
    @authorized
    async def get(self, call_id: str) -> None:
        self.reply(self._find(call_id).request)

    @authenticated
    @authorized
    async def put(self, call_id: str) -> None:
        _settle(self._find(call_id).answer, {"result": self.json_object()})
        self.reply({})

    def _find(self, call_id: str) -> WaitingCall:
        if call_id not in self._waiting:
            raise RequestError(404, "Nobody waits for this call any more.")
        return self._waiting[call_id]
