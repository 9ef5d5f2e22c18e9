"""Downloads a web page, from public addresses only."""

import asyncio
import re
import zlib
from contextlib import aclosing, suppress

import httpx
from tornado.web import authenticated

from ..admin import audit, policy_of
from ..handler import Handler, RequestError, authorized_to
from ..models.client import proxy_for, trusted_certificates
from ..text import NotTextError, decode
from . import addresses
from .addresses import SidecellWeb

PAGE_BYTES = 2 * 1024 * 1024
FETCH_SECONDS = 30.0
CONNECT_SECONDS = 8.0
MOST_REDIRECTS = 5
HEADERS = {
    "Accept": "text/markdown, text/html;q=0.9, */*;q=0.5",
    "Accept-Encoding": "gzip",
    "User-Agent": "jupyterlab-sidecell",
}
TEXT_TYPE = re.compile(r"^$|^text/|json|(/|\+)xml|yaml|toml|javascript|octet-stream")


class PageHandler(Handler):
    _fetching: "asyncio.Task[dict[str, object]] | None" = None

    def initialize(self, web: SidecellWeb) -> None:
        self._web = web

    @authenticated
    @authorized_to("execute")
    async def post(self) -> None:
        policy_of(self.settings).require_tool("fetch_url")
        url = self.text_field("url")
        await audit(self, "fetch", url=url)
        self._fetching = asyncio.create_task(fetch(url, self._web))
        try:
            self.reply(await asyncio.wait_for(self._fetching, FETCH_SECONDS))
        except asyncio.TimeoutError as error:
            raise RequestError(400, f"{url} took over {FETCH_SECONDS:g} seconds.") from error
        except (httpx.HTTPError, httpx.InvalidURL, OSError, UnicodeError, zlib.error) as error:
            cause = str(error) or type(error).__name__
            raise RequestError(400, f"{url} could not be fetched: {cause}") from error
        except asyncio.CancelledError:
            self.log.debug("A fetch was stopped.")

    def on_connection_close(self) -> None:
        if self._fetching:
            self._fetching.cancel()
        super().on_connection_close()


async def fetch(given: str, web: SidecellWeb) -> dict[str, object]:
    url = first = httpx.URL(given)
    for _ in range(MOST_REDIRECTS + 1):
        if url.scheme not in ("http", "https") or not url.host or url.userinfo:
            raise RequestError(400, "Only http and https URLs without a login can be fetched.")
        proxy = await asyncio.to_thread(proxy_for, url)
        async with await asyncio.to_thread(_client, proxy) as client:
            targets = await _targets(url, web, proxied=proxy is not None)
            async with aclosing(await _open(client, url, targets)) as response:
                if not response.has_redirect_location:
                    return await _read(url, response)
        url = url.join(response.headers["location"])
        if _site(url) != _site(first):
            return {"kind": "redirect", "url": str(url)}
    raise RequestError(400, f"{given} redirects more than {MOST_REDIRECTS} times.")


def _site(url: httpx.URL) -> tuple[str, int | None]:
    return url.host.removeprefix("www."), url.port


def _client(proxy: str | None) -> httpx.AsyncClient:
    """With a transport of its own, httpx does not choose a proxy again by the pinned address."""
    context = trusted_certificates()
    try:
        transport = httpx.AsyncHTTPTransport(context, proxy=httpx.Proxy(proxy) if proxy else None)
    except (ImportError, ValueError) as error:
        # The cause may quote the proxy's password.
        raise httpx.ProxyError("the server's proxy settings cannot be used") from error
    timeout = httpx.Timeout(None, connect=CONNECT_SECONDS)
    return httpx.AsyncClient(transport=transport, timeout=timeout, trust_env=False)


async def _targets(url: httpx.URL, web: SidecellWeb, proxied: bool) -> list[httpx.URL]:
    """The URL with each checked address in place of its host, so that no second look-up is made."""
    try:
        found = await addresses.resolve(url.raw_host.decode())
    except OSError as error:
        # Behind a proxy, public names often resolve only there.
        if proxied and "." in url.host.rstrip("."):
            return [url]
        raise RequestError(400, f"The host {url.host} was not found.") from error
    if not all(map(web.allows, found)):
        raise RequestError(
            403,
            f"{url.host} has a private or local address, so it was not fetched. Do not reach it "
            "in another way. An administrator can allow it with SidecellWeb.allowed_networks.",
        )
    return [url] if proxied else [url.copy_with(host=str(address)) for address in found]


async def _open(
    client: httpx.AsyncClient, url: httpx.URL, targets: list[httpx.URL]
) -> httpx.Response:
    headers = HEADERS | {"Host": url.netloc.decode()}
    # The certificate is still checked against the name.
    extensions = {"sni_hostname": url.raw_host.decode()}
    *others, last = (
        client.build_request("GET", target, headers=headers, extensions=extensions)
        for target in targets
    )
    for request in others:
        with suppress(httpx.ConnectError, httpx.ConnectTimeout):
            return await client.send(request, stream=True)
    return await client.send(last, stream=True)


async def _read(url: httpx.URL, response: httpx.Response) -> dict[str, object]:
    if not response.is_success:
        raise RequestError(400, f"{url} answered {response.status_code} {response.reason_phrase}.")
    kind = response.headers.get("content-type", "").partition(";")[0].strip().lower()
    not_text = RequestError(400, f"{url} is not text but {kind or 'binary'}. Load it with code.")
    if not TEXT_TYPE.search(kind):
        raise not_text
    body = await _download(response)
    complete = len(body) <= PAGE_BYTES
    try:
        text = await asyncio.to_thread(_text_of, body[:PAGE_BYTES], response, complete)
    except NotTextError as error:
        raise not_text from error
    html = "html" in kind or (not kind and "<html" in text[:1024].lower())
    return {"kind": "page", "url": str(url), "html": html, "text": text, "complete": complete}


async def _download(response: httpx.Response) -> bytes:
    """Little more than the limit, however much the body would inflate to."""
    packed = response.headers.get("content-encoding", "").lower() in ("gzip", "x-gzip", "deflate")
    inflater = zlib.decompressobj(zlib.MAX_WBITS | 32)
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += inflater.decompress(chunk, PAGE_BYTES + 1) if packed else chunk
        if len(body) > PAGE_BYTES or inflater.eof:
            break
    return bytes(body)


def _text_of(body: bytes, response: httpx.Response, complete: bool) -> str:
    if not response.charset_encoding:
        return decode(body, complete).text
    # As in browsers, since pages that claim Latin-1 use the quotes and euro sign of cp1252.
    claims_latin = response.charset_encoding in ("iso-8859-1", "us-ascii")
    return body.decode("cp1252" if claims_latin else str(response.encoding), "replace")
