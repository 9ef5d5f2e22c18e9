"""HTTP clients for reaching endpoints, and the faults that they meet on the way."""

import asyncio
import functools
import ssl

import httpx

CONNECT_SECONDS = 15

# A proxy cannot reach this machine's loopback, and few people list it in NO_PROXY.
DIRECT = ("http://localhost", "http://127.0.0.1", "http://[::1]")

OWN_ENDPOINTS: dict[str, httpx.AsyncBaseTransport] = {}
"""By origin, the endpoints that the companion provides itself."""


async def new_client() -> httpx.AsyncClient:
    """A client for one request, so that no connection is left idle for a proxy to drop.

    It sets no limit on reading, as a slow model may be silent for minutes, and it follows
    no redirect, which could take the request to another address.
    """
    return await asyncio.to_thread(_client)


def fault_kind(error: Exception) -> str:
    """`tls`, `proxy`, `unreachable`, or `dropped` for a connection that was made and broke."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ProxyError):
        return "proxy"
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return "tls" if cause and isinstance(error, httpx.ConnectError) else "unreachable"
    return "dropped"


def describe(error: Exception) -> str:
    return str(error) or type(error).__name__


def _client() -> httpx.AsyncClient:
    context = _ssl_context()
    try:
        return httpx.AsyncClient(
            verify=context,
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            mounts={**dict.fromkeys(DIRECT), **OWN_ENDPOINTS},
        )
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise httpx.ProxyError(f"The proxy settings cannot be used: {error}") from error


@functools.cache
def _ssl_context() -> ssl.SSLContext:
    try:
        return httpx.create_ssl_context()
    except OSError as error:
        # The cause marks it as a fault of TLS, also where the file is merely missing.
        raise httpx.ConnectError(f"The certificates cannot be read: {error}") from ssl.SSLError()
