"""A way to reach one model."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import httpx

from ..secrecy import is_secret_name
from ..translation import gettext
from .azure import azure_base, azure_deployment
from .fields import Fields, InvalidProfile, api_key, choice, flag, headers, text, whole_number
from .providers import GENERIC, PROVIDERS, provider_id

ENVIRONMENT_ID = "environment"
AGENT = "agent"
"""The provider of a profile whose `model` is the id of an outside agent. It has no URL."""
ID_PATTERN = r"[\w-]+"
MOST_TOKENS = 1_000_000_000
DAY = 24 * 60 * 60
PROTOCOLS = ("auto", "native", "xml", "blocks")
WIRE_FORMATS = ("chat", "responses", "messages")
EFFORTS = ("none", "low", "medium", "high")

# Sidecell's requests are valid in the later version too, but not every gateway knows that one.
ANTHROPIC_VERSION = "2023-06-01"
ROUTE_AT_END = re.compile(r"/(chat/completions|responses|messages)$")


@dataclass(frozen=True)
class Profile:
    id: str
    name: str
    provider: str
    base_url: str
    model: str
    protocol: str
    failed_tool_test: str | None
    """The model, if it could not make a native call when the user tested it."""
    wire_format: str | None
    context_window: int | None
    max_output: int | None
    reasoning_effort: str | None
    timeout: int | None
    vision: bool | None
    compact: bool | None
    hide_vendor: bool
    key: str = field(repr=False)
    extra_headers: dict[str, str] = field(repr=False)
    provided: bool = False
    """Whether it is the administrator's."""

    @classmethod
    def parse(cls, profile_id: str, fields: Fields) -> "Profile":
        wire_format = choice(text(fields, "wireFormat"), gettext("The wire format"), WIRE_FORMATS)
        provider, base_url = _address(fields, wire_format)
        model = text(fields, "model") or azure_deployment(text(fields, "baseUrl"))
        protocol = choice(text(fields, "protocol"), gettext("The protocol"), PROTOCOLS)
        window, cap = fields.get("contextWindow"), fields.get("maxOutput")
        return cls(
            id=profile_id,
            name=text(fields, "name") or model,
            provider=provider,
            base_url=base_url,
            model=model,
            protocol=protocol or "auto",
            failed_tool_test=text(fields, "failedToolTest") or None,
            wire_format=wire_format,
            context_window=whole_number(
                window, gettext("The context window in tokens"), 1024, MOST_TOKENS
            ),
            max_output=whole_number(cap, gettext("The output limit in tokens"), 16, MOST_TOKENS),
            reasoning_effort=choice(
                text(fields, "reasoningEffort"), gettext("The effort"), EFFORTS
            ),
            timeout=whole_number(fields.get("timeout"), gettext("The time-out in seconds"), 0, DAY),
            vision=flag(fields, "vision"),
            compact=flag(fields, "compact"),
            hide_vendor=bool(flag(fields, "hideVendor")),
            key=api_key(text(fields, "key")),
            extra_headers=headers(text(fields, "headers")),
        )

    @property
    def server_url(self) -> str:
        """Where a local server has its own API, beside `/v1`."""
        return self.base_url.removesuffix("/v1")

    @property
    def _speaks_messages(self) -> bool:
        return self.provider == "anthropic" or self.wire_format == "messages"

    @property
    def key_variable(self) -> str | None:
        """The provider's variable, if it stands in for a key. It goes to no other address."""
        if self.provider == AGENT:
            return None
        provider = PROVIDERS[self.provider]
        applies = not self.key and provider.key and provider.is_at(self.base_url, provider.base_url)
        return provider.key_variable if applies else None

    @property
    def headers(self) -> dict[str, str]:
        key = api_key(PROVIDERS[self.provider].key) if self.key_variable else self.key
        # Anthropic may refuse a request that has both headers.
        sends_key = key and not (self._speaks_messages and "x-api-key" in self.extra_headers)
        own = {"authorization": f"Bearer {key}"} if sends_key else {}
        if self._speaks_messages:
            own["anthropic-version"] = ANTHROPIC_VERSION
        return own | self.extra_headers

    @property
    def secrets(self) -> list[str]:
        """What must be masked. Masking any header's value would garble a project's name."""
        named = [value for name, value in self.extra_headers.items() if is_secret_name(name)]
        return [self.key, *named, *(value.split()[-1] for value in named)]

    def check_key(self) -> None:
        """A provider's variable, unlike a stored key, was not checked on its way in."""
        if self.key_variable:
            api_key(PROVIDERS[self.provider].key)

    def settings(self) -> dict[str, object]:
        """Everything but the credentials."""
        return {
            "id": self.id,
            "name": self.name,
            "provider": self.provider,
            "baseUrl": self.base_url,
            "model": self.model,
            "protocol": self.protocol,
            "failedToolTest": self.failed_tool_test,
            "wireFormat": self.wire_format,
            "contextWindow": self.context_window,
            "maxOutput": self.max_output,
            "reasoningEffort": self.reasoning_effort,
            "timeout": self.timeout,
            "vision": self.vision,
            "compact": self.compact,
            "hideVendor": self.hide_vendor,
        }

    def credentials(self) -> dict[str, str]:
        """The fields that the page may write and never read."""
        lines = (f"{name}: {value}" for name, value in self.extra_headers.items())
        return {"key": self.key, "headers": "\n".join(lines)}

    def for_page(self) -> dict[str, object]:
        return self.settings() | {
            "hasKey": bool(self.key),
            "headerNames": list(self.extra_headers),
            "keyVariable": self.key_variable,
            "fromEnvironment": self.id == ENVIRONMENT_ID,
            "provided": self.provided,
        }


