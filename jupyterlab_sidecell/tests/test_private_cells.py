import json

import pytest


async def test_a_search_skips_private_cells(call, jp_root_dir):
    cells = [
        {"id": "a", "source": "pay = 1", "metadata": {"tags": ["x", "sidecell-private"]}},
        {"id": "b", "source": "pay", "metadata": {"tags": ["x"]}},
    ]
    (jp_root_dir / "a.ipynb").write_text(json.dumps({"cells": cells}))
    body = {"path": "", "pattern": "pay", "notebook": "a.ipynb"}
    _, found = await call("POST", "files", "search", body=body)
    assert [match["cell"] for match in found["matches"]] == [{"position": 2, "id": "b"}]


NOTEBOOK = json.dumps(
    {"cells": [{"source": "pay = 1", "metadata": {"tags": ["x", "sidecell-private"]}}]}, indent=1
)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".ipynb_checkpoints/a-checkpoint.ipynb", NOTEBOOK.replace("sidecell-private", "y")),
        (".virtual_documents/a.ipynb", "pay = 1"),
        ("a.ipynb.orig", NOTEBOOK),
        ("a.json", NOTEBOOK),
        ("a.py", '# %% tags=["sidecell-private"]\npay = 1'),
        ("a.md", "```{code-cell}\n:tags: [sidecell-private]\npay = 1\n```"),
        ("a.html", '<div class="jp-Cell celltag_sidecell-private">pay = 1</div>'),
    ],
)
async def test_a_copy_of_a_private_cell_is_refused(call, jp_root_dir, name, text):
    (jp_root_dir / name).parent.mkdir(exist_ok=True)
    (jp_root_dir / name).write_text(text)
    (jp_root_dir / "notes.md").write_text("Tag the cell about pay as sidecell-private.")
    body = {"pattern": "pay", "notebook": "a.ipynb"}
    for action in ("resolve", "text", "search"):
        assert (await call("POST", "files", action, body=body | {"path": name}))[0] == 403
    _, found = await call("POST", "files", "search", body=body | {"path": ""})
    assert [match["path"] for match in found["matches"]] == ["notes.md"]
