"""Asks an endpoint which models it has."""

import asyncio
import re
from typing import Any
from urllib.parse import urlencode

import httpx

from ..translation import gettext
from .client import describe, fault_kind, new_client
from .lookup import at
from .profile import Profile

NOT_FOR_CHAT = re.compile(r"embed|rerank|whisper|moderation|dall-e|\btts\b", re.IGNORECASE)
MOST_PAGES = 20
WORKSPACE_HEADER = "anthropic-workspace-id"


class ListingError(Exception):
    """Its message is for the user, but may echo a key."""

    def __init__(self, message: str, *, lasting: bool) -> None:
        super().__init__(message)
        self.lasting = lasting


async def list_models(profile: Profile, seconds: float) -> list[str]:
    """The ids of the models that can hold a conversation."""
    # Gemini lists its models with a prefix that requests do not need.
    prefix = "models/" if profile.provider == "gemini" else ""
    ids = [entry["id"].removeprefix(prefix) for entry in await listing(profile, seconds)]
    return [model for model in ids if not NOT_FOR_CHAT.search(model)]


async def listing(profile: Profile, seconds: float) -> list[dict[str, Any]]:
    found: dict[str, dict[str, Any]] = {}
    query = ""
    for _ in range(MOST_PAGES):
        page = await fetch(f"{profile.base_url}/models{query}", profile.headers, seconds)
        # Ollama with no models gives null, and a few services give the bare list.
        entries = page.get("data", page) if isinstance(page, dict) else page
        if not isinstance(entries, list | None):
            raise ListingError(
                gettext("%1 gave no list of models.", profile.base_url), lasting=True
            )
        found |= {entry["id"]: entry for entry in entries or [] if isinstance(at(entry, "id"), str)}
        if not (at(page, "has_more") and at(page, "last_id")):
            break
        query = "?" + urlencode({"after_id": at(page, "last_id")})
    return list(found.values())


async def fetch(url: str, headers: dict[str, str], seconds: float, body: object = None) -> object:
    try:
        async with await new_client() as client:
            request = client.request("POST" if body else "GET", url, headers=headers, json=body)
            response = await asyncio.wait_for(request, seconds)
    except asyncio.TimeoutError as error:
        raise ListingError(gettext("%1 did not answer in time.", url), lasting=False) from error
    except httpx.HTTPError as error:
        cause = {
            "tls": gettext("No secure connection to %1", url),
            "proxy": gettext("The proxy did not connect to %1", url),
        }.get(fault_kind(error), gettext("Nothing answers at %1", url))
        raise ListingError(f"{cause} ({describe(error)}).", lasting=False) from error
    try:
        return response.raise_for_status().json()
    except (httpx.HTTPStatusError, ValueError) as error:
        status = response.status_code
        message = f"{_advice(url, response)} ({status}).{_said(response)}"
        lasting = status < 500 and status not in (401, 403, 429)
        raise ListingError(message, lasting=lasting) from error


def _advice(url: str, response: httpx.Response) -> str:
    if WORKSPACE_HEADER in response.text:
        return gettext(
            "This key needs the id of a workspace. Under More options, add the extra header "
            "'%1: ' with the id from Anthropic's console",
            WORKSPACE_HEADER,
        )
    if response.status_code == 401:
        return gettext("The API key is missing or was refused")
    if response.status_code in (400, 402, 403, 429) or response.is_server_error:
        return gettext("%1 refused to list its models", url)
    return gettext("%1 gave no list of models. The URL usually ends in /v1", url)


def _said(response: httpx.Response) -> str:
    """The sentence in an error's body. Cutting it short could leave half a key unmasked."""
    try:
        body = response.json()
    except ValueError:
        return ""
    paths = [("error", "message"), (0, "error", "message"), ("error",), ("message",), ("detail",)]
    texts = (at(body, *path) for path in paths)
    return next(
        (" " + gettext("The endpoint said: %1", text) for text in texts if isinstance(text, str)),
        "",
    )
