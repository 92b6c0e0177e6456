"""Commands that read papers and labels."""

import sys
import time
from collections.abc import Sized
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from mathkb.cli.interrupts import interruptible
from mathkb.cli.options import (
    PATH,
    article_argument,
    db_option,
    extractor_option,
    jobs_option,
    json_option,
    key_values,
    opened,
    parameters_option,
    timeout_option,
)
from mathkb.cli.output import fail, note, print_json, print_rows, say, warn
from mathkb.cli.wikidata import lemmatise_option, ngram_option, titles_option
from mathkb.errors import UsageError
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.kb.records import ImportReport, IngestReport, Outcome, Progress


_papers_argument = partial(
    click.argument,
    "inputs",
    nargs=-1,
    metavar="PATH|ARXIV_ID...",
    help="Files, folders, archives, metadata files, arXiv ids, or - for standard input.",
)

back_end_option = click.option(
    "--phrases",
    default="vocabulary",
    metavar="NAME",
    help="How phrases are linked: vocabulary, titles, pywikibot or sparql.",
)

scheduler_option = click.option(
    "--scheduler", metavar="URL", help="Analyse on this Dask cluster, such as tcp://HOST:8786, in place of --jobs."
)

_KEPT = "the finished papers are kept, so run the same command again to go on"
_WARNINGS_PER_PAPER = 3
_NO_BIBLIOGRAPHY = "the bibliography was left out: the paper's folder"
_NAMES_PER_LINE = 8


@click.command()
@_papers_argument()
@click.option("--references-of", metavar="ARTICLE", help="Fetch the arXiv papers that its results rest on.")
@click.option(
    "--limit",
    type=click.IntRange(min=1),
    default=10,
    metavar="N",
    help="With --references-of, fetch at most this many.",
)
@extractor_option
@parameters_option
@back_end_option
@ngram_option
@lemmatise_option
@titles_option
@jobs_option
@scheduler_option
@timeout_option
@click.option("--force", is_flag=True, help="Replace even an unchanged, newer, richer or fuller article.")
@db_option
@json_option
@interruptible(_KEPT)
def ingest(
    inputs: tuple[str, ...],
    references_of: str | None,
    limit: int,
    extractor: str | None,
    option: tuple[str, ...],
    phrases: str,
    ngram: int,
    lemmatise: bool,
    titles: Path | None,
    jobs: int | None,
    scheduler: str | None,
    timeout: float | None,
    force: bool,
    db: str | None,
    as_json: bool,
) -> None:
    """Read papers into the store.

    An extractor that you name stays with these papers until you name another.
    """
    from mathkb.linking.phrases.options import phrase_options
    from mathkb.pipeline.analyze import set_up

    if bool(inputs) == (references_of is not None):
        raise UsageError("give either papers to read or --references-of ARTICLE")
    began, options = time.monotonic(), key_values(option)
    linker = phrase_options(phrases, ngram, lemmatise, titles=titles)
    _, workers = set_up(extractor or "default", options, linker, jobs, timeout, scheduler)
    workers.check()  # a wrong call must not leave an empty store behind
    inputs = inputs or tuple(_references_to_fetch(db, references_of or "", limit))
    outcomes: list[Outcome] | None = [] if as_json else None
    with opened(db, create=True, meanwhile=workers.prepare) as kb:
        report = kb.ingest(
            inputs,
            extractor=extractor,
            options=options,
            phrases=linker,
            jobs=jobs,
            timeout=timeout,
            scheduler=scheduler,
            force=force,
            progress=_telling(outcomes),
        )
    if outcomes is not None:
        print_rows(outcomes, as_json=True)
    else:
        say(summary(report, time.monotonic() - began))
    sys.exit(1 if report.failed else 0)


@click.command()
@_papers_argument(required=True)
@extractor_option
@parameters_option
@back_end_option
@ngram_option
@lemmatise_option
@titles_option
@jobs_option
@timeout_option
@interruptible()
def analyze(
    inputs: tuple[str, ...],
    extractor: str | None,
    option: tuple[str, ...],
    phrases: str,
    ngram: int,
    lemmatise: bool,
    titles: Path | None,
    jobs: int | None,
    timeout: float | None,
) -> None:
    """Print each paper's edges and links as a JSON line, with no store."""
    from mathkb.ingest import Failure
    from mathkb.linking.phrases.options import phrase_options
    from mathkb.pipeline.analyze import analyze_all
    from mathkb.pipeline.json_form import as_record

    linker = phrase_options(phrases, ngram, lemmatise, titles=titles)
    failed = False
    for result in analyze_all(
        inputs, extractor=extractor or "default", options=key_values(option), phrases=linker, jobs=jobs, timeout=timeout
    ):
        if isinstance(result, Failure):
            fail(str(result))
            failed = True
        else:
            print_json(as_record(result))
    sys.exit(1 if failed else 0)


@click.command()
@click.argument("labels", type=PATH, metavar="LABELS.json")
@click.option("--name", help="What to call the set. Default: the file's stem.")
@db_option
def import_edges(labels: Path, name: str | None, db: str | None) -> None:
    """Load gold derivation graphs for stored articles."""
    with opened(db) as kb:
        report = kb.import_edges(labels, name)
    _warn_of_gaps(report)
    say(f"Imported {plural(report.edges, 'gold edge')} of {plural(len(report.articles), 'article')} as {report.name}.")


