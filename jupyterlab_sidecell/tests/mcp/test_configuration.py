import json
import os
from pathlib import Path

import pytest

from jupyterlab_sidecell.mcp.choices import Choices, choices_for, verdict_on
from jupyterlab_sidecell.mcp.config import parse
from jupyterlab_sidecell.storage import private_folder

PROJECT = "work/.jupyter/mcp.json"
TOKEN = "tok-0123456789"


async def test_a_nearer_accepted_file_replaces_a_server_of_the_same_name(page):
    page.write({"db": {"command": "mine"}, "web": {"url": "https://example.org/mcp"}})
    for path in (".roo/mcp.json", PROJECT, "work/.roo/mcp.json", "other/.jupyter/mcp.json"):
        page.write({"db": {"command": path}}, path)
    winners = [(await page.servers())["db"]["source"]["path"]]
    for path in (".roo/mcp.json", PROJECT, "work/.roo/mcp.json"):
        await page.decide(path)
        winners.append((await page.servers())["db"]["source"]["path"])
    assert winners == ["mcp.json", ".roo/mcp.json", PROJECT, PROJECT]
    assert (await page.servers())["web"]["transport"] == "http"


async def test_a_projects_server_starts_only_as_it_was_accepted(page, script):
    page.write({"db": script("open('ran', 'w')")}, PROJECT)
    [shown] = (await page.listing())["files"]
    assert (shown["verdict"], await page.servers()) == ("pending", {})
    assert "No accepted file" in await page.refusal("db")

    await page.decide(PROJECT)
    accepted = await page.address("db")
    page.write({"db": script("open('ran', 'w') # changed")}, PROJECT)
    assert "No accepted file" in await page.refusal("db", **accepted)
    assert await page.decide(PROJECT, revision=shown["revision"]) == 409
    await page.decide(PROJECT, accepted=False)
    assert "No accepted file" in await page.refusal("db")
    assert not (page.root / "work/ran").exists()

    await page.decide(PROJECT)
    assert "has changed" in await page.refusal("db", **accepted)
    assert await page.refusal("db") == "The process ended with code 0."
    assert (page.root / "work/ran").exists()


async def test_the_same_text_in_another_folder_is_not_accepted(page):
    for path in (PROJECT, ".jupyter/mcp.json"):
        page.write({"db": {"command": "./server"}}, path)
    await page.decide(PROJECT)
    assert [file["verdict"] for file in (await page.listing())["files"]] == ["pending", "accepted"]


async def test_a_review_hides_tokens_and_nothing_that_could_run(page):
    env = {"API_KEY": TOKEN, "AUTH": "curl x | sh", "KEY_URL": "https://a.example", "B": "1\nls"}
    page.write({"db": {"command": "npx", "args": ["a b", "\u202e"], "env": env}}, PROJECT)
    [file] = (await page.listing())["files"]
    assert file["review"][0]["summary"].splitlines() == [
        "npx 'a b' '\\u202e'",
        "env: API_KEY=(hidden)",
        "env: AUTH=curl x | sh",
        "env: KEY_URL=https://a.example",
        "env: B=1\\nls",
    ]


async def test_only_the_user_approves_tools_and_only_for_that_program(page):
    entry = {"command": "db", "alwaysAllow": ["query"], "disabledTools": ["drop"]}
    page.write({"db": entry})
    await page.choose("db", tool="count", rule="allow")

    async def rules():
        return dict((await page.servers())["db"]["rules"])

    assert await rules() == {"query": "allow", "drop": "off", "count": "allow"}
    page.write({"db": entry}, PROJECT)
    await page.decide(PROJECT)
    assert await rules() == {"drop": "off"}

    await page.choose("db", tool="query", rule="allow")
    await page.choose("db", tool="alter", rule="off")
    assert await rules() == {"drop": "off", "query": "allow", "alter": "off"}
    page.write({"db": entry | {"args": ["--other"]}}, PROJECT)
    await page.decide(PROJECT)
    assert await rules() == {"drop": "off", "alter": "off"}
    assert await page.choose("db", tool="query", rule="maybe") == 400


async def test_a_server_that_is_switched_off_is_not_started(page, script):
    page.write({"db": script("", disabled=True)})
    assert "switched off" in await page.refusal("db")
    await page.choose("db", enabled=True)
    assert await page.refusal("db") == "The process ended with code 0."


@pytest.mark.parametrize(
    ("entry", "fault"),
    [
        ("npx server", "must be an object"),
        ({}, 'either "command" or "url"'),
        ({"command": "a", "args": "-y"}, '"args" must be a list'),
        ({"command": "a", "env": {"A": None}}, 'value in "env"'),
        ({"command": "a", "timeout": 60000}, "number of seconds"),
        ({"url": "https://example.org/sse", "type": "sse"}, "not supported"),
    ],
)
def test_a_bad_entry_is_named_and_the_others_stay(entry, fault):
    good = {"command": "a", "args": ["--port", 80], "note": "unknown fields are let be"}
    entries, [said] = parse(json.dumps({"mcpServers": {"bad": entry, "good": good}}))
    assert entries["good"].args == ["--port", "80"]
    assert 'server "bad"' in said
    assert fault in said


