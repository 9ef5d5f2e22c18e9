import pytest

from jupyterlab_sidecell.dataflow.shell import shell_use_in


@pytest.mark.parametrize(
    "source",
    [
        "!ls",
        "!!ls",
        "x = !ls",
        "a, b = !ls",
        "d['k'] = !ls",
        "x = 1\r\n!ls",
        "x = 1\r!ls",
        "for f in files:\n    !rm {f}",
        "def f():\n    x = %sx ls\n    return x",
        "x = \\\n  !ls",
        "%%bash\nls",
        "\n  \n%%sh\nls -l",
        "  %%bash\n  ls",
        "# note\n%%bash\necho a b",
        "%%script zsh\nls",
        "%%!\nls",
        "%%python3\nprint(1)",
        "%%perl\nprint 1",
        "%system ls",
        "%sx ls",
        "%sc x=ls",
        "%pip install x",
        "%conda install x",
        "%uv pip install x",
        "%ls",
        "%my_alias a",
        "%alias go ls",
        "%alias_magic b bash",
        "%rehashx",
        "%rerun 3",
        "%run setup.ipy",
        "%run other.ipynb",
        "%time !ls",
        "%timeit -n1 !ls",
        "x = 1\n%time ls",
        "%%time\n!ls",
        "%%capture out\n%%bash\nls",
        "%%capture\npip install x",
        "%%capture\nls",
        "%%prun !ls\npass",
        "ls",
        "ls -la",
        "rm -rf /tmp",
        "cat notes.txt",
        "pip install x",
        "my_alias a",
        "sx('ls')",
        ">>> x = 1\n>>> !ls",
        "In [1]: !ls",
        "# note\u2028!ls",
    ],
)
def test_finds_a_shell_command(source):
    assert shell_use_in(source)


@pytest.mark.parametrize(
    "source",
    [
        "",
        "a != b",
        "x = (a\n  % b)",
        "x = (a\n  != b)",
        's = """\n!ls\n%%bash\n"""',
        "# !ls\nx = 1",
        "print(f'{x!r} 5%')",
        "cat = df.kind\ncat",
        "cat.head()",
        "system = 1",
        "%matplotlib inline\n%load_ext autoreload\n%autoreload 2",
        "%%time\nmodel.fit(X, y)",
        "%timeit f(x)",
        "%run helpers.py",
        "%%writefile run.sh\n!ls",
        "rows = %sql select 1",
        "df.head?",
        "def broken(:\n    return a != b",
    ],
)
def test_leaves_other_code_alone(source):
    assert shell_use_in(source) is None


def test_names_the_line():
    assert shell_use_in("import os\nfiles = !ls data\nfiles") == "!ls data"
