"""Parses a cell, with IPython's syntax rewritten as Python that uses the same names."""

import ast
import re
import textwrap
import warnings

MAGIC = "__magic__"
"""A magic becomes a call of this name, with its text and the words in it that may be variables."""

_FILE = "<sidecell cell>"
_MOST_REWRITES = 200
_MAGIC_LINE = re.compile(r"(\s*)((?:[\w.,()\[\] ]+=\s*)?)([%!?].*|[\w.*]+\?\??)\s*")
_CELL_MAGIC = re.compile(r"%%(\w+)(.*)\n?")
_RUNS_PYTHON = {"time", "timeit", "capture", "prun", "debug"}
_OPTIONS = re.compile(r"(?:\s+-(?:[nrpsl]\s*\w+|[qotc]+\b))*\s*")
_EXPANSION = re.compile(r"[{$:]([^\W\d]\w*)")
_LOADS_NAMES = re.compile(r"%(?:run|pylab|store\s+-r)\b")
_NAME = re.compile(r"(?<![-\w])[^\W\d]\w*")

# Such as an invalid escape in a string, which is no matter for the server's log.
warnings.filterwarnings("ignore", module=re.escape(_FILE))


def parse_cell(source: str) -> ast.Module | None:
    """None if the cell is not valid."""
    code = _without_cell_magics(re.sub(r"\r\n?", "\n", source))
    lines = textwrap.dedent(code).split("\n")
    # Only a line that Python stumbles on is rewritten, so a `%` in a string or a formula is safe.
    for _ in range(_MOST_REWRITES):
        try:
            return ast.parse("\n".join(lines), _FILE)
        except SyntaxError as error:
            if not _rewrite_magic(lines, (error.lineno or 0) - 1):
                break
        except (ValueError, MemoryError):
            break
    return None


def _without_cell_magics(code: str) -> str:
    magic = _CELL_MAGIC.match(code := code.lstrip("\n"))
    if not magic:
        return code
    name, arguments, body = magic[1], magic[2], code[magic.end() :]
    if name not in _RUNS_PYTHON:
        return _as_call(code)
    if name == "timeit":
        setup = _OPTIONS.sub("", arguments, count=1)
        return _in_own_scope(f"{setup}\n{textwrap.dedent(body)}")
    bound = _NAME.findall(arguments.replace("--no-", "-")) if name == "capture" else []
    return "\n".join([textwrap.dedent(_without_cell_magics(body)), *(f"{n} = 0" for n in bound)])


def _in_own_scope(body: str) -> str:
    """What `%%timeit` assigns does not outlast it."""
    return f"class {MAGIC}:\n    pass\n{textwrap.indent(body, '    ')}"


def _rewrite_magic(lines: list[str], index: int) -> bool:
    match = _MAGIC_LINE.fullmatch(lines[index]) if 0 <= index < len(lines) else None
    if not match:
        return False
    indent, target, magic = match.groups()
    while magic.endswith("\\") and index + 1 < len(lines):
        magic = magic[:-1] + lines.pop(index + 1)
    name = re.match(r"%(\w*)", magic)
    if name and name[1] in _RUNS_PYTHON:
        code = _OPTIONS.sub("", magic[name.end() :], count=1) or "None"
    else:
        code = _as_call(magic)
    lines[index] = indent + target + code
    return True


def _as_call(magic: str) -> str:
    if _LOADS_NAMES.match(magic):
        return f"exec({magic!r})"
    return f"{MAGIC}({magic!r}, {sorted(set(_EXPANSION.findall(magic)))!r})"
