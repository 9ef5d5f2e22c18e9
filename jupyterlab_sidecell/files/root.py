"""Tells the command which folder the server serves, so that it can name a local file to it."""

from pathlib import Path

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..handler import Handler


class RootHandler(Handler):
    @authenticated
    @authorized
    async def get(self) -> None:
        self.reply(str(Path(self.settings["serverapp"].root_dir).resolve()))
