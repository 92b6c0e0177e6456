"""Finds the equations and statements of one version of a paper in another, by content and surroundings.

A result that could be either of two, or that may as well be a new one, is matched to none.
"""

import re
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import count, product, zip_longest
from operator import attrgetter
from typing import TypeVar

from msgspec.structs import replace

from mathkb.formula import parse
from mathkb.model import DISPLAY, Article, Equation, Statement
from mathkb.model.entry import Trace
from mathkb.support.batches import grouped
from mathkb.support.digest import digest
from mathkb.support.similarity import similarity

Item = TypeVar("Item", Equation, Statement)

_WORD = re.compile(r"[^\W\d_]+")
_LAYOUT = re.compile(r"[\s{}]+")
_LEAD_WORDS = 12
# From 0 to 100: how alike an edited formula must be, the words before it, and an edited statement.
_ALIKE = 65
_ALIKE_LEAD = 75
_ALIKE_STATEMENT = 80
_NEAR = 3
_MARGIN = 0.3  # by which the best of several equal formulas must beat the next; a neighbour in common counts 1
_MOST_EQUALS = 10_000  # pairs of equal formulas that are weighed against each other


def traces(article: Article) -> list[Trace]:
    """One for each equation, then one for each statement."""
    leads = _leads(article)
    equations = [Trace(e.key, e.latex, False, leads[e.position], e.aliases) for e in article.equations]
    statements = [Trace(s.key, article.statement_text(s), True, s.name or "", s.aliases) for s in article.statements]
    return [
        replace(trace, before=run[at - 1].key if at else "", after=run[at + 1].key if at + 1 < len(run) else "")
        for run in (equations, statements)
        for at, trace in enumerate(run)
    ]


def with_keys(article: Article, carried: Mapping[str, str] = {}, taken: Collection[str] = ()) -> Article:
    """Gives each result the key that `carried` has for its present one, or else a new key that is not taken."""
    used = set(taken)
    found = iter(traces(article))

    def keyed(item: Item) -> Item:
        trace = next(found)
        candidates = (digest(trace.text, trace.lead, str(attempt), length=8) for attempt in count())
        key = carried.get(item.key) or next(key for key in candidates if key not in used)
        used.add(key)
        return replace(item, key=key)

    equations = tuple(keyed(equation) for equation in article.equations)
    return replace(article, equations=equations, statements=tuple(keyed(item) for item in article.statements))


def match(old: Sequence[Trace], new: Sequence[Trace], gone: Sequence[Trace] = ()) -> dict[str, str]:
    """The key of each new result that was there before → its old key. What went earlier has the second choice."""
    matcher = _Matcher(new)
    for earlier in filter(None, (old, gone)):
        matcher.match(earlier)
    return matcher.found


class _Matcher:
    def __init__(self, new: Sequence[Trace]) -> None:
        self.found: dict[str, str] = {"": ""}  # the ends of the paper are each other's
        self._new = list(new)
        self._old: list[Trace] = []
        self._new_leads = Counter(trace.lead for trace in new)

    def match(self, old: Sequence[Trace]) -> None:
        self._old = list(old)
        unchanged = self._groups(lambda trace: (_content(trace), trace.lead))
        self._take(pair for olds, news in unchanged if len(olds) == len(news) for pair in zip(olds, news, strict=True))
        self._by_place(Counter(trace.lead for trace in old))
        self._take((olds[0], news[0]) for olds, news in self._groups(_content) if len(olds) == len(news) == 1)
        self._take(self._among_equals())
        self._take(self._beside_neighbours())

    def _by_place(self, old_leads: Counter[str]) -> None:
        """Edited results that kept their label, or words before them that occur nowhere else."""
        placed: list[tuple[Trace, Trace]] = []
        for place in (
            lambda trace: trace.labels[:1],
            lambda trace: old_leads[trace.lead] == self._new_leads[trace.lead] == 1 and trace.lead,
        ):
            placed += ((olds[0], news[0]) for olds, news in self._groups(place) if len(olds) == len(news) == 1)
        placed = _unrivalled((old, new) for old, new in dict.fromkeys(placed) if _may_be_edit(old, new, by_label=True))
        # The old formula may also stand elsewhere now, or the new one have stood elsewhere. That is no objection if
        # all of them kept their places, as when every index rises by one. If they only changed places, it is.
        olds, news = ({pair[side].key for pair in placed} for side in (0, 1))
        is_shuffle = Counter(_content(old) for old, _ in placed) == Counter(_content(new) for _, new in placed)
        rivals = {_content(trace) for trace in self._new if trace.key not in news}
        rivals_before = {_content(trace) for trace in self._old if trace.key not in olds}
        doubtful = {
            old.key
            for old, new in placed
            if _content(old) != _content(new)
            and (is_shuffle or _content(old) in rivals or _content(new) in rivals_before)
        }
        self._take(pair for pair in placed if pair[0].key not in doubtful)
        self._old = [trace for trace in self._old if trace.key not in doubtful]

    def _among_equals(self) -> list[tuple[Trace, Trace]]:
        """Of several equal formulas, those whose surroundings clearly fit best."""
        pairs: list[tuple[Trace, Trace]] = []
        for olds, news in self._groups(_content):
            if len(olds) * len(news) <= _MOST_EQUALS:
                fits = [(self._fit(old, new), old, new) for old in olds for new in news]
                by_old = grouped((old.key, fit) for fit, old, _ in fits)
                by_new = grouped((new.key, fit) for fit, _, new in fits)
                pairs += (
                    (old, new)
                    for fit, old, new in fits
                    if all(sum(f > fit - _MARGIN for f in found) == 1 for found in (by_old[old.key], by_new[new.key]))
                    and fit >= _MARGIN
                )
        return pairs

    def _beside_neighbours(self) -> Iterator[tuple[Trace, Trace]]:
        """Edited results that follow or precede the same result as before. Each that is found vouches for the next."""
        olds, news = ({trace.key: trace for trace in side} for side in (self._old, self._new))
        were, are = set(map(_content, self._old)), set(map(_content, self._new))
        old_beside, new_beside = (
            grouped(((side, key), trace) for trace in some for side, key in enumerate((trace.before, trace.after)))
            for some in (self._old, self._new)
        )
        known = list(self.found.items())
        for (now, was), side in ((pair, side) for pair in known for side in (0, 1)):
            for old, new in product(old_beside.get((side, was), ()), new_beside.get((side, now), ())):
                if old.key not in olds or new.key not in news or _content(old) in are or _content(new) in were:
                    continue
                rivals = [*((other, new) for other in _near(old, olds)), *((old, other) for other in _near(new, news))]
                if _may_be_edit(old, new) and all(_likeness(*pair) < _likeness(old, new) for pair in rivals):
                    del olds[old.key], news[new.key]
                    known.append((new.key, old.key))
                    yield old, new

    def _fit(self, old: Trace, new: Trace) -> float:
        words = similarity(old.lead, new.lead)
        sides = ((old.before, new.before), (old.after, new.after))
        neighbours = sum(was is not None and self.found.get(now or "") == was for was, now in sides)
        return (words / 40 if words >= _ALIKE_LEAD else 0) + 3 * bool({*old.labels} & {*new.labels}) + neighbours

    def _groups(self, by: Callable[[Trace], Hashable]) -> list[tuple[list[Trace], list[Trace]]]:
        olds, news = (grouped((by(trace), trace) for trace in side) for side in (self._old, self._new))
        return [(same, news[key]) for key, same in olds.items() if key and key in news]

    def _take(self, pairs: Iterable[tuple[Trace, Trace]]) -> bool:
        found = {new.key: old.key for old, new in pairs}
        self.found |= found
        taken = set(found.values())
        self._old = [trace for trace in self._old if trace.key not in taken]
        self._new = [trace for trace in self._new if trace.key not in found]
        return bool(found)


