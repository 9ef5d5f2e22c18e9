"""Model profiles, their keys, and the relay to their endpoints."""

import asyncio
import os
from collections.abc import Mapping
from typing import Any

from jupyter_server.extension.application import ExtensionApp

from ..admin import policy_of
from ..handler import Route
from . import handlers
from .client import KeptClient
from .discovery import ModelDiscovery
from .keys import KnownKeys
from .profile import ID_PATTERN
from .relay import MODEL_ROUTES, RelayHandler
from .store import ProfileStore

_STORE_SETTING = "sidecell_profiles"
_ID = f"({ID_PATTERN})"


def routes(app: ExtensionApp) -> list[Route]:
    assert app.serverapp
    settings = app.serverapp.web_app.settings
    store = ProfileStore({**take_secret_variables(), **os.environ}, policy_of(settings))
    for problem in store.environment_problems:
        app.log.warning(problem)
    settings[_STORE_SETTING] = store
    shared: dict[str, object] = {"store": store}
    discovery = ModelDiscovery(parent=app.serverapp)
    return [
        ("models/profiles", handlers.ProfilesHandler, shared),
        (f"models/profiles/{_ID}", handlers.ProfileHandler, shared),
        (f"models/profiles/{_ID}/models", handlers.ModelListHandler, shared),
        (f"models/profiles/{_ID}/facts", handlers.FactsHandler, shared),
        ("models/default", handlers.DefaultHandler, shared),
        ("models/drafts", handlers.DraftsHandler, shared),
        ("models/redact", handlers.RedactHandler, shared),
        ("models/found", handlers.FoundHandler, {"discovery": discovery}),
        (f"models/relay/{_ID}/({MODEL_ROUTES})", RelayHandler, {**shared, "client": KeptClient()}),
    ]


def take_secret_variables() -> dict[str, str]:
    """Takes them out of the environment, so that no kernel, terminal or command inherits them."""
    return {name: os.environ.pop(name, "") for name in ("SIDECELL_API_KEY", "SIDECELL_HEADERS")}


async def known_keys(settings: Mapping[str, Any]) -> KnownKeys:
    """The keys to keep out of results and commands. Takes a handler's `settings`."""
    store: ProfileStore = settings[_STORE_SETTING]
    return await asyncio.to_thread(store.known_keys)
