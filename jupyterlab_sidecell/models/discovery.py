"""Finds what a newcomer could use at once: a key in the environment, a server on this machine."""

import asyncio
from collections.abc import Callable

from traitlets import Bool, Dict, Unicode

from ..admin.strict import StrictConfigurable
from .catalogue import ListingError, list_models
from .fields import InvalidProfile
from .profile import Profile
from .providers import PROVIDERS

PROBE_SECONDS = 2

Found = dict[str, object]


class ModelDiscovery(StrictConfigurable):
    enabled = Bool(True, help="Whether to look for keys and local servers.").tag(config=True)

    servers = Dict(
        value_trait=Unicode(),
        default_value={
            **{PROVIDERS[name].usual_url: name for name in ("ollama", "lmstudio", "llama.cpp")},
            "http://127.0.0.1:8080/v1": "llama.cpp",
        },
        help="The base URLs at which to look for a server, each with its provider.",
    ).tag(config=True)

    async def find(self, allows: Callable[[str], bool]) -> list[Found]:
        """No hosted service is contacted, and no server that is not both listed and allowed."""
        if not self.enabled:
            return []
        keys: list[Found] = [
            {"provider": name, "baseUrl": p.base_url, "keyVariable": p.key_variable, "models": []}
            for name, p in PROVIDERS.items()
            if p.key and p.base_url and not p.self_hosted and allows(p.base_url)
        ]
        probes = (self._probe(url, provider, allows) for url, provider in self.servers.items())
        servers = await asyncio.gather(*probes)
        return [*keys, *filter(None, servers)]

    async def _probe(self, url: str, provider: str, allows: Callable[[str], bool]) -> Found | None:
        try:
            profile = Profile.parse("probe", {"provider": provider, "baseUrl": url})
            if not allows(profile.base_url):
                return None
            models = await list_models(profile, PROBE_SECONDS)
        except InvalidProfile as error:
            self.log.warning("ModelDiscovery.servers has an unusable entry. %s", error)
            return None
        except ListingError:
            return None
        return {
            "provider": profile.provider,
            "baseUrl": profile.base_url,
            "keyVariable": None,
            "models": models,
        }
