import pytest

MEMORY = 1 << 28


def sent_ahead(reply):
    return [one for one in reply["payload"] if one["source"] == "sidecell-answer"]


@pytest.fixture
def kernel(python_kernel):
    python_kernel.run("import pandas as pd\ndf = pd.DataFrame({'a': [1, 2, None]})")
    return python_kernel


def begin(kernel, cells, quick_seconds):
    kernel.call("undo.begin", step="one", cells=cells, memory=MEMORY)
    history = "__import__('sys').modules['_sidecell_test.undo.history']"
    kernel.execute(f"{history}._QUICK_SECONDS = {quick_seconds}", silent=True)


@pytest.mark.parametrize("ending", ["", "\n1 / 0"])
def test_a_quick_cells_reply_brings_the_end_of_its_step(kernel, ending):
    code = f"df = df.dropna(){ending}"
    begin(kernel, [code], quick_seconds=1000)
    [answer] = sent_ahead(kernel.execute(code))
    assert (answer["helper"], answer["args"]) == ("undo.end", {"step": "one", "withdrawn": False})
    assert answer["value"]["data"][0]["facts"][0]["after"] == 2
    # A page that has missed it gets the same by asking.
    assert kernel.call("undo.end", step="one") == answer["value"]
    kernel.call("undo.undo", steps=["one"], step="two", overwrite=[], memory=MEMORY)
    assert kernel.run("print(len(df))") == "3\n"


@pytest.mark.parametrize(("others", "quick_seconds"), [(["b = 2"], 1000), ([], 0)])
def test_a_batch_or_a_slow_cell_is_ended_by_the_page(kernel, others, quick_seconds):
    begin(kernel, ["a = 1", *others], quick_seconds)
    assert sent_ahead(kernel.execute("a = 1")) == []
    assert kernel.call("undo.end", step="one")["names"] == ["a"]
