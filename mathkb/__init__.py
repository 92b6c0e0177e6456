"""A knowledge graph of equations, symbols and derivations, built from papers and linked to Wikidata."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from mathkb.errors import MathKBError
    from mathkb.kb import KnowledgeBase
    from mathkb.pipeline.analyze import analyze, analyze_all

__all__ = ["KnowledgeBase", "MathKBError", "analyze", "analyze_all"]
__version__ = "0.2.0"

_HOMES = {
    "KnowledgeBase": "kb",
    "MathKBError": "errors",
    "analyze": "pipeline.analyze",
    "analyze_all": "pipeline.analyze",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Imported on first use, so that `mathkb --help` and the store's server process start quickly."""
        if name not in _HOMES:
            raise AttributeError(f"module 'mathkb' has no attribute {name!r}")
        return getattr(import_module(f"mathkb.{_HOMES[name]}"), name)
