"""Libraries that only some installations have."""

from importlib import import_module
from types import ModuleType

from mathkb.errors import UsageError


def import_extra(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise UsageError(f"this needs {module.partition('.')[0]}; {how_to_install(extra)}") from error


def how_to_install(extra: str) -> str:
    return f"run `pip install '.[{extra}]'` in a clone of mathkb, or install its wheel or URL with that extra"
