"""Installs the helpers in a kernel and calls one of them.

The page sends this file with every request and runs it in a scope of its own, so it imports
nothing from the package. The package's sources come along only once `answer` has asked for them.
"""

from __future__ import annotations

import importlib
import importlib.machinery
import json
import re
import sys
import types
import warnings
from typing import Any

# The pattern matches every module. It tells this filter from the same one of the user's.
_IGNORE_WARNINGS = ("ignore", None, Warning, re.compile("(?#sidecell)"), 0)


class Importer:
    """Compiles each of the package's modules when it is first imported."""

    def __init__(self, package: str, sources: dict[str, str]) -> None:
        self.sidecell_package = package
        self.sources = sources

    def find_spec(self, name: str, path: object = None, target: object = None) -> Any:
        package, *parts = name.split(".")
        if package != self.sidecell_package:
            return None
        for file in ("/".join([*parts, "__init__.py"]), "/".join(parts) + ".py"):
            if file in self.sources:
                loader: Any = self
                is_package = file.endswith("__init__.py")
                return importlib.machinery.ModuleSpec(
                    name, loader, origin=file, is_package=is_package
                )
        return None

    def create_module(self, spec: object) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        file = module.__spec__.origin
        code = compile(self.sources[file], f"<sidecell>/{file}", "exec", dont_inherit=True)
        exec(code, vars(module))


class Reply:
    """Carries the reply in its `repr`, which a kernel returns whatever display formats are on."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def answer(request: str) -> Reply:
    # Not `catch_warnings`, which would also drop the filters of a library that a helper imports.
    filters: Any = warnings.filters
    filters.insert(0, _IGNORE_WARNINGS)
    try:
        return Reply(_serve(**json.loads(request)))
    except BaseException as error:  # IPython would keep it as the user's last traceback.
        return Reply(json.dumps({"status": "failed", "message": _explain(error)}))
    finally:
        if _IGNORE_WARNINGS in filters:
            filters.remove(_IGNORE_WARNINGS)


def _serve(
    version: str, helper: str, args: dict[str, Any], sources: dict[str, str] | None = None
) -> str:
    package = f"_sidecell_{version}"
    if not any(getattr(one, "sidecell_package", None) == package for one in sys.meta_path):
        if sources is None:
            return json.dumps({"status": "not-installed"})
        sys.meta_path.append(Importer(package, sources))
    reply: str = importlib.import_module(f"{package}.dispatch").dispatch(helper, args)
    return reply


def _explain(error: BaseException) -> str:
    place = ""
    entry: types.TracebackType | None = error.__traceback__
    while entry:
        file = entry.tb_frame.f_code.co_filename
        if file.startswith("<sidecell>/"):
            place = f" ({file.partition('/')[2]}, line {entry.tb_lineno})"
        entry = entry.tb_next
    text = f"{type(error).__name__}: {str(error)[:500]}{place}"
    return text.encode(errors="replace").decode()
