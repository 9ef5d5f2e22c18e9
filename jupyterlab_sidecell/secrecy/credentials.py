"""Finds the secrets of the server's environment and of the usual credential files in a text."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from . import is_secret

# Each expression finds a `secret`. Where it has a `name`, that must be a secret's.
ASSIGNMENT = re.compile(
    r"""(?<![\w.-])(?P<name>[\w.-]+)["']?[ \t]*[=:][ \t]*(?P<quote>["'])?"""
    r"""(?P<secret>(?(quote).+?(?=(?P=quote))|[^\s"'{\[$]\S*))"""
)
URL_PASSWORD = re.compile(r"""://[^\s/:@"']*:(?P<secret>[^\s"']+)@""")
PGPASS = re.compile(r"^(?!#)(?:(?:[^:\\\n]|\\.)*:){4}(?P<secret>.+)", re.MULTILINE)
NETRC = re.compile(r"""\bpassword\s+(?P<quote>")?(?P<secret>(?(quote)[^"\n]+|\S+))""")
WHOLE_FILE = re.compile(r"\A(?P<secret>\S+)")

SETTINGS_FILES = """
.env .envrc .Renviron .bashrc .bash_profile .profile .zshrc .zshenv
.my.cnf .odbc.ini .pg_service.conf .dbt/profiles.yml .databrickscfg
.snowflake/connections.toml .snowsql/config .streamlit/secrets.toml
.aws/credentials .boto .s3cfg .config/rclone/rclone.conf .kube/config .docker/config.json
.config/gcloud/application_default_credentials.json .kaggle/kaggle.json
.git-credentials .config/gh/hosts.yml .pypirc .npmrc .condarc .config/pip/pip.conf
"""
FORMATS = {
    **dict.fromkeys(SETTINGS_FILES.split(), (ASSIGNMENT, URL_PASSWORD)),
    **dict.fromkeys((".netrc", "_netrc"), (NETRC,)),
    **dict.fromkeys((".cache/huggingface/token", ".vault-token"), (WHOLE_FILE,)),
    ".pgpass": (PGPASS,),
}
LARGEST_FILE = 256 * 1024

# Short values, short numbers and default passwords also turn up in ordinary text.
ORDINARY = re.compile(r".{0,5}|[\d.]{1,7}|[a-z]{1,8}|[A-Z][a-z]{0,7}")
CONTEXT_CHARACTERS = 12


def credential_patterns(folders: Iterable[Path]) -> set[str]:
    """A regular expression for each secret of the environment and of the files in `folders`."""
    patterns = set(_in_environment())
    for folder in set(folders):
        for name, formats in FORMATS.items():
            text = _read(folder / name)
            for match in (match for form in formats for match in form.finditer(text)):
                patterns.update(_patterns_of(match))
    return patterns


def split_at(patterns: Iterable[str], text: str) -> list[str]:
    """The text in pieces, of which every second one is a secret."""
    longest_first = sorted(patterns, key=len, reverse=True)
    return re.split(f"({'|'.join(longest_first) or '(?!)'})", text)


def _in_environment() -> Iterator[str]:
    for name, value in os.environ.items():
        for match in URL_PASSWORD.finditer(value):
            yield from _patterns_of(match)
        if _is_worth_hiding(name, value) and not ORDINARY.fullmatch(value):
            yield re.escape(value)


def _patterns_of(match: re.Match[str]) -> Iterator[str]:
    secret = match["secret"]
    name = match.groupdict().get("name")
    if name and not _is_worth_hiding(name, secret):
        return
    if not ORDINARY.fullmatch(secret):
        # As it is written, and as a program that has read the file would print it.
        yield from map(re.escape, {secret, unquote(secret), re.sub(r"\\(.)", r"\1", secret)})
    elif before := match.string[: match.start("secret")].rpartition("\n")[2]:
        # "postgres" is a secret only after the text that precedes it in its file.
        yield rf"(?<={re.escape(before[-CONTEXT_CHARACTERS:])}){re.escape(secret)}(?!\w)"


def _is_worth_hiding(name: str, value: str) -> bool:
    """An address, a path or a template says where a secret is, and is none itself."""
    return is_secret(name, value) and not re.match(r"[\w+]+://|~/|\{\{|\$[{(]", value)


def _read(file: Path) -> str:
    with suppress(OSError):
        if file.is_file() and file.stat().st_size <= LARGEST_FILE:
            return file.read_text("utf-8-sig", errors="replace")
    return ""
