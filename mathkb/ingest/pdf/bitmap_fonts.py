"""Tells which of TeX's fonts a nameless one is, and at what size, from the ink boxes of its glyphs.

Old PDFs, and new ones made without some font's outlines, hold such fonts as bitmaps.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from string import ascii_letters, ascii_lowercase, digits

import numpy as np
from numpy.typing import NDArray

from mathkb.ingest.pdf.content import USUAL_BEARING, Characters, Floats, Integers
from mathkb.ingest.pdf.fonts import Font
from mathkb.ingest.pdf.glyphs import tables

_TOLERANCE = 0.06  # ems by which a glyph's edges may differ from the metrics
_ALPHANUMERIC = list((ascii_letters + digits).encode())
_SURE = 12  # different glyphs
_PLAUSIBLE_SIZES = (4, 40)
_BLACKBOARD_CODES = frozenset(b"1kABCDEFGHIJKLMNOPQRSTUVWXYZ")


@cache
def _metrics() -> tuple[list[str], NDArray[np.float64]]:
    boxes = tables()["boxes"]
    return list(boxes), np.array(list(boxes.values())) / 1000


class BitmapFonts:
    def __init__(self, fonts: list[Font]) -> None:
        self._fonts = fonts
        self._seen: dict[int, dict[int, Floats]] = {}  # by font and code, a glyph's box in units of the stated size
        self._sure_sizes: set[float] = set()
        self._scales: dict[int, float] = {}

    def _nameless(self, characters: Characters) -> Iterator[tuple[int, Integers]]:
        """Each nameless font of a page, the commonest first, with the indexes of its upright characters."""
        fonts, counts = np.unique(characters.fonts, return_counts=True)
        for index in fonts[np.argsort(-counts, kind="stable")].tolist():
            if self._fonts[index].is_nameless:
                yield (
                    index,
                    np.flatnonzero((characters.fonts == index) & (characters.turns == 0) & (characters.sizes > 0)),
                )

    def correct_sizes(self, characters: Characters) -> None:
        for index, own in self._nameless(characters):
            characters.sizes[own] *= self._scales.get(index, 1.0)
            characters.rights[own] = characters.ink[own, 2] + USUAL_BEARING * characters.sizes[own]

    def identify(self, characters: Characters) -> bool:
        """Name this page's nameless fonts. Returns whether any was named anew."""
        changed = False
        for index, own in self._nameless(characters):
            # A stated character is at its own code only if it is a letter or digit.
            coded = own[~characters.is_unicode[own] | np.isin(characters.codes[own], _ALPHANUMERIC)]
            codes, firsts = np.unique(characters.codes[coded], return_index=True)
            at = coded[firsts]
            boxes = (characters.ink[at] - np.tile(characters.origins[at], 2)) / characters.sizes[at, None]
            seen = self._seen.setdefault(index, {})
            if not seen.keys() >= set(codes.tolist()):
                seen.update(zip(codes.tolist(), boxes, strict=True))
                changed |= self._match(index, float(characters.sizes[own[0]]))
        return changed

    def _match(self, index: int, stated_size: float) -> bool:
        names, metrics = _metrics()
        seen = self._seen[index]
        codes = [code for code, box in seen.items() if code < metrics.shape[1] and box[3] > box[1]]
        if not codes:
            return False
        measured, known = np.array([seen[code] for code in codes]), metrics[:, codes]
        scales = np.median((measured * known).sum(axis=2) / np.maximum((known**2).sum(axis=2), 1e-9), axis=1)
        if is_sized := _PLAUSIBLE_SIZES[0] < stated_size < _PLAUSIBLE_SIZES[1]:
            scales[:] = 1
        elif len(codes) < _SURE and self._sure_sizes:  # a few glyphs fit many fonts, but few at a size that is in use
            usual = np.outer(list(self._sure_sizes), [1, 0.8, 0.7, 0.6, 0.5]).ravel() / stated_size
            nearest = usual[np.abs(scales[:, None] - usual).argmin(axis=1)]
            scales = np.where(np.abs(nearest - scales) < 0.1 * scales, nearest, scales)
        misses = np.abs(measured / np.maximum(scales, 1e-9)[:, None, None] - known).max(axis=2)
        # A font is seldom far from the size that it was designed for, and coarse pixels make any look bold.
        designs = np.array([int(name.lstrip(ascii_lowercase)) for name in names])
        doubts = 0.04 * np.abs(np.log(np.maximum(scales * stated_size, 1e-9) / designs))
        doubts += [0.002 * name.startswith("cmb") for name in names]
        best = int((np.minimum(misses, 2 * _TOLERANCE).mean(axis=1) + doubts).argmin())
        is_match = np.median(misses[best]) < _TOLERANCE
        if not is_sized and scales[best] > 0:  # to a quarter of a point, so that it stays the same from page to page
            self._scales[index] = round(4 * scales[best] * stated_size) / 4 / stated_size
            self._sure_sizes.update([self._scales[index] * stated_size] * (len(codes) >= 3 * _SURE))
        is_other_text_font = len(codes) > _SURE and ord("e") in codes and np.median(misses[best]) < 2 * _TOLERANCE
        name = names[best].upper() if is_match else "Text" if is_other_text_font else ""
        if (
            _BLACKBOARD_CODES.issuperset(codes)
            and _has_outlines(self._fonts)
            and name[:4] not in ("CMMI", "CMSY", "CMEX")
        ):
            name = "BBM"  # the one maths alphabet in common use that has no outlines
        odd = frozenset(code for code, miss in zip(codes, misses[best], strict=True) if miss > 1.5 * _TOLERANCE)
        font = self._fonts[index]
        if (font.name, font.odd_codes) == (name, odd):
            return False
        self._fonts[index] = Font(name, is_nameless=True, odd_codes=odd)
        return True


def _has_outlines(fonts: Sequence[Font]) -> bool:
    return any(font.is_math and not font.is_nameless for font in fonts)
