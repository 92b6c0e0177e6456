"""Article + vocabulary → what its symbols, formulas and phrases mean."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from mathkb.model import Article, FormulaLink, Identifier, Link, Mention

if TYPE_CHECKING:
    from mathkb.linking.formulas import Method
    from mathkb.linking.phrases.options import PhraseOptions
    from mathkb.linking.vocabulary import Vocabulary

__all__ = ["Links", "link", "suggest"]


class Links(Struct, frozen=True):
    identifiers: tuple[Identifier, ...] = ()
    formula_links: tuple[FormulaLink, ...] = ()
    mentions: tuple[Mention, ...] = ()


# The stages are imported late, since every command that only reads the vocabulary imports this package too.


def link(
    article: Article, vocabulary: Vocabulary, phrases: PhraseOptions | None = None, formulas: Method = "default"
) -> Links:
    """Link an article's phrases, then its symbols, then its formulas. Each step uses the one before."""
    from mathkb.linking.formulas import link_formulas
    from mathkb.linking.identifiers import find_identifiers
    from mathkb.linking.phrases import article_subjects, link_phrases

    mentions = link_phrases(article, vocabulary, phrases)
    identifiers = find_identifiers(article, vocabulary, article_subjects(article, vocabulary), mentions)
    return Links(identifiers, link_formulas(article, identifiers, vocabulary, formulas), mentions)


def suggest(text: str, vocabulary: Vocabulary, subjects: Iterable[str] = (), limit: int = 10) -> list[Link]:
    """The concepts that a meaning, a typed name or a QID may stand for, best first."""
    from mathkb.linking.identifiers.suggestions import suggestions

    return suggestions(text, vocabulary, tuple(subjects), limit)
