"""A paper as every reader gives it: text, equations, statements and bibliography."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from mathkb.model.bibliography import BibEntry, Citation
from mathkb.support.notebook import ShownInNotebook

# In a sentence's text, each thing that is not prose is one private-use character, so no pattern trips over TeX.
MATH = "\ue000"
DISPLAY = "\ue001"
REFERENCE = "\ue002"
CITATION = "\ue003"
MARK = re.compile(f"[{MATH}{DISPLAY}{REFERENCE}{CITATION}]")
CELL_SEPARATOR = " │ "

ParagraphKind = Literal["text", "abstract", "item", "theorem", "definition", "proof", "caption", "footnote", "table"]


def number_key(number: str) -> str:
    """One spelling for a printed equation number."""
    return number.strip("()[] ").replace("′", "'").replace("∗", "*").replace("⋆", "*")


def equation_name(anchor: str, number: str | None) -> str:
    """What a reader calls an equation: `(7)`, or its anchor where no number is printed."""
    return anchor if number is None else f"({number})"


class Section(Struct, frozen=True):
    title: str
    level: int = 1
    number: str | None = None


class Paragraph(Struct, frozen=True, omit_defaults=True, gc=False):
    """A run of sentences. One of kind `table` is a row, with its cells joined by CELL_SEPARATOR."""

    kind: ParagraphKind = "text"
    section: int | None = None  # index into Article.sections
    heading: str | None = None  # "Theorem 2.1", on the paragraph that opens it


class Reference(Struct, frozen=True, gc=False):
    """A pointer to equations: `(3)`, or a whole range such as `(2)–(5)`. No anchors means that it is unresolved."""

    text: str
    anchors: tuple[str, ...]


class StatementReference(Struct, frozen=True, gc=False):
    """Words of a sentence that point at statements: `Lemmas 2–4`, `the previous lemma`, `(A1)`."""

    start: int  # offsets in Sentence.text
    end: int
    statements: tuple[int, ...]  # indexes into Article.statements
    form: Literal["link", "number", "words"] = "link"


class Sentence(Struct, frozen=True, omit_defaults=True, gc=False):
    """Prose with marks in it. The n-th mark of a kind stands for the n-th item of that kind's tuple."""

    text: str
    paragraph: int  # index into Article.paragraphs
    maths: tuple[str, ...] = ()  # TeX, for each MATH
    equations: tuple[int, ...] = ()  # index into Article.equations, for each DISPLAY
    references: tuple[Reference, ...] = ()  # for each REFERENCE
    citations: tuple[Citation, ...] = ()  # for each CITATION
    statement_references: tuple[StatementReference, ...] = ()

    def marks(self, start: int = 0, end: int | None = None) -> Iterator[tuple[int, str, int]]:
        """Yield each mark in text[start:end] as (offset, mark, index into its tuple)."""
        text = self.text
        seen: dict[str, int] = {}
        for match in MARK.finditer(text, start, len(text) if end is None else end):
            mark = match[0]
            seen[mark] = index = seen[mark] + 1 if mark in seen else start and text.count(mark, 0, start)
            yield match.start(), mark, index


class Equation(Struct, ShownInNotebook, frozen=True, omit_defaults=True, gc=False):
    """A display equation. Its TeX has no alignment marks, label or closing punctuation."""

    anchor: str
    number: str | None  # as printed, without brackets
    latex: str
    position: int  # index into Article.equations
    sentence: int  # index into Article.sentences
    group: str | None = None  # the anchor of the display that it shares with other equations
    aliases: tuple[str, ...] = ()  # its \label names, and the anchors of the rows joined into it
    continues: bool = False  # its row began with a relation, and took the left side of the row above
    page: int | None = None  # from 1, where the source has pages
    key: str = ""  # given by the store; it stays the same when an edit moves or renumbers the equation
    place: str | None = None  # where a reader finds an unnumbered one: `display 2 after (3.1)`

    @property
    def name(self) -> str:
        return self.place or equation_name(self.anchor, self.number)


