"""A PDF's pages as the PDF library shows them: characters, rules and pictures. Nothing in it is run or fetched."""

import ctypes
import io
import sys
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import repeat

import numpy as np
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from mathkb.errors import InputError
from mathkb.ingest.limits import MAX_PAGE_CHARACTERS, MAX_PDF_PAGES
from mathkb.ingest.pdf.calls import INT, POINTER, address_of, each, filled
from mathkb.ingest.pdf.content import Characters, Drawings, Floats, Integers, PageContent, UnreadablePageError, turned
from mathkb.ingest.pdf.encodings import built_in_names, stated_names, without_stated_unicode
from mathkb.ingest.pdf.fonts import SUBSET, Font
from mathkb.ingest.pdf.objects import objects_of

_LOCK = threading.Lock()  # PDFium must not be entered from two threads
_MAX_OPEN_PAGES = 24
_CLEAR_TEXT = 1 << 14  # bytes at the start of a font program that hold its encoding
_ENCRYPTED = {
    raw.FPDF_ERR_PASSWORD: "this PDF is encrypted; save a copy without the password and give that",
    raw.FPDF_ERR_SECURITY: "this PDF is encrypted in a way that mathkb cannot open; save a plain copy and give that",
}
_DAMAGED = "this PDF is damaged or cut short; download it again"


@contextmanager
def opened(data: bytes) -> Iterator["PdfFile"]:
    with _LOCK:
        try:
            pdf = pdfium.PdfDocument(data)
        except pdfium.PdfiumError as error:
            # For a file with no pages PDFium sets no code, so that of an earlier file is still there.
            cause = _ENCRYPTED.get(error.err_code) if b"/Encrypt" in data else None
            raise InputError(cause or _DAMAGED) from error
        try:
            if len(pdf) > MAX_PDF_PAGES:
                raise InputError(f"it has {len(pdf):,} pages, and the limit is {MAX_PDF_PAGES:,}; give it in parts")
            yield PdfFile(pdf)
        finally:
            pdf.close()


