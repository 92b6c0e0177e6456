"""Calls to PDFium for many characters or objects at once."""

import ctypes
from collections.abc import Callable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from mathkb.ingest.limits import MAX_PAGE_OBJECTS
from mathkb.ingest.pdf.content import Floats, Integers, UnreadablePageError

_PAGE_SHARE = 0.6  # a form as wide and high as this much of the page is a page, not a figure
_FORM_DEPTH = 4


@cache
def _function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A function of PDFium that takes addresses as plain integers, so that `map` can fill an array by calling it."""
    address = ctypes.cast(getattr(raw, name), ctypes.c_void_p).value
    return ctypes.CFUNCTYPE(result, *arguments)(address or 0)


POINTER, INT = ctypes.c_void_p, ctypes.c_int


def each(name: str, result: Any, handle: int | None, items: Any) -> list[Any]:
    """Call a function for each index into a handle or, with no handle, for each handle."""
    if handle is None:
        return list(map(_function(name, result, POINTER), items))
    return list(map(_function(name, result, POINTER, INT), repeat(handle), items))


def filled(name: str, handle: int | None, items: Any, dtype: Any, columns: int, *, is_struct: bool = False) -> Floats:
    """Like `each`, for a function that writes its answers through pointers: one for each column, or one for all."""
    array = np.zeros((len(items), columns), dtype)
    start, step = array.ctypes.data, columns * array.itemsize
    places = [range(start + i * array.itemsize, start + array.nbytes, step) for i in range(1 if is_struct else columns)]
    first, types = ((items,), (POINTER,)) if handle is None else ((repeat(handle), items), (POINTER, INT))
    sum(map(_function(name, INT, *types, *[POINTER] * len(places)), *first, *places))
    return np.nan_to_num(array.astype(np.float64), posinf=0, neginf=0)


def address_of(handle: Any) -> int:
    return ctypes.cast(handle.raw, POINTER).value or 0


def objects_of(parent: int, width: float, height: float, depth: int = 0) -> tuple[Integers, Integers, Floats]:
    """The handle, type and bounds of each object of a page. A form that fills the page is opened, as it is the page."""
    count_of, object_of = (
        ("FPDFFormObj_CountObjects", "FPDFFormObj_GetObject")
        if depth
        else ("FPDFPage_CountObjects", "FPDFPage_GetObject")
    )
    count = each(count_of, INT, None, [parent])[0]
    if count > MAX_PAGE_OBJECTS:
        raise UnreadablePageError(f"it draws more than {MAX_PAGE_OBJECTS:,} objects")
    listed = each(object_of, POINTER, parent, range(count))
    handles, kinds = np.array(listed, np.int64), np.array(each("FPDFPageObj_GetType", INT, None, listed), np.int64)
    bounds = np.zeros((len(listed), 4))
    drawn = kinds != raw.FPDF_PAGEOBJ_TEXT
    bounds[drawn] = filled("FPDFPageObj_GetBounds", None, handles[drawn].tolist(), np.float32, 4)
    extents = bounds[:, 2:] - bounds[:, :2]
    is_page = (kinds == raw.FPDF_PAGEOBJ_FORM) & (extents > _PAGE_SHARE * np.array([width, height])).all(axis=1)
    if depth < _FORM_DEPTH and is_page.any() and (~drawn).sum() < 20:
        at = max(np.flatnonzero(is_page)[:8], key=lambda at: each("FPDFFormObj_CountObjects", INT, None, [listed[at]]))
        inner = objects_of(listed[at], width, height, depth + 1)
        a, b, c, d, e, f = filled("FPDFPageObj_GetMatrix", None, [listed[at]], np.float32, 6, is_struct=True)[0]
        corners = inner[2].reshape(-1, 2, 2) @ np.array([[a, b], [c, d]]) + [e, f]
        moved = np.hstack([corners.min(axis=1), corners.max(axis=1)])
        return (
            np.concatenate([handles[:at], inner[0], handles[at + 1 :]]),
            np.concatenate([kinds[:at], inner[1], kinds[at + 1 :]]),
            np.concatenate([bounds[:at], moved, bounds[at + 1 :]]),
        )
    return handles, kinds, bounds
