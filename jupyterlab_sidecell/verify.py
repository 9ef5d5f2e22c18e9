"""Lends a page a kernel, in which it verifies a notebook."""

import asyncio
import contextlib
import json
import posixpath
import re
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jupyter_client.kernelspec import NoSuchKernel
from jupyter_client.manager import KernelManager
from jupyter_core.utils import ensure_async
from jupyter_server.extension.application import ExtensionApp
from jupyter_server.gateway.managers import GatewayKernelManager, GatewayMappingKernelManager
from jupyter_server.services.sessions.sessionmanager import ModelName
from tornado.web import HTTPError, authenticated

from . import overlay
from .handler import Handler, RequestError, Route, authorized_to
from .paths import parts_of
from .translation import gettext

HEARTBEAT_SECONDS = 1.0
_INTERPRETER = re.compile(r"python[\d.]*|R|julia")


class KernelHandler(Handler):
    """The kernel lives only as long as the request, which ends with its page however that ends."""

    def initialize(self) -> None:
        self._closed = asyncio.Event()

    @authenticated
    @authorized_to("execute")
    @authorized_to("write", "kernels")
    async def post(self) -> None:
        notebook, kernel = self.text_field("notebook"), self.text_field("kernel")
        # All that the kernel writes goes here.
        scratch = TemporaryDirectory(prefix="sidecell-verify-", ignore_cleanup_errors=True)
        try:
            await self._lend(await self._start(notebook, kernel, Path(scratch.name)))
        finally:
            await asyncio.to_thread(scratch.cleanup)

    async def _lend(self, kernel_id: str) -> None:
        try:
            self.set_header("X-Sidecell-Kernel", kernel_id)
            self.start_stream("text/plain")
            await self._hold(kernel_id)
        finally:
            # The page may have shut it down, or be doing so.
            with contextlib.suppress(KeyError, HTTPError):
                await ensure_async(self.kernel_manager.shutdown_kernel(kernel_id))  # type: ignore[no-untyped-call]

    def on_connection_close(self) -> None:
        self._closed.set()
        super().on_connection_close()

    async def _hold(self, kernel_id: str) -> None:
        """Returns when the page has gone, or the kernel has."""
        kernel = self.kernel_manager.get_kernel(kernel_id)
        # A gateway answers only once its kernel has started, and `ready` stays pending.
        if not isinstance(kernel, GatewayKernelManager):
            await asyncio.wrap_future(kernel.ready)
        # Later cells must not run in a new process, and the server cannot end a restarting kernel.
        kernel.stop_restarter()
        while kernel_id in self.kernel_manager and not self._closed.is_set():
            if not kernel.shutting_down and not await ensure_async(kernel.is_alive()):
                return
            # Keeps proxies from closing the connection, and finds out a peer that has vanished.
            self.write("\n")
            self.flush()
            with contextlib.suppress(asyncio.TimeoutError):
                await asyncio.wait_for(self._closed.wait(), HEARTBEAT_SECONDS)

    async def _start(self, notebook: str, kernel: str, scratch: Path) -> str:
        """With the folder and environment of a session's kernel, but no session to adopt."""
        notebook = "/".join(parts_of(notebook))
        path = await ensure_async(self.contents_manager.get_kernel_path(notebook))  # type: ignore[no-untyped-call]
        env = self.session_manager.get_kernel_env(notebook, ModelName(posixpath.basename(notebook)))
        locked = self._locked_files()
        env["JPY_VERIFY_SETUP"] = json.dumps({"scratch": scratch, "locked": locked}, default=str)
        options: dict[str, Any] = {"path": path, "kernel_name": kernel, "env": env}
        try:
            if await self._can_overlay(kernel):
                root = Path(self.kernel_manager.root_dir)
                folders = [
                    Path.home(),
                    root,
                    root / path.strip("/"),
                    *(file.parent for file in locked),
                ]
                options["preexec_fn"] = overlay.overlaying(folders, scratch)
            return await self.kernel_manager.start_kernel(**options)
        except NoSuchKernel as error:
            raise RequestError(400, gettext('The kernel "%1" is not installed.', kernel)) from error
        except OSError as error:
            raise RequestError(
                500, gettext('The kernel "%1" failed to launch: %2', kernel, error)
            ) from error

    async def _can_overlay(self, kernel: str) -> bool:
        """A launcher such as `sudo` fails in a namespace, and a socket file is hidden in it."""
        if isinstance(self.kernel_manager, GatewayMappingKernelManager):
            return False
        spec = self.kernel_spec_manager.get_kernel_spec(kernel)
        return (
            _INTERPRETER.fullmatch(Path(spec.argv[0]).name) is not None
            and "kernel_provisioner" not in spec.metadata
            and KernelManager(config=self.config).transport == "tcp"
            and await asyncio.to_thread(overlay.is_available)
        )

    def _locked_files(self) -> list[Path]:
        kernels = map(self.kernel_manager.get_kernel, self.kernel_manager.list_kernel_ids())
        pids = (getattr(kernel.provisioner, "pid", None) for kernel in kernels)
        return [file for pid in pids if pid for file in overlay.locked_by(pid)]


def routes(_: ExtensionApp) -> list[Route]:
    return [("verify/kernel", KernelHandler, {})]
