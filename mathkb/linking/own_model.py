"""Where a user's own identifier model is kept, and its version. This is cheap to import."""

from pathlib import Path

from mathkb.support.digest import digest
from mathkb.support.home import home


def own_model_path() -> Path:
    return home() / "identifiers.json"


def own_model_version() -> str:
    """Empty if there is none."""
    path = own_model_path()
    return digest(path.read_bytes()) if path.is_file() else ""
