"""The server process: `python -m mathkb.store.embedded.server FOLDER BUILD`."""

import gc
import os
import secrets
import signal
import sys
import threading
import time
import traceback

from filelock import Timeout

from mathkb.store.embedded.folder import Identity, State, StoreFolder
from mathkb.store.embedded.launcher import CAUSE, FAILED

_TICK_SECONDS = 0.05
_IDLE_SECONDS = 300


def main(folder: StoreFolder, build: str) -> None:
    """Leaves by os._exit: the JVM's threads would keep the process alive, and its exit hooks touch the files."""
    os.umask(0o077)
    lock = folder.lock()
    try:
        os.chdir(folder.path)
        lock.acquire(timeout=0.25)  # a client that probes the lock holds it for an instant
        _serve(folder, build)
        os._exit(0)
    except Timeout:
        os._exit(0)  # another server was quicker
    except Exception as error:
        traceback.print_exc()
        print(CAUSE, *str(error).split(), flush=True)
    finally:
        os._exit(FAILED)


def _serve(folder: StoreFolder, build: str) -> None:
    identity = folder.identity()
    if identity is None:
        return
    threading.Thread(target=_exit_when_orphaned, args=(folder, identity), daemon=True).start()
    folder.state_file.unlink(missing_ok=True)
    folder.stop_file.unlink(missing_ok=True)
    os.truncate(folder.log_file, 0)
    idle_seconds = float(os.environ.get("MATHKB_IDLE_SECONDS") or _IDLE_SECONDS)

    sys.modules["numpy"] = None  # type: ignore[assignment]  # the engine would import it, and never use it
    from mathkb.store.embedded.engine import Engine

    writer_password, reader_password = secrets.token_hex(16), secrets.token_hex(16)
    engine = Engine(writer_password, reader_password)
    gc.freeze()  # JPype runs Python's collector after each of Java's
    signals: list[int] = []
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda number, _: signals.append(number))

    state = State(os.getpid(), engine.port, writer_password, reader_password, identity, build)
    archiver = threading.Thread(target=engine.class_archive.build)
    last_used = time.monotonic()
    while not signals and not folder.stop_file.exists() and time.monotonic() - last_used < idle_seconds:
        if folder.read_state() != state and folder.identity() == identity:
            folder.write_state(state)
        time.sleep(_TICK_SECONDS)
        if engine.was_used():
            last_used = time.monotonic()
        elif archiver.ident is None and time.monotonic() - last_used > idle_seconds / 10:
            archiver.start()
    if folder.identity() == identity:
        folder.state_file.unlink(missing_ok=True)
        engine.stop()
        if archiver.is_alive():
            archiver.join()


def _exit_when_orphaned(folder: StoreFolder, identity: Identity) -> None:
    """With its folder gone a server still acknowledges writes, and a clean stop would damage the next store there."""
    while folder.identity() == identity:
        time.sleep(_TICK_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main(StoreFolder(sys.argv[1]), sys.argv[2])
