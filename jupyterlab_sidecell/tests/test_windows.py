"""The command lines for Windows. No test here runs cmd.exe."""

import pytest

from jupyterlab_sidecell.processes import popen_arguments

NPX = r"C:\Program Files\nodejs\npx.CMD"
SHELL = {"COMSPEC": r"C:\Windows\cmd.exe"}


def on_windows(command):
    return popen_arguments(command, SHELL, "win32")


@pytest.mark.parametrize("command", ["echo a\nexit 1", "echo a\r\nexit 1", 'python -c "1\n1/0"'])
def test_a_command_of_several_lines_is_refused_and_not_run_in_part(command):
    with pytest.raises(ValueError, match=r"cmd\.exe, which runs only one line"):
        on_windows(command)
    assert popen_arguments(command, {}, "linux")["args"] == command


def test_line_breaks_around_one_line_do_no_harm():
    assert on_windows("\r\ndir && echo a\n") == {"args": "dir && echo a", "shell": True}


@pytest.mark.parametrize(
    ("argument", "written"),
    [
        ("https://example.org/?a=1&b=2", '"https://example.org/?a=1&b=2"'),
        ("%PATH%", '"%%cd:~,%PATH%%cd:~,%"'),
        ('{"a": "b & c"}', '"{""a"": ""b & c""}"'),
        ("C:\\data\\", '"C:\\data\\\\"'),
        ('a\\"b', '"a\\\\""b"'),
        ("", '""'),
    ],
)
def test_the_arguments_of_a_batch_file_stay_text(argument, written):
    line = rf'"C:\Windows\cmd.exe" /d /e:on /v:off /s /c ""{NPX}" {written}"'
    assert on_windows([NPX, argument]) == {"args": line}


def test_a_batch_file_is_not_given_half_an_argument():
    with pytest.raises(ValueError, match="line break"):
        on_windows([NPX, "a\nb"])


def test_other_programs_get_their_arguments_without_a_shell():
    assert on_windows(["node.exe", "a&b"]) == {"args": ["node.exe", "a&b"]}
