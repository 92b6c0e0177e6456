import json
import socket
import socketserver
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from queue import SimpleQueue

import neo4j
import pytest

from mathkb.errors import MathKBError, QueryError, StoreError, UsageError
from mathkb.store import guard
from mathkb.store.address import Login, locate
from mathkb.store.connection import connect
from tests.servers import emptied, free_port, in_background, running_neo4j

ENDLESS = "UNWIND range(1, 100000) AS a UNWIND range(1, 100000) AS b"
COUNT = "MATCH (n:Probe) RETURN count(n) AS n"


@pytest.fixture
def connection(db):
    with connect(db, create=True) as connection:
        yield connection


def test_a_neo4j_that_lacks_the_cypher_in_use_is_refused(neo4j_server, monkeypatch):
    monkeypatch.setattr("mathkb.store.connection._VERSION", "RETURN '5.22.0' AS version")
    with pytest.raises(StoreError, match=r"has version 5\.22\.0; upgrade it to 5\.23"):
        connect(neo4j_server, create=False)


def test_odd_values_round_trip(connection):
    values = {
        "a": "#1:1",
        "b": "[1,2]",
        "c": "007",
        "d": "\\'\"𝑥\n",
        "e": bytes(range(256)) * 800,
        "f": ["x"],
        "g": 0.1,
    }
    connection.writing(lambda run: run("CREATE (n:Probe) SET n = $values", {"values": values}))
    assert connection.reading(lambda run: run("MATCH (n:Probe) RETURN properties(n) AS p")) == [{"p": values}]


def test_a_failed_transaction_leaves_nothing_and_its_error_passes(connection):
    def work(run):
        run("UNWIND range(1, 21000) AS i CREATE (:Probe {i: i})")
        raise BrokenPipeError

    with pytest.raises(BrokenPipeError):
        connection.writing(work)
    assert connection.read(COUNT) == [{"n": 0}]


def test_threads_share_a_connection_and_lose_no_write(connection):
    connection.writing(lambda run: run("CREATE (:Probe {n: 0}), (:Other {n: 0})"))

    def add(turn):
        # Opposite orders make Neo4j deadlock.
        labels = ["Probe", "Other"][:: 1 if turn % 2 else -1]
        connection.writing(lambda run: [run(f"MATCH (p:{label}) SET p.n = p.n + 1") for label in labels])
        return connection.read(COUNT)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add, range(24))) == [[{"n": 1}]] * 24
    assert connection.read("MATCH (p:Probe), (o:Other) RETURN p.n AS p, o.n AS o") == [{"p": 24, "o": 24}]


def test_a_closed_connection_says_so(connection):
    connection.close()
    with pytest.raises(StoreError, match="closed"):
        connection.read("RETURN 1")


def test_a_users_query_gives_plain_data_without_private_properties(connection):
    connection.writing(lambda run: run("CREATE (:Probe {a: 1, _mathkb: true})-[:TO {b: [0.5]}]->(:Other)"))
    result = connection.user_query("MATCH p = (n:Probe)-[r]->() RETURN n, r, p, date($d) AS d;", {"d": "2020-01-02"})
    [row] = json.loads(json.dumps(result.rows))
    assert result.columns == ("n", "r", "p", "d")
    assert (row["n"]["labels"], row["n"]["properties"], row["d"]) == (["Probe"], {"a": 1}, "2020-01-02")
    assert (row["r"]["type"], row["r"]["properties"], row["r"]["start"]) == ("TO", {"b": [0.5]}, row["n"]["element_id"])
    assert (row["p"]["nodes"][0], row["p"]["relationships"]) == (row["n"], [row["r"]])


@pytest.mark.parametrize(("limit", "count", "truncated"), [(None, 2500, False), (2500, 2500, False), (3, 3, True)])
def test_a_limit_says_whether_it_cut(connection, limit, count, truncated):
    result = connection.user_query("UNWIND range(1, 2500) AS a RETURN a", limit=limit)
    assert (len(result.rows), result.truncated) == (count, truncated)


def wait_until_idle(connection):
    for _ in range(300):
        if not [row for row in connection.read("SHOW TRANSACTIONS") if ENDLESS in (row["currentQuery"] or "")]:
            return
        time.sleep(0.1)
    pytest.fail("The server still works on the query.")


def test_closing_stops_another_threads_query(embedded_db):
    with connect(embedded_db, create=True) as watcher, ThreadPoolExecutor() as pool:
        with connect(embedded_db, create=False) as closing:
            running = pool.submit(closing.user_query, f"{ENDLESS} RETURN count(*)", timeout=90)
            while not any(ENDLESS in (row["currentQuery"] or "") for row in watcher.read("SHOW TRANSACTIONS")):
                time.sleep(0.05)
        wait_until_idle(watcher)
        assert isinstance(running.exception(), QueryError)


