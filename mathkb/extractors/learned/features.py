"""The numbers that describe a candidate pair of equations."""

import re
from collections import Counter
from itertools import chain

import numpy as np

from mathkb.extractors.learned.context import EquationContext
from mathkb.extractors.learned.parts import Overlap
from mathkb.extractors.learned.wording import Matrix
from mathkb.model import CITATION, MATH, REFERENCE

_FAR = 30  # distances are cut off here, and an absent thing is this far away
_UNCITED: tuple[float, ...] = (_FAR, _FAR, _FAR, 0, -9, -9, _FAR, -9, -9)
_EQUALS = frozenset({"=", r"\approx", r"\simeq", r"\sim", r"\propto"})
_DEFINES = frozenset({r"\equiv", ":=", "=:", r"\triangleq"})
_NAME_LENGTH = 9  # words at the end of a lead-in
_NO_TOPIC = re.compile(
    ".{1,3}|above|becomes|defined|equations?|expressed|following|follows|from|function|given|have|obtain|reads"
    "|respectively|takes|terms|that|their|then|there|therefore|these|this|those|using|where|which|with|write|written"
)


def pair_features(context: EquationContext, display_roles: Matrix, citing_roles: Matrix) -> Matrix:
    """One row for each of `context.pairs`. The roles are what the wording models make of displays and references."""
    earlier, later = np.array(context.pairs).T
    own = np.hstack([equation_features(context), display_roles])
    likeness = _likeness(context)
    runs = np.array([passage.run for passage in context.passages])
    shares, overall = likeness[:, 1::2], likeness[:, 3::4]
    columns = [
        _distances(context, earlier, later),
        _citations(context, citing_roles.tolist()),
        _algebra(context),
        likeness,
        shares - _best_of(later, shares),
        overall - _best_of(earlier, overall),
        overall - _best_of(later * len(runs) + runs[earlier], overall),
        overall - _best_of(earlier * len(runs) + runs[later], overall),
        _naming(context),
        own[earlier],
        own[later],
        display_roles[earlier + 1],
    ]
    return np.hstack(columns, dtype=np.float32)


def equation_features(context: EquationContext) -> Matrix:
    article = context.article
    times_cited = Counter(chain.from_iterable(citing.cited for citing in context.citings))
    rows = []
    for at, (equation, passage) in enumerate(zip(context.equations, context.passages, strict=True)):
        formula, part, lead = context.formulas[at], context.parts[at], passage.lead
        relations = formula.clauses[0].relations
        kind = article.paragraphs[context.paragraphs[at]].kind
        opens_paragraph = article.sentences[lead.sentence].paragraph != article.sentences[lead.sentence - 1].paragraph
        rows.append(
            (
                equation.number is not None,
                equation.continues,
                kind == "theorem",
                kind == "proof",
                at - passage.run,
                passage.run + context.run_lengths[passage.run] - 1 - at,
                times_cited[at],
                len(lead.words),
                lead.words.count(REFERENCE),
                lead.words.count(MATH),
                CITATION in lead.words,
                opens_paragraph and not lead.start,
                passage.after_stop,
                min(lead.sentence - context.equations[passage.run - 1].sentence, _FAR) if passage.run else _FAR,
                len(formula.tokens),
                len(part.symbols),
                len(part.left_symbols),
                len(formula.clauses),
                len(relations),
                not _EQUALS.isdisjoint(relations),
                not _DEFINES.isdisjoint(relations),
                formula.defines is not None,
                not part.subjects.isdisjoint(context.lead_symbols[at]),
                context.symbol_sources[at].total() / (len(part.symbols) or 1),
                context.phrase_sources[at].total() / (len(part.phrases) or 1),
                context.definers[at].total(),
                sum(context.first_holders[symbol] == at for symbol in part.subjects),
            )
        )
    return np.array(rows, dtype=np.float32)


def _distances(context: EquationContext, earlier: np.ndarray, later: np.ndarray) -> Matrix:
    runs = [passage.run for passage in context.passages]
    places = np.array(
        [
            range(len(runs)),
            context.numbered_before[:-1],
            np.unique(runs, return_inverse=True)[1],
            [equation.sentence for equation in context.equations],
            context.paragraphs,
            [context.article.paragraphs[paragraph].section or 0 for paragraph in context.paragraphs],
            np.arange(len(runs)) - runs,
            [context.run_lengths[run] for run in runs],
        ],
        dtype=np.float32,
    ).T
    distances: Matrix = np.minimum(places[later] - places[earlier], _FAR)
    return distances


def _best_of(groups: np.ndarray, values: Matrix) -> Matrix:
    """For each row, the highest values in its group."""
    _, group = np.unique(groups, return_inverse=True)
    best = np.zeros((group.max() + 1, values.shape[1]), dtype=np.float32)
    np.maximum.at(best, group, values)
    return best.take(group, axis=0)


def _likeness(context: EquationContext) -> Matrix:
    symbols = Overlap([part.symbols for part in context.parts])
    letters = Overlap([part.letters for part in context.parts])
    tokens = Overlap([part.tokens for part in context.parts])
    phrases = Overlap([part.phrases for part in context.parts])
    rows = [
        symbols.between(*pair) + letters.between(*pair) + tokens.between(*pair) + phrases.between(*pair)
        for pair in context.pairs
    ]
    return np.array(rows, dtype=np.float32)


