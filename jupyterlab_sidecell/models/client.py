"""HTTP clients for reaching endpoints, and the faults that they meet on the way."""

import asyncio
import functools
import os
import ssl
import urllib.request
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

from ..translation import gettext

CONNECT_SECONDS = 15
# Proxies and load balancers drop a connection that has been idle for a minute, some without a word.
IDLE_SECONDS = 50

# A proxy cannot reach this machine's loopback, and few people list it in NO_PROXY.
DIRECT = ("http://localhost", "http://127.0.0.1", "http://[::1]")

# A company's certificates are often named only for the tool that first needed them.
BUNDLE_VARIABLES = ("SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE")

OWN_ENDPOINTS: dict[str, httpx.AsyncBaseTransport] = {}
"""By origin, the endpoints that the companion provides itself."""


async def new_client() -> httpx.AsyncClient:
    """A client that keeps no cookies, and follows no redirect, which could lead elsewhere.

    It sets no limit on reading, as the page keeps the profile's time-out.
    """
    return await asyncio.to_thread(_client)


class KeptClient:
    """One client for many requests, so that only the first to an endpoint waits for a handshake."""

    def __init__(self) -> None:
        self._client: httpx.AsyncClient | None = None
        self._made_for: object = None

    async def get(self) -> httpx.AsyncClient:
        # A laptop's proxy changes with its network.
        network = (urllib.request.getproxies(), _bundles())
        if self._client is None or network != self._made_for:
            self._client, self._made_for = await new_client(), network
        return self._client


def trusted_certificates() -> ssl.SSLContext:
    return _ssl_context(*_bundles())


def proxy_for(url: httpx.URL) -> str | None:
    """By the variables or else the system's settings, whose exceptions may need a name resolved."""
    proxies = urllib.request.getproxies()
    proxy = proxies.get(url.scheme) or proxies.get("all")
    if not proxy or urllib.request.proxy_bypass(url.netloc.decode()):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


def fault_kind(error: Exception) -> str:
    """`tls`, `proxy`, `unreachable`, or `dropped` for a connection that was made and broke."""
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, httpx.ProxyError):
        return "proxy"
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        if cause and isinstance(error, httpx.ConnectError):
            return "tls"
        return "proxy" if _goes_by_proxy(error.request.url) else "unreachable"
    return "dropped"


def describe(error: Exception) -> str:
    return str(error) or type(error).__name__


def _bundles() -> list[str]:
    return [os.environ.get(name, "") for name in BUNDLE_VARIABLES]


def _goes_by_proxy(url: httpx.URL) -> bool:
    """If so, the only host that the companion tries to connect to is the proxy."""
    return not str(url).startswith((*DIRECT, *OWN_ENDPOINTS)) and proxy_for(url) is not None


class _ProxyByHost(httpx.AsyncBaseTransport):
    """On Windows and macOS, httpx takes the system's proxy without its list of exceptions."""

    def __init__(self, context: ssl.SSLContext) -> None:
        limits = httpx.Limits(max_keepalive_connections=8, keepalive_expiry=IDLE_SECONDS)
        self._new = functools.partial(httpx.AsyncHTTPTransport, context, limits=limits)
        self.direct = self._new()
        self._by_proxy: dict[str | None, httpx.AsyncHTTPTransport] = {None: self.direct}

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        proxy = await asyncio.to_thread(proxy_for, request.url)
        if proxy and proxy not in self._by_proxy:
            try:
                self._by_proxy[proxy] = self._new(proxy=httpx.Proxy(proxy))
            except (ImportError, ValueError, httpx.InvalidURL) as error:
                raise httpx.ProxyError(
                    gettext("The proxy settings cannot be used: %1", error)
                ) from error
        return await self._by_proxy[proxy].handle_async_request(request)

    async def aclose(self) -> None:
        for transport in self._by_proxy.values():
            await transport.aclose()


def _client() -> httpx.AsyncClient:
    transport = _ProxyByHost(trusted_certificates())
    return httpx.AsyncClient(
        transport=transport,
        timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
        cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
        mounts={**dict.fromkeys(DIRECT, transport.direct), **OWN_ENDPOINTS},
    )


@functools.cache
def _ssl_context(*bundles: str) -> ssl.SSLContext:
    """Trusts what httpx does, what the system does, and the given files."""
    try:
        context = httpx.create_ssl_context()
        context.load_default_certs()
        for bundle in filter(os.path.isfile, bundles):
            context.load_verify_locations(bundle)
    except OSError as error:
        # The cause marks it as a fault of TLS, also where the file is merely missing.
        raise httpx.ConnectError(
            gettext("The certificates cannot be read: %1", error)
        ) from ssl.SSLError()
    return context
