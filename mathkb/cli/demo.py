"""The demo command."""

import shlex
import time
from pathlib import Path

import click

from mathkb.cli.articles import print_symbols
from mathkb.cli.ingesting import summary
from mathkb.cli.lineage import print_tree
from mathkb.cli.options import opened
from mathkb.cli.output import note, say
from mathkb.errors import InputError
from mathkb.support.wording import plural

_OWN_STORE = "mathkb-demo"
_THEOREM = "Theorem 1"


@click.command()
@click.option("--db", default=_OWN_STORE, metavar="FOLDER|URI", help="A folder, or a Neo4j URI.")
def demo(db: str) -> None:
    """Build a small knowledge graph and show what it can answer."""
    from msgspec.structs import replace

    from mathkb.demo import GOLD, ORBITS, PAPERS
    from mathkb.ingest.labels import read_labels

    papers = [ORBITS / "kepler.pdf", ORBITS / "areas.tex", *sorted(PAPERS.glob("*.html"))]
    note(f"Reading {', '.join(paper.name for paper in papers)} …")
    began = time.monotonic()
    with opened(db, create=True) as kb:
        # In a store that is in use, a paper called `spring` may exist, and ours then gets another id.
        ids: dict[str, str] = {}
        report = kb.ingest(papers, progress=lambda done: ids.update({Path(done.source).stem: done.article or ""}))
        if report.failed:
            raise InputError(f"{report.failed[0].source}: {report.failed[0].message}")
        say(summary(report, time.monotonic() - began))

        say(f"\nWhat does {_THEOREM} of kepler.pdf rest on? Each step has its score and its evidence.\n")
        print_tree(kb.ancestors(ids["kepler"], _THEOREM), to_premises=True)
        say("\nWhat does each of its symbols mean, and which Wikidata item is it?\n")
        theorem = kb.in_context(ids["kepler"], _THEOREM)
        print_symbols(theorem.symbols, theorem.result)

        imported = kb.import_edges([replace(graph, article=ids[graph.article]) for graph in read_labels(GOLD)], "demo")
        rdf = Path(f"{_OWN_STORE}.ttl")
        kb.export(rdf, kb.subgraph(*ids.values()))
        say(f"\nImported {plural(imported.edges, 'gold edge')} (model-labelled), and wrote the graph as RDF to {rdf}.")
    say(f"\nTry next:\n\n  export MATHKB_DB={shlex.quote(db) if '@' not in db else 'URI'}")
    for command in (
        f'descendants {ids["areas"]} "Lemma 1"',
        f"show {ids['spring']} 7",
        """depends-on "Hooke's law\"""",
        "search --formula 'u_{tt} = c^2 u_{xx}'",
        "query 'MATCH (e:Equation {is_key: true}) RETURN e.article, e.latex'",
        "serve",
        "ingest YOUR_PAPERS/",
    ):
        say(f"  mathkb {command}")
