"""Walks code in the order in which it runs, and notes what it does with names from outside."""

import ast
import builtins
import re
from collections.abc import Iterable

from .magics import MAGIC

Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp

_QUERY_NAME = re.compile(r"@([^\W\d]\w*)")
_SQL = re.compile(r"\bselect\s", re.IGNORECASE)
_SQL_TABLE = re.compile(r"\b(?:from|join)\s+([^\W\d]\w*)(?![\w.(])", re.IGNORECASE)
_BUILT_IN = {*vars(builtins), "display"}


class Walk(ast.NodeVisitor):
    """One scope: a cell, or the body of a function, a class or a comprehension."""

    def __init__(self) -> None:
        self.reads: set[str] = set()
        self.may_read: set[str] = set()
        """Names that the code can do without."""
        self.changes: set[str] = set()
        """Names whose values the text itself changes in place, as by assigning to an item."""
        self.augments: set[str] = set()
        """Names on which it uses `+=` or the like, which a second run does again."""
        self.may_change: set[str] = set()
        """Names in calls whose results are thrown away. Only the kernel can tell what those do."""
        self.defines: set[str] = set()
        self.deletes: set[str] = set()
        self.imports: set[str] = set()
        self.functions: dict[str, Walk] = {}
        """What each function or class that is defined here does once it is used."""
        self.opaque = False
        """Whether the code may define names that its text does not show."""
        self.seeds = False
        """Whether it seeds the global generator of Python or NumPy."""
        self.draws = False
        """Whether it calls another function of that generator."""
        self.certain: set[str] = set()
        """Names that are bound by now, whichever branches were taken."""
        self._declared: set[str] = set()
        self._leaked: set[str] = set()

    def walk(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def _read(self, name: str, needed: bool = True) -> None:
        if name not in self.certain:
            (self.reads if needed and name not in self.defines else self.may_read).add(name)
        # Taken out meanwhile, since it may call itself.
        if function := self.functions.pop(name, None):
            self._absorb(function)
            self.functions[name] = function

    def _change(self, name: str | None) -> None:
        if name and name not in self.certain:
            self.changes.add(name)

    def _may_change(self, names: Iterable[str | None]) -> None:
        self.may_change.update(name for name in names if name and name not in self.certain)

    def _bind(self, name: str | None) -> None:
        if name in self._declared:
            self._change(name)
        elif name and name != MAGIC:
            self.defines.add(name)
            self.certain.add(name)
            self.deletes.discard(name)
            self.imports.discard(name)
            self.functions.pop(name, None)

    def _absorb(self, inner: "Walk") -> None:
        self.opaque |= inner.opaque
        self.seeds |= inner.seeds
        self.draws |= inner.draws
        for name in inner.reads | inner.may_read:
            self._read(name, needed=name in inner.reads)
        for name in inner.changes:
            self._change(name)
        self._may_change(inner.may_change)

    def visit_Constant(self, node: ast.Constant) -> None:
        # DuckDB and Polars find the tables of a query among the variables.
        if isinstance(node.value, str) and _SQL.search(node.value):
            self._maybe(_SQL_TABLE.findall(node.value))

    def visit_JoinedStr(self, node: ast.JoinedStr) -> None:
        self.generic_visit(node)
        parts = (part.value if isinstance(part, ast.Constant) else "?" for part in node.values)
        self.visit(ast.Constant("".join(map(str, parts))))

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            self._bind(node.id)
            return
        self._read(node.id)
        if isinstance(node.ctx, ast.Del):
            self._bind(node.id)
            self.deletes.add(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            self._change(root_name(node))

    visit_Subscript = visit_Attribute

    def visit_Assign(self, node: ast.Assign) -> None:
        if isinstance(node.value, ast.Lambda) and isinstance(node.targets[0], ast.Name):
            body = self._function(node.value)
            self.walk(node.targets)
            self.functions[node.targets[0].id] = body
        else:
            self.walk([node.value, *node.targets])

    def visit_AnnAssign(self, node: ast.AnnAssign) -> None:
        if node.value:
            self.walk([node.value, node.target])

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if (name := root_name(node.target)) and name not in self.certain:
            self.augments.add(name)
        if isinstance(node.target, ast.Name):
            self._read(node.target.id)
        self.walk([node.value, node.target])

    def visit_NamedExpr(self, node: ast.NamedExpr) -> None:
        self.walk([node.value, node.target])
        self._leaked.add(node.target.id)

    def visit_Global(self, node: ast.Global) -> None:
        self._declared.update(node.names)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            name = alias.asname or alias.name.partition(".")[0]
            if name == "*":
                self.opaque = True
            else:
                self._bind(name)
                self.imports.add(name)

    visit_ImportFrom = visit_Import

    def visit_Expr(self, node: ast.Expr) -> None:
        self.visit(node.value)
        if not isinstance(call := node.value, ast.Call):
            return
        if not isinstance(call.func, ast.Name):
            self._may_change([root_name(call.func)])
        elif call.func.id not in _BUILT_IN:
            self._may_change(map(root_name, [*call.args, *(word.value for word in call.keywords)]))

    def visit_Call(self, node: ast.Call) -> None:
        function = getattr(node.func, "id", None)
        if function == MAGIC:
            self._maybe(ast.literal_eval(node.args[1]))
            return
        self.generic_visit(node)
        self.opaque |= function in ("exec", "globals")
        if isinstance(method := node.func, ast.Attribute) and _last_name(method.value) == "random":
            self.seeds |= method.attr == "seed"
            self.draws |= method.attr.islower() and method.attr != "default_rng"
        for word in node.keywords:
            if word.arg == "inplace" and getattr(word.value, "value", None) is True:
                self._change(root_name(node.func))
        if getattr(node.func, "attr", None) in ("query", "eval"):
            self._maybe(_QUERY_NAME.findall(" ".join(map(ast.unparse, node.args))))

    def _maybe(self, names: Iterable[str]) -> None:
        for name in names:
            self._read(name, needed=False)

    def visit_If(self, node: ast.If) -> None:
        self.visit(node.test)
        before = set(self.certain)
        self.walk(node.body)
        taken, self.certain = self.certain, before
        self.walk(node.orelse)
        self.certain &= taken

    def visit_For(self, node: ast.For | ast.AsyncFor) -> None:
        self.walk([node.iter, node.target, *node.body, *node.orelse])

    visit_AsyncFor = visit_For

    def visit_Try(self, node: ast.Try) -> None:
        needed = set(self.reads)
        self.walk(node.body)
        if any(not it.type or "NameError" in ast.unparse(it.type) for it in node.handlers):
            self.may_read |= self.reads - needed
            self.reads = needed
        self.walk([*node.handlers, *node.orelse, *node.finalbody])

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        # Python unbinds the exception's name after the handler.
        passing = {node.name} - self.certain if node.name else set()
        self.certain |= passing
        self.generic_visit(node)
        self.certain -= passing

    def visit_MatchAs(self, node: ast.MatchAs | ast.MatchStar | ast.MatchMapping) -> None:
        self.generic_visit(node)
        self._bind(node.rest if isinstance(node, ast.MatchMapping) else node.name)

    visit_MatchStar = visit_MatchMapping = visit_MatchAs

    def visit_ListComp(self, node: Comprehension) -> None:
        inner = Walk()
        for loop in node.generators:
            inner.walk([loop.iter, loop.target, *loop.ifs])
        inner.walk([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self._absorb(inner)
        for name in inner._leaked:
            self._bind(name)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_Lambda(self, node: ast.Lambda) -> None:
        self._absorb(self._function(node))

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.walk(node.decorator_list)
        body = self._function(node)
        self._bind(node.name)
        self.functions[node.name] = body

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        self.walk([*node.decorator_list, *node.bases, *node.keywords])
        body, methods = Walk(), Walk()
        body.walk(node.body)
        for method in body.functions.values():
            methods._absorb(method)
        methods._maybe(filter(None, map(root_name, node.bases)))
        self._absorb(body)
        self._bind(node.name)
        if node.name != MAGIC:
            self.functions[node.name] = methods

    def _function(self, node: Function) -> "Walk":
        """Reads the defaults now, and gives what the body does with names from outside."""
        arguments = node.args
        self.walk([*arguments.defaults, *arguments.kw_defaults])
        body = Walk()
        for argument in ast.iter_child_nodes(arguments):
            if isinstance(argument, ast.arg):
                body._bind(argument.arg)
        body.walk(node.body if isinstance(node.body, list) else [node.body])
        # A name that a function binds anywhere is local everywhere in it.
        for names in (body.reads, body.may_read, body.changes, body.may_change):
            names -= body.defines
        return body


def root_name(node: ast.expr) -> str | None:
    """`df` for `df.loc[0].x`."""
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else None


def _last_name(node: ast.expr) -> str | None:
    """`random` for both `random` and `np.random`."""
    return getattr(node, "attr", getattr(node, "id", None))
