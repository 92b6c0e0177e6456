"""Maths that is typeset as styled text, such as <i>m</i><sub>e</sub>, as JATS, Wikipedia and converters write it."""

import re

from mathkb.formula.mathml_characters import characters_to_tex, concatenate, in_font
from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.markup.trees import Element, classes, text_before, text_of

SCRIPTS = {"sub": "_", "sup": "^"}
_BOLD = frozenset({"b", "strong", "bold"})
STYLES = _BOLD | {"i", "em", "var", "italic"}
_LETTER = re.compile("[A-Za-zĀ-žΑ-ϵℂ-ℴ][\u0302-\u0308]?")
_WORD = re.compile(r"([A-Za-z]{3,})")
_LONGEST_SCRIPT = 12


def write_variable(element: Element, builder: ArticleBuilder) -> bool:
    """Write an italic or bold letter as a formula, with the scripts that follow it. False if it is prose."""
    inner = element[0] if len(element) and not element.text else element
    before = text_before(element)
    if not _LETTER.fullmatch(inner.text or "") or before[-1:].isalpha() or (element.tail or "")[:2].isalpha():
        return False
    if any(child.tag not in SCRIPTS or (child.tail or "").strip() for child in inner):
        return False
    # A bold capital alone is as often a figure's panel as a matrix.
    if element.tag in _BOLD and (before.endswith("(") or not before.strip()) and (inner.text or "").isupper():
        return False
    builder.math(with_scripts(element))
    return True


def with_scripts(element: Element) -> str:
    """The element's TeX with that of the scripts after it, which are emptied so that they are not read again."""
    tex, last = typeset_tex(element), element
    while not last.tail and (script := last.getnext()) is not None and is_script(script):
        tex += typeset_tex(script)
        script.clear(keep_tail=True)
        last = script
    return tex


def is_script(element: Element) -> bool:
    """Whether this is an index or exponent, as opposed to a footnote's or citation's mark."""
    if (
        element.tag not in SCRIPTS
        or next(element.iter("a", "xref", "citation", "piece", "inline-formula"), None) is not None
    ):
        return False
    return 0 < len(text_of(element)) <= _LONGEST_SCRIPT


def typeset_tex(element: Element) -> str:
    if element.tag == "style" or "sr-only" in classes(element):
        return ""
    parts = [_run(element.text)]
    for child in element:
        parts += [typeset_tex(child), _run(child.tail)]
    tex = concatenate(*parts)
    if element.tag in SCRIPTS:
        return f"{SCRIPTS[element.tag]}{{{tex}}}"
    if "den" in classes(element):  # the denominator of Wikipedia's {{sfrac}}
        return f"/{tex}" if len(text_of(element)) == 1 else f"/({tex})"
    return in_font(tex, "bold") if element.tag in _BOLD and tex else tex


def _run(text: str | None) -> str:
    parts = _WORD.split(text or "")
    return concatenate(*[rf"\mathrm{{{part}}}" if at % 2 else characters_to_tex(part) for at, part in enumerate(parts)])
