"""All profiles: the administrator's, the environment's, those in a private file, and drafts."""

import json
import secrets
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..admin.policy import SidecellPolicy
from ..replacing import replace_privately
from ..secrecy.oauth_grants import granted_secrets
from ..storage import private_folder
from ..translation import gettext
from .fields import InvalidProfile
from .keys import KnownKeys
from .profile import AGENT, ENVIRONMENT_ID, Profile, environment_profile
from .provided import provided_profiles
from .providers import PROVIDERS, same_origin

VERSION = 2
DRAFTS_KEPT = 16


class UnknownProfile(LookupError):
    pass


class UnreadableProfiles(Exception):
    pass


@dataclass
class _Stored:
    profiles: dict[str, Profile] = field(default_factory=dict)
    default: str | None = None


class ProfileStore:
    """Its methods read the file each time, as other servers share it. Call them in a thread.

    No profile leaves it for use, and none enters it, against the administrator's policy.
    """

    def __init__(self, variables: Mapping[str, str], policy: SidecellPolicy) -> None:
        self._policy = policy
        self._provided = provided_profiles(policy.profiles)
        self._environment_key = variables["SIDECELL_API_KEY"].strip()
        self._lock = threading.Lock()
        self._drafts: list[Profile] = []
        self._fixed: dict[str, Profile] = {}
        self.environment_problems: list[str] = []
        try:
            if profile := environment_profile(variables, self._environment_key):
                self._fixed[profile.id] = profile
        except InvalidProfile as error:
            self.environment_problems.append(
                gettext("The SIDECELL_* variables are not usable. %1", error)
            )

    def for_page(self) -> dict[str, object]:
        problems = list(self.environment_problems)
        try:
            stored = self._read()
        except UnreadableProfiles as error:
            stored = _Stored()
            problems.append(str(error))
        every = [*self._provided.values(), *self._fixed.values(), *stored.profiles.values()]
        profiles = {profile.id: profile for profile in every if self._is_allowed(profile)}
        # Whoever starts the server with the variables set means them to be used.
        preferred = [*self._fixed, stored.default, *profiles]
        return {
            "profiles": [profile.for_page() for profile in profiles.values()],
            "blocked": [profile.for_page() for profile in every if not self._is_allowed(profile)],
            "defaultId": next((key for key in preferred if key in profiles), None),
            "providers": [
                {
                    "id": key,
                    "name": provider.name,
                    "baseUrl": provider.base_url,
                    "keyVariable": provider.key_variable if provider.key else None,
                }
                for key, provider in PROVIDERS.items()
            ],
            "problems": problems,
        }

    def get(self, profile_id: str) -> Profile:
        profile = self._checked(self._find(profile_id))
        if profile.provider == AGENT:
            raise InvalidProfile(
                gettext("%1 is an outside agent, and has no endpoint.", profile.name)
            )
        profile.check_key()
        return profile

    def known_keys(self) -> KnownKeys:
        try:
            stored = self._read()
        except UnreadableProfiles:
            stored = _Stored()
        profiles = [*stored.profiles.values(), *self._held()]
        keys = [key for profile in profiles for key in profile.secrets]
        return KnownKeys([self._environment_key, *keys, *granted_secrets()])

    def save(self, fields: Mapping[str, object]) -> Profile:
        given_id = fields.get("id")
        self._refuse_if_provided(given_id)
        if fixed := self._fixed.get(str(given_id)):
            return self._adjust(self._checked(fixed), fields)
        with self._lock:
            stored = self._read()
            before = _among(stored, str(given_id)) if given_id else None
            profile = _revised(before, fields, before.id if before else secrets.token_hex(6))
            if not profile.model:
                raise InvalidProfile(gettext("Choose a model."))
            stored.profiles[profile.id] = self._checked(profile)
            self._write(stored)
        return profile

    def hold(self, fields: Mapping[str, object]) -> Profile:
        """Keeps a draft in memory, under the same rules as a saved profile."""
        given_id = fields.get("id")
        self._refuse_if_provided(given_id)
        before = self._find(str(given_id)) if given_id else None
        draft = self._checked(_revised(before, fields, f"draft-{secrets.token_hex(6)}"))
        with self._lock:
            self._drafts = [*self._drafts, draft][-DRAFTS_KEPT:]
        return draft

    def delete(self, profile_id: str) -> None:
        self._refuse_if_provided(profile_id)
        with self._lock:
            stored = self._read()
            del stored.profiles[_among(stored, profile_id).id]
            self._write(stored)

    def set_default(self, profile_id: str) -> None:
        with self._lock:
            stored = self._read()
            profile = self._provided.get(profile_id) or _among(stored, profile_id)
            stored.default = self._checked(profile).id
            self._write(stored)

    def _held(self) -> list[Profile]:
        return [*self._provided.values(), *self._fixed.values(), *self._drafts]

    def _find(self, profile_id: str) -> Profile:
        held = next((profile for profile in self._held() if profile.id == profile_id), None)
        return held or _among(self._read(), profile_id)

    def _is_allowed(self, profile: Profile) -> bool:
        if profile.provider == AGENT:
            return self._policy.allows_agent(profile.model)
        return profile.provided or self._policy.allows_endpoint(profile.base_url)

    def _checked(self, profile: Profile) -> Profile:
        if profile.provider == AGENT:
            self._policy.require_agent(profile.model)
        elif not profile.provided:
            self._policy.require_endpoint(profile.base_url)
        return profile

    def _refuse_if_provided(self, profile_id: object) -> None:
        """Not even as a draft, which could take its key to another endpoint."""
        if str(profile_id) in self._provided:
            raise self._policy.refusal(gettext("Only your administrator can change this profile."))

    def _adjust(self, fixed: Profile, fields: Mapping[str, object]) -> Profile:
        """Changes the options of the environment's profile, until the server stops."""
        kept = {"provider": fixed.provider, "baseUrl": fixed.base_url, "model": fixed.model}
        self._fixed[fixed.id] = _revised(fixed, {**fields, **kept, "key": fixed.key}, fixed.id)
        return self._fixed[fixed.id]

    def _read(self) -> _Stored:
        try:
            content = _migrated(json.loads(_path().read_bytes()))
            if content["version"] != VERSION:
                raise InvalidProfile(gettext("Another version of Sidecell wrote it."))
            profiles = [Profile.parse(str(each["id"]), each) for each in content["profiles"]]
            default = content.get("default")
            return _Stored({each.id: each for each in profiles}, default and str(default))
        except FileNotFoundError:
            return _Stored()
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise UnreadableProfiles(
                gettext(
                    "The stored profiles cannot be read: %1 Repair or remove "
                    "sidecell/profiles.json in Jupyter's data folder (jupyter --data-dir).",
                    error,
                )
            ) from error

    def _write(self, stored: _Stored) -> None:
        profiles = [each.settings() | each.credentials() for each in stored.profiles.values()]
        content = {"version": VERSION, "default": stored.default, "profiles": profiles}
        replace_privately(_path(), json.dumps(content, indent=2).encode())


