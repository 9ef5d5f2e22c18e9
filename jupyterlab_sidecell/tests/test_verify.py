import asyncio
import json

import pytest


@pytest.fixture
def lease(jp_serverapp, jp_http_port, jp_base_url, jp_auth_header, http_server_client):
    """Asks for a kernel on a connection of its own, and gives its id, a reader and a writer."""

    async def lease(notebook):
        body = json.dumps({"notebook": notebook, "kernel": "python3"})
        reader, writer = await asyncio.open_connection("127.0.0.1", jp_http_port)
        head = [
            f"POST {jp_base_url}sidecell/verify/kernel HTTP/1.1",
            "Host: localhost",
            f"Authorization: {jp_auth_header['Authorization']}",
            f"Content-Length: {len(body)}",
        ]
        writer.write("\r\n".join([*head, "", body]).encode())
        headers = (await reader.readuntil(b"\r\n\r\n")).decode()
        return headers.split("X-Sidecell-Kernel: ")[1].split()[0], reader, writer

    return lease


async def test_the_kernel_starts_beside_the_notebook_and_ends_with_the_connection(
    lease, jp_serverapp, jp_root_dir, monkeypatch
):
    (jp_root_dir / "work").mkdir()
    kernels = jp_serverapp.kernel_manager
    gone = asyncio.Event()
    remove = kernels.remove_kernel
    monkeypatch.setattr(kernels, "remove_kernel", lambda key: (remove(key), gone.set()))

    kernel_id, _, writer = await lease("work/a.ipynb")

    provisioner = kernels.get_kernel(kernel_id).provisioner
    assert str(provisioner.cwd) == str(jp_root_dir / "work")
    assert await jp_serverapp.session_manager.list_sessions() == []
    writer.transport.abort()
    await asyncio.wait_for(gone.wait(), 60)
    assert kernels.list_kernel_ids() == []
    assert not provisioner.has_process


async def test_the_response_ends_when_someone_else_shuts_the_kernel_down(lease, jp_fetch):
    kernel_id, reader, writer = await lease("a.ipynb")
    await jp_fetch("api", "kernels", kernel_id, method="DELETE")
    assert await asyncio.wait_for(reader.readuntil(b"0\r\n\r\n"), 60)
    writer.close()


async def test_a_kernel_that_dies_is_not_restarted_and_is_gone_when_the_response_ends(
    lease, jp_serverapp
):
    kernel_id, reader, writer = await lease("a.ipynb")
    await jp_serverapp.kernel_manager.get_kernel(kernel_id).provisioner.kill()
    await asyncio.wait_for(reader.readuntil(b"0\r\n\r\n"), 60)
    assert jp_serverapp.kernel_manager.list_kernel_ids() == []
    writer.close()


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ({"notebook": "a.ipynb", "kernel": "cobol"}, 'The kernel "cobol" is not installed.'),
        ({"notebook": "../a.ipynb", "kernel": "python3"}, "leaves its folder"),
        ({"notebook": "a.ipynb"}, "needs the text field 'kernel'"),
    ],
)
async def test_a_bad_request_starts_nothing(call, jp_serverapp, body, message):
    status, reply = await call("POST", "verify", "kernel", body=body)
    assert status == 400
    assert message in reply["message"]
    assert jp_serverapp.kernel_manager.list_kernel_ids() == []
