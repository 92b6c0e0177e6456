"""`mathkb study`: the studies of explainable classification, on the user's papers."""

from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkb.cli.classify import Level, Seed
from mathkb.cli.corpora import Corpus, Inputs
from mathkb.cli.options import Db, Jobs, Json
from mathkb.cli.output import fail, note, print_json, print_rows, say, warn
from mathkb.errors import InputError
from mathkb.support.extras import how_to_install

if TYPE_CHECKING:
    from mathkb.studies import Result

_NAMES = (
    "category-correspondence, identifier-distributions, identifier-enrichment, category-concepts, text-linking, "
    "formula-concepts, explainability or identifier-namespaces; several with commas; or all."
)


def study(
    names: Annotated[str, typer.Argument(metavar="NAME", help=_NAMES)],
    inputs: Inputs = None,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="For the CSV files, plots and report.html.")
    ] = Path("mathkb-studies"),
    level: Level = "archive",
    classes: Annotated[str, typer.Option(metavar="LIST", help="Only these classes, with commas.")] = "",
    matrix: Annotated[Path | None, typer.Option(metavar="FILE", help="Correspondence: MSC × arXiv counts.")] = None,
    name_table: Annotated[
        Path | None, typer.Option("--names", metavar="FILE", help="Enrichment: a table of symbol, name and count.")
    ] = None,
    concepts: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Category concepts: a table of category and concept.")
    ] = None,
    labels: Annotated[Path | None, typer.Option(metavar="FOLDER", help="Text linking: labelled phrases.")] = None,
    titles: Annotated[Path | None, typer.Option(metavar="FILE", help="Text linking: Wikipedia's titles.")] = None,
    backend: Annotated[str, typer.Option(metavar="LIST", help="Text linking: also pywikibot or sparql, live.")] = "",
    contact: Annotated[str | None, typer.Option(help="Your e-mail address or URL, for a live back end.")] = None,
    symbol: Annotated[str, typer.Option(metavar="TEX", help="Distributions: the symbol to plot.")] = "t",
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Distributions: the name to plot.")] = "time",
    encoding: Annotated[str, typer.Option(metavar="LIST", help="Explainability: tfidf, doc2vec.")] = "tfidf",
    learner: Annotated[
        str, typer.Option(metavar="LIST", help="Explainability: logistic, svc, blend.")
    ] = "logistic,svc",
    method: Annotated[str, typer.Option(metavar="LIST", help="Explainability: exact, lime, shap.")] = "exact",
    seed: Seed = 0,
    as_json: Json = False,
    db: Db = None,
    jobs: Jobs = None,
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
        raise typer.Exit(1)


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
