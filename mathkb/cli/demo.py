"""The demo command."""

import shlex
import time
from pathlib import Path

import click

from mathkb.cli.concepts import print_concept
from mathkb.cli.ingesting import summary
from mathkb.cli.lineage import print_tree
from mathkb.cli.options import opened
from mathkb.cli.output import note, say
from mathkb.errors import InputError
from mathkb.support.wording import plural

_OWN_STORE = "mathkb-demo"
_LAW = "Hooke's law"


@click.command()
@click.option("--db", default=_OWN_STORE, metavar="FOLDER|URI", help="A folder, or a Neo4j URI.")
def demo(db: str) -> None:
    """Build a small knowledge graph and show what it can answer."""
    from msgspec.structs import replace

    from mathkb.demo import GOLD, PAPERS
    from mathkb.ingest.labels import read_labels

    note("Reading four short papers …")
    began = time.monotonic()
    with opened(db, create=True) as kb:
        # In a store that is in use, a paper called `spring` may exist, and ours then gets another id.
        ids: dict[str, str] = {}
        report = kb.ingest(
            sorted(PAPERS.glob("*.html")),
            progress=lambda done: ids.update({Path(done.source).stem: done.article or ""}),
        )
        if report.failed:
            raise InputError(f"{report.failed[0].source}: {report.failed[0].message}")
        say(summary(report, time.monotonic() - began))
        paper = kb.paper(ids["spring"])
        gold = [replace(graph, article=ids[graph.article]) for graph in read_labels(GOLD)]
        key = paper.by_anchor[next(graph.key_equation or "" for graph in gold if graph.article == paper.id)]

        say(f"\nWhere does equation {key.name} of “{paper.article.title}” come from? As mathkb reads it:\n")
        print_tree(kb.ancestors(paper.id, key.anchor, source=paper.sources[0]), to_premises=True)
        say(f"\nWhere is {_LAW} used?\n")
        print_concept(kb.concept(_LAW))

        imported = kb.import_edges(gold, "demo")
        rdf = Path(f"{_OWN_STORE}.ttl")
        kb.export(rdf, kb.subgraph(*ids.values()))
        say(f"\nImported {plural(imported.edges, 'gold edge')} (model-labelled), and wrote the graph as RDF to {rdf}.")
    say(f"\nTry next:\n\n  export MATHKB_DB={shlex.quote(db) if '@' not in db else 'URI'}")
    for command in (
        f"show {paper.id} {key.number}",
        f'depends-on "{_LAW}"',
        "search --formula 'u_{tt} = c^2 u_{xx}'",
        "query 'MATCH (e:Equation {is_key: true}) RETURN e.article, e.latex'",
        "serve",
        "ingest YOUR_PAPERS/",
    ):
        say(f"  mathkb {command}")