def test_the_server_drops_a_query_that_was_cut(connection):
    assert connection.user_query(f"{ENDLESS} RETURN a", limit=2).truncated
    wait_until_idle(connection)


def test_a_slow_query_times_out_and_the_server_drops_it(connection):
    connection.writing(lambda run: run("UNWIND range(1, 100) AS i CREATE (:Probe {i: i})"))
    with pytest.raises(QueryError, match=r"timed out after 0\.5 s"):
        connection.user_query(f"{ENDLESS} MATCH (n:Probe) WHERE n.i > a + b RETURN count(n)", timeout=0.5)
    wait_until_idle(connection)


@pytest.mark.parametrize("held_up", ["SHOW TRANSACTIONS /*", ENDLESS])
def test_a_query_whose_time_is_up_before_it_begins_is_not_left_running(embedded_db, monkeypatch, held_up):
    run, threads = neo4j.Transaction.run, SimpleQueue()

    def late(transaction, cypher, *parameters):
        if cypher.startswith(held_up):
            threads.put(threading.current_thread())
            time.sleep(1.2)
        return run(transaction, cypher, *parameters)

    with connect(embedded_db, create=True) as connection:
        connection.user_query("RETURN 1")  # a cold server could take the whole second to begin
        monkeypatch.setattr(neo4j.Transaction, "run", late)
        with pytest.raises(QueryError, match="timed out"):
            connection.user_query(f"{ENDLESS} RETURN sum(a + b)", timeout=1)
        thread = threads.get(timeout=60)
        thread.join(60)
        assert not thread.is_alive()
        wait_until_idle(connection)


@pytest.mark.parametrize("cypher", ["SHOW INDEXES", "CALL db.labels()", "PROFILE RETURN 'LOAD CSV' AS a"])
def test_harmless_queries_run(connection, cypher):
    assert connection.user_query(cypher).columns


@pytest.mark.parametrize(
    ("cypher", "parameters", "cause"),
    [
        ("MATCH (n RETURN n", {}, "line 1"),
        ("RETURN $missing", {}, "missing"),
        ("RETURN 1 / 0", {}, "zero"),
        ("RETURN $a", {"a": 2**70}, "cannot be sent"),
        ("RETURN $a", {"a": object()}, "cannot be sent"),
    ],
)
def test_bad_cypher_is_one_line_and_no_noise(connection, cypher, parameters, cause, capfd, recwarn):
    with pytest.raises(QueryError, match=cause) as caught:
        connection.user_query(cypher, parameters)
    assert "\n" not in str(caught.value)
    assert connection.read("MATCH (n:Unknown) RETURN n.unknown") == []
    assert capfd.readouterr().err == ""
    assert not [warning for warning in recwarn if "neo4j" in warning.category.__module__]


@pytest.mark.parametrize(
    "cypher", ["CREATE (:Probe)", "MATCH (n) DETACH DELETE n", "CREATE INDEX probe FOR (n:Probe) ON (n.a)"]
)
def test_the_server_refuses_a_write_that_passed_the_guard(connection, cypher, monkeypatch):
    monkeypatch.setattr(guard, "checked", str)
    connection.writing(lambda run: run("CREATE (:Probe)"))
    with pytest.raises(QueryError, match="read-only"):
        connection.user_query(cypher)
    assert connection.read(COUNT) == [{"n": 1}]


