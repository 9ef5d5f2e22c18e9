"""The administrator's configuration. The only endpoints are the tests' own, on loopback."""

import json
import os
import stat
from pathlib import Path

import pytest
from traitlets import TraitError
from traitlets.config import KVArgParseConfigLoader

from jupyterlab_sidecell.admin import policy_of
from jupyterlab_sidecell.admin.policy import SidecellPolicy
from jupyterlab_sidecell.models.discovery import ModelDiscovery
from jupyterlab_sidecell.tests.walking import verbs_of

KEY = "test-canary-123"
CHAT = "/v1/chat/completions"
ASKED = '{"model": "m"}'
WHY = "Ask the help desk."
CAMPUS = {"baseUrl": "http://127.0.0.1/v1", "model": "m", "key": KEY}


@pytest.fixture
def campus(new_upstream):
    upstream = new_upstream()
    upstream.routes = {CHAT: {}, "/v1/models": {"data": [{"id": "m"}]}}
    return upstream


@pytest.fixture
def policy():
    """What a test adds to a policy that provides one profile."""
    return {}


@pytest.fixture
def audit_log(tmp_path):
    return tmp_path / "audit.jsonl"


@pytest.fixture
def jp_server_config(jp_server_config, policy, campus, audit_log):
    profiles = {"campus": CAMPUS | {"baseUrl": campus.url}}
    usual = {"profiles": profiles, "reason": WHY, "audit_log": str(audit_log)}
    return jp_server_config | {"SidecellPolicy": usual | policy}


@pytest.fixture
def live_policy(jp_serverapp):
    """To change it, as a restart with another configuration would."""
    return policy_of(jp_serverapp.web_app.settings)


def is_locked(answer):
    status, reply = answer
    return status == 403 and reply["locked"] and reply["message"].endswith(WHY)


async def test_a_provided_profile_works_and_keeps_its_key(call, relay, save, campus):
    await save(baseUrl=campus.url)
    _, listing = await call("GET", "models", "profiles")
    assert listing["defaultId"] == "campus"
    assert [profile["provided"] for profile in listing["profiles"]] == [True, False]
    assert KEY not in json.dumps([listing, await call("GET", "policy")])
    assert (await relay({"id": "campus"}, body=ASKED)).code == 200
    assert campus.keys == [f"Bearer {KEY}"]
    assert (await call("POST", "models", "redact", body={"text": KEY}))[1]["pieces"][1] == KEY


async def test_a_provided_profile_cannot_be_changed_or_put_to_other_use(
    call, relay, campus, new_upstream
):
    moved = {"id": "campus", "baseUrl": new_upstream().url, "model": "m", "moveKey": True}
    assert is_locked(await call("POST", "models", "profiles", body=moved))
    assert is_locked(await call("POST", "models", "drafts", body=moved))
    assert is_locked(await call("DELETE", "models", "profiles", "campus"))
    assert (await relay({"id": "campus"}, body='{"model": "dearer"}')).code == 403
    assert campus.requests == []


async def test_the_default_can_go_back_to_a_provided_profile(call, save, campus):
    own = await save(baseUrl=campus.url)
    for chosen in (own["id"], "campus"):
        await call("PUT", "models", "default", body={"id": chosen})
        assert (await call("GET", "models", "profiles"))[1]["defaultId"] == chosen


