"""Requests to an authorization server, and the access token of one connection."""

import asyncio
import json
from collections import defaultdict
from contextlib import aclosing
from dataclasses import replace
from typing import Any
from urllib.parse import quote_plus

import httpx

from ..handler import MB, RequestError
from ..models.client import describe, new_client
from ..secrecy.oauth_grants import Grant, forget_grant, grant_of, store_grant
from ..translation import gettext
from .entry import digest
from .launch import Launch

REQUEST_SECONDS = 30

Document = dict[str, Any]

# A refresh token may work only once, and several pages may find their access token expired.
_renewing: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)


async def ask(method: str, url: str, **options: Any) -> tuple[httpx.Response, Document]:
    """An answer with its JSON object, which is empty if it has none."""
    body = bytearray()
    try:
        async with (
            await new_client() as client,
            client.stream(
                method,
                url,
                headers={"Accept": "application/json"},
                timeout=REQUEST_SECONDS,
                **options,
            ) as response,
            aclosing(response.aiter_bytes()) as chunks,  # type: ignore[type-var]
        ):
            async for chunk in chunks:
                body += chunk
                if len(body) > MB:
                    raise RequestError(
                        502, gettext("The authorization server's answer is over 1 MB.")
                    )
    except httpx.HTTPError as error:
        message = gettext("%1 could not be asked: %2", httpx.URL(url).host, describe(error))
        raise RequestError(502, message) from error
    try:
        document = json.loads(body)
    except (RecursionError, ValueError):
        document = None
    return response, document if isinstance(document, dict) else {}


async def ask_for_tokens(grant: Grant, form: dict[str, str]) -> tuple[httpx.Response, Document]:
    form = form | {"client_id": grant.client_id}
    login = None
    if grant.secret_in_body:
        form["client_secret"] = grant.client_secret
    elif grant.client_secret:
        login = (quote_plus(grant.client_id), quote_plus(grant.client_secret))
    form = {name: value for name, value in form.items() if value}
    return await ask("POST", grant.token_url, data=form, auth=login)


def with_tokens(grant: Grant, answer: Document) -> Grant:
    refresh_token = answer.get("refresh_token") or grant.refresh_token
    return replace(
        grant, access_token=str(answer["access_token"]), refresh_token=str(refresh_token)
    )


class AccessToken:
    """Empty unless the user has signed in to this very address."""

    def __init__(self, launch: Launch) -> None:
        self._launch = launch

    def current(self) -> str:
        grant = self._grant()
        return grant.access_token if grant else ""

    async def renew(self, refused: str) -> None:
        """It goes on if its request is aborted, or the new refresh token would be lost."""
        await asyncio.shield(self._renew(refused))

    async def _renew(self, refused: str) -> None:
        server_id = self._launch.server_id
        async with _renewing[server_id]:
            grant = self._grant()
            if not grant or grant.access_token != refused:
                return
            renewed = await _refreshed(grant) if grant.refresh_token else None
            # The user may have signed out, or another Jupyter server may have renewed it.
            if self._grant() != grant:
                return
            if renewed:
                store_grant(server_id, renewed)
            else:
                forget_grant(server_id)

    def _grant(self) -> Grant | None:
        grant = grant_of(self._launch.server_id)
        if not grant or grant.audience != digest(self._launch.url):
            return None
        self._launch.hide(grant.secrets)
        return grant


async def _refreshed(grant: Grant) -> Grant | None:
    """None if the grant has ended. A passing fault raises, so that it signs nobody out."""
    form = {"refresh_token": grant.refresh_token, "resource": grant.resource}
    response, answer = await ask_for_tokens(grant, form | {"grant_type": "refresh_token"})
    if answer.get("access_token"):
        return with_tokens(grant, answer)
    if response.status_code in (200, 400, 401, 403):
        return None
    raise RequestError(
        502, gettext("The sign-in could not be renewed (HTTP %1).", response.status_code)
    )
