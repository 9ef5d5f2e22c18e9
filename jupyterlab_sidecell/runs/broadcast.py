"""Listens to what a kernel broadcasts. Each function gives the one that stops listening."""

import json
from collections.abc import Callable
from typing import Any

from jupyter_server.gateway.gateway_client import GatewayClient
from jupyter_server.gateway.managers import GatewayKernelManager
from jupyter_server.utils import url_path_join
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

Message = dict[str, Any]
Listener = Callable[[Message], None]


async def listen(kernel: Any, listener: Listener) -> Callable[[], None]:
    if isinstance(kernel, GatewayKernelManager):
        return await _through_gateway(str(kernel.kernel_id), listener)
    # A session refuses a message that it has seen, and the kernel's own may see these too.
    session = kernel.session.clone()
    stream = kernel.connect_iopub()
    stream.on_recv(lambda parts: listener(session.deserialize(session.feed_identities(parts)[1])))
    return lambda: stream.close()


async def _through_gateway(kernel_id: str, listener: Listener) -> Callable[[], None]:
    """Jupyter's own client for a gateway polls without a pause, and sends no credentials."""

    def receive(frame: str | bytes | None) -> None:
        if isinstance(frame, str) and (message := json.loads(frame)).get("channel") == "iopub":
            listener(message)

    gateway = GatewayClient.instance()
    url = url_path_join(gateway.ws_url or "", gateway.kernels_endpoint, kernel_id, "channels")
    request = HTTPRequest(url, **gateway.load_connection_args())  # type: ignore[no-untyped-call]
    socket = await websocket_connect(request, on_message_callback=receive)
    return socket.close
