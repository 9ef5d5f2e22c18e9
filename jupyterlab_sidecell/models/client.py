"""HTTP clients for reaching endpoints, and the faults that they meet on the way."""

import asyncio
import functools
import os
import ssl
import urllib.request
from http.cookiejar import CookieJar, DefaultCookiePolicy

import httpx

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
    proxies = urllib.request.getproxies_environment()
    if str(url).startswith((*DIRECT, *OWN_ENDPOINTS)) or not {url.scheme, "all"} & set(proxies):
        return False
    return not urllib.request.proxy_bypass(url.netloc.decode())


def _client() -> httpx.AsyncClient:
    context = trusted_certificates()
    try:
        return httpx.AsyncClient(
            verify=context,
            timeout=httpx.Timeout(None, connect=CONNECT_SECONDS),
            limits=httpx.Limits(max_keepalive_connections=8, keepalive_expiry=IDLE_SECONDS),
            cookies=CookieJar(DefaultCookiePolicy(allowed_domains=[])),
            mounts={**dict.fromkeys(DIRECT), **OWN_ENDPOINTS},
        )
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise httpx.ProxyError(f"The proxy settings cannot be used: {error}") from error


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
        raise httpx.ConnectError(f"The certificates cannot be read: {error}") from ssl.SSLError()
    return context
