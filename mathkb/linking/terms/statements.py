"""What a theorem is called, what a definition defines, and which named theorems a proof uses."""

import re
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from mathkb.linking.terms.names import Notion, Notions, phrase_beginning, phrase_ending, split
from mathkb.linking.words import is_noun, word_set
from mathkb.model import Article, Statement
from mathkb.support.plurals import singular

_RESULTS = word_set("theorem lemma inequality principle formula identity conjecture hypothesis criterion law")
_NAMES_RESULT = re.compile(
    rf"[\w'’] (?:{'|'.join(sorted(_RESULTS))}|inequalities|Theorem(?! ?[\d\ue002])|Lemma(?! ?[\d\ue002]))"
)
_ASIDE = re.compile(r"\s*(?:[\[(,;].*)?$", re.DOTALL)
_ANNOUNCES = re.compile(r"\b(?:following|recall|state)\b")
CALLING = ("called", "termed", "dubbed", "known as", "referred to as", "said to be")
CALLED = re.compile(rf"\b(?:so-called|{'|'.join(CALLING)}) ")
_DEFINED = re.compile(
    r"(?:^|, )(?:An?|The|an?|the) (?=[^,.]{3,60}? (?:is|are|consists) (?:an?|the|defined|given|of)\b)"
)
_SUBJECT = re.compile(r"(?:^|, |\b(?:say|call)(?: that)? )(?:An?|The|an?|the) ")


class StatementNotion(Struct, frozen=True):
    role: Literal["theorem", "defines", "uses"]
    notion: Notion
    score: float
    evidence: str


def statement_notions(article: Article, statement: Statement, notions: Notions) -> Iterator[StatementNotion]:
    if statement.kind in ("definition", "notation"):
        yield from _defined(article, statement, notions)
    elif statement.kind not in ("remark", "example"):
        yield from _named(article, statement, notions)
    for start, stop in statement.proofs:
        for index in range(start, stop):
            for notion in _results_in(article, index, notions):
                yield StatementNotion("uses", notion, 0.9, article.quote(index, 0, 400))


def _named(article: Article, statement: Statement, notions: Notions) -> Iterator[StatementNotion]:
    """By its title, as in "Theorem 2 (Hahn–Banach)", or by the sentence that announces it."""
    if title := split(_ASIDE.sub("", statement.name or "")):
        title = title[title[0].lower() == "the" :]
        evidence = f"it is titled “{statement.name}”"
        if title and singular(title[-1].lower()) in _RESULTS:
            if notion := notions.known_ending(title, len(title)) or notions.named(title):
                yield StatementNotion("theorem", notion, 0.9, evidence)
        # One surname is more often the author of the result than its name.
        elif not statement.citations and (len(title) > 1 or re.search("[-–]", title[0] if title else "")):
            known = (notions.concept(" ".join([*title, word])) for word in (statement.kind, "theorem", "inequality"))
            if concept := next(filter(None, known), None):
                yield StatementNotion("theorem", Notion(concept.label, concept), 0.8, evidence)
    elif (before := statement.sentences[0] - 1) >= 0 and _ANNOUNCES.search(article.sentences[before].text):
        found = list(_results_in(article, before, notions))
        if len(found) == 1 and not re.search(
            r"\b(?:of|from|by|using|to|with) (?:the )?" + re.escape(found[0].name), article.quote(before)
        ):
            yield StatementNotion("theorem", found[0], 0.7, article.quote(before, 0, 400))


def _results_in(article: Article, index: int, notions: Notions) -> Iterator[Notion]:
    """The results that a sentence names: known ones, and those named after a person."""
    if not _NAMES_RESULT.search(article.sentences[index].text):
        return
    words = split(article.quote(index))
    for at, word in enumerate(words):
        is_numbered = any(character.isdigit() for following in words[at + 1 : at + 2] for character in following)
        if singular(word.lower()) in _RESULTS and not (is_numbered and word.istitle()):
            phrase = phrase_ending(words, at + 1)
            is_eponymous = 1 < len(phrase) <= at and phrase[0][0].isupper()
            if notion := notions.known_ending(words, at + 1) or (notions.named(phrase) if is_eponymous else None):
                yield notion


def _defined(article: Article, statement: Statement, notions: Notions) -> Iterator[StatementNotion]:
    """By the words that it emphasises and by its title, or else by its wording."""
    texts = [article.quote(index) for index in range(*statement.sentences)]
    phrases = [(_with_its_noun(term, texts), f"it emphasises “{term}”") for term in statement.terms]
    if statement.name and not statement.citations:
        phrases.append((split(_ASIDE.sub("", statement.name)), f"it is titled “{statement.name}”"))
    found = [
        (notion, 0.9, why)
        for phrase, why in phrases
        if phrase and is_noun(phrase[-1]) and (notion := notions.named(phrase))
    ]
    for text in texts[:3] if not found else ():
        for match in list(CALLED.finditer(text)) or list(_DEFINED.finditer(text))[:1]:
            rest = split(text[match.end() : match.end() + 120])
            phrase = phrase_beginning(rest, 0) or (
                _with_its_noun(rest[0], [text]) if rest and match.re is CALLED else []
            )
            if phrase and is_noun(phrase[-1]) and (notion := notions.named(phrase)):
                found.append((notion, 0.75, text[:400]))
    yield from (StatementNotion("defines", *one) for one in found if not _is_borrowed_word(one[0]))


def _is_borrowed_word(notion: Notion) -> bool:
    """To define the length of a partition or the root of a tree is to give a word of every subject a new sense."""
    return notion.concept is not None and " " not in notion.name and not notion.concept.subjects


def _with_its_noun(term: str, texts: list[str]) -> list[str]:
    """A defined adjective with what it is said of: "perfect graph", for "A graph is called perfect if"."""
    words = split(term)
    for text in texts:
        before, found, _ = text.partition(term)
        is_predicate = re.search(r"\b(?:is|are|be|called)(?: \w+ly)? \W?$", before)
        if found and words and is_predicate and (subjects := list(_SUBJECT.finditer(before))):
            noun = phrase_beginning(split(before[subjects[-1].end() :]), 0)
            return [*words, noun[-1]] if noun else []
    return words
