"""Finds the inline formulas from which a display is obtained, such as the $x=0$ of "setting $x=0$ gives"."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec.structs import replace

from mathkb.model import DISPLAY, MATH, Article, Derivation, Sentence

# These say by themselves that a formula is put to use; the weaker cues need a verb such as "obtain" too.
_USES = re.compile(
    r"(?i)\b(?:setting|putting|taking|choosing|letting|sending|substitut\w+|insert\w*|plug\w*|us(?:e|ed|ing)|utili[sz]ing"
    r"|employ\w+|imposing|recalling|noting|observing|since|because|fact that|change of variables?)\b"
)
_CHOOSES = re.compile(r"(?i)\b(?:(?:we|us|now|and) (?:\w+ )?|^)(?:set|put|take|took|choose|impose|fix|make the)\b")
_RESTRICTS = re.compile(
    r"(?i)\b(?:assuming|writing|introducing|demand\w*|requiring|evaluat\w+|limit|case|for|when|if|at)\b|^With\b"
)
_RELATES = re.compile(r"=|\\(?:to|rightarrow|approx|simeq|equiv|ll|gg)(?![a-zA-Z])")
_GROUP = re.compile(r"[_^]\{(?:[^{}]|\{[^{}]*\})*\}")
_LISTS_OR_MAPS = re.compile(r"dots|=[-+ \d]+, ?[-+\d]|:(?!=)|\\colon\b")
_DERIVES = re.compile(
    r"\b(?:obtain|get|find|found|gives?\b|yields?|leads?|becomes?|reduces?|arrive|it follows|impl|deduce|acquire|verify"
    r"|we (?:\w+ )?have|one has|reads?|simplif|results? in|recover|rewrit|recast|see that|conclude|takes? the"
    r"|transforms? into|can (?:compute|write|be (?:written|expressed)))"
)
_CARRIES_ON = re.compile(r"(?:Then|Thus|Hence|Therefore|So|This|(?:In|With|Using|Under) (?:this|these|the above))\b")
_EXPLAINS = re.compile(r"\b(?:we (?:\w+ ){0,2}(?:used?|set|put|substituted|inserted)|since|because|using|use was)\b")
_CUE_REACH = 60  # characters between a cue, or the formula before, and a formula
_REACH = 300
_MOST = 4


def inline_premises(article: Article) -> dict[str, tuple[str, ...]]:
    """The TeX of the formulas that the words around a display put to use, by that display's anchor."""
    found = {}
    for at, sentence in enumerate(article.sentences):
        if not sentence.equations or article.paragraphs[sentence.paragraph].kind == "theorem":
            continue
        text, start = sentence.text, 0
        for position in sentence.equations:
            end = text.index(DISPLAY, start)
            lead = max(start, end - _REACH)
            derives = sentence.maths and _DERIVES.search(text, lead, end)
            cues = (_USES, _CHOOSES, _RESTRICTS) if derives else (_USES,)
            used = list(_used(sentence, lead, end, cues))
            before = article.sentences[at - 1]
            if at and not start and not before.equations and _CARRIES_ON.match(text) and end < _REACH:
                used[:0] = _used(before, max(0, len(before.text) - _REACH), len(before.text), (_CHOOSES,))
            if position == sentence.equations[-1]:
                used += _used(sentence, end, min(end + _REACH, len(text)), (_EXPLAINS,))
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


def _used(sentence: Sentence, start: int, end: int, cues: Sequence[re.Pattern[str]]) -> Iterator[str]:
    text = sentence.text
    first = text.count(MATH, 0, start)
    if not any(map(_RELATES.search, sentence.maths[first : first + text.count(MATH, start, end)])):
        return
    if not any(cue.search(text, start, end) for cue in cues):
        return
    since = 0  # where the last formula that was used stands
    for offset, mark, index in sentence.marks(start, end):
        if mark == MATH and _is_relation(sentence.maths[index]):
            near = max(start, offset - _CUE_REACH)
            if since > near or any(cue.search(text, near, offset) for cue in cues):
                since = offset
                yield sentence.maths[index]


def _is_relation(latex: str) -> bool:
    return bool(_RELATES.search(_GROUP.sub("", latex))) and not _LISTS_OR_MAPS.search(latex)
