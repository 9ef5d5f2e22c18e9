"""Finds where a cell would have IPython start a program, for when shell commands are off."""

import ast
import re

from .magics import MAGIC, parse_cell
from .names import LONGEST_CELL

# Any other magic may be an alias for a command, so only these are allowed.
_HARMLESS = re.compile(
    r"""%%?(?:
        aimport | autoawait | autoreload | cd | colors | config | dirs | env | gui | hist(?:ory)?
        | html | HTML | javascript | js | latex | load | load_ext | lsmagic | markdown | matplotlib
        | pdb | pdef | pdoc | pinfo2? | popd | pprint | precision | pushd | pwd | pylab | reload_ext
        | reset | reset_selective | set_env | sql | store | svg | tb | unload_ext | who | who_ls
        | whos | writefile | file | xdel | xmode
        | run(?!.*(?:\.ipy|[{$]))
    )(?:\s|$)
    | \?+[\w.*%]+$ | [\w.*]+\?+$""",
    re.VERBOSE,
)

# In a cell of one line, IPython runs these without their `%`, and some such lines are valid Python.
_BARE_COMMAND = re.compile(
    r"""(?:
        cat | clear | cls | conda | copy | cp | ddir | echo | ed | edit | ldir | less | lf | lk | ll
        | ls | lx | mamba | man | micromamba | mkdir | more | mv | pip | rehashx | ren | rerun | rm
        | rmdir | sc | sx | system | uv
    )(?:$|\(|\ (?![=,]))""",
    re.VERBOSE,
)

# These run the statement on their own first line too, which the parser leaves out.
_IN_FIRST_LINE = re.compile(r"%%(?:prun|debug)\b.*[!%].*")


def shell_use_in(source: str) -> str | None:
    """The first line of a cell that may run a shell command, or None if there is none."""
    # IPython ends lines at more characters than Python does.
    lines = source.strip().splitlines()
    code = "\n".join(source.splitlines())
    if hidden := _IN_FIRST_LINE.search(code):
        return hidden[0]
    try:
        tree = parse_cell(code) if len(code) <= LONGEST_CELL else None
        return _in_tree(tree, lines) if tree else _in_invalid(lines)
    except RecursionError:
        return _in_invalid(lines)


def _in_tree(tree: ast.Module, lines: list[str]) -> str | None:
    for node in ast.walk(tree):
        magic = _magic_in(node)
        if magic and not _HARMLESS.match(magic):
            return magic.splitlines()[0]
    # A magic such as `%time` runs its code as a cell of its own.
    if len(lines) == 1 or any(line.lstrip().startswith("%") for line in lines):
        statements = (ast.unparse(node) for node in ast.walk(tree) if isinstance(node, ast.Expr))
        return next((line for line in statements if _BARE_COMMAND.match(line)), None)
    return None


def _magic_in(node: ast.AST) -> str | None:
    match node:
        case ast.Call(ast.Name(name), [ast.Constant(str(text)), *_]):
            return text if name == MAGIC or (name == "exec" and text.startswith("%")) else None
    return None


def _in_invalid(lines: list[str]) -> str | None:
    """IPython may make sense of more than the parser does, such as `pip install x` or a prompt."""
    if len(lines) == 1:
        return lines[0]
    return next((line for line in lines if re.search(r"(?:^|[=:>])\s*(?:%|!(?!=))", line)), None)
