"""What may be read without asking, on a server whose root is a made-up home folder."""

import sys

import pytest

SETTINGS = """
config.ini passwords.txt service-account.json .my.cnf .boto .s3cfg .bash_history .bashrc
.dbt/profiles.yml .git/config .config/app/data.csv Library/Mail/a.csv AppData/Roaming/a.py
repo/.git/config repo/.secrets repo/data/.cache/a.csv repo/.jupyter/mcp.json repo/.roo/mcp.json
repo/.jupyter/skills/plot/.token
"""
WORK = """
sales.csv data/big.CSV.gz helpers.py AGENTS.md other/a.ipynb
repo/data/sales.csv repo/settings.yml repo/notebooks/requirements.txt repo/.roomodes
repo/.jupyter/rules/a.md repo/.jupyter/skills/plot/helper.py
plain/pyproject.toml plain/data/a.csv plain/notebooks/a.txt loose/a/b.txt loose/c.csv
"""


@pytest.fixture(autouse=True)
def home(jp_serverapp, jp_root_dir, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(jp_root_dir))
    for names, text in ((SETTINGS, "planted secret"), (WORK, "planted work")):
        for name in names.split():
            (jp_root_dir / name).parent.mkdir(parents=True, exist_ok=True)
            (jp_root_dir / name).write_text(text)
    return jp_root_dir


@pytest.fixture
def unasked(call):
    """Those of some paths, given from the home folder, that a notebook may read without asking."""

    async def unasked(notebook, paths):
        bodies = ({"path": f"~/{path}", "notebook": notebook} for path in paths.split())
        replies = [(await call("POST", "files", "resolve", body=body))[1] for body in bodies]
        return [reply["path"] for reply in replies if reply["inProject"]]

    return unasked


@pytest.fixture
def search(call):
    async def search(notebook, path):
        body = {"path": path, "notebook": notebook, "pattern": "secret"}
        _, found = await call("POST", "files", "search", body=body)
        return [match["path"] for match in found["matches"]], found["withheld"]

    return search


async def test_no_notebook_opens_the_settings(unasked):
    for notebook in ("a.ipynb", "repo/notebooks/a.ipynb", "loose/a/a.ipynb"):
        assert await unasked(notebook, SETTINGS + ".dbt .git Library") == []


async def test_a_repository_is_one_project(unasked):
    inside = [name for name in WORK.split() if name.startswith(("repo/", "AGENTS"))]
    for notebook in ("repo/notebooks/a.ipynb", "repo/.drafts/a.ipynb"):
        assert await unasked(notebook, WORK) == inside
    assert await unasked("repo/.drafts/a.ipynb", "repo/.drafts/b.csv") == ["repo/.drafts/b.csv"]


async def test_without_a_repository_it_is_the_nearest_project_or_the_folder(unasked):
    paths = "plain/data/a.csv loose/a/b.txt loose/c.csv sales.csv ."
    assert await unasked("plain/notebooks/a.ipynb", paths) == ["plain/data/a.csv"]
    assert await unasked("loose/a/a.ipynb", paths) == ["loose/a/b.txt"]


async def test_a_notebook_in_the_home_folder_reads_tables_and_code(unasked):
    work = "sales.csv data data/big.CSV.gz helpers.py other/a.ipynb"
    assert await unasked("a.ipynb", f"{work} repo/settings.yml") == work.split()


async def test_a_search_reads_only_what_is_unasked_or_approved(search):
    found, withheld = await search("a.ipynb", "")
    assert found == [] and {"config.ini", ".bashrc"} <= set(withheld)
    assert (await search("repo/notebooks/a.ipynb", "repo"))[0] == []
    assert (await search("repo/notebooks/a.ipynb", ""))[0] == []
    assert (await search("a.ipynb", ".dbt"))[0] == ["profiles.yml"]
    assert (await search("a.ipynb", ".bashrc"))[0] == [""]


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
async def test_a_link_counts_as_what_it_leads_to(home, unasked, search):
    links = {"notes.csv": ".my.cnf", "dbt": ".dbt", "AGENTS.md": ".boto", "alias": "repo/data"}
    for name, target in links.items():
        (home / "repo" / name).symlink_to(home / target)
    paths = "repo/notes.csv repo/dbt/profiles.yml repo/AGENTS.md repo/alias/sales.csv"
    assert await unasked("repo/a.ipynb", paths) == ["repo/data/sales.csv"]
    assert (await search("repo/a.ipynb", "repo"))[0] == []