class Statement(Struct, frozen=True, omit_defaults=True, gc=False):
    """A theorem, definition or the like. Its anchor differs from that of every equation."""

    anchor: str
    kind: str  # the printed word, in lower case and in full
    number: str | None  # as printed
    position: int  # index into Article.statements
    sentences: tuple[int, int]  # the start and stop of its text in Article.sentences
    name: str | None = None  # its bracketed title
    aliases: tuple[str, ...] = ()  # its \label names
    proofs: tuple[tuple[int, int], ...] = ()  # the start and stop of each proof
    page: int | None = None  # from 1, where the source has pages
    terms: tuple[str, ...] = ()  # the phrases that its text emphasises, with maths as `$TeX$`
    citations: tuple[Citation, ...] = ()  # those in its heading
    titled_after: tuple[int, ...] = ()  # the statements that its name refers to, as in "Theorem A (Theorem 4.2)"
    key: str = ""  # as for an equation
    place: str | None = None  # where a reader finds an unnumbered one: `Remark in §2`

    @property
    def heading(self) -> str:
        """What a reader calls it: `Theorem 2.1`."""
        return f"{self.kind.capitalize()} {self.number or ''}".strip()


class Category(Struct, frozen=True):
    scheme: Literal["arxiv", "msc"]
    code: str
    source: Literal["stated", "predicted"] = "stated"
    score: float = 1.0


class Metadata(Struct, frozen=True, omit_defaults=True):
    """What a catalogue says of a paper. Empty fields are unknown."""

    id: str
    version: int | None = None
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    date: str | None = None
    licence: str | None = None
    categories: tuple[Category, ...] = ()  # the primary one first
    doi: str | None = None
    journal_ref: str | None = None  # "Phys. Rev. Lett. 98, 160409 (2007)"


class Article(Struct, frozen=True, omit_defaults=True):
    """One paper, the same whatever format it came in. Title and abstract show maths as `$TeX$`."""

    id: str
    title: str
    id_origin: Literal["arxiv", "doi", "file"] = "file"
    version: int | None = None
    authors: tuple[str, ...] = ()
    date: str | None = None  # ISO 8601
    abstract: str = ""
    licence: str | None = None
    categories: tuple[Category, ...] = ()  # the primary one first
    source: str = ""
    format: str = ""
    checksum: str = ""
    sections: tuple[Section, ...] = ()
    paragraphs: tuple[Paragraph, ...] = ()
    sentences: tuple[Sentence, ...] = ()
    equations: tuple[Equation, ...] = ()
    warnings: tuple[str, ...] = ()
    statements: tuple[Statement, ...] = ()
    bibliography: tuple[BibEntry, ...] = ()
    aliases: tuple[str, ...] = ()  # the other names under which the store has known it
    doi: str | None = None  # one that the paper states as its own, or that a catalogue gives it
    published: BibEntry | None = None  # the journal reference that a catalogue gives
    missing_files: tuple[str, ...] = ()  # what the body of a LaTeX source takes in with \input, but was not found

    @property
    def results(self) -> tuple[Equation | Statement, ...]:
        """Its equations, then its statements."""
        return *self.equations, *self.statements

    def section_of(self, sentence: int) -> Section | None:
        index = self.paragraphs[self.sentences[sentence].paragraph].section
        return None if index is None else self.sections[index]

    def statement_text(self, statement: Statement) -> str:
        """What a statement says, without heading or proof: inline maths as `$TeX$`, displays as `$$TeX$$`."""
        return " ".join(self.quote(at, displays=True) for at in range(*statement.sentences))

    def equations_in(self, extent: tuple[int, int]) -> list[Equation]:
        """The equations of a statement's `sentences`, or of one of its `proofs`."""
        return [self.equations[at] for sentence in self.sentences[slice(*extent)] for at in sentence.equations]

    def quote(self, sentence: int, start: int = 0, end: int | None = None, *, displays: bool = False) -> str:
        """A sentence, or a slice of it, for people to read: maths as `$TeX$`, a display as `[(7)]` or in full."""
        found = self.sentences[sentence]
        pieces = []
        for offset, mark, index in found.marks(start, end):
            pieces.append(found.text[start:offset])
            if mark == MATH:
                pieces.append(f"${found.maths[index]}$")
            elif mark == DISPLAY:
                equation = self.equations[found.equations[index]]
                pieces.append(f"$${equation.latex}$$" if displays else f"[{equation.name}]")
            else:
                pieces.append((found.references if mark == REFERENCE else found.citations)[index].text)
            start = offset + 1
        return ("".join(pieces) + found.text[start:end]).strip()
