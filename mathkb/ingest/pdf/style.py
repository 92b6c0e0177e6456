"""How a paper is set, as a sample of its pages shows: its body font, its line spacing and its columns."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import median

from msgspec import Struct

from mathkb.ingest.pdf.boxes import DIGIT, ITALIC, LETTER, ROMAN
from mathkb.ingest.pdf.rows import BoxRow

_FULL_LINE = 11  # ems
_TOLERANCE = 3.0  # points by which the edges of justified lines differ, as punctuation may protrude


class Column(Struct, frozen=True, gc=False):
    x0: float
    x1: float

    @property
    def width(self) -> float:
        return self.x1 - self.x0


class Style(Struct, frozen=True):
    size: float
    family: str
    leading: float  # from one baseline to the next
    has_math_italic: bool  # or else formulas share the text's italic
    math_families: frozenset[str]  # text fonts that only formulas use
    is_justified: bool
    columns: tuple[Sequence[Column], Sequence[Column]]  # of the pages with an even index, and with an odd one


def style_of(pages: Mapping[int, Sequence[BoxRow]]) -> Style:
    """`pages` are strips, by the page's index."""
    fonts: Counter[tuple[str, float]] = Counter()
    italics: Counter[bool] = Counter()
    words: Counter[str] = Counter()
    families = set()
    for box in (box for strips in pages.values() for strip in strips for box in strip.boxes):
        glyph = box.glyph
        if box.kind == LETTER and len(box.text) > 2 and not glyph.is_math:
            fonts[glyph.family, round(box.size, 1)] += 1
            words[glyph.family] += 1
        elif box.kind == LETTER and glyph.style == ITALIC and box.text not in "aAI":
            italics[glyph.is_math] += 1
        elif box.kind == DIGIT and glyph.style == ROMAN:
            families.add(glyph.family)
    family, size = _body_font(fonts)
    lines = {index: full_lines(strips, size) for index, strips in pages.items()}
    steps = [
        a.low - b.low
        for strips in lines.values()
        for a, b in pairwise(strips)
        if size < a.low - b.low < 2.6 * size and abs(a.size - size) < 0.3 > abs(b.size - size)
    ]
    even, odd = ([line for index in lines if index % 2 == side for line in lines[index]] for side in (0, 1))
    columns = _columns(even or odd, 3) or _hull(even or odd), _columns(odd or even, 3) or _hull(odd or even)
    flush = sum(
        any(abs(line.x1 - column.x1) < _TOLERANCE for column in (*columns[0], *columns[1])) for line in even + odd
    )
    return Style(
        size,
        family,
        sorted(steps)[len(steps) // 3] if steps else 1.2 * size,
        italics[True] > 0.7 * italics[False],
        frozenset(name for name in families if name == "CMR" != family and words[name] * 20 < words[family]),
        2 * flush > len(even + odd),
        columns,
    )


def _body_font(fonts: Counter[tuple[str, float]]) -> tuple[str, float]:
    """The commonest, unless that is the smaller type of a long bibliography."""
    ranked = fonts.most_common(3) or [(("", 10.0), 1)]
    (family, size), count = ranked[0]
    larger = (
        other for (name, other), uses in ranked if name == family and size < other < 1.3 * size and uses > 0.6 * count
    )
    return family, max(next(larger, size), 1.0)


def full_lines(strips: Iterable[BoxRow], em: float) -> list[BoxRow]:
    return [strip for strip in strips if strip.x1 - strip.x0 > _FULL_LINE * em and strip.count_words() > 2]


def _hull(lines: Sequence[BoxRow]) -> list[Column]:
    return [Column(median(line.x0 for line in lines), max(line.x1 for line in lines))] if lines else []


def _columns(lines: Sequence[BoxRow], least: int, *, may_be_ragged: bool = True) -> list[Column]:
    """The stretches that many lines fill, less those that are only indented parts of another."""
    lefts = Counter(round(line.x0) for line in lines)
    found: list[tuple[Column, int]] = []
    for left, _ in lefts.most_common(8):
        ends = [line.x1 for line in lines if abs(line.x0 - left) < 1.5]
        while len(ends) >= least:
            right = Counter(map(round, ends)).most_common(1)[0][0]
            flush = [end for end in ends if abs(end - right) < _TOLERANCE / 2]
            if len(flush) < max(least, len(ends) // 4):  # ragged, or no more columns
                if may_be_ragged and len(ends) > 4 * least and all(abs(column.x0 - left) > 1.5 for column, _ in found):
                    found.append((Column(left, sorted(ends)[-1 - len(ends) // 20]), len(ends)))
                break
            found.append((Column(left, median(flush)), len(flush)))
            ends = [end for end in ends if end > right + 5 * _TOLERANCE or end < left + 0.55 * (right - left)]
    kept: list[Column] = []
    most = max((count for _, count in found), default=0)
    for column, count in sorted(found, key=lambda pair: -pair[0].width):
        is_part = any(min(column.x1, other.x1) - max(column.x0, other.x0) > 0.55 * other.width for other in kept)
        if not is_part and count * 8 >= most:
            kept.append(column)
    return kept


def columns_of_page(index: int, strips: Sequence[BoxRow], style: Style) -> list[Column]:
    """From the narrowest. The last spans the whole text."""
    usual = style.columns[index % 2]
    widths = [column.width for side in style.columns for column in side]
    own = [
        column
        for column in _columns(full_lines(strips, style.size), 4, may_be_ragged=not style.is_justified)
        if not any(0.55 * width < column.width < width - _TOLERANCE for width in widths)
        or any(abs(column.width - width) < _TOLERANCE for width in widths)
    ]
    shift = next(
        (
            column.x0 - other.x0
            for column in own
            for other in usual
            if abs(column.width - other.width) < _TOLERANCE and abs(column.x0 - other.x0) < 0.4 * other.width
        ),
        0.0,
    )
    columns = own + [
        moved
        for moved in (Column(other.x0 + shift, other.x1 + shift) for other in usual)
        if not any(abs(moved.x0 - column.x0) + abs(moved.x1 - column.x1) < 4 * _TOLERANCE for column in own)
    ]
    columns = columns or [Column(min(strip.x0 for strip in strips), max(strip.x1 for strip in strips))]
    whole = Column(min(column.x0 for column in columns), max(column.x1 for column in columns))
    narrow = [column for column in columns if column.width < 0.55 * whole.width]
    if (
        own
        and all(column.width > 0.55 * whole.width for column in own)
        and not _has_lines_in(narrow[-1:] + narrow[:1], strips, style)
    ):
        narrow = []  # a page in one column, in a paper of two
    return [*sorted(narrow, key=lambda column: column.width), whole]


def _has_lines_in(columns: Sequence[Column], strips: Sequence[BoxRow], style: Style) -> bool:
    return any(
        abs(line.x0 - column.x0) < _TOLERANCE > abs(line.x1 - column.x1)
        for column in columns
        for line in full_lines(strips, style.size)
    )


def column_of(x0: float, x1: float, columns: Sequence[Column], em: float) -> Column:
    return next((column for column in columns if column.x0 - em < x0 and x1 < column.x1 + 2.5 * em), columns[-1])
