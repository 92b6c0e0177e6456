"""The boxes of a formula → TeX, spelt as an author would type it."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from mathkb.formula.commands import GREEK
from mathkb.ingest.pdf import boxes
from mathkb.ingest.pdf.boxes import BINARY, DIGIT, LETTER, OPERATOR, PUNCTUATION, RELATION, UNKNOWN, PageBox, by_left
from mathkb.ingest.pdf.glyphs import FUNCTION_NAMES
from mathkb.ingest.pdf.matrices import bracket_pairs
from mathkb.ingest.pdf.scripts import Atom, atoms_of

_FONT_COMMANDS = {
    boxes.ROMAN: r"\mathrm",
    boxes.SMALL_CAPS: r"\textsc",
    boxes.BOLD: r"\mathbf",
    boxes.BOLD_ITALIC: r"\boldsymbol",
    boxes.SANS: r"\mathsf",
    boxes.TYPEWRITER: r"\mathtt",
    boxes.SCRIPT: r"\mathcal",
    boxes.RALPH_SMITH: r"\mathscr",
    boxes.BLACKBOARD: r"\mathbb",
    boxes.FRAKTUR: r"\mathfrak",
}
_WORDS = frozenset({"if", "for", "and", "or", "as", "else", "otherwise", "elsewhere", "where", "with", "when"})
_SHORT_WORDS = frozenset({"all", "any", "some", "each", "is", "in", "on", "of", "odd", "even", "such", "that", "then"})
_TAKES_BOLD = GREEK | {r"\nabla", r"\partial", r"\ell"}
_SIZES = ((1.4, r"\big"), (2.0, r"\Big"), (2.6, r"\bigg"), (1e9, r"\Bigg"))
_WORD_SPACE = 0.22  # ems; an operator's name has less around it
_QUAD = 0.85
_MAX_DEPTH = 24
_MAX_BOXES = 1500
_SPACE_AFTER_COMMAND = re.compile(r"(\\[a-zA-Z]+)\0(?=[a-zA-Z])")


class FormulaWriter:
    def __init__(self, size: float, *, has_math_italic: bool) -> None:
        self._script_size = 0.8 * size
        self._has_math_italic = has_math_italic  # then letters in the text's italic are words

    def tex(self, parts: Sequence[PageBox], depth: int = 0, *, is_script: bool = False) -> str:
        if len(parts) == 1 and not parts[0].parts:
            return self._symbol(parts[0], depth)
        if depth > _MAX_DEPTH or len(parts) > _MAX_BOXES:
            return UNKNOWN
        return self.line(atoms_of(parts, is_script=is_script), depth)

    def line(self, atoms: Sequence[Atom], depth: int = 0) -> str:
        sizes = _bracket_sizes([atom.base for atom in atoms if atom.base and atom.base.is_centred])
        pieces: list[str] = []
        index = 0
        if not self._has_math_italic:
            _make_words_upright(atoms)
        while index < len(atoms):
            atom, end = atoms[index], self._end_of_words(atoms, index)
            if index and atom.gap > _QUAD and not _is_aligned(atoms[index - 1], atom):
                pieces.append(r"\quad " if atom.gap < 2 * _QUAD else r"\qquad ")
            if end > index:
                pieces.append(_words(atoms, index, end))
                index, atom = end - 1, atoms[end - 1]
            elif atom.base is None:
                pieces.append("{}")
            elif atom.base.glyph.tex == "|" and id(atom.base) not in sizes and _is_spaced(atoms, index):
                pieces.append(r"\mid")
            elif _is_same_word(atoms, index) and pieces[-1].startswith(r"\mathrm{"):
                pieces[-1] = f"{pieces[-1][:-1]}{atom.base.text}}}"
            else:
                pieces.append(sizes.get(id(atom.base), "") + self._symbol(atom.base, depth))
            if atom.below or atom.above:
                if atom.base and atom.base.parts and atom.base.text.endswith(("_{%s}", "^{%s}")):
                    pieces[-1] = f"{{{pieces[-1]}}}"
                pieces.append(self._scripts(atom, depth + 1))
            index += 1
        return _SPACE_AFTER_COMMAND.sub(r"\1 ", "\0".join(pieces)).replace("\0", "").strip()

    def _is_text(self, box: PageBox | None) -> bool:
        if box is None or box.kind != LETTER or box.parts or (box.glyph.is_math and box.glyph.style != boxes.ROMAN):
            return False
        return box.glyph.style == boxes.ROMAN or (box.glyph.style == boxes.ITALIC and self._has_math_italic)

    def _end_of_words(self, atoms: Sequence[Atom], start: int) -> int:
        """Where the words of prose that begin at this atom end, such as "for all"."""
        end = start
        while end < len(atoms) and (end == start or atoms[end].gap < _QUAD):
            box = atoms[end].base
            follows = end + 1 < len(atoms) and self._is_text(atoms[end + 1].base)
            is_inner_mark = box and end > start and follows and box.text in ("-", ".", "’") and not box.glyph.is_math
            if not (is_inner_mark or (self._is_text(box) and box and box.text not in FUNCTION_NAMES)):
                break
            end += 1
            if atoms[end - 1].below or atoms[end - 1].above:
                break
        if end == start:
            return start
        first, last = atoms[start].base, atoms[end - 1]
        assert first
        if end == start + 1 or not any(atom.gap > _WORD_SPACE for atom in atoms[start + 1 : end]):
            before, after = atoms[start - 1].base if start else None, atoms[end].base if end < len(atoms) else None
            space_before = atoms[start].gap > _WORD_SPACE and before and before.kind not in (RELATION, BINARY)
            space_after = after and atoms[end].gap > _WORD_SPACE and after.kind not in (RELATION, BINARY)
            is_word = (
                len(first.text) > 1 and not (last.below or last.above) and (space_after or (space_before and not after))
            )
            return end if is_word or not first.text.isascii() else start
        return end

    def _symbol(self, box: PageBox, depth: int) -> str:
        if box.parts:
            takes_limits = box.kind != boxes.FRACTION
            parts = (
                self.tex(part, depth + 1, is_script=_is_small(part, max(box.size * takes_limits, self._script_size)))
                for part in box.parts
            )
            return box.text % tuple(parts)
        glyph = box.glyph
        if box.kind == LETTER:
            letters = box.text.replace("ı", "i").replace("ȷ", "j")
            if glyph.style == boxes.ROMAN and letters in FUNCTION_NAMES:
                return "\\" + letters
            if letters in _WORDS and self._is_text(box):
                return rf"\text{{{letters}}}"
            if glyph.style == boxes.ITALIC:
                return rf"\mathit{{{letters}}}" if self._is_text(box) and len(letters) > 1 else letters
            if glyph.style == boxes.BOLD_SCRIPT:
                return rf"\boldsymbol{{\mathcal{{{letters}}}}}"
            return f"{_FONT_COMMANDS[glyph.style]}{{{letters}}}"
        is_bold = glyph.style in (boxes.BOLD, boxes.BOLD_ITALIC, boxes.BOLD_SCRIPT)
        if box.kind == DIGIT:
            font = r"\mathbf" if is_bold else r"\mathbb" if glyph.style == boxes.BLACKBOARD else ""
            return f"{font}{{{box.text}}}" if font else box.text
        if box.kind == boxes.ACCENT:
            return glyph.tex + "{}"
        if box.kind in (boxes.BRACE, boxes.PIECE):
            return UNKNOWN
        return rf"\boldsymbol{{{glyph.tex}}}" if is_bold and glyph.tex in _TAKES_BOLD else glyph.tex

    def _scripts(self, atom: Atom, depth: int) -> str:
        """Indices that stand one after another, as a tensor's do, are kept apart."""
        runs: list[tuple[list[PageBox], list[PageBox]]] = [([], [])]
        is_operator = atom.base is None or atom.base.kind == OPERATOR or atom.base.is_centred
        if atom.below and atom.above and not is_operator and atom.above[0].glyph.tex != r"\prime":
            upper, edge, last = set(map(id, atom.above)), 1e9, False
            for box in sorted([*atom.below, *atom.above], key=by_left):
                side = id(box) in upper
                if side != last and box.x0 > edge - 0.02 * box.size and not runs[-1][side]:
                    runs.append(([], []))
                runs[-1][side].append(box)
                edge, last = max(box.x1, edge if edge < 1e9 else 0), side
        else:
            runs = [(list(atom.below), list(atom.above))]
        return "{}".join(self._script_pair(below, above, depth) for below, above in runs)

    def _script_pair(self, below: list[PageBox], above: list[PageBox], depth: int) -> str:
        primes = ""
        while above and above[0].glyph.tex in (r"\prime", r"\prime\prime") and above[0].size > 0.9 * above[-1].size:
            primes += "'" * above.pop(0).glyph.tex.count("prime")
        upper = self._script("^", above, depth)
        return primes + upper + self._script("_", below, depth) if primes else self._script("_", below, depth) + upper

    def _script(self, mark: str, parts: list[PageBox], depth: int) -> str:
        if not parts:
            return ""
        tex = self.tex(parts, depth, is_script=True)
        return f"{mark}{tex}" if len(tex) == 1 else f"{mark}{{{tex}}}"


