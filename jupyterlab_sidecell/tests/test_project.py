import os
from pathlib import Path

import pytest

from jupyterlab_sidecell.project.reading import MAX_BYTES, MAX_FILES, read_project
from jupyterlab_sidecell.project.roots import Roots

posix = pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")


def write(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)


@pytest.fixture
def roots(tmp_path):
    base = tmp_path.resolve()
    return Roots(base / "root", base / "config", (base / "root" / "data-dir",))


def read(roots, *folders):
    items = read_project(roots, list(folders))
    return (
        [item.path for item in items if item.text],
        {item.path: item.skipped for item in items if item.skipped},
    )


@posix
def test_litter_is_skipped_and_real_rules_load_in_order(roots):
    write(roots.project, {"docs/units.txt": "Use SI."})
    write(
        roots.project / ".jupyter/rules",
        {
            "style.md": "New",
            "Units.md": Path("../../docs/units.txt"),
            "z/a.xml": "<rule/>",
            ".DS_Store": b"\0\0\0\1Bud1",
            "desktop.ini": "[.ShellClassInfo]",
            ".ipynb_checkpoints/style-checkpoint.md": "Old",
            "style.md.bak": "Old",
            "logo.png": b"\x89PNG\r\n\x1a\n\0\0",
            "blank.md": " \n",
        },
    )
    loaded, skipped = read(roots)
    assert [Path(path).name for path in loaded] == ["a.xml", "style.md", "Units.md"]
    assert {Path(path).name: why for path, why in skipped.items()} == {
        ".DS_Store": "litter",
        ".ipynb_checkpoints": "litter",
        "desktop.ini": "litter",
        "style.md.bak": "litter",
        "logo.png": "binary",
        "blank.md": "empty",
    }


def test_the_users_files_come_first_then_each_folder_down_to_the_notebook(roots):
    write(roots.user, {"rules/mine.md": "x", "AGENTS.md": "x", "jupyter_server_config.py": "x"})
    names = [".jupyter/rules", "a/.roo/rules/r.md", "a/.jupyter/rules/r.md", "a/b/AGENTS.md"]
    write(roots.project, dict.fromkeys([*names, "other/AGENTS.md", "a/b/c/AGENTS.md"], "x"))
    assert read(roots, "a", "b") == (["rules/mine.md", "AGENTS.md", *names], {})


def test_legacy_names_are_fallbacks_for_each_mode(roots):
    write(
        roots.project,
        {
            ".roo/rules/.gitkeep": "",
            ".roorules": "x",
            ".clinerules/a.md": "x",
            ".roo/rules-code/a.md": "x",
            ".roorules-code": "x",
            ".clinerules-ask": "x",
            **dict.fromkeys(["AGENTS.md", "AGENT.md", "AGENTS.local.md"], "x"),
        },
    )
    loaded, skipped = read(roots)
    assert loaded == [
        ".roo/rules-code/a.md",
        ".roorules",
        ".clinerules-ask",
        "AGENTS.md",
        "AGENTS.local.md",
    ]
    superseded = {path for path, why in skipped.items() if why == "superseded"}
    assert superseded == {".roorules-code", ".clinerules", "AGENT.md"}


