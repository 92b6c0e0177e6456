"""A PDF's pages as the PDF library shows them: characters, rules and pictures. Nothing in it is run or fetched."""

import ctypes
import io
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache, partial
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw
from msgspec import Struct
from numpy.typing import NDArray

from mathkb.errors import InputError
from mathkb.ingest.limits import MAX_PAGE_CHARACTERS, MAX_PAGE_OBJECTS, MAX_PDF_PAGES
from mathkb.ingest.pdf.encodings import built_in_names, stated_names
from mathkb.ingest.pdf.fonts import SUBSET, Font

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
_LOCK = threading.Lock()  # PDFium must not be entered from two threads
_PAGE_SHARE = 0.6  # a form as wide and high as this much of the page is a page, not a figure
_FORM_DEPTH = 4
_MAX_OPEN_PAGES = 24
_CLEAR_TEXT = 1 << 14  # bytes at the start of a font program that hold its encoding
_LOAD_ERRORS = {
    raw.FPDF_ERR_PASSWORD: "this PDF is encrypted; save a copy without the password and give that",
    raw.FPDF_ERR_SECURITY: "this PDF is encrypted in a way that mathkb cannot open; save a plain copy and give that",
}
_DAMAGED = "this PDF is damaged or cut short; download it again"


class UnreadablePageError(Exception):
    """Its message says what is wrong with the page."""


class Characters(Struct):
    """One entry a character, in the order of drawing."""

    codes: Integers
    is_unicode: NDArray[np.bool_]  # or else the code is the font's own
    fonts: Integers  # indexes into Document.fonts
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
    width: float
    height: float
    characters: Characters
    drawings: Drawings


