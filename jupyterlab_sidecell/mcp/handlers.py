"""Routes for seeing and changing which servers there are."""

import shutil
import sysconfig
from collections.abc import Callable
from typing import TypeVar

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..admin import policy_of
from ..handler import Handler, RequestError, authorized_to
from ..project import ProjectHandler
from ..project.roots import Roots, Scope
from ..translation import gettext
from .choices import RULES, set_verdict
from .config import ConfigFile
from .editing import EditedFile, add_playwright
from .servers import Configuration

T = TypeVar("T")


class McpHandler(ProjectHandler):
    async def if_allowed(self, work: Callable[[Roots], T]) -> T:
        policy_of(self.settings).require_group("mcp")
        return await self.on_disk(work)


class ServersHandler(McpHandler):
    @authenticated
    @authorized_to("read")
    @authorized_to("read", "contents")
    async def post(self) -> None:
        self.reply(await self.if_allowed(self._list))

    def _list(self, roots: Roots) -> dict[str, object]:
        return Configuration(roots, self.text_field("notebook")).for_page()


class AcceptanceHandler(McpHandler):
    @authenticated
    @authorized
    async def put(self) -> None:
        """Accepts or declines a project's file, at the revision that the user was shown."""
        await self.if_allowed(self._decide)
        self.reply({})

    def _decide(self, roots: Roots) -> None:
        file = ConfigFile.named(roots, "project", self.text_field("path"))
        revision = self.text_field("revision")
        if not revision or file.read().revision != revision:
            raise RequestError(
                409, gettext("%1 has changed since it was shown. Read it again.", file.path)
            )
        set_verdict(file.location, revision, self.json_object().get("accepted") is True)


class ChoicesHandler(McpHandler):
    @authenticated
    @authorized
    async def put(self) -> None:
        """Stores either whether a server is `enabled`, or the `rule` for one `tool`."""
        await self.if_allowed(self._choose)
        self.reply({})

    def _choose(self, roots: Roots) -> None:
        configuration = Configuration(roots, self.text_field("notebook"))
        server = configuration.server(self.text_field("server"), self.text_field("revision"))
        enabled = self.json_object().get("enabled")
        if isinstance(enabled, bool):
            server.switch(enabled)
        elif (rule := self.text_field("rule")) in RULES:
            server.set_rule(self.text_field("tool"), RULES[rule])
        else:
            raise RequestError(400, f"The rule must be one of {', '.join(RULES)}.")


class PlaywrightHandler(McpHandler):
    @authenticated
    @authorized
    async def put(self) -> None:
        await self.if_allowed(add_playwright)
        self.reply({})


class ProgramHandler(Handler):
    @authenticated
    @authorized
    async def get(self) -> None:
        """The `sidecell` command in full, since an agent may run outside Jupyter's environment."""
        self.reply(shutil.which("sidecell", path=sysconfig.get_path("scripts")) or "sidecell")


class FileHandler(McpHandler):
    @authenticated
    @authorized
    @authorized_to("read", "contents")
    async def get(self, scope: Scope, path: str) -> None:
        self.reply(await self._with_file(scope, path, EditedFile.open))

    @authenticated
    @authorized
    @authorized_to("write", "contents")
    async def put(self, scope: Scope, path: str) -> None:
        def save(file: EditedFile) -> object:
            return file.save(self.text_field("text"), self.json_object().get("revision"))

        self.reply(await self._with_file(scope, path, save))

    @authenticated
    @authorized
    @authorized_to("write", "contents")
    async def delete(self, scope: Scope, path: str) -> None:
        await self._with_file(
            scope, path, lambda it: it.delete(self.get_query_argument("revision"))
        )
        self.reply({})

    async def _with_file(self, scope: Scope, path: str, work: Callable[[EditedFile], T]) -> T:
        return await self.if_allowed(
            lambda roots: work(EditedFile(ConfigFile.named(roots, scope, path)))
        )
