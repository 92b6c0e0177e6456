"""An Analysis in the JSON form that `mathkb analyze` prints."""

from collections import defaultdict
from typing import Any

from msgspec.structs import asdict

from mathkb.model import Analysis, FormulaLink, Identifier


def as_record(analysis: Analysis) -> dict[str, Any]:
    article = analysis.article
    concepts = defaultdict(list)
    for found in analysis.formula_links:
        concepts[found.equation].append(link_record(found))
    return {
        "id": article.id,
        "title": article.title,
        "source": article.source,
        "format": article.format,
        "categories": [asdict(category) for category in article.categories],
        "key_equation": analysis.key_equation,
        "ranking": list(analysis.ranking),
        "equations": [
            {"id": e.anchor, "number": e.number, "latex": e.latex, "group": e.group, "concepts": concepts[e.anchor]}
            for e in article.equations
        ],
        "edges": [
            {"from": edge.premise, "to": edge.result, "score": edge.score, "evidence": edge.evidence}
            for edge in analysis.derivations
        ],
        "identifiers": [identifier_record(meaning) for meaning in analysis.identifiers],
        "mentions": [
            {"text": mention.text, **asdict(mention.link), "enwiki": mention.enwiki, "count": mention.count}
            for mention in analysis.mentions
        ],
        "warnings": [*article.warnings, *analysis.warnings],
    }


def link_record(found: FormulaLink) -> dict[str, Any]:
    return {**asdict(found.link), "role": found.role}


def identifier_record(meaning: Identifier) -> dict[str, Any]:
    return {
        "symbol": meaning.symbol,
        "name": meaning.name,
        "qid": meaning.link.qid if meaning.link else None,
        "label": meaning.link.label if meaning.link else None,
        "equations": list(meaning.equations),
        "definition": meaning.definition,
        "score": meaning.score,
        "evidence": meaning.evidence,
    }
