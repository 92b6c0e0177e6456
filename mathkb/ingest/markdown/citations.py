"""Citations by key, such as `[@euler, p. 3]`, and the entries that they name in the paper's `.bib` files."""

import re

from msgspec.structs import replace

from mathkb.ingest.bibliography import CitationFinder
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.markdown.csl import csl_entries, load_records
from mathkb.ingest.markdown.files import CSL_SUFFIXES, locate
from mathkb.ingest.markdown.pieces import Keys, Pieces
from mathkb.ingest.markdown.settings import MarkdownSettings
from mathkb.ingest.markup.trees import Element, text_before
from mathkb.ingest.source import Source
from mathkb.model import BibEntry, Citation
from mathkb.model.names import surname

_RAISED = re.compile(r"\s*(?:\{ ?\})?\s*\^\{?([\d, –-]+)\}?\s*")
_BEFORE_RAISED = re.compile(r"(?:[^\W\d]{3}|[^\W\d][.,;:)”\"]+|\d{4}) ?$")
_BRACKETED = re.compile(r"\[[1-9][\d, –-]*\]")
_HABIT = 3
_STATED_FIELDS = ("title", "authors", "year", "arxiv", "doi", "journal", "volume", "page")


def cited_entries(settings: MarkdownSettings, pieces: Pieces, builder: ArticleBuilder) -> list[BibEntry]:
    """The entries that the paper cites, without labels: from CSL's records, and from `.bib` files."""
    keys = [cited.key for piece in pieces if isinstance(piece, Keys) for cited in piece.keys]
    source, databases, records = builder.source, [], csl_entries(settings.fields.get("references"))
    for name in dict.fromkeys(settings.bibliographies if keys else ()):
        path = locate(source.files, name, source.main) or ""
        if path.lower().endswith(".bib"):
            databases.append(source.text(path))
        elif path.lower().endswith(CSL_SUFFIXES) and (listed := csl_entries(load_records(source.text(path)))):
            records += listed
        else:
            message = f"the bibliography {name} is not read, as it is no BibTeX or CSL file in the paper's folder"
            builder.warn(message, located=False)
    wanted = set(keys)
    return [entry for entry in records if entry.key in wanted] + (
        _bibtex_entries(databases, keys, source) if databases else []
    )


def _bibtex_entries(databases: list[str], keys: list[str], source: Source) -> list[BibEntry]:
    """The LaTeX reader reads them."""
    from mathkb.ingest import latex  # slow to import

    listed = ",".join(key for key in dict.fromkeys(keys) if not re.search(r"[\\{}%#]", key))
    document = (
        rf"\documentclass{{article}}\begin{{document}}Cited.\nocite{{{listed}}}\bibliography{{all}}\end{{document}}"
    )
    files = {"main.tex": document.encode(), "all.bib": "\n".join(databases).encode()}
    return [replace(entry, label="") for entry in latex.read(Source(source.name, files, "main.tex")).bibliography]


def cites_in_brackets(text: str) -> bool:
    return len(_BRACKETED.findall(text)) >= _HABIT


class Bibliography:
    """A paper's entries, and the citations that its markup makes of them."""

    def __init__(self, entries: list[BibEntry], *, cites_raised: bool) -> None:
        self.entries = {entry.key: entry for entry in entries}
        self._finder = CitationFinder(entries) if cites_raised else None

    def write(self, builder: ArticleBuilder) -> None:
        for entry in self.entries.values():
            stated = {name: getattr(entry, name) for name in _STATED_FIELDS}
            builder.bibliography_entry(entry.key, entry.label, entry.text, **stated)

    def raised(self, element: Element, tex: str) -> Citation | None:
        """Raised numbers such as `^{1-3}` are a citation if they follow a word and name entries, and else a power."""
        numbers = _RAISED.fullmatch(tex)
        if not numbers or self._finder is None or not _BEFORE_RAISED.search(text_before(element)[-8:]):
            return None
        found = self._finder.find(f"[{numbers[1].replace('--', '-')}]")
        return next((Citation(numbers[1], cited.keys) for _, _, cited in found), None)

    def citations(self, cited: Keys) -> list[Citation]:
        """One citation, or one for each work where a locator belongs to only one of them."""
        is_split = len(cited.keys) > 1 and any(one.locator for one in cited.keys[:-1])
        return [self.citation(Keys([one], cited.form)) for one in cited.keys] if is_split else [self.citation(cited)]

    def citation(self, cited: Keys) -> Citation:
        """A citation by keys, printed by number where the entries have one, else by author and year."""
        known = [self.entries[one.key] for one in cited.keys if one.key in self.entries]
        is_dated = bool(known) and all(entry.authors and entry.year and not entry.label for entry in known)
        printed = []
        for one in cited.keys:
            entry, note = self.entries.get(one.key), f", {one.locator}" if one.locator else ""
            if entry is None or not is_dated:
                name = f"{(entry.label if entry else '') or one.key}{note}"
            elif cited.form == "in_text":
                name = f"{_authors(entry)} ({entry.year}{note})"
            else:
                name = f"{_authors(entry)} {entry.year}{note}"
            printed.append(f"{one.before} {name}".strip())
        text = ("; " if is_dated or any(one.locator for one in cited.keys[:-1]) else ", ").join(printed)
        text = f"[{text}]" if not is_dated else text if cited.form == "in_text" else f"({text})"
        return Citation(
            text, tuple(one.key for one in cited.keys), next((one.locator for one in cited.keys[-1:]), "") or None
        )


def _authors(entry: BibEntry) -> str:
    names = [
        next((w for w in name.replace(",", " ").split() if surname(w) == surname(name)), name) for name in entry.authors
    ]
    return f"{names[0]} et al." if len(names) > 2 else " and ".join(names)
