"""The export command."""

from pathlib import Path
from typing import Annotated

import typer

from mathkb.cli.options import Db, Source, opened
from mathkb.cli.output import SafeOutput, note


def export(
    articles: Annotated[list[str] | None, typer.Argument(metavar="[ARTICLE...]", help="Default: all.")] = None,
    equation: Annotated[str | None, typer.Option(metavar="E", help="Only this equation and its ancestors.")] = None,
    concept: Annotated[str | None, typer.Option(metavar="QID|NAME", help="Only this concept's neighbourhood.")] = None,
    format: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="turtle, ntriples, jsonld, graphml, dot, quickstatements or labels. Default: by suffix, else turtle.",
        ),
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Default: standard output.")] = None,
    base: Annotated[str | None, typer.Option(metavar="IRI", help="What the IRIs of articles begin with.")] = None,
    source: Source = None,
    corrected: Annotated[bool, typer.Option("--corrected", help="Only the articles that you have corrected.")] = False,
    ontology: Annotated[bool, typer.Option("--ontology", help="Write the definitions of mathkb's terms.")] = False,
    db: Db = None,
) -> None:
    """Write the graph, or a part of it, as RDF or another format."""
    file = None if output == Path("-") else output
    if ontology:
        from mathkb.kb.exporting import export_ontology

        export_ontology(file or SafeOutput(), format)
    else:
        with opened(db) as kb:
            part = kb.subgraph(*articles or (), equation=equation, concept=concept, source=source, corrected=corrected)
            kb.export(file or SafeOutput(), part, format=format, base=base)
    if file:
        note(f"Wrote {file}.")
