"""An entry given as fields, by BibTeX, biblatex or amsrefs, and the `\\bibitem` that prints it."""

import re

from msgspec import Struct


class PersonName(Struct, frozen=True):
    """As TeX. `particle` is the "van" of a family name."""

    given: str
    family: str
    particle: str = ""

    @property
    def surname(self) -> str:
        return f"{self.particle} {self.family}".strip()


OTHERS = PersonName("", "others")


class BibRecord(Struct):
    key: str
    authors: list[PersonName]
    fields: dict[str, str]  # TeX, by lower-case name
    kind: str = ""
    label: str = ""  # TeX; empty for a numbered entry

    def field(self, *names: str) -> str:
        """The first of these that it has."""
        return next(filter(None, map(self.fields.get, names)), "")

    @property
    def year(self) -> str:
        found = re.search(r"\d{4}", self.field("year", "date"))
        return found[0] if found else ""

    def short_names(self) -> str:
        """Its authors as an author-year citation names them."""
        surnames = [author.surname for author in self.authors]
        if len(surnames) > 2 or OTHERS in self.authors:
            return f"{surnames[0]} et~al."
        return " and ".join(surnames) or self.field("key", "organization") or self.key


def split_names(field: str) -> list[PersonName]:
    """The people in a BibTeX `author` field."""
    from bibtexparser.middlewares import names  # slow to import

    people = (
        names.parse_single_name_into_parts(name, strict=False) for name in names.split_multiple_persons_names(field)
    )
    return [PersonName(" ".join(each.first), " ".join(each.last), " ".join(each.von)) for each in people if each.last]


def as_item(record: BibRecord) -> str:
    """The record as TeX, with each field that the graph keeps marked by `\\bibinfo`."""
    field = record.field

    def marked(name: str, value: str, before: str = "", after: str = "") -> str:
        return rf"{before}\bibinfo{{{name}}}{{{value}}}{after}" if value else ""

    people = [marked("author", f"{each.given} {each.surname}".strip()) for each in record.authors if each != OTHERS]
    authors = ", ".join(people) + (" et~al." if OTHERS in record.authors else "")
    title = ": ".join(filter(None, (field("title"), field("subtitle"))))
    venue = (
        marked("journal", field("journal", "journaltitle")) or field("booktitle", "howpublished", "series"),
        marked("volume", field("volume")),
        marked("year", record.year, "(", ")"),
    )
    parts = (
        authors,
        marked("title", title, r"\emph{", "}"),
        field("publisher", "school", "institution") if not field("journal", "journaltitle") else "",
        " ".join(filter(None, venue)),
        marked("pages", field("pages", "eid")),
        field("note", "addendum", "status"),
        _eprint(record),
        rf"DOI\doi{{{_verbatim(field('doi'))}}}" if field("doi") else "",
        rf"\url{{{_verbatim(field('url'))}}}" if field("url") and not field("doi") else "",
    )
    label = f"[{{{record.label}}}]" if record.label else ""
    return rf"\bibitem{label}{{{record.key}}}{', '.join(filter(None, parts))}."


def _eprint(record: BibRecord) -> str:
    eprint = _verbatim(record.field("eprint", "arxiv", "arxivid"))
    archive = record.field("archiveprefix", "eprinttype").strip("{}").lower()
    is_bare = archive in ("", "arxiv") and re.match(r"\d{4}\.\d|[a-z-]+(?:\.\w\w)?/\d{7}", eprint)
    return f"arXiv:{eprint}" if is_bare else eprint


def _verbatim(text: str) -> str:
    """An address as TeX that prints it, whether or not its special characters were escaped."""
    return re.sub(r"[%#&$]", r"\\\g<0>", re.sub(r"\\url|\\textunderscore ?|[\\{}\s]", _unescaped, text))


def _unescaped(match: re.Match[str]) -> str:
    return "_" if "underscore" in match[0] else ""
