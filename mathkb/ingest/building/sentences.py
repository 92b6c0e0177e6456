"""Splits a paragraph into sentences."""

import re

from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE

# Some journals put a citation, or a superscript, straight after the full stop.
_BOUNDARY = re.compile(
    rf"[.?!{DISPLAY}。？！](?:(?<=[。？！]) ?|(?:[)\"”’']|{CITATION}+|(?<=\.){MATH}(?= [A-Z][a-z]))? "
    rf"(?=[(“\"]?[A-ZÀ-Þ{MATH}{REFERENCE}{CITATION}]))"
)
_ABBREVIATION = re.compile(
    r"\b(?:(?i:eqs?|eqns?|equs?|figs?|refs?|secs?|sect|tab|app|ch|chap|thm|prop|lem|cor|def|cf|vs|viz|resp|approx"
    r"|e\.g|i\.e|w\.r\.t|i\.i\.d|s\.t|pp|vol)|No|Dr|Prof|St|Phys|Rev|Lett)\.\Z"
)
# "J. Keller" and "et al. Nature" go on, but "at 1 K. This" and "Smith et al. We" do not.
_MAY_END_SENTENCE = re.compile(r"(?:\bal|(?<![\w°/])[A-Z]|\b[A-Z][a-z](?<=Yu|Ph|Th))\.\Z")
_OPENING_WORD = re.compile(
    r"(?:The|This|These|That|Then|Thus|There|Therefore|Here|Hence|However|We|Our|It|Its|In|If|For|From|As|At|An|A|By"
    r"|On|To|With|When|Since|Let|Now|Note|Using|Finally|Moreover)[ ,]"
)
_ITEM_NUMBER = re.compile(r"\d\d?\.")
_LONGEST_ABBREVIATION = 8


def split_sentences(text: str) -> list[str]:
    """Split marked prose whose white space is already folded."""
    sentences = []
    start = 0
    for match in _BOUNDARY.finditer(text):
        if _ends_sentence(text, start, match):
            sentences.append(text[start : match.end()].rstrip())
            start = match.end()
    if start < len(text):
        sentences.append(text[start:])
    return sentences


def _ends_sentence(text: str, start: int, boundary: re.Match[str]) -> bool:
    stop = boundary.start() + 1
    if text[boundary.start()] == DISPLAY:
        # With no full stop, only a capital letter shows that the sentence ended with the display.
        return text[boundary.end()].isupper()
    nearby = max(0, stop - _LONGEST_ABBREVIATION)
    before = text[nearby : stop - 1]
    if not before[-1:].isalnum() or (nearby and before.isalpha()):
        return True  # after a mark, a bracket or a long word
    if _ABBREVIATION.search(text, nearby, stop) or _ITEM_NUMBER.fullmatch(text, start, stop):
        return False
    return not _MAY_END_SENTENCE.search(text, nearby, stop) or bool(_OPENING_WORD.match(text, boundary.end()))
