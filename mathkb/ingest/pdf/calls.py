"""Calls to PDFium for many characters or objects at once."""

import ctypes
from collections.abc import Callable
from functools import cache
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as raw

from mathkb.ingest.pdf.content import Floats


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
