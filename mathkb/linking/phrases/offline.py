"""Links the concepts named in an article's prose, from the vocabulary alone."""

import re
from bisect import bisect_right
from collections import defaultdict
from functools import lru_cache
from itertools import pairwise
from math import sqrt

from msgspec.structs import replace

from mathkb.linking.phrases.abbreviations import count_uses, find_abbreviations
from mathkb.linking.phrases.keywords import link_keyword
from mathkb.linking.phrases.scanner import SENTENCE_END, PhraseMatch, Scan, scanner
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.linking.vocabulary.context import cue_table
from mathkb.linking.vocabulary.generic import is_generic
from mathkb.linking.vocabulary.senses import Reach, Sense
from mathkb.linking.vocabulary.subjects import fit, stated_subjects
from mathkb.model import MARK, Article, Concept, Link, Mention

_PUNCTUATION = "\"'“”‘’.,;:!?()[]*_"
_BEFORE_A_VERB = re.compile(r"to|we|they|not|can|could|may|might|must|shall|should|will|would|which|that|it", re.I)
ORGANISATION = re.compile(
    r"Cent(?:er|re)\b|Collaboration|Foundation|Institut|Laborator|Program|Society|Universi|Ministry|Council|Agency"
)
_LONGEST_KEYWORD = 12  # words
_QUOTED_WORDS = 6  # on each side of a phrase
_LEAST_VOTES = 2.0
_SEVERAL = 5


def article_subjects(article: Article, vocabulary: Vocabulary) -> tuple[str, ...]:
    """The arXiv archives that an article states, or else those that its unambiguous terms point to."""
    if stated := stated_subjects(article):
        return stated
    votes: dict[str, float] = {}
    for key, places in scanner(vocabulary).scan(article).places.items():
        sense = vocabulary.index[key][0]
        if sense.chosen and sense.reach is Reach.ANYWHERE:
            subjects = vocabulary.concepts[sense.qid].subjects
            for subject in subjects:
                votes[subject] = votes.get(subject, 0) + sqrt(len(places) / len(subjects))
    ranked = sorted(votes, key=votes.__getitem__, reverse=True)
    if not ranked or votes[ranked[0]] < _LEAST_VOTES:
        return ()
    return tuple(subject for subject in ranked[:3] if votes[subject] >= 0.9 * votes[ranked[0]])


def link_offline(article: Article, vocabulary: Vocabulary) -> tuple[Mention, ...]:
    scan, subjects = scanner(vocabulary).scan(article), article_subjects(article, vocabulary)
    if (phrase := _lone_phrase(scan)) and (keyword := link_keyword(phrase, vocabulary, subjects)):
        return (keyword,)
    abbreviations = find_abbreviations(scan.text)
    mentions: dict[str, Mention] = {}
    for key, found in scan.places.items():
        sense = _choose(key, scan, vocabulary, subjects)
        # The paper's own use of an abbreviation overrides ours; the count of its long form takes it in below.
        if sense is None or abbreviations.get(sense.name):
            continue
        if places := [place for place in found if _reads_as(sense, key, place, scan.tokens)]:
            concept = vocabulary.concepts[sense.qid]
            if earlier := mentions.get(sense.qid):
                mentions[sense.qid] = replace(earlier, count=earlier.count + len(places))
            else:
                link = Link(concept.qid, concept.label, _score(sense, key), _quote(places[0], scan.tokens))
                mentions[sense.qid] = Mention(_written(key, places[0], scan.tokens), len(places), link, concept.enwiki)
    _count_abbreviations(abbreviations, scan.text, mentions, vocabulary, subjects)
    return tuple(sorted(mentions.values(), key=lambda mention: (-mention.link.score, -mention.count)))


def _lone_phrase(scan: Scan) -> str | None:
    """The text of a document that is one short phrase and no more."""
    if len(scan.tokens) > 2 * _LONGEST_KEYWORD or MARK.search(scan.text):
        return None
    phrases = {phrase.strip() for phrase in scan.text.split(SENTENCE_END)} - {""}
    return phrases.pop() if len(phrases) == 1 else None


