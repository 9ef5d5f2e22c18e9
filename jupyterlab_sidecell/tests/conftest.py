import json

import pytest


@pytest.fixture
def jp_server_config():
    return {"ServerApp": {"jpserver_extensions": {"jupyterlab_sidecell": True}}}


@pytest.fixture
def call(jp_fetch):
    """Calls a route below /sidecell/, and gives the status and the decoded body."""

    async def call(method, *route, body=None, **params):
        response = await jp_fetch(
            "sidecell",
            *route,
            method=method,
            body=None if body is None else json.dumps(body),
            params=params,
            raise_error=False,
            allow_nonstandard_methods=True,
        )
        return response.code, json.loads(response.body or "null")

    return call
