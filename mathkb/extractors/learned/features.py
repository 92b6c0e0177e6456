"""The numbers that describe a candidate pair of equations."""

import re
from collections import Counter
from functools import lru_cache
from itertools import chain

import numpy as np

from mathkb.extractors.learned.algebra import FAR, algebra_features, first_holders
from mathkb.extractors.learned.context import HELD, SUBJECT, EquationContext
from mathkb.extractors.learned.sets import Sets, look_up
from mathkb.extractors.learned.wording import Matrix
from mathkb.model import CITATION, MATH, REFERENCE

_UNCITED: tuple[float, ...] = (FAR, FAR, FAR, 0, -9, -9, FAR, -9, -9)
_EQUALS = frozenset({"=", r"\approx", r"\simeq", r"\sim", r"\propto"})
_DEFINES = frozenset({r"\equiv", ":=", "=:", r"\triangleq"})
_NAME_LENGTH = 9  # words at the end of a lead-in
_NO_TOPIC = re.compile(
    ".{1,3}|above|becomes|defined|equations?|expressed|following|follows|from|function|given|have|obtain|reads"
    "|respectively|takes|terms|that|their|then|there|therefore|these|this|those|using|where|which|with|write|written"
)


def pair_features(context: EquationContext, display_roles: Matrix, citing_roles: Matrix) -> Matrix:
    """One row for each of `context.pairs`. The roles are what the wording models make of displays and references."""
    earlier, later, runs = context.earlier, context.later, context.runs
    own = np.hstack([equation_features(context), display_roles])
    kinds = context.symbols, context.letters, context.tokens, context.phrases
    likeness = np.hstack([sets.overlap(earlier, later) for sets in kinds], dtype=np.float32)
    shares, overall = likeness[:, 1::2], likeness[:, 3::4]
    columns = [
        _distances(context, earlier, later),
        _citations(context, citing_roles.tolist()),
        algebra_features(context),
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
                min(lead.sentence - context.equations[passage.run - 1].sentence, FAR) if passage.run else FAR,
                len(formula.tokens),
                len(part.symbols),
                len(part.left_symbols),
                len(formula.clauses),
                len(relations),
                not _EQUALS.isdisjoint(relations),
                not _DEFINES.isdisjoint(relations),
                formula.defines is not None,
                not part.subjects.isdisjoint(context.lead_symbols[at]),
            )
        )
    symbols = context.symbols
    introduced = (symbols.flags & SUBJECT > 0) & (first_holders(symbols)[symbols.items] == symbols.owners)
    sources = [
        context.symbol_sources.totals / np.maximum(symbols.count(symbols.flags & HELD > 0), 1),
        context.phrase_sources.totals / np.maximum(context.phrases.count(context.phrases.flags > 0), 1),
        context.definers.totals,
        symbols.count(introduced),
    ]
    return np.column_stack([np.array(rows, dtype=np.float32), *sources]).astype(np.float32)


def _distances(context: EquationContext, earlier: np.ndarray, later: np.ndarray) -> Matrix:
    runs = context.runs
    places = np.array(
        [
            range(len(runs)),
            context.numbered_before[:-1],
            np.unique(runs, return_inverse=True)[1],
            [equation.sentence for equation in context.equations],
            context.paragraphs,
            [context.article.paragraphs[paragraph].section or 0 for paragraph in context.paragraphs],
            np.arange(len(runs)) - runs,
            np.bincount(runs)[runs],
        ],
        dtype=np.float32,
    ).T
    distances: Matrix = np.minimum(places[later] - places[earlier], FAR)
    return distances


def _best_of(groups: np.ndarray, values: Matrix) -> Matrix:
    """For each row, the highest values in its group."""
    order = np.argsort(groups, kind="stable")
    opens_group = np.diff(groups[order], prepend=-1) > 0
    best = np.empty_like(values)
    best[order] = np.maximum.reduceat(values[order], np.flatnonzero(opens_group))[np.cumsum(opens_group) - 1]
    return best


def _naming(context: EquationContext) -> Matrix:
    """Whether the words that introduce one of the pair, such as "the Hamiltonian", recur around the other."""
    passages, earlier, later = context.passages, context.earlier, context.later
    names = [_topics(passage.lead.words[-_NAME_LENGTH:]) for passage in passages]
    leads = [_topics(passage.lead.words + passage.before.words) for passage in passages]
    follows = [_topics(passage.follow.words) for passage in passages]
    overlap, lead, follow = Sets.of(names + leads + follows).overlap, len(passages), 2 * len(passages)
    columns = [
        overlap(earlier, later)[:, ::3],
        overlap(earlier, lead + later)[:, :2],
        overlap(follow + earlier, lead + later)[:, ::3],
        overlap(lead + earlier, later)[:, ::2],
        overlap(earlier, follow + later)[:, :1],
    ]
    return np.hstack(columns, dtype=np.float32)


@lru_cache(maxsize=8)  # the displays of a run share their lead-in
def _topics(words: tuple[str, ...]) -> list[str]:
    return list(filter(None, map(_topic, words)))


@lru_cache(maxsize=1 << 15)
def _topic(word: str) -> str:
    return "" if _NO_TOPIC.fullmatch(word) else word[:7]


def _citations(context: EquationContext, roles: list[list[float]]) -> Matrix:
    """How the prose around each of the pair cites the other, and whether one sentence cites both."""
    rows = np.zeros((len(context.keys), 2 * len(_UNCITED) + 2), dtype=np.float32)
    rows[:, :-2] = _UNCITED * 2
    around = [(position, cited) for position, near in enumerate(context.citings_near) for cited in near]
    if around:
        at = np.searchsorted(context.keys, [context.key(*pair) for pair in around])
        first_column = np.array([len(_UNCITED) * (position < cited) for position, cited in around])
        values = [_cited_around(context, *pair, roles) for pair in around]
        rows[at[:, None], first_column[:, None] + np.arange(len(_UNCITED))] = values
    size = len(context.equations)
    together = {
        one * size + other
        for first, second in context.cited_together()
        for one in first.cited[:4]
        for other in second.cited[:4]
    }
    keys, ones = np.array(sorted(together), dtype=np.intp), np.ones(len(together))
    rows[:, -2] = look_up(keys, ones, context.earlier * size + context.later)
    rows[:, -1] = look_up(keys, ones, context.keys)
    return rows


def _cited_around(context: EquationContext, position: int, cited: int, roles: list[list[float]]) -> tuple[float, ...]:
    passage = context.passages[position]
    ahead, behind = _UNCITED[:6], _UNCITED[6:]
    for index in reversed(context.citings_near[position][cited]):
        citing = context.citings[index]
        if citing.next_display > position:
            displays_between = citing.next_display - position - 1
            behind = (citing.sentence - passage.follow.sentence + 3 * displays_between, *roles[index])
        else:
            ahead = (
                min(passage.lead.sentence - citing.sentence, FAR),
                max(passage.run - citing.next_display, 0),
                context.numbered_before[position] - context.numbered_before[citing.next_display],
                len(citing.cited),
                *roles[index],
            )
            break
    return ahead + behind