@click.command()
@click.option("--extractor", metavar="NAME", help="Also find the edges anew, this way.")
@parameters_option
@back_end_option
@ngram_option
@lemmatise_option
@titles_option
@jobs_option
@click.option("--force", is_flag=True, help="Relink even the articles that are up to date.")
@db_option
@interruptible(_KEPT)
def relink(
    extractor: str | None,
    option: tuple[str, ...],
    phrases: str,
    ngram: int,
    lemmatise: bool,
    titles: Path | None,
    jobs: int | None,
    force: bool,
    db: str | None,
) -> None:
    """Link stored articles again, after a change of vocabulary."""
    from mathkb.linking.phrases.options import phrase_options

    linker = phrase_options(phrases, ngram, lemmatise, titles=titles)
    began = time.monotonic()
    with opened(db) as kb:
        report = kb.relink(
            extractor=extractor,
            options=key_values(option),
            phrases=linker,
            jobs=jobs,
            force=force,
            progress=_telling(None, with_warnings=False),
        )
    done = f"Relinked {plural(len(report.replaced), 'article')} in {time.monotonic() - began:.1f} s."
    say(done if report.replaced or report.failed else "Every article is up to date.")
    sys.exit(1 if report.failed else 0)


@click.command()
@article_argument
@click.option("--forget", is_flag=True, help="Delete its gold labels and corrections too.")
@db_option
def remove(article: str, forget: bool, db: str | None) -> None:
    """Delete an article from the store."""
    with opened(db) as kb:
        removed = kb.remove(article, forget=forget)
    fate = "went with it" if forget else "are kept; --forget deletes them"
    say(f"Removed {removed}. Any gold labels and corrections {fate}.")


def _references_to_fetch(db: str | None, article: str, limit: int) -> list[str]:
    with opened(db) as kb:
        absent, wanted = kb.absent_works(article), kb.references_to_fetch(article, limit=None)
    if unknown := sum(work.arxiv is None for work in absent):
        note(f"No arXiv id is given for {plural(unknown, 'work')}; `mathkb references {article} --absent` lists them.")
    rest = f"; raise --limit for the other {len(wanted) - limit}" if len(wanted) > limit else ""
    note(f"Fetching {plural(len(wanted[:limit]), 'paper')} from arXiv{rest}.")
    return wanted[:limit]


def summary(report: "IngestReport", seconds: float) -> str:
    counts: dict[str, Sized] = {
        "added": report.added,
        "replaced": report.replaced,
        "unchanged": report.unchanged,
        "kept as stored": report.kept,
        "failed": report.failed,
    }
    parts = [f"{len(papers):,} {status}" for status, papers in counts.items() if papers]
    line = (
        f"{plural(sum(map(len, counts.values())), 'paper')} in {seconds:.1f} s{': ' * bool(parts)}{', '.join(parts)}."
    )
    if report.added or report.replaced:
        sizes = [plural(report.equations, "equation"), plural(report.edges, "edge")]
        sizes[1:1] = [plural(report.statements, "statement")] if report.statements else []
        line += f" Stored {', '.join(sizes)} and {plural(report.links, 'link')} to Wikidata."
    if report.records:
        line += f" {report.records_matched:,} of {plural(report.records, 'metadata record')} matched an article."
    return line


def _telling(collected: "list[Outcome] | None", *, with_warnings: bool = True) -> "Progress":
    """What prints each paper's failure or warnings, and collects its outcome."""
    told: list[str] = []

    def tell(outcome: "Outcome") -> None:
        if collected is not None:
            collected.append(outcome)
        if outcome.message:
            (fail if outcome.status == "failed" else warn)(f"{outcome.source}: {outcome.message}")
        if with_warnings:
            # Whole collections come without their bibliographies, so that is said of the first such paper only.
            warnings = [text for text in outcome.warnings if not (told and text.startswith(_NO_BIBLIOGRAPHY))]
            told.extend(text for text in warnings[:_WARNINGS_PER_PAPER] if text.startswith(_NO_BIBLIOGRAPHY))
            for warning in warnings[:_WARNINGS_PER_PAPER]:
                warn(f"{outcome.article}: {warning}")
            if more := warnings[_WARNINGS_PER_PAPER:]:
                warn(f"{outcome.article}: and {len(more)} more, which `mathkb show {outcome.article}` lists")

    return tell


def _warn_of_gaps(report: "ImportReport") -> None:
    if absent := report.absent_articles:
        warn(f"not in the store, so skipped (ingest them and import again): {', '.join(absent)}")
    for article, anchors in report.absent_equations.items():
        warn(f"{article} has no equation {', '.join(anchors)}; the edges there were left out")
    for article, anchors in report.renumbered.items():
        shown = ", ".join(anchors[:_NAMES_PER_LINE])
        warn(f"the file numbers {shown} otherwise than {article} does, so it may label another version of the paper")
    for other, articles in report.overridden.items():
        shown = ", ".join(articles[:_NAMES_PER_LINE]) + (", …" if len(articles) > _NAMES_PER_LINE else "")
        note(f"{report.name} overrides {other} in {plural(len(articles), 'article')} ({shown}); --source gives either")
