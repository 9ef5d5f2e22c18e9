import pytest

from jupyterlab_sidecell.models.catalogue import list_models
from jupyterlab_sidecell.models.discovery import ModelDiscovery
from jupyterlab_sidecell.models.facts import Facts, model_facts
from jupyterlab_sidecell.models.profile import Profile
from jupyterlab_sidecell.models.providers import PROVIDERS

pytestmark = pytest.mark.usefixtures("jp_server_config")


def listing(**fields):
    return {"/v1/models": {"data": [{"id": "other"}, {"id": "m", **fields}]}}


OLLAMA = {"/v1/models": {"data": [{"id": "m:latest", "owned_by": "library"}]}}
OLDER_LM_STUDIO = {"id": "m", "type": "vlm", "loaded_context_length": 9000}


def ollama(loaded=None, trained=131072, **shown):
    info = {"general.architecture": "a", "a.context_length": trained}
    return OLLAMA | {
        "/api/ps": {"models": [{"name": "m:latest", "context_length": loaded}]},
        "/api/show": {"model_info": info, **shown},
    }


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
        (listing(context_window=9000, input_modalities=["image"]), Facts(9000, True)),
        (
            listing(owned_by="llamacpp", meta={"n_params": 300}, context_length=131072)
            | {
                "/props": {
                    "default_generation_settings": {"n_ctx": 9000},
                    "chat_template_caps": {"supports_tool_calls": False},
                }
            },
            Facts(9000, None, True, calls_tools=False, parameters=300, server="llama.cpp"),
        ),
        (
            listing(
                owned_by="llamacpp",
                context_length=131072,
                status={"value": "unloaded", "preset": "ctx-size = 9000"},
            ),
            Facts(9000, None, True, settled=False, server="llama.cpp"),
        ),
        (
            ollama(loaded=4096, capabilities=["vision"], details={"parameter_size": "8x7B"}),
            Facts(16384, True, True, calls_tools=False, parameters=56 * 10**9, server="ollama"),
        ),
        (ollama(loaded=64000), Facts(64000, None, True, server="ollama")),
        (ollama(trained=8192), Facts(8192, None, True, server="ollama")),
        (ollama(parameters="num_ctx   9000"), Facts(9000, None, True, server="ollama")),
        (ollama(remote_host="https://ollama.com"), Facts(131072, None, True, server="ollama")),
        (
            listing(owned_by="organization_owner")
            | {"/api/v0/models": {"data": [OLDER_LM_STUDIO]}},
            Facts(9000, True, True),
        ),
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


async def test_gemini_tells_its_window_in_its_own_api(new_upstream):
    upstream = new_upstream()
    upstream.routes = {
        "/v1/openai/models": {"data": [{"id": "models/m"}]},
        "/v1/models/m": {"inputTokenLimit": 9000},
    }
    fields = {"provider": "gemini", "baseUrl": f"{upstream.url}/openai", "model": "m", "key": "k"}
    profile = Profile.parse("a", fields)
    assert await list_models(profile, 5) == ["m"]
    assert (await model_facts(profile)).context_window == 9000
    assert (upstream.requests[-1].headers["x-goog-api-key"], upstream.keys[-1]) == ("k", None)


async def test_every_page_of_a_listing_is_read(new_upstream):
    async def page(handler):
        name = "b" if handler.get_argument("after_id", None) == "a" else "a"
        handler.write({"data": [{"id": name}], "last_id": name, "has_more": name == "a"})

    upstream = new_upstream()
    upstream.routes["/v1/models"] = page
    assert await list_models(Profile.parse("a", {"baseUrl": upstream.url}), 5) == ["a", "b"]


async def test_a_draft_lists_its_models_or_says_why_not(call, new_upstream):
    async def refuse(handler):
        handler.set_status(401)

    async def want_workspace(handler):
        handler.set_status(400)
        handler.write({"error": {"message": "anthropic-workspace-id is required"}})

    upstream = new_upstream()
    _, draft = await call("POST", "models", "drafts", body={"baseUrl": upstream.url})

    async def listed():
        return (await call("GET", "models", "profiles", draft["id"], "models"))[1]

    assert "usually ends in /v1" in (await listed())["message"]
    upstream.routes["/v1/models"] = refuse
    assert "key is missing or was refused" in (await listed())["message"]
    upstream.routes["/v1/models"] = want_workspace
    message = (await listed())["message"]
    assert "add the extra header" in message and "said: anthropic-workspace-id is" in message
    upstream.routes["/v1/models"] = {"data": [{"id": "text-embedding"}, {"id": "m"}, 7]}
    assert await listed() == {"models": ["m"], "suggested": "m"}
    assert (await call("GET", "models", "profiles"))[1]["profiles"] == []


def test_the_newest_fitting_model_is_suggested():
    models = ["claude-opus-9", "claude-sonnet-4-20250514", "claude-sonnet-4-5-20250929"]
    assert PROVIDERS["anthropic"].suggest(models) == "claude-sonnet-4-5-20250929"
    assert PROVIDERS["deepseek"].suggest(["deepseek-flash", "deepseek-v4-pro"]) == "deepseek-flash"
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
