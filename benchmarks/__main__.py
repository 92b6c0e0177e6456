"""Prints Markdown tables of timings from one run: `python -m benchmarks SOURCES CATALOGUE PAGES`. Linux only."""

import argparse
import tempfile
from pathlib import Path

from benchmarks import memory, rates, writers

USUAL = ("latex", "html", "start-up", "growth")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("sources", type=Path, help="a folder of distinct LaTeX projects, each in a folder")
    parser.add_argument("catalogue", type=Path, help="their metadata file")
    parser.add_argument("pages", type=Path, help="a folder of distinct arXiv HTML pages")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take only every Nth project")
    parser.add_argument("--neo4j", help="a throwaway Neo4j to ingest into as well; it is EMPTIED")
    parser.add_argument("--only", nargs="*", choices=(*USUAL, "writers", "memory"), default=USUAL)
    given = parser.parse_args()
    projects = sorted(path for path in given.sources.iterdir() if path.is_dir())[:: given.every]
    pages = sorted(given.pages.glob("*.html"))
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        parts = {
            "writers": lambda: writers.compare(projects, given.neo4j),
            "latex": lambda: rates.latex(projects, given.catalogue, scratch, given.neo4j),
            "html": lambda: rates.html(pages, scratch),
            "start-up": lambda: rates.start_up(pages, scratch),
            "growth": lambda: rates.growth(scratch),
            "memory": lambda: (memory.of_server(projects[:25], scratch), memory.of_command(pages, scratch)),
        }
        for name in given.only:
            parts[name]()


main()