@cache
def _function(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    """A function of PDFium that takes addresses as plain integers, so that `map` can fill an array by calling it."""
    address = ctypes.cast(getattr(raw, name), ctypes.c_void_p).value
    return ctypes.CFUNCTYPE(result, *arguments)(address or 0)


_POINTER, _INT = ctypes.c_void_p, ctypes.c_int


def _each(name: str, result: Any, handle: int | None, items: Any) -> list[Any]:
    """Call a function for each index into a handle or, with no handle, for each handle."""
    if handle is None:
        return list(map(_function(name, result, _POINTER), items))
    return list(map(_function(name, result, _POINTER, _INT), repeat(handle), items))


def _filled(name: str, handle: int | None, items: Any, dtype: Any, columns: int, *, is_struct: bool = False) -> Floats:
    """Like `_each`, for a function that writes its answers through pointers: one for each column, or one for all."""
    array = np.zeros((len(items), columns), dtype)
    start, step = array.ctypes.data, columns * array.itemsize
    places = [range(start + i * array.itemsize, start + array.nbytes, step) for i in range(1 if is_struct else columns)]
    first, types = ((items,), (_POINTER,)) if handle is None else ((repeat(handle), items), (_POINTER, _INT))
    sum(map(_function(name, _INT, *types, *[_POINTER] * len(places)), *first, *places))
    return np.nan_to_num(array.astype(np.float64), posinf=0, neginf=0)


def _address(handle: Any) -> int:
    return ctypes.cast(handle.raw, _POINTER).value or 0


@contextmanager
def opened(data: bytes) -> Iterator["Document"]:
    with _LOCK:
        try:
            pdf = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            raise InputError(_LOAD_ERRORS.get(error.err_code, _DAMAGED)) from error
        try:
            if len(pdf) > MAX_PDF_PAGES:
                raise InputError(f"it has {len(pdf):,} pages, and the limit is {MAX_PDF_PAGES:,}; give it in parts")
            yield Document(pdf)
        finally:
            pdf.close()


class Document:
    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf
        self.fonts: list[Font] = []
        self._font_indexes: dict[tuple[bytes, int, int], int] = {}
        self._open_pages: list[pdfium.PdfPage] = []
        self._f_widths: list[float] = []  # of each font, in ems
        self._bearings: dict[int, float] = {}
        self._stated_names: dict[int, dict[str, dict[int, str]]] = {}  # by page and font

    def __len__(self) -> int:
        return len(self._pdf)

    def title(self) -> str:
        """As the file's properties have it."""
        buffer = ctypes.create_string_buffer(1024)
        raw.FPDF_GetMetaText(self._pdf, b"Title", buffer, len(buffer))
        return buffer.raw.decode("utf-16-le", errors="ignore").partition("\0")[0]

    def page(self, index: int) -> PageContent:
        try:
            page = self._pdf[index]
        except pdfium.PdfiumError as error:
            raise UnreadablePageError("it is damaged") from error
        known = len(self.fonts)
        try:
            left, bottom, right, top = page.get_bbox()
            handles, kinds, bounds = _objects(_address(page), right - left, top - bottom)
            is_text = kinds == raw.FPDF_PAGEOBJ_TEXT
            orders = np.flatnonzero(~is_text)
            drawings = Drawings(
                bounds[orders], orders, kinds[orders] == raw.FPDF_PAGEOBJ_PATH, kinds[orders] == raw.FPDF_PAGEOBJ_IMAGE
            )
            text_orders = np.flatnonzero(is_text)
            text = page.get_textpage()
            characters = self._characters(index, _address(text), text.count_chars(), handles[text_orders], text_orders)
            return PageContent(right - left, top - bottom, characters, drawings)
        except pdfium.PdfiumError as error:
            raise UnreadablePageError("it is damaged") from error
        finally:
            # A nameless font is known by its handle, which lasts while a page that has it is open.
            if any(font.is_nameless for font in self.fonts[known:]):
                self._open_pages.append(page)
            else:
                page.close()
            if len(self._open_pages) > _MAX_OPEN_PAGES:
                self._open_pages.pop(0).close()
                self._font_indexes = {key: at for key, at in self._font_indexes.items() if key[0]}

    def _characters(self, page: int, text: int, count: int, objects: Integers, orders: Integers) -> Characters:
        """The characters that belong to these text objects. Those that PDFium invents, such as spaces, have none."""
        if count > MAX_PAGE_CHARACTERS:
            raise UnreadablePageError(f"it has more than {MAX_PAGE_CHARACTERS:,} characters")
        slots = dict(zip(objects.tolist(), range(len(objects)), strict=True))
        owners = np.array(
            list(map(slots.get, _each("FPDFText_GetTextObject", _POINTER, text, range(count)), repeat(-1)))
        )
        kept = np.flatnonzero(owners >= 0)
        kept = kept[np.argsort(owners[kept], kind="stable")]
        used, firsts, owner = np.unique(owners[kept].astype(np.int64), return_index=True, return_inverse=True)
        indexes, first_indexes, handles = kept.tolist(), kept[firsts].tolist(), objects[used].tolist()
        a, b, c, d, _, _ = _filled("FPDFText_GetMatrix", text, first_indexes, np.float32, 6, is_struct=True).T
        sizes = np.abs(np.array(_each("FPDFText_GetFontSize", ctypes.c_double, text, first_indexes)))
        sizes = sizes * np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
        angles = np.arctan2(b, a) / (np.pi / 2)
        turns = np.where(np.abs(angles - np.round(angles)) < 0.02, np.round(angles) % 4, -1).astype(np.int64)
        font_handles = _each("FPDFTextObj_GetFont", _POINTER, None, handles)
        known = {handle: self._font_index(handle, page) for handle in dict.fromkeys(font_handles)}
        fonts = np.array([known[handle] for handle in font_handles], np.int64)[owner]
        codes = np.array(_each("FPDFText_GetUnicode", ctypes.c_uint, text, indexes), np.int64)
        is_unicode = np.array(_each("FPDFText_HasUnicodeMapError", _INT, text, indexes)) != 1
        for at in np.flatnonzero((codes == 2) & is_unicode):  # PDFium's mark for a hyphen that ends a line
            codes[at] = ord("-") if _each("FPDFText_IsHyphen", _INT, text, [indexes[at]])[0] else 2
        origins = _filled("FPDFText_GetCharOrigin", text, indexes, np.float64, 2)
        ink = _filled("FPDFText_GetCharBox", text, indexes, np.float64, 4)[:, [0, 2, 1, 3]]
        sizes, turns = np.nan_to_num(sizes, posinf=0)[owner], turns[owner]
        rights = ink[:, 2] + sizes * self._right_bearings(text, kept, (fonts << 22 | codes) * (turns == 0), ink, sizes)
        # An f reaches far past its width, which would hide the space after it. A ligature's is left alone.
        ends = origins[:, 0] + sizes * np.array(self._f_widths)[fonts]
        rights = np.where((codes == ord("f")) & (ends > origins[:, 0]) & (rights < ends + 0.22 * sizes), ends, rights)
        modes = _each("FPDFTextObj_GetTextRenderMode", _INT, None, handles[:: len(handles) // 9 + 1])
        is_hidden = modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) * 2 > len(modes)
        return Characters(codes, is_unicode, fonts, sizes, turns, origins, ink, rights, orders[used][owner], is_hidden)

    def _right_bearings(self, text: int, indexes: Integers, keys: Integers, ink: Floats, sizes: Floats) -> Floats:
        """The space between each character's ink and the end of its width, in ems. It is asked for once a glyph."""
        distinct, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
        new = firsts[[key not in self._bearings for key in distinct.tolist()]]
        loose = _filled("FPDFText_GetLooseCharBox", text, indexes[new].tolist(), np.float32, 4, is_struct=True)
        bearings = np.clip((loose[:, 2] - ink[new, 2]) / np.maximum(sizes[new], 1e-9), 0, 0.5)
        self._bearings.update(zip(keys[new].tolist(), bearings.tolist(), strict=True))
        return np.array([self._bearings[key] for key in distinct.tolist()])[inverse]

    def _font_index(self, address: int, page: int) -> int:
        """A font's handle lasts only as long as its page, so one is known by its name and the size of its program."""
        handle = ctypes.cast(address, raw.FPDF_FONT)
        name, size = ctypes.create_string_buffer(256), ctypes.c_size_t()
        raw.FPDFFont_GetBaseFontName(handle, name, len(name))
        if raw.FPDFFont_GetIsEmbedded(handle) == 1:
            raw.FPDFFont_GetFontData(handle, None, 0, size)
        key = (name.value, size.value, 0 if name.value else address)
        if key not in self._font_indexes:
            program = (ctypes.c_uint8 * size.value)()
            raw.FPDFFont_GetFontData(handle, program, size.value, size)
            self._font_indexes[key] = len(self.fonts)
            flags = max(raw.FPDFFont_GetFlags(handle), 0)
            text = name.value.decode("latin-1")
            names = partial(self._glyph_names, text, bytes(program)[:_CLEAR_TEXT], page)
            self.fonts.append(Font(text, flags, names) if text else Font("", is_nameless=True))
            width = ctypes.c_float()
            raw.FPDFFont_GetGlyphWidth(handle, ord("f"), 1, width)
            self._f_widths.append(0 if self.fonts[-1].is_math else width.value)
        return self._font_indexes[key]

    def _glyph_names(self, font: str, program: bytes, page: int) -> dict[int, str]:
        if page not in self._stated_names:
            saved = io.BytesIO()
            with suppress(pdfium.PdfiumError), closing(pdfium.PdfDocument.new()) as copy:
                copy.import_pages(self._pdf, [page])
                copy.save(saved)
            self._stated_names[page] = stated_names(saved.getvalue())
        return built_in_names(program) | self._stated_names[page].get(SUBSET.sub("", font), {})


def _objects(parent: int, width: float, height: float, depth: int = 0) -> tuple[Integers, Integers, Floats]:
    """The handle, type and bounds of each object of a page. A form that fills the page is opened, as it is the page."""
    count_of, object_of = (
        ("FPDFFormObj_CountObjects", "FPDFFormObj_GetObject")
        if depth
        else ("FPDFPage_CountObjects", "FPDFPage_GetObject")
    )
    count = _each(count_of, _INT, None, [parent])[0]
    if count > MAX_PAGE_OBJECTS:
        raise UnreadablePageError(f"it draws more than {MAX_PAGE_OBJECTS:,} objects")
    listed = _each(object_of, _POINTER, parent, range(count))
    handles, kinds = np.array(listed, np.int64), np.array(_each("FPDFPageObj_GetType", _INT, None, listed), np.int64)
    bounds = np.zeros((len(listed), 4))
    drawn = kinds != raw.FPDF_PAGEOBJ_TEXT
    bounds[drawn] = _filled("FPDFPageObj_GetBounds", None, handles[drawn].tolist(), np.float32, 4)
    extents = bounds[:, 2:] - bounds[:, :2]
    is_page = (kinds == raw.FPDF_PAGEOBJ_FORM) & (extents > _PAGE_SHARE * np.array([width, height])).all(axis=1)
    if depth < _FORM_DEPTH and is_page.any() and (~drawn).sum() < 20:
        at = max(
            np.flatnonzero(is_page)[:8], key=lambda at: _each("FPDFFormObj_CountObjects", _INT, None, [listed[at]])
        )
        inner = _objects(listed[at], width, height, depth + 1)
        a, b, c, d, e, f = _filled("FPDFPageObj_GetMatrix", None, [listed[at]], np.float32, 6, is_struct=True)[0]
        corners = inner[2].reshape(-1, 2, 2) @ np.array([[a, b], [c, d]]) + [e, f]
        moved = np.hstack([corners.min(axis=1), corners.max(axis=1)])
        return (
            np.concatenate([handles[:at], inner[0], handles[at + 1 :]]),
            np.concatenate([kinds[:at], inner[1], kinds[at + 1 :]]),
            np.concatenate([bounds[:at], moved, bounds[at + 1 :]]),
        )
    return handles, kinds, bounds
