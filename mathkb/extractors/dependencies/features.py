"""Gathers an article's candidate dependencies, and describes each by numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

from mathkb.extractors.dependencies.candidates import Candidate, Candidates, Node
from mathkb.extractors.dependencies.glossary import DEFINING_KINDS, Glossary
from mathkb.extractors.dependencies.owners import Owner
from mathkb.extractors.dependencies.references import add_references
from mathkb.extractors.dependencies.usage import UsageFinder
from mathkb.model import Article, Statement

_CLASSES = dict.fromkeys(DEFINING_KINDS, "definition") | {
    **dict.fromkeys(("theorem", "lemma", "proposition", "claim", "fact", "sublemma", "observation"), "result"),
    **dict.fromkeys(("assumption", "hypothesis", "condition", "axiom"), "assumption"),
    "corollary": "corollary",
}
_AS_ABOVE = re.compile(
    r"\b(?:as (?:above|before)|(?:same|above|previous|these|preceding) (?:assumption|hypothes|notation|setting"
    r"|condition))"
)
_CLEAR_USE = 9  # a term or sign of this strength is most likely meant


def candidates_of(article: Article, owners: Sequence[Owner], commonness: Mapping[str, float]) -> list[Candidate]:
    found = Candidates()
    add_references(article, owners, found)
    glossary = Glossary(article)
    UsageFinder(article, glossary, commonness).add_to(found, owners)
    for before, statement in pairwise(article.statements):
        found.pair(before, statement)
    candidates = list(found.values())
    for one in candidates:
        _describe(one, article, glossary)
    _compare([one for one in candidates if isinstance(one.premise, Statement) and isinstance(one.result, Statement)])
    return candidates


def class_of(node: Node) -> str:
    return _CLASSES.get(node.kind, "remark") if isinstance(node, Statement) else "equation"


def _sentence(node: Node) -> int:
    return node.sentences[0] if isinstance(node, Statement) else node.sentence


def _describe(one: Candidate, article: Article, glossary: Glossary) -> None:
    premise, result, features = one.premise, one.result, one.features
    features[f"from_{class_of(premise)}"] = features[f"to_{class_of(result)}"] = 1
    features["is_forward"] = _sentence(premise) > _sentence(result)
    if isinstance(result, Statement):
        features["has_proof"] = bool(result.proofs)
        features["after_proof"] = _sentence(premise) >= max((result.sentences, *result.proofs))[1]
        if isinstance(premise, Statement):
            features["distance"] = result.position - premise.position
            features["premise_likeness"], features["result_likeness"] = glossary.likeness(
                premise.position, result.position
            )
            features["premise_has_proof"] = bool(premise.proofs)
            last = len(article.sentences) - 1
            ends = (article.sentences[min(_sentence(node), last)] for node in (premise, result))
            first, second = (article.paragraphs[sentence.paragraph].section or 0 for sentence in ends)
            features["sections_apart"] = second - first
            features["is_cited_result"] = bool(result.citations)
            if features["distance"] == 1:
                features["as_above"] = bool(_AS_ABOVE.search(article.sentences[min(_sentence(result), last)].text))


def _compare(candidates: Sequence[Candidate]) -> None:
    """Add what the likely edges around a pair say of it: its rivals, and whether other edges already imply it."""
    likely: defaultdict[str, dict[str, bool]] = defaultdict(dict)  # by result and premise: whether it is cited
    best: defaultdict[str, float] = defaultdict(float)
    for one in candidates:
        features = one.features
        features["strength"] = strength = max(features.get("term_strength", 0), features.get("sign_strength", 0))
        is_cited = "in_proof" in features or "in_statement" in features
        if is_cited or (strength >= _CLEAR_USE and "from_definition" in features):
            likely[one.result.anchor][one.premise.anchor] = is_cited
        if "from_definition" in features:
            best[one.result.anchor] = max(best[one.result.anchor], strength)
    users = Counter(premise for premises in likely.values() for premise in premises)
    so_far: Counter[str] = Counter()
    for one in sorted(candidates, key=lambda one: _sentence(one.result)):
        premise, features = one.premise.anchor, one.features
        others = likely.get(one.result.anchor, {})
        through = [is_cited for other, is_cited in others.items() if premise in likely.get(other, ())]
        features["implied_by_cited"], features["implied_by_used"] = sum(through), len(through) - sum(through)
        features["cited_premises"] = cited = sum(others.values())
        features["used_premises"] = len(others) - cited
        features["behind_best"] = best[one.result.anchor] - features["strength"]
        features["premise_users"], features["earlier_users"] = users[premise], so_far[premise]
        features["common_premises"] = len(others.keys() & likely.get(premise, {}).keys())
        so_far[premise] += premise in others
