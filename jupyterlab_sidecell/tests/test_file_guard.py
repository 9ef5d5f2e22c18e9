import itertools
import os
import random
import shutil
import subprocess
import sys

import pytest

from jupyterlab_sidecell.files.guard import Guard
from jupyterlab_sidecell.files.ignore import IgnoreRules
from jupyterlab_sidecell.files.walking import walk
from jupyterlab_sidecell.handler import RequestError

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


@pytest.fixture
def root(tmp_path, monkeypatch):
    """A server root that is also the home folder, as it is on a hub."""
    home = tmp_path.resolve() / "user"
    (home / "q3").mkdir(parents=True)
    for name, folder in {
        "HOME": "",
        "USERPROFILE": "",
        "JUPYTER_CONFIG_DIR": ".jupyter",
        "JUPYTER_DATA_DIR": "jdata",
        "JUPYTER_RUNTIME_DIR": "jrun",
    }.items():
        monkeypatch.setenv(name, str(home / folder))
    return home


def put(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def resolve(root, given):
    guard = Guard(str(root))
    return guard.name_of(guard.check(guard.locate(given, root / "q3"), given))


def refusal(root, given):
    with pytest.raises(RequestError) as raised:
        resolve(root, given)
    return raised.value.message


def is_protected(root, given):
    return Guard(str(root)).is_protected(root / "q3" / given, root / "q3")


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("data.csv", "q3/data.csv"),
        ("data\\2024\\a.csv", "q3/data/2024/a.csv"),
        ("./a//b/../c.txt", "q3/a/c.txt"),
        ("../top.md", "top.md"),
        ("~/top.md", "top.md"),
        ("~$book.xlsx", "q3/~$book.xlsx"),
        ("売上 50%.csv", "q3/売上 50%.csv"),
        ("..", ""),
        (".env.example", "q3/.env.example"),
        (".jupyter/skills/plot/helper.py", "q3/.jupyter/skills/plot/helper.py"),
    ],
)
def test_paths_start_at_the_notebooks_folder(root, given, expected):
    assert resolve(root, given) == expected


def test_an_absolute_path_inside_the_root_is_accepted(root):
    assert resolve(root, str(root / "q3" / "a.csv")) == "q3/a.csv"


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ("../../other.txt", "outside"),
        ("..\\..\\other.txt", "outside"),
        ("../../user2/a.txt", "outside"),
        ("../.jupyter/jupyter_server_config.json", "keys"),
        ("..\\jdata\\sidecell\\keys.json", "keys"),
        ("../JRUN/kernel.json", "keys"),
        ("~/.ssh/config", "keys"),
        (".env", "secrets"),
        ("sub\\.ENV.local", "secrets"),
        ("../.aws/credentials", "secrets"),
        ("https://example.org/a.csv", "not the path of a local file"),
        ("\\\\server\\share\\a.csv", "not the path of a local file"),
        ("a\0b", "not the path of a local file"),
    ],
)
def test_refuses_with_the_reason(root, given, reason):
    assert reason in refusal(root, given)


@posix_only
def test_links_are_resolved_before_the_check(root):
    put(root, {"../beyond/a.txt": "", "q3/.env": "", "q3/real.csv": "", "q3/dev": ""})
    links = {"out": "../../beyond", "notes": ".env", "alias": "real.csv", ".env.dev": "dev"}
    for name, target in links.items():
        (root / "q3" / name).symlink_to(target)
    assert "outside" in refusal(root, "out/a.txt")
    assert "outside" in refusal(root, "out/new/b.txt")
    assert "secrets" in refusal(root, "notes")
    assert "secrets" in refusal(root, ".env.dev")
    assert resolve(root, "alias") == "q3/real.csv"


def test_ignore_files_follow_gitignore_from_the_root_down(root):
    put(
        root,
        {
            ".rooignore": "*.log\nprivate/\n/top.txt\n!private/keep.txt\n",
            "q3/.rooignore": "raw/*\n!raw/keep.csv\nclash.txt\n",
            "q3/.jupyter/ignore": "!run.log\n!clash.txt\n!.env\n",
            "q3/private/keep.txt": "",
            "q3/raw/keep.csv": "",
            "q4/.rooignore": "*.csv",
        },
    )
    for allowed in ("run.log", "top.txt", "raw/keep.csv", "clash.txt", ".env"):
        assert resolve(root, allowed) == f"q3/{allowed}"
    for ignored in ("other.log", "../top.txt", "private/keep.txt", "private\\new\\a.txt"):
        assert "excluded by .rooignore" in refusal(root, ignored)
    assert "excluded by q3/.rooignore" in refusal(root, "raw/a.csv")
    assert "excluded by q4/.rooignore" in refusal(root, "../q4/a.csv")


