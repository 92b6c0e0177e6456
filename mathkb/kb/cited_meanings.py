"""A symbol that its paper does not name takes its meaning from the cited equation that its own is taken from.

This is worked out when a paper is read, so it follows every change to either paper, in any order.
"""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from mathkb.model import Identifier
from mathkb.model.paper import Claim, Paper
from mathkb.model.results import EQUATION, Result
from mathkb.support.batches import grouped

_CHOSEN = 1.0  # the score of a link that a person made


def cited_equations(paper: Paper) -> list[tuple[Result, Claim]]:
    """The equations of other papers that this one's are taken from, where a symbol has a meaning to gain."""
    return [
        (far, claim)
        for far, claim in paper.crossings
        if far.type == EQUATION and claim.result_article == paper.id
        if any(_is_open(paper, meaning) for meaning in paper.symbols_of(paper.by_anchor[claim.result]))
    ]


def equation_id(equation: Result) -> str:
    return f"{equation.article}#{equation.anchor}"


def with_cited_meanings(paper: Paper, named: Mapping[str, Sequence[Identifier]]) -> Paper:
    """`named` has the named symbols of each cited equation, by its id. Of several offers, the surest is taken."""
    offers = []
    for far, claim in cited_equations(paper):
        equation, theirs = paper.by_anchor[claim.result], {one.symbol: one for one in named.get(equation_id(far), ())}
        counterparts = _counterparts(equation.latex, far.latex) if theirs else {}
        for own in paper.symbols_of(equation):
            lent = theirs.get(counterparts.get(own.symbol, ""))
            if lent and _is_open(paper, own) and (own.name is None or _corrects(lent, own)):
                offers.append((own, _borrowed(own, lent, far, claim.score)))
    best = {own: max(found, key=lambda one: (one.score, one.evidence)) for own, found in grouped(offers).items()}
    return replace(paper, identifiers=tuple(best.get(one, one) for one in paper.identifiers)) if best else paper


def _is_open(paper: Paper, meaning: Identifier) -> bool:
    """Whether neither the paper nor a person has said what a symbol means."""
    if (meaning.name and not _is_guess(meaning)) or (meaning.link and meaning.link.score == _CHOSEN):
        return False
    places = (given.places(paper.by_key).values() for given in paper.corrections if given.symbol == meaning.symbol)
    return all(set(anchors).isdisjoint(meaning.equations) for anchors in places)


def _is_guess(meaning: Identifier) -> bool:
    return meaning.sentence is None and meaning.evidence.startswith("by convention")


def _corrects(lent: Identifier, guess: Identifier) -> bool:
    return not _is_guess(lent) and lent.name != guess.name


def _counterparts(own: str, cited: str) -> dict[str, str]:
    """Each symbol → the one in its place if the formula is the same, whatever its letters; else the same symbol."""
    from mathkb.formula import fingerprint, parse
    from mathkb.formula.structure import normal_forms

    same = {symbol: symbol for symbol in map(str, parse(own).symbols)}
    if fingerprint(own) != fingerprint(cited):
        return same
    ours, theirs = (
        grouped((role, str(symbol)) for _, roles in normal_forms(tex) for symbol, role in roles.items())
        for tex in (own, cited)
    )
    for role, symbols in ours.items():
        # Symbols may share a role, as the factors of a product do. Those that keep their letter are set aside first.
        renamed, others = set(symbols) - set(theirs.get(role, ())), set(theirs.get(role, ())) - set(symbols)
        same |= dict.fromkeys(renamed, min(others) if len(renamed) == len(others) == 1 else "")
    return same


def _borrowed(own: Identifier, lent: Identifier, far: Result, score: float) -> Identifier:
    evidence = f"from the cited paper, as ${lent.symbol}$ in {far.article} {far.name}: {lent.evidence}"
    sure = min(score, 0.99)
    link = lent.link and replace(lent.link, score=round(lent.link.score * sure, 3), evidence=evidence)
    return replace(own, name=lent.name, score=round(lent.score * sure, 3), evidence=evidence, link=link, type=lent.type)
