"""A Jupyter server for one run of the command, which ends with it however it ends."""

import errno
import io
import json
import os
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import zmq
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.largefilemanager import AsyncLargeFileManager
from traitlets.config import Application, Config

from ..replacing import replace_file
from .lab_settings import stored_settings

# ZeroMQ would try a starting kernel's ports only every 100 to 200 ms. A socket that is that late
# may also miss the kernel's first status, which Jupyter asks for again after half a second.
RECONNECT_MS = 5


class WholeFiles(AsyncLargeFileManager):
    """Jupyter writes a notebook in place, so a server that is killed leaves half of one."""

    @contextmanager
    def atomic_writing(self, os_path: str, text: bool = True, **_: Any) -> Iterator[Any]:
        draft = io.StringIO() if text else io.BytesIO()
        yield draft
        content = draft.getvalue()
        with self.perm_to_403(os_path):
            file = Path(os_path).resolve()
            # Replacing asks only the folder for permission.
            if file.exists() and not os.access(file, os.W_OK):
                raise PermissionError(errno.EACCES, "It is read-only", os_path)
            replace_file(file, content.encode() if isinstance(content, str) else content)


class PrivateServer(ServerApp):
    """It has the user's and the administrator's configuration, but for how it is reached."""

    own: Config

    def load_config_file(self, suppress_errors: bool = True) -> None:  # type: ignore[override]
        self.update_config(Config(ServerApp={"contents_manager_class": WholeFiles}))
        super().load_config_file(suppress_errors)
        Application.load_config_file(self, "jupyter_lab_config", path=self.config_file_paths)
        self.update_config(self.own)


def serve(root: str) -> None:
    """Prints one line of JSON once it listens, and stops when its standard input ends."""
    token = secrets.token_hex(24)
    server = PrivateServer.instance()
    server.own = _own_config(root, token)
    server.initialize([], find_extensions=False)
    server.kernel_manager.context.setsockopt(zmq.RECONNECT_IVL, RECONNECT_MS)

    def greet() -> None:
        url = f"http://127.0.0.1:{server.port}/"
        print(json.dumps({"url": url, "token": token, "settings": stored_settings()}), flush=True)

    def stop_with_command() -> None:
        os.read(sys.stdin.fileno(), 1)
        server.stop(from_signal=True)

    threading.Thread(target=stop_with_command, daemon=True).start()
    server.io_loop.add_callback(greet)
    # Unlike `start`, this leaves no file with the token, and no entry in `jupyter server list`.
    server.start_ioloop()


def _own_config(root: str, token: str) -> Config:
    server = {
        "root_dir": root,
        "ip": "127.0.0.1",
        "port": 0,
        "port_retries": 0,
        "sock": "",
        "base_url": "/",
        "certfile": "",
        "keyfile": "",
        "client_ca": "",
        "ssl_options": {},
        "identity_provider_class": "jupyter_server.auth.IdentityProvider",
        "jpserver_extensions": {"jupyterlab_sidecell": True},
        "reraise_server_extension_failures": True,
        "log_level": "WARN",
        "shutdown_no_activity_timeout": 0,
    }
    return Config(
        ServerApp=server,
        IdentityProvider={"token": token},
        # The command may wait for the user for any time.
        MappingKernelManager={"cull_idle_timeout": 0, "root_dir": root},
        ContentsManager={"root_dir": root, "preferred_dir": ""},
        FileContentsManager={"root_dir": root},
    )