def _make_words_upright(atoms: Sequence[Atom]) -> None:
    """In a theorem the words of a formula are in italics, and some papers have one italic for words and symbols."""
    for at, atom in enumerate(atoms):
        box = atom.base
        if (
            not box
            or box.kind != LETTER
            or box.glyph.style != boxes.ITALIC
            or len(box.text) < 2
            or atom.below
            or atom.above
        ):
            continue
        gaps = [
            other.gap for other in atoms[max(at, 1) : at + 2] if other.base is None or other.base.kind != PUNCTUATION
        ]
        is_beside_operator = any(
            other.base and other.base.kind in (RELATION, BINARY) for other in atoms[max(0, at - 1) : at + 2]
        )
        is_word = box.text in _WORDS or (
            (box.text in _SHORT_WORDS or (len(box.text) > 4 and box.text.islower())) and not is_beside_operator
        )
        if is_word and gaps and min(gaps) > 0.2:
            box.glyph = replace(box.glyph, style=boxes.ROMAN)


def _is_aligned(before: Atom, atom: Atom) -> bool:
    """Whether a wide space is only that around an operator in a column of its own, as `eqnarray` sets it."""
    boxes = [box for box in (before.base, atom.base) if box]
    is_operator = any(box.kind == RELATION and "arrow" not in box.glyph.tex for box in boxes)
    return boxes[:1] != [] and boxes[0].kind != PUNCTUATION and (is_operator or boxes[0].kind == BINARY)


