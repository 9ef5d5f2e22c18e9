import re
from pathlib import Path

from traitlets.config import LoggingConfigurable

import jupyterlab_sidecell.extension  # noqa: F401 (it defines every configurable class)
from jupyterlab_sidecell.admin.strict import StrictConfigurable

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "server.md"


def test_the_table_of_options_has_each_option_with_its_default():
    rows = re.findall(r"^\| `(\w+\.\w+)` +\| (.+?) +\|", PAGE.read_text("utf-8"), re.MULTILINE)
    inherited = LoggingConfigurable.class_trait_names()
    defaults = {
        f"{kind.__name__}.{name}": kind().trait_defaults(name)
        for kind in StrictConfigurable.__subclasses__()
        for name in kind.class_trait_names(config=True)
        if name not in inherited
    }
    assert sorted(name for name, _ in rows) == sorted(defaults)
    for name, shown in rows:
        # A default that is too long for the table is a link.
        if shown.startswith("`"):
            assert shown == f"`{defaults[name]!r}`".replace("'", '"'), name
