"""`mathkb wikidata`: the imported vocabulary, and the phrase back ends."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mathkb.cli.options import PATH
from mathkb.cli.output import note, print_json, print_table, say
from mathkb.errors import UsageError
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.linking.vocabulary.stored import Provenance

app = click.Group(help="Import, sync or inspect the vocabulary of Wikidata items.")

contact_option = click.option("--contact", help="Your e-mail address or page, for Wikimedia. Default: $MATHKB_CONTACT.")
language_option = click.option(
    "--language", default="en", help="The language of labels and aliases; English names are kept too."
)
ngram_option = click.option(
    "--ngram", type=int, default=3, metavar="N", help="The most words in a phrase that is looked up."
)
lemmatise_option = click.option("--lemmatise/--no-lemmatise", default=True, help="Look up a phrase's singular too.")
titles_option = click.option("--titles", type=PATH, metavar="FILE", help="Wikipedia's all-titles-in-ns0 dump.")


@app.command("import")
@click.argument(
    "files",
    type=PATH,
    nargs=-1,
    required=True,
    metavar="FILE...",
    help="Wikidata JSON dumps or concept lists, compressed or not.",
)
@language_option
def import_(files: tuple[Path, ...], language: str) -> None:
    """Replace the imported vocabulary with the items of some files."""
    from mathkb.linking.wikidata.local import import_file

    _say_replaced(import_file(files[0], language, also=files[1:]))


@app.command()
@contact_option
@click.option("--sparql-url", help="The query service. Default: $MATHKB_SPARQL_URL.")
@click.option("--api-url", help="The Action API. Default: $MATHKB_WIKIDATA_API.")
@language_option
@click.option("--restart", is_flag=True, help="Do not resume an unfinished sync.")
def sync(contact: str | None, sparql_url: str | None, api_url: str | None, language: str, restart: bool) -> None:
    """Replace the imported vocabulary with one read from the live service. A stopped sync resumes."""
    from mathkb.linking.wikidata.service import Service
    from mathkb.linking.wikidata.sync import sync

    service = Service.from_environment(contact, sparql_url, api_url, language)
    _say_replaced(sync(service, restart))


@app.command()
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def status(as_json: bool) -> None:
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
@click.argument("paper", type=PATH, required=False, help="A paper's file.")
@click.option("--text", help="A text to link, in place of a paper.")
@click.option("--backend", multiple=True, metavar="NAME", help="vocabulary, titles, pywikibot or sparql; repeatable.")
@ngram_option
@lemmatise_option
@click.option(
    "--keep-stop-words/--no-keep-stop-words", default=False, help="Let phrases start or end with words such as 'the'."
)
@titles_option
@contact_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON array.")
def phrases(
    paper: Path | None,
    text: str | None,
    backend: tuple[str, ...],
    ngram: int,
    lemmatise: bool,
    keep_stop_words: bool,
    titles: Path | None,
    contact: str | None,
    as_json: bool,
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
