"""Forwards a page's model request to a profile's endpoint, adding the key."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import httpx
from jupyter_server.auth.decorator import authorized
from tornado.iostream import StreamClosedError
from tornado.web import authenticated

from ..handler import RequestError
from .client import describe, fault_kind, new_client
from .handlers import ModelsHandler
from .keys import KnownKeys

MODEL_ROUTES = "chat/completions"
"""A pattern for all that may follow a profile's base URL."""

LARGEST_REQUEST = 32 * 1024 * 1024
SOURCE_HEADER = "X-Sidecell-Relay"
PASSED_HEADERS = ("Retry-After", "Retry-After-Ms")
EVENT_STREAM = "text/event-stream"


class RelayHandler(ModelsHandler):
    _forwarding: asyncio.Task[None] | None = None
    _page_has_left = False

    @authenticated
    @authorized
    async def post(self, profile_id: str, route: str) -> None:
        if len(self.request.body) > LARGEST_REQUEST:
            raise RequestError(413, "A request to a model may be 32 MB at most.")
        self._forwarding = asyncio.create_task(self._forward(profile_id, route))
        if self._page_has_left:
            self._forwarding.cancel()
        with contextlib.suppress(asyncio.CancelledError, StreamClosedError):
            await self._forwarding

    def on_connection_close(self) -> None:
        # Leaving the upstream response closes its connection, which stops the model.
        self._page_has_left = True
        if self._forwarding:
            self._forwarding.cancel()
        super().on_connection_close()

    async def _forward(self, profile_id: str, route: str) -> None:
        profile = await self.in_thread(self.store.get, profile_id)
        keys = await self.in_thread(self.store.known_keys)
        url = f"{profile.base_url}/{route}"
        headers = profile.headers | {"Content-Type": "application/json"}
        try:
            async with (
                await new_client() as client,
                client.stream("POST", url, headers=headers, content=self.request.body) as response,
            ):
                await self._pass_on(response, keys)
        except httpx.HTTPError as error:
            self.set_status(502)
            self.set_header(SOURCE_HEADER, fault_kind(error))
            self.reply({"message": keys.redact(describe(error))})

    async def _pass_on(self, response: httpx.Response, keys: KnownKeys) -> None:
        # Whatever the endpoint calls its answer, it must never be served as a page of Jupyter's.
        declared = response.headers.get("Content-Type", "")
        whole = "json" in declared or "html" in declared
        self.set_status(response.status_code)
        self.set_header("Content-Type", "application/json" if whole else EVENT_STREAM)
        self.set_header(SOURCE_HEADER, "endpoint")
        self.set_header("Cache-Control", "no-cache, no-transform")
        self.set_header("X-Accel-Buffering", "no")
        for name in PASSED_HEADERS:
            if name in response.headers:
                self.set_header(name, response.headers[name])
        await self.flush()
        # The page sees a broken stream as a reply without an end, and tries again.
        with contextlib.suppress(httpx.HTTPError):
            async for lines in _whole_lines(response):
                self.write(keys.redact(lines.decode(errors="replace")))
                await self.flush()


async def _whole_lines(response: httpx.Response) -> AsyncIterator[bytes]:
    """The body in pieces that end with a line, so that no key is split between two of them."""
    held = bytearray()
    async for chunk in response.aiter_bytes():
        lines, line_end, rest = chunk.rpartition(b"\n")
        if line_end:
            yield bytes(held + lines + line_end)
            held.clear()
        held += rest
    yield bytes(held)
