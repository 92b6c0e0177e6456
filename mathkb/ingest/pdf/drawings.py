"""A page's paths and pictures → its horizontal rules, its figures, and the squares that end proofs."""

import numpy as np
from msgspec import Struct

from mathkb.ingest.pdf.boxes import LINE, RULE, PageBox
from mathkb.ingest.pdf.content import Floats, PageContent

_THIN = 2.3  # points; a stroked line's bounds are wider than its ink
_MAX_RULES = 1200
_MAX_FIGURES = 200
_PATHS_OF_A_FRAME = 6  # a region with no more is a frame or a tint behind text


class Region(Struct, gc=False):
    x0: float
    bottom: float
    x1: float
    top: float
    weight: int = 0  # how many paths it has; a picture counts as many
    first: int = 0  # its first and last drawing command
    last: int = 0

    @property
    def is_figure(self) -> bool:
        return self.weight > _PATHS_OF_A_FRAME

    def holds(self, x: float, y: float, margin: float = 0) -> bool:
        return self.x0 - margin < x < self.x1 + margin and self.bottom - margin < y < self.top + margin


class Graphics(Struct):
    rules: list[PageBox]  # that may be part of a formula
    borders: list[PageBox]  # horizontal rules that meet vertical ones, as in a table or a frame
    regions: list[Region]
    squares: list[Region]


def graphics_of(page: PageContent, em: float) -> Graphics:
    drawings = page.drawings
    bounds = drawings.bounds
    width, height = (bounds[:, 2:] - bounds[:, :2]).T
    is_plain = drawings.is_path | drawings.is_image
    across = is_plain & (height < _THIN) & (width > 1.2 * height) & (width > 1.5)
    upright = is_plain & (width < _THIN) & (height > 0.4 * em)
    is_square = is_plain & (np.abs(width - height) < 0.3 * em) & (0.4 * em < height) & (height < 0.95 * em)
    other = ~across & ~upright & ((width < 0.9 * page.width) | (height < 0.9 * page.height))
    regions = _regions(bounds[other], drawings.orders[other], drawings.is_path[other], em)
    for region in regions:
        if region.is_figure:
            across &= (
                (drawings.orders < region.first)
                | (drawings.orders > region.last)
                | (bounds[:, 1] < region.bottom)
                | (bounds[:, 1] > region.top)
            )
    lines, orders, posts = (
        bounds[across][:_MAX_RULES],
        drawings.orders[across][:_MAX_RULES],
        bounds[upright][:_MAX_RULES],
    )
    meets = (lines[:, 1:2] < posts[:, 3] + 1) & (lines[:, 3:4] > posts[:, 1] - 1)
    meets &= (lines[:, 0:1] < posts[:, 2] + 1) & (lines[:, 2:3] > posts[:, 0] - 1)
    rules: list[PageBox] = []
    borders: list[PageBox] = []
    for (x0, bottom, x1, top), order, is_border in zip(lines.tolist(), orders.tolist(), meets.any(axis=1), strict=True):
        y = (bottom + top) / 2
        (borders if is_border else rules).append(PageBox("", RULE, x0, x1, y - 0.2, y + 0.2, y, em, order, LINE))
    squares = [Region(*square) for square in bounds[is_square][:_MAX_FIGURES].tolist()]
    squares += (Region(box.x0, box.y, box.x1, box.y) for box in borders if 0.4 * em < box.width < 0.95 * em)
    return Graphics(rules, borders, regions, squares)


def thin_lines(page: PageContent) -> Floats:
    """The bounds of the first of the horizontal rules."""
    bounds = page.drawings.bounds
    return bounds[(bounds[:, 3] - bounds[:, 1] < _THIN) & (bounds[:, 2] - bounds[:, 0] > _THIN)][:_MAX_FIGURES]


def _regions(bounds: Floats, orders: np.ndarray, is_path: np.ndarray, em: float) -> list[Region]:
    """What is drawn in one go, or touches, is one region."""
    if not len(bounds):
        return []
    apart = np.maximum(bounds[1:, :2] - bounds[:-1, 2:], bounds[:-1, :2] - bounds[1:, 2:]).max(axis=1)
    starts = np.flatnonzero(np.concatenate([[True], (np.diff(orders) > 1) & (apart > 0.5 * em)]))
    lows, highs = np.minimum.reduceat(bounds[:, :2], starts), np.maximum.reduceat(bounds[:, 2:], starts)
    weights = np.add.reduceat(np.where(is_path, 1, 100), starts)
    largest = np.argsort(-(highs - lows).sum(axis=1), kind="stable")[: 5 * _MAX_FIGURES]
    regions: list[Region] = []
    facts = np.column_stack([weights, orders[starts], np.maximum.reduceat(orders, starts)])[largest].tolist()
    for low, high, (weight, first, last) in zip(lows[largest].tolist(), highs[largest].tolist(), facts, strict=True):
        for region in regions:
            if max(low[0] - region.x1, region.x0 - high[0], low[1] - region.top, region.bottom - high[1]) < 0.3 * em:
                region.x0, region.bottom = min(region.x0, low[0]), min(region.bottom, low[1])
                region.x1, region.top = max(region.x1, high[0]), max(region.top, high[1])
                region.weight += weight
                region.first, region.last = min(region.first, first), max(region.last, last)
                break
        else:
            if len(regions) < _MAX_FIGURES:
                regions.append(Region(low[0], low[1], high[0], high[1], weight, first, last))
    return regions


def is_scan(page: PageContent) -> bool:
    """Whether pictures cover the page, and any text is hidden or lies under them."""
    drawings, characters = page.drawings, page.characters
    images = drawings.bounds[drawings.is_image]
    if (images[:, 2:] - images[:, :2]).prod(axis=1).sum() < 0.5 * page.width * page.height:
        return False
    if characters.is_hidden or len(characters.orders) < 200:
        return True
    x, y = characters.origins.T
    largest = (images[:, 2:] - images[:, :2]).prod(axis=1).argmax()
    x0, bottom, x1, top = images[largest]
    covered = (
        (x0 < x)
        & (x < x1)
        & (bottom < y)
        & (y < top)
        & (characters.orders < drawings.orders[drawings.is_image][largest])
    )
    return bool(covered.mean() > 0.7)
