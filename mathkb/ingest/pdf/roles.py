"""Whether each atom of a line is a word, is maths, or may be either, as a digit or a bracket may."""

import re
from collections.abc import Sequence

from mathkb.ingest.pdf import boxes
from mathkb.ingest.pdf.boxes import BINARY, CLOSE, DIGIT, LETTER, OPEN, PUNCTUATION, RELATION, PageBox
from mathkb.ingest.pdf.glyphs import FUNCTION_NAMES
from mathkb.ingest.pdf.scripts import Atom
from mathkb.ingest.pdf.style import Style

WORD, MAYBE, MATH = "word", "either", "math"
SPACE, WORD_SPACE = 0.12, 0.2  # ems; between them lies a formula's thin space
_SHORT_WORDS = frozenset(re.findall(r"\w+", "a an as at be by do et al if in is it no of on or so to up us we cf vs"))
_SHORT_WORDS |= {word.title() for word in _SHORT_WORDS} | {"I"}
_NEVER_IN_FORMULAS = frozenset("-–—‐’‘“”\"'?&§¶•…©®")
_MARK = re.compile(r"[\d,–\-−*∗†‡§¶‖|⋆♯)\[\]]+|[a-z](?:,[a-z\d*∗†])*\)?")
_OPERATORS = (RELATION, BINARY)


def roles_of(atoms: Sequence[Atom], paper: Style) -> list[str]:
    """Whether each atom is a word, is maths, or may be either."""
    return [_role(atoms, at, paper) for at in range(len(atoms))]


def _role(atoms: Sequence[Atom], at: int, paper: Style) -> str:
    atom = atoms[at]
    box = atom.base
    if box is None:
        return WORD if is_mark(atom) else MATH
    glyph = box.glyph
    if glyph.is_math or glyph.family in paper.math_families:
        return WORD if box.text in "•§¶" and not box.parts and not at else MATH
    if box.kind == LETTER:
        return WORD if len(box.text) > 6 else _role_of_letters(atoms, at, box, paper)
    if atom.below or (atom.above and (box.kind == DIGIT or not is_mark(atom))):
        return MATH if box.kind in (DIGIT, CLOSE, boxes.BAR) else WORD
    if box.text in _NEVER_IN_FORMULAS:
        return WORD
    return MATH if box.text in "=<>" and glyph.style != boxes.TYPEWRITER else MAYBE


def _role_of_letters(atoms: Sequence[Atom], at: int, box: PageBox, paper: Style) -> str:
    atom, style, text = atoms[at], box.glyph.style, box.text
    before = atoms[at - 1].base if at else None
    after = atoms[at + 1].base if at + 1 < len(atoms) else None
    has_scripts = bool(atom.below or (atom.above and (len(text) == 1 or not is_mark(atom))))
    leads_on = after is not None and atoms[at + 1].gap < WORD_SPACE and (after.glyph.is_math or after.kind == OPEN)
    if style == boxes.ROMAN or (style == boxes.ITALIC and paper.has_math_italic):
        if text in FUNCTION_NAMES and style == boxes.ROMAN:
            return (
                MAYBE
                if has_scripts
                or leads_on
                or (after and after.kind != LETTER and after.kind != PUNCTUATION)
                or _is_letter(after)
                else WORD
            )
        if has_scripts and (len(text) == 1 or leads_on or is_operator(before) or is_operator(after)):
            return MATH
        is_tight = after is not None and atoms[at + 1].gap < (
            WORD_SPACE if len(text) < 5 and is_operator(before) else SPACE
        )
        in_brackets = (
            before
            and after
            and before.kind == OPEN
            and after.kind == CLOSE
            and atom.gap < SPACE
            and atoms[at - 1].gap < SPACE
        )
        return (
            MAYBE
            if (leads_on and is_tight)
            or (in_brackets and at > 1)
            or (len(text) == 1 and text not in "aAI" and (is_operator(before) or is_operator(after)))
            else WORD
        )
    if style == boxes.TYPEWRITER or not text.isascii():
        return WORD
    near = (atom.base for atom in atoms[max(0, at - 4) : at + 5])
    if style == boxes.BOLD and not has_scripts and sum(_is_word_in(other, style) for other in near) > 1:
        return WORD
    if has_scripts and len(text) < 4:
        return MATH
    beside_operator = is_operator(before) or is_operator(after) or (leads_on and atoms[at + 1].gap < SPACE)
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


def is_mark(atom: Atom) -> bool:
    """Whether its superscript is a footnote's or a citation's mark."""
    if not atom.above or atom.below:
        return False
    text = "".join(box.text for box in atom.above)
    is_maths = text[:1] in "−-" or any((box.glyph.is_math and box.kind == LETTER) or box.parts for box in atom.above)
    is_unit = atom.base is not None and atom.base.kind == LETTER and len(atom.base.text) < 3 and text in ("2", "3")
    is_isotope = atom.base is None and atom.gap > 0
    return not (is_maths or is_unit or is_isotope) and bool(_MARK.fullmatch(text))


def is_operator(box: PageBox | None) -> bool:
    return box is not None and box.kind in _OPERATORS and (box.glyph.is_math or box.text in "+=<>")


def _is_letter(box: PageBox | None) -> bool:
    return box is not None and (box.glyph.is_math or (len(box.text) == 1 and box.glyph.style != boxes.ROMAN))


def _is_word_in(box: PageBox | None, style: str) -> bool:
    return box is not None and box.kind == LETTER and box.glyph.style == style and len(box.text) > 1


def _is_abbreviation(atoms: Sequence[Atom], at: int) -> bool:
    """Whether a letter is part of "i.e.", "et al.", "J. Phys." or "Euler’s"."""
    texts = "".join(
        (" " if atom.gap > SPACE else "") + atom.base.text for atom in atoms[max(0, at - 2) : at + 3] if atom.base
    )
    return bool(re.search(r"\b[a-z]\.[a-z]\b|\b(?:al|cf|vs)\.|’s|\. [A-Z][a-z]?\. |^ ?[A-Z][a-z]?\. ", texts))