@pytest.mark.skipif(not shutil.which("git"), reason="Git is the reference")
def test_random_ignore_files_hide_what_git_hides(root):
    folders = [steps for depth in range(4) for steps in itertools.product("ab", repeat=depth)]
    files = ["/".join((*steps, name)) for steps in folders for name in ("x.py", "y.csv")]
    globs = "* ** */ a a/ /a a/* a/** a/**/ **/b b/ *.csv /x.py a/b a/**/y.csv b/*.py [xy].p? #a"
    lines = [sign + glob for glob in globs.split() for sign in ("", "", "!")]
    put(root, dict.fromkeys(files, ""))
    subprocess.run(["git", "init", "-q"], cwd=root, check=True)
    choices = random.Random(1).choices
    for _ in range(80):
        texts = {folder: "\n".join(choices(lines, k=3)) for folder in (".", "a")}
        for name in (".gitignore", ".rooignore"):
            put(root, {f"{folder}/{name}": text for folder, text in texts.items()})
        git = subprocess.run(["git", "check-ignore", *files], cwd=root, capture_output=True)
        rules = IgnoreRules(root, root / ".jupyter")
        hidden = [name for name in files if rules.reason(root / name)]
        assert hidden == git.stdout.decode().split(), texts


def test_a_project_cannot_bring_back_what_the_user_ignores(root):
    put(root, {".jupyter/ignore": "*.sav", "q3/.rooignore": "!*.sav"})
    assert "user's own ignore file" in refusal(root, "patients.sav")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_ignore_file_is_read_as_it_was_saved(root, encoding):
    put(root, {".rooignore": "gehälter.csv\r\n!\r\n[z-a]\r\nbad\\\r\nb.txt  \r\n".encode(encoding)})
    assert "excluded" in refusal(root, "Gehälter.csv")
    assert "excluded" in refusal(root, "geha\u0308lter.csv")
    assert "excluded" in refusal(root, "b.txt")


def test_an_unreadable_ignore_file_is_not_taken_for_an_empty_one(root):
    put(root, {"q3/.rooignore": bytes(range(256))})
    assert "q3/.rooignore" in refusal(root, "a.txt")


def test_bringing_back_a_folder_does_not_bring_back_all_inside(root):
    put(root, {".rooignore": "*.sav", "q3/.rooignore": "!data/\n!src/**"})
    assert "excluded by .rooignore" in refusal(root, "data/a.sav")
    assert "secrets" in refusal(root, "data/.env")
    assert "secrets" in refusal(root, "src/.env")


@pytest.mark.parametrize(
    "name",
    [".jupyter/rules/a.md", ".roomodes", ".roo/mcp.json", ".clinerules-code", "sub/agents.md"],
)
def test_configuration_is_protected(root, name):
    assert is_protected(root, name)
    assert not is_protected(root, "my-agents.md")


@posix_only
def test_the_target_of_a_configuration_link_is_protected(root):
    put(root, {"docs/style.md": "", "NOTES.md": "", "q3/.roo/rules/a.md": ""})
    (root / "AGENTS.md").symlink_to("NOTES.md")
    (root / "q3/.roo/rules/more").symlink_to(root / "docs")
    assert is_protected(root, "../NOTES.md")
    assert is_protected(root, "../docs/new.md")
    assert not is_protected(root, "../other.md")


@posix_only
def test_a_walk_shows_only_what_tools_may_touch(root):
    hidden = ["jdata/k.json", "q3/.env", "q3/a.log", "q3/.ipynb_checkpoints/a", "../beyond/a"]
    unentered = [".git/config", "venv/pyvenv.cfg"]
    put(root, dict.fromkeys([*hidden, *unentered, "q3/10.csv", "q3/9.csv"], ""))
    put(root, {".rooignore": "*.log"})
    (root / "out").symlink_to("../beyond")
    (root / "q3/up").symlink_to("..")
    guard = Guard(str(root))
    assert [os.path.relpath(path, root) for path in walk(guard, root)] == [
        *(".git", ".rooignore", "q3", "venv"),
        *("q3/9.csv", "q3/10.csv", "q3/up"),
    ]
