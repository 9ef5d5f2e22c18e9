import json


async def test_a_search_skips_private_cells(call, jp_root_dir):
    cells = [
        {"id": "a", "source": "pay = 1", "metadata": {"tags": ["x", "sidecell-private"]}},
        {"id": "b", "source": "pay", "metadata": {"tags": ["x"]}},
    ]
    (jp_root_dir / "a.ipynb").write_text(json.dumps({"cells": cells}))
    body = {"path": "", "pattern": "pay", "unsaved": {}}
    _, found = await call("POST", "files", "search", body=body)
    assert [match["cell"] for match in found["matches"]] == [{"position": 2, "id": "b"}]
