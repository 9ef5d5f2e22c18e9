"""How an agent is started, and how it reaches Sidecell's tools."""

import json
import os
import shutil
import sys
from pathlib import Path

from jupyter_server.serverapp import ServerApp

from ..cli import NoNodeError, node_command
from ..handler import RequestError
from ..models.keys import KnownKeys
from ..paths import parts_of
from ..storage import private_folder
from ..translation import gettext
from .catalogue import SERVER, Agent


class Launch:
    def __init__(self, agent: Agent, keys: KnownKeys) -> None:
        self._agent = agent
        self._keys = keys
        self.folder = working_folder()

    def redact(self, text: str) -> str:
        return self._keys.redact(text)

    def command(self) -> list[str]:
        name, *arguments = self._agent.command
        if program := find(name):
            return [program, *arguments]
        package = self._agent.package
        advice = (
            " " + gettext("Install it with: npm install --global %1", package) if package else ""
        )
        raise RequestError(400, gettext("%1 was not found on the Jupyter server.%2", name, advice))

    def environment(self) -> dict[str, str]:
        """Without model keys, one of which would be billed in place of the agent's own login."""
        variables = self._keys.environment() | {"PATH": _search_path()}
        for name, value in self._agent.variables.items():
            if isinstance(value, dict):
                value = json.dumps(_merged(_json_in(name, variables), value))
            variables[name] = str(value)
        return variables


def find(program: str) -> str | None:
    return shutil.which(program, path=_search_path())


def working_folder() -> Path:
    """Not the notebook's, from which an agent would take hooks and plugins that nobody accepted."""
    return private_folder("agents")


def tool_server(server: ServerApp, notebook: str) -> dict[str, object]:
    """The entry for `sidecell mcp`, which finds the server's token in Jupyter's runtime folder."""
    try:
        program, *arguments = node_command()
    except NoNodeError as error:
        raise RequestError(
            400, gettext("An agent works through the sidecell command. %1", error)
        ) from error
    file = str(Path(server.root_dir).resolve().joinpath(*parts_of(notebook)))
    return {
        "name": SERVER,
        "command": program,
        "args": [*arguments, "mcp", "--server", server.connection_url, "--notebook", file],
        "env": [{"name": "JUPYTER_RUNTIME_DIR", "value": server.runtime_dir}],
    }


def _search_path() -> str:
    """Jupyter is often started by its full path, from an environment that is not activated."""
    return os.pathsep.join([os.environ.get("PATH", os.defpath), str(Path(sys.executable).parent)])


def _json_in(name: str, variables: dict[str, str]) -> object:
    try:
        return json.loads(variables.get(name) or "{}")
    except ValueError as error:
        raise RequestError(
            400, gettext("The variable %1 is not valid JSON: %2", name, error)
        ) from error


def _merged(theirs: object, ours: object) -> object:
    if isinstance(theirs, dict) and isinstance(ours, dict):
        return theirs | {key: _merged(theirs.get(key), value) for key, value in ours.items()}
    return ours
