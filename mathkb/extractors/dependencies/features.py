"""Gathers an article's candidate dependencies, and describes each by numbers."""

from collections.abc import Mapping, Sequence

from mathkb.extractors.dependencies.candidates import Node, PremiseCandidate, PremiseCandidates
from mathkb.extractors.dependencies.glossary import DEFINING_KINDS, Glossary
from mathkb.extractors.dependencies.neighbours import add_neighbour_features
from mathkb.extractors.dependencies.owners import Owner
from mathkb.extractors.dependencies.references import add_references
from mathkb.extractors.dependencies.usage import UsageFinder
from mathkb.model import Article, Statement

_CLASSES = dict.fromkeys(DEFINING_KINDS, "definition") | {
    **dict.fromkeys(("theorem", "lemma", "proposition", "claim", "fact", "sublemma", "observation"), "result"),
    **dict.fromkeys(("assumption", "hypothesis", "condition", "axiom"), "assumption"),
    "corollary": "corollary",
}


def candidates_of(article: Article, owners: Sequence[Owner], commonness: Mapping[str, float]) -> list[PremiseCandidate]:
    found = PremiseCandidates()
    add_references(article, owners, found)
    glossary = Glossary(article)
    UsageFinder(article, glossary, commonness).add_to(found, owners)
    candidates = list(found.values())
    for one in candidates:
        _describe(one, article, glossary)
    add_neighbour_features(candidates)
    return candidates


def class_of(node: Node) -> str:
    return _CLASSES.get(node.kind, "remark") if isinstance(node, Statement) else "equation"


def _sentence(node: Node) -> int:
    return node.sentences[0] if isinstance(node, Statement) else node.sentence


def _describe(one: PremiseCandidate, article: Article, glossary: Glossary) -> None:
    premise, result, features = one.premise, one.result, one.features
    features[f"from_{class_of(premise)}"] = features[f"to_{class_of(result)}"] = 1
    features["strength"] = max(features.get("term_strength", 0), features.get("sign_strength", 0))
    # A remark, or the sentence before a statement, mentions as often as it uses: there the wording decides.
    if "to_remark" in features or features.keys().isdisjoint(("in_proof", "in_statement", "in_proof_section")):
        is_use = any(features.get(cue) for cue in ("says_by", "says_under", "acts", "leads_display", "said_to_follow"))
        features["loose_mention"] = "cited_at_once" in features and (not is_use or "compares" in features)
    features["is_forward"] = _sentence(premise) > _sentence(result)
    if isinstance(result, Statement):
        features["has_proof"] = bool(result.proofs)
        features["after_proof"] = _sentence(premise) >= max((result.sentences, *result.proofs))[1]
        if isinstance(premise, Statement):
            features["distance"] = result.position - premise.position
            features["premise_likeness"], features["result_likeness"] = glossary.likeness(
                premise.position, result.position
            )
            last = len(article.sentences) - 1
            ends = (article.sentences[min(_sentence(node), last)] for node in (premise, result))
            first, second = (article.paragraphs[sentence.paragraph].section or 0 for sentence in ends)
            features["sections_apart"] = second - first
