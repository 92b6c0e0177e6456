"""The life cycle of the embedded server. Every process that is killed here was started by its test."""

import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import time
from pathlib import Path

import neo4j
import pytest

from mathkb.errors import QueryError, StoreError
from mathkb.store import embedded
from mathkb.store.connection import connect
from mathkb.store.embedded import launcher
from mathkb.store.embedded.folder import StoreFolder

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and file modes")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc or prlimit")


@pytest.fixture
def path(tmp_path):
    yield tmp_path / "store"
    for lock in list(tmp_path.rglob("server.lock")):
        embedded.stop(lock.parent)


def add(connection, name):
    connection.writing(lambda run: run("MERGE (:Probe {name: $name})", {"name": name}))


def names(connection):
    return sorted(row["name"] for row in connection.read("MATCH (n:Probe) RETURN n.name AS name"))


def names_at(path):
    with connect(path, create=False) as connection:
        return names(connection)


def state(path):
    return StoreFolder(path).read_state()


def client(path, code):
    prelude = "import sys, time; from mathkb.store.connection import connect; c = connect(sys.argv[1], create=True)\n"
    return subprocess.Popen([sys.executable, "-c", prelude + code, path], stdout=subprocess.PIPE, text=True)


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.05)
    return False


def test_a_missing_store_is_not_created(path):
    with pytest.raises(StoreError, match=r"no store at .*`mathkb ingest` or `mathkb demo`"):
        connect(path, create=False)
    assert not embedded.stop(path)
    assert not path.exists()


def test_a_folder_that_holds_something_else_is_left_alone(path):
    path.mkdir(mode=0o755)
    (path / "thesis.tex").write_text("mine")
    with pytest.raises(StoreError, match="holds other files"):
        connect(path, create=True)
    with pytest.raises(StoreError, match="is a file"):
        connect(path / "thesis.tex", create=True)
    with pytest.raises(StoreError, match="Not a directory"):
        connect(path / "thesis.tex" / "store", create=True)
    assert [entry.name for entry in path.iterdir()] == ["thesis.tex"]
    assert stat.S_IMODE(path.stat().st_mode) == 0o755


def test_a_read_only_folder_is_refused(path):
    path.mkdir(mode=0o555)
    with pytest.raises(StoreError, match="read-only"):
        connect(path, create=True)
    assert list(path.iterdir()) == []


def test_a_server_that_cannot_start_says_why(path, monkeypatch):
    monkeypatch.setenv("MATHKB_HEAP", "plenty")
    with pytest.raises(StoreError, match=r"did not start: .*MATHKB_HEAP"):
        connect(path, create=True)


def test_commands_that_start_at_once_share_one_server(path):
    code = "c.writing(lambda run: run('CREATE (:Probe {name: \"a\"})')); print(c.login().address)"
    clients = [client(path, code) for _ in range(3)]
    assert len({process.communicate()[0] for process in clients}) == 1
    assert names_at(path) == ["a"] * 3


