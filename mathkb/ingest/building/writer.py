"""The calls with which a reader writes running text: sections, prose, formulas, links, statements and proofs."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from mathkb.ingest.building.displays import Row, trimmed
from mathkb.ingest.building.drafts import EMPHASIS_OFF, EMPHASIS_ON, LINK, OpenParagraph, single_spaced
from mathkb.ingest.building.references import NUMBER, WrittenLink
from mathkb.ingest.statements.blocks import PROOF, Block
from mathkb.ingest.statements.kinds import is_proof_heading, kind_of, split_number
from mathkb.model import CITATION, MATH, Citation, Equation, Paragraph, ParagraphKind, Section
from mathkb.support.wording import plural

# Our own marks, control characters, invisible operators and the end-of-proof sign must not come in with the prose.
_UNWANTED = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\u00ad\u200b\u2061-\u2064∎\ue000-\ue008\ufeff\ufffe\uffff]")
_OTHER_SPACE = re.compile(r"[^\S ]")
_BRACKETED_NUMBER = re.compile(rf"\({NUMBER}\)")


def clean(text: str) -> str:
    return single_spaced(_normalized(text))


def _normalized(text: str) -> str:
    """With a plain space for any white space, and with accents composed.

    macOS saves an accent as a character of its own, which would keep "Schrödinger" from matching.
    """
    text = text.replace("\n", " ")
    if not text.isprintable() or "∎" in text:
        text = _OTHER_SPACE.sub(" ", _UNWANTED.sub("", text))
    return normalize("NFC", text)


def _ends_in_punctuation(latex: str) -> bool:
    return trimmed(Row(latex)).latex == latex[:-1] != ""


class TextWriter:
    """The half of `ArticleBuilder` that takes the running text."""

    def __init__(self) -> None:
        self.page: int | None = None  # of what is written next, from 1
        self._sections: list[Section] = []
        self._drafts = [OpenParagraph(Paragraph())]
        self._equations: list[Equation] = []
        self._blocks: list[Block] = []
        self._open: Block | None = None
        self._emphasis = 0  # how many runs are open
        self._warnings: list[str] = []
        self._warned: dict[str, tuple[int, dict[tuple[str, int], None]]] = {}  # a message's index, and its places
        self._last_number: str | None = None  # of an equation
        self._wanted: list[tuple[str, str]] = []  # the target and place of each link that must reach something

    def section(self, title: str, level: int = 1, number: str | None = None) -> None:
        self._sections.append(Section(clean(title), level, number))
        self.paragraph()

    def paragraph(self, kind: ParagraphKind = "text", heading: str | None = None) -> None:
        """Begin a paragraph. Empty ones are dropped, and pass their heading on."""
        last = self._drafts[-1]
        if last.is_blank():
            if last.paragraph.kind == kind:
                heading = heading or last.paragraph.heading
            self._drafts.pop()
        section = len(self._sections) - 1 if self._sections else None
        self._drafts.append(OpenParagraph(Paragraph(kind, section, clean(heading) if heading else None), self._open))
        self._drafts[-1].pieces += [EMPHASIS_ON] * min(self._emphasis, 1)

    def text(self, prose: str) -> None:
        draft = self._drafts[-1]
        if draft.page is None:
            draft.page = self.page
        draft.pieces.append(_normalized(prose))
        if "∎" in prose:
            self.end_of_proof_sign()

    def math(self, latex: str) -> None:
        latex = clean(latex)
        draft = self._drafts[-1]
        if latex[:1] == "(" and _BRACKETED_NUMBER.fullmatch(latex):  # "by $(2.3)$" is a reference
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
        self._drafts[-1].pieces.append(LINK)
        self._drafts[-1].links.append(WrittenLink(target, clean(printed), to_equation))

    def begin_emphasis(self) -> None:
        """What follows is bold, italic or in small capitals. Calls nest.

        This marks headings typed by hand ("**Lemma 3.**", "*Proof.*") and the terms that a definition introduces.
        Where a whole statement is set in italics, call it for the upright words instead.
        """
        self._emphasis += 1
        self._drafts[-1].pieces.append(EMPHASIS_ON)

    def end_emphasis(self) -> None:
        if self._emphasis:
            self._emphasis -= 1
            self._drafts[-1].pieces.append(EMPHASIS_OFF)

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
        kind, number = (clean(kind), clean(number).strip(".: ")) if number else split_number(clean(kind))
        name = clean(name or "")
        heading = " ".join(filter(None, (kind, number, name and f"({name})")))
        kind = PROOF if is_proof_heading(heading) else kind_of(kind)
        block = Block(kind, heading, self._open, number or None, name or None, anchor, self.page, list(labels))
        block.targets, block.citations = tuple(targets), tuple(citations)
        self._begin(block)

    def begin_proof(self, heading: str | None = None, targets: Iterable[str] = ()) -> None:
        """Begin a proof. `heading` is its printed head ("Proof of Theorem 2"), and `targets` are the links in that."""
        heading = clean(heading or "").strip(" .:") or "Proof"
        self._begin(Block(PROOF, heading, self._open, targets=tuple(targets)))

    def end_statement(self) -> None:
        """End the innermost statement or proof. What follows is a new paragraph."""
        if self._open:
            self._open.is_closed = True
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
        self.paragraph()
        block.section, block.opening = self._drafts[-1].paragraph.section, len(self._drafts) - 1

    def warn(self, message: str, *, located: bool = True) -> None:
        """Report something skipped, with the place that the writing has reached unless that is not where it is.

        A message that comes again stays one warning, which counts the further places.
        """
        message = clean(message)
        if not located:
            self._warnings.append(message)
            return
        at, places = self._warned.setdefault(message, (len(self._warnings), {}))
        places[self._place(), len(self._equations)] = None
        more = f", and in {plural(len(places) - 1, 'more place')}" if len(places) > 1 else ""
        self._warnings[at : at + 1] = [f"{message} ({next(iter(places))[0]}{more})"]

    def _place(self) -> str:
        place = [f"in “{self._sections[-1].title}”"] if self._sections else []
        place += [f"after equation ({self._last_number})"] if self._last_number else []
        return ", ".join(place) or "at the start"
