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


def run_tagged(kernel, step, code, history=None):
    """As the page does. It asks for the step to begin until it knows the kernel's `history`."""
    args = {"step": step, "cells": [code], "memory": MEMORY}
    tag = {**args, "history": history} if history else {"step": step}
    if not history:
        kernel.call("undo.begin", **args)
    client = kernel.client
    request = client.session.msg(
        "execute_request", {"code": code, "silent": False}, metadata={"sidecellStep": tag}
    )
    client.shell_channel.send(request)
    assert client.get_shell_msg(timeout=60)["content"]["status"] == "ok"
    return kernel.call("undo.end", step=step)


def test_a_cells_own_request_can_begin_its_step(kernel):
    history = run_tagged(kernel, "asked", "a = 1")["history"]
    assert history
    kernel.run("mine = 1")
    end = run_tagged(kernel, "tagged", "%%capture\ndf.dropna(inplace=True)\na = 2", history)
    assert (end["recorded"], end["history"], end["names"]) == (True, history, ["a", "df"])
    kernel.call("undo.undo", steps=["tagged"], step="undo", overwrite=[], memory=MEMORY)
    assert kernel.run("print(len(df), a, mine)") == "3 1 1\n"


def test_a_request_without_the_metadata_is_not_reported_as_tagged(kernel):
    kernel.call("undo.begin", step="plain", cells=["a = 1"], memory=MEMORY)
    kernel.run("a = 1")
    assert not kernel.call("undo.end", step="plain")["history"]


def test_a_step_that_was_withdrawn_before_its_cell_began_it_changed_nothing(kernel):
    end = kernel.call("undo.end", step="withdrawn", withdrawn=True)
    assert (end["recorded"], end["names"]) == (True, [])
    assert not kernel.call("undo.end", step="unknown")["recorded"]


def test_the_helpers_of_an_earlier_version_leave_a_step_alone(kernel, monkeypatch):
    run_tagged(kernel, "old", "a = 1")
    with monkeypatch.context() as upgrade:
        upgrade.setattr(kernel, "version", "next")
        history = run_tagged(kernel, "first", "a = 2")["history"]
        assert run_tagged(kernel, "second", "a = 3", history)["recorded"]
    assert kernel.call("undo.plan", steps=["first", "second"])["unknown"] == ["first", "second"]
