"""Whether two equations with one fingerprint are the same formula to a reader.

The less a formula's structure says, the more of its letters and meanings the two must share. Each equation's side of
that is worked out once, as `Traits`, so that a query only has to count what two of them have in common.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import exp
from zlib import crc32

from mathkb.formula import parse
from mathkb.formula.information import information
from mathkb.formula.notation import letter
from mathkb.formula.structure import normal_forms
from mathkb.model import Analysis, Identifier
from mathkb.model.entry import Traits
from mathkb.support.wording import plural

# The weights of a logistic fit to model-labelled pairs, in marks.
_NEEDS, _PER_POINT, _PER_SYMBOL, _MOST_SYMBOLS = 2.9, 0.7, 0.22, 6
_SLOPE, _OFFSET = 1.5, 0.5
_NEEDS_NOTHING = -2.0
_LEAST_INFORMATION = 0.45
_LETTER, _SYMBOL, _MEANING, _STATED, _ALL_MEANINGS, _LAW = "lsmtaq"
_VAGUE = frozenset(
    {"constant", "coefficient", "factor", "parameter", "number", "function", "field", "vector", "tensor"}
)


def formula_traits(analysis: Analysis) -> Iterator[Traits | None]:
    """For each equation; None for one that says too little to be joined to any other."""
    named: dict[str, dict[str, Identifier]] = defaultdict(dict)
    for identifier in analysis.identifiers:
        for anchor in identifier.equations if identifier.name else ():
            named[anchor][identifier.symbol] = identifier
    laws = {found.equation: found.link.qid for found in reversed(analysis.formula_links) if found.role == "law"}
    return (traits(e.latex, named[e.anchor], laws.get(e.anchor)) for e in analysis.article.equations)


def traits(latex: str, named: Mapping[str, Identifier] = {}, law: str | None = None) -> Traits | None:
    if not latex or "[diagram]" in latex:
        return None
    forms = normal_forms(latex)
    roles = {(role, symbol) for _, names in forms for symbol, role in names.items()}
    # A bare expression is often the torn-off end of a formula.
    says = information(latex) / (1 if any(stated.relation for stated, _ in forms) else 2)
    if not roles or says < _LEAST_INFORMATION:
        return None
    needs = round(_NEEDS - _PER_POINT * says + _PER_SYMBOL * min(len(parse(latex).symbols), _MOST_SYMBOLS), 2)
    if needs <= _NEEDS_NOTHING:
        return Traits(needs)
    marks = {_mark(_LAW, law, copy) for copy in "12"} if law else set()
    offsets = set()
    for role, symbol in roles:
        marks.add(_mark(_LETTER, role, letter(symbol)))
        if "_" in symbol or "^" in symbol:
            marks.add(_mark(_SYMBOL, role, symbol))
        if identifier := named.get(symbol):
            # A meaning may stand in for a letter, but adds nothing to it: it may have been guessed from that letter.
            meaning = _meaning(identifier)
            marks.add(_mark(_MEANING, role, meaning))
            offsets.add(_mark(_MEANING, role, meaning, letter(symbol)))
            if identifier.link and identifier.sentence is not None:
                # Where both papers say what it means, they lose a mark unless they agree.
                marks.add(_mark(_STATED, role, meaning))
                offsets.add(_mark(_STATED, role))
    if len(roles) > 2 and all(symbol in named for _, symbol in roles):
        marks.add(_mark(_ALL_MEANINGS, *sorted(role + _meaning(named[symbol]) for role, symbol in roles)))
    return Traits(needs, tuple(sorted(marks)), tuple(sorted(offsets)))


def twin_score(one: Traits, other: Traits) -> float | None:
    """How surely two equations with one fingerprint are the same formula, or None if that is not believable."""
    shared = len(set(one.marks) & set(other.marks)) - len(set(one.offsets) & set(other.offsets))
    margin = shared - max(one.needs, other.needs)
    return min(0.99, round(1 / (1 + exp(-_SLOPE * margin - _OFFSET)), 2)) if margin >= 0 else None


def twin_places(every: Sequence[Traits], chosen: Iterable[int]) -> Iterator[list[int]]:
    """For each chosen place, the places of the traits that have a `twin_score` with its own. Much quicker than that."""
    bits: dict[str, int] = {}

    def mask(marks: tuple[str, ...]) -> int:
        return sum({bits.setdefault(mark, 1 << len(bits)) for mark in marks})

    masks = [(at, mask(one.marks), mask(one.offsets), one.needs) for at, one in enumerate(every)]
    for _, own_marks, own_offsets, own_needs in map(masks.__getitem__, chosen):
        yield [
            at
            for at, marks, offsets, needs in masks
            if (shared := (own_marks & marks).bit_count()) >= own_needs
            and own_needs <= shared - (own_offsets & offsets).bit_count() >= needs
        ]


def twin_evidence(one: Traits, other: Traits) -> str:
    shared = Counter(mark[0] for mark in set(one.marks) & set(other.marks))
    reasons = ["the same distinctive structure" if max(one.needs, other.needs) <= 1 else "the same structure"]
    reasons += [plural(shared[_LETTER], "letter")] if shared[_LETTER] else []
    reasons += [plural(shared[_MEANING], "meaning")] if shared[_MEANING] else []
    reasons += ["the law"] if shared[_LAW] else []
    return reasons[0] + (f"; in common: {', '.join(reasons[1:])}" if reasons[1:] else "")


def _meaning(identifier: Identifier) -> str:
    """The noun that its name comes down to: "mass", of "total mass of the star"."""
    name = identifier.link.label if identifier.link else identifier.name or ""
    words = name.casefold().split(" of ")[0].split()
    return " ".join(words[-2:] if _VAGUE.intersection(words[-1:]) else words[-1:]).removesuffix("s")


def _mark(kind: str, *parts: str) -> str:
    return f"{kind}{crc32(' '.join(parts).encode(errors='replace')) & 0xFFFFF:x}"
