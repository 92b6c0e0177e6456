"""A page's characters → boxes: one for each run of letters or digits, and one for each other glyph."""

from collections.abc import Callable
from statistics import median

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mathkb.ingest.pdf.bitmap_fonts import BitmapFonts
from mathkb.ingest.pdf.boxes import (
    ACCENT,
    AXIS,
    BAR,
    BRACE,
    CLOSE,
    DIGIT,
    LETTER,
    LINE,
    OPEN,
    OPERATOR,
    PIECE,
    RADICAL,
    ROMAN,
    RULE,
    Glyph,
    PageBox,
)
from mathkb.ingest.pdf.content import Characters, Floats, Integers
from mathkb.ingest.pdf.fonts import EXTENSION, Font
from mathkb.ingest.pdf.glyphs import of_character

_LETTER_GAP = 0.11  # ems; a thin space is wider
_ALONE, _LETTERS, _DIGITS, _ACCENT, _CENTRED, _SPACE, _ROOF, _OPERATOR = range(8)
_STRETCHY = frozenset({OPEN, CLOSE, BAR, PIECE, RADICAL})
_MAX_RATIOS = 50
_NEIGHBOURS = 8
_BRACKETS = list(b"[]{|}")
_UNICODE = 1 << 21


class _GlyphRun(Struct):
    distinct: list[Glyph]
    which: Integers  # of those, for each character
    roles: Integers

    def where(self, test: Callable[[Glyph], bool]) -> NDArray[np.bool_]:
        return np.array([test(glyph) for glyph in self.distinct])[self.which]


class WordMaker:
    def __init__(self, fonts: list[Font]) -> None:
        self._fonts = fonts
        self._bitmap_fonts = BitmapFonts(fonts)
        self._ratios: list[float] = []  # of the size of an equals sign to that of the letter after it
        self._known: dict[int, tuple[Glyph, int]] = {}

    def study(self, characters: Characters) -> None:
        """Learn from a page what its nameless fonts are. The more pages come first, the surer that is."""
        if self._bitmap_fonts.identify(characters):
            self._known.clear()

    def boxes(self, characters: Characters, rules: Floats, turn: int = 0) -> list[PageBox]:
        """The boxes of the characters that are turned by this many right angles. Only upright ones have true places."""
        if turn == 0:
            self._bitmap_fonts.correct_sizes(characters)
        kept, run = self._glyphs(characters, turn)
        if not len(kept):
            return []
        ink, orders, roles = characters.ink[kept], characters.orders[kept], run.roles
        x0, y = characters.origins[kept].T
        sizes = self._even_sizes(characters.sizes[kept], y, run)
        # An accent or a stroke through a relation has no width of its own, so its ink says where it is.
        by_ink = (roles == _ACCENT) | (roles == _ROOF) | (np.abs(ink[:, 0] - x0) > 0.4 * sizes)
        x0, x1 = np.where(by_ink, ink[:, 0], x0), np.where(by_ink, ink[:, 2], characters.rights[kept])
        implied = (ink[:, 1] + ink[:, 3]) / 2 - AXIS * sizes
        is_tall = ink[:, 3] - ink[:, 1] > 1.12 * sizes
        is_centred = (roles == _OPERATOR) | (roles == _CENTRED) & (is_tall | (np.abs(implied - y) > 0.2 * sizes))
        y = np.where(is_centred, implied, y)

        # A letter under an accent stays by itself, and the accent may be drawn before it or after it.
        is_over = (x0[1:] < x1[:-1]) & (x0[:-1] < x1[1:])
        heights = np.diff(ink[:, 1])
        near_accent = np.append(is_over & (roles[1:] == _ACCENT) & (heights > -0.35 * sizes[1:]), False)
        near_accent[1:] |= is_over & (roles[:-1] == _ACCENT) & (heights < 0.35 * sizes[1:])
        joining = np.where(((roles == _LETTERS) | (roles == _DIGITS)) & ~near_accent, roles, _ALONE)
        joins = (np.diff(joining) == 0) & (joining[1:] != _ALONE) & (np.diff(characters.fonts[kept]) == 0)
        joins &= (np.abs(np.diff(y)) < 0.3) & (np.abs(np.diff(sizes)) < 0.05) & (np.diff(orders) <= 1)
        joins &= (x0[1:] - x1[:-1] < _LETTER_GAP * sizes[1:]) & (np.diff(x0) > -0.01)
        is_symbol = (roles == _DIGITS) | run.where(lambda glyph: glyph.style != ROMAN)
        joins[_ends_of_rules(rules, np.flatnonzero(joins & is_symbol[1:]), x0, y, sizes)] = False
        starts = np.flatnonzero(np.concatenate([[True], ~joins]))
        glyphs = [run.distinct[index] for index in run.which.tolist()]
        texts, places = [glyph.text for glyph in glyphs], starts.tolist()
        leaders = [glyphs[start] for start in places]
        return list(
            map(
                PageBox,
                ["".join(texts[start:end]) for start, end in zip(places, [*places[1:], None], strict=True)],
                [glyph.kind for glyph in leaders],
                x0[starts].tolist(),
                np.maximum.reduceat(x1, starts).tolist(),
                np.minimum.reduceat(ink[:, 1], starts).tolist(),
                np.maximum.reduceat(ink[:, 3], starts).tolist(),
                y[starts].tolist(),
                sizes[starts].tolist(),
                orders[starts].tolist(),
                leaders,
                is_centred[starts].tolist(),
            )
        )

    def _glyphs(self, characters: Characters, turn: int) -> tuple[Integers, _GlyphRun]:
        """The indexes of the characters that show, and their glyphs."""
        codes = _without_surrogates(characters.codes)
        widths, heights = (characters.ink[:, 2:] - characters.ink[:, :2]).T
        kept = np.flatnonzero(
            (characters.turns == turn) & (codes >= 0) & (characters.sizes > 0.01) & (widths * heights > 1e-3)
        )
        # What is stated to be a bracket, but is lower than one, is the glyph that has that code.
        is_false = np.isin(codes, _BRACKETS) & (turn == 0) & (heights < 0.55 * characters.sizes)
        keys = (characters.fonts << 22 | (characters.is_unicode & ~is_false) * _UNICODE | codes % _UNICODE)[kept]
        distinct, firsts, which = np.unique(keys, return_index=True, return_inverse=True)
        found = [
            self._known.get(key) or self._learn(key, characters, kept[first])
            for key, first in zip(distinct.tolist(), firsts.tolist(), strict=True)
        ]
        roles = np.array([role for _, role in found], np.int64)[which]
        shown = roles != _SPACE
        return kept[shown], _GlyphRun([glyph for glyph, _ in found], which[shown], roles[shown])

    def _even_sizes(self, sizes: Floats, y: Floats, run: _GlyphRun) -> Floats:
        """Give glyphs that look as large as the letters around them the same size."""
        is_math, is_letter = (
            run.where(lambda glyph: glyph.is_math),
            run.where(lambda glyph: glyph.kind in (LETTER, DIGIT)),
        )
        is_equals = run.where(lambda glyph: glyph.tex == "=") & is_math
        beside = np.flatnonzero(is_equals[:-1] & (is_letter & ~is_math)[1:] & (np.abs(np.diff(y)) < 0.1))
        self._ratios = (self._ratios + (sizes[beside] / sizes[beside + 1]).tolist())[:_MAX_RATIOS]
        # To match a text font with large letters, the maths fonts may all be set at a larger size.
        if self._ratios and 1.04 < (ratio := median(self._ratios)) < 1.3:
            sizes = np.where(is_math, sizes / ratio, sizes)
        # Some symbols are those of a smaller design, scaled up.
        around = sliding_window_view(np.pad(sizes * is_letter, _NEIGHBOURS), 2 * _NEIGHBOURS + 1).max(axis=1)
        is_scalable = (run.roles == _OPERATOR) | (is_math & ~is_letter & (run.roles == _ALONE))
        return np.where(
            is_scalable, np.minimum(sizes, np.maximum(around, np.quantile(sizes, 0.9, method="lower"))), sizes
        )

    def _learn(self, key: int, characters: Characters, at: int) -> tuple[Glyph, int]:
        font, code = self._fonts[key >> 22], min(key % _UNICODE, 0x10FFFF)
        _, bottom, _, top = (characters.ink[at] - characters.origins[at, 1]) / characters.sizes[at]
        glyph = font.glyph(code, is_unicode=bool(key & _UNICODE))
        if characters.turns[at] == 0:
            glyph = _as_drawn(glyph, bottom, top)
        if key & _UNICODE and code >= ord(" ") and chr(code).isspace() and font.layout != EXTENSION:
            role = _SPACE
        elif glyph.kind == RULE or (font.layout == EXTENSION and top - bottom < 0.07 and glyph.kind != BRACE):
            glyph, role = LINE, _ROOF  # some typesetters draw a radical's roof with glyphs
        elif glyph.kind == LETTER:
            role = _ALONE if glyph.is_math and font.layout else _LETTERS
        else:
            role = _CENTRED if glyph.kind in _STRETCHY or glyph.tex == "/" else _ALONE
            role = {DIGIT: _DIGITS, ACCENT: _ACCENT, OPERATOR: _OPERATOR}.get(glyph.kind, role)
        if characters.turns[at] == 0:
            self._known[key] = glyph, role
        return glyph, role


