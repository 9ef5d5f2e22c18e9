"""Asks an endpoint what one of its models can take."""

import asyncio
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urlencode

from .catalogue import ListingError, fetch, listing
from .lookup import at, entry_for, first_count, first_flag, holds
from .profile import Profile
from .providers import PROVIDERS

WINDOW_FIELDS = (
    "max_model_len",
    "context_length",
    "max_context_length",
    "context_window",
    "max_input_tokens",
)

# How a server gives itself away in its listing's `owned_by`.
OWNERS = {
    "library": "ollama",
    "llamacpp": "llama.cpp",
    "organization_owner": "lmstudio",
    "vllm": "vllm",
}

# What Ollama and LM Studio give a model on an ordinary machine, until it is loaded and says more.
UNLOADED_WINDOW = 4096
# What Ollama is asked for. It holds the full prompt and a long task, and fits a laptop's memory.
OLLAMA_WINDOW = 16_384
OLLAMA_CLOUD = re.compile(r"[:-]cloud$|^https://ollama\.com/")
FACTS_SECONDS = 4

Entry = dict[str, Any]


@dataclass
class Facts:
    context_window: int | None = None
    vision: bool | None = None
    self_hosted: bool = False
    settled: bool = True
    """False if asking again later may tell more."""
    calls_tools: bool | None = None
    parameters: int | None = None
    server: str | None = None
    """`ollama` or `llama.cpp`, if the endpoint has that server's own API."""


async def model_facts(profile: Profile) -> Facts:
    """Never fails: what the endpoint does not tell is left open."""
    facts = Facts()
    try:
        entries = await listing(profile, FACTS_SECONDS)
    except ListingError as error:
        entries, facts.settled = [], error.lasting
    entry = entry_for(profile.model, entries, "id")
    owners = (OWNERS.get(str(each.get("owned_by"))) for each in [entry, *entries])
    kind = next(filter(None, owners), profile.provider)
    if kind == "llama.cpp" and len(entries) == 1:
        # It answers with its one model, whatever name it is asked for.
        [entry] = entries
    facts.self_hosted = PROVIDERS[kind].self_hosted
    _read_entry(entry, facts)
    facts.vision = first_flag(facts.vision, PROVIDERS[kind].vision)
    if facts.settled and kind in _ASK_SERVER:
        await _ASK_SERVER[kind](profile, entry, facts)
    return facts


def _read_entry(entry: Entry, facts: Facts) -> None:
    facts.context_window = first_count(*(entry.get(name) for name in WINDOW_FIELDS))
    facts.parameters = first_count(at(entry, "meta", "n_params"))
    facts.vision = first_flag(
        holds(at(entry, "architecture", "input_modalities"), "image"),
        holds(entry.get("input_modalities"), "image"),
        at(entry, "capabilities", "vision"),
    )
    facts.calls_tools = first_flag(
        holds(entry.get("supported_parameters"), "tools"),
        at(entry, "capabilities", "function_calling"),
    )


async def _ask_llama_cpp(profile: Profile, entry: Entry, facts: Facts) -> None:
    # A router answers for the model that is named, and loads it to do so.
    props = await _own_api(profile, f"props?{urlencode({'model': profile.model})}")
    window = first_count(at(props, "default_generation_settings", "n_ctx"))
    facts.server = "llama.cpp"
    facts.context_window = first_count(window, facts.context_window)
    facts.vision = first_flag(at(props, "modalities", "vision"), facts.vision)
    facts.calls_tools = first_flag(
        at(props, "chat_template_caps", "supports_tool_calls"), facts.calls_tools
    )
    facts.settled = facts.context_window is not None
    if at(entry, "status", "value") in ("unloaded", "loading"):
        await _follow_router(profile, entry, window, facts)


async def _follow_router(profile: Profile, entry: Entry, window: int | None, facts: Facts) -> None:
    """Until a model has loaded, its entry has no size, and the window that it was trained for."""
    given = re.search(r"ctx-size = (\d+)", str(at(entry, "status", "preset")))
    facts.context_window = first_count(window, given and int(given[1]), facts.context_window)
    facts.settled = window is not None
    with suppress(ListingError):
        loaded = entry_for(profile.model, await listing(profile, FACTS_SECONDS), "id")
        facts.parameters = first_count(at(loaded, "meta", "n_params"))


