"""Asks an endpoint which models it has, and what one of them can take."""

import asyncio
import re
from dataclasses import dataclass
from typing import Any

import httpx

from .client import describe, fault_kind, new_client
from .profile import Profile
from .providers import PROVIDERS

WINDOW_FIELDS = (
    "max_model_len",
    "context_length",
    "max_context_length",
    "context_window",
    "max_input_tokens",
)
NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|moderation|dall-e|\btts\b", re.IGNORECASE)

# How a server gives itself away in its listing's `owned_by`.
OWNERS = {
    "library": "ollama",
    "llamacpp": "llama.cpp",
    "organization_owner": "lmstudio",
    "vllm": "vllm",
}

# What Ollama and LM Studio give a model on an ordinary machine, until it is loaded and says more.
UNLOADED_WINDOW = 4096
FACTS_SECONDS = 4


class ListingError(Exception):
    """Its message is for the user, but may echo a key."""

    def __init__(self, message: str, *, lasting: bool) -> None:
        super().__init__(message)
        self.lasting = lasting


@dataclass
class Facts:
    context_window: int | None = None
    vision: bool | None = None
    self_hosted: bool = False
    settled: bool = True
    """False if asking again later may tell more."""
    calls_tools: bool | None = None
    parameters: int | None = None


async def list_models(profile: Profile, seconds: float) -> list[str]:
    """The ids of the models that can hold a conversation."""
    entries = await _listing(profile, seconds)
    return [entry["id"] for entry in entries if not NOT_FOR_CHAT.search(entry["id"])]


async def model_facts(profile: Profile) -> Facts:
    """Never fails: what the endpoint does not tell is left open."""
    facts = Facts()
    try:
        entries = await _listing(profile, FACTS_SECONDS)
    except ListingError as error:
        entries, facts.settled = [], error.lasting
    entry = _entry_for(profile.model, entries, "id") or {}
    owners = (OWNERS.get(str(each.get("owned_by"))) for each in [entry, *entries])
    kind = next(filter(None, owners), profile.provider)
    modalities = _at(entry, "architecture", "input_modalities")
    facts.self_hosted = PROVIDERS[kind].self_hosted
    facts.context_window = _count(*(entry.get(name) for name in WINDOW_FIELDS))
    facts.vision = _flag(
        _holds(modalities, "image"),
        _at(entry, "capabilities", "vision"),
        PROVIDERS[kind].vision,
    )
    facts.calls_tools = _flag(
        _holds(entry.get("supported_parameters"), "tools"),
        _at(entry, "capabilities", "function_calling"),
    )
    # llama.cpp answers with its one model, whatever name it is asked for.
    served = entries[0] if len(entries) == 1 else entry
    facts.parameters = _count(_at(served, "meta", "n_params"))
    if facts.settled and kind in _ASK_SERVER:
        await _ASK_SERVER[kind](profile, facts)
    return facts


async def _ask_llama_cpp(profile: Profile, facts: Facts) -> None:
    props = await _native(profile, "props")
    facts.context_window = _count(
        _at(props, "default_generation_settings", "n_ctx"), facts.context_window
    )
    facts.vision = _flag(_at(props, "modalities", "vision"), facts.vision)
    facts.calls_tools = _flag(
        _at(props, "chat_template_caps", "supports_tool_calls"), facts.calls_tools
    )
    facts.settled = facts.context_window is not None


async def _ask_ollama(profile: Profile, facts: Facts) -> None:
    running, shown = await asyncio.gather(
        _native(profile, "api/ps"), _native(profile, "api/show", {"model": profile.model})
    )
    loaded = _entry_for(profile.model, _at(running, "models"), "name")
    configured = re.search(r"num_ctx\s+(\d+)", str(_at(shown, "parameters")))
    capabilities = _at(shown, "capabilities")
    facts.vision = _holds(capabilities, "vision")
    facts.calls_tools = _holds(capabilities, "tools")
    facts.parameters = _count(
        _at(shown, "model_info", "general.parameter_count"),
        _labelled_size(_at(shown, "details", "parameter_size")),
    )
    _set_loaded(facts, _count(_at(loaded, "context_length"), configured and int(configured[1])))


