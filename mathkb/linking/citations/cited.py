"""The works that a sentence cites, each with the places in it that the words around the citation name."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

from msgspec import Struct

from mathkb.linking.citations.locators import PLACES, pinpoints, places
from mathkb.model import CITATION, MATH, Citation, Sentence

Stance = Literal["uses", "mentions", "alludes", "contrasts"]

_REF = r"(?:(?i:refs?\.?|references?) ?)?"
_RUN = re.compile(rf"{CITATION}(?:(?:[,;]? ?|,? (?:and|or) ){_REF}{CITATION})*")
_AUTHORS = r"(?:[A-Z][\w’'–-]+(?:,| and| &| et al\.?)? ){0,4}"
_PLACES_BEFORE = re.compile(
    rf"(?P<places>{PLACES})[,.]? \(?(?:of|in|from) (?:(?:the|our|his|her|their) (?:\w+ ){{0,2}}(?:paper|book|work) )?"
    rf"{_AUTHORS}{_REF}\(?\Z"
)
_MAY_HOLD_PLACES = re.compile(rf"(?:[\d){MATH}A-Z]|\d.)[,.]? \(?(?:of|in|from) ")
# "By [4], Theorem 3 holds" names the paper's own theorem, so the places must end their phrase.
_PLACES_AFTER = re.compile(
    rf"(?:,? | ?\((?:see )?|, see | as |,? (?:their|its) )(?P<places>{PLACES})(?: there(?:in)?\b|(?= ?(?:[).;:,]|$)))"
)
# No place ends in a word, as "references therein" does.
_THERE = re.compile(r"(?<![a-z]{3}) (?:therein|there(?= ?[).,;])|(?:of|in) that (?:paper|work|book))")
_CUES: dict[Stance, str] = {
    "contrasts": r"(?:compar(?:e|ed|ison)|in contrast|contrary|unlike|differs?|different (?:from|to|than)|as opposed"
    r"|instead of|rather than|confused|disagrees?|contradicts?)(?=(?: \S+){0,9}$)(?!.* by )",
    "alludes": r"cf|see also|also see|similar(?:ly)?|analog\w*|akin|resembl\w+|reminiscent|reviews?|surveys?|for other",
    "uses": r"by|from|us(?:e[sd]?|ing)|appl(?:y|ies|ied|ying)|due to|thanks to|follow(?:s|ing)?|according to|recall\w*"
    r"|in view of|as in|consequence|(?:show|prov|deriv|obtain|introduc|defin|establish|comput|calculat|propos|stat)\w*"
    r"|given|found|known|results?|exactly|precisely|same|version|taken|adopt\w*|reads?",
}
_STANCE = re.compile("|".join(rf"\b(?P<{stance}>{words})\b" for stance, words in _CUES.items()), re.IGNORECASE)
_CLAUSE_START = re.compile(r".*(?:[;:]|\((?=[^)]*$))", re.DOTALL)
_LOOK_BEHIND = 110  # characters
_CUE_REACH = 60


class Cited(Struct, frozen=True):
    """A run of citations, such as "Theorem 3 of [4]" or "[5], [6]"."""

    start: int
    end: int
    stance: Stance
    works: tuple[tuple[str, str | None], ...]  # each key, once for each place in it that is named
    pinpointed: bool  # whether one of those places is a statement or an equation


def cited_in(sentence: Sentence) -> Iterator[Cited]:
    text, citations = sentence.text, iter(sentence.citations)
    reached = 0
    for run in _RUN.finditer(text):
        own = [next(citations) for _ in range(run.group().count(CITATION))]
        start, end = run.span()
        works = [work for citation in own for work in works_in(citation)]
        window = max(reached, start - _LOOK_BEHIND)
        if before := _MAY_HOLD_PLACES.search(text, window, start) and _PLACES_BEFORE.search(text, window, start):
            start = before.start()
            works += [(key, place) for key in own[0].keys[:1] for place in _places(sentence, before)]
        elif after := _PLACES_AFTER.match(text, end):
            end = after.end()
            works += [(key, place) for key in own[-1].keys[-1:] for place in _places(sentence, after)]
        elif there := _THERE.search(text, end) and _places_there().match(text, end):
            works += [(key, place) for key in own[-1].keys[-1:] for place in _places(sentence, there)]
        located = {key for key, place in works if place}
        works = [(key, place) for key, place in works if place or key not in located]
        if works:
            pinpointed = any(place and pinpoints(place) for _, place in works)
            yield Cited(start, end, _stance(text, start, own), tuple(works), pinpointed)
        reached = end


@cache
def _places_there() -> re.Pattern[str]:
    """It is slow to compile, and few papers need it."""
    return re.compile(rf"[^{CITATION}]{{0,120}}?(?P<places>{PLACES}){_THERE.pattern}")


def works_in(citation: Citation, note: str = "") -> list[tuple[str, str | None]]:
    """Each key with each place named in it. A note is printed after the last key, and is about that one."""
    named = places(citation.locator or note)
    last = [(key, place) for key in citation.keys[-1:] for place in named]
    return [*((key, None) for key in citation.keys[: -1 if named else None]), *last]


def _places(sentence: Sentence, found: re.Match[str]) -> list[str]:
    """The places in a match, where a number may be set as a formula."""
    maths = iter(sentence.maths[sentence.text.count(MATH, 0, found.start("places")) :])
    return places(re.sub(MATH, lambda _: _number_in(next(maths)), found["places"]))


def _number_in(formula: str) -> str:
    return formula if re.fullmatch(r"[(A-Z.]*\d[\d.)]*", formula) else "?"


def _stance(text: str, start: int, citations: list[Citation]) -> Stance:
    """How the clause before a citation, or a note such as "cf." inside it, speaks of the work."""
    before = text[max(0, start - _CUE_REACH) : start]
    if boundary := _CLAUSE_START.match(before):
        before = before[boundary.end() :]
    cues = {cue.lastgroup for cue in _STANCE.finditer(f"{before.rstrip()} {citations[0].text}")}
    return next((stance for stance in _CUES if stance in cues), "mentions")
