"""Formulas within a page: text that holds them, and how much room they take."""

import re
from functools import lru_cache
from html import escape, unescape

from markupsafe import Markup

from mathkb.formula.mathml import to_mathml

# As in Pandoc, "$8 or $15" is no formula. A formula may hold further dollars inside a \text.
_INLINE = re.compile(r"\$((?:\\(?:text|mbox)\{[^{}]*+\}|\\.|[^$\\])++)\$(?!\d)", re.DOTALL)
_NUMBERED_DISPLAY = re.compile(r"\[(\([^\[\]\s]{1,12}\))\]")
_TAG = re.compile(r'<(/?)(\w+)(?: width="([\d.]+)em")?[^>]*>([^<]*)')
_INVISIBLE = dict.fromkeys(map(ord, "\u2061\u2063\ufe00\ufe01"))
_SPACED = frozenset("=<>≤≥≈≡∼≃≠∝→↦⇒∈⊂⊆+−×⋅·±∓⊗⊕∘")
_SCRIPTED = frozenset({"msub", "msup", "msubsup"})
_STACKED = frozenset({"mfrac", "munder", "mover", "munderover", "mtable"})


def typeset(tex: str, display: bool = False) -> Markup:
    return Markup(to_mathml(tex, display))


def typeset_text(text: str) -> Markup:
    """A title or a quoted sentence, which has its maths as `$TeX$` and its displays as `[(7)]`."""
    pieces = enumerate(_INLINE.split(text))
    return Markup("".join(to_mathml(p) if at % 2 else escape(_NUMBERED_DISPLAY.sub(r"\1", p)) for at, p in pieces))


@lru_cache(maxsize=1 << 12)
def extent(tex: str) -> tuple[float, float]:
    """About how wide and how tall a display is, in em. Only a browser knows exactly."""
    parts: list[list[tuple[float, float]]] = [[]]
    for closing, tag, width, text in _TAG.findall(to_mathml(tex, True).translate(_INVISIBLE)):
        if closing:
            inner = parts.pop()
            parts[-1].append(inner[0] if len(inner) == 1 and tag != "msqrt" else _joined(tag, inner))
        else:
            parts.append([_token(tag, unescape(text))] if text else [(float(width), 0)] if width else [])
    return _joined("mrow", parts[0])


def _token(tag: str, text: str) -> tuple[float, float]:
    """The width and height of a symbol, number or word."""
    if text in _SPACED:
        return 1.3, 1
    if text in ("∑", "∏", "∫", "∮"):
        return 1.3, 2.4 if text in "∫∮" else 1.9
    return len(text) * (0.45 if tag == "mo" else 0.72 if text.isupper() or text in "mw" else 0.55), 1


def _joined(tag: str, inner: list[tuple[float, float]]) -> tuple[float, float]:
    """The width and height of an element, from those of its children."""
    if not inner:
        return 0, 0
    widths, heights = zip(*inner, strict=True)
    if tag in _SCRIPTED:
        return widths[0] + 0.72 * max(widths[1:], default=0), heights[0] + 0.2
    if tag in _STACKED:
        whole = tag in ("mfrac", "mtable")
        return max(widths) + 0.2, sum(heights) + 0.3 if whole else heights[0] + 0.4 * sum(heights[1:])
    return sum(widths) + {"msqrt": 1.0, "mtr": 0.8 * len(inner)}.get(tag, 0), max(heights)
