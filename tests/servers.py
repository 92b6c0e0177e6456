"""Real graph servers for tests. `db` is the `--db` string of an empty store, on each of the two in turn."""

import os
import re
import shutil
import socket
import subprocess
import threading
from contextlib import contextmanager
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parent.parent / "scripts" / "neo4j"
SLOW = ("cli", "faults", "fixtures", "kb", "mcp", "store", "studies", "test_docs", "web")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker takes all tests of Neo4j, so that one server plans each query. The others go out file by file."""
    # Quick tests come last, so that the workers end together.
    items.sort(key=lambda item: not item.nodeid.removeprefix("tests/").startswith(SLOW))
    for item in items:
        on_neo4j = "neo4j_server" in item.fixturenames or "neo4j" in re.split(r"[][-]", item.name)
        item.add_marker(pytest.mark.xdist_group("neo4j" if on_neo4j else item.nodeid.partition("::")[0]))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def in_background(server):
    """Serves a stand-in for an outside service until the block ends."""
    with server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextmanager
def running_neo4j(port, folder, password="", stop=subprocess.Popen.kill):
    """Run scripts/neo4j, and give its URI once it is ready. An orderly stop takes ten seconds."""
    missing = [tool for tool in ("java", "mvn", "bash") if not shutil.which(tool)]
    if missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"Neo4j needs {' and '.join(missing)}")
    with subprocess.Popen(
        ["bash", SCRIPT, str(port), folder],
        env={
            **os.environ,
            "MATHKB_TEST_NEO4J_PASSWORD": password,
            "MATHKB_TEST_PARENT": str(os.getpid()),
            # Each test empties the store, which would have every query planned again and again.
            "MATHKB_TEST_NEO4J_SETTINGS": "dbms.cypher.min_replan_interval=1h",
            "JDK_JAVA_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=240m -Xms1g "
            "-XX:+IgnoreUnrecognizedVMOptions -XX:+UseTransparentHugePages",
        },
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        try:
            output = ""
            for line in process.stdout:
                output += line
                if "Neo4j is ready" in line:
                    break
            else:
                pytest.fail(f"Neo4j did not start:\n{output[-3000:]}")
            yield f"bolt://127.0.0.1:{port}"
        finally:
            stop(process)
            process.communicate()


@pytest.fixture(scope="session", autouse=True)
def _no_server_outlives_the_tests(tmp_path_factory):
    from mathkb.store import embedded

    yield
    for lock in list(tmp_path_factory.getbasetemp().rglob("server.lock")):
        embedded.stop(lock.parent)


@pytest.fixture(scope="session")
def embedded_server(tmp_path_factory):
    return str(tmp_path_factory.mktemp("embedded") / "store")


@pytest.fixture(scope="session")
def neo4j_server(tmp_path_factory):
    with running_neo4j(free_port(), tmp_path_factory.mktemp("neo4j")) as uri:
        yield uri


def emptied(db):
    """Constraints and indexes stay, as making them takes Neo4j longer than most tests."""
    from mathkb.store.connection import connect

    with connect(db, create=True) as connection:
        connection.writing(lambda run: run("MATCH (n) DETACH DELETE n"))
    return db


@pytest.fixture(params=["embedded", "neo4j"])
def db(request):
    return emptied(request.getfixturevalue(f"{request.param}_server"))


@pytest.fixture
def embedded_db(embedded_server):
    """For tests of what lies above the store, where one server is enough."""
    return emptied(embedded_server)
