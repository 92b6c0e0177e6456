"""A Markdown file's YAML front matter."""

import re

from mathkb.ingest.builder import ArticleBuilder
from mathkb.ingest.dates import find_date
from mathkb.model.ids import parse_arxiv_id

_BLOCK = re.compile(r"\s*---[ \t]*\n(?=[\w-]+:|#[^\n]*\n[\w-]+:)(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)


def read_front_matter(text: str, builder: ArticleBuilder) -> str:
    """Note what the front matter says, and return the Markdown to read: its abstract, if any, and the rest."""
    block = _BLOCK.match(text)
    if block is None:
        return text
    import yaml  # slow to import, and few files need it

    body = text[block.end() :]
    try:
        loaded = yaml.load(block[1], yaml.BaseLoader)  # builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError):
        loaded = None
    if not isinstance(loaded, dict):
        builder.warn("the front matter is not valid YAML and is skipped")
        return body
    fields = {key.lower(): value for key, value in loaded.items()}

    def field(*names: str) -> str:
        return next((fields[name] for name in names if isinstance(fields.get(name), str)), "")

    builder.title = field("title")
    builder.authors = _names(fields.get("author") or fields.get("authors"))
    builder.date = find_date(field("date"))
    builder.licence = field("license", "licence") or None
    builder.doi = field("doi") or None
    builder.arxiv_id = parse_arxiv_id(field("arxiv", "arxiv_id", "eprint"))
    return f"###### Abstract\n\n{field('abstract')}\n\n***\n\n{body}" if field("abstract") else body


def _names(value: object) -> list[str]:
    if isinstance(value, str):
        return re.split(r";|,? and ", value)
    people = value if isinstance(value, list) else [value]
    names = (person.get("name") if isinstance(person, dict) else person for person in people)
    return [name for name in names if isinstance(name, str)]
