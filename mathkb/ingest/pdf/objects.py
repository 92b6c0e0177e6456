"""Lists what a page draws. Where the whole page is wrapped in a form XObject, it lists what that draws."""

import numpy as np
import pypdfium2.raw as raw

from mathkb.ingest.limits import MAX_PAGE_OBJECTS
from mathkb.ingest.pdf.calls import INT, POINTER, each, filled
from mathkb.ingest.pdf.content import Floats, Integers, UnreadablePageError

_PAGE_SHARE = 0.6  # a form as wide and high as this much of the page is a page, not a figure
_COLUMN_SHARE = 0.25  # of the page's width; narrower text is a label or a stamp
_LINES_OF_A_STAMP = 5  # page widths of text; stamps, running heads and line numbers come to less
_FORMS_TRIED = 8
_OBJECTS_SAMPLED = 2000
_FORM_DEPTH = 4


def objects_of(parent: int, width: float, height: float, depth: int = 0) -> tuple[Integers, Integers, Floats]:
    """The handle, type and bounds of each object of a page. A form that holds the page's text is opened."""
    handles, kinds = _children(parent, MAX_PAGE_OBJECTS + 1, is_form=depth > 0)
    if len(handles) > MAX_PAGE_OBJECTS:
        raise UnreadablePageError(f"it draws more than {MAX_PAGE_OBJECTS:,} objects")
    bounds = np.zeros((len(handles), 4))
    drawn = kinds != raw.FPDF_PAGEOBJ_TEXT
    bounds[drawn] = _bounds(handles[drawn])
    at = _form_of_page(handles, kinds, width, height)
    if at is None or depth == _FORM_DEPTH:
        return handles, kinds, bounds
    form = int(handles[at])
    inner = objects_of(form, width, height, depth + 1)
    a, b, c, d, e, f = filled("FPDFPageObj_GetMatrix", None, [form], np.float32, 6, is_struct=True)[0]
    corners = inner[2].reshape(-1, 2, 2) @ np.array([[a, b], [c, d]]) + [e, f]
    moved = np.hstack([corners.min(axis=1), corners.max(axis=1)])
    return (
        np.concatenate([handles[:at], inner[0], handles[at + 1 :]]),
        np.concatenate([kinds[:at], inner[1], kinds[at + 1 :]]),
        np.concatenate([bounds[:at], moved, bounds[at + 1 :]]),
    )


def _form_of_page(handles: Integers, kinds: Integers, width: float, height: float) -> int | None:
    """The place of the form that is the page itself and no figure, as programs that stamp or join PDFs make them.

    A form is only as large as what it draws, so a short last page is told by its text.
    """
    forms = np.flatnonzero(kinds == raw.FPDF_PAGEOBJ_FORM)
    if not len(forms):
        return None
    own_text = _extents(handles[kinds == raw.FPDF_PAGEOBJ_TEXT])
    if own_text.max(axis=1).sum() > _LINES_OF_A_STAMP * width:
        return None
    shares = _extents(handles[forms]) / [width or 1, height or 1]
    candidates = []
    for at in np.argsort(-shares.prod(axis=1), kind="stable")[:_FORMS_TRIED]:
        inside = _kinds_within(int(handles[forms[at]]))
        texts = (inside == raw.FPDF_PAGEOBJ_TEXT).sum()
        if (shares[at] > _PAGE_SHARE).all() or (2 * texts > len(inside) and shares[at, 0] > _COLUMN_SHARE):
            candidates.append((texts, len(inside), int(forms[at])))
    return max(candidates)[2] if candidates else None


def _extents(handles: Integers) -> Floats:
    bounds = _bounds(handles)
    return bounds[:, 2:] - bounds[:, :2]


def _bounds(handles: Integers) -> Floats:
    return filled("FPDFPageObj_GetBounds", None, handles.tolist(), np.float32, 4)


def _kinds_within(form: int, depth: int = 1) -> Integers:
    """The types of a form's first objects, with those of the first forms within it."""
    handles, kinds = _children(form, _OBJECTS_SAMPLED, is_form=True)
    forms = handles[kinds == raw.FPDF_PAGEOBJ_FORM][:_FORMS_TRIED].tolist() if depth < _FORM_DEPTH else []
    return np.concatenate([kinds, *(_kinds_within(inner, depth + 1) for inner in forms)])


def _children(parent: int, most: int, *, is_form: bool) -> tuple[Integers, Integers]:
    """The handle and type of each of the first objects of a page or form."""
    prefix = "FPDFFormObj" if is_form else "FPDFPage"
    count = each(f"{prefix}_CountObjects", INT, None, [parent])[0]
    listed = each(f"{prefix}_GetObject", POINTER, parent, range(min(count, most)))
    return np.array(listed, np.int64), np.array(each("FPDFPageObj_GetType", INT, None, listed), np.int64)
