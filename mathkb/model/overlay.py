"""Lays gold labels and corrections over an analysis, which gives the paper that the graph is to hold."""

from collections.abc import Iterable, Iterator, Sequence

from mathkb.model.analysis import Analysis, Derivation
from mathkb.model.assertions import Assertion
from mathkb.model.corrected_links import with_link
from mathkb.model.cycles import drop_cycles
from mathkb.model.entry import StoredArticle
from mathkb.model.paper import Claim, Paper
from mathkb.model.ranking import rank_equations
from mathkb.model.results import as_result

Fitted = tuple[Assertion, dict[str, str]]  # an assertion, and where its pins are now
Pair = tuple[str, str]

_DEPENDENCY_SOURCE = "default"  # dependencies are found one way, whichever extractor finds the derivations


def believed(stored: StoredArticle) -> Paper:
    entry, analysis, article = stored.entry, stored.entry.analysis, stored.entry.article
    items = article.results if stored.assertions else ()
    by_key = {item.key: as_result(article, item) for item in items}
    fitted = [(given, given.places(by_key)) for given in stored.assertions]
    linked, unfit = _with_links(analysis, fitted)
    equations = {equation.anchor for equation in article.equations}
    verdicts = {_pair(claim): claim for given, now in fitted if given.kind != "gold" for claim in _asserted(given, now)}
    of_equations = {pair: claim for pair, claim in verdicts.items() if equations.issuperset(pair)}
    of_statements = {pair: claim for pair, claim in verdicts.items() if pair not in of_equations}
    derivations = _derivations(analysis, fitted, of_equations)
    predictions = entry.earlier | {analysis.extractor: analysis.derivations}
    claims = [claim for source, edges in predictions.items() for claim in _predicted(source, edges)]
    claims += (claim for given, now in fitted if given.kind == "gold" for claim in _asserted(given, now))
    speakers = (given.source for given in stored.assertions if given.kind in ("gold", "accepted", "rejected"))
    set_aside = (f"{given.describe(by_key)} is kept, but no longer fits this version whole" for given in unfit)
    return Paper(
        article,
        key_equation=_key_equation(analysis, fitted, derivations),
        derivations=derivations,
        dependencies=_settle(_DEPENDENCY_SOURCE, analysis.dependencies, of_statements, derivations),
        claims=[*claims, *of_equations.values()],
        sources=list(dict.fromkeys([analysis.extractor, *entry.earlier, *speakers])),
        identifiers=linked.identifiers,
        formula_links=linked.formula_links,
        statement_links=linked.statement_links,
        mentions=linked.mentions,
        inline_premises=analysis.inline_premises,
        terms=analysis.terms,
        warnings=[*set_aside, *article.warnings, *analysis.warnings],
        assertions=stored.assertions,
        unfit=[given.id for given in unfit],
    )


def _with_links(analysis: Analysis, fitted: Sequence[Fitted]) -> tuple[Analysis, list[Assertion]]:
    """The analysis with the chosen links, and the assertions that speak of something that is gone."""
    unfit = []
    for given, now in fitted:
        fits = len(now) == sum(pin.key is not None for pin in given.pins)
        if given.kind in ("linked", "unlinked"):
            corrected = with_link(analysis, given, now)
            analysis, fits = corrected or analysis, corrected is not None
        if not fits:
            unfit.append(given)
    return analysis, unfit


def _derivations(analysis: Analysis, fitted: Sequence[Fitted], verdicts: dict[Pair, Claim]) -> list[Claim]:
    """Corrections beat gold sets, a later gold set an earlier one, and any of them a prediction."""
    settled: dict[Pair, Claim] = {}
    predicted = list(analysis.derivations)
    for given, now in fitted:
        if given.kind == "gold":
            is_labelled = given.speaks_of(now)
            settled = {pair: claim for pair, claim in settled.items() if not is_labelled(pair)}
            settled |= {_pair(claim): claim for claim in _asserted(given, now)}
            predicted = [edge for edge in predicted if not is_labelled(_pair(edge))]
    return _settle(analysis.extractor, predicted, settled | verdicts)


def _settle(
    source: str, predicted: Iterable[Derivation], settled: dict[Pair, Claim], beside: Sequence[Claim] = ()
) -> list[Claim]:
    """The settled edges that were not rejected, and the other predictions as far as they close no cycle."""
    standing = [claim for claim in settled.values() if claim.kind != "rejected"]
    unsettled = [edge for edge in predicted if _pair(edge) not in settled]
    return [*standing, *_predicted(source, unsettled and drop_cycles(unsettled, map(_pair, (*standing, *beside))))]


def _key_equation(analysis: Analysis, fitted: Sequence[Fitted], derivations: Sequence[Claim]) -> str | None:
    if all(given.kind != "gold" for given, _ in fitted):
        return analysis.key_equation
    stated = [now[given.key_equation] for given, now in reversed(fitted) if given.key_equation in now]
    edges = (Derivation(claim.premise, claim.result, claim.score, claim.evidence) for claim in derivations)
    return next(iter(stated or rank_equations(analysis.article.equations, edges)), None)


def _pair(edge: Claim | Derivation) -> Pair:
    return edge.premise, edge.result


def _predicted(source: str, edges: Iterable[Derivation]) -> Iterator[Claim]:
    return (Claim(edge.premise, edge.result, "predicted", source, edge.score, edge.evidence) for edge in edges)


def _asserted(given: Assertion, now: dict[str, str]) -> Iterator[Claim]:
    for premise, result in dict.fromkeys(given.edges):
        if premise in now and result in now:
            yield Claim(now[premise], now[result], given.kind, given.source, 1.0, given.evidence)
