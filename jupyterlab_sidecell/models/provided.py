"""The profiles that an administrator provides."""

import re
from collections.abc import Mapping
from dataclasses import replace

from traitlets import TraitError

from ..admin.strict import check_name
from .fields import InvalidProfile
from .profile import ENVIRONMENT_ID, ID_PATTERN, Profile


def provided_profiles(configured: Mapping[str, object]) -> dict[str, Profile]:
    """Raises `TraitError`, whose message never holds a key."""
    return {name: _parse(name, fields) for name, fields in configured.items()}


def _parse(profile_id: object, fields: object) -> Profile:
    where = f"SidecellPolicy.profiles[{profile_id!r}]"
    if not isinstance(profile_id, str) or not re.fullmatch(ID_PATTERN, profile_id, re.ASCII):
        raise TraitError(f"{where}: an id holds only letters, digits, '_' and '-'.")
    if profile_id == ENVIRONMENT_ID:
        raise TraitError(f"{where}: that id belongs to the SIDECELL_* variables.")
    if not isinstance(fields, dict):
        raise TraitError(f"{where} must be a dict of fields.")
    try:
        profile = Profile.parse(profile_id, fields)
    except InvalidProfile as error:
        raise TraitError(f"{where}: {error}") from error
    known = [name for name in profile.settings() | profile.credentials() if name != "id"]
    for name in fields:
        check_name(where, str(name), known)
    if not profile.model:
        raise TraitError(f"{where} needs a 'model'.")
    return replace(profile, provided=True)
