"""The routes that set the embedded model up. Each answers with the state of that work."""

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..admin import policy_of
from ..handler import Handler, authorized_to
from .endpoint import BASE_URL
from .installer import Installer


class EmbeddedHandler(Handler):
    def initialize(self, installer: Installer) -> None:
        self.installer = installer

    async def reply_with_status(self) -> None:
        offered = self.installer.config.enabled and policy_of(self.settings).allows_endpoint(
            BASE_URL
        )
        self.reply(await self.installer.status() if offered else None)


class InstallerHandler(EmbeddedHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        await self.reply_with_status()

    @authenticated
    @authorized_to("execute")
    async def post(self) -> None:
        policy_of(self.settings).require_endpoint(BASE_URL)
        self.installer.config.check_enabled()
        self.installer.begin(self.text_field("file") if "file" in self.json_object() else None)
        await self.reply_with_status()

    @authenticated
    @authorized
    async def delete(self) -> None:
        await self.installer.cancel()
        await self.reply_with_status()


class DownloadHandler(EmbeddedHandler):
    @authenticated
    @authorized
    async def delete(self) -> None:
        await self.installer.remove_download()
        await self.reply_with_status()
