"""A server's entry with its placeholders filled in, and the means to keep its secrets back."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from ..handler import RequestError
from ..models.keys import KnownKeys
from ..outside.environment import UNATTENDED
from ..secrecy import is_path, is_secret
from ..translation import gettext
from .secrecy import PLAIN_NAME, secrets_in
from .servers import Server

# `${NAME}`, `${NAME:-default}` and `${env:NAME}`, as other clients read them.
PLACEHOLDER = re.compile(
    r"\$\{(?:env:(?P<prefixed>[^}]+?)|(?P<name>[A-Za-z_]\w*))(?::-(?P<default>[^}]*))?\}"
    r"|\$\{(?P<prompted>input:[^}]*)\}"
)


class Launch:
    def __init__(self, server: Server, model_keys: KnownKeys) -> None:
        self._model_keys = model_keys
        self._variables = model_keys.environment()
        self._workspace = server.file.workspace
        self._filled_in: list[str] = []
        entry = server.entry
        self.server_id = server.id
        self.url = self._fill(entry.url)
        self.headers = {name: self._fill(value) for name, value in entry.headers.items()}
        self.oauth = {name: self._fill(value) for name, value in entry.oauth.items()}
        self.folder = self._workspace / os.path.expanduser(self._fill(entry.cwd))  # noqa: PTH111
        self._command = [self._fill(part) for part in (entry.command, *entry.args)]
        self._env = {name: self._fill(value) for name, value in entry.env.items()}
        self._hidden = {part for whole in self._secrets() for part in _parts(whole)}
        self._own_keys = KnownKeys(self._hidden)

    def hide(self, secrets: list[str]) -> None:
        """Masks further secrets from now on."""
        if not self._hidden.issuperset(secrets):
            self._hidden.update(secrets)
            self._own_keys = KnownKeys(self._hidden)

    def redact(self, text: str) -> str:
        return self._model_keys.redact(self._own_keys.redact(text))

    def environment(self) -> dict[str, str]:
        """A process gets only the secrets that its entry names, so not Jupyter's own token."""
        variables = {
            name: value
            for name, value in self._variables.items()
            if not is_secret(name, value) and not self._is_login(name, value)
        }
        # Jupyter is often started by its full path, from an environment that is not activated.
        folders = [variables.get("PATH", os.defpath), str(Path(sys.executable).parent)]
        return variables | {"PATH": os.pathsep.join(folders)} | UNATTENDED | self._env

    def command(self) -> list[str]:
        """With the program's full path, which on Windows is how a `.cmd` shim is found."""
        if not self.folder.is_dir():
            raise RequestError(400, gettext("The working folder %1 does not exist.", self.folder))
        name, *args = self._command
        program = os.path.expanduser(name)  # noqa: PTH111
        path = self.environment()["PATH"]
        has_folder = Path(program).name != program
        found = shutil.which(self.folder / program if has_folder else program, path=path)
        if found:
            return [os.fspath(found), *args]
        hint = " " + gettext('Its arguments belong in "args".') if " " in name else ""
        if has_folder and not hint:
            raise RequestError(
                400, gettext("%1 is missing, or is not executable.", self.folder / program)
            )
        hint = hint or " " + gettext("Install it on the Jupyter server, or give its full path.")
        raise RequestError(400, gettext('The command "%1" was not found.%2', name, hint))

    def _fill(self, text: str) -> str:
        return PLACEHOLDER.sub(self._value, text)

    def _value(self, placeholder: re.Match[str]) -> str:
        if placeholder["prompted"]:
            raise RequestError(
                400,
                gettext(
                    "Sidecell cannot ask for %1. Use a variable, as in ${NAME}.", placeholder[0]
                ),
            )
        if placeholder["name"] == "workspaceFolder":
            return str(self._workspace)
        if placeholder["name"] == "userHome":
            return str(Path.home())
        variable = placeholder["name"] or placeholder["prefixed"]
        if placeholder["default"] is not None and not self._variables.get(variable):
            return placeholder["default"]
        if variable not in self._variables:
            raise RequestError(
                400,
                gettext(
                    "The variable %1 is not set on the Jupyter server, or it holds a model's "
                    "key, which Sidecell passes to no other program.",
                    variable,
                ),
            )
        value = self._variables[variable]
        if not is_path(value) and not PLAIN_NAME.search(variable):
            self._filled_in.append(value)
        return value

    def _secrets(self) -> Iterator[str]:
        yield from self._filled_in
        options = zip(self._command, self._command[1:], strict=False)
        named = [*self._env.items(), *self.headers.items(), *self.oauth.items()]
        named += [(option, value) for option, value in options if re.fullmatch(r"--[\w-]+", option)]
        yield from (value for name, value in named if is_secret(name, value))
        for text in (self.url, *self._command, *self.environment().values()):
            yield from secrets_in(text)

    @staticmethod
    def _is_login(name: str, value: str) -> bool:
        """An address with a password in it. That of a proxy or a package index is needed."""
        is_needed = re.search("proxy|index|registry", name, re.IGNORECASE)
        return any(secrets_in(value)) and not is_needed


def _parts(secret: str) -> set[str]:
    """A server may repeat a token without its "Bearer", and a log is masked line by line."""
    return {secret, *secret.splitlines(), re.sub(r"^(?i:bearer|basic|token) +", "", secret)}
