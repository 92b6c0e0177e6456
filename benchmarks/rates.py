"""Papers a second, against the usual Python parsers; start-up times; and how cost grows."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from bs4 import BeautifulSoup
from pylatexenc.latex2text import LatexNodes2Text

from benchmarks.inputs import distinct_pages, emptied, long_paper
from benchmarks.timing import command, median_seconds, row, seconds, table
from mathkb.demo import PAPERS


def latex(projects: Sequence[Path], catalogue: Path, scratch: Path, neo4j: str | None) -> None:
    def to_text(source: str) -> None:
        with suppress(Exception):  # it fails on some files, and the time until then counts
            LatexNodes2Text().latex_to_text(source)

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    texts = (file.read_text(errors="replace") for project in projects for file in project.rglob("*.tex"))
    baseline = sum(seconds(lambda text=text: to_text(text)) for text in texts)
    stores = {"embedded": str(scratch / "latex")} | ({"Neo4j": emptied(neo4j)} if neo4j else {})
    _rates(f"{len(projects)} LaTeX papers", "pylatexenc", baseline, [*projects, catalogue], stores)


def html(pages: Sequence[Path], scratch: Path) -> None:
    """The pages themselves, and then enough renamed copies for start-up not to count."""
    for some in (pages, distinct_pages(pages, 800, scratch / "copies")):
        texts = (page.read_text(encoding="utf-8") for page in some)
        baseline = sum(seconds(lambda text=text: BeautifulSoup(text, "html.parser")) for text in texts)
        stores = {"embedded": str(scratch / f"html-{len(some)}")}
        _rates(f"{len(some)} HTML pages", "BeautifulSoup", baseline, some, stores)


def _rates(title: str, parser: str, baseline: float, inputs: Sequence[Path], stores: dict[str, str]) -> None:
    """The baseline leaves out reading the files. The commands include start-up, a new embedded server's too."""
    table(title, "command", "seconds", "peak MB", "times the baseline's rate")
    row(f"baseline: {parser}, one core", f"{baseline:.1f}", "", "1")
    runs = {"`analyze`, one core": command("analyze", *inputs, "--jobs", 1, cores=1)}
    for server, db in stores.items():
        runs[f"`ingest`, two cores, {server}"] = command("ingest", *inputs, "--db", db, cores=2)
        runs[f"the same again, {server}"] = command("ingest", *inputs, "--db", db, cores=2)
        command("stop", "--db", db)
    for name, run in runs.items():
        row(name, f"{run.seconds:.1f}", f"{run.megabytes:.0f}", f"{baseline / run.seconds:.1f}")


def start_up(pages: Sequence[Path], scratch: Path) -> None:
    db = scratch / "small"
    typical = sorted(pages, key=lambda page: page.stat().st_size)[len(pages) // 2]
    command("ingest", PAPERS / "spring.html", "--db", db)
    ancestors = ("ancestors", "spring", "7", "--db", db)
    table("One command, from start to end", "command", "median seconds")
    row("`--help`", f"{median_seconds('--help'):.2f}")
    row("`analyze` of the median page", f"{median_seconds('analyze', typical):.2f}")
    row("`ingest --force` of it, store running", f"{median_seconds('ingest', typical, '--force', '--db', db):.2f}")
    row("`ancestors`, store running", f"{median_seconds(*ancestors):.2f}")
    cold = [(command("stop", "--db", db), command(*ancestors))[1].seconds for _ in range(3)]
    row("`ancestors`, store stopped", f"{sorted(cold)[1]:.2f}")
    command("stop", "--db", db)


def growth(scratch: Path) -> None:
    """Start-up is taken off, since it would flatter the ratio."""
    db, sizes = scratch / "long", (1, 500, 5000)
    papers = [long_paper(size, scratch / f"long{size}.tex") for size in sizes]
    command("ingest", long_paper(300, scratch / "warm-up.tex"), "--db", db)
    table("Ten times the equations in one paper, less start-up", "command", "500", "5,000", "ratio")
    for name, more in (("analyze", ()), ("ingest", ("--db", db))):
        fixed, short, long = (command(name, paper, *more).seconds for paper in papers)
        row(f"`{name}`", f"{short - fixed:.2f} s", f"{long - fixed:.2f} s", f"{(long - fixed) / (short - fixed):.1f}")
    command("stop", "--db", db)