@pytest.mark.parametrize("limit", [{"lock_profiles": True}, {"allowed_endpoints": []}], ids=str)
async def test_no_way_leads_to_an_endpoint_that_is_no_longer_allowed(
    limit, call, relay, save, campus, new_upstream, live_policy, monkeypatch
):
    other = new_upstream()
    fields = {"baseUrl": other.url, "model": "m"}
    stored = await save(**fields)
    _, draft = await call("POST", "models", "drafts", body=fields)
    await call("PUT", "models", "default", body={"id": stored["id"]})
    for option, value in limit.items():
        setattr(live_policy, option, value)

    for profile in (stored, draft):
        assert (await relay(profile, body=ASKED)).code == 403
        assert is_locked(await call("GET", "models", "profiles", profile["id"], "models"))
        assert is_locked(await call("GET", "models", "profiles", profile["id"], "facts"))
    assert is_locked(await call("POST", "models", "profiles", body=fields))
    assert is_locked(await call("POST", "models", "drafts", body=fields))
    assert is_locked(await call("POST", "embedded", body={"file": "missing.gguf"}))
    assert await call("GET", "embedded") == (200, None)
    monkeypatch.setenv("GROQ_API_KEY", KEY)
    assert await call("GET", "models", "found") == (200, [])
    discovery = ModelDiscovery(servers={other.url: "ollama"})
    assert await discovery.find(live_policy.allows_endpoint) == []
    assert other.requests == []

    _, listing = await call("GET", "models", "profiles")
    assert (
        [profile["id"] for profile in listing["profiles"]] == [listing["defaultId"]] == ["campus"]
    )
    assert listing["blocked"] == [stored]
    assert (await relay({"id": "campus"}, body=ASKED)).code == 200
    assert (await call("DELETE", "models", "profiles", stored["id"]))[0] == 200


@pytest.mark.parametrize("policy", [{"lock_profiles": True}])
@pytest.mark.parametrize(
    "variables", [{"SIDECELL_BASE_URL": "http://127.0.0.1/v1", "SIDECELL_MODEL": "m"}]
)
async def test_the_environment_does_not_open_the_lock(call):
    _, listing = await call("GET", "models", "profiles")
    assert [profile["id"] for profile in listing["blocked"]] == ["environment"]
    assert listing["defaultId"] == "campus"


async def test_an_allowed_endpoint_cannot_redirect_to_another(
    call, relay, save, campus, new_upstream, live_policy
):
    other = new_upstream()

    async def redirect(handler):
        handler.redirect(other.url + handler.request.path.removeprefix("/v1"), status=307)

    campus.routes = dict.fromkeys(campus.routes, redirect)
    live_policy.allowed_endpoints = [campus.url]
    profile = await save(baseUrl=campus.url)
    assert (await relay(profile)).code == 307
    assert (await call("GET", "models", "profiles", profile["id"], "models"))[0] == 502
    assert (len(campus.requests), other.requests) == (2, [])


@pytest.mark.parametrize(
    ("pattern", "allowed", "refused"),
    [
        (
            "https://llm.example.org",
            ["https://llm.example.org/v1", "https://LLM.example.org:443/a/b"],
            [
                "http://llm.example.org/v1",
                "https://llm.example.org:8443/v1",
                "https://llm.example.org.other.test/v1",
                "https://llm.example.org@other.test/v1",
                "https://other.test/llm.example.org",
                "https://a.llm.example.org/v1",
            ],
        ),
        (
            "https://*.example.org",
            ["https://a.example.org/v1", "https://a.b.example.org"],
            ["https://example.org/v1", "https://badexample.org/v1"],
        ),
        (
            "https://example.org/team/",
            ["https://example.org/team", "https://example.org/team/v1"],
            [
                "https://example.org/teams",
                "https://example.org/team/../other",
                "https://example.org/team/%2e%2e/other",
                "https://example.org/team/..;/other",
                "https://example.org/team/..\\other",
            ],
        ),
        ("http://[::1]:*", ["http://[::1]:8000/v1", "http://[::1]"], ["http://[::2]:8000/v1"]),
    ],
)
def test_endpoints_are_matched_by_their_parts(pattern, allowed, refused):
    policy = SidecellPolicy(allowed_endpoints=[pattern])
    assert list(filter(policy.allows_endpoint, allowed + refused)) == allowed


