"""Forwards a page's model request to a profile's endpoint, adding the key.

The page gets an event stream at once, so that heartbeats can keep a proxy from dropping it while
the model is silent. Its events are `{status, headers}` and then any number of `{text}`, which make
up the endpoint's response, and `{fault, message}` if the way there fails.
"""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator

import httpx
from tornado.web import authenticated

from ..admin import audit, policy_of
from ..handler import MB, RequestError, authorized_to
from ..translation import gettext
from .client import KeptClient, describe, fault_kind
from .handlers import ModelsHandler
from .keys import KnownKeys
from .profile import Profile
from .store import ProfileStore

MODEL_ROUTES = "chat/completions|responses|messages|api/chat"
"""A pattern for all that may follow a profile's base URL, or for Ollama its server's."""

HEARTBEAT_SECONDS = 2.0
PASSED_HEADERS = ("content-type", "retry-after", "retry-after-ms")


class RelayHandler(ModelsHandler):
    largest_body = 32 * MB
    _forwarding: asyncio.Task[None] | None = None
    _page_has_left = False

    def initialize(self, store: ProfileStore, client: KeptClient) -> None:  # type: ignore[override]
        super().initialize(store)
        self._client = client

    @authenticated
    @authorized_to("execute")
    async def post(self, profile_id: str, route: str) -> None:
        store = self.store
        profile, keys = await self.in_thread(lambda: (store.get(profile_id), store.known_keys()))
        await self._admit(profile, route)
        if self._page_has_left:
            return
        self.start_stream("text/event-stream")
        self._forwarding = forwarding = asyncio.create_task(self._forward(profile, route, keys))
        while not forwarding.done():
            self.write(":\n\n")
            self.flush()
            await asyncio.wait([forwarding], timeout=HEARTBEAT_SECONDS)
        with contextlib.suppress(asyncio.CancelledError):
            await forwarding

    def on_connection_close(self) -> None:
        # Leaving the upstream response closes its connection, which stops the model.
        self._page_has_left = True
        if self._forwarding:
            self._forwarding.cancel()
        super().on_connection_close()

    async def _admit(self, profile: Profile, route: str) -> None:
        policy, request = policy_of(self.settings), self.json_object()
        model = request.get("model")
        if profile.provided and model != profile.model:
            raise policy.refusal(
                gettext("Your administrator provides this profile for %1.", profile.model)
            )
        await audit(
            self,
            "model",
            profile=profile.id,
            url=_url(profile, route),
            model=model if isinstance(model, str) else None,
            bytes=len(self.body),
            **({"body": request} if policy.audit_bodies else {}),
        )

    async def _forward(self, profile: Profile, route: str, keys: KnownKeys) -> None:
        url = _url(profile, route)
        headers = profile.headers | {"content-type": "application/json"}
        body = bytes(self.body)
        try:
            client = await self._client.get()
            async with client.stream("POST", url, headers=headers, content=body) as response:
                passed = {
                    name: keys.redact(value)
                    for name, value in response.headers.items()
                    if name in PASSED_HEADERS
                }
                self._send(status=response.status_code, headers=passed)
                async for lines in _whole_lines(response):
                    self._send(text=keys.redact(lines.decode(errors="replace")))
        except httpx.HTTPError as error:
            self._send(fault=fault_kind(error), message=keys.redact(describe(error)))
        except RequestError as error:
            # From an endpoint that the companion provides itself.
            self._send(fault="refused", message=keys.redact(error.message))

    def _send(self, **event: object) -> None:
        self.write(f"data: {json.dumps(event)}\n\n")
        # Tornado settles only the latest flush, so one that is awaited could wait for ever.
        self.flush()


def _url(profile: Profile, route: str) -> str:
    return f"{profile.server_url if route.startswith('api/') else profile.base_url}/{route}"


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
