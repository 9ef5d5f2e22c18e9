import pytest

from jupyterlab_sidecell.models.catalogue import Facts, model_facts
from jupyterlab_sidecell.models.discovery import ModelDiscovery
from jupyterlab_sidecell.models.profile import Profile
from jupyterlab_sidecell.models.providers import PROVIDERS

pytestmark = pytest.mark.usefixtures("jp_server_config")


def listing(**fields):
    return {"/v1/models": {"data": [{"id": "other"}, {"id": "m", **fields}]}}


OLLAMA = {"/v1/models": {"data": [{"id": "m:latest", "owned_by": "library"}]}}


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        ({}, Facts()),
        ({"/v1/models": {"data": "odd"}}, Facts()),
        (
            listing(context_length=9000, architecture={"input_modalities": ["text", "image"]}),
            Facts(9000, True),
        ),
        (listing(max_context_length=9000, capabilities={"vision": False}), Facts(9000, False)),
        (listing(max_model_len=9000, owned_by="vllm"), Facts(9000, None, True)),
        (
            listing(owned_by="llamacpp")
            | {"/props": {"default_generation_settings": {"n_ctx": 9000}}},
            Facts(9000, None, True),
        ),
        (
            OLLAMA
            | {"/api/ps": {"models": [{"name": "m:latest", "context_length": 9000}]}}
            | {"/api/show": {"capabilities": ["vision"]}},
            Facts(9000, True, True, calls_tools=False),
        ),
        (OLLAMA | {"/api/show": {"parameters": "num_ctx   9000"}}, Facts(9000, None, True)),
        (OLLAMA, Facts(4096, None, True, settled=False)),
        (
            listing(owned_by="organization_owner", max_context_length=131072)
            | {
                "/api/v1/models": {
                    "models": [
                        {"key": "m", "loaded_instances": [{"config": {"context_length": 9000}}]}
                    ]
                }
            },
            Facts(9000, None, True),
        ),
    ],
)
async def test_the_window_is_read_where_each_server_keeps_it(routes, expected, new_upstream):
    upstream = new_upstream()
    upstream.routes = routes
    profile = Profile.parse("a", {"baseUrl": upstream.url, "model": "m"})
    assert await model_facts(profile) == expected


async def test_a_draft_lists_its_models_or_says_why_not(call, new_upstream):
    async def refuse(handler):
        handler.set_status(401)

    upstream = new_upstream()
    _, draft = await call("POST", "models", "drafts", body={"baseUrl": upstream.url})

    async def listed():
        return (await call("GET", "models", "profiles", draft["id"], "models"))[1]

    assert "usually ends in /v1" in (await listed())["message"]
    upstream.routes["/v1/models"] = refuse
    assert "key is missing or was refused" in (await listed())["message"]
    upstream.routes["/v1/models"] = {"data": [{"id": "text-embedding"}, {"id": "m"}, 7]}
    assert await listed() == {"models": ["m"], "suggested": "m"}
    assert (await call("GET", "models", "profiles"))[1]["profiles"] == []


def test_the_newest_fitting_model_is_suggested():
    models = ["claude-opus-9", "claude-sonnet-4-20250514", "claude-sonnet-4-5-20250929"]
    assert PROVIDERS["anthropic"].suggest(models) == "claude-sonnet-4-5-20250929"
    assert PROVIDERS["openai"].suggest(models) is None


async def test_discovery_finds_keys_and_the_servers_that_answer(new_upstream, monkeypatch):
    running, empty, unrelated = new_upstream(), new_upstream(), new_upstream()
    running.routes = listing()
    empty.routes = {"/v1/models": {"object": "list", "data": None}}
    monkeypatch.setenv("GROQ_API_KEY", "test-canary-123")
    servers = {running.url: "lmstudio", empty.url: "ollama", unrelated.url: "llama.cpp"}

    assert await ModelDiscovery(servers=servers, enabled=False).find(lambda url: True) == []
    assert running.requests == []

    found = await ModelDiscovery(servers=servers).find(lambda url: True)
    assert [(each["provider"], each["keyVariable"], each["models"]) for each in found] == [
        ("groq", "GROQ_API_KEY", []),
        ("lmstudio", None, ["other", "m"]),
        ("ollama", None, []),
    ]
    assert "canary" not in str(found) and running.keys == [None]