@pytest.mark.parametrize(
    ("policy", "closed"),
    [
        ({}, []),
        ({"disabled_tools": ["execute_command"]}, ["outside/command"]),
        ({"disabled_groups": ["browser", "execute"]}, ["outside/command", "outside/page"]),
        ({"disabled_tools": ["write_file", "display_image"]}, ["files/image"]),
        ({"disabled_groups": ["edit"]}, ["files/write"]),
        ({"disabled_groups": ["read"]}, ["files/lines", "files/list", "files/search"]),
        (
            {"disabled_tools": ["read_file", "write_file", "edit_file"]},
            ["files/lines", "files/text", "files/write"],
        ),
    ],
)
async def test_a_route_closes_with_the_last_tool_that_it_serves(closed, call, jp_serverapp):
    paths = [v.path for v in verbs_of(jp_serverapp) if v.path.startswith(("files/", "outside/"))]
    locked = [path for path in paths if is_locked(await call("POST", *path.split("/"), body={}))]
    assert sorted(locked) == closed


@pytest.mark.parametrize("policy", [{"disabled_groups": ["mcp"]}])
async def test_every_route_of_mcp_closes_with_its_group(jp_serverapp, jp_fetch):
    verbs = [verb for verb in verbs_of(jp_serverapp) if verb.path.startswith("mcp/")]
    # Sidecell as a server has a switch of its own.
    verbs = [verb for verb in verbs if not verb.path.startswith(("mcp/calls", "mcp/program"))]
    assert "GET mcp/socket" in map(str, verbs)
    for verb in verbs:
        body = "{}" if verb.method in ("POST", "PUT") else None
        route = verb.path.split("/")
        answer = await jp_fetch(
            "sidecell", *route, method=verb.method, body=body, raise_error=False
        )
        assert answer.code == 403 and b"switched off the mcp tools" in answer.body, verb


async def test_the_audit_log_says_who_asked_for_what_and_holds_no_key(
    call, relay, campus, audit_log, jp_fetch
):
    await relay({"id": "campus"}, body=ASKED)
    command = json.dumps({"command": f"echo {KEY}", "notebook": "a.ipynb", "timeout": 0})
    await jp_fetch("sidecell", "outside", "command", method="POST", body=command)
    await call("POST", "outside", "page", body={"url": "no-address"})
    await call("POST", "files", "write", body={"path": "a.txt", "before": None, "after": "x"})

    entries = [json.loads(line) for line in audit_log.read_text().splitlines()]
    for entry in entries:
        assert entry.pop("version") == 1 and entry.pop("user")
        assert entry.pop("time").endswith("+00:00")
    url = f"{campus.url}/chat/completions"
    assert entries == [
        {"event": "model", "profile": "campus", "url": url, "model": "m", "bytes": len(ASKED)},
        {"event": "command", "notebook": "a.ipynb", "command": "echo [redacted key]"},
        {"event": "fetch", "url": "no-address"},
        {"event": "write", "path": "a.txt"},
    ]
    assert os.name != "posix" or stat.S_IMODE(audit_log.stat().st_mode) == 0o600


@pytest.mark.parametrize("policy", [{"audit_bodies": True}])
async def test_a_released_audit_log_goes_on_with_the_same_fields(call, relay, audit_log, jp_fetch):
    released = (Path(__file__).parents[1] / "frozen" / "audit-v1.jsonl").read_text()
    audit_log.write_text(released)
    await relay({"id": "campus"}, body=ASKED)
    command = json.dumps({"command": "echo", "notebook": "a.ipynb", "timeout": 0})
    await jp_fetch("sidecell", "outside", "command", method="POST", body=command)
    await call("POST", "outside", "page", body={"url": "no-address"})
    await call("POST", "files", "write", body={"path": "a.txt", "before": None, "after": "x"})

    def fields(text):
        entries = map(json.loads, text.splitlines())
        return {(it["event"], name, type(value)) for it in entries for name, value in it.items()}

    before, found, added = audit_log.read_text().partition(released)
    assert (before, found) == ("", released)
    # The tests of MCP cover its events, which need a server.
    assert {it for it in fields(released) if it[0] != "mcp"} <= fields(added)


@pytest.mark.parametrize("policy", [{"audit_bodies": True}])
async def test_bodies_are_logged_on_request(relay, audit_log):
    await relay({"id": "campus"}, body=json.dumps({"model": "m", "messages": [f"a\n{KEY}", 1]}))
    body = json.loads(audit_log.read_text())["body"]
    assert body == {"model": "m", "messages": ["a\n[redacted key]", 1]}