def _is_same_word(atoms: Sequence[Atom], index: int) -> bool:
    """Whether an upright word goes on, after a gap that kerning made."""
    before, letters = atoms[index - 1], [atom.base for atom in atoms[max(0, index - 1) : index + 1]]
    is_upright = all(
        box and box.kind == LETTER and box.glyph.style == boxes.ROMAN and box.text not in FUNCTION_NAMES
        for box in letters
    )
    return index > 0 and is_upright and atoms[index].gap < 0.15 and not (before.below or before.above)


def _is_small(part: Sequence[PageBox], size: float) -> bool:
    return all(box.size < boxes.SCRIPT_RATIO * size for box in part if box.kind in (LETTER, DIGIT, boxes.ORDINARY))


def _is_spaced(atoms: Sequence[Atom], index: int) -> bool:
    """Whether a bar has a relation's space on both sides."""
    if not 0 < index < len(atoms) - 1 or min(atoms[index].gap, atoms[index + 1].gap) < _WORD_SPACE:
        return False
    return all(
        atom.base is None or atom.base.kind not in (RELATION, BINARY) for atom in (atoms[index - 1], atoms[index + 1])
    )


def _words(atoms: Sequence[Atom], start: int, end: int) -> str:
    text = "".join(" " * (atom.gap > 0.15) + atom.base.text for atom in atoms[start:end] if atom.base)
    text = text.lstrip() if not start or atoms[start].gap > _QUAD else text
    return rf"\text{{{text}{' ' * (end < len(atoms) and 0.15 < atoms[end].gap < _QUAD)}}}"


def _bracket_sizes(centred: list[PageBox]) -> dict[int, str]:
    """The command that goes before each enlarged bracket, by the bracket's `id`."""
    sizes: dict[int, str] = {}
    spans: list[tuple[float, float]] = []
    for left, right in bracket_pairs(centred):
        if left and right and not any(x0 < left.x0 < x1 < right.x0 or left.x0 < x0 < right.x0 < x1 for x0, x1 in spans):
            sizes[id(left)], sizes[id(right)] = r"\left", r"\right"
            spans.append((left.x0, right.x0))
        else:
            for box in filter(None, (left, right)):
                sizes[id(box)] = next(command for limit, command in _SIZES if box.height < limit * box.size)
    return sizes
