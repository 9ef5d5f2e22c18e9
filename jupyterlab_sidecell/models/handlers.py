"""The routes that manage profiles. None of them returns a key."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec, TypeVar

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..admin import policy_of
from ..handler import Handler, RequestError, authorized_to
from ..secrecy.credentials import credential_patterns, split_at
from ..translation import gettext
from .catalogue import ListingError, list_models
from .discovery import ModelDiscovery
from .facts import model_facts
from .fields import InvalidProfile
from .providers import PROVIDERS
from .store import ProfileStore, UnknownProfile, UnreadableProfiles

LISTING_SECONDS = 20

P = ParamSpec("P")
T = TypeVar("T")


class ModelsHandler(Handler):
    def initialize(self, store: ProfileStore) -> None:
        self.store = store

    async def in_thread(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs one of the store's methods, and turns its faults into refusals."""
        try:
            return await asyncio.to_thread(work, *args, **kwargs)
        except InvalidProfile as error:
            raise RequestError(400, str(error)) from error
        except UnknownProfile as error:
            raise RequestError(404, str(error)) from error
        except UnreadableProfiles as error:
            raise RequestError(409, str(error)) from error
        except OSError as error:
            raise RequestError(
                500, gettext("The profiles could not be stored: %1", error)
            ) from error


class ProfilesHandler(ModelsHandler):
    @authenticated
    @authorized
    async def get(self) -> None:
        self.reply(await self.in_thread(self.store.for_page))

    @authenticated
    @authorized
    async def post(self) -> None:
        profile = await self.in_thread(self.store.save, self.json_object())
        self.reply(profile.for_page())


class ProfileHandler(ModelsHandler):
    @authenticated
    @authorized
    async def delete(self, profile_id: str) -> None:
        await self.in_thread(self.store.delete, profile_id)
        self.reply({})


class DefaultHandler(ModelsHandler):
    @authenticated
    @authorized
    async def put(self) -> None:
        await self.in_thread(self.store.set_default, self.text_field("id"))
        self.reply({})


class DraftsHandler(ModelsHandler):
    @authenticated
    @authorized
    async def post(self) -> None:
        draft = await self.in_thread(self.store.hold, self.json_object())
        self.reply(draft.for_page())


class ModelListHandler(ModelsHandler):
    @authenticated
    @authorized
    async def get(self, profile_id: str) -> None:
        profile = await self.in_thread(self.store.get, profile_id)
        keys = await self.in_thread(self.store.known_keys)
        try:
            models = [keys.redact(each) for each in await list_models(profile, LISTING_SECONDS)]
        except ListingError as error:
            raise RequestError(502, keys.redact(str(error))) from None
        self.reply({"models": models, "suggested": PROVIDERS[profile.provider].suggest(models)})


class FactsHandler(ModelsHandler):
    @authenticated
    @authorized
    async def get(self, profile_id: str) -> None:
        facts = await model_facts(await self.in_thread(self.store.get, profile_id))
        self.reply(
            {
                "contextWindow": facts.context_window,
                "vision": facts.vision,
                "callsTools": facts.calls_tools,
                "parameters": facts.parameters,
                "server": facts.server,
                "selfHosted": facts.self_hosted,
                "settled": facts.settled,
            }
        )


class RedactHandler(ModelsHandler):
    """Points out the secrets in a text of the page's, which puts stand-ins in their place."""

    @authenticated
    @authorized_to("read")
    async def post(self) -> None:
        self.reply({"pieces": await self.in_thread(self._split, self.text_field("text"))})

    def _split(self, text: str) -> list[str]:
        folders = (Path.home(), Path(self.contents_manager.root_dir))
        return split_at([*self.store.known_keys().patterns, *credential_patterns(folders)], text)


class FoundHandler(Handler):
    def initialize(self, discovery: ModelDiscovery) -> None:
        self.discovery = discovery

    @authenticated
    @authorized
    async def get(self) -> None:
        self.reply(await self.discovery.find(policy_of(self.settings).allows_endpoint))
