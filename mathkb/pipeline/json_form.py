"""An Analysis in the JSON form that `mathkb analyze` prints."""

from collections import defaultdict
from typing import Any

from msgspec.structs import asdict

from mathkb.model import Analysis, Article, BibEntry, Derivation, FormulaLink, Identifier, Statement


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
            {
                "id": e.anchor,
                "number": e.number,
                "latex": e.latex,
                "group": e.group,
                "page": e.page,
                "concepts": concepts[e.anchor],
                "inline_premises": list(analysis.inline_premises.get(e.anchor, ())),
            }
            for e in article.equations
        ],
        "edges": [edge_record(edge) for edge in analysis.derivations],
        "statements": [statement_record(article, statement) for statement in article.statements],
        "dependencies": [edge_record(edge) for edge in analysis.dependencies],
        "bibliography": [entry_record(entry) for entry in article.bibliography],
        "taken_from": [asdict(claim) for claim in analysis.taken_from],
        "identifiers": [identifier_record(meaning) for meaning in analysis.identifiers],
        "mentions": [
            {"text": mention.text, **asdict(mention.link), "enwiki": mention.enwiki, "count": mention.count}
            for mention in analysis.mentions
        ],
        "warnings": [*article.warnings, *analysis.warnings],
    }


def edge_record(edge: Derivation) -> dict[str, Any]:
    return {"from": edge.premise, "to": edge.result, "score": edge.score, "evidence": edge.evidence}


def statement_record(article: Article, statement: Statement) -> dict[str, Any]:
    return {
        "id": statement.anchor,
        "kind": statement.kind,
        "number": statement.number,
        "name": statement.name,
        "labels": list(statement.aliases),
        "text": article.statement_text(statement),
        "page": statement.page,
    }


def entry_record(entry: BibEntry) -> dict[str, Any]:
    return {**asdict(entry), "authors": list(entry.authors), "further": list(map(entry_record, entry.further))}


def link_record(found: FormulaLink) -> dict[str, Any]:
    return {**asdict(found.link), "role": found.role}


def identifier_record(meaning: Identifier) -> dict[str, Any]:
    return {
        "symbol": meaning.symbol,
        "name": meaning.name,
        "qid": meaning.link.qid if meaning.link else None,
        "label": meaning.link.label if meaning.link else None,
        "type": meaning.type,
        "tensor": meaning.tensor,
        "equations": list(meaning.equations),
        "definition": meaning.definition,
        "score": meaning.score,
        "evidence": meaning.evidence,
    }
