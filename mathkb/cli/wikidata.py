"""`mathkb wikidata`: the imported vocabulary, and the phrase back ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkb.cli.output import note, print_json, print_table, say
from mathkb.cli.progress import progress_bar
from mathkb.errors import UsageError
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.linking.vocabulary.stored import Provenance

app = typer.Typer(help="Import, sync or inspect the vocabulary of Wikidata items.", no_args_is_help=True)

Contact = Annotated[
    str | None, typer.Option(help="Your e-mail address or page, for Wikimedia. Default: $MATHKB_CONTACT.")
]
Language = Annotated[str, typer.Option(help="The language of labels and aliases; English names are kept too.")]
Ngram = Annotated[int, typer.Option(help="The most words in a phrase that is looked up.")]
Lemmatise = Annotated[bool, typer.Option(help="Look up a phrase's singular too.")]
Titles = Annotated[Path | None, typer.Option(metavar="FILE", help="Wikipedia's all-titles-in-ns0 dump.")]


@app.command("import")
def import_(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="Wikidata JSON dumps or concept lists, compressed or not.")
    ],
    language: Language = "en",
) -> None:
    """Replace the imported vocabulary with the items of some files."""
    from mathkb.linking.wikidata.local import import_file

    with _progress() as report:
        provenance = import_file(files[0], language, report, also=files[1:])
    _say_replaced(provenance)


@app.command()
def sync(
    contact: Contact = None,
    sparql_url: Annotated[str | None, typer.Option(help="The query service. Default: $MATHKB_SPARQL_URL.")] = None,
    api_url: Annotated[str | None, typer.Option(help="The Action API. Default: $MATHKB_WIKIDATA_API.")] = None,
    language: Language = "en",
    restart: Annotated[bool, typer.Option("--restart", help="Do not resume an unfinished sync.")] = False,
) -> None:
    """Replace the imported vocabulary with one read from the live service. A stopped sync resumes."""
    from mathkb.linking.wikidata.service import Service
    from mathkb.linking.wikidata.sync import sync

    service = Service.from_environment(contact, sparql_url, api_url, language)
    with _progress() as report:
        provenance = sync(service, restart, report)
    _say_replaced(provenance)


@app.command()
def status(as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False) -> None:
    """Show the vocabulary's size, source and date."""
    from mathkb.linking.wikidata.local import status

    found = status()
    if as_json:
        return print_json(found)
    imported = f"{plural(found.imported, 'item')} from {found.source}, dated {found.date}, in {found.path}"
    print_table(
        [
            ("concepts", f"{found.concepts:,}"),
            ("built in", f"{found.built_in:,}"),
            ("imported", imported if found.imported else "none; see `mathkb wikidata import` and `sync`"),
            ("version", found.version),
        ]
    )
    if found.unfinished_sync:
        note("A sync is unfinished; `mathkb wikidata sync` resumes it.")
    return None


@app.command()
def remove() -> None:
    """Delete the imported vocabulary, and go back to the built-in one."""
    from mathkb.linking.wikidata.local import remove

    say("Removed the imported vocabulary." if remove() else "No vocabulary was imported.")


@app.command()
def phrases(
    paper: Annotated[Path | None, typer.Argument(help="A paper's file.")] = None,
    text: Annotated[str | None, typer.Option(help="A text to link, in place of a paper.")] = None,
    backend: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="vocabulary, titles, pywikibot or sparql; repeatable.")
    ] = None,
    ngram: Ngram = 3,
    lemmatise: Lemmatise = True,
    keep_stop_words: Annotated[bool, typer.Option(help="Let phrases start or end with words such as 'the'.")] = False,
    titles: Titles = None,
    contact: Contact = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON array.")] = False,
) -> None:
    """Link the phrases of a paper or a text with one back end, or compare several."""
    from mathkb import ingest
    from mathkb.linking.phrases.compare import compare
    from mathkb.linking.phrases.options import OFFLINE, phrase_options
    from mathkb.linking.vocabulary import load_vocabulary
    from mathkb.model import Article, Paragraph, Sentence

    names = dict.fromkeys(backend or [OFFLINE, *(["titles"] if titles else [])])
    choices = [phrase_options(name, ngram, lemmatise, keep_stop_words, titles, contact) for name in names]
    if paper is not None and text is None:
        article = ingest.read_file(paper)
    elif text is not None and paper is None:
        article = Article(id="", title="", paragraphs=(Paragraph(),), sentences=(Sentence(text, 0),))
    else:
        raise UsageError("there must be one thing to link; give either a paper's file or --text")
    found = compare(article, load_vocabulary(), choices)
    if as_json:
        return print_json([{"phrase": phrase, **pages} for phrase, pages in found.phrases.items()])
    ran = list(found.seconds)
    rows = [(phrase, *(pages.get(name) for name in ran)) for phrase, pages in found.phrases.items()]
    print_table([("phrase", *ran), *rows])
    say()
    summary = [(a, found.links(a), found.seconds[a], *(found.shared(a, b) for b in ran)) for a in ran]
    return print_table([("back end", "links", "seconds", *(f"same as {name}" for name in ran)), *summary])


def _say_replaced(provenance: "Provenance") -> None:
    say(f"The vocabulary now has {plural(provenance.items, 'item')} from {provenance.source}, dated {provenance.date}.")
    note("Stored articles keep their old links until `mathkb relink`.")


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int | None], None]]:
    with progress_bar() as show:
        yield lambda stage, done, total: show(f"{stage} {done:,}{f' of {total:,}' if total else ''}", done, total)
