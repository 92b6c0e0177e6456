"""A Markdown file's front matter: YAML, TOML, or pandoc's three lines that begin with `%`."""

import datetime
import re
import tomllib

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.dates import stated_date
from mathkb.ingest.markdown.settings import Fields, load_yaml
from mathkb.ingest.names import people_in
from mathkb.model.ids import parse_arxiv_id

_BLOCK = re.compile(
    r"""\s*---[ \t]*\n(?=(?:[ \t]*(?:#[^\n]*)?\n)*["']?[\w-]+["']? ?:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)""", re.DOTALL
)
_TOML_BLOCK = re.compile(r"\+\+\+ *\n(?=\s*\w+ *=)(.*?)\n\+\+\+ *(?:\n|\Z)", re.DOTALL)
_HEADER_LINES = re.compile(r"(?i)title: .*\n(?:\w+:.*\n)+(?=\n)")  # Pelican's and MultiMarkdown's
_TITLE_BLOCK = re.compile(r"% (?![^\n]*\\)(.+(?:\n +\S.*)*)\n(?:%(.*(?:\n +\S.*)*)\n)?(?:%(.*)\n)?(?=\n)")
_NOTE = re.compile(r"\^\[[^\[\]]*\]|\[\^[\w-]+\]|\^[\w,*† ]+\^|\\thanks\{[^{}]*\}")
_COMPUTED = re.compile(r"`|^(?:today|now|last-modified|\\today)$")  # the day of rendering is not the paper's date


def split_front_matter(text: str) -> tuple[Fields | None, str]:
    """The fields, or None if they are not valid, and the rest of the text."""
    if block := _BLOCK.match(text):
        return load_yaml(block[1].expandtabs(2).replace("\xa0", " ")), text[block.end() :]
    if block := _TOML_BLOCK.match(text):
        return _load_toml(block[1]), text[block.end() :]
    if block := _HEADER_LINES.match(text):
        return dict(re.findall(r"(\w+): *(.*)", block[0])), text[block.end() :]
    if (lines := _TITLE_BLOCK.match(text)) and lines[2] is not None:
        authors = re.sub(r";?\n", ";", lines[2])
        return {"title": lines[1], "author": authors, "date": lines[3] or ""}, text[lines.end() :]
    return {}, text


def _load_toml(text: str) -> Fields | None:
    """Hugo's and Zola's front matter, with its dates as strings."""
    try:
        return {
            key: str(value) if isinstance(value, datetime.date) else value for key, value in tomllib.loads(text).items()
        }
    except (tomllib.TOMLDecodeError, RecursionError):
        return None


def note_front_matter(stated: Fields, builder: ArticleBuilder) -> str:
    """Give the builder what the fields say. Returns the abstract, which is Markdown."""
    fields = {key.lower(): value for key, value in stated.items()}
    for nested in ("citation", "parts"):  # Quarto's and MyST's
        if isinstance(inner := fields.get(nested), dict):
            fields = inner | fields

    def field(*names: str) -> str:
        return next((value for name in names if isinstance(value := fields.get(name), str) and value), "")

    builder.title = _NOTE.sub("", field("title"))
    builder.authors = _authors(fields.get("author") or fields.get("authors"))
    date = field("date", "published", "issued", "year").strip()
    if date and not _COMPUTED.search(date):
        builder.date = stated_date(date)
        if builder.date is None:
            builder.warn(f"the date {date} is ambiguous or no date, and is skipped; write it as 2020-03-04")
    builder.licence = field("license", "licence") or None
    builder.doi = field("doi") or None
    builder.arxiv_id = parse_arxiv_id(field("arxiv", "arxiv_id", "eprint") or field("doi"))
    return field("abstract")


def _authors(stated: object) -> list[str]:
    """An item may hold several names, and under them an address."""
    people = stated if isinstance(stated, list) else [stated]
    lines = (_NOTE.sub("", re.split(r"\\+\s*\n|<br", one)[0]) if isinstance(one, str) else one for one in people)
    return [name for line in lines for name in people_in(line)]
