"""What all of the companion's routes share."""

import json
from collections.abc import Callable
from typing import Any, ClassVar, Literal, TypeVar, cast

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import APIHandler, JupyterHandler
from tornado.web import HTTPError, stream_request_body

from .translation import gettext

MB = 1024 * 1024

Verb = TypeVar("Verb", bound=Callable[..., Any])


class RequestError(HTTPError):
    """A refusal whose message reaches the page as it is."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, "%s", message)
        self.message = message

    def for_page(self) -> dict[str, object]:
        return {"message": self.message}


def authorized_to(
    action: Literal["read", "write", "execute"], resource: str | None = None
) -> Callable[[Verb], Verb]:
    """`@authorized`, for a verb that does not tell the action, or for a resource of Jupyter's."""
    return cast(Callable[[Verb], Verb], authorized(action=action, resource=resource))


@stream_request_body
class Handler(APIHandler):
    """Each verb must be decorated with `@authenticated`, and `@authorized` or `@authorized_to`.

    The body is streamed into `body`, since Tornado would take in 512 MB before it could be refused.
    """

    auth_resource = "sidecell"
    largest_body: ClassVar[int] = 8 * MB

    async def prepare(self) -> None:  # type: ignore[override]
        self.body = bytearray()
        self._received = 0
        self._parsed: dict[str, object] | None = None
        await super().prepare()
        declared = self.request.headers.get("Content-Length", "")
        self._declared = int(declared) if declared.isdecimal() else 0
        if self._declared > self.largest_body:
            self._send_too_large()

    def data_received(self, chunk: bytes) -> None:
        self._received += len(chunk)
        if self._declared > self.largest_body:
            # The rest is let in and dropped: a browser that is cut off reads no answer.
            if self._received == self._declared:
                self.finish()
        elif self._received > self.largest_body:
            self._send_too_large()
            self.finish()
        else:
            self.body += chunk

    def json_object(self) -> dict[str, object]:
        if self._parsed is None:
            try:
                parsed = json.loads(self.body)
            except (ValueError, RecursionError):
                parsed = None
            if not isinstance(parsed, dict):
                raise RequestError(400, "The request's body must be a JSON object.")
            self._parsed = parsed
        return self._parsed

    def text_field(self, name: str) -> str:
        value = self.json_object().get(name)
        if not isinstance(value, str):
            raise RequestError(400, f"The request needs the text field '{name}'.")
        return value

    def whole_number(self, name: str) -> int:
        """An argument of the query, which is 0 unless it is given."""
        value = self.get_query_argument(name, "0")
        if not value.isdecimal() or len(value) > 18:
            raise RequestError(400, f"'{name}' must be a whole number.")
        return int(value)

    def reply(self, value: object) -> None:
        self.finish(json.dumps(value))

    def start_stream(self, content_type: str) -> None:
        """Asks proxies to pass each piece of the reply on at once."""
        self.set_header("Content-Type", content_type)
        self.set_header("Cache-Control", "no-cache, no-transform")
        self.set_header("X-Accel-Buffering", "no")

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", (None, None))[1]
        if isinstance(error, RequestError):
            self.reply(error.for_page())
        else:
            super().write_error(status_code, **kwargs)

    def _send_too_large(self) -> None:
        """Sends the whole answer. Once the handler has finished too, its verb is never called."""
        message = gettext(
            "This request is too large: it may be %1 MB at most.", self.largest_body // MB
        )
        answer = json.dumps({"message": message})
        self.set_status(413)
        self.set_header("Content-Type", "application/json")
        self.set_header("Content-Length", len(answer))
        self.set_header("Connection", "close")
        self.write(answer)
        self.flush()


Route = tuple[str, type[JupyterHandler], dict[str, object]]
"""A pattern below `/sidecell/`, its handler, and the arguments of the handler's `initialize`."""