async def test_what_cannot_be_logged_is_not_done(call, relay, campus, audit_log, jp_serverapp):
    audit_log.unlink()
    audit_log.mkdir()
    refused = await relay({"id": "campus"}, body=ASKED)
    assert refused.code == 403 and b"audit log cannot be written" in refused.body
    await call("POST", "files", "write", body={"path": "a.txt", "before": None, "after": "x"})
    assert campus.requests == [] and not Path(jp_serverapp.root_dir, "a.txt").exists()


@pytest.mark.parametrize("variables", [{"SIDECELL_API_KEY": KEY}])
@pytest.mark.parametrize(
    ("policy", "cause"),
    [
        ({"disabled_tool": ["fetch_url"]}, "Did you mean 'disabled_tools'?"),
        ({"disabled_tools": ["execute-command"]}, "Did you mean 'execute_command'?"),
        ({"profiles": [CAMPUS]}, "must be a dict of profiles"),
        ({"profiles": {"a": CAMPUS | {"apiKey": KEY}}}, "profiles['a']: 'apiKey' is not known"),
        ({"profiles": {"a": CAMPUS | {"baseUrl": "llm"}}}, "profiles['a']: The URL must be"),
        ({"audit_log": str(Path(__file__, "audit.jsonl"))}, "audit_log cannot be written"),
    ],
)
async def test_a_faulty_configuration_switches_all_off_and_says_why(cause, call, jp_logging_stream):
    for method, *route in (("GET", "models", "profiles"), ("POST", "outside", "command")):
        status, reply = await call(method, *route)
        assert status == 403 and cause in reply["message"]
        assert KEY not in reply["message"] + jp_logging_stream.getvalue()
    assert "SIDECELL_API_KEY" not in os.environ


@pytest.mark.parametrize(
    ("name", "text", "status"),
    [
        ("jupyter_server_config.py", f"c.SidecellPolicy.profiles = [{KEY!r}", 403),
        ("jupyter_lab_config.json", '{"SidecellPolicy": {},}', 403),
        ("jupyter_server_config.py", "# c.SidecellPolicy.lock_profiles = True", 200),
        ("jupyter_server_config.py", "c.Other.option = [", 200),
    ],
)
def test_a_policy_in_a_file_that_jupyter_skips_is_not_lost(
    name, text, status, jp_environ, jp_config_dir, jp_asyncio_loop, request
):
    (jp_config_dir / name).write_text(text)
    call = request.getfixturevalue("call")
    answered, reply = jp_asyncio_loop.run_until_complete(call("GET", "policy"))
    assert answered == status
    assert status == 200 or (name in reply["message"] and KEY not in reply["message"])


@pytest.mark.parametrize(
    "values", [["https://a.test"], ["https://a.test", "https://b.test"], ["['https://a.test']"]]
)
@pytest.mark.filterwarnings("ignore:.*for containers is deprecated")
def test_endpoints_can_be_limited_on_the_command_line(values):
    arguments = [f"--SidecellPolicy.allowed_endpoints={value}" for value in values]
    policy = SidecellPolicy(config=KVArgParseConfigLoader(arguments).load_config())
    assert list(filter(policy.allows_endpoint, ["https://a.test", "https://c.test"])) == [
        "https://a.test"
    ]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"disabled_groups": ["web"]}, "'web' is not known. Choose from read, edit"),
        ({"always_ask": ["run"]}, "always_ask: 'run' is not known"),
        ({"allowed_endpoints": ["example.org"]}, "entry 1 must read like"),
        ({"allowed_endpoints": ["https://a.org", "https://*"]}, "entry 2 must read like"),
        ({"lock_profiles": "yes"}, "expected a boolean"),
        ({"lock_profiles": True}, "there are no profiles"),
        ({"audit_log": "audit.jsonl"}, "must be an absolute path"),
        ({"audit_bodies": True}, "there is no audit_log"),
    ],
)
def test_an_option_that_cannot_work_is_named(options, cause):
    with pytest.raises(TraitError, match=cause):
        SidecellPolicy(**options)
