"""What all of the companion's routes share."""

import json
from typing import Any

from jupyter_server.base.handlers import APIHandler
from tornado.web import HTTPError


class RequestError(HTTPError):
    """A refusal whose message reaches the page as it is."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status, "%s", message)
        self.message = message


class Handler(APIHandler):
    """Each verb must be decorated with `@authenticated` and `@authorized`."""

    auth_resource = "sidecell"

    def json_object(self) -> dict[str, object]:
        body = self.get_json_body()
        if not isinstance(body, dict):
            raise RequestError(400, "The request's body must be a JSON object.")
        return body

    def text_field(self, name: str) -> str:
        value = self.json_object().get(name)
        if not isinstance(value, str):
            raise RequestError(400, f"The request needs the text field '{name}'.")
        return value

    def reply(self, value: object) -> None:
        self.finish(json.dumps(value))

    def write_error(self, status_code: int, **kwargs: Any) -> None:
        error = kwargs.get("exc_info", (None, None))[1]
        if isinstance(error, RequestError):
            self.reply({"message": error.message})
        else:
            super().write_error(status_code, **kwargs)


Route = tuple[str, type[Handler], dict[str, object]]
"""A pattern below `/sidecell/`, its handler, and the arguments of the handler's `initialize`."""
