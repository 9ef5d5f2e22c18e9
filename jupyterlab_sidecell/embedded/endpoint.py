"""Gives the embedded model a fixed address, so that an ordinary profile can name it.

The address exists only for the companion's own clients. The real port and key stay in here.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack

import httpx

from ..models.client import new_client
from ..translation import gettext
from . import library
from .config import EmbeddedModel
from .errors import EmbeddedError
from .gguf import read_header
from .server import Instance, LlamaServer

ORIGIN = "http://embedded.localhost"
BASE_URL = f"{ORIGIN}/v1"


class Endpoint(httpx.AsyncBaseTransport):
    def __init__(self, config: EmbeddedModel, server: LlamaServer) -> None:
        self._config = config
        self._server = server
        self._untold_crash: EmbeddedError | None = None

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        self._config.check_enabled()
        if request.method == "GET":
            return await self._describe(request.url.path)
        crash, self._untold_crash = self._untold_crash, None
        if crash:
            raise crash
        async with AsyncExitStack() as held:
            instance = await held.enter_async_context(self._server.use(await self._launch()))
            client = await held.enter_async_context(await new_client())
            try:
                response = await client.send(_readdressed(request, instance), stream=True)
            except httpx.TransportError as error:
                raise await instance.crash() or error from None
            held.push_async_callback(response.aclose)
            body = _Body(self._chunks(response, instance), held.pop_all())
        return httpx.Response(response.status_code, headers=response.headers, stream=body)

    async def _describe(self, path: str) -> httpx.Response:
        """Answers for the server, so that a look at the settings does not load gigabytes."""
        if path != "/v1/models":
            return httpx.Response(404)
        model = await asyncio.to_thread(library.chosen_model)
        if not model:
            return httpx.Response(200, json={"data": []})
        header = await asyncio.to_thread(read_header, model)
        entry = {
            "id": model.stem,
            "context_length": self._config.context_window,
            "meta": {"n_params": header.parameters},
            "capabilities": {"function_calling": header.calls_tools},
        }
        return httpx.Response(200, json={"data": [entry]})

    async def _launch(self) -> library.Launch:
        try:
            model = await asyncio.to_thread(library.chosen_model)
            return await asyncio.to_thread(library.launch_for, self._config, model)
        except OSError as error:
            raise EmbeddedError(gettext("The embedded model cannot be read: %1", error)) from error

    async def _chunks(self, response: httpx.Response, instance: Instance) -> AsyncIterator[bytes]:
        try:
            async for chunk in response.aiter_raw():
                yield chunk
        except httpx.TransportError:
            # Too late for a status. The page asks again after a broken reply, and is told then.
            self._untold_crash = await instance.crash()
            raise


class _Body(httpx.AsyncByteStream):
    """A reply that keeps the server in use until it is closed."""

    def __init__(self, chunks: AsyncIterator[bytes], held: AsyncExitStack) -> None:
        self._chunks = chunks
        self._held = held

    def __aiter__(self) -> AsyncIterator[bytes]:
        return self._chunks

    async def aclose(self) -> None:
        await self._held.aclose()


def _readdressed(request: httpx.Request, instance: Instance) -> httpx.Request:
    return httpx.Request(
        request.method,
        instance.url + request.url.path,
        headers=instance.headers | {"Content-Type": "application/json"},
        content=request.content,
        extensions=request.extensions,
    )
