"""The routes of kept runs. They show what a kernel's own channel does, and need the same right."""

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..handler import Handler, authorized_to
from ..leases.claim import file_of
from .keeper import Keeper


class KeeperHandler(Handler):
    def initialize(self, keeper: Keeper) -> None:
        self.keeper = keeper


class KernelHandler(KeeperHandler):
    @authenticated
    @authorized
    @authorized_to("execute", "kernels")
    async def put(self) -> None:
        await self.keeper.watch(self.text_field("kernel"))
        self.reply(None)


class RunHandler(KeeperHandler):
    @authenticated
    @authorized
    @authorized_to("execute", "kernels")
    async def put(self) -> None:
        """`sent` is whatever else a later reader needs to know of the request."""
        facts = {"request": self.text_field("request"), "sent": self.json_object().get("sent")}
        await self.keeper.keep(self._file(), self.text_field("kernel"), facts)
        self.reply(None)

    @authenticated
    @authorized
    @authorized_to("execute", "kernels")
    async def get(self) -> None:
        self.finish(await self.keeper.read(self._file(), self.whole_number("after")))

    @authenticated
    @authorized
    @authorized_to("execute", "kernels")
    async def delete(self) -> None:
        await self.keeper.discard(self._file(), self.get_query_argument("request"))
        self.reply(None)

    def _file(self) -> str:
        notebook = self.get_query_argument("notebook", strip=False)
        return file_of(self.settings, notebook)
