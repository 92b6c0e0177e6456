"""What every reader writes into. A reader walks its format in order; the rest is done here, once for all formats."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from pathlib import PurePosixPath
from unicodedata import normalize

from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest.displays import Row, equations_of, trimmed
from mathkb.ingest.drafts import OpenParagraph, joined_around_displays
from mathkb.ingest.references import NUMBER, Pointer, ReferenceResolver
from mathkb.ingest.sentences import split_sentences
from mathkb.ingest.source import ArxivId, Source
from mathkb.ingest.statements.blocks import PROOF, Block
from mathkb.ingest.statements.collect import statements_of
from mathkb.ingest.statements.kinds import is_proof_word, kind_of
from mathkb.model import (
    CITATION,
    DISPLAY,
    MARK,
    MATH,
    REFERENCE,
    Article,
    BibEntry,
    Category,
    Citation,
    Equation,
    Paragraph,
    ParagraphKind,
    Section,
    Sentence,
    number_key,
)
from mathkb.model.ids import canonical_id, find_arxiv_id

# Our own marks, control characters, invisible operators and the end-of-proof sign must not come in with the prose.
_UNWANTED = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2061-\u2064∎\ue000-\ue004\ufeff\ufffe\uffff]")
_BRACKETED_NUMBER = re.compile(rf"\({NUMBER}\)")
# Pretty-printers and converters put spaces around each formula and link.
_STRAY_SPACE = re.compile(rf" (?:(?<={MARK.pattern} )(?=[,.;:)](?!\w))|(?<=\( )(?={MARK.pattern}))")


def clean(text: str) -> str:
    return " ".join(_normalized(text).split())


def _normalized(text: str) -> str:
    """macOS saves an accent as a character of its own, which would keep "Schrödinger" from matching."""
    return normalize("NFC", _UNWANTED.sub("", text))


def _ends_in_punctuation(latex: str) -> bool:
    return trimmed(Row(latex)).latex == latex[:-1] != ""


class ArticleBuilder:
    """Set the front matter as attributes, call the writing methods in reading order, then `build`."""

    def __init__(self, source: Source) -> None:
        self.source = source
        self.title = ""
        self.authors: list[str] = []
        self.date: str | None = None
        self.licence: str | None = None
        self.categories: list[Category] = []
        self.arxiv_id: ArxivId | None = None  # only one that the paper states as its own
        self.doi: str | None = None
        self.missing_files: list[str] = []
        self.page: int | None = None  # of what is written next, from 1
        self._blocks: list[Block] = []
        self._open: Block | None = None
        self._emphasis: list[tuple[OpenParagraph, int]] = []
        self._bibliography: list[BibEntry] = []
        self._sections: list[Section] = []
        self._drafts = [OpenParagraph(Paragraph())]
        self._equations: list[Equation] = []
        self._anchors: Counter[str] = Counter()
        self._groups: dict[str, list[int]] = {}
        self._group_numbers: dict[str, str] = {}
        self._warnings: list[str] = []
        self._wanted: list[tuple[str, str]] = []  # the target and place of each link that must reach an equation

    def section(self, title: str, level: int = 1, number: str | None = None) -> None:
        self._sections.append(Section(clean(title), level, number))
        self.paragraph()

    def paragraph(self, kind: ParagraphKind = "text", heading: str | None = None) -> None:
        """Begin a paragraph. Empty ones are dropped, and pass their heading on."""
        if self._open and kind not in ("footnote", "caption", "table"):
            kind = self._open.paragraph_kind
        last = self._drafts[-1]
        if last.is_blank():
            if last.paragraph.kind == kind and last.block is self._open:
                heading = heading or last.paragraph.heading
            self._drafts.pop()
        section = len(self._sections) - 1 if self._sections else None
        self._drafts.append(OpenParagraph(Paragraph(kind, section, clean(heading) if heading else None), self._open))

    def text(self, prose: str) -> None:
        draft = self._drafts[-1]
        if draft.page is None:
            draft.page = self.page
        if "∎" in prose:
            self.end_of_proof_sign()
        draft.pieces.append(_normalized(prose))

    def begin_emphasis(self) -> None:
        """What follows is bold, italic or in small capitals. Calls nest.

        This marks headings typed by hand ("**Lemma 3.**", "*Proof.*") and the terms that a definition introduces.
        Where a whole statement is set in italics, call it for the upright words instead.
        """
        self._emphasis.append((self._drafts[-1], len(self._drafts[-1].pieces)))

    def end_emphasis(self) -> None:
        if self._emphasis:
            draft, start = self._emphasis.pop()
            draft.emphasised.append((start, len(draft.pieces)))

    def end_of_proof_sign(self) -> None:
        """A `\\qed` or a drawn box: a typed proof ends with this paragraph. A sign in the text needs no call."""
        blank = len(self._drafts) > 1 and self._drafts[-1].is_blank()
        self._drafts[-2 if blank else -1].ends_proof = True

    def begin_statement(
        self,
        kind: str,
        number: str | None = None,
        name: str | None = None,
        *,
        anchor: str | None = None,
        labels: Iterable[str] = (),
        targets: Iterable[str] = (),
        citations: Iterable[Citation] = (),
    ) -> None:
        """Begin a theorem, definition or the like, in a paragraph of its own. The builder writes the heading.

        `kind` is the printed word, and `name` the bracketed title as plain text, with maths as `$TeX$`; `targets` and
        `citations` are the links and citations in that title. A theorem that is printed again is begun again, with
        the same number or label. A `kind` such as "Proof of Theorem" begins a proof, which `end_statement` ends.
        """
        number, name = clean(number or "").strip(".: ") or None, clean(name or "") or None
        heading = " ".join(filter(None, (clean(kind), number, name and f"({name})")))
        kind = PROOF if is_proof_word(heading) else kind_of(kind)
        block = Block(kind, heading, self._place(), self._open, number, name, anchor, self.page, list(labels))
        block.targets, block.citations = tuple(targets), tuple(citations)
        self._begin(block)

    def begin_proof(self, heading: str | None = None, targets: Iterable[str] = ()) -> None:
        """Begin a proof. `heading` is its printed head ("Proof of Theorem 2"), and `targets` are the links in that."""
        heading = clean(heading or "").strip(" .:") or "Proof"
        self._begin(Block(PROOF, heading, self._place(), self._open, targets=tuple(targets)))

    def end_statement(self) -> None:
        """End the innermost statement or proof. What follows is a new paragraph."""
        if self._open:
            self._open = self._open.parent
            self.paragraph()

    end_proof = end_statement

    def label_statement(self, label: str) -> None:
        """Give the open statement a label. In a proof, links to the label reach the statement that is proved."""
        if self._open:
            self._open.labels.append(label)

    def label_part(self, label: str) -> None:
        """Let links to an item of the open statement or proof reach the statement. Elsewhere this does nothing."""
        if self._open:
            self._open.part_labels.append(label)

    def _begin(self, block: Block) -> None:
        self._blocks.append(block)
        self._open = block
        self.paragraph(heading=block.heading)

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

    def math(self, latex: str) -> None:
        latex = clean(latex)
        draft = self._drafts[-1]
        if _BRACKETED_NUMBER.fullmatch(latex):  # "by $(2.3)$" is a reference
            draft.pieces.append(latex)
        elif latex.endswith((".", ",", ";")) and _ends_in_punctuation(latex):
            draft.pieces.append(MATH + latex[-1])
            draft.maths.append(latex[:-1])
        elif latex:
            draft.pieces.append(MATH)
            draft.maths.append(latex)

    def citation(self, printed: str, keys: Iterable[str] = (), locator: str | None = None) -> None:
        self._drafts[-1].pieces.append(CITATION)
        self._drafts[-1].citations.append(Citation(clean(printed), tuple(keys), clean(locator or "") or None))

    def reference(self, target: str, printed: str = "", *, to_equation: bool = False) -> None:
        """A link to an anchor, label or group. One that turns out to name no equation stays as its printed text.

        It may name a statement. Naming neither is worth a warning if the format says that the link is `to_equation`.
        """
        if to_equation:
            self._wanted.append((target, self._place()))
        self._drafts[-1].pieces.append(Pointer(target, clean(printed), to_equation))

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
            positions.append(position)
        if group is not None:
            self.name_group(group, positions)
        return positions

    def name_group(self, name: str, positions: Iterable[int], number: str | None = None) -> None:
        """Let references to `name`, such as the label of a `subequations`, reach these equations."""
        self._groups.setdefault(name, []).extend(positions)
        if number is not None:
            self._group_numbers[name] = number

    def warn(self, message: str, *, located: bool = True) -> None:
        """Report something skipped, with the place that the writing has reached unless that is not where it is."""
        self._warnings.append(f"{clean(message)} ({self._place()})" if located else clean(message))

    def _place(self) -> str:
        place = [f"in “{self._sections[-1].title}”"] if self._sections else []
        place += [f"after equation {self._equations[-1].name}"] if self._equations else []
        return ", ".join(place) or "at the start"

    def build(self) -> Article:
        paragraphs, sentences = self._split()
        statements = statements_of(self._blocks, self._unused_anchor)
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
            bibliography=tuple(self._bibliography),
            warnings=tuple(dict.fromkeys(self._warnings)),
        )
        abstract = (i for i, sentence in enumerate(sentences) if paragraphs[sentence.paragraph].kind == "abstract")
        return replace(article, abstract=" ".join(map(article.quote, abstract)))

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

    def _split(self) -> tuple[list[Paragraph], list[Sentence]]:
        pointers = (piece for draft in self._drafts for piece in draft.pieces if isinstance(piece, Pointer))
        resolver = ReferenceResolver(self._equations, self._groups, self._group_numbers, pointers)
        for target, place in self._wanted:
            if not resolver.knows(target):
                self.warn(f"the reference to {target} points at no equation ({place})", located=False)
        paragraphs: list[Paragraph] = []
        sentences: list[Sentence] = []
        equations_before = 0
        for draft in joined_around_displays(self._drafts):
            links = [piece for piece in draft.pieces if isinstance(piece, Pointer) and resolver.knows(piece.target)]
            pieces = (
                piece if isinstance(piece, str) else REFERENCE if resolver.knows(piece.target) else piece.as_prose()
                for piece in draft.pieces
            )
            text = _STRAY_SPACE.sub("", " ".join("".join(pieces).split()))
            if not text:
                continue
            text, found = resolver.resolve(text, iter(links), equations_before)
            equations_before += len(draft.equations)
            maths, equations = iter(draft.maths), iter(draft.equations)
            references, citations = iter(found), iter(draft.citations)
            first = len(sentences)
            sentences += (
                Sentence(
                    sentence,
                    len(paragraphs),
                    tuple(islice(maths, sentence.count(MATH))),
                    tuple(islice(equations, sentence.count(DISPLAY))),
                    tuple(islice(references, sentence.count(REFERENCE))),
                    tuple(islice(citations, sentence.count(CITATION))),
                )
                for sentence in ([text] if draft.paragraph.kind == "table" else split_sentences(text))
            )
            paragraphs.append(draft.paragraph)
            block = draft.block
            while block:
                block.start, block.stop = block.start if block.stop else first, len(sentences)
                block = block.parent
        return paragraphs, sentences
