"""What a server needs to be driven by a test. The wheel has to enable Sidecell itself."""

from pathlib import Path

import jupyterlab.galata

c = get_config()  # noqa: F821

c.ServerApp.allow_root = True
c.ServerApp.port_retries = 0
c.ServerApp.jpserver_extensions = {"jupyter_lsp": False}
c.LabServerApp.extra_labextensions_path = [str(Path(jupyterlab.galata.__file__).parent)]
c.LabApp.expose_app_in_browser = True
c.LabApp.extension_manager = "readonly"
c.LabApp.news_url = None
c.LabApp.check_for_updates_class = "jupyterlab.NeverCheckForUpdate"
c.JupyterNotebookApp.expose_app_in_browser = True
c.ModelDiscovery.enabled = False