@pytest.fixture
def web_server():
    """A local HTTP server, which notes the paths that it was asked for."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.asked.append(self.path)
            self.send_error(404)

    with in_background(HTTPServer(("127.0.0.1", 0), Handler)) as server:
        server.asked = []
        yield server


@pytest.mark.parametrize("load", ["LOAD CSV", "load/**/csv", r"\u004cOAD CSV"])
def test_a_query_reaches_no_file_or_url(connection, load, web_server, tmp_path):
    (tmp_path / "a.csv").write_text("a\n")
    for place in ((tmp_path / "a.csv").as_uri(), f"http://127.0.0.1:{web_server.server_port}/a.csv"):
        with pytest.raises(QueryError, match="LOAD CSV is refused"):
            connection.user_query(f"{load} FROM $place AS row RETURN row", {"place": place})
    assert web_server.asked == []


def test_another_client_can_read_with_the_login(connection):
    connection.writing(lambda run: run("CREATE (:Probe)"))
    login = connection.login()
    auth = (login.user, login.password) if login.password else None
    with neo4j.GraphDatabase.driver(login.address, auth=auth) as driver:
        assert driver.execute_query(COUNT, database_=login.database).records[0]["n"] == 1


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_an_unreachable_server_is_named_without_its_password(scheme):
    port = free_port()
    with pytest.raises(StoreError, match=f"^cannot reach Neo4j at {scheme}://127.0.0.1:{port}; check"):
        connect(f"{scheme}://me:hunter2@127.0.0.1:{port}", create=False)


def test_a_port_that_never_answers_is_given_up():
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(StoreError, match="cannot reach"):
        connect(f"bolt://127.0.0.1:{silent.getsockname()[1]}", create=False)


@pytest.mark.parametrize("greeting", [b"HTTP/1.1 400 Bad Request\r\n\r\n", b"SSH-2.0-OpenSSH\r\n", bytes(4), b""])
def test_a_port_that_speaks_something_else_is_explained(greeting):
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(100)
            self.request.sendall(greeting)

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(StoreError, match="Bolt"):
            connect(f"bolt://127.0.0.1:{server.server_address[1]}", create=False)


def test_an_old_neo4j_is_named_as_such():
    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.request.recv(20)
            self.request.sendall(b"\0\0\4\4")  # Bolt 4.4
            self.request.recv(100)

    server = socketserver.TCPServer(("127.0.0.1", 0), Handler)
    with in_background(server), pytest.raises(StoreError, match="is too old"):
        connect(f"bolt://127.0.0.1:{server.server_address[1]}", create=False)


def test_reads_through_a_router_wait_for_earlier_writes(neo4j_server, caplog):
    with connect(emptied(neo4j_server).replace("bolt://", "neo4j://"), create=False) as connection:
        connection.writing(lambda run: run("CREATE (:Probe)"))
        with caplog.at_level("DEBUG", "neo4j"):
            assert connection.read(COUNT) == connection.user_query(COUNT).rows == [{"n": 1}]
    opening = [line for line in caplog.messages if "C: BEGIN" in line or f"C: RUN {COUNT!r}" in line]
    assert ["'bookmarks': [" in line for line in opening[:2]] == [True, True]


def test_text_that_is_not_unicode_is_refused_and_the_connection_lives(connection):
    with pytest.raises(UsageError, match="UTF-8"):
        connection.writing(lambda run: run("CREATE (:Probe {a: $a})", {"a": "\udcff"}))
    assert connection.read(COUNT) == [{"n": 0}]


def test_tls_to_a_plain_server_is_explained(neo4j_server):
    with pytest.raises(StoreError, match="TLS"):
        connect(neo4j_server.replace("bolt:", "bolt+ssc:"), create=False)


def test_a_routing_address_works(neo4j_server):
    with connect(neo4j_server.replace("bolt:", "neo4j:"), create=False) as connection:
        assert connection.user_query("RETURN 1 AS a").rows == [{"a": 1}]


def test_a_missing_database_is_named(neo4j_server, monkeypatch):
    monkeypatch.setenv("NEO4J_DATABASE", "absent")
    with pytest.raises(StoreError, match="no database 'absent'"):
        connect(neo4j_server, create=False)


def test_passwords_and_a_restart_of_neo4j(tmp_path, monkeypatch):
    port = free_port()
    with running_neo4j(port, tmp_path, "right-password", stop=subprocess.Popen.terminate) as uri:
        with pytest.raises(StoreError, match="needs a password; set NEO4J_USERNAME"):
            connect(uri, create=True)
        monkeypatch.setenv("NEO4J_PASSWORD", "wrong-password")
        with pytest.raises(StoreError, match="refused the password of neo4j") as caught:
            connect(uri, create=True)
        assert "wrong-password" not in str(caught.value)
        monkeypatch.setenv("NEO4J_PASSWORD", "right-password")
        connection = connect(uri, create=True)
        assert connection.login().password is None
        connection.writing(lambda run: run("CREATE (:Probe)"))
    with connection, ThreadPoolExecutor() as pool:
        during_the_outage = pool.submit(connection.read, COUNT)
        with running_neo4j(port, tmp_path, "right-password"):
            assert during_the_outage.result() == [{"n": 1}]


def test_an_address_may_hold_the_login(monkeypatch):
    monkeypatch.setenv("NEO4J_USERNAME", "other")
    assert locate(" Neo4j+S://me:p%40ss@localhost:1/kb ") == Login("neo4j+s://localhost:1", "kb", "me", "p@ss")
    assert locate("C:/papers/kb") == Path("C:/papers/kb")


@pytest.mark.parametrize(
    "db",
    [
        "http://me:hunter2@localhost:7474",
        "bolt://",
        "bolt://me:hunter2/x@localhost",
        "bolt://localhost:x",
        "",
        "localhost:7687",
    ],
)
def test_a_wrong_address_is_never_taken_for_a_folder(db):
    with pytest.raises(MathKBError, match="bolt://") as caught:
        locate(db)
    assert "hunter2" not in str(caught.value)


def test_a_timeout_must_be_positive(embedded_db):
    with connect(embedded_db, create=False) as connection, pytest.raises(UsageError):
        connection.user_query("RETURN 1", timeout=0)


def test_the_driver_can_be_imported_without_numpy():
    code = "import sys, mathkb.store.address as a\n"
    code += "a.import_driver_alone(); assert 'numpy' not in sys.modules; import numpy"
    subprocess.run([sys.executable, "-c", code], check=True)
