"""The keys that Sidecell knows of, and the means to keep them out of text and processes."""

import json
import os
import re
from collections.abc import Iterable
from urllib.parse import quote

from .providers import PROVIDERS

MASK = "[redacted key]"

# Keyless servers are given stand-ins such as "none", and masking those would garble ordinary text.
SHORTEST_KEY = 8
STAND_INS = {"anything", "lm-studio", "lmstudio", "not-needed", "placeholder"}


class KnownKeys:
    """The given keys, and those in the providers' variables."""

    def __init__(self, keys: Iterable[str]) -> None:
        every = {*keys, *(provider.key for provider in PROVIDERS.values())}
        real = {key for key in every if len(key) >= SHORTEST_KEY and key not in STAND_INS}
        forms = {form for key in real for form in _written_forms(key)}
        longest_first = sorted(forms, key=len, reverse=True)
        self.patterns = [re.escape(form) for form in longest_first]
        self._pattern = re.compile("|".join(self.patterns) or "(?!)")

    def redact(self, text: str) -> str:
        return self._pattern.sub(MASK, text)

    def environment(self) -> dict[str, str]:
        """The server's environment, without any variable that holds a key."""
        variables = {provider.key_variable for provider in PROVIDERS.values()}
        return {
            name: value
            for name, value in os.environ.items()
            if name not in variables and not self._pattern.search(value)
        }


def _written_forms(key: str) -> set[str]:
    in_json = json.dumps(key)[1:-1]
    return {key, in_json, in_json.replace("/", "\\/"), quote(key, safe="")}
