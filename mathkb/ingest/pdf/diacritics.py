"""Accented letters of prose."""

import unicodedata

from mathkb.ingest.pdf import boxes
from mathkb.ingest.pdf.boxes import ACCENT, LETTER, PageBox, without
from mathkb.ingest.pdf.structures import bases_of

_SPACE = 0.12  # ems
_COMBINING = dict(
    zip(
        "^ˆ~˜¯ˉ˙¨ˇ˘´`˚˝¸˛",
        "\u0302\u0302\u0303\u0303\u0304\u0304\u0307\u0308\u030c\u0306\u0301\u0300\u030a\u030b\u0327\u0328",
        strict=True,
    )
)


def with_accented_letters(row: list[PageBox]) -> list[PageBox]:
    """Put the accents that TeX sets as glyphs of their own onto the letters of words, and make those words whole."""
    for accent in [box for box in row if box.kind == ACCENT and not box.glyph.is_math]:
        is_under = accent.text in "¸˛"
        bases = (
            [box for box in row if box.kind == LETTER and box.x0 < accent.centre < box.x1]
            if is_under
            else bases_of(accent, row)
        )
        if len(bases) != 1 or (base := bases[0]).kind != LETTER or base.glyph.is_math or len(base.text) > 1:
            continue
        word = _word_around(base, row)
        if (
            is_under
            or accent.text in "´`"
            or sum(len(box.text) for box in word) > (4 if base.glyph.style == boxes.ITALIC else 2)
        ):
            mark = _COMBINING.get(accent.text, accent.text)
            base.text = unicodedata.normalize("NFC", base.text.replace("ı", "i") + mark)
            whole = boxes.enclosing(word, "".join(box.text for box in word), LETTER, base, glyph=base.glyph)
            others = [
                box for box in row if box.kind == ACCENT and box is not accent and whole.x0 < box.centre < whole.x1
            ]
            row = without(row, [accent]) if others else [*without(row, [accent, *word]), whole]
    return row


def _word_around(letter: PageBox, row: list[PageBox]) -> list[PageBox]:
    word: list[PageBox] = []
    for box in sorted(
        (
            box
            for box in row
            if box.kind == LETTER and box.glyph.family == letter.glyph.family and abs(box.y - letter.y) < 0.5
        ),
        key=boxes.by_left,
    ):
        if word and box.x0 - word[-1].x1 > _SPACE * box.size:
            if any(other is letter for other in word):
                break
            word = []
        word.append(box)
    return word
