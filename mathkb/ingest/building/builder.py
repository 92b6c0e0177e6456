"""What every reader writes into. A reader walks its format in order; the rest is done here, once for all formats."""

from collections import Counter
from collections.abc import Iterable
from pathlib import PurePosixPath

from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest.bibliography import CitationFinder, parse_bibliography
from mathkb.ingest.building.body import Body
from mathkb.ingest.building.displays import Row, equations_of
from mathkb.ingest.building.drafts import MarkedText
from mathkb.ingest.building.numbering import numbering_warnings
from mathkb.ingest.building.references import ReferenceResolver
from mathkb.ingest.building.writer import TextWriter, clean
from mathkb.ingest.source import ArxivId, Source
from mathkb.ingest.statements.order import in_reading_order
from mathkb.ingest.statements.typed import with_typed_headings
from mathkb.model import (
    DISPLAY,
    Article,
    BibEntry,
    Category,
    Equation,
    number_key,
)
from mathkb.model.ids import canonical_id, find_arxiv_id

__all__ = ["ArticleBuilder", "clean"]


class ArticleBuilder(TextWriter):
    """Set the front matter as attributes, call the writing methods in reading order, then `build`."""

    def __init__(self, source: Source) -> None:
        super().__init__()
        self.source = source
        self.title = ""
        self.authors: list[str] = []
        self.date: str | None = None
        self.licence: str | None = None
        self.categories: list[Category] = []
        self.arxiv_id: ArxivId | None = None  # only one that the paper states as its own
        self.doi: str | None = None
        self.missing_files: list[str] = []
        self._bibliography: list[BibEntry] = []
        self._anchors: Counter[str] = Counter()
        self._groups: dict[str, list[int]] = {}
        self._group_numbers: dict[str, str] = {}

    def bibliography_entry(
        self,
        key: str,
        label: str,
        text: str,
        *,
        title: str | None = None,
        authors: Iterable[str] = (),
        year: int | None = None,
        arxiv: str | None = None,
        doi: str | None = None,
        journal: str | None = None,
        volume: str | None = None,
        page: str | None = None,
    ) -> None:
        """Add an entry: plain text with maths as `$TeX$` and emphasis between `*`s, and the fields that are stated."""
        fields = (title, tuple(authors), year, arxiv, doi, journal, volume, page)
        self._bibliography.append(BibEntry(key, clean(label), clean(text), *fields))

    def display(self, rows: Iterable[Row], group: str | None = None) -> list[int]:
        """Add one display, or its part between two `\\intertext`s. Returns the positions of its equations."""
        draft = self._drafts[-1]
        positions = []
        above = draft.closing_formula() or (self._equations[-1].latex if self._equations else "")
        for row in equations_of((replace(row, latex=clean(row.latex)) for row in rows), above):
            position = len(self._equations)
            number = (number_key(clean(row.number)) or None) if row.number is not None else None
            anchor = self._unused_anchor(row.anchor or (f"E{number}" if number else f"Ex{position + 1}"))
            self._equations.append(
                Equation(anchor, number, row.latex, position, 0, group, row.aliases, row.continues, self.page)
            )
            draft.pieces.append(f" {DISPLAY}{row.punctuation} ")
            draft.equations.append(position)
            self._last_number = number or self._last_number
            positions.append(position)
        if group is not None:
            self.name_group(group, positions)
        return positions

    def name_group(self, name: str, positions: Iterable[int], number: str | None = None) -> None:
        """Let references to `name`, such as the label of a `subequations`, reach these equations."""
        self._groups.setdefault(name, []).extend(positions)
        if number is not None:
            self._group_numbers[name] = number

    def build(self) -> Article:
        items = in_reading_order(self._drafts, self._blocks, self._sections, self._warnings)
        bibliography = parse_bibliography(self._bibliography)
        linked = sum(bool(citation.keys) for draft in self._drafts for citation in draft.citations)
        # Where citations are links, a typed "[1]" or "[1, 2]" is something else.
        if 2 * linked < len(bibliography):
            finder = CitationFinder(bibliography)
            for item in items:
                if isinstance(item, MarkedText):
                    item.mark_citations(finder.find(item.text))
        items = with_typed_headings(items, self._sections)
        links = (link for draft in self._drafts for link in draft.links)
        resolver = ReferenceResolver(self._equations, self._groups, self._group_numbers, links)
        body = Body(items, self._sections, resolver, self._unused_anchor)
        paragraphs, sentences, statements = body.paragraphs, body.sentences, body.statements
        told = {warning.partition(";")[0] for warning in self._warnings}  # a reader may have seen a doubled label too
        self._warnings += (warning for warning in body.warnings if warning.partition(",")[0] not in told)
        for target, place in self._wanted:
            if not resolver.knows(target) and not body.index.by_target(target):
                self.warn(f"the reference to {target} points at no equation ({place})", located=False)
        if not sentences:
            raise InputError("it holds no text and no equations; give the paper's full text")
        home = {position: index for index, sentence in enumerate(sentences) for position in sentence.equations}
        article = replace(
            self._identified(),
            authors=tuple(filter(None, map(clean, self.authors))),
            date=self.date,
            licence=self.licence,
            doi=canonical_id(self.doi) if self.doi else None,
            categories=tuple(dict.fromkeys(self.categories)),
            source=self.source.name,
            missing_files=tuple(dict.fromkeys(self.missing_files)),
            sections=tuple(self._sections),
            paragraphs=tuple(paragraphs),
            sentences=tuple(sentences),
            equations=tuple(replace(equation, sentence=home[equation.position]) for equation in self._equations),
            statements=tuple(statements),
            bibliography=bibliography,
        )
        abstract = (i for i, sentence in enumerate(sentences) if paragraphs[sentence.paragraph].kind == "abstract")
        warnings = dict.fromkeys([*self._warnings, *numbering_warnings(article, body.unknown_numbers)])
        return replace(article, abstract=" ".join(map(article.quote, abstract)), warnings=tuple(warnings))

    def _identified(self) -> Article:
        name = PurePosixPath(self.source.name.replace("\\", "/").replace("!", "/"))
        in_names = map(find_arxiv_id, (name.name, PurePosixPath(self.source.main).name))
        title = clean(self.title)
        if known := list(filter(None, (self.arxiv_id, *in_names, self.source.named_after))):
            article = known[0][0]
            version = next((version for other, version in known if other == article and version), None)
            return Article(article, title or article, "arxiv", version)
        if self.doi:
            return Article(canonical_id(self.doi), title or self.doi, "doi")
        stem = clean(PurePosixPath(self.source.main).stem).replace("#", "_")
        return Article(stem, title or stem)

    def _unused_anchor(self, wanted: str) -> str:
        self._anchors[wanted] += 1
        copy = self._anchors[wanted]
        return wanted if copy == 1 else self._unused_anchor(f"{wanted}-{copy}")
