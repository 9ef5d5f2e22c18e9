"""`llama-server` on loopback, behind a random key: started on demand, and stopped when idle."""

import asyncio
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import httpx

from ..models.client import new_client
from ..replacing import replace_privately
from ..translation import gettext
from . import library
from .config import EmbeddedModel
from .errors import EmbeddedError
from .library import Launch
from .process import Process
from .release import how_to_install

HOST = "127.0.0.1"
START_SECONDS = 600
POLL_SECONDS = 0.1
DYING_SECONDS = 3

# Given as variables, because a build ignores one that it does not know but refuses such an option.
OPTIONS = {
    "LLAMA_ARG_JINJA": "1",
    "LLAMA_ARG_N_PARALLEL": "1",
    # On a laptop's processor, thinking would add minutes to each step.
    "LLAMA_ARG_REASONING": "off",
    # Progress is reported, and Stop is noticed, only between two batches of the prompt.
    "LLAMA_ARG_BATCH": "256",
    # Left alone, these two caches grow by gigabytes.
    "LLAMA_ARG_CACHE_RAM": "0",
    "LLAMA_ARG_CTX_CHECKPOINTS": "8",
    "LLAMA_ARG_ENDPOINT_SLOTS": "0",
    "LLAMA_ARG_UI": "0",
    "LLAMA_ARG_WEBUI": "0",
    "LLAMA_OFFLINE": "1",
}


class Instance:
    """One run of the server."""

    def __init__(
        self, launch: Launch, window: int, key: str, key_file: Path, environment: dict[str, str]
    ) -> None:
        port = _free_port()
        self.launch = launch
        self.url = f"http://{HOST}:{port}"
        self.headers = {"Authorization": f"Bearer {key}"}
        self._key = key
        self._key_file = key_file
        self._ready = False
        command = [
            *launch.command,
            *("--model", str(launch.model), "--alias", launch.model.stem),
            *("--ctx-size", str(window), "--host", HOST, "--port", str(port)),
            *("--api-key-file", key_file.name),
        ]
        self._process = Process(command, key_file.parent, environment)

    @property
    def alive(self) -> bool:
        return not self._process.stopped and not self._process.ended.is_set()

    async def wait_until_ready(self) -> None:
        if self._ready:
            return
        try:
            await asyncio.wait_for(self._poll(), START_SECONDS)
        except asyncio.TimeoutError:
            await self.stop()
            raise EmbeddedError(gettext("The model had not loaded after ten minutes.")) from None
        self._key_file.unlink(missing_ok=True)
        if not self.alive:
            raise EmbeddedError(gettext("llama-server did not start.\n%1", self._cause()))
        self._ready = True

    async def crash(self) -> EmbeddedError | None:
        """After a connection broke: the server's end, if that was why."""
        with suppress(asyncio.TimeoutError):
            await asyncio.wait_for(self._process.ended.wait(), DYING_SECONDS)
        if self.alive:
            return None
        return EmbeddedError(
            gettext(
                "llama-server stopped while it was answering, and will start again with the "
                "next request.\n%1",
                self._cause(),
            )
        )

    def begin_to_stop(self) -> None:
        self._process.stop()
        self._key_file.unlink(missing_ok=True)

    async def stop(self) -> None:
        self.begin_to_stop()
        await self._process.ended.wait()

    async def _poll(self) -> None:
        async with await new_client() as client:
            while self.alive:
                with suppress(httpx.TransportError):
                    if (await client.get(f"{self.url}/health")).is_success:
                        return
                await asyncio.sleep(POLL_SECONDS)

    def _cause(self) -> str:
        if self._process.stopped:
            return gettext("It was stopped from the model settings.")
        return self._process.cause().replace(self._key, "[redacted key]")


class LlamaServer:
    def __init__(
        self, config: EmbeddedModel, environment: Callable[[], Awaitable[dict[str, str]]]
    ) -> None:
        self._config = config
        self._keyless_environment = environment
        self._instance: Instance | None = None
        self._changing = asyncio.Lock()
        self._users = 0
        self._idling: asyncio.TimerHandle | None = None

    @asynccontextmanager
    async def use(self, launch: Launch) -> AsyncIterator[Instance]:
        """A server that is ready, and that does not count as idle meanwhile."""
        self._users += 1
        if self._idling:
            self._idling.cancel()
        try:
            instance = await self._instance_for(launch)
            await instance.wait_until_ready()
            yield instance
        finally:
            self._users -= 1
            if self._instance and not self._users:
                self._idling = asyncio.get_running_loop().call_later(
                    self._config.idle_seconds, self._instance.begin_to_stop
                )

    async def stop(self) -> None:
        if self._instance:
            await self._instance.stop()

    async def check_program(self, command: Sequence[str]) -> None:
        """Finds a missing library, say, before gigabytes are downloaded."""
        folder = await asyncio.to_thread(library.folder)
        process = Process([*command, "--version"], folder, await self._environment())
        try:
            await process.ended.wait()
        finally:
            process.stop()
        if not process.succeeded:
            sentences = [
                gettext("llama-server does not run on this machine."),
                process.missing_requirement() or how_to_install(),
            ]
            raise EmbeddedError(f"{' '.join(sentences)}\n{process.cause()}")

    async def _instance_for(self, launch: Launch) -> Instance:
        async with self._changing:
            if not (self._instance and self._instance.alive and self._instance.launch == launch):
                await self.stop()
                key, environment = secrets.token_hex(32), await self._environment()
                key_file = await asyncio.to_thread(_write_key, key)
                window = self._config.context_window
                self._instance = Instance(launch, window, key, key_file, environment)
            return self._instance

    async def _environment(self) -> dict[str, str]:
        """Inherited options could have it fetch a model, or run commands as tools of its own."""
        inherited = (await self._keyless_environment()).items()
        return {name: value for name, value in inherited if not name.startswith("LLAMA_")} | OPTIONS


def _write_key(key: str) -> Path:
    """In a file until the server has read it, as `ps` shows arguments and variables."""
    path = library.folder() / f"{secrets.token_hex(6)}.key"
    replace_privately(path, key.encode())
    return path


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((HOST, 0))
        return int(probe.getsockname()[1])
