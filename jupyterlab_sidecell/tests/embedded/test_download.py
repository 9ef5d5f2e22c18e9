import hashlib
import io
import platform
import shutil
import sys
import tarfile
import zipfile
from types import SimpleNamespace

import pytest

from jupyterlab_sidecell.embedded import hub, library, release
from jupyterlab_sidecell.embedded.errors import EmbeddedError

without_llama_server = pytest.mark.parametrize("options", [{"server_command": []}])
on_posix = pytest.mark.skipif(sys.platform == "win32", reason="It needs a script that can be run.")


async def test_the_size_is_stated_before_anything_is_contacted(call, host):
    _, status = await call("GET", "embedded")
    assert (status["missing"], status["obstacle"], host.requests) == (len(host.model), None, 0)


async def test_one_request_gives_a_model_that_then_needs_no_network(set_up, host, ask, stored):
    status = await set_up()
    assert (status["ready"], status["failure"], status["missing"]) == (status["model"], None, 0)
    assert stored() == [hub.MODEL_FILE, f"{hub.MODEL_FILE}.runs", "choice.json"]
    assert library.default_model().read_bytes() == host.model
    host.requests = 0
    assert (await set_up())["ready"]
    assert b"stand-in" in (await ask()).body
    assert host.requests == 0


@pytest.mark.parametrize("takes_ranges", [True, False])
async def test_a_broken_download_goes_on_by_itself(set_up, host, takes_ranges):
    host.cuts, host.takes_ranges = [100_000], takes_ranges
    assert (await set_up())["ready"]
    assert host.ranges == [None, "bytes=100000-"]
    assert library.default_model().read_bytes() == host.model


async def test_a_download_that_gains_nothing_is_kept_for_the_next_try(set_up, host):
    host.cuts = [100_000, 0]
    status = await set_up()
    assert "What has arrived is kept" in status["failure"]
    assert (status["onDisk"], status["missing"]) == (100_000, len(host.model) - 100_000)
    assert (await set_up())["ready"]
    assert host.ranges[-1] == "bytes=100000-"


async def test_a_download_shows_progress_and_can_be_cancelled(call, host, status_when, set_up):
    host.cuts, host.stalls = [100_000], True
    await call("POST", "embedded", body={})
    step = {"name": "model", "done": 100_000, "total": len(host.model)}
    await status_when(lambda status: status["step"] == step)
    assert (await call("POST", "embedded", body={}))[0] == 409
    _, status = await call("DELETE", "embedded")
    assert (status["step"], status["failure"], status["onDisk"]) == (None, None, 100_000)
    assert (await set_up())["ready"]
    assert host.ranges == [None, "bytes=100000-"]


async def test_a_file_that_changed_on_the_hub_is_not_joined_to_the_old_one(set_up, host):
    host.cuts = [100_000, 0]
    await set_up()
    host.model = b"GGUF" + b"newer" * 50_000
    assert (await set_up())["onDisk"] == len(host.model)
    assert library.default_model().read_bytes() == host.model
    assert not list(library.folder().glob("*.part"))


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"sha256": "0" * 64}, "wrong SHA-256"),
        ({"files": {"model": b"longer" * 100_000}}, "wrong SHA-256"),
        ({"sha256": "not-a-hash"}, "could not be checked"),
    ],
)
async def test_a_file_that_is_not_the_promised_one_is_not_kept(
    set_up, host, stored, fault, message
):
    vars(host).update(fault)
    assert message in (await set_up())["failure"]
    assert stored() == []


@pytest.mark.parametrize(
    ("address", "message"),
    [("{}/elsewhere", "127.0.0.1 refused the download (404"), ("mirror", "HF_ENDPOINT must be")],
)
async def test_a_wrong_hub_address_is_named(set_up, host, monkeypatch, address, message):
    monkeypatch.setenv("HF_ENDPOINT", address.format(host.url))
    assert message in (await set_up())["failure"]


async def test_nothing_is_fetched_without_disk_space(set_up, host, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=200_000_000))
    status = await set_up()
    assert "needs 0.5 GB of free disk space" in status["obstacle"]
    assert (status["failure"], host.requests) == (status["obstacle"], 0)


