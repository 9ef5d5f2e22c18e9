"""The administrator's policy and audit log, which the other handlers consult and write to."""

from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path
from typing import Any

from jupyter_server.auth.decorator import authorized
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.extension.application import ExtensionApp
from jupyter_server.serverapp import ServerApp
from tornado.web import authenticated

from ..handler import Handler, Route, authorized_to
from .audit_log import AuditLog, Redact
from .config_files import check_config_files
from .locked import Locked
from .policy import SidecellPolicy

_POLICY_SETTING = "sidecell_policy"
_AUDIT_SETTING = "sidecell_audit"


def install(server: ServerApp, redactor: Callable[[], Awaitable[Redact]]) -> None:
    """Reads the configuration, and raises `TraitError` if it is faulty."""
    check_config_files(server)
    policy = SidecellPolicy(parent=server)
    log = AuditLog(Path(policy.audit_log), redactor) if policy.audit_log else None
    server.web_app.settings |= {_POLICY_SETTING: policy, _AUDIT_SETTING: log}


def policy_of(settings: Mapping[str, Any]) -> SidecellPolicy:
    """The policy, given the `settings` of a handler or of the server's web application."""
    policy: SidecellPolicy = settings[_POLICY_SETTING]
    return policy


async def audit(handler: JupyterHandler, event: str, **facts: object) -> None:
    """Logs what a handler is about to do, without keys, if there is an audit log."""
    log: AuditLog | None = handler.settings[_AUDIT_SETTING]
    if log:
        await log.record(handler.current_user.username, event, facts)


class PolicyHandler(Handler):
    @authenticated
    @authorized
    async def get(self) -> None:
        self.reply(policy_of(self.settings).for_page())


class FaultHandler(Handler):
    def initialize(self, message: str) -> None:
        self._message = message

    @authenticated
    @authorized_to("read")
    async def get(self) -> None:
        raise Locked(self._message)

    post = put = delete = get


def routes(_: ExtensionApp) -> list[Route]:
    return [("policy", PolicyHandler, {})]


def refusing_routes(message: str) -> list[Route]:
    """Routes that replace all others while the configuration, and so any lock in it, is broken."""
    return [(".*", FaultHandler, {"message": message})]
