"""Finds the premises that a text names outright: "using (3) and (5) in (2), we obtain"."""

import re
from collections.abc import Iterator

from mathkb.extractors.learned.context import EquationContext
from mathkb.model import CITATION, MATH, REFERENCE

_VERBS = (
    r"using|use|employing|substitut\w+|insert\w*|plug\w*|combin\w+|apply\w*|from|by|virtue|view|help|according|thanks|owing"
    r"|putting|adding|subtracting|summing|solving|integrating|differentiating|account"
)
_FILLER = (
    rf"eqs?|eqns?|equations?|and|the|of|to|in|into|with|together|now|then|also|both|relations?|expressions?|results?"
    rf"|formulas?|definitions?|identity|identities|conditions?|estimates?|inequality|expansions?|{REFERENCE}|{MATH}|{CITATION}"
)
_USES = re.compile(rf"(?:^| )(?:{_VERBS})(?: (?:{_FILLER}))*$")
_ONLY_NAMES = re.compile(r"\b(?:defined|given|described|denoted|shown|differs?|different|replaced) (?:by|from)")
_DENIALS = frozenset({"not", "no", "cannot", "without", "instead", "rather"})
_OBTAINS = re.compile(r"\b(?:obtain|get|find|give|yield|lead|arrive|result|become|have|follow)")
_LONGEST_LEAD = 12  # words, of a sentence such as "Doing so, we obtain" that only carries on the one before
_MOST_CITED = 6


def outright_premises(context: EquationContext) -> Iterator[tuple[int, int]]:
    """The position of each such premise, and of the first display after the words that name it."""
    for citing in context.citings:
        result = citing.next_display
        if result >= len(context.passages) or len(citing.cited) > _MOST_CITED:
            continue
        lead = context.passages[result].own_lead
        carries_on = (
            lead.sentence == citing.sentence + 1
            and len(lead.words) <= _LONGEST_LEAD
            and REFERENCE not in lead.words
            and _OBTAINS.search(" ".join(lead.words))
        )
        before = " ".join(citing.left[-16:])
        use = _USES.search(before) if lead.sentence == citing.sentence or carries_on else None
        if use and not _ONLY_NAMES.search(before, max(0, use.start() - 12)) and _DENIALS.isdisjoint(citing.left[-8:]):
            yield from ((premise, result) for premise in citing.cited if premise < result)
