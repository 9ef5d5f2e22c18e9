"""State that libraries keep for the whole process: options, and the state of random numbers.

A setting is named like `pd.options[display.max_rows]`, or like its group if that has only one.
"""

from __future__ import annotations

import contextlib
import copy
import importlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from .handles import ABSENT

# Matplotlib sets these when the first figure is drawn.
_BACKEND_PARAMETERS = ("backend", "backend_fallback", "interactive")
_LOADERS_FILTER = "(?#sidecell)"


class Group(NamedTuple):
    module: str
    read: Callable[[Any], dict[str, Any]]
    write: Callable[[Any, str, Any], object]


def _single(module: str, read: Callable[[Any], Any], write: Callable[[Any, Any], object]) -> Group:
    return Group(module, lambda one: {"": read(one)}, lambda one, _, value: write(one, value))


def _pandas_options(options: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """`get_option` would warn of each option that is deprecated."""
    for key, value in options.items():
        if type(value) is dict:
            yield from _pandas_options(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _rc_parameters(matplotlib: Any) -> dict[str, Any]:
    parameters = dict.items(matplotlib.rcParams)
    return {
        key: value.copy() if type(value) is list else value
        for key, value in parameters
        if key not in _BACKEND_PARAMETERS
    }


def _numpy_random_state(_: Any) -> Any:
    """NumPy imports `random` when it is first used, which is too late to see its state."""
    state = importlib.import_module("numpy.random").get_state(legacy=False)
    inner = state["state"].items()
    return {
        **state,
        "state": {key: one.tolist() if hasattr(one, "tolist") else one for key, one in inner},
    }


def _set_variable(_: Any, name: str, value: Any) -> None:
    os.environ.pop(name, None)
    if value is not ABSENT:
        os.environ[name] = value


def _warning_filters(warnings: Any) -> dict[str, Any]:
    named = ((_filter_name(*one), one) for one in warnings.filters)
    return {name: one for name, one in named if _LOADERS_FILTER not in name}


def _filter_name(action: str, message: Any, category: type, module: Any, _: int) -> str:
    parts = (action, message, category.__name__, module)
    return ":".join(getattr(part, "pattern", part) or "" for part in parts).rstrip(":")


def _set_filter(warnings: Any, name: str, value: Any) -> None:
    warnings.filters[:] = [one for one in warnings.filters if _filter_name(*one) != name]
    if value is not ABSENT:
        warnings.filters.insert(0, value)
    warnings._filters_mutated()


def _set_path(system: Any, path: tuple[str, ...]) -> None:
    system.path[:] = path


GROUPS = {
    "random.state": _single(
        "random", lambda it: it.getstate(), lambda it, state: it.setstate(state)
    ),
    "np.random.state": _single(
        "numpy", _numpy_random_state, lambda it, state: it.random.set_state(state)
    ),
    "torch.random.state": _single(
        "torch",
        lambda it: bytes(it.get_rng_state().tolist()),
        lambda it, state: it.set_rng_state(it.tensor(list(state), dtype=it.uint8)),
    ),
    "pd.options": Group(
        "pandas",
        lambda it: dict(_pandas_options(it._config.config._global_config)),
        lambda it, key, value: it.set_option(key, value),
    ),
    "plt.rcParams": Group(
        "matplotlib",
        _rc_parameters,
        lambda it, key, value: dict.__setitem__(it.rcParams, key, copy.copy(value)),
    ),
    "np.printoptions": _single(
        "numpy",
        lambda it: it.get_printoptions(),
        lambda it, options: it.set_printoptions(**options),
    ),
    "np.errstate": _single("numpy", lambda it: it.geterr(), lambda it, modes: it.seterr(**modes)),
    "sklearn.config": Group(
        "sklearn", lambda it: it.get_config(), lambda it, key, value: it.set_config(**{key: value})
    ),
    "pio.templates.default": _single(
        "plotly.io._templates",
        lambda it: it.templates.default,
        lambda it, name: setattr(it.templates, "default", name),
    ),
    "decimal.context": Group(
        "decimal",
        lambda it: {key: getattr(it.getcontext(), key) for key in ("prec", "rounding")},
        lambda it, key, value: setattr(it.getcontext(), key, value),
    ),
    "logging.level": _single(
        "logging", lambda it: it.root.level, lambda it, level: it.root.setLevel(level)
    ),
    "warnings.filters": Group("warnings", _warning_filters, _set_filter),
    "os.environ": Group("os", lambda it: dict(it.environ), _set_variable),
    "os.cwd": _single("os", lambda _: str(Path.cwd()), lambda it, folder: it.chdir(folder)),
    "sys.path": _single("sys", lambda it: tuple(it.path), _set_path),
}

State = dict[str, dict[str, Any]]
"""The settings of the libraries that have been imported, by group and key."""


def read_all() -> State:
    return {name: found for name in GROUPS if (found := _read_group(name)) is not None}


def _read_group(name: str) -> dict[str, Any] | None:
    group = GROUPS[name]
    if group.module in sys.modules:
        # Another version of the library may keep its settings in another way.
        with contextlib.suppress(Exception):
            return group.read(sys.modules[group.module])
    return None


def is_setting(name: str) -> bool:
    return name.partition("[")[0] in GROUPS


def read(name: str) -> Any:
    group, _, key = name.partition("[")
    return (_read_group(group) or {}).get(key[:-1], ABSENT)


def write(name: str, value: Any) -> None:
    group, _, key = name.partition("[")
    GROUPS[group].write(sys.modules[GROUPS[group].module], key[:-1], value)


class SettingsWatch:
    """What an import sets is not the step's change, since the import stays."""

    def __init__(self) -> None:
        self._before = read_all()
        self._at_import: State | None = None

    def before_statement(self, imports: bool) -> None:
        if self._at_import is not None:
            now = read_all()
            for group, key, _, value in _differences(self._at_import, now):
                self._before[group][key] = value
            self._before = {**now, **self._before}
        self._at_import = read_all() if imports else None

    def changes(self) -> Iterator[tuple[str, Any, Any]]:
        """The name of each setting that has changed, with its values before and after."""
        self.before_statement(imports=False)
        for group, key, before, after in _differences(self._before, read_all()):
            yield f"{group}[{key}]" if key else group, before, after


def _differences(before: State, after: State) -> Iterator[tuple[str, str, Any, Any]]:
    for group in before.keys() & after.keys():
        for key in {**before[group], **after[group]}:
            old, new = before[group].get(key, ABSENT), after[group].get(key, ABSENT)
            if old is not new and not _equal(old, new):
                yield group, key, old, new


def _equal(one: Any, other: Any) -> bool:
    try:
        return bool(one == other)
    except ValueError:  # An array has no truth value.
        return False