class PdfFile:
    def __init__(self, pdf: pdfium.PdfDocument) -> None:
        self._pdf = pdf
        self.fonts: list[Font] = []
        self._font_indexes: dict[tuple[bytes, int, int], int] = {}
        self._open_pages: list[pdfium.PdfPage] = []
        self._absent_fonts: list[int] = []
        self._f_widths: list[float] = []  # of each font, in ems
        self._bearings: dict[int, float] = {}
        self._stated_names: dict[int, dict[str, dict[int, str]]] = {}  # by page and font

    def __len__(self) -> int:
        return len(self._pdf)

    def was_repaired(self) -> bool:
        return not raw.FPDF_DocumentHasValidCrossReferenceTable(self._pdf)

    def without_misstated_unicode(self) -> bytes | None:
        """A better file to read, if this one has been seen to state wrong characters for fonts that name theirs."""
        if not any(font.is_misstated for font in self.fonts):
            return None
        fonts = {font.name for font in self.fonts if font.has_named_glyphs}
        saved = io.BytesIO()
        with suppress(pdfium.PdfiumError):
            self._pdf.save(saved)
        mended = without_stated_unicode(saved.getvalue(), fonts)
        return mended if mended != saved.getvalue() else None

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
            handles, kinds, bounds = objects_of(address_of(page), right - left, top - bottom)
            is_text = kinds == raw.FPDF_PAGEOBJ_TEXT
            text_orders, orders = np.flatnonzero(is_text), np.flatnonzero(~is_text)
            text = page.get_textpage()
            characters, turn = self._characters(
                index, address_of(text), text.count_chars(), handles[text_orders], text_orders
            )
            is_path, is_image = kinds[orders] == raw.FPDF_PAGEOBJ_PATH, kinds[orders] == raw.FPDF_PAGEOBJ_IMAGE
            drawings = Drawings(turned(bounds[orders], turn), orders, is_path, is_image)
            width, height = (top - bottom, right - left) if turn % 2 else (right - left, top - bottom)
            return PageContent(width, height, characters, drawings)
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

    def _characters(
        self, page: int, text: int, count: int, objects: Integers, orders: Integers
    ) -> tuple[Characters, int]:
        """The characters of these text objects, and the quarter turns that were undone to set most of them upright.

        Those that PDFium invents, such as spaces, belong to no object.
        """
        if count > MAX_PAGE_CHARACTERS:
            raise UnreadablePageError(f"it has more than {MAX_PAGE_CHARACTERS:,} characters")
        slots = dict(zip(objects.tolist(), range(len(objects)), strict=True))
        owners = np.array(list(map(slots.get, each("FPDFText_GetTextObject", POINTER, text, range(count)), repeat(-1))))
        kept = np.flatnonzero(owners >= 0)
        kept = kept[np.argsort(owners[kept], kind="stable")]
        used, firsts, owner = np.unique(owners[kept].astype(np.int64), return_index=True, return_inverse=True)
        indexes, first_indexes, handles = kept.tolist(), kept[firsts].tolist(), objects[used].tolist()
        a, b, c, d, _, _ = filled("FPDFText_GetMatrix", text, first_indexes, np.float32, 6, is_struct=True).T
        sizes = np.abs(np.array(each("FPDFText_GetFontSize", ctypes.c_double, text, first_indexes)))
        sizes = sizes * np.abs(a * d - b * c) / np.maximum(np.hypot(a, b), 1e-9)
        angles = np.arctan2(b, a) / (np.pi / 2)
        turns = np.where(np.abs(angles - np.round(angles)) < 0.02, np.round(angles) % 4, -1).astype(np.int64)
        font_handles = each("FPDFTextObj_GetFont", POINTER, None, handles)
        known = {handle: self._font_index(handle, page) for handle in dict.fromkeys(font_handles)}
        fonts = np.array([known[handle] for handle in font_handles], np.int64)[owner]
        codes = np.array(each("FPDFText_GetUnicode", ctypes.c_uint, text, indexes), np.int64)
        is_unicode = np.array(each("FPDFText_HasUnicodeMapError", INT, text, indexes)) != 1
        for at in np.flatnonzero((codes == 2) & is_unicode):  # PDFium's mark for a hyphen that ends a line
            codes[at] = ord("-") if each("FPDFText_IsHyphen", INT, text, [indexes[at]])[0] else 2
        sizes, turns = np.nan_to_num(sizes, posinf=0)[owner], turns[owner]
        turn = int(np.bincount(turns[turns >= 0], minlength=1).argmax())
        turns = np.where(turns < 0, -1, (turns - turn) % 4)
        origins = turned(filled("FPDFText_GetCharOrigin", text, indexes, np.float64, 2), turn)
        ink = turned(filled("FPDFText_GetCharBox", text, indexes, np.float64, 4)[:, [0, 2, 1, 3]], turn)
        # Where a font is not embedded and its stand-in lacks a glyph, that has no ink, but must not vanish.
        for at in np.flatnonzero(np.isin(fonts, self._absent_fonts) & (ink[:, 3] - ink[:, 1] < 0.02 * sizes)):
            if not is_unicode[at] or unicodedata.category(chr(min(codes[at], sys.maxunicode)))[0] not in "ZC":
                ink[at] = np.tile(origins[at], 2) + sizes[at] * np.array([0, 0, 0.5, 0.6])
        glyphs = (fonts << 22 | codes) * (turns == 0)
        rights = ink[:, 2] + sizes * self._right_bearings(text, kept, glyphs, ink, sizes, turn)
        # An f reaches far past its width, which would hide the space after it. A ligature's is left alone.
        ends = origins[:, 0] + sizes * np.array(self._f_widths)[fonts]
        rights = np.where((codes == ord("f")) & (ends > origins[:, 0]) & (rights < ends + 0.22 * sizes), ends, rights)
        modes = each("FPDFTextObj_GetTextRenderMode", INT, None, handles[:: len(handles) // 9 + 1])
        is_hidden = modes.count(raw.FPDF_TEXTRENDERMODE_INVISIBLE) * 2 > len(modes)
        orders = orders[used][owner]
        return Characters(codes, is_unicode, fonts, sizes, turns, origins, ink, rights, orders, is_hidden), turn

    def _right_bearings(
        self, text: int, indexes: Integers, keys: Integers, ink: Floats, sizes: Floats, turn: int
    ) -> Floats:
        """The space between each character's ink and the end of its width, in ems. It is asked for once a glyph."""
        distinct, firsts, inverse = np.unique(keys, return_index=True, return_inverse=True)
        new = firsts[[key not in self._bearings for key in distinct.tolist()]]
        loose = filled("FPDFText_GetLooseCharBox", text, indexes[new].tolist(), np.float32, 4, is_struct=True)
        loose = turned(loose[:, [0, 3, 2, 1]], turn)  # PDFium gives its top before its bottom
        bearings = np.clip((loose[:, 2] - ink[new, 2]) / np.maximum(sizes[new], 1e-9), 0, 0.5)
        self._bearings.update(zip(keys[new].tolist(), bearings.tolist(), strict=True))
        return np.array([self._bearings[key] for key in distinct.tolist()])[inverse]

    def _font_index(self, address: int, page: int) -> int:
        """A font's handle lasts only as long as its page, so one is known by its name and the size of its program."""
        handle = ctypes.cast(address, raw.FPDF_FONT)
        name, size = ctypes.create_string_buffer(256), ctypes.c_size_t()
        raw.FPDFFont_GetBaseFontName(handle, name, len(name))
        if is_embedded := raw.FPDFFont_GetIsEmbedded(handle) == 1:
            raw.FPDFFont_GetFontData(handle, None, 0, size)
        key = (name.value, size.value, 0 if name.value else address)
        if key not in self._font_indexes:
            program = (ctypes.c_uint8 * size.value)()
            raw.FPDFFont_GetFontData(handle, program, size.value, size)
            self._font_indexes[key] = len(self.fonts)
            if name.value and not is_embedded:
                self._absent_fonts.append(len(self.fonts))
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