def _naming(context: EquationContext) -> Matrix:
    """Whether the words that introduce one of the pair, such as "the Hamiltonian", recur around the other."""
    passages = context.passages
    names = [_topics(passage.lead.words[-_NAME_LENGTH:]) for passage in passages]
    leads = [_topics(passage.lead.words + passage.before.words) for passage in passages]
    follows = [_topics(passage.follow.words) for passage in passages]
    between, lead, follow = Overlap(names + leads + follows).between, len(passages), 2 * len(passages)
    rows = [
        (
            *between(earlier, later)[::3],
            *between(earlier, lead + later)[:2],
            *between(follow + earlier, lead + later)[::3],
            *between(lead + earlier, later)[::2],
            between(earlier, follow + later)[0],
        )
        for earlier, later in context.pairs
    ]
    return np.array(rows, dtype=np.float32)


def _topics(words: tuple[str, ...]) -> frozenset[str]:
    return frozenset(word[:7] for word in words if not _NO_TOPIC.fullmatch(word))


def _algebra(context: EquationContext) -> Matrix:
    """Whether one of the pair gives what the other uses."""
    rows = []
    for earlier, later in context.pairs:
        one, other, previous = context.parts[earlier], context.parts[later], context.parts[later - 1]
        named = context.lead_symbols[later]
        sources, holders = context.symbol_sources[later], context.holders.__getitem__
        shared = one.symbols & other.symbols
        introduced = {symbol for symbol in shared if context.first_holders[symbol] == earlier}
        rows.append(
            (
                len(one.subjects & other.right_symbols),
                len(other.subjects & one.right_symbols),
                len(one.subjects & other.subjects),
                len(one.defined & other.right_symbols),
                len(other.defined & one.symbols),
                min(map(holders, shared), default=_FAR),
                min(map(holders, shared & one.subjects), default=_FAR),
                min(map(holders, shared & other.subjects), default=_FAR),
                len(introduced),
                len(introduced & other.subjects),
                len(one.symbols) - len(shared),
                len(other.symbols) - len(shared),
                len(other.symbols - shared - named),
                len(other.text) / (len(one.text) or 1),
                not one.subject_letters.isdisjoint(other.letters),
                not other.subject_letters.isdisjoint(one.letters),
                not one.subject_letters.isdisjoint(other.subject_letters),
                one.left == other.left != "",
                len(one.left) if one.left in other.text else 0,
                len(other.left) if other.left in one.text else 0,
                len(one.right) if one.right in other.text else 0,
                len(other.right) if other.right in one.text else 0,
                len(one.left_symbols & other.symbols) / (len(one.left_symbols) or 1),
                len(other.left_symbols & one.symbols) / (len(other.left_symbols) or 1),
                len(one.right_symbols & other.symbols) / (len(one.right_symbols) or 1),
                len(one.right_symbols & other.right_symbols) / (len(one.right_symbols | other.right_symbols) or 1),
                not (one.subjects & previous.right_symbols) <= other.symbols,  # it was substituted away
                not one.subjects.isdisjoint(named),
                len(one.symbols & named) / (len(named) or 1),
                context.definers[later].get(earlier, 0),
                sources.get(earlier, 0),
                sources.get(earlier, 0) / (len(other.symbols) or 1),
                context.phrase_sources[later].get(earlier, 0) / (len(other.phrases) or 1),
                earlier in context.claims[later],
                bool(context.claims[later]) and context.claims[later + 1 : later + 2] != [context.claims[later]],
            )
        )
    return np.array(rows, dtype=np.float32)


def _citations(context: EquationContext, roles: list[list[float]]) -> Matrix:
    """How the prose around each of the pair cites the other, and whether one sentence cites both."""
    together = {
        (one, other)
        for first, second in context.cited_together()
        for one in first.cited[:4]
        for other in second.cited[:4]
    }
    rows = [
        (
            *_cited_around(context, later, earlier, roles),
            *_cited_around(context, earlier, later, roles),
            (earlier, later) in together,
            (later, earlier) in together,
        )
        for earlier, later in context.pairs
    ]
    return np.array(rows, dtype=np.float32)


def _cited_around(context: EquationContext, position: int, cited: int, roles: list[list[float]]) -> tuple[float, ...]:
    indexes = context.citings_near[position].get(cited)
    if not indexes:
        return _UNCITED
    passage = context.passages[position]
    ahead, behind = _UNCITED[:6], _UNCITED[6:]
    for index in reversed(indexes):
        citing = context.citings[index]
        if citing.next_display > position:
            displays_between = citing.next_display - position - 1
            behind = (citing.sentence - passage.follow.sentence + 3 * displays_between, *roles[index])
        else:
            ahead = (
                min(passage.lead.sentence - citing.sentence, _FAR),
                max(passage.run - citing.next_display, 0),
                context.numbered_before[position] - context.numbered_before[citing.next_display],
                len(citing.cited),
                *roles[index],
            )
            break
    return ahead + behind
