"""`mathkb study`: the studies of explainable classification, on the user's papers."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mathkb.cli.classify import level_option, seed_option
from mathkb.cli.corpora import Corpus, inputs_argument
from mathkb.cli.options import PATH, db_option, jobs_option, json_option
from mathkb.cli.output import fail, note, print_json, print_rows, say, warn
from mathkb.errors import InputError
from mathkb.support.extras import how_to_install

if TYPE_CHECKING:
    from mathkb.studies import Result

_NAMES = (
    "category-correspondence, identifier-distributions, identifier-enrichment, category-concepts, text-linking, "
    "formula-concepts, explainability or identifier-namespaces; several with commas; or all."
)


@click.command()
@click.argument("names", metavar="NAME", help=_NAMES)
@inputs_argument
@click.option(
    "--output",
    "-o",
    type=PATH,
    default=Path("mathkb-studies"),
    metavar="FOLDER",
    help="For the CSV files, plots and report.html.",
)
@level_option
@click.option("--classes", default="", metavar="LIST", help="Only these classes, with commas.")
@click.option("--matrix", type=PATH, metavar="FILE", help="Correspondence: MSC × arXiv counts.")
@click.option("--names", "name_table", type=PATH, metavar="FILE", help="Enrichment: a table of symbol, name and count.")
@click.option("--concepts", type=PATH, metavar="FILE", help="Category concepts: a table of category and concept.")
@click.option("--labels", type=PATH, metavar="FOLDER", help="Text linking: labelled phrases.")
@click.option("--titles", type=PATH, metavar="FILE", help="Text linking: Wikipedia's titles.")
@click.option("--backend", default="", metavar="LIST", help="Text linking: also pywikibot or sparql, live.")
@click.option("--contact", help="Your e-mail address or URL, for a live back end.")
@click.option("--symbol", default="t", metavar="TEX", help="Distributions: the symbol to plot.")
@click.option("--name", default="time", metavar="NAME", help="Distributions: the name to plot.")
@click.option("--encoding", default="tfidf", metavar="LIST", help="Explainability: tfidf, doc2vec.")
@click.option("--learner", default="logistic,svc", metavar="LIST", help="Explainability: logistic, svc, blend.")
@click.option("--method", default="exact", metavar="LIST", help="Explainability: exact, lime, shap.")
@seed_option
@json_option
@db_option
@jobs_option
def study(
    names: str,
    inputs: tuple[str, ...],
    output: Path,
    level: str,
    classes: str,
    matrix: Path | None,
    name_table: Path | None,
    concepts: Path | None,
    labels: Path | None,
    titles: Path | None,
    backend: str,
    contact: str | None,
    symbol: str,
    name: str,
    encoding: str,
    learner: str,
    method: str,
    seed: int,
    as_json: bool,
    db: str | None,
    jobs: int | None,
) -> None:
    """Run a study on papers, records or the store. It prints its tables, and joins the report in the output folder."""
    from mathkb import studies
    from mathkb.classify import Settings

    chosen = studies.named(names)
    options = studies.Options(
        level=Settings.checked(level=level).level,
        classes=_listed(classes),
        matrix=matrix,
        names=name_table,
        concepts=concepts,
        labels=labels,
        titles=titles,
        backends=_listed(backend),
        contact=contact,
        symbol=symbol,
        name=name,
        encodings=_listed(encoding),
        learners=_listed(learner),
        methods=_listed(method),
        seed=seed,
    )
    if not (plots := find_spec("matplotlib") is not None):
        warn(f"there will be no plots, which need matplotlib; {how_to_install('plots')}")
    matrix_alone = matrix and chosen == ["category-correspondence"] and not inputs and db is None
    results = []
    with Corpus(inputs, db, jobs) as corpus:
        material = studies.Material(None if matrix_alone else corpus.merged, options)
        for one in chosen:
            try:
                results.append(studies.run(one, material))
            except InputError as error:
                fail(f"{one}: {error}")
                continue
            page = studies.write(results[-1], output, plots=plots)
            if not as_json:
                _show(results[-1])
        if as_json:
            tables = ((result.name, table) for result in results for table in result.findings.tables if table.headline)
            print_json([{"study": one, "table": table.name, **row} for one, table in tables for row in table.rows])
        if results:
            note(f"The report is {page}, with the CSV files and plots in the folders beside it.")
    if len(results) < len(chosen):
        sys.exit(1)


def _listed(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.replace(",", " ").split()))


def _show(result: "Result") -> None:
    say("\n".join([result.title, *result.findings.notes, ""]))
    for table in result.findings.tables:
        if table.headline:
            say(table.title)
            print_rows(table.rows)
            say()
    say(f"Published: {result.published}\n")
