"""Boxes and arrows as SVG, premises above their results. graph.css styles it."""

from collections.abc import Callable, Iterable
from html import escape
from itertools import pairwise

from markupsafe import Markup
from msgspec import Struct

from mathkb.display.layout import Drawing, Point, lay_out
from mathkb.display.maths import extent
from mathkb.display.statements import typeset_statement
from mathkb.formula.mathml import to_mathml
from mathkb.model.results import EQUATION, Result

_PADDING = 10
_CAPTION = 17
_CAPTION_LETTER = 6.2
_NARROWEST = 76
_WIDEST = {1: 460, 2: 330}  # by the number of nodes in the layer
_WIDEST_IN_A_CROWD = 240
_TALLEST = 100
_PROSE_SIZE = (230, 74)
_PROSE_CHARACTERS = 100
_FONT_SIZES = {"": 14.5, "small": 12}  # as in graph.css
_BADGES = {"agreed": "✓", "accepted": "✓", "rejected": "✕", "missed": "−", "extra": "+"}


class NodeBox(Struct, frozen=True):
    """A node, which shows a formula or the beginning of some prose."""

    id: str
    caption: str
    content: str
    is_formula: bool = False
    classes: tuple[str, ...] = ()
    link: str | None = None


class Arrow(Struct, frozen=True):
    premise: str  # the ids of two boxes
    result: str
    kind: str  # a claim's kind, or a comparison's verdict
    note: str = ""
    badge: str = ""


class _Fit(Struct, frozen=True):
    size: Point
    font: str = ""
    is_cut: bool = False


def box_id(result: Result, home: str) -> str:
    """Its anchor, after its article if that is another than the one whose graph this is."""
    return result.anchor if result.article == home else f"{result.article}#{result.anchor}"


def result_boxes(
    results: Iterable[Result],
    home: str,
    *,
    key: str | None = None,
    chosen: str | None = None,
    link: Callable[[Result], str | None] = lambda _: None,
) -> Iterable[NodeBox]:
    for result in results:
        id, is_formula = box_id(result, home), result.type == EQUATION
        marks = {"key": id == key, "chosen": id == chosen, "prose": not is_formula, "elsewhere": id != result.anchor}
        classes = tuple(name for name, has in marks.items() if has)
        yield NodeBox(id, result.name_in(home), result.latex, is_formula, classes, link(result))


