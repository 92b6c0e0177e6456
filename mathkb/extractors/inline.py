"""Finds the inline formulas from which a display is obtained, such as the $x=0$ of "setting $x=0$ gives"."""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec.structs import replace

from mathkb.model import DISPLAY, MATH, Article, Derivation, Sentence

_PUTS_TO_USE = re.compile(
    r"(?i)\b(?:set(?:ting)?|put(?:ting)?|tak(?:e|ing)|choos(?:e|ing)|letting|sending|substitut\w+|insert\w*|plug\w*"
    r"|us(?:e|ed|ing)|utili[sz]ing|employing|impos\w+|assuming|recalling|noting|observing|writing|introducing|demand\w*"
    r"|requiring|evaluat\w+|since|because|limit|case|change of variables?|from|for|when|if|at)\b|^With\b"
)
_RELATES = re.compile(r"=|\\(?:to|rightarrow|approx|simeq|equiv|ll|gg)(?![a-zA-Z])")
_GROUP = re.compile(r"[_^]\{(?:[^{}]|\{[^{}]*\})*\}")
_LISTS_OR_MAPS = re.compile(r"dots|=[-+ \d]+, ?[-+\d]|:(?!=)|\\colon\b")
_DERIVES = re.compile(
    r"\b(?:obtain|get|find|found|gives?\b|yields?|leads?|becomes?|reduces?|arrive|it follows|impl|deduce"
    r"|we (?:\w+ )?have"
    r"|one has|reads?|simplif|results? in|recover|rewrit|see that|conclude|takes? the|can (?:compute|write|be written))"
)
_CUE_REACH = 60  # characters between a cue, or the formula before, and a formula
_REACH = 300
_MOST = 4


def inline_premises(article: Article) -> dict[str, tuple[str, ...]]:
    """The TeX of the formulas that the words leading into a display put to use, by that display's anchor."""
    found = {}
    for sentence in article.sentences:
        if not sentence.equations or not sentence.maths:
            continue
        start = 0
        for position in sentence.equations:
            end = sentence.text.index(DISPLAY, start)
            used = list(_used(sentence, max(start, end - _REACH), end))
            if used:
                found[article.equations[position].anchor] = tuple(dict.fromkeys(used))[:_MOST]
            start = end + 1
    return found


def with_formulas(derivations: Iterable[Derivation], inline: Mapping[str, tuple[str, ...]]) -> tuple[Derivation, ...]:
    """Give each edge the inline formulas of its step, and name in its evidence those that it does not quote."""
    edges = []
    for edge in derivations:
        if formulas := inline.get(edge.result):
            unquoted = ", ".join(f"${latex}$" for latex in formulas if latex not in edge.evidence)
            evidence = f"{edge.evidence} (using {unquoted})" if unquoted else edge.evidence
            edges.append(replace(edge, formulas=formulas, evidence=evidence))
        else:
            edges.append(edge)
    return tuple(edges)


def _used(sentence: Sentence, start: int, end: int) -> Iterator[str]:
    text = sentence.text
    if not _DERIVES.search(text, start, end):
        return
    since = 0  # where the last formula that was used stands
    for offset, mark, index in sentence.marks(start, end):
        if mark == MATH and _is_relation(sentence.maths[index]):
            near = max(start, offset - _CUE_REACH)
            if since > near or _PUTS_TO_USE.search(text, near, offset):
                since = offset
                yield sentence.maths[index]


def _is_relation(latex: str) -> bool:
    return bool(_RELATES.search(_GROUP.sub("", latex))) and not _LISTS_OR_MAPS.search(latex)
