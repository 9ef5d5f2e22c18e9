import json
import os
import stat
import sys

import pytest

from jupyterlab_sidecell.models import known_keys
from jupyterlab_sidecell.models.fields import InvalidProfile
from jupyterlab_sidecell.models.profile import Profile, environment_profile

KEY = "test-canary-123"
URL = "http://127.0.0.1:1/v1"
READY = {"SIDECELL_BASE_URL": URL, "SIDECELL_MODEL": "m"}


async def listing(call):
    return (await call("GET", "models", "profiles"))[1]


async def test_profiles_are_added_changed_made_default_and_deleted(call, save):
    first, second = await save(baseUrl=URL), await save(baseUrl=URL, name="Second")
    assert (await listing(call))["defaultId"] == first["id"]

    await call("PUT", "models", "default", body={"id": second["id"]})
    changed = await save(**first | {"model": "other", "protocol": "xml"})
    assert (await listing(call))["profiles"] == [changed, second]
    assert (await listing(call))["defaultId"] == second["id"]

    await call("DELETE", "models", "profiles", second["id"])
    assert (await listing(call))["defaultId"] == first["id"]
    assert (await call("DELETE", "models", "profiles", second["id"]))[0] == 404


async def test_a_key_is_stored_privately_and_never_returned(call, save, jp_data_dir):
    saved = await save(baseUrl=URL, key=KEY)
    draft = await call("POST", "models", "drafts", body=saved)
    assert saved["hasKey"] and draft[1]["hasKey"]
    assert KEY not in json.dumps([saved, draft, await listing(call)])
    file = jp_data_dir / "sidecell" / "profiles.json"
    assert json.loads(file.read_text())["version"] == 2
    assert sys.platform == "win32" or stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_a_key_is_kept_replaced_and_cleared(save, relay, new_upstream):
    upstream = new_upstream()
    profile = await save(baseUrl=upstream.url, key=f" {KEY}\n")
    for change in ({"model": "other"}, {"key": "second-key"}, {"key": ""}):
        await relay(await save(**profile | change))
    assert upstream.keys == [f"Bearer {KEY}", "Bearer second-key", None]


async def test_a_key_goes_to_another_endpoint_only_on_request(call, save, relay, new_upstream):
    other = new_upstream()
    moved = await save(baseUrl=URL, key=KEY) | {"baseUrl": other.url}
    for route in ("profiles", "drafts"):
        status, refusal = await call("POST", "models", route, body=moved)
        assert status == 400 and "confirm" in refusal["message"]
    await relay(await save(**moved, moveKey=True))
    assert other.keys == [f"Bearer {KEY}"]


async def test_extra_headers_are_sent_and_guarded_as_a_key_is(call, save, relay, new_upstream):
    upstream, lines = new_upstream(), f"X-Team: data-science\n\nAuthorization: Token {KEY}"
    profile = await save(baseUrl=upstream.url, key="overridden", headers=lines)
    assert profile["headerNames"] == ["x-team", "authorization"]
    assert KEY not in json.dumps(await listing(call))
    _, masked = await call("POST", "models", "redact", body={"text": f"data-science {KEY}"})
    assert masked["pieces"] == ["data-science ", KEY, ""]

    moved = profile | {"baseUrl": URL, "key": ""}
    assert "confirm" in (await call("POST", "models", "drafts", body=moved))[1]["message"]
    for change in ({"model": "other"}, {"headers": ""}):
        await relay(await save(**profile | change))
    assert upstream.keys == [f"Token {KEY}", "Bearer overridden"]
    assert [each.headers.get("X-Team") for each in upstream.requests] == ["data-science", None]


@pytest.mark.parametrize("variables", [READY | {"SIDECELL_HEADERS": f"api-key: {KEY}"}])
async def test_the_variables_headers_are_not_inherited_and_outlast_a_change(call, save):
    [fixed] = (await listing(call))["profiles"]
    assert (await save(**fixed | {"timeout": 0}))["headerNames"] == ["api-key"]
    assert "SIDECELL_HEADERS" not in os.environ


