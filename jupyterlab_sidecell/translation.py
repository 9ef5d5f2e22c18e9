"""Messages for the user, in the language that JupyterLab shows.

What is written for the model, for the server's log or about a malformed request stays English.
"""

import re
import sys

DOMAIN = "jupyterlab_sidecell"


def gettext(message: str, *values: object) -> str:
    """As `trans.__` in the page: `%1` stands for the first value. The extractor knows this name."""
    # The `sidecell` command's server runs without JupyterLab, which is slow to import.
    if lab := sys.modules.get("jupyterlab_server"):
        message = lab.translator.load(DOMAIN).gettext(message)
    by_place = {f"%{place}": str(value) for place, value in enumerate(values, 1)}
    return re.sub(r"%\d", lambda found: by_place.get(found[0], found[0]), message)