async def test_nothing_is_fetched_beyond_a_hubs_memory_limit(set_up, host, monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", "1000")
    status = await set_up()
    assert "of memory" in status["obstacle"]
    assert (status["failure"], host.requests) == (status["obstacle"], 0)


async def test_the_download_can_be_removed(set_up, call, host, ask):
    await set_up()
    _, status = await call("DELETE", "embedded", "download")
    assert (status["onDisk"], status["missing"]) == (0, len(host.model))
    assert "There is no model file" in (await ask()).message


def tar_of(files, links=()):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w:gz") as archive:
        for name, target in links:
            link = tarfile.TarInfo(name)
            link.type, link.linkname = tarfile.SYMTYPE, target
            archive.addfile(link)
        for name, text in files.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(text.encode()), 0o755
            archive.addfile(member, io.BytesIO(text.encode()))
    return content.getvalue()


def zip_of(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


@pytest.fixture
def script(stand_in):
    return f'#!/bin/sh\nexec "{sys.executable}" "{stand_in}" "$@"\n'


@pytest.fixture
def publish(host, monkeypatch, tmp_path):
    """Leaves nothing on PATH, and makes an archive the pinned build."""
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    monkeypatch.setattr(release, "BUILDS", {})

    def publish(archive, sha256=None):
        host.files[f"llama-{release.TAG}-bin-here.tar.gz"] = archive
        build = ("here.tar.gz", len(archive), sha256 or hashlib.sha256(archive).hexdigest())
        release.BUILDS[platform.system(), platform.machine()] = build

    return publish


@on_posix
@without_llama_server
async def test_the_pinned_build_is_fetched_if_there_is_no_other(
    call, set_up, host, publish, script
):
    archive = tar_of({"b/llama-server": script, "b/lib.so.0": ""}, [("b/lib.so", "lib.so.0")])
    publish(archive)
    assert (await call("GET", "embedded"))[1]["missing"] == len(host.model) + len(archive)
    assert (await set_up())["ready"]
    assert (library.release_folder() / "b/lib.so").is_file()
    assert not list(library.folder().glob("*.gz"))


@on_posix
@without_llama_server
async def test_a_server_on_the_path_comes_first(set_up, publish, script, tmp_path):
    publish(b"never fetched")
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/llama-server").write_text(script)
    (tmp_path / "bin/llama-server").chmod(0o755)
    assert (await set_up())["ready"]
    assert not library.release_folder().exists()


@without_llama_server
async def test_a_build_with_another_hash_is_not_unpacked(set_up, publish, script, stored):
    publish(tar_of({"llama-server": script}), sha256="0" * 64)
    failure = (await set_up())["failure"]
    assert "wrong SHA-256" in failure and "brew install" in failure
    assert stored() == []


@on_posix
@without_llama_server
async def test_a_build_that_does_not_run_is_found_before_the_model_is_fetched(set_up, publish):
    publish(tar_of({"llama-server": "#!/bin/sh\necho 'libgomp.so.1: cannot open'; exit 127"}))
    status = await set_up()
    assert status["failure"].endswith("libgomp.so.1: cannot open\nIt ended with code 127.")
    assert status["onDisk"] == 0


@without_llama_server
async def test_without_a_pinned_build_it_says_how_to_install_one(set_up, publish, host):
    status = await set_up()
    assert "brew install llama.cpp" in status["obstacle"]
    assert (status["failure"], host.requests) == (status["obstacle"], 0)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tar.gz", lambda _: tar_of({"../../out": ""}), "leads out"),
        ("a.tar.gz", lambda here: tar_of({f"{here}/out": ""}), "leads out"),
        ("a.tar.gz", lambda _: tar_of({"up/out": ""}, [("up", "../..")]), "leads out"),
        ("a.tar.gz", lambda here: tar_of({"up/out": ""}, [("up", str(here))]), "leads out"),
        ("a.zip", lambda _: zip_of({"..\\..\\out": ""}), "leads out"),
        ("a.zip", lambda _: zip_of({"C:out": ""}), "leads out"),
        ("a.zip", lambda _: zip_of({"readme": ""}), "holds no llama-server"),
        ("a.tar.gz", lambda _: b"no archive", "cannot be unpacked"),
    ],
)
def test_an_unsafe_or_useless_archive_leaves_nothing(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content(tmp_path))
    with pytest.raises(EmbeddedError, match=message):
        release.unpack(tmp_path / name, tmp_path / "build")
    assert list(tmp_path.iterdir()) == []


def test_a_windows_build_is_unpacked(tmp_path):
    (tmp_path / "a.zip").write_bytes(zip_of({"llama-server.exe": "", "ggml.dll": ""}))
    release.unpack(tmp_path / "a.zip", tmp_path / "build")
    assert release.program_in(tmp_path / "build") == tmp_path / "build/llama-server.exe"
