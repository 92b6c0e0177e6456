"""One level of a formula or one line of prose → its atoms, each with its subscripts and superscripts."""

from collections.abc import Sequence

from msgspec import Struct

from mathkb.ingest.pdf.boxes import (
    ACCENT,
    AXIS,
    BAR,
    BRACE,
    CLOSE,
    FRACTION,
    OPEN,
    RULE,
    SCRIPT_RATIO,
    PageBox,
    by_left,
    centred,
)
from mathkb.ingest.pdf.matrices import with_matrices, with_stacks
from mathkb.ingest.pdf.stacking import with_limits
from mathkb.ingest.pdf.structures import with_accents, with_lines

_BRACKETS = (OPEN, CLOSE, BAR)


class Atom(Struct, gc=False):
    base: PageBox | None  # None for scripts that come before their symbol
    gap: float  # the space before it, in ems
    x1: float
    below: Sequence[PageBox] = ()
    above: Sequence[PageBox] = ()


def atoms_of(boxes: Sequence[PageBox], *, is_script: bool = False) -> list[Atom]:
    level = list(boxes)
    kinds = {box.kind for box in level}
    if is_script and not kinds.isdisjoint(_BRACKETS):
        _centre_large_brackets(level)
    if RULE in kinds or BRACE in kinds:
        level = with_lines(level)
    if ACCENT in kinds:
        level = with_accents(level)
    if not level:
        return []
    if max(box.y for box in level) - min(box.y for box in level) > 0.2 * level[0].size:
        level = with_stacks(with_limits(with_matrices(level)), is_script=is_script)
    level.sort(key=by_left)
    y, size = _baseline(level)
    atoms: list[Atom] = []
    scripts: list[PageBox] = []
    edge = level[0].x0
    for box in level:
        if box.is_centred:
            shift = abs(box.y + AXIS * box.size - y - AXIS * size)
            is_base = (
                shift < (0.13 if box.kind == FRACTION or is_script or box.size < SCRIPT_RATIO * size else 0.4) * size
            )
        elif box.size > SCRIPT_RATIO * size:
            is_base = abs(box.y - y) < (0.1 if is_script else 0.3) * size
        else:
            is_base = abs(box.y - y) < 0.04 * size and not (scripts and box.size < SCRIPT_RATIO * scripts[0].size)
        if not is_base:
            scripts.append(box)
            continue
        if scripts:
            edge = _attach(scripts, atoms, y, size, box)
            scripts = []
        atoms.append(Atom(box, (box.x0 - edge) / size, box.x1))
        edge = box.x1
    if scripts:
        _attach(scripts, atoms, y, size, None)
    return atoms


def _centre_large_brackets(level: list[PageBox]) -> None:
    """In a script, a bracket is enlarged by taking that of the text's size."""
    size = max((box.size for box in level if box.kind not in _BRACKETS), default=1e9)
    for box in level:
        if box.kind in _BRACKETS and size < SCRIPT_RATIO * box.size:
            box.size = size
            centred(box)


def _baseline(level: list[PageBox]) -> tuple[float, float]:
    """The baseline and size of boxes that are sorted from left to right."""
    largest = max(box.size for box in level if not box.is_centred or box.kind == FRACTION or box is level[0])
    first = next(box for box in level if box.size > SCRIPT_RATIO * largest or box.is_centred)
    if first.is_centred:  # the extension font has one size for all, so a plain glyph on the same axis knows better
        axis = first.y + AXIS * first.size
        alike = (box for box in level if not box.is_centred and abs(box.y + AXIS * box.size - axis) < 0.1 * box.size)
        first = max(alike, key=lambda box: box.size, default=first)
    return first.y, first.size


def _attach(scripts: list[PageBox], atoms: list[Atom], y: float, size: float, following: PageBox | None) -> float:
    """Give scripts to the last atom or, where they are set off from it, to a new one. Returns their right edge."""
    edge = atoms[-1].x1 if atoms else scripts[0].x0
    runs: list[tuple[float, list[PageBox]]] = [(0, [])] if atoms else []
    for box in scripts:
        leans_right = following and following.x0 - scripts[-1].x1 < 0.15 * size
        if not runs or box.x0 - edge > (0.2 if leans_right and not runs[-1][1] else 0.9) * size:
            runs.append(((box.x0 - edge) / size, []))
        runs[-1][1].append(box)
        edge = max(edge, box.x1)
    if atoms:
        atoms[-1].below, atoms[-1].above = _split(runs.pop(0)[1], y, size)
        atoms[-1].x1 = edge
    atoms += (Atom(None, gap, edge, *_split(run, y, size)) for gap, run in runs)
    return edge


def _split(scripts: list[PageBox], y: float, size: float) -> tuple[list[PageBox], list[PageBox]]:
    """Subscripts and superscripts. A script's own script goes with it, wherever it lies."""
    below: list[PageBox] = []
    above: list[PageBox] = []
    largest = max((box.size for box in scripts if not box.is_centred), default=0)
    owners: list[tuple[PageBox, list[PageBox]]] = []
    for box in scripts:
        side = above if box.y + AXIS * box.size > y + AXIS * size + (0 if box.is_centred else -0.02 * size) else below
        if box.size > SCRIPT_RATIO * largest:
            owners = [*(owner for owner in owners if owner[1] is not side), (box, side)]
        elif owners:
            owner, its_side = min(owners, key=lambda owner: abs(owner[0].y - box.y))
            side = its_side if abs(owner.y - box.y) < 0.45 * size else side
        side.append(box)
    return below, above