def environment_profile(environment: Mapping[str, str], key: str) -> Profile | None:
    """The profile that the `SIDECELL_*` variables describe, if they describe one."""

    def variable(name: str) -> str:
        return environment.get(f"SIDECELL_{name}", "").strip()

    def number(name: str) -> int | str | None:
        return int(variable(name)) if variable(name).isdecimal() else variable(name) or None

    if not any(map(variable, ("BASE_URL", "MODEL", "PROVIDER"))):
        return None
    if not variable("MODEL"):
        raise InvalidProfile(gettext("SIDECELL_MODEL is not set."))
    vision = variable("VISION").lower()
    flags = {"true": True, "1": True, "false": False, "0": False, "": None}
    fields = {
        "provider": variable("PROVIDER"),
        "baseUrl": variable("BASE_URL"),
        "model": variable("MODEL"),
        "protocol": variable("PROTOCOL"),
        "wireFormat": variable("WIRE_FORMAT"),
        "contextWindow": number("CONTEXT_WINDOW"),
        "maxOutput": number("MAX_OUTPUT"),
        "reasoningEffort": variable("REASONING_EFFORT"),
        "timeout": number("TIMEOUT"),
        "vision": flags.get(vision, vision),
        "key": key,
        "headers": variable("HEADERS"),
    }
    return Profile.parse(ENVIRONMENT_ID, fields)


def _address(fields: Fields, wire_format: str | None) -> tuple[str, str]:
    """The provider and the base URL."""
    if text(fields, "provider") == AGENT:
        if not re.fullmatch(ID_PATTERN, text(fields, "model")):
            raise InvalidProfile(
                gettext("The model must be the id of an outside agent, such as claude.")
            )
        return AGENT, ""
    given_url = azure_base(text(fields, "baseUrl"))
    provider = _provider(text(fields, "provider") or GENERIC, given_url)
    url = _checked_url(given_url or PROVIDERS[provider].base_url)
    return provider, _completed_url(url, provider, wire_format)


def _provider(name: str, base_url: str) -> str:
    provider = provider_id(name, _checked_url(base_url) if base_url else "")
    if not provider:
        raise InvalidProfile(
            gettext("The provider '%1' is not one of: %2.", name, ", ".join(PROVIDERS))
        )
    # Azure serves Claude in Anthropic's own format, for which its preset has nothing.
    return GENERIC if provider == "azure" and "/anthropic" in base_url else provider


def _checked_url(url: str) -> str:
    if not url:
        raise InvalidProfile(gettext("The endpoint's URL is missing."))
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        httpx.Request("GET", url)
    except (ValueError, httpx.InvalidURL):
        valid = False
    if not valid or " " in url or not url.isprintable():
        raise InvalidProfile(
            gettext("The URL must be a web address that starts with http:// or https://.")
        )
    if "@" in parts.netloc or "?" in url or "#" in url:
        raise InvalidProfile(
            gettext("The URL cannot hold a password or a query. Give the key separately.")
        )
    return url.rstrip("/")


def _completed_url(url: str, provider: str, wire_format: str | None) -> str:
    """The base of the API, whether the user gave a route below it, or only the host."""
    if ROUTE_AT_END.search(urlsplit(url).path):
        url = ROUTE_AT_END.sub("", url)
    if wire_format == "messages" or (provider == "anthropic" and not wire_format):
        # Anthropic's SDKs take a URL without it, so that is how gateways document theirs.
        return url.removesuffix("/v1") + "/v1"
    return url if urlsplit(url).path else url + PROVIDERS[provider].api_path
