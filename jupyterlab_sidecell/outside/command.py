"""Runs a shell command, and streams its output as lines of JSON."""

import asyncio
import json
import sys
import time
from pathlib import Path

from jupyter_client.kernelspec import KernelSpec
from jupyter_server.gateway.gateway_client import GatewayClient
from tornado.web import authenticated

from ..admin import audit, policy_of
from ..handler import Handler, RequestError, authorized_to
from ..models import known_keys
from ..paths import parts_of
from .environment import KernelFacts, prepare
from .process import Command

POLL_SECONDS = 0.1
HEARTBEAT_SECONDS = 2.0


class CommandHandler(Handler):
    """The command lives only as long as the request: Stop closes the connection."""

    _closed = False

    @authenticated
    @authorized_to("execute")
    @authorized_to("execute", "terminals")
    async def post(self) -> None:
        policy_of(self.settings).require_tool("execute_command")
        text, notebook = self.text_field("command"), self.text_field("notebook")
        timeout = self.json_object().get("timeout")
        if not isinstance(timeout, int | float) or timeout < 0:
            raise RequestError(400, "The request needs 'timeout', in seconds.")
        await audit(self, "command", notebook=notebook, command=text)
        kernel = await self._kernel_of(notebook)
        keyless = (await known_keys(self.settings)).environment()
        variables, warning = await asyncio.to_thread(prepare, text, kernel, keyless)
        command = await asyncio.to_thread(self._start, text, notebook, variables)
        self.start_stream("application/x-ndjson")
        try:
            exit_code = await self._follow(command, timeout)
        finally:
            await asyncio.to_thread(command.end)
        self._write_output(command)
        if exit_code and sys.platform == "win32":
            warning = f"The shell is cmd.exe. {warning or ''}".strip()
        end = {"exitCode": exit_code} | ({"warning": warning} if warning else {})
        self._write_event(skipped=0, text="", end=end)

    def on_connection_close(self) -> None:
        self._closed = True
        super().on_connection_close()

    def _start(self, text: str, notebook: str, variables: dict[str, str]) -> Command:
        folder = Path(self.contents_manager.root_dir, *parts_of(notebook)[:-1])
        if not folder.is_dir():
            raise RequestError(400, f"The folder of {notebook} is not on the Jupyter server.")
        try:
            return Command(text, folder, variables)
        except (OSError, ValueError) as error:
            raise RequestError(400, f"The command could not be started: {error}") from error

    async def _kernel_of(self, notebook: str) -> KernelFacts:
        if GatewayClient.instance().gateway_enabled:
            return KernelFacts(None, behind_gateway=True)
        spec = await self._spec_of(notebook)
        told = self.json_object().get("interpreter")
        if isinstance(told, dict) and told.get("executable"):
            return KernelFacts(spec, False, str(told["executable"]), str(told.get("host")))
        return KernelFacts(spec, behind_gateway=False)

    async def _spec_of(self, notebook: str) -> KernelSpec | None:
        sessions = await self.session_manager.list_sessions()  # type: ignore[no-untyped-call]
        names = [session["kernel"]["name"] for session in sessions if session["path"] == notebook]
        try:
            return await asyncio.to_thread(self.kernel_spec_manager.get_kernel_spec, names[0])
        except LookupError:
            return None

    async def _follow(self, command: Command, timeout: float) -> int | None:
        """The exit code, or None if the command still runs at the time limit or at Stop."""
        started = sent = time.monotonic()
        sending = self.flush()
        while (exit_code := command.exit_code()) is None:
            now = time.monotonic()
            if self._closed or (timeout and now - started > timeout):
                break
            # Output waits for a slow page where it is bounded, and not in the socket's buffer.
            if sending.done() and (self._write_output(command) or now - sent > HEARTBEAT_SECONDS):
                self._write_event(skipped=0, text="")
                sending, sent = self.flush(), now
            await asyncio.sleep(POLL_SECONDS)
        return exit_code

    def _write_output(self, command: Command) -> bool:
        pieces = command.output.take()
        for skipped, text in pieces:
            self._write_event(skipped=skipped, text=text)
        return bool(pieces)

    def _write_event(self, **event: object) -> None:
        self.write(json.dumps(event) + "\n")
