"""Lends a page a kernel, in which it verifies a notebook."""

import asyncio
import contextlib
import posixpath
import uuid

from jupyter_client.kernelspec import NoSuchKernel
from jupyter_core.utils import ensure_async
from jupyter_server.auth.decorator import authorized
from jupyter_server.extension.application import ExtensionApp
from tornado.web import HTTPError, authenticated

from .handler import Handler, RequestError, Route

HEARTBEAT_SECONDS = 2.0


class KernelHandler(Handler):
    """The kernel lives only as long as the request, which ends with its page however that ends."""

    def initialize(self) -> None:
        self._closed = asyncio.Event()

    @authenticated
    @authorized(action="execute")  # type: ignore[untyped-decorator]
    @authorized(action="write", resource="kernels")  # type: ignore[untyped-decorator]
    async def post(self) -> None:
        kernel_id = await self._start(self.text_field("notebook"), self.text_field("kernel"))
        try:
            self.set_header("X-Sidecell-Kernel", kernel_id)
            self.set_header("Cache-Control", "no-cache, no-transform")
            self.set_header("X-Accel-Buffering", "no")
            while kernel_id in self.kernel_manager and not self._closed.is_set():
                # Keeps proxies from closing the connection, and finds out a peer that has vanished.
                self.write("\n")
                self.flush()
                with contextlib.suppress(asyncio.TimeoutError):
                    await asyncio.wait_for(self._closed.wait(), HEARTBEAT_SECONDS)
        finally:
            # The page may be shutting it down too.
            with contextlib.suppress(KeyError, HTTPError):
                await ensure_async(self.kernel_manager.shutdown_kernel(kernel_id))

    def on_connection_close(self) -> None:
        self._closed.set()

    async def _start(self, notebook: str, kernel: str) -> str:
        """With the folder and environment of a session's kernel, but no session to adopt."""
        if ".." in notebook.replace("\\", "/").split("/"):
            raise RequestError(400, f"{notebook} is not a path from the server root.")
        try:
            return await self.session_manager.start_kernel_for_session(
                str(uuid.uuid4()), notebook, posixpath.basename(notebook), "notebook", kernel
            )
        except NoSuchKernel as error:
            raise RequestError(400, f'The kernel "{kernel}" is not installed.') from error
        except OSError as error:
            raise RequestError(500, f'The kernel "{kernel}" failed to launch: {error}') from error


def routes(_: ExtensionApp) -> list[Route]:
    return [("verify/kernel", KernelHandler, {})]
