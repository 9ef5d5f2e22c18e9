"""One attempt to sign in to a remote server with OAuth.

The official client conducts it in the page. Its requests pass through here, where the client's
secret and the tokens are taken out of the answers.
"""

import secrets
from dataclasses import replace
from urllib.parse import parse_qsl

import httpx

from ..handler import RequestError
from ..secrecy.oauth_grants import Grant, store_grant
from ..translation import gettext
from .entry import digest
from .launch import Launch
from .tokens import Document, ask, ask_for_tokens, with_tokens

LOOPBACK = ("localhost", "127.0.0.1", "::1")
IN_BODY = "client_secret_post"


class SignIn:
    def __init__(self, launch: Launch) -> None:
        self.state = secrets.token_urlsafe(24)
        self.callback: dict[str, str] | None = None
        """The query with which the browser has come back."""
        self._launch = launch
        self._server = _parsed(launch.url)
        client_id, secret = (launch.oauth.get(name, "") for name in ("clientId", "clientSecret"))
        self._grant = Grant(digest(launch.url), client_id, secret)

    def for_page(self) -> dict[str, str]:
        address = self._server.copy_with(userinfo=b"", query=None, fragment=None)
        return {
            "state": self.state,
            "url": str(address),
            "clientId": self._grant.client_id,
            "scope": self._launch.oauth.get("scope", ""),
        }

    async def discover(self, url: str) -> dict[str, object]:
        response, metadata = await ask("GET", checked_address(url, self._launch.url))
        self._note_methods(metadata.get("token_endpoint_auth_methods_supported"))
        return self._reply(response, metadata)

    async def register(self, url: str, client: object) -> dict[str, object]:
        response, answer = await ask("POST", checked_address(url, self._launch.url), json=client)
        if not answer.get("client_id"):
            return self._refusal(response, answer)
        client_id, secret = str(answer["client_id"]), str(answer.get("client_secret") or "")
        self._grant = replace(self._grant, client_id=client_id, client_secret=secret)
        if method := answer.get("token_endpoint_auth_method"):
            self._note_methods([method])
        return self._reply(response, {"client_id": client_id, "redirect_uris": []})

    async def redeem(self, url: str, encoded_form: str) -> dict[str, object]:
        form = dict(parse_qsl(encoded_form))
        resource = form.get("resource", "")
        grant = replace(
            self._grant, token_url=checked_address(url, self._launch.url), resource=resource
        )
        response, answer = await ask_for_tokens(grant, form)
        if not answer.get("access_token"):
            return self._refusal(response, answer)
        store_grant(self._launch.server_id, with_tokens(grant, answer))
        return self._reply(response, {"access_token": "(hidden)", "token_type": "Bearer"})

    def _note_methods(self, methods: object) -> None:
        if isinstance(methods, list):
            in_body = IN_BODY in methods or methods == ["none"]
            self._grant = replace(self._grant, secret_in_body=in_body)

    def _refusal(self, response: httpx.Response, answer: Document) -> dict[str, object]:
        fault = {"error": f"HTTP {response.status_code}"} | {
            name: self._launch.redact(str(answer[name]))
            for name in ("error", "error_description")
            if name in answer
        }
        return self._reply(response, fault)

    @staticmethod
    def _reply(response: httpx.Response, body: Document) -> dict[str, object]:
        location = response.headers.get("location")
        headers = {"location": location} if location else {}
        return {"status": response.status_code, "headers": headers, "body": body}


def checked_address(url: str, server_url: str) -> str:
    """The server names these addresses, and must not aim them at plain services nearby."""
    target, server = _parsed(url), _parsed(server_url)
    is_own = (target.scheme, target.netloc) == (server.scheme, server.netloc)
    is_allowed = server.host in LOOPBACK if target.host in LOOPBACK else target.scheme == "https"
    if not (is_own or is_allowed):
        place = f"{target.scheme}://{target.netloc.decode()}"
        raise RequestError(
            400, gettext("Signing in leads to %1, which is not a safe address.", place)
        )
    return url


def _parsed(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
    except httpx.InvalidURL:
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https"):
        raise RequestError(
            400, gettext("Signing in needs addresses that start with http:// or https://.")
        )
    return parsed
