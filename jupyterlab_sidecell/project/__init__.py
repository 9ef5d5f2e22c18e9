"""Routes for rules, modes and skills."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from dataclasses import asdict
from typing import TypeVar

from jupyter_server.auth.decorator import authorized
from jupyter_server.extension.application import ExtensionApp
from tornado.web import authenticated

from ..handler import Handler, RequestError, Route, authorized_to
from ..paths import parts_of
from .acceptance import is_accepted, set_accepted
from .editing import ProjectFile
from .reading import read_project
from .roots import Roots, Scope

T = TypeVar("T")


class ProjectHandler(Handler):
    async def on_disk(self, work: Callable[[Roots], T]) -> T:
        root: str = self.settings["serverapp"].root_dir
        try:
            return await asyncio.to_thread(lambda: work(Roots.of(root)))
        except OSError as error:
            raise RequestError(500, f"{error.strerror}: {error.filename}") from error
        except UnicodeError as error:
            raise RequestError(400, "The request holds text that is not valid Unicode.") from error


class LoadHandler(ProjectHandler):
    @authenticated
    @authorized_to("read")
    @authorized_to("read", "contents")
    async def post(self) -> None:
        """Everything for one notebook. The files are omitted if the page's `version` is current."""
        folders = parts_of(self.text_field("notebook"))[:-1]
        rules = self.text_field("notebookRules")
        known = self.json_object().get("version")

        def load(roots: Roots) -> dict[str, object]:
            files = [asdict(item) for item in read_project(roots, folders)]
            version = hashlib.sha256(json.dumps(files).encode()).hexdigest()
            return {
                "version": version,
                "files": None if version == known else files,
                "userFolder": roots.user.as_posix(),
                "accepted": bool(rules) and is_accepted(rules),
            }

        self.reply(await self.on_disk(load))


class FileHandler(ProjectHandler):
    @authenticated
    @authorized
    @authorized_to("read", "contents")
    async def get(self, scope: Scope, path: str) -> None:
        self.reply(await self.on_disk(lambda roots: ProjectFile(roots, scope, path).open()))

    @authenticated
    @authorized
    @authorized_to("write", "contents")
    async def put(self, scope: Scope, path: str) -> None:
        text, revision = self.text_field("text"), self.json_object().get("revision")
        self.reply(
            await self.on_disk(lambda roots: ProjectFile(roots, scope, path).save(text, revision))
        )

    @authenticated
    @authorized
    @authorized_to("write", "contents")
    async def delete(self, scope: Scope, path: str) -> None:
        revision = self.get_query_argument("revision")
        await self.on_disk(lambda roots: ProjectFile(roots, scope, path).delete(revision))
        self.reply({})


class AcceptanceHandler(ProjectHandler):
    @authenticated
    @authorized
    async def put(self) -> None:
        rules, accepted = self.text_field("rules"), self.json_object().get("accepted") is True
        await self.on_disk(lambda _: set_accepted(rules, accepted))
        self.reply({})


def routes(app: ExtensionApp) -> list[Route]:
    return [
        ("project/load", LoadHandler, {}),
        ("project/files/(user|project)/(.+)", FileHandler, {}),
        ("project/acceptance", AcceptanceHandler, {}),
    ]
