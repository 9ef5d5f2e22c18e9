"""What a step does outside the kernel is observed and named."""

import http.server
import threading

import pytest


@pytest.fixture
def project(session, tmp_path, monkeypatch):
    for folder in ("notebook/data", "shared"):
        (tmp_path / folder).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "notebook")
    session.user(
        "import duckdb, os, shutil, sqlite3, subprocess, tempfile; from pathlib import Path\n"
        "df = pd.DataFrame({'n': [1]}); df.to_csv('data/old.csv'); out = Path('../shared')"
    )
    return session


def observed(session, code):
    ended = session.agent(code)
    assert session.plan()["observed"] == ended["observed"]
    return {one["reason"]: one["names"] for one in ended["observed"]}


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("duckdb.sql(\"COPY (SELECT 1) TO 'labels.csv'\")", ["labels.csv"]),
        ("duckdb.sql(\"COPY (SELECT 1) TO '../shared/a.csv'\")", ["../shared/a.csv"]),
        ("pl.from_pandas(df).write_parquet(out / 'a.parquet')", ["../shared/a.parquet"]),
        ("pl.from_pandas(df).write_csv(f'../shared/part_{1 + 1}')", ["../shared/part_2"]),
        ("Path('data/old.csv').replace('new.csv')", ["data/old.csv", "new.csv"]),
        ("mode = 'a'; f = open('data/old.csv', mode); f.write('2'); f.close()", ["data/old.csv"]),
        ("np.save(os.path.join(os.pardir, 'shared', 'a'), [1])", ["../shared/a.npy"]),
        ("os.makedirs('x/y'); df.to_pickle('x/y/z')", ["x/y/z"]),
        ("Path('.env').write_text('a')", [".env"]),
        ("shutil.rmtree('data')", ["data/old.csv"]),
        ("pd.read_csv('data/old.csv'); df.to_csv(); print('df.to_csv(\"a.csv\")')", None),
        ("if False: df.to_csv('a.csv')", None),
        ("with tempfile.TemporaryDirectory() as d: df.to_csv(f'{d}/a.csv')", None),
    ],
)
def test_files(project, code, files):
    assert observed(project, code) == ({"files": files} if files else {})


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("con.sql('create table u as select 1')", ["con: u"]),
        ("con.execute('update t set n = 2')", ["con: t"]),
        ("query.create('u')", ["con: u"]),
        ("con.execute('create temp table u as select 1')", ["con"]),
        ("duckdb.sql('create or replace view v as select 7'); duckdb.sql('drop view v')", ["con"]),
        ("df.to_sql('t', lite)", ["lite"]),
        ("con.sql('select * from t').df(); query.df(); lite.execute('select 1')", None),
    ],
)
def test_databases(project, code, names):
    project.user("con = duckdb.connect(); con.sql('create table t as select 1 n')")
    project.user("query = con.sql('from t'); lite = sqlite3.connect(':memory:')")
    assert observed(project, code) == ({"database": names} if names else {})
    assert project.plan()["lost"] == []
    project.user("lite.close()")


def test_a_result_that_has_not_been_fetched_is_left_alone(project):
    project.user("con = duckdb.connect(); con.execute('select 42')")
    project.agent("row = con.fetchone()")
    assert project["row"] == (42,)


def test_a_program_is_named_without_its_arguments(project):
    assert observed(project, "subprocess.run(['true', 'password'])") == {"shell": ["true"]}


def test_a_request_is_named_unless_it_only_downloads(project):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(204)
            self.end_headers()

        def do_POST(self):
            self.do_GET()

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            project.user(f"import http.client, socket; at = {server.server_address}")
            send = "c = http.client.HTTPConnection(*at); c.request({!r}, '/'); c.getresponse()"
            for code, hosts in [
                (send.format("GET"), None),
                (send.format("POST"), ["127.0.0.1"]),
                ("socket.create_connection(at).close()", ["127.0.0.1"]),
            ]:
                project.steps = []
                assert observed(project, code).get("network") == hosts
        finally:
            server.shutdown()
