"""Runs ArcadeDB inside this process. No other module calls Java."""

import json
import os
import re
from pathlib import Path

import arcadedb_embedded
import jpype  # type: ignore[import-untyped]

from mathkb.store.embedded.class_archive import ClassArchive
from mathkb.store.embedded.folder import DATABASE, READER

_JVM_LAYOUT = [
    "-XX:+UseSerialGC",
    "-XX:+UseCompactObjectHeaders",
    "--add-modules=jdk.incubator.vector",
    "-XX:-UsePerfData",
]
_JVM_OPTIONS = [
    *_JVM_LAYOUT,
    "-XX:+ExitOnOutOfMemoryError",  # a client then starts a sound server, which recovers from the log
    "-Darcadedb.txWalFlush=1",  # the default does not flush at commit
    "-Darcadedb.command.timeout=600000",
    "-Darcadedb.bolt.maxMessageSize=268435456",
    "-Darcadedb.opencypher.loadCsv.allowFileUrls=false",
    "-Darcadedb.opencypher.loadCsv.allowRemoteUrls=false",
    "-Darcadedb.polyglotEngineEnabled=false",
    "-Darcadedb.serverMetrics=false",
    "-Darcadedb.server.saltIterations=1000",  # 128 random bits need no stretching
]
_LARGE_STORE_BYTES = 500 << 20


class Engine:
    """Serves the working directory, on a port that the system picks."""

    def __init__(self, writer_password: str, reader_password: str) -> None:
        heap = os.environ.get("MATHKB_HEAP", "").strip().lower().removesuffix("b") or "2g"
        if not re.fullmatch(r"\d+[mg]", heap):
            raise ValueError("MATHKB_HEAP must be a size such as 4g or 800m")
        _reset_logins()
        self.class_archive = ClassArchive(_JVM_LAYOUT)
        self._server = arcadedb_embedded.ArcadeDBServer(
            ".",
            root_password=writer_password,
            config={
                "host": "127.0.0.1",
                "http_port": 0,
                "bolt_port": 0,
                "mode": "development",  # "production" hides Cypher errors from the client
                "server_plugins": "Bolt:com.arcadedb.bolt.BoltProtocolPlugin",
                "server_defaultDatabases": f"{DATABASE}[{READER}:{reader_password}:reader]",
            },
            jvm_kwargs={
                "heap_size": heap,
                "jvm_args": [*_JVM_OPTIONS, *_compiler_options(), *self.class_archive.options()],
            },
        )
        self._server.start()
        java = self._server._java_server  # the Python wrapper, whose version is pinned, has no getter
        java.getHttpServer().stopService()  # it cannot be kept from starting, and nothing uses it
        bolt = next(plugin for plugin in java.getPlugins() if plugin.getName() == "Neo4j-Bolt")
        self.port = int(bolt.getPort())
        self._threads = jpype.JClass("java.lang.management.ManagementFactory").getThreadMXBean()
        self._started_threads = 0

    def was_used(self) -> bool:
        """Whether a client is connected, or has come and gone since the last call. Each client has a thread."""
        before, self._started_threads = self._started_threads, int(self._threads.getTotalStartedThreadCount())
        if self._started_threads != before:
            return True
        thread, client = jpype.JClass("java.lang.Thread"), jpype.JClass("com.arcadedb.bolt.BoltNetworkExecutor")
        running = thread[self._threads.getThreadCount()]
        return any(isinstance(one, client) for one in running[: thread.enumerate(running)])

    def stop(self) -> None:
        self._server.stop()


def _compiler_options() -> list[str]:
    """Turns the optimising compiler off for a small store: it halves a scan, but slows a first ingest by a sixth."""
    size = sum(path.stat().st_size for path in Path("databases", DATABASE).glob("*") if path.is_file())
    return [] if size > _LARGE_STORE_BYTES else ["-XX:TieredStopAtLevel=1"]


def _reset_logins() -> None:
    """Writes the rights of the writer and the reader, and forgets the last server's passwords."""

    def group(database: list[str], records: list[str]) -> dict[str, object]:
        return {"resultSetLimit": -1, "readTimeout": -1, "access": database, "types": {"*": {"access": records}}}

    groups = {
        "admin": group(
            ["updateSecurity", "updateSchema", "updateDatabaseSettings"],
            ["createRecord", "readRecord", "updateRecord", "deleteRecord"],
        ),
        "reader": group([], ["readRecord"]),
        "*": group([], []),
    }
    config = Path("config")
    config.mkdir(exist_ok=True)
    (config / "server-groups.json").write_text(json.dumps({"version": 2, "databases": {"*": {"groups": groups}}}))
    (config / "server-users.jsonl").unlink(missing_ok=True)
