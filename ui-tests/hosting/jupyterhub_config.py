"""A hub whose users share one system account, each with a home folder below the working folder."""

import os
from pathlib import Path

c = get_config()  # noqa: F821

c.JupyterHub.authenticator_class = "dummy"
c.Authenticator.allow_all = True
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = str(Path.cwd() / "{username}")
c.Spawner.env_keep = ["PATH", "MPLCONFIGDIR"]
c.Spawner.http_timeout = 240
c.Spawner.start_timeout = 240
c.ConfigurableHTTPProxy.command = [os.environ["TEST_PROXY"]]

if token := os.environ["TEST_TOKEN"]:
    scopes = [f"{scope}!user=ada" for scope in ("access:servers", "read:users", "servers")]
    c.Authenticator.allowed_users = {"ada"}
    c.JupyterHub.services = [{"name": "script", "api_token": token}]
    c.JupyterHub.load_roles = [{"name": "script", "scopes": scopes, "services": ["script"]}]
