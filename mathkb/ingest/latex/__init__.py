"""LaTeX sources, read with no TeX installed.

text → `tokens` → `expander` (macros, conditionals, counters) → `reader` (events) → `transcript` → Article

The other modules each hold the commands of one subject, and `document` puts them together.

Anchors follow LaTeXML's ids. S2.E3 is the equation with its counter at 3 in section 2 (S0 before the first section, A1
in the first appendix), S1.Ex2 the second with no number or only a tag, S2.E4.1 the first of the subequations S2.E4,
S3.EGx1 the first alignment where the last section is 3, and S2.Thmlem3 the statement with the counter `lem` at 3.
"""

from mathkb.ingest.source import Source
from mathkb.model import Article


def read(source: Source) -> Article:
    from mathkb.ingest.latex import document  # `project` is imported to sort any folder, and must stay cheap

    return document.read(source)
