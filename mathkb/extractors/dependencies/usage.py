"""Proposes a dependency wherever a statement uses a term or notation that another introduces."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

from msgspec import Struct

from mathkb.extractors.dependencies.candidates import PremiseCandidates
from mathkb.extractors.dependencies.glossary import DEFINING_KINDS, Glossary, Key, items_of, weight
from mathkb.extractors.dependencies.notation import is_plain_letter
from mathkb.extractors.dependencies.owners import Owner
from mathkb.extractors.dependencies.terms import words_of
from mathkb.model import Article, Statement

_RIVALS = 3  # of the statements that introduce one key, the nearest are tried
_WEAKEST = 5.0  # a use of less strength is no candidate


class _Use(Struct, frozen=True, gc=False):
    key: Key
    sentence: int
    is_covered: bool  # it is part of a longer key


class UsageFinder:
    def __init__(self, article: Article, glossary: Glossary, commonness: Mapping[str, float]) -> None:
        """`commonness` is the share of papers that hold each word or sign."""
        self._article, self._glossary, self._commonness = article, glossary, commonness
        self._uses = [list(self._uses_in(statement)) for statement in article.statements]
        self._users: defaultdict[Key, list[int]] = defaultdict(list)
        for at, uses in enumerate(self._uses):
            for key in {use.key for use in uses}:
                self._users[key].append(at)

    def add_to(self, candidates: PremiseCandidates, owners: Sequence[Owner]) -> None:
        statements, glossary = self._article.statements, self._glossary
        for statement, uses in zip(statements, self._uses, strict=True):
            for use in uses:
                introducers = glossary.introducers[use.key]
                at = bisect_left(introducers, statement.position)
                is_own = statement.position in glossary.marks[use.key]
                for rank, position in enumerate(reversed(introducers[max(0, at - _RIVALS) : at])):
                    self._add(candidates, statements[position], statement, use, rank, is_own)
                # An introduction may state a theorem in terms that are defined later.
                later = statements[introducers[0]]
                is_early = not at and not is_own and later.kind in DEFINING_KINDS
                if is_early and weight(glossary.marks[use.key][later.position]) > 1:
                    self._add(candidates, later, statement, use, 0, is_own)
            self._add_names_in_proof(candidates, statement, owners)

    def _uses_in(self, statement: Statement) -> Iterator[_Use]:
        start, stop = statement.sentences
        seen = set()
        texts = self._glossary.words[statement.position]
        for at, words in enumerate([*texts, words_of(statement.name or "")] if texts else [], start):
            for key, is_covered in self._glossary.terms_in(words):
                if (key, is_covered) not in seen:
                    seen.add((key, is_covered))
                    yield _Use(key, at if at < stop else start, is_covered)
        signs = self._glossary.signs[statement.position]
        known = sorted(sign for sign in signs if sign in self._glossary.marks)
        for sign, following in zip(known, [*known[1:], ""], strict=False):
            yield _Use(sign, signs[sign], following.startswith(sign))

    def _how_common(self, key: Key) -> float:
        items = items_of(key)
        return min(self._commonness.get(item, 0.0) for item in items) ** len(items)

    def _add(
        self, candidates: PremiseCandidates, premise: Statement, result: Statement, use: _Use, rank: int, is_own: bool
    ) -> None:
        """Describe the pair by its strongest term and its strongest sign."""
        key, glossary = use.key, self._glossary
        marks, items, common = glossary.marks[key][premise.position], items_of(key), self._how_common(key)
        is_letter = isinstance(key, str) and is_plain_letter(key.rstrip("_^("))
        used_before = bisect_left(self._users[key], premise.position)
        share_before = used_before / len(self._users[key])
        doubts = 3 * use.is_covered + rank + 2 * is_own + is_letter + 2 * common + 4 * share_before
        strength = 7 + weight(marks) + (len(marks) + len(items)) / 2 - doubts
        if strength < _WEAKEST:
            return
        kind = "term" if isinstance(key, tuple) else "sign"
        pair = candidates.pair(premise, result)
        features = pair.features
        features[f"{kind}s"] = features.get(f"{kind}s", 0) + (not use.is_covered)
        if not use.is_covered and not is_own:
            features.update(dict.fromkeys(marks, 1))
        if strength > features.get(f"{kind}_strength", 0):
            best = {
                "strength": strength,
                "length": len(key),
                "weight": weight(marks),
                "is_covered": use.is_covered,
                "is_own": is_own,
                "is_letter": is_letter,
                "rank": rank,
                "used_before": share_before,
                "commonness": common,
            }
            features.update({f"{kind}_{name}": value for name, value in best.items()})
            pair.cite(strength / 2, use.sentence, key=key)

    def _add_names_in_proof(self, candidates: PremiseCandidates, statement: Statement, owners: Sequence[Owner]) -> None:
        """A proof may cite a result by its title, as in "by the chain rule", or unfold a definition."""
        glossary = self._glossary
        for at in chain.from_iterable(range(*proof) for proof in statement.proofs) if glossary.marks else ():
            if statement.position not in owners[at].statements:
                continue
            for key, is_covered in glossary.terms_in(words_of(self._article.sentences[at].text)):
                before = bisect_left(glossary.introducers[key], statement.position)
                position = glossary.introducers[key][before - 1]
                if (
                    before
                    and not is_covered
                    and (weight(glossary.marks[key][position]) > 2 or "result_title" in glossary.marks[key][position])
                ):
                    pair = candidates.pair(self._article.statements[position], statement)
                    rarity = 1 / max(1, len(self._users[key]))
                    pair.note(named_in_proof=len(key), name_rarity=rarity, name_novelty=1 - self._how_common(key))
                    pair.cite(1, at, key=key)
