"""The notebook rules that the user has accepted, kept where no notebook's author can write."""

import hashlib
from pathlib import Path

from ..storage import private_folder


def _marker_file(rules: str) -> Path:
    digest = hashlib.sha256(rules.encode(errors="surrogatepass")).hexdigest()
    return private_folder("accepted-rules", "v1") / digest


def is_accepted(rules: str) -> bool:
    return _marker_file(rules).exists()


def set_accepted(rules: str, accepted: bool) -> None:
    if accepted:
        _marker_file(rules).touch(mode=0o600)
    else:
        _marker_file(rules).unlink(missing_ok=True)