async def _ask_lm_studio(profile: Profile, facts: Facts) -> None:
    listing = await _native(profile, "api/v1/models")
    entry = _entry_for(profile.model, _at(listing, "models"), "key")
    facts.vision = _flag(_at(entry, "capabilities", "vision"))
    facts.calls_tools = _flag(_at(entry, "capabilities", "trained_for_tool_use"))
    facts.parameters = _labelled_size(_at(entry, "params_string"))
    _set_loaded(facts, _count(_at(entry, "loaded_instances", 0, "config", "context_length")))


_ASK_SERVER = {"llama.cpp": _ask_llama_cpp, "ollama": _ask_ollama, "lmstudio": _ask_lm_studio}


def _set_loaded(facts: Facts, window: int | None) -> None:
    facts.context_window = window or UNLOADED_WINDOW
    facts.settled = window is not None


async def _listing(profile: Profile, seconds: float) -> list[dict[str, Any]]:
    listing = await _fetch(profile, f"{profile.base_url}/models", seconds)
    # Ollama with no models gives null, and a few services give the bare list.
    entries = listing.get("data", listing) if isinstance(listing, dict) else listing
    if not isinstance(entries, list | None):
        raise ListingError(f"{profile.base_url} gave no list of models.", lasting=True)
    return [entry for entry in entries or [] if isinstance(_at(entry, "id"), str)]


async def _native(profile: Profile, route: str, body: object = None) -> object:
    """The answer of a server's own API, which sits beside `/v1`, or None."""
    url = f"{profile.base_url.removesuffix('/v1')}/{route}"
    try:
        return await _fetch(profile, url, FACTS_SECONDS, body)
    except ListingError:
        return None


async def _fetch(profile: Profile, url: str, seconds: float, body: object = None) -> object:
    try:
        async with await new_client() as client:
            method = "POST" if body else "GET"
            request = client.request(method, url, headers=profile.headers, json=body)
            response = await asyncio.wait_for(request, seconds)
    except asyncio.TimeoutError as error:
        raise ListingError(f"{url} did not answer in time.", lasting=False) from error
    except httpx.HTTPError as error:
        cause = {"tls": "No secure connection to", "proxy": "The proxy did not connect to"}
        start = cause.get(fault_kind(error), "Nothing answers at")
        raise ListingError(f"{start} {url} ({describe(error)}).", lasting=False) from error
    status = response.status_code
    if status in (401, 403):
        raise ListingError(f"The API key is missing or was refused ({status}).", lasting=False)
    try:
        return response.raise_for_status().json()
    except (httpx.HTTPStatusError, ValueError) as error:
        raise ListingError(
            f"{url} gave no list of models ({status}). The URL usually ends in /v1.",
            lasting=status < 500 and status != 429,
        ) from error


def _entry_for(model: str, entries: object, field: str) -> dict[str, Any] | None:
    names = (model, f"{model}:latest", f"models/{model}")
    listed = entries if isinstance(entries, list) else []
    return next((entry for entry in listed if _at(entry, field) in names), None)


def _at(value: Any, *path: str | int) -> object:
    """What lies at a path in JSON of unknown shape, or None."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value


def _holds(listed: object, name: str) -> bool | None:
    return name in listed if isinstance(listed, list) else None


def _labelled_size(label: object) -> int | None:
    """The number of parameters in a label such as 270M, 3.1B, 8x7B or 30B-A3B."""
    match = re.match(r"(?:(\d+)x)?(\d+(?:\.\d+)?)([MBT])", str(label))
    if not match:
        return None
    experts, number, unit = match.groups()
    return round(int(experts or 1) * float(number) * {"M": 1e6, "B": 1e9, "T": 1e12}[unit])


def _count(*values: object) -> int | None:
    return next((value for value in values if isinstance(value, int) and value > 1), None)


def _flag(*values: object) -> bool | None:
    return next((value for value in values if isinstance(value, bool)), None)