class DrawnGraph:
    def __init__(self, boxes: Iterable[NodeBox], arrows: Iterable[Arrow]) -> None:
        """Arrows that leave these boxes are not drawn."""
        self._boxes = list({box.id: box for box in boxes}.values())
        at = {box.id: position for position, box in enumerate(self._boxes)}
        self._arrows = {
            (at[arrow.premise], at[arrow.result]): arrow
            for arrow in arrows
            if arrow.premise in at and arrow.result in at and arrow.premise != arrow.result
        }
        self._fits: dict[int, _Fit] = {}

    def connected(self) -> list[Markup]:
        """One picture for each connected part, in the order of the boxes."""
        return [self._svg(drawing) for drawing in lay_out(list(self._arrows), self._size)]

    def isolated(self) -> list[Markup]:
        """One picture for each box that has no arrow."""
        joined = {position for pair in self._arrows for position in pair}
        alone = ((at, self._size(at, 2)) for at in range(len(self._boxes)) if at not in joined)
        return [self._svg(Drawing(w + 10, h + 10, {position: (5, 5)}, {})) for position, (w, h) in alone]

    def _size(self, position: int, crowd: int) -> Point:
        box = self._boxes[position]
        self._fits[position] = _fit(box, _WIDEST.get(crowd, _WIDEST_IN_A_CROWD))
        return self._fits[position].size

    def _svg(self, drawing: Drawing) -> Markup:
        edges = (self._edge(pair, route) for pair, route in drawing.routes.items())
        nodes = (self._node(position, corner) for position, corner in sorted(drawing.corners.items()))
        width, height = round(drawing.width), round(drawing.height)
        return Markup(
            f'<svg class="derivation" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
            f"{''.join(edges)}{''.join(nodes)}</svg>"
        )

    def _node(self, position: int, corner: Point) -> str:
        box, fit = self._boxes[position], self._fits[position]
        (width, height), x, y = fit.size, round(corner[0]), round(corner[1])
        href = f' href="{escape(box.link)}" tabindex="-1"' if box.link else ""
        star = '<tspan class="star"> ★ key</tspan>' if "key" in box.classes else ""
        more = f'<text class="more" x="{x + width - 7}" y="{y + 14}">⋯</text>' if fit.is_cut else ""
        room = round((width - _beside_caption(box)) / _CAPTION_LETTER)
        caption = box.caption if len(box.caption) <= room else box.caption[:room] + "…"
        if box.is_formula:
            content = f'<div class="node-formula {fit.font}">{to_mathml(box.content, True)}</div>'
        else:
            content = f'<div class="node-text">{typeset_statement(box.content, _PROSE_CHARACTERS)}</div>'
        return (
            f'<a class="{" ".join(("node", *box.classes))}" data-eq="{escape(box.id)}"{href}>'
            f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{8 if box.is_formula else 2}"/>'
            f'<text x="{x + 8}" y="{y + 15}">{escape(caption)}{star}</text>{more}'
            f'<foreignObject x="{x + 5}" y="{y + _CAPTION}" width="{width - 10}" height="{height - _CAPTION - 3}">'
            f"{content}</foreignObject></a>"
        )

    def _edge(self, pair: tuple[int, int], route: list[Point]) -> str:
        arrow = self._arrows[pair]
        tip_x, tip_y = route[-1]
        back = -7 if tip_y > route[0][1] else 7
        line = f"M{route[0][0]:.0f} {route[0][1]:.0f}" + "".join(
            f"C{x0:.0f} {(y0 + y1) / 2:.0f} {x1:.0f} {(y0 + y1) / 2:.0f} {x1:.0f} {y1:.0f}"
            for (x0, y0), (x1, y1) in pairwise([*route[:-1], (tip_x, tip_y + back)])
        )
        if badge := escape(arrow.badge) or _BADGES.get(arrow.kind, ""):
            x, y = (route[0][0] + route[1][0]) / 2, (route[0][1] + route[1][1]) / 2 + back / 2
            circle = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{5 + 2 * len(badge)}"/>'
            badge = f'{circle}<text x="{x:.0f}" y="{y:.0f}">{badge}</text>'
        names = " → ".join(self._boxes[position].caption for position in pair)
        return (
            f'<g class="edge {arrow.kind}" data-from="{escape(arrow.premise)}" data-to="{escape(arrow.result)}">'
            f"<title>{escape(f'{names}, {arrow.kind} {arrow.note}'.strip())}</title>"
            f'<path d="{line}"/><path class="head" d="M{tip_x:.0f} {tip_y:.0f}l-4 {back}h8z"/>{badge}</g>'
        )


def _beside_caption(box: NodeBox) -> int:
    return 60 if "key" in box.classes else 30


def _fit(box: NodeBox, widest: int) -> _Fit:
    if not box.is_formula:
        return _Fit(_PROSE_SIZE)
    across, down = extent(box.content)
    room = widest - 2 * _PADDING
    font = "" if across * _FONT_SIZES[""] <= room and down * _FONT_SIZES[""] <= _TALLEST - _CAPTION else "small"
    width, height = across * _FONT_SIZES[font] + 2 * _PADDING, max(down, 1.2) * _FONT_SIZES[font] + _CAPTION + 11
    caption = _CAPTION_LETTER * len(box.caption) + _beside_caption(box)
    size = round(min(max(width, caption, _NARROWEST), widest)), round(min(height, _TALLEST))
    return _Fit(size, font, width > widest + _PADDING or height > _TALLEST)
