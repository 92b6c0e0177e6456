"""LaTeX sources, read with no TeX installed.

text → `tokens` → `expander` (macros, conditionals, counters) → `reader` (events) → `transcript` → Article

The other modules each hold the commands of one subject, and `document` puts them together.
"""

from mathkb.ingest.source import Source
from mathkb.model import Article


def read(source: Source) -> Article:
    from mathkb.ingest.latex import document  # `project` is imported to sort any folder, and must stay cheap

    return document.read(source)
