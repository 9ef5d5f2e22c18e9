"""A way to reach one model, checked as it comes in from a form, a file or the environment."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import httpx

from .providers import GENERIC, PROVIDERS, provider_id, same_origin

ENVIRONMENT_ID = "environment"
SMALLEST_WINDOW = 1024


class InvalidProfile(ValueError):
    """Its message is for the user, and never holds a key."""


@dataclass(frozen=True)
class Profile:
    id: str
    name: str
    provider: str
    base_url: str
    model: str
    protocol: str
    context_window: int | None
    vision: bool | None
    compact: bool | None
    hide_vendor: bool
    key: str = field(repr=False)

    @classmethod
    def parse(cls, profile_id: str, fields: Mapping[str, object]) -> "Profile":
        given_url = _text(fields, "baseUrl")
        provider = _provider(_text(fields, "provider") or GENERIC, given_url)
        base_url = _base_url(given_url or PROVIDERS[provider].base_url, provider)
        protocol = _text(fields, "protocol").lower() or "native"
        if protocol not in ("native", "xml"):
            raise InvalidProfile(f"The protocol must be 'native' or 'xml', not '{protocol}'.")
        model = _text(fields, "model")
        return cls(
            id=profile_id,
            name=_text(fields, "name") or model,
            provider=provider,
            base_url=base_url,
            model=model,
            protocol=protocol,
            context_window=_window(fields.get("contextWindow")),
            vision=_flag(fields, "vision"),
            compact=_flag(fields, "compact"),
            hide_vendor=bool(_flag(fields, "hideVendor")),
            key=_key(_text(fields, "key")),
        )

    @property
    def key_variable(self) -> str | None:
        """The provider's variable, if it stands in for a key. It goes to no other address."""
        provider = PROVIDERS[self.provider]
        applies = not self.key and provider.key and same_origin(provider.base_url, self.base_url)
        return provider.key_variable if applies else None

    @property
    def headers(self) -> dict[str, str]:
        key = _key(PROVIDERS[self.provider].key) if self.key_variable else self.key
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        if key and self.provider == "anthropic":
            # Its model list is not part of its OpenAI-compatible API.
            headers |= {"x-api-key": key, "anthropic-version": "2023-06-01"}
        return headers

    def check_key(self) -> None:
        """A provider's variable, unlike a stored key, was not checked on its way in."""
        if self.key_variable:
            _key(PROVIDERS[self.provider].key)

    def settings(self) -> dict[str, object]:
        """Everything but the key."""
        return {
            "id": self.id,
            "name": self.name,
            "provider": self.provider,
            "baseUrl": self.base_url,
            "model": self.model,
            "protocol": self.protocol,
            "contextWindow": self.context_window,
            "vision": self.vision,
            "compact": self.compact,
            "hideVendor": self.hide_vendor,
        }

    def for_page(self) -> dict[str, object]:
        return self.settings() | {
            "hasKey": bool(self.key),
            "keyVariable": self.key_variable,
            "fromEnvironment": self.id == ENVIRONMENT_ID,
        }


def environment_profile(environment: Mapping[str, str], key: str) -> Profile | None:
    """The profile that the `SIDECELL_*` variables describe, if they describe one."""

    def variable(name: str) -> str:
        return environment.get(f"SIDECELL_{name}", "").strip()

    if not any(map(variable, ("BASE_URL", "MODEL", "PROVIDER"))):
        return None
    if not variable("MODEL"):
        raise InvalidProfile("SIDECELL_MODEL is not set.")
    window, vision = variable("CONTEXT_WINDOW"), variable("VISION").lower()
    flags = {"true": True, "1": True, "false": False, "0": False, "": None}
    fields = {
        "provider": variable("PROVIDER"),
        "baseUrl": variable("BASE_URL"),
        "model": variable("MODEL"),
        "protocol": variable("PROTOCOL"),
        "contextWindow": int(window) if window.isdecimal() else window or None,
        "vision": flags.get(vision, vision),
        "key": key,
    }
    return Profile.parse(ENVIRONMENT_ID, fields)


def _text(fields: Mapping[str, object], name: str) -> str:
    value = fields.get(name) or ""
    if not isinstance(value, str):
        raise InvalidProfile(f"'{name}' must be text.")
    return value.strip()


def _flag(fields: Mapping[str, object], name: str) -> bool | None:
    value = fields.get(name)
    if value is not None and not isinstance(value, bool):
        raise InvalidProfile(f"'{name}' must be true or false, not {value!r}.")
    return value


def _window(value: object) -> int | None:
    if value is not None and (not isinstance(value, int) or value < SMALLEST_WINDOW):
        raise InvalidProfile(
            f"The context window must be a whole number of tokens, at least {SMALLEST_WINDOW}, "
            f"not {value!r}."
        )
    return value


def _key(key: str) -> str:
    if not (key.isascii() and key.isprintable()):
        raise InvalidProfile("The API key holds a character that no key has. Copy it again.")
    return key


def _provider(name: str, base_url: str) -> str:
    provider = provider_id(name, _base_url(base_url, GENERIC) if base_url else "")
    if not provider:
        raise InvalidProfile(f"The provider '{name}' is not one of: {', '.join(PROVIDERS)}.")
    return provider


def _base_url(url: str, provider: str) -> str:
    if not url:
        raise InvalidProfile("The endpoint's URL is missing.")
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx.Request("GET", url)
    except (ValueError, httpx.InvalidURL):
        valid = False
    if not valid or " " in url or not url.isprintable():
        raise InvalidProfile("The URL must be a web address that starts with http:// or https://.")
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise InvalidProfile("The URL cannot hold a password or a query. Give the key separately.")
    url = url.rstrip("/").removesuffix("/chat/completions")
    needs_version = PROVIDERS[provider].self_hosted and not urlsplit(url).path
    return f"{url}/v1" if needs_version else url