@pytest.mark.parametrize(
    ("url", "applies"),
    [
        ("https://mine.openai.azure.com", True),
        ("http://mine.openai.azure.com", False),
        ("https://mine.openai.azure.com.example.org", False),
    ],
)
def test_azures_variable_applies_in_its_domain(url, applies, monkeypatch):
    monkeypatch.setenv("AZURE_OPENAI_API_KEY", KEY)
    assert bool(Profile.parse("a", {"provider": "azure", "baseUrl": url}).headers) == applies


async def test_a_providers_variable_goes_only_to_its_address(
    save, relay, new_upstream, monkeypatch
):
    own, other = new_upstream(), new_upstream()
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OPENAI_BASE_URL", own.url)
    await relay(await save(provider="openai"))
    await relay(await save(provider="openai", baseUrl=other.url))
    assert (own.keys, other.keys) == ([f"Bearer {KEY}"], [None])

    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\u200b")
    assert b"Copy it again" in (await relay(await save(provider="openai"))).body


@pytest.mark.parametrize("variables", [READY | {"SIDECELL_API_KEY": KEY}])
async def test_the_variables_make_a_fixed_profile_whose_key_is_not_inherited(call, save):
    stored = await save(baseUrl=URL)
    await call("PUT", "models", "default", body={"id": stored["id"]})
    found = await listing(call)
    assert found["defaultId"] == "environment" and found["profiles"][0]["hasKey"]
    assert KEY not in os.environ.values()
    assert (await call("DELETE", "models", "profiles", "environment"))[0] == 404

    fixed = found["profiles"][0]
    await save(**fixed | {"protocol": "xml", "baseUrl": "http://127.0.0.1:2", "moveKey": True})
    assert (await listing(call))["profiles"][0] == fixed | {"protocol": "xml"}


@pytest.mark.parametrize("variables", [{"SIDECELL_BASE_URL": URL}])
async def test_incomplete_variables_are_reported(call):
    found = await listing(call)
    assert found["profiles"] == [] and "SIDECELL_MODEL is not set" in found["problems"][0]


@pytest.mark.parametrize("variables", [{"SIDECELL_API_KEY": "from-sidecell", "GROQ_API_KEY": KEY}])
async def test_known_keys_are_masked_and_kept_from_commands(call, save, jp_serverapp, monkeypatch):
    await save(baseUrl=URL, key="stored/key+1")
    await save(baseUrl=URL, key="none")
    text = f"from-sidecell {KEY} stored/key+1 stored%2Fkey%2B1 none"
    _, reply = await call("POST", "models", "redact", body={"text": text})
    assert reply["pieces"][1::2] == text.split()[:4]

    monkeypatch.setenv("A_COPY", f"Bearer {KEY}")
    environment = (await known_keys(jp_serverapp.web_app.settings)).environment()
    assert set(os.environ) - set(environment) == {"A_COPY", "GROQ_API_KEY"}


async def test_an_unreadable_file_is_reported_and_left_alone(call, save, jp_data_dir):
    await save(baseUrl=URL)
    file = jp_data_dir / "sidecell" / "profiles.json"
    for content in ("{", "[]", '{"version": 3}', '{"version": 1, "profiles": [7]}'):
        file.write_text(content)
        assert "cannot be read" in (await listing(call))["problems"][0]
        status, _ = await call("POST", "models", "profiles", body={"baseUrl": URL, "model": "m"})
        assert (status, file.read_text()) == (409, content)


async def test_every_route_needs_authentication(jp_fetch, jp_serverapp):
    routes = {
        "GET": ["profiles", "profiles/a/models", "profiles/a/facts", "found"],
        "POST": ["profiles", "drafts", "redact", "relay/a/chat/completions"],
        "PUT": ["default"],
        "DELETE": ["profiles/a"],
    }
    jp_serverapp.web_app.settings["disable_check_xsrf"] = True
    for method, paths in routes.items():
        for path in paths:
            response = await jp_fetch(
                *f"sidecell/models/{path}".split("/"),
                method=method,
                body="{}" if method.startswith("P") else None,
                headers={"Authorization": "token wrong"},
                raise_error=False,
            )
            assert response.code == 403, path