def test_the_config_folder_is_not_also_read_as_a_projects(tmp_path):
    home = tmp_path.resolve()
    write(home, {".jupyter/rules/a.md": "x"})
    items = read_project(Roots(home, home / ".jupyter", ()), [])
    assert [(item.scope, item.path) for item in items] == [("user", "rules/a.md")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le"])
def test_files_are_read_as_they_were_saved(roots, encoding):
    write(roots.project, {"AGENTS.md": "Totals → 売上\r\nAlways.\r\n".encode(encoding)})
    assert read_project(roots, [])[0].text == "Totals → 売上\nAlways.\n"


@posix
def test_links_are_not_followed_outside_or_to_secrets(roots, tmp_path):
    write(tmp_path, {"elsewhere/a.md": "x"})
    write(roots.user, {"shared.md": "x", "jupyter_server_config.json": "{}", "mcp.json": "{}"})
    write(roots.project, {".env": "x", ".aws/credentials": "x", "data-dir/keys.json": "x"})
    rules = roots.project / ".jupyter/rules"
    links = {
        "outside": (tmp_path / "elsewhere", "outside"),
        "env.md": (roots.project / ".env", "private"),
        "aws": (roots.project / ".aws", None),
        "keys.md": (roots.project / "data-dir/keys.json", "private"),
        "server.md": (roots.user / "jupyter_server_config.json", "private"),
        "mcp.md": (roots.user / "mcp.json", "private"),
        "gone.md": (Path("nowhere"), "broken-link"),
        "self.md": (Path("self.md"), "broken-link"),
        "loop": (rules, "duplicate"),
        "shared.md": (roots.user / "shared.md", None),
    }
    write(rules, {name: target for name, (target, _) in links.items()})
    os.mkfifo(rules / "pipe.md")
    loaded, skipped = read(roots)
    assert loaded == [".jupyter/rules/shared.md"]
    assert {Path(path).name: why for path, why in skipped.items()} == {
        **{name: why for name, (_, why) in links.items() if why},
        "credentials": "private",
        "pipe.md": "not-a-file",
    }


@posix
def test_links_are_followed_to_a_depth_of_five(roots):
    write(roots.project, {".jupyter/rules/next": roots.project / "1"})
    for depth in range(1, 7):
        next_folder = roots.project / str(depth + 1)
        write(roots.project, {f"{depth}/{depth}.md": "x", f"{depth}/next": next_folder})
    loaded, skipped = read(roots)
    assert [Path(path).name for path in loaded] == ["1.md", "2.md", "3.md", "4.md", "5.md"]
    assert list(skipped.values()) == ["too-deep"]


def test_limits_are_reported_and_do_not_crowd_out_other_files(roots):
    many = {f".jupyter/rules/{number:03}.md": "x" for number in range(MAX_FILES + 50)}
    write(roots.project, {**many, "AGENTS.md": "x", ".roorules": "x" * (MAX_BYTES + 1)})
    loaded, skipped = read(roots)
    assert loaded == [*list(many)[:MAX_FILES], "AGENTS.md"]
    assert skipped == {".roorules": "too-large", ".jupyter/rules": "too-many"}


def test_a_folder_that_cannot_be_listed_is_reported(roots, monkeypatch):
    write(roots.project, {".jupyter/rules/a.md": "x"})
    listdir = os.listdir

    def refuse_rules(path):
        if Path(path).name == "rules":
            raise PermissionError(13, "Permission denied")
        return listdir(path)

    monkeypatch.setattr(os, "listdir", refuse_rules)
    assert read(roots) == ([], {".jupyter/rules": "unreadable"})


def test_only_the_skill_file_of_a_skill_is_read(roots):
    skills = [".agents/skills/a/SKILL.md", ".jupyter/skills/b/SKILL.md"]
    write(roots.project, dict.fromkeys([*skills, ".jupyter/skills/b/notes.md"], "x"))
    write(roots.project, {".jupyter/skills/loose.md": "x"})
    assert read(roots) == (skills, {".jupyter/skills/loose.md": "no-skill"})


@pytest.fixture
def load(call):
    async def load(notebook="a.ipynb", rules="", **more):
        body = {"notebook": notebook, "notebookRules": rules, **more}
        return await call("POST", "project", "load", body=body)

    return load


@pytest.fixture
def file(call):
    async def file(method, path, scope="project", **options):
        return await call(method, "project", "files", scope, path, **options)

    return file


async def test_files_are_sent_again_only_when_they_change(load, jp_root_dir):
    write(jp_root_dir, {".jupyter/rules/a.md": "one"})
    _, first = await load()
    assert [item["text"] for item in first["files"]] == ["one"]
    assert (await load(version=first["version"]))[1]["files"] is None
    write(jp_root_dir, {".jupyter/rules/a.md": "two"})
    assert (await load(version=first["version"]))[1]["files"][0]["text"] == "two"


async def test_a_notebook_outside_the_root_is_refused(load):
    assert (await load("../a.ipynb"))[0] == 400


async def test_acceptance_holds_for_one_text_and_can_be_withdrawn(call, load):
    async def set_accepted(accepted):
        await call("PUT", "project", "acceptance", body={"rules": "A", "accepted": accepted})

    assert not (await load(rules="A"))[1]["accepted"]
    await set_accepted(True)
    assert (await load(rules="A"))[1]["accepted"]
    assert not (await load(rules="A and more"))[1]["accepted"]
    await set_accepted(False)
    assert not (await load(rules="A"))[1]["accepted"]


async def test_a_hidden_rule_is_created_and_deleted(file, jp_root_dir):
    path = "sub/.jupyter/rules/a.md"
    assert await file("GET", path) == (200, {"text": "", "revision": None})
    _, saved = await file("PUT", path, body={"text": "Rule", "revision": None})
    assert (jp_root_dir / path).read_text() == "Rule"
    assert (await file("DELETE", path, revision=saved["revision"]))[0] == 200
    assert list((jp_root_dir / path).parent.iterdir()) == []


async def test_the_users_rule_goes_to_the_config_folder(file, jp_config_dir):
    await file("PUT", "rules/a.md", "user", body={"text": "Mine", "revision": None})
    assert (jp_config_dir / "rules/a.md").read_text() == "Mine"


@pytest.mark.parametrize(
    ("before", "text", "after"),
    [
        ("Café crème\r\n".encode("utf-16"), "→\nb\n", "→\r\nb\r\n".encode("utf-16")),
        ("Café crème\r\n".encode("cp1252"), "è\n", "è\r\n".encode("cp1252")),
        ("Café crème\r\n".encode("cp1252"), "売\n", "売\r\n".encode()),
    ],
)
async def test_saving_keeps_the_files_form_if_it_can(file, jp_root_dir, before, text, after):
    write(jp_root_dir, {"AGENTS.md": before})
    _, opened = await file("GET", "AGENTS.md")
    assert opened["text"] == "Café crème\n"
    await file("PUT", "AGENTS.md", body={**opened, "text": text})
    assert (jp_root_dir / "AGENTS.md").read_bytes() == after


async def test_a_file_that_changed_meanwhile_is_not_overwritten(file, jp_root_dir):
    write(jp_root_dir, {"AGENTS.md": "one"})
    _, opened = await file("GET", "AGENTS.md")
    write(jp_root_dir, {"AGENTS.md": "two"})
    assert (await file("PUT", "AGENTS.md", body={**opened, "text": "mine"}))[0] == 409
    assert (jp_root_dir / "AGENTS.md").read_text() == "two"


@pytest.mark.parametrize(
    ("scope", "path"),
    [
        ("project", ".bashrc"),
        ("project", ".jupyter/mcp.json"),
        ("project", ".roomodes"),
        ("project", ".jupyter/rules/..\\..\\x"),
        ("user", "jupyter_server_config.py"),
    ],
)
async def test_other_files_cannot_be_written(file, scope, path):
    assert (await file("PUT", path, scope, body={"text": "x", "revision": None}))[0] in (400, 403)


@posix
async def test_a_link_to_the_outside_cannot_be_opened(file, jp_root_dir, tmp_path):
    write(tmp_path, {"outside.md": "x"})
    write(jp_root_dir, {"AGENTS.md": tmp_path / "outside.md"})
    assert (await file("GET", "AGENTS.md"))[0] == 403


async def test_a_projects_rule_is_never_saved_as_one_for_all_notebooks(
    file, jp_root_dir, monkeypatch
):
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(jp_root_dir / ".jupyter"))
    status, body = await file("GET", ".jupyter/rules/a.md")
    assert (status, "config folder" in body["message"]) == (403, True)


def test_commands_are_markdown_files(roots):
    write(roots.user, {"commands/mine.md": "Mine"})
    write(roots.project / ".roo/commands", {"theirs.md": "Theirs"})
    write(roots.project / ".jupyter/commands", {"eda/Plot.MD": "Plot", "helper.py": "x = 1"})
    assert read(roots) == (
        ["commands/mine.md", ".roo/commands/theirs.md", ".jupyter/commands/eda/Plot.MD"],
        {".jupyter/commands/helper.py": "no-command"},
    )
