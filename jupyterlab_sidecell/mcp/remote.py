"""A server at a URL. The page writes the requests, less their address and secrets."""

import asyncio
import re
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

import httpx

from ..handler import RequestError
from ..models.client import describe, fault_kind, new_client
from ..translation import gettext
from .channel import LARGEST_MESSAGE, Frame, Send, too_large
from .launch import Launch
from .tokens import AccessToken

METHODS = ("GET", "POST", "DELETE")
PASSED_HEADER = re.compile(r"accept|content-type|last-event-id|mcp-.+", re.IGNORECASE)
SESSION_HEADER = "mcp-session-id"
CHALLENGE_HEADER = "www-authenticate"
MOST_REQUESTS = 64
MOST_REDIRECTS = 3
FAREWELL_SECONDS = 2


class HttpChannel:
    def __init__(self, launch: Launch, send: Send) -> None:
        self._launch = launch
        self._send = send
        has_own_login = "authorization" in map(str.lower, launch.headers)
        self._token = None if has_own_login else AccessToken(launch)
        self._requests: dict[int, asyncio.Task[None]] = {}
        self._session: str | None = None
        if not re.match(r"https?://[^/\s]", launch.url, re.IGNORECASE):
            raise RequestError(400, gettext('"url" must start with http:// or https://.'))

    def receive(self, frame: Frame) -> None:
        number = int(frame["id"])
        if frame["type"] == "abort":
            if number in self._requests:
                self._requests[number].cancel()
        elif number in self._requests or len(self._requests) >= MOST_REQUESTS:
            raise RequestError(429, gettext("Too many requests to this server are under way."))
        elif frame["method"] not in METHODS:
            raise RequestError(400, f"The method must be one of {', '.join(METHODS)}.")
        else:
            task = self._requests[number] = asyncio.create_task(self._relay(number, frame))
            task.add_done_callback(lambda _: self._requests.pop(number))

    async def run(self) -> str:
        try:
            return await asyncio.Future[str]()
        finally:
            for task in self._requests.values():
                task.cancel()
            await self._end_session()

    async def _relay(self, number: int, request: Frame) -> None:
        fault = None
        try:
            async with (
                await new_client() as client,
                aclosing(await self._open_renewing(client, request)) as response,
            ):
                await self._pass_on(number, response)
        except httpx.HTTPError as error:
            fault = f"{_fault(error)}: {describe(error)}"
        except (httpx.InvalidURL, ValueError):
            fault = gettext("The URL or a header holds a character that HTTP does not allow there.")
        except RequestError as error:
            fault = error.message
        await self._send(
            {"type": "end", "id": number, "fault": fault and self._launch.redact(fault)}
        )

    async def _open_renewing(self, client: httpx.AsyncClient, given: Frame) -> httpx.Response:
        """Tries once more with a new token, if the server refuses the old one."""
        token = self._token.current() if self._token else ""
        response = await self._open(client, given)
        if response.status_code != 401 or not self._token or not token:
            return response
        await response.aclose()
        await self._token.renew(token)
        return await self._open(client, given)

    async def _open(self, client: httpx.AsyncClient, given: Frame) -> httpx.Response:
        """Follows a redirect only within the origin, as from `/mcp` to `/mcp/`."""
        headers = httpx.Headers(self._launch.headers)
        headers.update(_passed(given["headers"]))
        if self._token and (token := self._token.current()):
            headers["Authorization"] = f"Bearer {token}"
        url = self._launch.url
        request = client.build_request(
            given["method"], url, headers=headers, content=given.get("body")
        )
        for _ in range(MOST_REDIRECTS):
            response = await client.send(request, stream=True)
            onward = response.next_request
            if not onward:
                return response
            await response.aclose()
            if onward.method != request.method or _origin(onward.url) != _origin(request.url):
                break
            request = onward
        raise RequestError(
            502, gettext('The server redirects elsewhere. Put its final address in "url".')
        )

    async def _pass_on(self, number: int, response: httpx.Response) -> None:
        self._session = response.headers.get(SESSION_HEADER, self._session)
        headers = {
            name: self._launch.redact(v) for name, v in _passed(dict(response.headers)).items()
        }
        status = response.status_code
        challenge = response.headers.get(CHALLENGE_HEADER, "")
        if self._token and (status == 401 or "insufficient_scope" in challenge):
            headers[CHALLENGE_HEADER] = self._launch.redact(challenge)
        await self._send({"type": "response", "id": number, "status": status, "headers": headers})
        async for lines in _bounded_lines(response):
            text = self._launch.redact(lines.decode(errors="replace"))
            await self._send({"type": "body", "id": number, "text": text})

    async def _end_session(self) -> None:
        """The page cannot say goodbye when it is closed."""
        if self._session:
            request = {"method": "DELETE", "headers": {SESSION_HEADER: self._session}}
            with suppress(httpx.HTTPError, RequestError, asyncio.TimeoutError):
                async with await new_client() as client:
                    await asyncio.wait_for(self._open(client, request), FAREWELL_SECONDS)


def _passed(headers: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if PASSED_HEADER.fullmatch(name)}


def _origin(url: httpx.URL) -> tuple[str, bytes]:
    return url.scheme, url.netloc


async def _bounded_lines(response: httpx.Response) -> AsyncIterator[bytes]:
    """The body in whole lines, so that no secret is split, and with a limit on each message."""
    is_stream = "text/event-stream" in response.headers.get("content-type", "")
    held, size = bytearray(), 0
    async for chunk in response.aiter_bytes():
        lines, line_end, rest = chunk.rpartition(b"\n")
        size = len(rest) if is_stream and line_end else size + len(chunk)
        if size > LARGEST_MESSAGE:
            raise RequestError(502, too_large())
        if line_end:
            yield bytes(held + lines + line_end)
            held.clear()
        held += rest
    yield bytes(held)


def _fault(error: httpx.HTTPError) -> str:
    return {
        "tls": gettext("The server's certificate was not accepted"),
        "proxy": gettext("The proxy did not pass the request on"),
        "unreachable": gettext("The server could not be reached"),
        "dropped": gettext("The connection broke"),
    }[fault_kind(error)]
