"""The real `openml` client against a stand-in server on 127.0.0.1."""

import hashlib
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pandas as pd
import pytest
from typer.testing import CliRunner

from benchmark.cli.data import app
from benchmark.data.suites import load_suite
from benchmark.datasets.ctr23 import CATALOGUE
from benchmark.errors import BenchError

ARFF = """@RELATION t
@ATTRIBUTE y NUMERIC
@ATTRIBUTE key NUMERIC
@ATTRIBUTE x NUMERIC
@ATTRIBUTE floor {1,2}
@ATTRIBUTE land STRING
@DATA
10,1,0,1,Curaçao
20,2,255,2,Peru
10,3,0,2,Peru
20,4,255,?,Peru
""".encode()
XMLNS = 'xmlns:oml="http://openml.org/openml"'


def xml(root, **fields):
    body = "".join(f"<oml:{key}>{value}</oml:{key}>" for key, value in fields.items())
    return f"<oml:{root} {XMLNS}>{body}</oml:{root}>".encode()


class StandIn(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        kind, number = self.path.split("?")[0].split("/")[-2:]
        status, body = 200, self.server.arff
        if (kind, number) == ("study", "7"):
            ids = "<oml:data_id>1</oml:data_id><oml:data_id>2</oml:data_id>"
            rest = dict.fromkeys(["name", "description", "status", "creation_date", "creator"], 1)
            body = xml("study", id=7, main_entity_type="task", data=ids, **rest)
        elif kind == "study":
            status, body = 412, xml("error", code=601, message="Study does not exist")
        elif kind == "data":
            body = xml(
                "data_set_description",
                id=number,
                name="..(flats",
                version=1,
                description="Flats",
                format="ARFF",
                url=f"http://127.0.0.1:{self.server.server_port}/file/{number}",
                default_target_attribute="y",
                row_id_attribute="key",
                md5_checksum=hashlib.md5(ARFF).hexdigest(),
            )
        self.send_response(status)
        self.send_header("Content-Type", "text/plain")
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *args):
        pass


@pytest.fixture
def point_at(monkeypatch, tmp_path):
    monkeypatch.setenv("OPENML_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    url = "http://127.0.0.1:{}/api/v1/xml"
    return lambda port: monkeypatch.setenv("FEWBENCH_OPENML_SERVER", url.format(port))


@pytest.fixture
def server(point_at):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.requests, server.arff = 0, ARFF
        point_at(server.server_port)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_a_study_is_downloaded_once(server):
    suite = load_suite("openml:7")
    assert [table.name for table in suite.tables] == ["___flats", "___flats_2"]
    table = suite.tables[0]
    assert table.features == ("x", "floor=1", "floor=2", "land=Curaçao", "land=Peru")
    assert table.X[[0, 3]].tolist() == [[-1, 1, 0, 1, 0], [1, 0, 1, 0, 1]]
    assert table.y.tolist() == [-1, 1, -1, 1]
    server.requests = 0
    assert load_suite("openml:7").tables[0].digest == table.digest
    assert server.requests == 0


@pytest.mark.parametrize(
    ("suite", "file", "count"),
    [("ctr23", "ctr23/abalone", 35), ("openml:7", "openml-7/___flats", 2)],
)
def test_a_fetched_folder_works_offline_even_in_part(server, tmp_path, suite, file, count):
    folder = tmp_path / "data"
    assert CliRunner().invoke(app, ["fetch", suite, "--data-dir", str(folder)]).exit_code == 0
    server.requests = 0
    assert load_suite(suite, data_dir=folder).label == f"{suite} ({count} tables)"
    (folder / f"{file}.parquet").unlink()
    assert load_suite(suite, data_dir=folder).label == f"{suite} ({count - 1} of {count} tables)"
    assert server.requests == 0


def test_ctr23_takes_the_catalogues_target_wherever_it_stands(server, tmp_path):
    with pytest.raises(BenchError, match="bench data fetch ctr23"):
        load_suite("ctr23", data_dir=tmp_path)
    (tmp_path / "ctr23").mkdir()
    frame = pd.DataFrame({"rings": [1, 2, 4], "sex": ["F", "I", "M"], "length": [1, 2, 3]})
    frame.to_parquet(tmp_path / "ctr23/abalone.parquet")
    suite = load_suite("ctr23", data_dir=tmp_path)
    assert suite.tables[0].features == ("sex=F", "sex=I", "sex=M", "length")
    assert len(suite.missing) == 34
    assert len({entry["id"] for entry in CATALOGUE.values()}) == 35


def test_a_damaged_download_is_not_kept(server):
    server.arff = ARFF[:-20]
    with pytest.raises(BenchError, match="Checksum"):
        load_suite("openml:7")
    server.arff = ARFF
    assert len(load_suite("openml:7").tables[0].y) == 4


def test_an_unknown_study_is_named(server):
    with pytest.raises(BenchError, match=r"study 8.*does not exist"):
        load_suite("openml:8")


@pytest.mark.parametrize("hangs", [False, True])
def test_an_unreachable_server_fails_fast_and_names_the_alternatives(point_at, monkeypatch, hangs):
    import openml  # noqa: F401  (its import is slow, and not what is timed)

    monkeypatch.setenv("FEWBENCH_OPENML_TIMEOUT", "0.2")
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if hangs:
            silent.listen()
        point_at(silent.getsockname()[1])
        start = time.monotonic()
        with pytest.raises(BenchError, match=r"does not answer.*\n.*--suite rdata.*--data-dir"):
            load_suite("ctr23")
    assert time.monotonic() - start < 5
