"""Gathers an article's terms, and the links of its statements."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from mathkb.linking.formulas.naming import Naming
from mathkb.linking.phrases.abbreviations import find_abbreviations
from mathkb.linking.phrases.offline import ORGANISATION
from mathkb.linking.phrases.scanner import Scan
from mathkb.linking.terms.names import Notion, Notions, phrase_beginning, split, term_id
from mathkb.linking.terms.recurring import recurring_phrases
from mathkb.linking.terms.statements import CALLED, CALLING, statement_notions
from mathkb.linking.words import is_noun
from mathkb.model import Article, Identifier, Link, StatementLink, TermUse

_MOST_RECURRING = 25
_LONGEST_QUOTE = 400
_TERM_ROLES: dict[str, Literal["states", "defines", "mentions"]] = {
    "theorem": "states",
    "defines": "defines",
    "uses": "mentions",
}


def link_statements(article: Article, notions: Notions) -> tuple[tuple[StatementLink, ...], list[TermUse]]:
    """The statements' concepts, and their terms where the vocabulary has no concept."""
    links: dict[tuple[str, str], StatementLink] = {}
    terms = []
    for statement in article.statements:
        for found in statement_notions(article, statement, notions):
            if concept := found.notion.concept:
                link = Link(concept.qid, concept.label, found.score, found.evidence)
                links.setdefault((statement.anchor, concept.qid), StatementLink(statement.anchor, found.role, link))
            else:
                terms.append(_use(found.notion, _TERM_ROLES[found.role], found.score, found.evidence, statement.anchor))
    return tuple(links.values()), terms


def find_terms(
    article: Article,
    notions: Notions,
    scan: Scan,
    named: dict[int, list[Naming]],
    of_statements: Iterable[TermUse],
    identifiers: Sequence[Identifier],
) -> tuple[TermUse, ...]:
    """One use for each term and owner. The article itself has every term that a part of it has."""
    parts = [*of_statements, *_of_equations(article, named, scan)]
    uses: dict[tuple[str, str | None], TermUse] = {}
    for use in (*parts, *_called(article, notions)):
        uses.setdefault((use.id, use.anchor), use)
    for use in sorted(parts, key=lambda one: one.role != "defines"):
        role: Literal["defines", "mentions"] = "defines" if use.role == "defines" else "mentions"
        uses.setdefault((use.id, None), TermUse(use.id, use.name, role, use.score, use.evidence))
    for use in _mentioned(article, notions, scan):
        uses.setdefault((use.id, None), use)
    return (*uses.values(), *_of_symbols(identifiers, {use.id: use.name for use in uses.values()}))


def _use(
    notion: Notion, role: Literal["states", "defines", "mentions"], score: float, why: str, anchor: str | None = None
) -> TermUse:
    return TermUse(term_id(notion.name), notion.name, role, score, why, anchor)


def _of_equations(article: Article, named: dict[int, list[Naming]], scan: Scan) -> Iterator[TermUse]:
    """The terms that name equations. One that only stands before a number, and once, may be any words."""
    for position, namings in named.items():
        for naming in namings:
            name, is_beside = naming.notion.name, naming.sentence == article.equations[position].sentence
            if not naming.is_stated or naming.notion.concept:
                continue
            if is_beside or not name.islower() or scan.text.count(name) > 1:
                evidence = article.quote(naming.sentence, 0, _LONGEST_QUOTE)
                yield _use(naming.notion, "states", 0.85, evidence, article.equations[position].anchor)


def _called(article: Article, notions: Notions) -> Iterator[TermUse]:
    """As in "this is called a fusion rule"."""
    for index, sentence in enumerate(article.sentences):
        if any(map(sentence.text.__contains__, CALLING)):
            text = article.quote(index)
            for match in CALLED.finditer(text):
                notion = notions.named(phrase_beginning(split(text[match.end() : match.end() + 120]), 0))
                if notion and notion.concept is None:
                    role: Literal["defines", "mentions"] = "mentions" if match[0] == "so-called " else "defines"
                    yield _use(notion, role, 0.8, text[:_LONGEST_QUOTE])


def _mentioned(article: Article, notions: Notions, scan: Scan) -> Iterator[TermUse]:
    """The phrases that the paper abbreviates, and those that it repeats most."""
    for short, long in find_abbreviations(scan.text).items():
        words = split(long)
        notion = notions.named(words) if words and is_noun(words[-1]) and not ORGANISATION.search(long) else None
        if notion and notion.concept is None:
            yield _use(notion, "mentions", 0.85, f"the paper writes it {short}")
    found = 0
    for phrase, count in recurring_phrases(scan, f"{article.title} {article.abstract}"):
        notion = notions.named(phrase)
        if notion and notion.concept is None:
            yield _use(notion, "mentions", round(0.85 - 1 / (count + 1), 2), f"the paper uses it {count} times")
            if (found := found + 1) == _MOST_RECURRING:
                break


def _of_symbols(identifiers: Sequence[Identifier], terms: dict[str, str]) -> Iterator[TermUse]:
    """The symbols whose name is one of the paper's terms, or ends in one."""
    for number, one in enumerate(identifiers):
        if one.name and terms:
            words = term_id(one.name.partition(" of ")[0]).split("-")
            ids = (term_id(one.name), *("-".join(words[start:]) for start in range(len(words))))
            if found := next((key for key in ids if key in terms), None):
                yield TermUse(found, terms[found], "denotes", one.score, f"named “{one.name}”", identifier=number)
