"""What `cmd.exe` does to a command line. These are functions of text, so any system tests them."""

import re
from collections.abc import Sequence

# cmd.exe has no escape for %, but this expands to nothing and so splits up a %NAME%.
PERCENT = "%%cd:~,%"


def shell_line(command: str) -> str:
    """Refuses several lines, of which cmd.exe would run the first and report its success."""
    if re.search(r"[\r\n]", command.strip()):
        raise ValueError(
            "the shell is cmd.exe, which runs only one line. "
            "Join commands with &&, or write a script to a file and run that."
        )
    return command.strip()


def is_batch_file(program: str) -> bool:
    return program.lower().endswith((".bat", ".cmd"))


def batch_line(shell: str, command: Sequence[str]) -> str:
    """Runs a batch file, such as `npx.cmd`, so that its arguments stay text."""
    if any(re.search(r"[\r\n]", part) for part in command):
        raise ValueError(f"{command[0]} is a batch file, whose arguments cannot hold a line break.")
    return f'"{shell}" /d /e:on /v:off /s /c "{" ".join(map(_quoted, command))}"'


def _quoted(argument: str) -> str:
    """A doubled quote, unlike a backslashed one, keeps cmd.exe inside the quotes."""
    escaped = re.sub(r'(\\+)(?="|\Z)', r"\1\1", argument).replace('"', '""')
    return '"' + escaped.replace("%", PERCENT) + '"'
