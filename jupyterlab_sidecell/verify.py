"""Lends a page a kernel, in which it verifies a notebook."""

import asyncio
import contextlib
import posixpath
import uuid

from jupyter_client.kernelspec import NoSuchKernel
from jupyter_core.utils import ensure_async
from jupyter_server.extension.application import ExtensionApp
from jupyter_server.gateway.managers import GatewayKernelManager
from jupyter_server.services.sessions.sessionmanager import KernelName, ModelName
from tornado.web import HTTPError, authenticated

from .handler import Handler, RequestError, Route, authorized_to
from .paths import parts_of

HEARTBEAT_SECONDS = 1.0


class KernelHandler(Handler):
    """The kernel lives only as long as the request, which ends with its page however that ends."""

    def initialize(self) -> None:
        self._closed = asyncio.Event()

    @authenticated
    @authorized_to("execute")
    @authorized_to("write", "kernels")
    async def post(self) -> None:
        kernel_id = await self._start(self.text_field("notebook"), self.text_field("kernel"))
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

    async def _start(self, notebook: str, kernel: str) -> str:
        """With the folder and environment of a session's kernel, but no session to adopt."""
        notebook = "/".join(parts_of(notebook))
        try:
            return await self.session_manager.start_kernel_for_session(
                str(uuid.uuid4()),
                notebook,
                ModelName(posixpath.basename(notebook)),
                "notebook",
                KernelName(kernel),
            )
        except NoSuchKernel as error:
            raise RequestError(400, f'The kernel "{kernel}" is not installed.') from error
        except OSError as error:
            raise RequestError(500, f'The kernel "{kernel}" failed to launch: {error}') from error


def routes(_: ExtensionApp) -> list[Route]:
    return [("verify/kernel", KernelHandler, {})]
