"""The export command."""

from pathlib import Path

import click

from mathkb.cli.options import PATH, db_option, opened, source_option
from mathkb.cli.output import SafeOutput, note


@click.command()
@click.argument("articles", nargs=-1, metavar="[ARTICLE...]", help="Default: all.")
@click.option("--equation", metavar="E", help="Only this equation and its ancestors.")
@click.option("--concept", metavar="QID|NAME", help="Only this concept's neighbourhood.")
@click.option(
    "--format",
    metavar="NAME",
    help="turtle, ntriples, jsonld, graphml, dot, quickstatements or labels. Default: by suffix, else turtle.",
)
@click.option("--output", "-o", type=PATH, help="Default: standard output.")
@click.option("--base", metavar="IRI", help="What the IRIs of articles begin with.")
@source_option
@click.option("--corrected", is_flag=True, help="Only the articles that you have corrected.")
@click.option("--ontology", is_flag=True, help="Write the definitions of mathkb's terms.")
@db_option
def export(
    articles: tuple[str, ...],
    equation: str | None,
    concept: str | None,
    format: str | None,
    output: Path | None,
    base: str | None,
    source: str | None,
    corrected: bool,
    ontology: bool,
    db: str | None,
) -> None:
    """Write the graph, or a part of it, as RDF or another format."""
    file = None if output == Path("-") else output
    if ontology:
        from mathkb.kb.exporting import export_ontology

        export_ontology(file or SafeOutput(), format)
    else:
        with opened(db) as kb:
            part = kb.subgraph(*articles, equation=equation, concept=concept, source=source, corrected=corrected)
            kb.export(file or SafeOutput(), part, format=format, base=base)
    if file:
        note(f"Wrote {file}.")
