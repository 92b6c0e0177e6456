"""Reads the words around a reference: does the text use what it cites, or merely mention it?"""

import re
from functools import lru_cache

from mathkb.model import REFERENCE

_REACH = 90
_FILLER = re.compile(
    rf"(?:(?:\b(?:and|or|also|both|the|then|now|again|of|parts?|items?|eqs?|equations?|formula|inequality|estimates?"
    rf"|identity|relations?|bounds?|first|second|assumptions?|conditions?|property|lemmas?|theorems?|propositions?"
    rf"|corollary|definitions?)\b|[{REFERENCE}\d.,()–-]|\b[a-z]\b|\b[ivx]+\b) ?)+"
)
_BEFORE = {
    "says_by": r"by|from|using|uses?|used|appl\w+|via|view|thanks to|due to|owing to|according to|combin\w+"
    r"|with|invok\w+"
    r"|consequence|virtue|because|light|recall\w*|insert\w+|substitut\w+|plug\w+|into|contradict\w+|case|since",
    "says_under": r"under|satisf\w+|assum\w+|suppose|hypothes[ie]s|notations?|setting|situation|as in"
    r"|defined in|given in|if",
    "says_see": r"see|cf|e\.g",
    "says_proof_of": r"proofs?|arguments? (?:in|for)",
    "says_goal": r"prov(?:e|es|ing)|show|establish\w*|(?:complet|finish|conclud)\w+ the proof|obtain|get"
    r"|yields?|gives?|implies",
    "says_in": r"in",
}
_ENDS_WITH = {name: re.compile(rf"\b(?:{words})\.?$") for name, words in _BEFORE.items()}
_ACTS = re.compile(
    r"[ ,)]*(?:\(\w+\) )?(?:\w+ly |then |now |also )?(?:impl|give|yield|show|guarantee|ensure|tell|say|state"
    r"|appl|provide"
    r"|allow|assert|lead|we |it follows|to |that )"
)
_COMPARES = re.compile(
    r"compar|unlike|contrast|see also|analog|similar|generali[sz]|extend|extension|improve|version|variant|reminiscent"
    r"|counterpart|same (?:way|manner|lines|argument|proof)|instead|converse|sharp|optimal|weaker|stronger"
)
_POSTPONES = re.compile(r"\b(?:will|shall|later|below|needed|useful|next|postpone\w*)\b")
_DENIES = re.compile(r"\b(?:not|cannot|without|fails?|no longer)\b")
_MENTIONS = re.compile(
    r"(?:\bcompar(?:e|ed|ison)(?: \w+){0,3}? (?:with|to)|\bcompare|\bunlike|contrast (?:to|with)|see also|opposed to"
    r"|\b(?:counterpart|analog(?:ue)?|converse|generali[sz]ation|improvement|refinement) (?:of|to)|reminiscent of"
    r"|\b(?:generali[sz]|improv|strengthen|sharpen|refin)e?s|instead of|(?:not|never) (?:use|need|require)"
    r"|without(?: using)?"
    r"|\b(?:(?:will|shall) (?:\w+ ){0,2}(?:use|need|appl|play)\w*|(?:is|are) (?:\w+ )?(?:used|needed|useful))"
    r"(?: \w+){0,4}? (?:in|for|to prove|proving))(?: (?:the )?proofs? of)?$"
)


def is_mention(text: str, start: int) -> bool:
    """Whether the words before a reference say outright that it is not used: "unlike", "we will use this in"."""
    return bool(_MENTIONS.search(_without_filler(text[max(0, start - _REACH) : start].lower(), keep="of")))


def cues_around(text: str, start: int, end: int) -> dict[str, float]:
    before, after = text[max(0, start - _REACH) : start].lower(), text[end : end + _REACH].lower()
    cues: dict[str, float] = {}
    verb = _without_filler(before)
    for name, pattern in _ENDS_WITH.items():
        if pattern.search(verb, max(0, len(verb) - 24)):
            cues[name] = 1
    compares, postpones = _COMPARES.search(before) or _COMPARES.search(after), _POSTPONES.search(before + after[:30])
    cues["acts"] = bool(_ACTS.match(after))
    cues["opens"] = not verb
    cues["compares"], cues["postpones"] = bool(compares), bool(postpones)
    cues["denies"] = bool(_DENIES.search(before[-40:] + " " + after[:30]))
    cues["plain_use"] = not compares and ("says_by" in cues or cues["acts"])
    return cues


def _without_filler(words: str, keep: str = "") -> str:
    """The words before a reference, less the rest of its list: "by" for "by part (ii) of Lemma 2 and"."""
    words = words.rstrip()
    last = _last_filler(words)
    if not last or last.end() < len(words):
        return words
    return words[: last.start() + len(keep) * last[0].startswith(keep)].rstrip()


@lru_cache(maxsize=1)  # each reference is asked about twice
def _last_filler(words: str) -> re.Match[str] | None:
    return next(reversed(list(_FILLER.finditer(words))), None)