def test_an_odd_path_in_an_ascii_locale_survives_a_stop(path, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    path = path / "thèse 数学 ${x} 100%..[a]"
    with connect(path, create=True) as connection:
        add(connection, "a")
        first = connection.login()
        assert embedded.stop(path)
        assert not embedded.stop(path)
        assert names(connection) == ["a"]
        assert connection.login().password != first.password


@pytest.mark.parametrize("how", ["SIGKILL", "SIGTERM"])
def test_a_write_outlives_a_server_that_is_killed_under_it(path, how):
    def work(run):
        run("CREATE (:Probe {name: 'b'})")
        if victims:
            os.kill(victims.pop(), getattr(signal, how))
            assert eventually(lambda: not StoreFolder(path).is_served())

    with connect(path, create=True) as connection:
        add(connection, "a")
        victims = [state(path).pid]
        connection.writing(work)
        assert names(connection) == ["a", "b"]


def test_a_query_that_exhausts_the_memory_fails_alone(path, monkeypatch):
    monkeypatch.setenv("MATHKB_HEAP", "128M")
    with connect(path, create=True) as connection:
        add(connection, "a")
        with pytest.raises(QueryError, match="MATHKB_HEAP"):
            connection.user_query("RETURN reduce(text = 'x', i IN range(1, 40) | text + text)")
        assert names(connection) == ["a"]


def test_a_killed_client_leaves_no_half_write_and_no_lock(embedded_db):
    code = "c.writing(lambda run: (run('CREATE (:Probe {name: \"half\"})'), print(flush=True), time.sleep(300)))"
    with client(embedded_db, code) as process:
        process.stdout.readline()
        process.kill()
    with connect(embedded_db, create=False) as connection:
        add(connection, "whole")
        assert names(connection) == ["whole"]


def test_a_deleted_store_stays_deleted_and_its_server_spares_the_next(path):
    with connect(path, create=True) as old:
        add(old, "old")
        orphan = launcher._children[StoreFolder(path).path]
        shutil.rmtree(path)
        with pytest.raises(StoreError, match="no store"):
            add(old, "lost")
        assert not path.exists()
        with connect(path, create=True) as new:
            add(new, "new")
        add(old, "late")
    assert orphan.wait(30) == 0
    assert embedded.stop(path)
    assert names_at(path) == ["late", "new"]


def test_a_moved_store_keeps_its_data_and_takes_no_write_by_the_old_name(path):
    moved = path.with_name("moved")
    with connect(path, create=True) as connection:
        add(connection, "a")
        with pytest.raises(StoreError, match="no store"):
            connection.writing(lambda run: (run("CREATE (:Probe {name: 'b'})"), path.rename(moved)))
    assert names_at(moved) == ["a"]


def test_a_copy_made_while_it_runs_is_a_store_of_its_own(path):
    copy = path.with_name("copy")
    with connect(path, create=True) as original:
        add(original, "a")
        shutil.copytree(path, copy)
        copy.chmod(0o755)
        assert not embedded.stop(copy)
        with connect(copy, create=False) as connection:
            add(connection, "b")
            assert (names(original), names(connection)) == (["a"], ["a", "b"])
    assert stat.S_IMODE(copy.stat().st_mode) == 0o700


def test_stale_files_and_a_taken_port_do_not_matter(path):
    folder = StoreFolder(path)
    folder.prepare(create=True)
    folder.lock_file.touch()
    folder.stop_file.touch()
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        folder.write_state(launcher.State(os.getpid(), port, "a", "b", folder.identity(), launcher.build()))
        assert not embedded.stop(path)
        assert names_at(path) == []
        assert state(path).port != port


def test_a_damaged_state_file_is_written_again(embedded_db):
    before = state(embedded_db)
    StoreFolder(embedded_db).state_file.write_bytes(b"\xff{")
    assert names_at(embedded_db) == []
    assert state(embedded_db) == before


def test_an_upgrade_replaces_the_server_and_older_clients_follow(path, monkeypatch):
    with monkeypatch.context() as earlier:
        earlier.setattr(launcher, "build", lambda: "earlier")
        old = connect(path, create=True)
    with old:
        add(old, "a")
        assert names_at(path) == ["a"]
        upgraded = state(path)
        assert upgraded.build == launcher.build()
        monkeypatch.setattr(launcher, "build", lambda: "earlier")
        assert names(old) == ["a"]
        assert state(path) == upgraded


def test_it_stops_when_idle_but_not_while_a_client_is_connected(path, monkeypatch):
    monkeypatch.setenv("MATHKB_HOME", str(path.with_name("home")))
    monkeypatch.setenv("MATHKB_IDLE_SECONDS", "1")
    with connect(path, create=True):
        before = state(path)
        time.sleep(1.5)
        assert state(path) == before
    assert eventually(lambda: not StoreFolder(path).is_served())

    # It used its idle time to build the class archive. The next server uses that, and starts even if it is damaged.
    [archive] = path.with_name("home").rglob("*.jsa")
    assert names_at(path) == []
    if sys.platform == "linux":
        assert str(archive) in Path(f"/proc/{state(path).pid}/maps").read_text()
    embedded.stop(path)
    archive.chmod(0o600)
    with archive.open("r+b") as file:
        file.seek(2**20)
        file.write(bytes(2**22))
    assert names_at(path) == []


@linux_only
def test_a_write_that_finds_no_room_is_refused_and_loses_nothing(path, monkeypatch):
    import resource

    with connect(path, create=True) as connection:
        add(connection, "a")
        resource.prlimit(state(path).pid, resource.RLIMIT_FSIZE, (2**20, 2**20))
        monkeypatch.setattr("mathkb.store.embedded.folder._NEARLY_FULL_BYTES", float("inf"))
        with pytest.raises(StoreError, match=r"disk .* is full"):
            connection.writing(lambda run: run("CREATE (:Probe {name: 'b', data: $d})", {"d": os.urandom(2**22)}))
        embedded.stop(path)
        assert names(connection) == ["a"]


def test_only_the_owner_can_read_the_passwords(embedded_db):
    folder, secret = StoreFolder(embedded_db), state(embedded_db)
    assert stat.S_IMODE(folder.path.stat().st_mode) == 0o700
    assert stat.S_IMODE(folder.state_file.stat().st_mode) == 0o600
    assert secret.writer_password not in repr(secret) + folder.log_file.read_text()


@linux_only
def test_the_process_shows_no_password_and_listens_only_for_bolt_on_loopback(embedded_db):
    secret = state(embedded_db)
    process = Path("/proc", str(secret.pid))
    visible = (process / "cmdline").read_bytes() + (process / "environ").read_bytes()
    assert secret.writer_password.encode() not in visible
    assert secret.reader_password.encode() not in visible
    files = {os.path.realpath(descriptor).rpartition("/")[2] for descriptor in (process / "fd").iterdir()}
    sockets = [line.split() for table in (process / "net").glob("tcp*") for line in table.read_text().splitlines()[1:]]
    [listening] = [fields[1] for fields in sockets if fields[3] == "0A" and f"socket:[{fields[9]}]" in files]
    assert listening.endswith(f"0100007F:{secret.port:04X}")


def test_the_server_wants_its_password_and_the_printed_login_only_reads(embedded_db, tmp_path):
    def run(auth, cypher):
        with neo4j.GraphDatabase.driver(login.address, auth=auth) as driver, driver.session(database="kb") as session:
            session.run(cypher).data()

    with connect(embedded_db, create=False) as connection:
        login = connection.login()
        (tmp_path / "a.csv").write_text("a\n")
        for auth, cypher in [
            (None, "RETURN 1"),
            (("root", login.password), "RETURN 1"),
            ((login.user, login.password), "CREATE (:Probe {name: 'a'})"),
            ((login.user, login.password), f"LOAD CSV FROM '{(tmp_path / 'a.csv').as_uri()}' AS row RETURN row"),
        ]:
            with pytest.raises(neo4j.exceptions.Neo4jError):
                run(auth, cypher)
        assert names(connection) == []
