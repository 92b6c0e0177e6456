"""Short papers to try mathkb on.

`PAPERS` holds four, each as LaTeX and as LaTeXML HTML, and `GOLD` their model-labelled gold graphs. `ORBITS` holds a
PDF, with its source, and the paper that its theorem rests on.
"""

from pathlib import Path

PAPERS = Path(__file__).parent / "papers"
GOLD = Path(__file__).parent / "gold.json"
ORBITS = Path(__file__).parent / "orbits"
