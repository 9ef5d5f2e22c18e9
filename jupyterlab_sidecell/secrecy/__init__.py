"""What counts as a secret, and the secrets that this account is known to have."""

import os
import re

from .secret_name import SECRET_NAME

WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|[\W_]+")


def is_secret_name(name: str) -> bool:
    return bool(re.match(SECRET_NAME, WORD_BREAK.sub("_", name).lower()))


def is_secret(name: str, value: str) -> bool:
    """Whether a variable or a header holds a secret, to judge by its name."""
    return is_secret_name(name) and not is_path(value)


def is_path(value: str) -> bool:
    first = value.split(os.pathsep)[0]
    return os.path.isabs(first) and os.path.exists(first)  # noqa: PTH110, PTH117