def _choose(key: str, scan: Scan, vocabulary: Vocabulary, subjects: tuple[str, ...]) -> Sense | None:
    senses = [one for one in vocabulary.fitting(key, subjects) if not is_generic(vocabulary.concepts[one.qid])]
    if key in cue_table() and senses and senses[0].reach is not Reach.DEFINITION:
        first_use = bisect_right(scan.sentence_ends, scan.places[key][0].first) - 1  # -1 in the title
        meant = scan.context.likeliest(key, sentence=first_use if first_use >= 0 else None)[0]
        senses = [one for one in senses if one.qid == meant] or (senses if meant else [])
    if not senses or senses[0].reach is Reach.DEFINITION or (senses[0].reach is Reach.IN_SUBJECT and not subjects):
        return None
    if senses[0].reach is Reach.IN_SUBJECT and (kinds := _kinds(vocabulary).get(senses[0].qid)):
        return None if kinds.isdisjoint(scan.places) else senses[0]
    if len(senses) == 1 or senses[0].chosen:
        return senses[0]
    # Imported namesakes seldom have subjects, so the one that the rest of the article bears out is taken.
    best = max(senses, key=lambda sense: _support(vocabulary.concepts[sense.qid], key, scan, vocabulary, subjects))
    return best if best.reach is not Reach.DEFINITION else None


@lru_cache(maxsize=2)
def _kinds(vocabulary: Vocabulary) -> dict[str, set[str]]:
    """The names of each mathematical concept's special cases, where it has several.

    Mathematicians also write "field", "graph" and "group" in their everyday senses. A paper that means the
    structure nearly always names some kind of it too: a finite field, a subgraph, a Lie group.
    """
    kinds = defaultdict(set)
    for concept in vocabulary.concepts.values():
        for qid in concept.subclass_of if concept.built_in else ():
            if (broader := vocabulary.concepts.get(qid)) and "math" in broader.subjects:
                kinds[qid].add(concept.label)
    return {qid: set(map(name_key, names)) for qid, names in kinds.items() if len(names) >= _SEVERAL}


def _support(concept: Concept, key: str, scan: Scan, vocabulary: Vocabulary, subjects: tuple[str, ...]) -> float:
    """How many of the terms in a concept's description and broader items the article uses too, plus its fit."""
    broader = (vocabulary.concepts.get(qid) for qid in (*concept.subclass_of, *concept.part_of))
    words = name_key(concept.description).split()
    terms = {*words, *map(" ".join, pairwise(words)), *(name_key(c.label) for c in broader if c)} - {key}
    return 0.25 * sum(term in scan.places for term in terms) + fit(concept.subjects, subjects)


def _reads_as(sense: Sense, key: str, place: PhraseMatch, tokens: list[str]) -> bool:
    """Whether the words at a place are the name, and not a verb, a namesake or part of another compound."""
    if sense.name.islower() and _in_proper_name(place, tokens):
        return False
    if " " in key:
        return place.whole
    if sense.name.isupper():
        return sense.name in tokens[place.first]
    if sense.reach is Reach.IN_SUBJECT:
        compound = "-" in tokens[place.first]  # also after a formula, as in σ-algebra
        return not compound and not _BEFORE_A_VERB.fullmatch(tokens[place.first - 1])
    return True


def _in_proper_name(place: PhraseMatch, tokens: list[str]) -> bool:
    """Whether the words are part of an organisation's name, as in "the Silicon Sphere Collaboration"."""
    return tokens[place.first][0].isupper() and any(map(ORGANISATION.match, tokens[place.last + 1 : place.last + 4]))


def _score(sense: Sense, key: str) -> float:
    """A mention's score. Longer names, and built-in names, are wrong less often."""
    base = 0.9 if sense.chosen else 0.8
    return round(base + 0.05 * (" " in key) - 0.1 * (sense.reach is Reach.IN_SUBJECT), 2)


def _written(key: str, place: PhraseMatch, tokens: list[str]) -> str:
    text = " ".join(tokens[place.first : place.last + 1])
    if not place.whole:
        text = next((part for part in re.split(r"\W+", text) if name_key(part) == key), text)
    return MARK.sub("", text).strip(_PUNCTUATION + "-")


def _quote(place: PhraseMatch, tokens: list[str]) -> str:
    before = " ".join(tokens[max(0, place.first - _QUOTED_WORDS) : place.first]).rpartition(SENTENCE_END)[2]
    rest = " ".join(tokens[place.first : place.last + 1 + _QUOTED_WORDS]).partition(SENTENCE_END)[0]
    return MARK.sub("…", f"{before} {rest}".strip())


def _count_abbreviations(
    abbreviations: dict[str, str],
    text: str,
    mentions: dict[str, Mention],
    vocabulary: Vocabulary,
    subjects: tuple[str, ...],
) -> None:
    """Add the uses of each short form, after its definition, to the mention of its long form."""
    meant = {short: c.qid for short, long in abbreviations.items() if (c := vocabulary.resolve(long, subjects))}
    if linked := {short: qid for short, qid in meant.items() if qid in mentions}:
        uses = count_uses(text)
        for short, qid in linked.items():
            mention = mentions[qid]
            link = replace(mention.link, evidence=f"{mention.link.evidence}; the paper writes it {short}")
            mentions[qid] = replace(mention, count=mention.count + uses[short] - 1, link=link)
