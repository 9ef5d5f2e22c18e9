import struct
import sys

import pytest

from jupyterlab_sidecell.embedded.gguf import Header, read_header
from jupyterlab_sidecell.embedded.requirements import missing_requirement, supply_openmp


def string(text):
    return struct.pack("<Q", len(text)) + text.encode()


def gguf(template):
    fields = [
        string("general.file_type") + struct.pack("<II", 4, 15),
        string("tokenizer.ggml.tokens") + struct.pack("<IIQ", 9, 8, 2) + string("a") + string("bc"),
        string("tokenizer.ggml.scores") + struct.pack("<IIQ2f", 9, 6, 2, 0, 1),
        string("tokenizer.chat_template") + struct.pack("<I", 8) + string(template),
    ]
    tensors = [string(name) + struct.pack("<I2QIQ", 2, 30, 10, 0, 0) for name in "ab"]
    return b"".join([struct.pack("<4sIQQ", b"GGUF", 3, 2, 4), *fields, *tensors])


@pytest.mark.parametrize(("template", "calls"), [("m.content", False), ("m.tool_calls", True)])
def test_a_model_file_tells_its_size_and_whether_it_calls_tools(tmp_path, template, calls):
    model = tmp_path / "m.gguf"
    model.write_bytes(gguf(template))
    assert read_header(model) == Header(600, calls)


def test_a_file_that_is_cut_short_tells_nothing(tmp_path):
    model, whole = tmp_path / "m.gguf", gguf("")
    for length in range(len(whole)):
        model.write_bytes(whole[:length])
        assert read_header(model) == Header()


@pytest.mark.parametrize(
    ("output", "code", "named"),
    [
        ("libc.so.6: version `GLIBC_2.34' not found (required by x)", 1, "glibc 2.34"),
        ("error while loading shared libraries: libgomp.so.1: cannot open", 127, "libgomp1"),
        ("error while loading shared libraries: libssl.so.3: cannot open", 127, "libssl.so.3"),
        ("", 0xC0000135, "Visual C++"),
        ("OSError: [WinError 4551] An Application Control policy", 1, "Smart App Control"),
    ],
)
def test_what_the_program_lacks_is_named(output, code, named):
    assert named in missing_requirement(output, code)


def test_the_environments_openmp_is_put_beside_the_program(tmp_path, monkeypatch):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib" / "libgomp.so.1").write_text("library")
    monkeypatch.setattr(sys, "prefix", str(tmp_path))
    supply_openmp(tmp_path / "llama-server")
    assert (tmp_path / "libgomp.so.1").read_text() == "library"
