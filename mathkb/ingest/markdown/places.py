"""The numbers of a Markdown file's sections, figures and tables, which links to them print."""

import re
from collections import Counter

from msgspec import Struct

from mathkb.ingest.markdown.pieces import Anchor, Pieces

FLOAT_BY_PREFIX = {"fig": "Figure", "tbl": "Table", "tab": "Table", "lst": "Listing"}
_PLACE = re.compile(
    r"(?=[\n\\{\ue010])(?:(?:\ue010(?P<target>\d+)\ue011\s*)?\n(?P<marks>#{1,6}) +(?P<title>[^\n]*)"
    r"|\\(?P<subs>(?:sub)*)section\{(?P<tex_title>[^{}]*)\}(?P<tex_label>\s*\ue010\d+\ue011)?"
    r"|\\begin\{(?P<float>figure|table)\*?\}(?P<inside>(?:(?!\\(?:begin|end)\{(?P=float)).)*+)"
    r"|\{#(?P<label>[^\s{}]*)(?P<attributes>[^{}\n]*)\})",
    re.DOTALL,
)
_HEADING = re.compile(r"(?:(?P<number>\d+(?:\.\d+)*)\.? +)?(?P<words>.*?)(?:\{(?P<attributes>[^{}]*)\})?")
_CLASS = re.compile(r"\.(figure|table)\b")


class Place(Struct, frozen=True):
    word: str
    number: str
    title: str = ""  # of a section


def float_mark(label: str, kind: str) -> str:
    """What stands in the text for a figure or table that a block makes. It prints nothing."""
    return f"\n\n{{#{label or '_'} .{kind}}}\n\n"


def numbered_places(text: str, pieces: Pieces, *, by_chapter: bool, has_title: bool) -> dict[str, Place]:
    """The places in a text whose pieces are lifted, by label. Without `has_title`, a lone top heading is the title."""
    found = list(_PLACE.finditer(f"\n{text}"))
    levels = [len(one["marks"]) for one in found if one["marks"]]
    if not has_title and levels[:1] == [1] and levels.count(1) == 1:
        levels = levels[1:]
    top = min(levels, default=1)
    places: dict[str, Place] = {}
    sections: list[int] = []
    floats: Counter[tuple[str, str]] = Counter()

    def anchors(held: str | None) -> list[str]:
        return [piece.name for piece in pieces.split(held or "") if isinstance(piece, Anchor)]

    for one in found:
        if one["marks"] or one["subs"] is not None:
            heading = _HEADING.fullmatch((one["title"] or one["tex_title"] or "").strip().replace("\n", " "))
            assert heading is not None  # every part of it is optional
            attributes, number = (heading["attributes"] or "").split(), ""
            depth = len(one["marks"]) - top if one["marks"] else len(one["subs"]) // len("sub")
            if depth >= 0 and {"-", ".unnumbered"}.isdisjoint(attributes):
                sections = [*sections, *[0] * (depth + 1)][: depth + 1]
                sections[-1] += 1
                number = heading["number"] or ".".join(map(str, sections))
            words = "".join(part for part in pieces.split(heading["words"]) if isinstance(part, str)).strip()
            labels = [name[1:] for name in attributes if name.startswith("#")]
            labels += anchors(one["target"] and f"\ue010{one['target']}\ue011") + anchors(one["tex_label"])
            places |= dict.fromkeys(labels, Place("Section", number, words))
            places.setdefault(
                re.sub(r"[^\w -]", "", words).strip().lower().replace(" ", "-"), Place("Section", number, words)
            )
        elif word := _float_word(one):
            chapter = f"{sections[0]}." if by_chapter and sections else ""
            floats[word, chapter] += 1
            labels = [one["label"]] if one["label"] else anchors(one["inside"])
            places |= dict.fromkeys(labels, Place(word, f"{chapter}{floats[word, chapter]}"))
    return places


def _float_word(found: re.Match[str]) -> str | None:
    if found["float"]:
        return found["float"].title() if "\\caption" in found["inside"] else None
    marked = _CLASS.search(found["attributes"])
    return marked[1].title() if marked else FLOAT_BY_PREFIX.get(re.split("[:-]", found["label"])[0])
