"""Symbols that are drawn with several glyphs: tall brackets, long arrows, negations, dots and horizontal braces."""

from collections.abc import Sequence
from itertools import pairwise

from mathkb.ingest.pdf.boxes import (
    ACCENT,
    BAR,
    BRACE,
    CLOSE,
    LETTER,
    OPEN,
    ORDINARY,
    PIECE,
    RADICAL,
    RELATION,
    RULE,
    UNKNOWN,
    Glyph,
    PageBox,
    by_left,
    centred,
    enclosing,
    symbol_box,
    without,
)

_KINDS = {
    **dict.fromkeys(("(", "[", r"\{", r"\lceil", r"\lfloor"), OPEN),
    **dict.fromkeys((")", "]", r"\}", r"\rceil", r"\rfloor"), CLOSE),
    r"\surd": RADICAL,
}
# A left glyph and the one that overlaps it → the symbol that they make.
_OVERLAPS = {
    tuple(pair): whole
    for *pair, whole in map(
        str.split,
        r"""- \to \longrightarrow ; \leftarrow - \longleftarrow ; \leftarrow \to \longleftrightarrow ; - - -
        = \Rightarrow \Longrightarrow ; \Leftarrow = \Longleftarrow ; \Leftarrow \Rightarrow \Longleftrightarrow ; = = =
        \longleftarrow - \longleftarrow ; \longleftarrow \to \longleftrightarrow ; \lhook \to \hookrightarrow
        \leftarrow \rhook \hookleftarrow ; | = \models ; \triangleright \triangleleft \bowtie ; \sim = \cong
        \mapstochar \to \mapsto ; \mapstochar - \mapstochar ; \not = \neq ; = \not \neq ; \not \in \notin
        \in \not \notin ; \in / \notin ; / \in \notin ; = / \neq ; / = \neq ; \lhook - \lhook
        \to \to \twoheadrightarrow
        \mapstochar \longrightarrow \longmapsto ; [ [ \llbracket ; ] ] \rrbracket ; = \sim \cong""".replace(
            "\n", ";"
        ).split(";"),
    )
}
_FIRSTS = frozenset(first for first, _ in _OVERLAPS) | {".", r"\cdot", r"\bar"}
_STACKABLE = frozenset({PIECE, BAR, OPEN, CLOSE})
_HALVES = frozenset({r"\mapstochar", r"\lhook", r"\rhook"})
_ARROWS = {
    **dict.fromkeys((r"\to", r"\longrightarrow"), r"\overrightarrow"),
    **dict.fromkeys((r"\leftarrow", r"\longleftarrow"), r"\overleftarrow"),
    **dict.fromkeys((r"\leftrightarrow", r"\longleftrightarrow"), r"\overleftrightarrow"),
}
_DOTS = {".": r"\ldots", r"\cdot": r"\cdots"}


def with_whole_brackets(boxes: Sequence[PageBox]) -> list[PageBox]:
    """Join the pieces of each tall bracket, bar and radical, which are drawn one after another."""
    joined: list[PageBox] = []
    stack: list[PageBox] = []
    for box in boxes:
        if stack:
            last = stack[-1]
            if box.kind in _STACKABLE and _is_stacked(box, last):
                stack.append(box)
                continue
            joined.append(_whole(stack))
            stack = []
        if box.kind in _STACKABLE:
            stack = [box]
        else:
            joined.append(box)
    return [*joined, _whole(stack)] if stack else joined


def _is_stacked(a: PageBox, b: PageBox) -> bool:
    overlap, gap = min(a.x1, b.x1) - max(a.x0, b.x0), max(a.bottom, b.bottom) - min(a.top, b.top)
    # PDFium leaves out a piece that it takes for the overprint of its twin.
    slack = 6 if PIECE in (a.kind, b.kind) else 1.5 if a.is_centred and b.is_centred and a.kind == BAR else 0.03
    if a.kind != PIECE != b.kind and (a.glyph.tex != b.glyph.tex or abs(a.y - b.y) < 0.1 * a.size):
        return False
    return overlap > 0.6 * min(a.width, b.width) and gap < slack * a.size


def _whole(pieces: list[PageBox]) -> PageBox:
    if len(pieces) == 1 and pieces[0].kind != PIECE:
        return pieces[0]
    shapes = {piece.glyph.tex for piece in pieces} - {r"\vert", "|"}
    tex = "[" if {r"\lceil", r"\lfloor"} <= shapes else "]" if {r"\rceil", r"\rfloor"} <= shapes else None
    tex = tex or min(shapes, default="|")
    return centred(symbol_box(pieces, tex, _KINDS.get(tex, BAR), pieces[0]))


