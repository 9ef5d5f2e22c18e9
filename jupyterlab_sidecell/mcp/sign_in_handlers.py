"""Routes for signing in to a remote server, and out of it."""

import hmac

from jupyter_server.auth.decorator import authorized
from tornado.web import authenticated

from ..admin import audit, policy_of
from ..handler import RequestError, authorized_to
from ..models import known_keys
from ..project.roots import Roots
from ..secrecy.oauth_grants import forget_grant
from ..translation import gettext
from .handlers import McpHandler
from .launch import Launch
from .servers import Configuration, Server
from .sign_in import SignIn


class AttemptsHandler(McpHandler):
    def initialize(self, attempts: dict[str, SignIn]) -> None:
        self.attempts = attempts
        """The latest for each server."""

    def attempt(self, state: str) -> SignIn:
        policy_of(self.settings).require_group("mcp")
        for attempt in self.attempts.values():
            if hmac.compare_digest(attempt.state.encode(), state.encode()):
                return attempt
        raise _over()

    async def named_server(self) -> Server:
        return await self.if_allowed(self._server)

    def _server(self, roots: Roots) -> Server:
        notebook, name, revision = map(self.text_field, ("notebook", "server", "revision"))
        return Configuration(roots, notebook).server(name, revision)


class BeginHandler(AttemptsHandler):
    @authenticated
    @authorized_to("execute")
    async def post(self) -> None:
        server = await self.named_server()
        launch = Launch(server, await known_keys(self.settings))
        policy_of(self.settings).require_mcp_address(launch.url)
        await audit(self, "mcp", server=server.name, method="sign-in")
        attempt = self.attempts[server.id] = SignIn(launch)
        self.reply(attempt.for_page())


class StepHandler(AttemptsHandler):
    @authenticated
    @authorized
    async def get(self, state: str) -> None:
        self.reply(self.attempt(state).callback)

    @authenticated
    @authorized_to("execute")
    async def post(self, state: str) -> None:
        """A request of the page's client: for metadata, with a `client`, or with a `form`."""
        attempt = self.attempt(state)
        fields, url = self.json_object(), self.text_field("url")
        if "form" in fields:
            self.reply(await attempt.redeem(url, self.text_field("form")))
        elif "client" in fields:
            self.reply(await attempt.register(url, fields["client"]))
        else:
            self.reply(await attempt.discover(url))


class CallbackHandler(AttemptsHandler):
    """Where the browser comes back to. It is below Jupyter's own URL, so a hub routes it here."""

    @authenticated
    @authorized
    async def get(self) -> None:
        attempt = self.attempt(self.get_query_argument("state", ""))
        if attempt.callback is not None:
            raise _over()
        names = self.request.query_arguments
        attempt.callback = {name: self.get_query_argument(name) for name in names}
        text = gettext("You can close this tab, and go back to Sidecell.")
        self.finish(text, set_content_type="text/plain; charset=utf-8")


class SignOutHandler(AttemptsHandler):
    @authenticated
    @authorized
    async def put(self) -> None:
        forget_grant((await self.named_server()).id)
        self.reply({})


def _over() -> RequestError:
    return RequestError(
        404, gettext("This attempt to sign in is over. Start again from Sidecell's panel.")
    )
