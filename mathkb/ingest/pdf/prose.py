"""One line of prose → its pieces: words, emphasised words, inline formulas and raised marks."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from mathkb.ingest.pdf import boxes
from mathkb.ingest.pdf.boxes import ACCENT, BINARY, CLOSE, DIGIT, LETTER, OPEN, PUNCTUATION, RELATION, Box, without
from mathkb.ingest.pdf.formulas import FormulaWriter
from mathkb.ingest.pdf.glyphs import FUNCTION_NAMES
from mathkb.ingest.pdf.scripts import Atom
from mathkb.ingest.pdf.structures import bases_of
from mathkb.ingest.pdf.style import Style
from mathkb.model import CELL_SEPARATOR

WORD, MAYBE, MATH = "word", "either", "math"
_SPACE, _WORD_SPACE = 0.12, 0.2  # ems; between them lies a formula's thin space
_COMBINING = dict(
    zip(
        "^ˆ~˜¯ˉ˙¨ˇ˘´`˚˝¸˛",
        "\u0302\u0302\u0303\u0303\u0304\u0304\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u030b\u0327\u0328",
        strict=True,
    )
)
_SHORT_WORDS = frozenset(re.findall(r"\w+", "a an as at be by do et al if in is it no of on or so to up us we cf vs"))
_SHORT_WORDS |= {word.title() for word in _SHORT_WORDS} | {"I"}
_NEVER_IN_FORMULAS = frozenset("-–—‐’‘“”\"'?&§¶•…©®")
_MARK = re.compile(r"[\d,–\-−*∗†‡§¶‖|⋆♯)\[\]]+|[a-z](?:,[a-z\d*∗†])*\)?")
_EMPHASISED = frozenset({boxes.ITALIC, boxes.BOLD, boxes.BOLD_ITALIC, boxes.SMALL_CAPS})
_OPERATORS = (RELATION, BINARY)


class Piece(Struct, gc=False):
    kind: Literal["text", "math", "mark"]
    text: str
    style: str = boxes.ROMAN  # of text

    @property
    def is_emphasised(self) -> bool:
        return self.style in _EMPHASISED


def with_accented_letters(row: list[Box]) -> list[Box]:
    """Put the accents that TeX sets as glyphs of their own onto the letters of words, and make those words whole."""
    for accent in [box for box in row if box.kind == ACCENT and not box.glyph.is_math]:
        is_under = accent.text in "¸˛"
        bases = (
            [box for box in row if box.kind == LETTER and box.x0 < accent.centre < box.x1]
            if is_under
            else bases_of(accent, row)
        )
        if len(bases) != 1 or (base := bases[0]).kind != LETTER or base.glyph.is_math or len(base.text) > 1:
            continue
        word = _word_around(base, row)
        if is_under or accent.text in "´`" or sum(len(box.text) for box in word) > 2:
            mark = _COMBINING.get(accent.text, accent.text)
            base.text = unicodedata.normalize("NFC", base.text.replace("ı", "i") + mark)
            whole = boxes.enclosing(word, "".join(box.text for box in word), LETTER, base, glyph=base.glyph)
            others = [
                box for box in row if box.kind == ACCENT and box is not accent and whole.x0 < box.centre < whole.x1
            ]
            row = without(row, [accent]) if others else [*without(row, [accent, *word]), whole]
    return row


def _word_around(letter: Box, row: list[Box]) -> list[Box]:
    word: list[Box] = []
    for box in sorted(
        (
            box
            for box in row
            if box.kind == LETTER and box.glyph.family == letter.glyph.family and abs(box.y - letter.y) < 0.5
        ),
        key=boxes.by_left,
    ):
        if word and box.x0 - word[-1].x1 > _SPACE * box.size:
            if any(other is letter for other in word):
                break
            word = []
        word.append(box)
    return word


class ProseReader:
    def __init__(self, style: Style, writer: FormulaWriter) -> None:
        self._style = style
        self._writer = writer
        self._open_brackets = 0  # of a formula that the last line broke off

    def roles(self, atoms: Sequence[Atom]) -> list[str]:
        """Whether each atom is a word, is maths, or may be either."""
        return [self._role(atoms, at) for at in range(len(atoms))]

    def _role(self, atoms: Sequence[Atom], at: int) -> str:
        atom = atoms[at]
        box = atom.base
        if box is None:
            return WORD if _is_mark(atom) else MATH
        glyph = box.glyph
        if glyph.is_math or glyph.family in self._style.math_families:
            return WORD if box.text in "•§¶" and not box.parts and not at else MATH
        if box.kind == LETTER:
            return WORD if len(box.text) > 6 else self._role_of_letters(atoms, at, box)
        if atom.below or (atom.above and (box.kind == DIGIT or not _is_mark(atom))):
            return MATH if box.kind in (DIGIT, CLOSE, boxes.BAR) else WORD
        if box.text in _NEVER_IN_FORMULAS:
            return WORD
        return MATH if box.text in "=<>" and glyph.style != boxes.TYPEWRITER else MAYBE

    def _role_of_letters(self, atoms: Sequence[Atom], at: int, box: Box) -> str:
        atom, style, text = atoms[at], box.glyph.style, box.text
        before = atoms[at - 1].base if at else None
        after = atoms[at + 1].base if at + 1 < len(atoms) else None
        has_scripts = bool(atom.below or (atom.above and (len(text) == 1 or not _is_mark(atom))))
        leads_on = after is not None and atoms[at + 1].gap < _WORD_SPACE and (after.glyph.is_math or after.kind == OPEN)
        if style == boxes.ROMAN or (style == boxes.ITALIC and self._style.has_math_italic):
            if text in FUNCTION_NAMES and style == boxes.ROMAN:
                return (
                    MAYBE
                    if has_scripts
                    or leads_on
                    or (after and after.kind != LETTER and after.kind != PUNCTUATION)
                    or _is_letter(after)
                    else WORD
                )
            if has_scripts and (len(text) == 1 or leads_on or _is_operator(before) or _is_operator(after)):
                return MATH
            is_tight = after is not None and atoms[at + 1].gap < (
                _WORD_SPACE if len(text) < 5 and _is_operator(before) else _SPACE
            )
            in_brackets = (
                before
                and after
                and before.kind == OPEN
                and after.kind == CLOSE
                and atom.gap < _SPACE
                and atoms[at - 1].gap < _SPACE
            )
            return (
                MAYBE
                if (leads_on and is_tight)
                or (in_brackets and at > 1)
                or (len(text) == 1 and text not in "aAI" and (_is_operator(before) or _is_operator(after)))
                else WORD
            )
        if style == boxes.TYPEWRITER or not text.isascii():
            return WORD
        near = (atom.base for atom in atoms[max(0, at - 4) : at + 5])
        if style == boxes.BOLD and not has_scripts and sum(_is_word_in(other, style) for other in near) > 1:
            return WORD
        if has_scripts and len(text) < 4:
            return MATH
        beside_operator = _is_operator(before) or _is_operator(after) or (leads_on and atoms[at + 1].gap < _SPACE)
        if len(text) > (2 if style == boxes.ITALIC else 1):
            return MAYBE if beside_operator and len(text) < 5 and not _is_word_in(before, style) else WORD
        if beside_operator and text not in _SHORT_WORDS - {"a", "A", "I"}:
            return MATH
        neighbours = [box for box in (before, after) if box and box.glyph.style == style and not box.glyph.is_math]
        if any(box.text in (".", "’") or (box.kind == DIGIT and style != boxes.ITALIC) for box in neighbours) and (
            style != boxes.ITALIC or _is_abbreviation(atoms, at)
        ):
            return WORD
        if style != boxes.ITALIC:
            return (
                WORD
                if any(box.kind == LETTER and len(box.text) > 1 for box in neighbours)
                or style == boxes.SMALL_CAPS
                or (not before and atoms[at + 1 :] and atoms[at + 1].gap > 0.8)
                else MATH
            )
        is_in_text = any(box.kind == LETTER for box in neighbours) or len(text) == 2
        return (
            WORD
            if text in _SHORT_WORDS
            and is_in_text
            and not (len(text) == 1 and after and after.text in (*_SHORT_WORDS, "and", ",", "."))
            else MATH
        )

    def pieces(self, atoms: Sequence[Atom], roles: Sequence[str], *, has_cells: bool = False) -> list[Piece]:
        spans = dict(self._formulas(atoms, roles)) if MATH in roles else {}
        self._open_brackets = self._open_brackets if spans else 0
        pieces: list[Piece] = []
        at = 0
        while at < len(atoms):
            atom, box = atoms[at], atoms[at].base
            space = "" if not at or atom.gap < _SPACE else CELL_SEPARATOR if has_cells and atom.gap > 0.8 else " "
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
            if _is_mark(atom):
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
        if end == len(atoms) and _is_operator(atoms[-1].base):
            self._open_brackets = len(opened)
        else:
            stray.update(at for at in opened if roles[at] != MATH)
        depth, first = 0, start
        for at in range(start, end):
            box, before = atoms[at].base, atoms[at - 1].base
            is_spaced = at + 1 == end or atoms[at + 1].gap > _WORD_SPACE
            ends_clause = box and box.kind == PUNCTUATION and roles[at] != MATH and is_spaced and box.text != "!"
            if (
                at in stray
                or (ends_clause and not depth)
                or (box and box.text == ":" and atoms[at].gap < _SPACE and is_spaced)
            ):
                yield first, at
                first = at + 1
                continue
            joins = (
                _is_operator(box)
                or any(other and other.text == ":" for other in (box, before))
                or _is_operator(before)
                or (before and before.kind in (PUNCTUATION, boxes.OPERATOR, boxes.BAR))
                or (box and box.kind == boxes.BAR)
            )
            if (
                at > first
                and (atoms[at].gap > 0.9 or (atoms[at].gap > _WORD_SPACE + 0.04 and not joins))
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


def _is_mark(atom: Atom) -> bool:
    """Whether its superscript is a footnote's or a citation's mark."""
    if not atom.above or atom.below:
        return False
    text = "".join(box.text for box in atom.above)
    is_maths = text[:1] in "−-" or any((box.glyph.is_math and box.kind == LETTER) or box.parts for box in atom.above)
    is_unit = atom.base is not None and atom.base.kind == LETTER and len(atom.base.text) < 3 and text in ("2", "3")
    is_isotope = atom.base is None and atom.gap > 0
    return not (is_maths or is_unit or is_isotope) and bool(_MARK.fullmatch(text))


def _is_operator(box: Box | None) -> bool:
    return box is not None and box.kind in _OPERATORS and (box.glyph.is_math or box.text in "+=<>")


def _is_letter(box: Box | None) -> bool:
    return box is not None and (box.glyph.is_math or (len(box.text) == 1 and box.glyph.style == boxes.ITALIC))


def _is_word_in(box: Box | None, style: str) -> bool:
    return box is not None and box.kind == LETTER and box.glyph.style == style and len(box.text) > 1


def _is_abbreviation(atoms: Sequence[Atom], at: int) -> bool:
    """Whether a letter is part of "i.e.", "et al.", "J. Phys." or "Euler’s"."""
    texts = "".join(
        (" " if atom.gap > _SPACE else "") + atom.base.text for atom in atoms[max(0, at - 2) : at + 3] if atom.base
    )
    return bool(re.search(r"\b[a-z]\.[a-z]\b|\b(?:al|cf|vs)\.|’s|\. [A-Z][a-z]?\. |^ ?[A-Z][a-z]?\. ", texts))