async def _ask_ollama(profile: Profile, _entry: Entry, facts: Facts) -> None:
    running, shown = await asyncio.gather(
        _own_api(profile, "api/ps"), _own_api(profile, "api/show", {"model": profile.model})
    )
    info = at(shown, "model_info")
    facts.server = "ollama" if shown else None
    facts.vision = holds(at(shown, "capabilities"), "vision")
    facts.calls_tools = holds(at(shown, "capabilities"), "tools")
    facts.parameters = first_count(
        at(info, "general.parameter_count"), _labelled_size(at(shown, "details", "parameter_size"))
    )
    trained = first_count(at(info, f"{at(info, 'general.architecture')}.context_length"))
    loaded = entry_for(profile.model, at(running, "models"), "name").get("context_length")
    given = re.search(r"num_ctx\s+(\d+)", str(at(shown, "parameters")))
    configured = int(given[1]) if given else None
    if at(shown, "remote_host") or any(map(OLLAMA_CLOUD.search, (profile.model, profile.base_url))):
        facts.context_window, facts.settled = trained, shown is not None
    elif shown and not profile.wire_format:
        # The page sets the window with each request. A larger one that is loaded stays.
        wanted = configured or max(first_count(loaded) or 0, OLLAMA_WINDOW)
        facts.context_window = min(wanted, trained or wanted)
    else:
        _set_loaded(facts, first_count(loaded, configured))


async def _ask_lm_studio(profile: Profile, _entry: Entry, facts: Facts) -> None:
    models = at(await _own_api(profile, "api/v1/models"), "models")
    if models is None:
        await _ask_older_lm_studio(profile, facts)
        return
    entry = entry_for(profile.model, models, "key")
    facts.vision = first_flag(at(entry, "capabilities", "vision"))
    facts.calls_tools = first_flag(at(entry, "capabilities", "trained_for_tool_use"))
    facts.parameters = _labelled_size(entry.get("params_string"))
    _set_loaded(facts, first_count(at(entry, "loaded_instances", 0, "config", "context_length")))


async def _ask_older_lm_studio(profile: Profile, facts: Facts) -> None:
    """Before version 0.4."""
    entry = entry_for(profile.model, at(await _own_api(profile, "api/v0/models"), "data"), "id")
    facts.vision = entry.get("type") == "vlm" if entry else None
    facts.calls_tools = holds(entry.get("capabilities"), "tool_use")
    _set_loaded(facts, first_count(entry.get("loaded_context_length")))


async def _ask_gemini(profile: Profile, _entry: Entry, facts: Facts) -> None:
    """Only its own API tells the window, and that takes the key in a header of its own."""
    headers = profile.headers
    headers.setdefault("x-goog-api-key", headers.pop("authorization", "").removeprefix("Bearer "))
    name = quote(profile.model.removeprefix("models/"), safe="")
    url = f"{profile.base_url.removesuffix('/openai')}/models/{name}"
    with suppress(ListingError):
        limit = at(await fetch(url, headers, FACTS_SECONDS), "inputTokenLimit")
        facts.context_window = first_count(limit, facts.context_window)


_ASK_SERVER = {
    "llama.cpp": _ask_llama_cpp,
    "ollama": _ask_ollama,
    "lmstudio": _ask_lm_studio,
    "gemini": _ask_gemini,
}


def _set_loaded(facts: Facts, window: int | None) -> None:
    facts.context_window = window or UNLOADED_WINDOW
    facts.settled = window is not None


async def _own_api(profile: Profile, route: str, body: object = None) -> object:
    """The answer of a local server's own API, or None."""
    try:
        return await fetch(f"{profile.server_url}/{route}", profile.headers, FACTS_SECONDS, body)
    except ListingError:
        return None


def _labelled_size(label: object) -> int | None:
    """The number of parameters in a label such as 270M, 3.1B, 8x7B or 30B-A3B."""
    match = re.match(r"(?:(\d+)x)?(\d+(?:\.\d+)?)([MBT])", str(label))
    if not match:
        return None
    experts, number, unit = match.groups()
    return round(int(experts or 1) * float(number) * {"M": 1e6, "B": 1e9, "T": 1e12}[unit])
