"""What adding one paper costs in a large library, beside an empty one: `python -m benchmarks.joins PAPERS`."""

import argparse
import random
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from benchmarks.inputs import article_id, long_paper
from benchmarks.timing import row, seconds, table
from mathkb import KnowledgeBase
from mathkb.ingest import read_file
from mathkb.kb.stored import load_articles
from mathkb.kb.writing import saving
from mathkb.model import Article, BibEntry
from mathkb.model.entry import Entry, StoredArticle
from mathkb.store.embedded import stop
from mathkb.support.batches import batches

_PROBES, _ROUNDS = 8, 3
_REAL_ENTRIES, _HELD_ENTRIES = 8, 4


def fillers(template: Entry, real: list[BibEntry], start: int, size: int) -> Iterator[Entry]:
    """Small papers that cite the real papers' references, so that some works are cited by thousands, and each other."""
    chance = random.Random(start)
    for number in range(start, size):
        earlier = (chance.randrange(size) for _ in range(_HELD_ENTRIES))
        cited = [*chance.sample(real, _REAL_ENTRIES), *(BibEntry("", "", "", arxiv=article_id(n)) for n in earlier)]
        entries = tuple(replace(entry, key=f"k{at}") for at, entry in enumerate(cited))
        names = {"id": article_id(number), "title": f"Paper {number}", "source": f"filler {number}"}
        yield replace(template.with_article(**names, checksum=str(number), bibliography=entries), file=str(number))


def fill(kb: KnowledgeBase, papers: list[Path], probes: list[Article], size: int, scratch: Path) -> None:
    ids = kb.ingest([*papers, long_paper(2, scratch / "template.tex")], jobs=1).articles
    stored = load_articles(kb.store, ids)
    probed = {name for probe in probes for name in (probe.id, probe.title.casefold())}
    entries = (entry for one in stored.values() for entry in one.entry.article.bibliography)
    real = [entry for entry in entries if probed.isdisjoint((entry.arxiv, (entry.title or "").casefold()))]
    for batch in batches(fillers(stored["template"].entry, real, len(kb), size), 200):
        kb.store.write(partial(saving.save, changes=[(StoredArticle(entry), []) for entry in batch]))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.joins", description=__doc__)
    parser.add_argument("papers", type=Path, help="a folder of papers that cite each other, a file or folder each")
    parser.add_argument("--library", type=int, default=20_000, help="how many articles the large store holds")
    parser.add_argument("--db", help="the large store, which is kept; default: a scratch folder")
    given = parser.parse_args()
    papers = sorted(given.papers.iterdir())
    probes = {path: read_file(path) for path in papers[1 :: len(papers) // _PROBES]}
    with tempfile.TemporaryDirectory() as folder:
        places = [Path(folder, "empty"), given.db or Path(folder, "large")]
        try:
            with KnowledgeBase(places[0]) as empty, KnowledgeBase(places[1]) as large:
                others = [path for path in papers if path not in probes]
                fill(large, others, list(probes.values()), given.library, Path(folder))
                compare(empty, large, probes)
        finally:
            for place in places:
                stop(Path(place))


def compare(empty: KnowledgeBase, large: KnowledgeBase, probes: dict[Path, Article]) -> None:
    """Each paper is added to each store in turn and removed again. Its quickest round counts."""
    table("Adding one paper", "paper", "empty, s", f"{len(large):,} articles, s", "ratio")
    ratios = []
    for path, article in probes.items():
        times: list[list[float]] = [[], []]
        for _ in range(_ROUNDS):
            for kb, own in zip((empty, large), times, strict=True):
                own.append(seconds(partial(kb.ingest, path, jobs=1)))
                kb.remove(article.id, forget=True)
        ratios.append(min(times[1]) / min(times[0]))
        row(article.id, *(f"{min(own):.2f}" for own in times), f"{ratios[-1]:.2f}")
    row("median", "", "", f"{statistics.median(ratios):.2f}")


if __name__ == "__main__":
    main()
