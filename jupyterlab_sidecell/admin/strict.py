"""Configuration that rejects misspelt options, since one could leave a lock open."""

from collections.abc import Collection
from difflib import get_close_matches
from typing import Any

from traitlets import TraitError
from traitlets.config import LoggingConfigurable


class StrictConfigurable(LoggingConfigurable):
    """Raises `TraitError` for an option that it does not have."""

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        section = type(self).__name__
        for option in self.config.get(section, {}):
            check_name(section, option, self.trait_names(config=True))


def check_name(where: str, name: str, known: Collection[str]) -> None:
    if name not in known:
        close = get_close_matches(name, known, n=1)
        advice = f"Did you mean '{close[0]}'?" if close else f"Choose from {', '.join(known)}."
        raise TraitError(f"{where}: '{name}' is not known. {advice}")
