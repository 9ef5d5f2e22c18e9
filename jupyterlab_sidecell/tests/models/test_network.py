"""Proxies and certificates, as a company's network has them."""

import asyncio
import contextlib
import shutil
import ssl
import subprocess
import urllib.request

import pytest
from tornado import testing

CHAT = "/v1/chat/completions"

pytestmark = pytest.mark.skipif(not shutil.which("openssl"), reason="openssl is not installed")


@pytest.fixture(scope="module")
def certificates(tmp_path_factory):
    """A folder with a test CA, and a certificate for loopback that it has signed."""
    folder = tmp_path_factory.mktemp("certificates")
    new = "openssl req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1"
    for options in (
        "-subj /CN=Test-CA -keyout ca.key -out ca.pem -addext keyUsage=keyCertSign",
        "-subj /CN=server -keyout server.key -out server.pem -CA ca.pem -CAkey ca.key "
        "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE",
    ):
        subprocess.run(f"{new} {options}".split(), cwd=folder, check=True, capture_output=True)
    return folder


@pytest.fixture
def secure(new_upstream, certificates):
    def start():
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        context.load_cert_chain(certificates / "server.pem", certificates / "server.key")
        upstream = new_upstream(context)
        upstream.routes[CHAT] = {"ok": True}
        return upstream

    return start


@contextlib.asynccontextmanager
async def proxy_to(upstream, password=None):
    """A proxy that tunnels to one upstream. Gives its address, and what it was asked."""
    asked = []

    async def pipe(reader, writer):
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            while data := await reader.read(65536):
                writer.write(data)

    async def serve(reader, writer):
        asked.append((await reader.readuntil(b"\r\n\r\n")).decode())
        if password and password not in asked[-1]:
            writer.write(b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")
            writer.close()
            return
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", upstream.port)
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n")
        await asyncio.gather(pipe(reader, far_writer), pipe(far_reader, writer))

    socket, port = testing.bind_unused_port()
    with contextlib.closing(await asyncio.start_server(serve, sock=socket)):
        yield f"127.0.0.1:{port}", asked


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"])
async def test_a_bundle_of_certificates_is_trusted(
    variable, save, relay, secure, certificates, monkeypatch
):
    profile = await save(baseUrl=secure().url)
    assert (await relay(profile)).fault == "tls"
    monkeypatch.setenv(variable, str(certificates / "ca.pem"))
    assert (await relay(profile)).body == b'{"ok": true}'


async def test_the_proxy_is_used_unless_the_host_is_exempt(
    save, relay, secure, certificates, monkeypatch
):
    upstream = secure()
    profile = await save(baseUrl=upstream.url, key="test-canary-123")
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "ca.pem"))
    async with proxy_to(upstream, password="bWU6c2VjcmV0") as (address, asked):
        monkeypatch.setenv("HTTPS_PROXY", f"http://{address}")
        refused = await relay(profile)
        assert refused.fault == "proxy" and "407" in refused.message

        monkeypatch.setenv("HTTPS_PROXY", f"http://me:secret@{address}")
        assert (await relay(profile)).code == 200
        assert len(asked) == 2 and "test-canary-123" not in asked[1]

        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert (await relay(profile)).code == 200
        assert len(asked) == 2


async def test_the_exceptions_of_the_systems_proxy_are_kept(
    save, relay, secure, certificates, monkeypatch
):
    """On Windows and macOS, these two functions read the system's settings."""
    upstream = secure()
    profile = await save(baseUrl=upstream.url)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificates / "ca.pem"))
    exceptions = [f"127.0.0.1:{upstream.port}"]
    async with proxy_to(upstream) as (address, asked):
        monkeypatch.setattr(urllib.request, "getproxies", lambda: {"https": address})
        monkeypatch.setattr(urllib.request, "proxy_bypass", lambda host: host in exceptions)
        assert (await relay(profile)).code == 200
        assert asked == []

        exceptions.clear()
        assert (await relay(profile)).code == 200
        assert len(asked) == 1


async def test_a_proxy_that_is_down_is_not_taken_for_the_endpoint(save, relay, secure, monkeypatch):
    upstream = secure()
    profile = await save(baseUrl=upstream.url)
    async with proxy_to(upstream) as (address, _):
        monkeypatch.setenv("HTTPS_PROXY", f"http://{address}")
    assert (await relay(profile)).fault == "proxy"
    upstream.server.stop()
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    assert (await relay(profile)).fault == "unreachable"
