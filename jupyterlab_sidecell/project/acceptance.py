"""Which notebook rules the user has accepted. A notebook's author must not be able to say so."""

import hashlib
from pathlib import Path

from ..storage import private_folder


def _mark(rules: str) -> Path:
    digest = hashlib.sha256(rules.encode(errors="surrogatepass")).hexdigest()
    return private_folder("accepted-rules", "v1") / digest


def is_accepted(rules: str) -> bool:
    return _mark(rules).exists()


def set_accepted(rules: str, accepted: bool) -> None:
    if accepted:
        _mark(rules).touch(mode=0o600)
    else:
        _mark(rules).unlink(missing_ok=True)
