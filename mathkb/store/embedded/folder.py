"""A store's folder, and the files in it through which its server and its clients find each other."""

import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from mathkb.errors import StoreError
from mathkb.support.files import replacing

DATABASE = "kb"
WRITER = "root"
READER = "reader"

_MARKER = "mathkb-store"
_LITTER = {".DS_Store", ".gitkeep", ".gitignore", "Thumbs.db", "desktop.ini", "lost+found", "write.lock"}

_NEARLY_FULL_BYTES = 16 * 2**20

Identity = tuple[str, int, int]


class State(msgspec.Struct, frozen=True):
    """How to reach a running server. Every version of mathkb reads this, so a new field needs a default."""

    pid: int
    port: int
    writer_password: str
    reader_password: str
    identity: Identity
    build: str

    def __repr__(self) -> str:
        return f"State(pid={self.pid}, port={self.port})"


class StoreFolder:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(os.path.realpath(Path(path).expanduser()))
        self.state_file = self.path / "server.json"
        self.lock_file = self.path / "server.lock"  # held by the server for as long as it lives
        self.stop_file = self.path / "server.stop"
        self.log_file = self.path / "server.log"

    def prepare(self, *, create: bool) -> None:
        """Check that this is a store, or make it one, and close it to other users."""
        if self.path.is_file():
            raise StoreError(f"{self.path} is a file, but a store is a folder; choose another with --db")
        names = {entry.name for entry in self.path.iterdir()} if self.path.is_dir() else set()
        if _MARKER not in names:
            if not create:
                raise StoreError(
                    f"there is no store at {self.path}; run `mathkb ingest` or `mathkb demo`, or name one with --db"
                )
            if names - _LITTER:
                raise StoreError(f"{self.path} holds other files and is no store; give --db a new or empty folder")
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        mode = self.path.stat().st_mode
        if not (mode & stat.S_IWUSR and os.access(self.path, os.W_OK)):
            raise StoreError(f"{self.path} is read-only; make it writable, or copy it to a place that is")
        if mode & 0o077:
            self.path.chmod(0o700)
        if _MARKER not in names:
            (self.path / _MARKER).write_text("This folder is a mathkb store. Run `mathkb stop` before you copy it.\n")
            if ".gitignore" not in names:
                (self.path / ".gitignore").write_text("*\n")

    def lock(self) -> FileLock:
        return FileLock(self.lock_file, mode=0o600)

    def turn_to_write(self) -> AbstractContextManager[object]:
        """Writers queue here, in any process or thread, since the engine would let them abort each other."""
        with self.explaining_errors():
            return FileLock(self.path / "write.lock", mode=0o600).acquire(poll_interval=0.005)

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(
                f"cannot use {self.path} as a store: {error.strerror or error}; put that right, or change --db"
            ) from error

    def is_served(self) -> bool:
        if not self.lock_file.exists():
            return False
        try:
            with self.lock().acquire(timeout=0):
                return False
        except Timeout:
            return True

    def identity(self) -> Identity | None:
        """Changes when the folder is deleted, emptied, moved or copied. An open file's inode is never reused."""
        try:
            found = self.lock_file.stat()
        except OSError:
            return None
        return self.path.as_uri(), found.st_dev, found.st_ino

    def read_state(self) -> State | None:
        """The state, unless it is missing, damaged or was written for another folder."""
        with suppress(OSError, ValueError):
            state = msgspec.json.decode(self.state_file.read_bytes(), type=State)
            if state.identity == self.identity():
                return state
        return None

    def write_state(self, state: State) -> None:
        with replacing(self.state_file, private=True) as scratch:
            scratch.write_bytes(msgspec.json.encode(state))


def is_nearly_full(path: Path) -> bool:
    return path.is_dir() and shutil.disk_usage(path).free < _NEARLY_FULL_BYTES