def _path() -> Path:
    return private_folder() / "profiles.json"


def _migrated(content: dict[str, Any]) -> dict[str, Any]:
    """Version 1 stored the protocol "native" also where nobody had chosen one."""
    if content["version"] != 1:
        return content
    profiles = [
        each | {"protocol": "auto"} if dict(each).get("protocol") == "native" else each
        for each in content["profiles"]
    ]
    return content | {"version": 2, "profiles": profiles}


def _among(stored: _Stored, profile_id: str) -> Profile:
    if profile_id == ENVIRONMENT_ID:
        raise UnknownProfile(gettext("This profile comes and goes with the SIDECELL_* variables."))
    if profile_id not in stored.profiles:
        raise UnknownProfile(gettext("This model profile no longer exists."))
    return stored.profiles[profile_id]


def _revised(before: Profile | None, fields: Mapping[str, object], profile_id: str) -> Profile:
    """Credentials without a field are kept, but they move to another endpoint only on request."""
    stored = before.credentials() if before else {}
    kept = {name: value for name, value in stored.items() if value and name not in fields}
    profile = Profile.parse(profile_id, {**fields, **kept})
    moves = before and kept and not same_origin(before.base_url, profile.base_url)
    if before and moves and fields.get("moveKey") is not True:
        given = (
            gettext("The stored key was given for %1.", before.base_url)
            if "key" in kept
            else gettext("The stored set of extra headers was given for %1.", before.base_url)
        )
        advice = gettext(
            "Replace it for the new address, remove it, or confirm that it may be sent there."
        )
        raise InvalidProfile(f"{given} {advice}")
    return profile