def with_whole_symbols(boxes: list[PageBox]) -> list[PageBox]:
    """Join the glyphs that make one symbol. The boxes are in the order of drawing."""
    if any(box.kind == BRACE for box in boxes):
        boxes = _with_whole_braces(boxes)
    joined: list[PageBox] = []
    for box in boxes:
        last = joined[-1] if joined else box
        if last is not box and (last.glyph.tex in _FIRSTS or box.glyph.tex == r"\not"):
            if whole := _dots(joined[-2:], box):
                joined[-2:] = [whole]
                continue
            if whole := _overlaid(last, box):
                joined[-1] = whole
                continue
        joined.append(box)
    for at, box in enumerate(joined):
        if box.glyph.tex in _HALVES:
            joined[at] = symbol_box([box], UNKNOWN, ORDINARY, box)
        elif box.glyph.tex in _ARROWS and any(_is_under(other, box) for other in joined[max(0, at - 1) : at + 2]):
            joined[at] = symbol_box([box], _ARROWS[box.glyph.tex], ACCENT, box)
    return joined


def _is_under(box: PageBox, arrow: PageBox) -> bool:
    is_beneath = arrow.x0 < box.centre < arrow.x1 and 0 < arrow.middle - box.top < 0.6 * box.size
    return is_beneath and box.size > 0.95 * arrow.size and box.kind != RELATION


def _overlaid(first: PageBox, second: PageBox) -> PageBox | None:
    size, pair = second.size, (first.glyph.tex, second.glyph.tex)
    if pair == (".", "=") and second.x0 < first.centre < second.x1 and 0 < first.bottom - second.top < 0.5 * size:
        return symbol_box([first, second], r"\doteq", RELATION, second)
    if abs(first.size - size) > 0.1 * size or abs(first.y - second.y) > 0.45 * size or second.x1 < first.x0:
        return None
    overlap = min(first.x1, second.x1) - max(first.x0, second.x0)
    if pair == (r"\bar", "h") and first.bottom < second.top - 0.05 * size and overlap > 0:
        return symbol_box([first, second], r"\hbar", ORDINARY, second)
    if pair[0] == "/" and second.text.startswith(("l", "L")) and not second.glyph.is_math and overlap > 0.15 * size:
        second.text = {"l": "ł", "L": "Ł"}[second.text[0]] + second.text[1:]
        return second
    if overlap < (-0.05 if first.glyph.tex in _HALVES else 0.25 if "/" in pair else 0.09) * size:
        return None
    if pair in _OVERLAPS and (abs(first.y - second.y) < 0.05 * size or r"\sim" in pair or r"\not" in pair):
        whole = symbol_box(
            [first, second], _OVERLAPS[pair], second.kind if "[" in pair or "]" in pair else RELATION, first
        )
        return centred(whole) if r"\sim" in pair else whole
    stroke, base = (first, second) if pair[0] in (r"\not", "/") else (second, first)
    if stroke.glyph.tex == r"\not" and base.kind in (RELATION, BAR):
        return symbol_box([first, second], rf"\not{base.glyph.tex}", RELATION, base)
    if stroke.glyph.tex in (r"\not", "/") and base.kind in (LETTER, ORDINARY) and overlap > 0.25 * size:
        return enclosing([first, second], r"\slashed{%s}", ORDINARY, base, [[base]])
    return None


def _dots(before: list[PageBox], last: PageBox) -> PageBox | None:
    if len(before) < 2 or last.glyph.tex not in _DOTS or any(box.glyph.tex != last.glyph.tex for box in before):
        return None
    first, second = before
    across, down = (last.x0 - first.x0) / last.size, (first.y - last.y) / last.size
    if abs(2 * second.x0 - first.x0 - last.x0) > 0.1 * last.size or not -0.1 < across < 1.4 or abs(down) > 1.2:
        return None
    if abs(down) < 0.1:
        dots = symbol_box([first, last], _DOTS[last.glyph.tex], ORDINARY, last)
        dots.text = "..."
        dots.glyph = Glyph("...", dots.glyph.tex, ORDINARY, is_math=last.glyph.is_math)
        return dots
    whole = symbol_box([first, last], r"\vdots" if across < 0.1 else r"\ddots", ORDINARY, last)
    whole.y = min(first.y, last.y) - (0.1 * last.size if across >= 0.1 else 0)
    return whole


def _with_whole_braces(boxes: list[PageBox]) -> list[PageBox]:
    """TeX draws a horizontal brace as four tips with two rules between them, and an OpenType font as pieces."""
    for piece, following in pairwise([box for box in boxes if box.glyph.tex in (r"\underbrace", r"\overbrace")]):
        if following.order - piece.order <= 1 and piece.x0 < following.x0 < piece.x1 + 0.5:
            following.x0, boxes = piece.x0, without(boxes, [piece])
    tips = sorted((box for box in boxes if box.glyph.tex.startswith("bracehtip")), key=by_left)
    while tips:
        four = [tip for tip in tips if abs(tip.y - tips[0].y) < 0.1 * tip.size][:4]
        tips = without(tips, four)
        brace = symbol_box(four, r"\underbrace" if "upleft" in four[0].glyph.tex else r"\overbrace", BRACE, four[0])
        rules = [
            box
            for box in boxes
            if box.kind in (RULE, ACCENT) and brace.x0 < box.centre < brace.x1 and brace.bottom < box.middle < brace.top
        ]
        boxes = [*without(boxes, four + rules), brace]
    return boxes
