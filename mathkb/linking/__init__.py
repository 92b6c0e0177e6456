"""Article + vocabulary → what its symbols, formulas and phrases mean."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from msgspec import Struct

from mathkb.model import Article, FormulaLink, Identifier, Link, Mention, StatementLink, TermUse

if TYPE_CHECKING:
    from mathkb.linking.formulas import Method
    from mathkb.linking.phrases.options import PhraseOptions
    from mathkb.linking.vocabulary import Vocabulary

__all__ = ["Links", "link", "suggest"]


class Links(Struct, frozen=True):
    identifiers: tuple[Identifier, ...] = ()
    formula_links: tuple[FormulaLink, ...] = ()
    mentions: tuple[Mention, ...] = ()
    statement_links: tuple[StatementLink, ...] = ()
    terms: tuple[TermUse, ...] = ()


# The stages are imported late, since every command that only reads the vocabulary imports this package too.


def link(
    article: Article, vocabulary: Vocabulary, phrases: PhraseOptions | None = None, formulas: Method = "default"
) -> Links:
    """Link an article's phrases, symbols, formulas, statements and terms. Each step uses those before."""
    from mathkb.linking.formulas import link_formulas, matcher_for
    from mathkb.linking.formulas.naming import namings
    from mathkb.linking.identifiers import find_identifiers
    from mathkb.linking.phrases import article_subjects, link_phrases
    from mathkb.linking.phrases.scanner import scanner
    from mathkb.linking.terms.finder import find_terms, link_statements
    from mathkb.linking.terms.names import Notions

    mentions = link_phrases(article, vocabulary, phrases)
    notions = Notions(vocabulary, article_subjects(article, vocabulary))
    matcher = matcher_for(vocabulary)
    identifiers = find_identifiers(article, vocabulary, notions.subjects, matcher=matcher)
    named = namings(article, notions)
    statement_links, of_statements = link_statements(article, notions)
    return Links(
        identifiers,
        link_formulas(article, identifiers, vocabulary, formulas, named=named, matcher=matcher),
        mentions,
        statement_links,
        find_terms(article, notions, scanner(vocabulary).scan(article), named, of_statements, identifiers),
    )


def suggest(text: str, vocabulary: Vocabulary, subjects: Iterable[str] = (), limit: int = 10) -> list[Link]:
    """The concepts that a meaning, a typed name or a QID may stand for, best first."""
    from mathkb.linking.identifiers.suggestions import suggestions

    return suggestions(text, vocabulary, tuple(subjects), limit)
