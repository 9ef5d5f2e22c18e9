"""The configuration of the browser tests' server. `TEST_CONFIG` holds what differs between them."""

import json
import os
import sys
from pathlib import Path

import jupyterlab.galata

c = get_config()  # noqa: F821

c.ServerApp.ip = "127.0.0.1"
c.ServerApp.port_retries = 0
c.ServerApp.open_browser = False
c.ServerApp.allow_root = True
c.ServerApp.jpserver_extensions = {"jupyterlab_sidecell": True, "jupyter_lsp": False}

c.LabApp.expose_app_in_browser = True
c.LabApp.extension_manager = "readonly"
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.LabServerApp.extra_labextensions_path = [
    str(Path(jupyterlab.galata.__file__).parent),
    *filter(None, [os.environ.get("TEST_EXTENSIONS")]),
]

# The tests empty the data folder, where this database would be.
c.NotebookNotary.db_file = ":memory:"
c.ModelDiscovery.enabled = False

for section, values in json.loads(os.environ["TEST_CONFIG"]).items():
    c[section].update(values)

sys.path.append(str(Path(__file__).parent))
c.ServerApp.jpserver_extensions["server_reset"] = True
