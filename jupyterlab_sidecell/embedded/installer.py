"""Takes a user from nothing to a running model. The work goes on if their page closes."""

import asyncio
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from ..translation import gettext
from . import hub, library, release
from .config import EmbeddedModel
from .download import RemoteFile, download
from .errors import EmbeddedError
from .requirements import supply_openmp
from .resources import check_disk, check_memory
from .server import LlamaServer


@dataclass(frozen=True)
class Step:
    name: str
    """`preparing`, `program` or `model` (the downloads), `checking` or `starting`."""
    done: int = 0
    total: int = 0


class Installer:
    def __init__(self, config: EmbeddedModel, server: LlamaServer, root: Path) -> None:
        self.config = config
        self._server = server
        self._root = root
        self._job: asyncio.Task[None] | None = None
        self._step: Step | None = None
        self._failure: str | None = None
        self._ready: str | None = None

    async def status(self) -> dict[str, object]:
        progress = {
            "step": self._step and asdict(self._step),
            "failure": self._failure,
            "ready": self._ready,
        }
        return progress | await asyncio.to_thread(self._offer)

    def begin(self, file: str | None) -> None:
        """Sets up a file of the user's, or else the default model."""
        if self._step:
            raise EmbeddedError(gettext("The embedded model is already being set up."))
        self._step, self._failure, self._ready = Step("preparing"), None, None
        self._job = asyncio.create_task(self._run(file))

    async def cancel(self) -> None:
        """What has been downloaded is kept."""
        step = self._step
        if step and self._job:
            self._job.cancel()
            await asyncio.wait([self._job])
            self._step = None
            if step.name == "starting":
                await self._server.stop()

    async def remove_download(self) -> None:
        await self.cancel()
        await self._server.stop()
        self._failure = self._ready = None
        try:
            await asyncio.to_thread(library.remove_download)
        except OSError as error:
            raise EmbeddedError(gettext("The download could not be removed: %1", error)) from error

    def _offer(self) -> dict[str, object]:
        """The default model as the user would get it. Nothing is contacted for this."""
        on_disk, missing, obstacle = 0, hub.MODEL_SIZE, None
        try:
            on_disk = library.downloaded_size()
            missing = 0 if library.default_model().exists() else max(1, missing - on_disk)
            if not library.find_command(self.config):
                missing += release.pinned_build().size
            _check_room(hub.MODEL_SIZE)
        except (EmbeddedError, OSError) as error:
            obstacle = _explain(error)
        return {
            "name": hub.MODEL_NAME,
            "model": Path(hub.MODEL_FILE).stem,
            "onDisk": on_disk,
            "missing": missing,
            "obstacle": obstacle,
        }

    async def _run(self, file: str | None) -> None:
        try:
            model = await asyncio.to_thread(self._checked_model, file)
            await self._provide_program()
            if not await asyncio.to_thread(model.exists):
                remote = await hub.find_model()
                await asyncio.to_thread(_check_room, remote.size)
                await self._download("model", remote, model)
            await self._start(model)
            self._ready = model.stem
        except (EmbeddedError, OSError) as error:
            self._failure = _explain(error)
        finally:
            self._step = None

    def _checked_model(self, file: str | None) -> Path:
        if file is None:
            _check_room(hub.MODEL_SIZE)
            return library.default_model()
        # Windows puts quotes around a path that it copies.
        model = Path(file.strip().strip('"'))
        with suppress(RuntimeError):
            model = model.expanduser()
        model = self._root / model
        check_memory(library.model_size(model))
        return model

    async def _provide_program(self) -> None:
        while not (command := await asyncio.to_thread(library.find_command, self.config)):
            build, folder = await asyncio.to_thread(
                lambda: (release.pinned_build(), library.release_folder())
            )
            archive = folder.with_name(build.url.rpartition("/")[2])
            try:
                await self._download("program", build, archive)
            except EmbeddedError as error:
                raise EmbeddedError(f"{error.message}\n{release.how_to_install()}") from error
            await asyncio.to_thread(release.unpack, archive, folder)
        if program := await asyncio.to_thread(lambda: release.program_in(library.release_folder())):
            await asyncio.to_thread(supply_openmp, program)
        await self._server.check_program(command)

    async def _download(self, name: str, remote: RemoteFile, target: Path) -> None:
        def show(done: int) -> None:
            self._step = Step(name, done, remote.size) if done < remote.size else Step("checking")

        await download(remote, target, show)

    async def _start(self, model: Path) -> None:
        """A model takes the place of the one before only once it has loaded."""
        self._step = Step("starting")
        launch = await asyncio.to_thread(library.launch_for, self.config, model)
        async with self._server.use(launch):
            await asyncio.to_thread(library.choose_model, model)


def _check_room(model_size: int) -> None:
    check_memory(model_size)
    if not library.default_model().exists():
        check_disk(library.folder(), model_size - library.downloaded_size())


def _explain(error: EmbeddedError | OSError) -> str:
    if isinstance(error, EmbeddedError):
        return error.message
    return gettext("A file could not be read or written: %1", error)
