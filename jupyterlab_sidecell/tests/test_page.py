"""Names resolve through a stub, and the only address ever dialled is the tests' own server."""

import gzip
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from ipaddress import ip_address

import pytest
from traitlets import TraitError

from jupyterlab_sidecell.handler import RequestError
from jupyterlab_sidecell.outside import addresses, page
from jupyterlab_sidecell.outside.addresses import SidecellWeb

HTML = {"Content-Type": "text/html"}
ALLOWED = SidecellWeb(allowed_networks=["127.0.0.1"])


class Site(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append((self.headers["Host"], self.path))
        if self.path == "/silent":
            self.rfile.read()
            return
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def site(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Site)
    server.pages, server.requests, server.lookups = {"/": (200, HTML, b"<p>Hi")}, [], []
    server.url = f"http://docs.test:{server.server_port}"

    async def resolve(host):
        server.lookups.append(host)
        if host.startswith("unknown"):
            raise socket.gaierror
        return [ip_address("127.0.0.1")]

    monkeypatch.setattr(addresses, "resolve", resolve)
    monkeypatch.setattr("urllib.request.getproxies", dict)
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def answer_with(monkeypatch, *answers):
    remaining = iter(answers)

    async def resolve(_):
        return [ip_address(address) for address in next(remaining)]

    monkeypatch.setattr(addresses, "resolve", resolve)


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "100.64.0.1"),
        *("169.254.1.1", "224.0.0.1", "192.0.0.8", "::1", "::", "fe80::1", "fd00::1", "ff02::1"),
        *("::ffff:127.0.0.1", "::127.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_only_public_addresses_are_allowed(address):
    assert not SidecellWeb().allows(ip_address(address))


def test_public_and_listed_addresses_are_allowed():
    web = SidecellWeb(allowed_networks=["10.20.0.0/16"])
    for address in ("93.184.215.14", "2606:2800::1", "64:ff9b::93.184.215.14", "10.20.3.4"):
        assert web.allows(ip_address(address))
    assert not web.allows(ip_address("10.21.0.1"))
    with pytest.raises(TraitError, match="intranet"):
        SidecellWeb(allowed_networks=["intranet"])


async def test_a_private_address_is_refused_by_default(call, site):
    status, body = await call("POST", "outside", "page", body={"url": site.url})
    assert (status, site.requests) == (403, [])
    assert "SidecellWeb.allowed_networks" in body["message"]


class TestWhereTheAdministratorAllowsLoopback:
    @pytest.fixture
    def jp_server_config(self, jp_server_config):
        return {**jp_server_config, "SidecellWeb": {"allowed_networks": ["127.0.0.1/32"]}}

    async def test_the_checked_address_is_the_one_dialled(self, call, site):
        _, body = await call("POST", "outside", "page", body={"url": f"{site.url}/"})
        url = f"{site.url}/"
        assert body == {"kind": "page", "url": url, "html": True, "text": "<p>Hi", "complete": True}
        assert site.lookups == ["docs.test"]
        assert site.requests == [(f"docs.test:{site.server_port}", "/")]

    async def test_a_silent_site_is_given_up(self, call, site, monkeypatch):
        monkeypatch.setattr(page, "FETCH_SECONDS", 0.3)
        _, body = await call("POST", "outside", "page", body={"url": f"{site.url}/silent"})
        assert "took over 0.3 seconds" in body["message"]


async def test_the_address_is_checked_again_after_a_redirect(site, monkeypatch):
    site.pages["/old"] = (302, {"Location": "/"}, b"")
    answer_with(monkeypatch, ["127.0.0.1"], ["127.0.0.1", "127.0.0.2"])
    with pytest.raises(RequestError, match="private or local"):
        await page.fetch(f"{site.url}/old", ALLOWED)
    assert [path for _, path in site.requests] == ["/old"]


async def test_a_redirect_is_followed_only_within_the_site(site):
    www = site.url.replace("//", "//www.") + "/"
    elsewhere = site.url.replace("docs", "other") + "/"
    for path, target in {"/old": www, "/away": elsewhere, "/loop": "/loop"}.items():
        site.pages[path] = (301, {"Location": target}, b"")
    assert (await page.fetch(f"{site.url}/old", ALLOWED))["url"] == www
    assert await page.fetch(f"{site.url}/away", ALLOWED) == {"kind": "redirect", "url": elsewhere}
    assert "other.test" not in site.lookups
    with pytest.raises(RequestError, match="more than 5"):
        await page.fetch(f"{site.url}/loop", ALLOWED)


async def test_says_why_there_is_no_page(site):
    site.pages["/a.pdf"] = (200, {"Content-Type": "application/pdf"}, b"%PDF")
    site.pages["/blob"] = (200, {}, bytes(range(256)))
    for url, reason in {
        f"{site.url}/nope": "404 Not Found",
        f"{site.url}/a.pdf": "not text but application/pdf",
        f"{site.url}/blob": "not text",
        site.url.replace("docs", "unknown"): "was not found",
        site.url.replace("http", "ftp"): "Only http",
    }.items():
        with pytest.raises(RequestError, match=reason):
            await page.fetch(url, ALLOWED)


@pytest.mark.parametrize(
    ("kind", "body", "text"),
    [
        ("text/html; charset=Shift_JIS", "売上".encode("shift_jis"), "売上"),
        ("text/html", "<meta charset='koi8-r'>да".encode("koi8-r"), "да"),
        ("text/plain; charset=iso-8859-1", "5 €".encode("cp1252"), "5 €"),
        ("text/plain; charset=nonsense", "→".encode(), "→"),
    ],
)
async def test_a_page_is_decoded_as_it_declares(site, kind, body, text):
    site.pages["/"] = (200, {"Content-Type": kind}, body)
    assert (await page.fetch(site.url, ALLOWED))["text"].endswith(text)


async def test_a_body_is_cut_at_the_limit_however_far_it_inflates(site):
    body = gzip.compress(b"a" * (10 * page.PAGE_BYTES))
    site.pages["/"] = (200, {**HTML, "Content-Encoding": "gzip"}, body)
    result = await page.fetch(site.url, ALLOWED)
    assert (len(result["text"]), result["complete"]) == (page.PAGE_BYTES, False)


async def test_a_proxy_is_used_but_not_for_a_private_address(site, monkeypatch):
    proxies = {"http": f"127.0.0.1:{site.server_port}"}
    monkeypatch.setattr("urllib.request.getproxies", lambda: proxies)
    site.pages["http://unknown.test/"] = (200, HTML, b"through the proxy")
    assert (await page.fetch("http://unknown.test/", SidecellWeb()))["text"] == "through the proxy"
    with pytest.raises(RequestError, match="private or local"):
        await page.fetch(site.url, SidecellWeb())
