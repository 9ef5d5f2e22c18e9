"""What a release has stored opens in every later one. The files in frozen/ never change."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from jupyterlab_sidecell.admin.policy import SidecellPolicy
from jupyterlab_sidecell.embedded.library import chosen_model
from jupyterlab_sidecell.models.store import ProfileStore
from jupyterlab_sidecell.project.acceptance import is_accepted
from jupyterlab_sidecell.storage import private_folder
from jupyterlab_sidecell.tasks.store import TaskStore

FROZEN = Path(__file__).with_name("frozen") / "v1"


@pytest.fixture(autouse=True)
def data_folder(jp_environ):
    shutil.copytree(FROZEN, private_folder(), dirs_exist_ok=True)


def test_profiles_keep_every_option_and_their_credentials():
    [stored] = json.loads((FROZEN / "profiles.json").read_bytes())["profiles"]
    store = ProfileStore({"SIDECELL_API_KEY": ""}, SidecellPolicy())
    profile = store.get(store.for_page()["defaultId"])
    assert stored.items() <= (profile.settings() | profile.credentials()).items()


def test_the_old_default_protocol_becomes_automatic_and_a_new_choice_stands():
    path = private_folder() / "profiles.json"
    path.write_text(path.read_text().replace('"xml"', '"native"'))
    store = ProfileStore({"SIDECELL_API_KEY": ""}, SidecellPolicy())
    profile = store.get(store.for_page()["defaultId"])
    assert profile.protocol == "auto"
    store.save(profile.settings() | {"protocol": "native"})
    assert store.get(profile.id).protocol == "native"


def test_the_embedded_model_stays_chosen():
    assert chosen_model() == Path("/models/own.gguf")


def test_accepted_rules_stay_accepted():
    assert is_accepted("Report amounts in euros.")


@pytest.mark.skipif(sys.platform == "win32", reason="The folder is named after a POSIX path.")
def test_tasks_are_found_by_their_server_root():
    store = TaskStore("/srv/notebooks")
    [task] = store.summaries()
    assert task["summary"] == {"title": "Tidy up [plot.png]"}
    _, message = map(json.loads, store.read(task["id"]))
    assert store.get_blob(task["id"], message["attachments"][0]["image"]["hash"]) == "iVBORw0KGgo="


@pytest.mark.skipif(sys.platform == "win32", reason="The folder is named after a POSIX path.")
def test_old_tasks_are_found_from_another_root_once_a_notebook_of_theirs_is_opened():
    [log] = private_folder("tasks").glob("*/*/log.jsonl")
    content = log.read_bytes()
    store = TaskStore("/srv")
    assert store.summaries() == []
    [task] = store.summaries(near="notebooks/deep/a.ipynb")
    assert store.roots(task["id"]) == {"task": "/srv/notebooks", "server": "/srv"}
    assert store.read(task["id"]) == content.decode().splitlines()
    assert TaskStore("/").summaries() == TaskStore("/srv/notebooks").summaries() == [task]
    assert log.read_bytes() == content
