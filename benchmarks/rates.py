"""Papers a second, against BeautifulSoup; start-up times; and how cost grows."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from benchmarks.inputs import distinct_pages, long_paper
from benchmarks.timing import baseline, command, median_seconds, row, seconds, table
from mathkb import MathKBError
from mathkb.demo import PAPERS
from mathkb.ingest import Source, find_sources, read
from mathkb.pipeline.stages import Pipeline


def throughput(pages: Sequence[Path], count: int, scratch: Path, neo4j: str | None) -> None:
    many = distinct_pages(pages, count, scratch / "many")
    few = distinct_pages(pages, count // 10, scratch / "few")
    table("Throughput, start-up included", "command", "papers", "seconds", "peak MB", "times the baseline's rate")
    for papers in (few, many):
        folder, parse = papers[0].parent, baseline(papers)
        row("baseline: BeautifulSoup, one core", len(papers), f"{parse:.1f}", "", "1")
        runs = {"`analyze`, one core": command("analyze", folder, "--jobs", 1, cores=1)}
        stores = {"embedded": scratch / f"store-{len(papers)}"} | ({"Neo4j": neo4j} if neo4j and papers is many else {})
        for server, db in stores.items():
            runs[f"`ingest`, two cores, {server}"] = command("ingest", folder, "--db", db, cores=2)
            runs[f"the same again, {server}"] = command("ingest", folder, "--db", db, cores=2)
            command("stop", "--db", db)
        for name, run in runs.items():
            row(name, len(papers), f"{run.seconds:.1f}", f"{run.megabytes:.0f}", f"{parse / run.seconds:.1f}")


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


def formats(folders: Sequence[Path]) -> None:
    pipeline = Pipeline()
    pipeline.run(next(source for source in find_sources([PAPERS]) if isinstance(source, Source)))
    costs: dict[str, list[tuple[float, float, int]]] = defaultdict(list)
    for source in (found for found in find_sources(folders) if isinstance(found, Source)):
        articles = []
        try:
            reading = seconds(lambda source=source, articles=articles: articles.append(read(source)))
        except MathKBError:
            continue
        analysing = seconds(lambda articles=articles: pipeline.analyze(articles[0]))
        costs[articles[0].format].append((reading, analysing, len(articles[0].equations)))
    table("Each format, in Python; medians", "format", "papers", "equations", "read, ms", "edges and links, ms")
    for name, papers in sorted(costs.items()):
        reading, analysing, equations = (sorted(column)[len(column) // 2] for column in zip(*papers, strict=True))
        row(name, len(papers), equations, f"{1000 * reading:.0f}", f"{1000 * analysing:.0f}")