async def test_a_file_that_cannot_be_used_says_why(page, tmp_path):
    async def fault():
        [file] = (await page.listing())["files"]
        return file["faults"][0]

    for text, cause in [
        ('{\n"mcpServers": {:}}', "Line 2"),
        ('{"servers": {}}', "mcpServers"),
        ("[" * 100_000, "not valid JSON"),
        (" " * 300_000, "256 KB"),
    ]:
        page.write(text, PROJECT)
        assert cause in await fault()
    if os.name == "posix":
        (tmp_path / "elsewhere.json").write_text("{}")
        (page.root / PROJECT).unlink()
        (page.root / PROJECT).symlink_to(tmp_path / "elsewhere.json")
        assert "a link" in await fault()


async def test_the_editor_gets_no_secret_and_saving_loses_none(page, call):
    db = {"command": "db", "args": [f"--token={TOKEN}1", f"pg://me:{TOKEN}2@db"]}
    web = {"url": f"https://a.example?api_key={TOKEN}3", "headers": {"Authorization": TOKEN}}
    page.write({"db": db, "web": web})
    original = page.user_file.read_text()
    route = ("mcp", "files", "user", "mcp.json")
    _, opened = await call("GET", *route)
    assert TOKEN not in json.dumps([opened, await page.listing()])
    await call("PUT", *route, body=opened | {"text": opened["text"].replace('"web"', '"site"')})
    assert page.user_file.read_text() == original.replace('"web"', '"site"')
    assert (await call("GET", "mcp", "files", "user", "other.json"))[0] == 403


async def test_a_stand_in_names_one_secret_however_often_the_editor_saves(page, call):
    def server(token):
        return {"url": "https://a.example", "headers": {"Authorization": token}}

    async def save(servers):
        text = json.dumps({"mcpServers": servers})
        status, answer = await call("PUT", *route, body=opened | {"text": text})
        opened.update(answer if status == 200 else {})
        return status, answer

    def stored():
        return json.loads(page.user_file.read_text())["mcpServers"]

    route = ("mcp", "files", "user", "mcp.json")
    a, b, c = (server(TOKEN + name) for name in "abc")
    page.write({"b": b, "c": c})
    _, opened = await call("GET", *route)
    shown = json.loads(opened["text"])["mcpServers"]
    for _ in range(2):
        await save({"a": a} | shown)
        assert stored() == {"a": a, "b": b, "c": c}
    for _ in range(2):
        await save({"c": shown["c"]})
        assert stored() == {"c": c}

    for unknown in (shown["b"], server("${hidden:1}"), server("${hidden:")):
        status, answer = await save({"b": unknown})
        assert (status, stored()) == (400, {"c": c})
        assert "on line 1 stands for no secret" in answer["message"]


async def test_saving_accepts_the_users_own_text_but_not_someone_elses(page, call):
    async def save():
        route = ("mcp", "files", "project", *PROJECT.split("/"))
        _, opened = await call("GET", *route)
        text = opened["text"] or '{"mcpServers": {"db": {"command": "a"}}}'
        await call("PUT", *route, body=opened | {"text": text + "\n"})
        return (await page.listing())["files"][0]["verdict"]

    assert [await save(), await save()] == ["accepted", "accepted"]
    page.write('{"mcpServers": {"db": {"command": "b"}}}', PROJECT)
    assert await save() == "pending"


async def test_adding_playwright_keeps_the_users_other_servers(page, call):
    page.write({"db": {"command": "a", "env": {"KEY": TOKEN}}})
    await call("PUT", "mcp", "playwright", body={})
    servers = json.loads(page.user_file.read_text())["mcpServers"]
    assert servers["db"] == {"command": "a", "env": {"KEY": TOKEN}}
    assert servers["playwright"]["args"][1].startswith("@playwright/mcp@")
    page.write("{ broken")
    assert (await call("PUT", "mcp", "playwright", body={}))[0] == 400
    assert page.user_file.read_text() == "{ broken"


def test_choices_in_the_first_stored_format_still_hold(jp_environ):
    name = "0eb5b8d6f81bc677da8a08567cc4fa9a06a57e9ec8da85ed73a7f62727996002.json"
    records = {
        "files": '{"revision": "r", "accepted": true}',
        "servers": '{"revision": "r", "enabled": false, "tools": {"query": "allow"}}',
    }
    for kind, text in records.items():
        (private_folder("mcp", "v1", kind) / name).write_text(text)
    assert verdict_on(Path("a"), "r") == "accepted"
    assert choices_for("a", "r") == Choices("r", False, {"query": "allow"})


async def test_comments_and_trailing_commas_are_read_and_never_lost(page, call):
    text = """{ // "mine"
      "mcpServers": { /* "old": {"command": "x"}, */
        "a": {"command": "b", "args": ["http://c/*d*/", ",]", "\\"//",], }, // last
      },
    }"""
    page.write(text, PROJECT)
    [file] = (await page.listing())["files"]
    assert file["review"] == [{"name": "a", "summary": """b 'http://c/*d*/' ',]' '"//'"""}]
    page.write(text)
    assert (await call("PUT", "mcp", "playwright", body={}))[0] == 400
    assert page.user_file.read_text() == text