def test_the_optional_variables_are_read():
    optional = {"PROVIDER": "LM Studio", "PROTOCOL": "XML", "CONTEXT_WINDOW": "8192"}
    optional |= {"WIRE_FORMAT": "Responses", "REASONING_EFFORT": "low"}
    optional |= {"MAX_OUTPUT": "500", "TIMEOUT": "0"}
    variables = {f"SIDECELL_{name}": value for name, value in optional.items()}
    profile = environment_profile(READY | variables | {"SIDECELL_VISION": "False"}, "")
    assert (profile.provider, profile.protocol) == ("lmstudio", "xml")
    assert (profile.context_window, profile.vision) == (8192, False)
    assert (profile.wire_format, profile.reasoning_effort) == ("responses", "low")
    assert (profile.max_output, profile.timeout) == (500, 0)


@pytest.mark.parametrize(
    ("given", "provider", "url"),
    [
        ({"baseUrl": " http://host/v1/chat/completions/ "}, "openai-compatible", "http://host/v1"),
        ({"baseUrl": "http://host:1", "provider": "ollama"}, "ollama", "http://host:1/v1"),
        ({"baseUrl": "https://api.mistral.ai/v1"}, "mistral", "https://api.mistral.ai/v1"),
        ({"baseUrl": "https://api.anthropic.com"}, "anthropic", "https://api.anthropic.com/v1"),
        ({"baseUrl": "http://h/v1/messages", "provider": "anthropic"}, "anthropic", "http://h/v1"),
        ({"baseUrl": "http://h/a", "wireFormat": "messages"}, "openai-compatible", "http://h/a/v1"),
        (
            {"baseUrl": "https://a.openai.azure.com/"},
            "azure",
            "https://a.openai.azure.com/openai/v1",
        ),
        (
            {"baseUrl": "https://a.services.ai.azure.com/api/projects/p"},
            "azure",
            "https://a.services.ai.azure.com/openai/v1",
        ),
        (
            {"baseUrl": "https://a.openai.azure.com/openai/deployments/d?api-version=1"},
            "azure",
            "https://a.openai.azure.com/openai/v1",
        ),
        (
            {"baseUrl": "https://a.services.ai.azure.com/anthropic", "wireFormat": "messages"},
            "openai-compatible",
            "https://a.services.ai.azure.com/anthropic/v1",
        ),
        ({"provider": "groq"}, "groq", "https://api.groq.com/openai/v1"),
    ],
)
def test_an_address_is_taken_as_people_write_it(given, provider, url):
    profile = Profile.parse("a", given)
    assert (profile.provider, profile.base_url) == (provider, url)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"baseUrl": ""}, "URL is missing"),
        ({"baseUrl": "localhost:1234"}, "starts with http"),
        ({"baseUrl": "http://host:port"}, "starts with http"),
        ({"baseUrl": "http://[::1"}, "starts with http"),
        ({"baseUrl": "http://a..\u2603/v1"}, "starts with http"),
        ({"baseUrl": f"http://me:{KEY}@host"}, "cannot hold a password"),
        ({"baseUrl": f"http://host/v1?key={KEY}"}, "cannot hold a password"),
        ({"provider": "nobody"}, "not one of"),
        ({"protocol": "json"}, "'xml' or 'blocks'"),
        ({"contextWindow": "8k"}, "whole number"),
        ({"contextWindow": 8}, "at least"),
        ({"wireFormat": "grpc"}, "'chat', 'responses' or 'messages'"),
        ({"reasoningEffort": "lots"}, "'medium' or 'high'"),
        ({"timeout": -1}, "seconds must be a whole number, at least 0"),
        ({"maxOutput": 0.5}, "whole number"),
        ({"headers": f"A: b\n{KEY}"}, "Line 2"),
        ({"headers": "Host: elsewhere"}, "sets the header Host"),
        ({"vision": "yes"}, "true or false"),
        ({"model": 7}, "must be text"),
        ({"key": f"{KEY}\u200b"}, "Copy it again"),
    ],
)
def test_a_bad_field_is_named_without_the_key(fields, cause):
    with pytest.raises(InvalidProfile, match=cause) as raised:
        Profile.parse("a", {"baseUrl": URL} | fields)
    assert KEY not in str(raised.value)
