"""One line of prose → its pieces: words, emphasised words, inline formulas and raised marks."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mathkb.ingest.pdf import boxes
from mathkb.ingest.pdf.boxes import CLOSE, DIGIT, LETTER, OPEN, PUNCTUATION, RELATION
from mathkb.ingest.pdf.formulas import FormulaWriter
from mathkb.ingest.pdf.roles import MATH, MAYBE, SPACE, WORD, WORD_SPACE, is_mark, is_operator
from mathkb.ingest.pdf.scripts import Atom
from mathkb.model import CELL_SEPARATOR

_EMPHASISED = frozenset({boxes.ITALIC, boxes.BOLD, boxes.BOLD_ITALIC, boxes.SMALL_CAPS})


class Piece(Struct, gc=False):
    kind: Literal["text", "math", "mark"]
    text: str
    style: str = boxes.ROMAN  # of text

    @property
    def is_emphasised(self) -> bool:
        return self.style in _EMPHASISED


class ProseReader:
    def __init__(self, writer: FormulaWriter) -> None:
        self._writer = writer
        self._is_broken = False  # whether the last line ended with an operator
        self._open_brackets = 0  # of a formula that the last line broke off

    def pieces(self, atoms: Sequence[Atom], roles: Sequence[str], *, has_cells: bool = False) -> list[Piece]:
        if (
            self._is_broken
            and roles[0] == MAYBE
            and atoms[0].base
            and atoms[0].base.kind in (DIGIT, OPEN, boxes.LETTER)
        ):
            roles = [MATH, *roles[1:]]
        self._is_broken = roles[-1] != WORD and MATH in roles[-3:] and is_operator(atoms[-1].base)
        spans = dict(self._formulas(atoms, roles)) if MATH in roles else {}
        self._open_brackets = self._open_brackets if spans else 0
        pieces: list[Piece] = []
        at = 0
        while at < len(atoms):
            atom, box = atoms[at], atoms[at].base
            space = "" if not at or atom.gap < SPACE else CELL_SEPARATOR if has_cells and atom.gap > 0.8 else " "
            if (
                at == 1
                and atom.gap > 0.6
                and not has_cells
                and re.fullmatch("[A-Z]", pieces[0].text)
                and pieces[0].is_emphasised
            ):
                space = ". "  # as after the letter of an appendix, which is then told from the article A
            is_text = at not in spans and box is not None
            style = box.glyph.style if box and is_text and box.kind in (LETTER, DIGIT) else None
            last = pieces[-1] if pieces and pieces[-1].kind == "text" else None
            if last and (style is None or style == last.style):
                last.text += space + box.text if box and is_text else space
            elif last:
                last.text += space
                pieces.append(Piece("text", box.text if box else "", style or boxes.ROMAN))
            elif space or is_text:
                pieces.append(Piece("text", space + box.text if box and is_text else space, style or boxes.ROMAN))
            if at in spans:
                pieces.append(Piece("math", self._writer.line(atoms[at : spans[at]])))
                at = spans[at]
                continue
            if is_mark(atom):
                pieces.append(Piece("mark", "".join(box.text for box in atom.above)))
            elif atom.above or atom.below:
                pieces.append(Piece("math", self._writer.line([replace(atom, base=None)]).removeprefix("{}")))
            at += 1
        return pieces

    def _formulas(self, atoms: Sequence[Atom], roles: Sequence[str]) -> Iterator[tuple[int, int]]:
        """The start and end of each inline formula."""
        carried, self._open_brackets = self._open_brackets, 0
        start = 0
        for end in [*(at for at, role in enumerate(roles) if role == WORD), len(roles)]:
            if MATH in roles[start:end]:
                for first, last in self._split(atoms, roles, start, end, carried if not start else 0):
                    first, last = _trimmed(atoms, first, last)
                    if MATH in roles[first:last]:
                        yield first, last
            start = end + 1

    def _split(
        self, atoms: Sequence[Atom], roles: Sequence[str], start: int, end: int, carried: int
    ) -> Iterator[tuple[int, int]]:
        """Cut a stretch that has no words at the sentence's own brackets, punctuation and spaces."""
        opened, stray = [], set()
        for at in range(start, end):
            box = atoms[at].base
            if box and box.kind == OPEN:
                opened.append(at)
            elif box and box.kind == CLOSE:
                if (opened and (roles[at] == MATH) <= (roles[opened[-1]] == MATH)) or (opened and box.text in ")]"):
                    opened.pop()
                elif carried:
                    carried -= 1
                elif roles[at] != MATH:
                    stray.add(at)
        if end == len(atoms) and is_operator(atoms[-1].base):
            self._open_brackets = len(opened)
        else:
            stray.update(at for at in opened if roles[at] != MATH)
        depth, first = 0, start
        for at in range(start, end):
            box, before = atoms[at].base, atoms[at - 1].base
            is_spaced = at + 1 == end or atoms[at + 1].gap > WORD_SPACE
            ends_clause = box and box.kind == PUNCTUATION and roles[at] != MATH and is_spaced and box.text != "!"
            if (
                at in stray
                or (ends_clause and not depth)
                or (box and box.text == ":" and atoms[at].gap < SPACE and is_spaced)
            ):
                yield first, at
                first = at + 1
                continue
            joins = (
                is_operator(box)
                or any(other and other.text == ":" for other in (box, before))
                or is_operator(before)
                or (before and before.kind in (PUNCTUATION, boxes.OPERATOR, boxes.BAR))
                or (box and box.kind == boxes.BAR)
            )
            if (
                at > first
                and (atoms[at].gap > 0.9 or (atoms[at].gap > WORD_SPACE + 0.04 and not joins))
                and not depth
                and not ((box and box.is_centred) or (before and before.is_centred))
            ):
                yield first, at
                first = at
            if box and box.text in "([{)]}":
                depth = max(0, depth + (box.kind == OPEN) - (box.kind == CLOSE))
        yield first, end


def _trimmed(atoms: Sequence[Atom], start: int, end: int) -> tuple[int, int]:
    """Without the brackets of an aside: "(x)" is the formula x, but "(x, y)" is a pair."""
    first, last = (atoms[start].base, atoms[end - 1].base) if end - start > 2 else (None, None)
    if (
        not first
        or not last
        or (first.text, last.text) != ("(", ")")
        or first.glyph.is_math
        or atoms[end - 1].below
        or atoms[end - 1].above
    ):
        return start, end
    depth, is_statement = 0, any(atom.base and atom.base.kind == RELATION for atom in atoms[start:end])
    for atom in atoms[start + 1 : end - 1]:
        depth += (atom.base.kind == OPEN) - (atom.base.kind == CLOSE) if atom.base else 0
        if depth < 0 or (not depth and not is_statement and atom.base and atom.base.text in (",", ";")):
            return start, end
    return start + 1, end - 1
