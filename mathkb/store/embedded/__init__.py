"""The embedded store: an ArcadeDB child process that serves one folder over Bolt, started on demand."""

from mathkb.store.embedded.launcher import attach, start, stop

__all__ = ["attach", "start", "stop"]