def _ends_of_rules(rules: Floats, joins: Integers, x0: Floats, y: Floats, sizes: Floats) -> Integers:
    """The joins of two glyphs at which an overline or a radical's roof begins or ends."""
    x, size = x0[joins + 1, None], sizes[joins, None]
    height = (rules[:, 1] - y[joins, None]) / size
    is_end = np.minimum(np.abs(rules[:, 0] - x), np.abs(rules[:, 2] - x)) < 0.12 * size
    return joins[(is_end & (height > 0.4) & (height < 1.05)).any(axis=1)]


def _as_drawn(glyph: Glyph, bottom: float, top: float) -> Glyph:
    """Correct a glyph whose ink, in ems from the baseline, belies its name."""
    character = None
    if glyph.tex in (r"\phi", r"\varphi"):  # fonts disagree on which is which
        character = "ϕ" if top > 0.57 else "φ"
    elif glyph.text in (";", ":") and top < 0.25:  # TeX's maths italic has these three where ASCII has others
        character = {";": ",", ":": "."}[glyph.text]
    elif glyph.text == "=" and top - bottom > 0.6:
        character = "/"
    elif glyph.text == "~" and bottom < 0.3:
        character = "∼"
    if character is None:
        return glyph
    return replace(of_character(character), style=glyph.style, is_math=True, family=glyph.family)


def _without_surrogates(codes: Integers) -> Integers:
    """Each pair of UTF-16 surrogates as its character and then -1."""
    pairs = np.flatnonzero((codes[:-1] >> 10 == 0xD800 >> 10) & (codes[1:] >> 10 == 0xDC00 >> 10))
    joined = codes.copy()
    joined[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10 | codes[pairs + 1] & 0x3FF)
    joined[pairs + 1] = -1
    return joined
