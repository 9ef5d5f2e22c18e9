"""Shares claims between the servers of one user, such as JupyterLab's and the command's own."""

import json
import os
import secrets
import time
from contextlib import suppress
from pathlib import Path

from jupyter_server.utils import check_pid

from ..storage import private_folder
from .claim import Claim

# A process id can be used again, so a notice also lapses unless its server posts it anew.
LAPSE_SECONDS = 30


class Board:
    """A folder with one notice for each server. Where that fails, a server still knows its own."""

    def __init__(self) -> None:
        self._name = f"{os.getpid()}-{secrets.token_hex(4)}.json"

    def post(self, claims: list[Claim]) -> None:
        with suppress(OSError):
            notice = private_folder("leases") / self._name
            if claims:
                draft = notice.with_suffix(".tmp")
                draft.write_text(json.dumps(claims))
                draft.replace(notice)
            else:
                notice.unlink()

    def of_other_servers(self) -> list[Claim]:
        try:
            notices = list(private_folder("leases").glob("*.json"))
        except OSError:
            return []
        return [claim for it in notices if it.name != self._name for claim in _claims_in(it)]


def _claims_in(notice: Path) -> list[Claim]:
    with suppress(OSError, TypeError, ValueError):
        if time.time() - notice.stat().st_mtime > LAPSE_SECONDS:
            notice.unlink()
        elif check_pid(int(notice.name.partition("-")[0])):
            return [Claim(*fields) for fields in json.loads(notice.read_bytes())]
    return []
