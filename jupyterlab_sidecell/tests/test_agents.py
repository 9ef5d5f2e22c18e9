import asyncio
import json
import os
import sys

import pytest

from jupyterlab_sidecell.admin import policy_of
from jupyterlab_sidecell.agents.catalogue import OPENCODE, SERVER
from jupyterlab_sidecell.agents.launch import Launch
from jupyterlab_sidecell.models.keys import KnownKeys

# Answers its first line with its folder and its variables.
ECHO = """import json, os
input()
print(json.dumps({"jsonrpc": "2.0", "cwd": os.getcwd(), "env": dict(os.environ)}))
input()"""
PROFILE = {"provider": "agent", "model": "echo", "name": "Echo"}
PROMPT = {"jsonrpc": "2.0", "method": "session/prompt", "params": {"prompt": []}}


@pytest.fixture
def jp_server_config(jp_server_config, tmp_path):
    commands = {"echo": [sys.executable, "-Suc", ECHO], "gone": ["no-such-agent"]}
    return jp_server_config | {
        "SidecellAgents": {"commands": commands},
        "SidecellPolicy": {"audit_log": str(tmp_path / "audit.jsonl")},
    }


@pytest.fixture
def policy(jp_serverapp):
    return policy_of(jp_serverapp.web_app.settings)


@pytest.fixture
def start(jp_ws_fetch):
    """Starts an agent, sends it a prompt, and gives the socket and its first frame."""
    sockets = []

    async def start(agent):
        params = {"session": "sidebar-1"}
        sockets.append(await jp_ws_fetch("sidecell", "agents", agent, "socket", params=params))
        sockets[-1].write_message(json.dumps({"type": "message", "message": PROMPT}))
        return sockets[-1], json.loads(await asyncio.wait_for(sockets[-1].read_message(), 60))

    yield start
    for socket in sockets:
        socket.close()


@pytest.mark.skipif(sys.platform == "win32", reason="It needs a script that can be run.")
async def test_installed_agents_are_found_and_a_missing_adapter_is_named(
    call, tmp_path, monkeypatch
):
    for program in ("claude", "opencode"):
        (tmp_path / program).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    _, found = await call("GET", "agents")
    assert {agent["id"]: agent["missing"] for agent in found} == {
        "claude": "@agentclientprotocol/claude-agent-acp",
        "opencode": None,
        "echo": None,
    }


async def test_an_agent_starts_away_from_the_notebooks_without_model_keys_and_is_audited(
    start, monkeypatch, tmp_path
):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "test-canary-123")
    monkeypatch.setenv("CLAUDE_CODE_OAUTH_TOKEN", "its-own-login")
    _, frame = await start("echo")
    told = json.loads(frame["text"])
    assert "ANTHROPIC_API_KEY" not in told["env"]
    assert told["env"]["CLAUDE_CODE_OAUTH_TOKEN"] == "its-own-login"
    assert told["cwd"].endswith(f"sidecell{os.sep}agents")
    lines = map(json.loads, (tmp_path / "audit.jsonl").read_text().splitlines())
    assert [(line["event"], line["method"]) for line in lines] == [
        ("acp", "start"),
        ("acp", "session/prompt"),
    ]


@pytest.mark.parametrize(("agent", "cause"), [("gone", "was not found"), ("other", "knows no")])
async def test_an_agent_that_cannot_start_says_why(agent, cause, start):
    assert cause in (await start(agent))[1]["reason"]


def test_an_agents_own_configuration_is_kept_beside_the_confinement(jp_environ, monkeypatch):
    theirs = {"model": "a/b", "default_agent": "build", "agent": {"build": {}}}
    monkeypatch.setenv("OPENCODE_CONFIG_CONTENT", json.dumps(theirs))
    merged = json.loads(Launch(OPENCODE, KnownKeys([])).environment()["OPENCODE_CONFIG_CONTENT"])
    assert (merged["model"], merged["default_agent"]) == ("a/b", SERVER)
    assert merged["agent"][SERVER]["permission"]["*"] == "deny"


async def test_an_agent_is_a_profile_that_has_no_endpoint(call):
    _, profile = await call("POST", "models", "profiles", body=PROFILE)
    _, listing = await call("GET", "models", "profiles")
    assert [(it["name"], it["baseUrl"]) for it in listing["profiles"]] == [("Echo", "")]
    status, body = await call("GET", "models", "profiles", profile["id"], "models")
    assert (status, body["message"]) == (400, "Echo is an outside agent, and has no endpoint.")
    assert (await call("POST", "models", "profiles", body=PROFILE | {"model": "../x"}))[0] == 400


@pytest.mark.parametrize(
    "limit",
    [
        {"profiles": {"a": {}}, "lock_profiles": True},
        {"allowed_endpoints": ["https://llm.example.org"], "mcp_server": True},
        {"disabled_tools": ["execute_command"]},
        {"disabled_groups": ["browser"]},
        {"always_ask": ["execute"]},
        {"audit_bodies": True},
        {"mcp_server": False},
        {"allowed_agents": ["claude"]},
    ],
    ids=str,
)
async def test_a_policy_with_limits_excludes_an_agent_unless_it_names_it(
    limit, call, policy, start
):
    await call("POST", "models", "profiles", body=PROFILE)
    for option, value in limit.items():
        setattr(policy, option, value)
    assert "echo" not in [agent["id"] for agent in (await call("GET", "agents"))[1]]
    assert len((await call("GET", "models", "profiles"))[1]["blocked"]) == 1
    assert (await call("GET", "agents", "echo"))[0] == 403
    assert "does not allow" in (await start("echo"))[1]["reason"]
    policy.allowed_agents = ["echo"]
    assert len((await call("GET", "models", "profiles"))[1]["profiles"]) == 1


async def test_naming_an_agent_opens_the_tools_only_to_its_own_session(call, policy, start):
    policy.mcp_server, policy.allowed_agents = False, ["echo"]

    async def status_for(session):
        body = {"notebook": "a.ipynb", "name": "read_notebook", "agent": {"session": session}}
        return (await call("POST", "mcp", "calls", body=body))[0]

    assert await status_for("sidebar-1") == 403
    await start("echo")
    assert (await status_for("sidebar-1"), await status_for("sidebar-2")) == (200, 403)
