"""Has the server pass each message of a kernel on at once."""

from typing import Any


def send_without_delay(settings: dict[str, Any]) -> None:
    """Switches Nagle's algorithm off for the server's kernel sockets.

    It holds a small message back until the last one is acknowledged, and a client that has just
    sent a request takes 40 ms to do that. So each request that follows another would wait.
    """
    configured = settings["kernel_websocket_connection_class"]

    class UndelayedConnection(configured):  # type: ignore[misc, valid-type]
        def connect(self) -> object:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = UndelayedConnection
