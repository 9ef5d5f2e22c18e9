"""Starts the runner that goes on with a page's turn."""

import asyncio
import json
import os
import re
import socket
import subprocess
import threading
from concurrent.futures import Future
from logging import Logger
from pathlib import Path
from urllib.parse import urlsplit

from jupyter_server.extension.application import ExtensionApp
from tornado.web import authenticated

from . import processes
from .admin import audit
from .cli import NoNodeError, node_command
from .handler import Handler, RequestError, Route, authorized_to
from .paths import parts_of
from .translation import gettext

READY = b"ready\n"
_CREDENTIALS = ("Authorization", "Cookie", "X-XSRFToken")


class BackgroundHandler(Handler):
    @authenticated
    @authorized_to("execute")
    @authorized_to("execute", "kernels")
    @authorized_to("write", "contents")
    async def post(self) -> None:
        """Answers once the runner has asked for the turn. The body is its job."""
        notebook, task = "/".join(parts_of(self.text_field("notebook"))), self.text_field("task")
        url = self._own_url()
        job = self.json_object() | {"url": url, "headers": self._credentials(urlsplit(url).netloc)}
        await audit(self, "background", notebook=notebook, task=task)
        # The runner talks only to this server, whose certificate is for another name.
        environment = os.environ | {"NODE_TLS_REJECT_UNAUTHORIZED": "0", "NODE_NO_WARNINGS": "1"}
        try:
            command = [*node_command(), "background"]
        except NoNodeError as error:
            raise RequestError(501, str(error)) from error
        runner = processes.start(command, Path.home(), environment, piped=True)
        fault: Future[str | None] = Future()
        threading.Thread(target=_tend, args=[runner, job, fault, self.log], daemon=True).start()
        if message := await asyncio.wrap_future(fault):
            raise RequestError(500, message)
        self.reply(None)

    def _own_url(self) -> str:
        """Where this request arrived, which is behind any proxy."""
        listener = self.request.connection.stream.socket  # type: ignore[union-attr]
        if listener.family not in (socket.AF_INET, socket.AF_INET6):
            raise RequestError(
                501, gettext("A task cannot go on in a server that listens on a Unix socket.")
            )
        host, port = listener.getsockname()[:2]
        scheme = "https" if self.settings["serverapp"].ssl_options else "http"
        return f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}{self.base_url}"

    def _credentials(self, host: str) -> dict[str, str]:
        """The user's own. On a hub those end with a logout, so the server's token stands in."""
        if token := os.environ.get("JUPYTERHUB_API_TOKEN"):
            return {"Authorization": f"token {token}"}
        headers = self.request.headers
        given = {name: headers[name] for name in _CREDENTIALS if name in headers}
        # Jupyter names and signs a login's cookie by the host, which differs for the runner.
        if login := self.get_signed_cookie(self.identity_provider.get_cookie_name(self)):
            name = re.sub(r"[^A-Za-z0-9]", "-", f"username-{host}")
            given["Cookie"] += f'; {name}="{self.create_signed_value(name, login).decode()}"'
        return given


def _tend(
    runner: subprocess.Popen[bytes], job: object, fault: Future[str | None], log: Logger
) -> None:
    """Lasts as long as the runner. Its input stays open, since closing that ends it."""
    assert runner.stdin and runner.stdout and runner.stderr
    with runner:
        runner.stdin.write(json.dumps(job).encode() + b"\n")
        runner.stdin.flush()
        if runner.stdout.readline() == READY:
            fault.set_result(None)
        errors = runner.stderr.read().decode(errors="replace").strip()
    if not fault.done():
        fault.set_result(
            errors.removeprefix("sidecell: ") or gettext("The runner ended as it started.")
        )
    elif runner.returncode:
        log.warning("Sidecell's background runner ended with %s. %s", runner.returncode, errors)


def routes(_: ExtensionApp) -> list[Route]:
    return [("background", BackgroundHandler, {})]
