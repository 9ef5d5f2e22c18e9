"""Files for the tools. Paths travel in the body, where no proxy rewrites or logs them."""

import asyncio
import base64
import os
from pathlib import Path
from typing import ClassVar

from jupyter_server.auth.decorator import authorized
from jupyter_server.extension.application import ExtensionApp
from tornado.web import authenticated

from ..admin import audit, policy_of
from ..handler import MB, Handler, RequestError, Route, authorized_to
from ..text import encoding_of
from .guard import Guard
from .reading import read_excerpt, read_image, read_text, with_unix_line_ends
from .root import RootHandler
from .scope import Scope
from .searching import search
from .walking import list_folder
from .writing import write


class FileHandler(Handler):
    """Serves one action, off the event loop and behind the guard."""

    tools: ClassVar[tuple[str, ...]] = ()
    """Those that it serves, unless any tool may need it."""

    @authenticated
    @authorized_to("read")
    @authorized_to("read", "contents")
    async def post(self) -> None:
        self.check_policy()
        await self.respond()

    def check_policy(self) -> None:
        if self.tools:
            policy_of(self.settings).require_tool(*self.tools)

    async def respond(self) -> None:
        given = self.text_field("path")
        root = self.contents_manager.root_dir
        try:
            self.reply(await asyncio.to_thread(lambda: self.serve(Guard(root), given)))
        except OSError as error:
            raise RequestError(400, f"{given}: {error.strerror or error}.") from error
        except ValueError as error:
            raise RequestError(400, f"{given!r} is not a valid file name.") from error

    def serve(self, guard: Guard, given: str) -> object:
        raise NotImplementedError


class ResolveHandler(FileHandler):
    def serve(self, guard: Guard, given: str) -> object:
        folder = guard.folder_of(self.text_field("notebook"))
        located = guard.locate(given, folder)
        path = guard.check(located, given)
        kind = "folder" if path.is_dir() else "file" if path.is_file() else "missing"
        if kind == "missing" and os.path.lexists(path):
            raise RequestError(400, f"{given} is neither a regular file nor a folder.")
        return {
            "path": guard.name_of(path),
            "relative": Path(os.path.relpath(path, folder)).as_posix(),
            "absolute": str(path),
            "kind": kind,
            "size": path.stat().st_size if kind == "file" else 0,
            "inProject": Scope.of_project(folder).covers(path),
            "protected": guard.is_protected(located, folder),
        }


class SameHandler(FileHandler):
    """Tells which of some paths lead to a file."""

    def serve(self, guard: Guard, given: str) -> object:
        path = guard.admit(given)
        among = self.json_object().get("among")
        if not isinstance(among, list):
            raise RequestError(400, "The request needs the list 'among'.")
        return [name for name in among if os.path.realpath(guard.root / str(name)) == str(path)]


class TextHandler(FileHandler):
    tools = ("read_file", "edit_file", "write_file")

    def serve(self, guard: Guard, given: str) -> object:
        return with_unix_line_ends(read_text(guard.admit(given)).text)


class LinesHandler(FileHandler):
    tools = ("read_file",)

    def serve(self, guard: Guard, given: str) -> object:
        first = self.json_object().get("first")
        if not isinstance(first, int):
            raise RequestError(400, "The request needs the whole number 'first'.")
        return read_excerpt(guard.admit(given), first)


class ImageHandler(FileHandler):
    tools = ("display_image",)

    def serve(self, guard: Guard, given: str) -> object:
        return read_image(guard.admit(given))


class ListHandler(FileHandler):
    tools = ("list_files",)

    def serve(self, guard: Guard, given: str) -> object:
        return list_folder(guard, guard.admit(given))


class SearchHandler(FileHandler):
    tools = ("search_files",)
    # The page sends the text of its unsaved documents along.
    largest_body = 64 * MB

    def serve(self, guard: Guard, given: str) -> object:
        unsaved = self.json_object().get("unsaved", {})
        if not isinstance(unsaved, dict) or not all(isinstance(t, str) for t in unsaved.values()):
            raise RequestError(400, "The field 'unsaved' must map paths to text.")
        start, folder = guard.admit(given), guard.folder_of(self.text_field("notebook"))
        project = Scope.of_project(folder)
        # The user has approved any other start, but not the dot-files and the links inside it.
        scope = project if project.covers(start) else Scope(start, folder)
        return search(guard, scope, start, self.text_field("pattern"), unsaved)


class WriteHandler(FileHandler):
    tools = ("edit_file", "write_file")
    # Two whole files, in which JSON may take six bytes for one.
    largest_body = 32 * MB

    @authenticated
    @authorized
    @authorized_to("write", "contents")
    async def post(self) -> None:
        self.check_policy()
        await audit(self, "write", path=self.text_field("path"))
        await self.respond()

    def serve(self, guard: Guard, given: str) -> object:
        path = guard.admit(given)
        if guard.name_of(path) != given:
            raise RequestError(409, f"{given} now leads to another file, so nothing was written.")
        return write(path, self._text_or_null("before"), self._text_or_null("after"))

    def _text_or_null(self, name: str) -> str | None:
        return None if self.json_object().get(name, "") is None else self.text_field(name)


class EncodingHandler(Handler):
    """Names the encoding of bytes that a kernel has read, perhaps from inside an archive."""

    largest_body = 8 * MB

    @authenticated
    @authorized_to("read")
    @authorized_to("read", "contents")
    async def post(self) -> None:
        try:
            content = base64.b64decode(self.text_field("base64"), validate=True)
        except ValueError as error:
            raise RequestError(400, "The field 'base64' is not Base64.") from error
        self.reply({"encoding": await asyncio.to_thread(encoding_of, content)})


def routes(app: ExtensionApp) -> list[Route]:
    return [
        ("files/resolve", ResolveHandler, {}),
        ("server-root", RootHandler, {}),
        ("files/same", SameHandler, {}),
        ("files/text", TextHandler, {}),
        ("files/lines", LinesHandler, {}),
        ("files/encoding", EncodingHandler, {}),
        ("files/image", ImageHandler, {}),
        ("files/list", ListHandler, {}),
        ("files/search", SearchHandler, {}),
        ("files/write", WriteHandler, {}),
    ]
