"""Where mathkb keeps things: the default store, and the user's vocabulary and caches."""

import os
from pathlib import Path


def default_db() -> str:
    return os.environ.get("MATHKB_DB") or "mathkb-data"


def home() -> Path:
    from platformdirs import user_data_path

    return Path(os.environ.get("MATHKB_HOME") or user_data_path("mathkb", appauthor=False)).expanduser()