def _unrivalled(candidates: Iterable[tuple[Trace, Trace]]) -> list[tuple[Trace, Trace]]:
    pairs = list(candidates)
    olds, news = (Counter(pair[side].key for pair in pairs) for side in (0, 1))
    return [(old, new) for old, new in pairs if olds[old.key] == news[new.key] == 1]


def _content(trace: Trace) -> str:
    """Its text in a spelling that all formats share. A statement's begins with a space, which no formula does."""
    return " " + _LAYOUT.sub("", trace.text) if trace.is_statement else " ".join(parse(trace.text).tokens)


def _near(trace: Trace, unmatched: Mapping[str, Trace]) -> Iterator[Trace]:
    """The few unmatched results on either side of one, as far as the same words introduce them."""
    for onward in (attrgetter("before"), attrgetter("after")):
        other: Trace | None = trace
        for _ in range(_NEAR):
            if other and (other := unmatched.get(onward(other) or "")) and other.lead == trace.lead:
                yield other


def _likeness(old: Trace, new: Trace) -> float:
    """From 0 to 100: of a formula's characters, or of a statement's words."""
    if old.is_statement:
        return similarity(old.text.split(), new.text.split())
    return similarity(_content(old).replace(" ", ""), _content(new).replace(" ", ""))


def _may_be_edit(old: Trace, new: Trace, *, by_label: bool = False) -> bool:
    """Whether the new result reads as an edit of the old one, and not as another in its place."""
    same_label = by_label and not {*old.labels}.isdisjoint(new.labels)
    if old.is_statement or new.is_statement:
        least = _ALIKE if same_label or (old.lead and old.lead == new.lead) else _ALIKE_STATEMENT
        return old.is_statement == new.is_statement and _likeness(old, new) >= least
    if _likeness(old, new) < _ALIKE or not (same_label or similarity(old.lead, new.lead) >= _ALIKE_LEAD):
        return False
    was, now = parse(old.text), parse(new.text)
    if 2 * len(_letters(was.symbols) & _letters(now.symbols)) < min(len(_letters(one.symbols)) for one in (was, now)):
        return False
    # An equation for another quantity is another equation, unless the same words introduce it and it was only renamed.
    changes = {pair for pair in zip_longest(was.tokens, now.tokens) if pair[0] != pair[1]}
    is_renamed = len(changes) <= 1 or _letters(was.left_symbols) == _letters(now.left_symbols)
    is_same_side = bool({*was.left_symbols} & {*now.left_symbols}) or was.left_symbols == now.left_symbols
    return is_same_side or (old.lead == new.lead and is_renamed)


def _letters(symbols: Iterable[str]) -> set[str]:
    return {symbol.partition("_")[0] for symbol in symbols}


def _leads(article: Article) -> dict[int, str]:
    """The last words before each display. The rows of one display share them."""
    leads = {}
    for at in dict.fromkeys(equation.sentence for equation in article.equations):
        sentence, lead = article.sentences[at], None
        for position, before in zip(sentence.equations, sentence.text.split(DISPLAY), strict=False):
            lead = _last_words(before) or lead or _last_words(article.sentences[at - 1].text if at else "")
            leads[position] = lead
    return {equation.position: leads.get(equation.position, "") for equation in article.equations}


def _last_words(text: str) -> str:
    return " ".join(_WORD.findall(text[-20 * _LEAD_WORDS :].casefold())[-_LEAD_WORDS:])
