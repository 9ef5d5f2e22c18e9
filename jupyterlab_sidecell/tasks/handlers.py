"""The routes of the task store."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..handler import MB, Handler, RequestError
from ..paths import parts_of
from .store import ConflictError, TaskStore

T = TypeVar("T")


class StoreHandler(Handler):
    # This is large because undo stores all the outputs that a call replaces.
    largest_body = 256 * MB

    def initialize(self, store: TaskStore) -> None:
        self.store = store

    async def on_disk(self, work: Callable[[], T]) -> T:
        try:
            return await asyncio.to_thread(work)
        except ConflictError as error:
            raise RequestError(409, "The task's log has changed.") from error
        except FileNotFoundError as error:
            raise RequestError(404, "The task has no such value.") from error
        except UnicodeError as error:
            raise RequestError(400, "The request holds text that is not valid Unicode.") from error
        except OSError as error:
            raise RequestError(507, error.strerror or str(error)) from error


class TasksHandler(StoreHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        near = "/".join(parts_of(self.get_query_argument("near", "", strip=False)))
        self.reply(await self.on_disk(lambda: self.store.summaries(near)))


class RootsHandler(StoreHandler):
    @authenticated
    @authorized
    async def get(self, task: str) -> None:
        self.reply(await self.on_disk(lambda: self.store.roots(task)))


class LogHandler(StoreHandler):
    @authenticated
    @authorized
    async def get(self, task: str) -> None:
        start = self.whole_number("from")
        self.reply((await self.on_disk(lambda: self.store.read(task)))[start:])

    @authenticated
    @authorized
    async def post(self, task: str) -> None:
        body = self.json_object()
        position, lines = body.get("position"), body.get("lines")
        if not isinstance(position, int) or not isinstance(lines, list):
            raise RequestError(400, "The request needs a 'position' and a list of 'lines'.")
        if not all(isinstance(line, str) and "\n" not in line for line in lines):
            raise RequestError(400, "Each of 'lines' must be one line of text.")
        await self.on_disk(lambda: self.store.append(task, position, lines, body.get("summary")))
        self.reply(None)

    @authenticated
    @authorized
    async def delete(self, task: str) -> None:
        await self.on_disk(lambda: self.store.remove(task))
        self.reply(None)


class BlobsHandler(StoreHandler):
    @authenticated
    @authorized
    async def post(self, task: str) -> None:
        text = self.text_field("text")
        self.reply(await self.on_disk(lambda: self.store.put_blob(task, text)))


class BlobHandler(StoreHandler):
    @authenticated
    @authorized
    async def get(self, task: str, name: str) -> None:
        self.reply(await self.on_disk(lambda: self.store.get_blob(task, name)))
