"""Start, join and stop the server of a folder. Whichever process holds the folder's lock is its server."""

import importlib.util
import os
import subprocess
import sys
import threading
import time
import zlib
from functools import cache
from pathlib import Path

from mathkb.errors import StoreError
from mathkb.store.embedded.folder import State, StoreFolder, is_nearly_full
from mathkb.support.home import home

FAILED = 3  # the exit code of a server that could not start
CAUSE = "Cannot start:"  # opens the line of its log that says why
_START_SECONDS = 180  # recovery after a crash replays the log
_STOP_SECONDS = 60
_POLL_SECONDS = 0.02
_LAUNCHES = 3
_FOR_OTHER_JVMS = ("JAVA_TOOL_OPTIONS", "_JAVA_OPTIONS", "JDK_JAVA_OPTIONS")

_children: dict[Path, subprocess.Popen[bytes]] = {}
_launching = threading.Lock()


def attach(path: str | Path, *, create: bool, upgrade: bool = True) -> State:
    """The running server, started if need be. With `upgrade`, one that another version started is replaced."""
    folder = StoreFolder(path)
    deadline = time.monotonic() + _START_SECONDS
    launched: list[subprocess.Popen[bytes]] = []
    with folder.explaining_errors():
        folder.prepare(create=create)
        while time.monotonic() < deadline:
            if folder.is_served():
                state = folder.read_state()
                if state and (not upgrade or state.build == build()):
                    return state
                if state:
                    stop(folder.path)
                    upgrade = False
            elif not launched or launched[-1].poll() is not None:
                if launched and (launched[-1].returncode == FAILED or len(launched) == _LAUNCHES):
                    raise _failure(folder)
                folder.prepare(create=create)
                launched.append(_launch(folder))
            time.sleep(_POLL_SECONDS)
    raise StoreError(f"the server of {folder.path} does not come up; see {folder.log_file}, and try `mathkb stop`")


def start(path: str | Path, *, create: bool) -> bool:
    """Starts the folder's server without waiting for it. False if one is running."""
    folder = StoreFolder(path)
    with folder.explaining_errors():
        build()  # without an engine, no folder is made
        folder.prepare(create=create)
        return not folder.is_served() and _launch(folder) is not None


def stop(path: str | Path) -> bool:
    """Stop the folder's server and wait until it has gone. False if none was running."""
    folder = StoreFolder(path)
    deadline = time.monotonic() + _STOP_SECONDS
    child = _children.get(folder.path)
    was_running = False
    with folder.explaining_errors():
        while folder.is_served() or (child and child.poll() is None):
            if time.monotonic() > deadline:
                raise StoreError(f"the server of {folder.path} does not stop; end the process named in server.json")
            state = folder.read_state()
            if state and was_running and not folder.stop_file.exists():
                break  # another client has started the next server already
            if state:
                folder.stop_file.touch()
                was_running = True
            time.sleep(_POLL_SECONDS)
    return was_running


@cache
def build() -> str:
    """Changes with the server's code and with its engine."""
    engine = importlib.util.find_spec("arcadedb_embedded")
    if engine is None or engine.origin is None:
        raise StoreError(
            "the embedded store is not available on this platform or version of Python; use Neo4j: --db bolt://HOST:7687"
        )
    files = [*sorted(Path(__file__).parent.glob("*.py")), Path(engine.origin).with_name("_version.py")]
    return f"{zlib.crc32(b''.join(file.read_bytes() for file in files)):08x}"


def _launch(folder: StoreFolder) -> subprocess.Popen[bytes]:
    environment = {
        **{name: value for name, value in os.environ.items() if name not in _FOR_OTHER_JVMS},
        "MATHKB_HOME": str(home().absolute()),  # the server works in another directory
        "PYTHONPATH": os.pathsep.join(filter(None, sys.path)),
    }
    if sys.platform == "linux":
        environment["LC_ALL"] = "C.UTF-8"  # the JVM reads file names in the locale's encoding
    with _launching:
        child = _children.get(folder.path)
        if child is None or child.poll() is not None:
            with folder.log_file.open("ab") as log:
                child = _children[folder.path] = subprocess.Popen(
                    [sys.executable, "-P", "-m", "mathkb.store.embedded.server", str(folder.path), build()],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    env=environment,
                    start_new_session=True,  # it outlives this command, and its Ctrl-C
                    creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
                )
        return child


def _failure(folder: StoreFolder) -> StoreError:
    if is_nearly_full(folder.path):
        return StoreError(f"the disk of {folder.path} is full; free some space and run the command again")
    lines = folder.log_file.read_text(encoding="utf-8", errors="replace").strip().splitlines()
    causes = [line.removeprefix(CAUSE) for line in lines if line.startswith(CAUSE)] or lines
    cause = causes[-1][:300].strip(" .") if causes else "it was killed"
    return StoreError(f"the store at {folder.path} did not start: {cause}; see {folder.log_file}")
