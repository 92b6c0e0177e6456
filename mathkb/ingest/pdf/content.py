"""What a page draws, as arrays. Lengths are in points, and y grows upwards."""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

USUAL_BEARING = 0.04  # ems between the ink of a glyph and the end of its width
Floats = NDArray[np.float64]
Integers = NDArray[np.int64]


class UnreadablePageError(Exception):
    """Its message says what is wrong with the page."""


class Characters(Struct):
    """One entry a character, in the order of drawing."""

    codes: Integers
    is_unicode: NDArray[np.bool_]  # or else the code is the font's own
    fonts: Integers  # indexes into PdfFile.fonts
    sizes: Floats
    turns: Integers  # quarter turns from upright; -1 for any other angle
    origins: Floats  # x, y
    ink: Floats  # left, bottom, right, top
    rights: Floats  # where the pen ends up
    orders: Integers
    is_hidden: bool = False  # as the text behind a scan is


class Drawings(Struct):
    """One entry a path, picture or embedded figure."""

    bounds: Floats  # left, bottom, right, top
    orders: Integers
    is_path: NDArray[np.bool_]
    is_image: NDArray[np.bool_]


class PageContent(Struct):
    """A page, turned so that most of its text is upright."""

    width: float
    height: float
    characters: Characters
    drawings: Drawings


def turned(places: Floats, turn: int) -> Floats:
    """Points or bounds, turned back by so many quarter turns, as a reader would turn a landscape table."""
    order, signs = ([1, 0], [1, -1]) if places.shape[1] == 2 else ([1, 2, 3, 0], [1, -1, 1, -1])
    for _ in range(turn):
        places = places[:, order] * signs
    return places
