"""Symbols that are named in bulk: in a notation table, in a list of items, or with "respectively"."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile, zip_longest

from mathkb.linking.identifiers.names import Name, name_from_words, name_of
from mathkb.linking.identifiers.sentences import Occurrence, Words
from mathkb.linking.words import PREPOSITIONS, is_content_word, is_noun, word_class
from mathkb.model import CELL_SEPARATOR
from mathkb.support.plurals import singular

_CELL = CELL_SEPARATOR.strip()
_JOINTS = ([","], ["and"], [",", "and"])
_VERB = re.compile(
    r"(?:, )?(?:respectively )?(?:are|being|be|denote|denoting|represent|indicate|(?:stand|correspond|refer) \w+)"
    r"(?: (?:, )?respectively(?: ,)?)? "
)
_ASIDE = re.compile(r" \( [^()]* \)")
_LIST_END = re.compile(
    r" (?:, )?(?:respectively|resp\.|while|whereas|which|where)| [.;]|(?: ,)?(?: and)? \$[^$]*\$ (?:is|the|denotes)\b"
)
_SEPARATOR = re.compile(r"(?: ,)? and | , ")


def tabled_names(sentence: Words) -> Iterator[tuple[Occurrence, Name]]:
    """The entries of a notation table or list: a cell that holds only symbols, and the words in the cell beside it."""
    words = sentence.words
    if "=" in words:
        yield from _legend(sentence)
    is_item = len(words) > 2 and words[1] in (":", "–", "—", "-")
    if not is_item and _CELL not in words:
        return
    bounds = [-1, *([1] if is_item else (at for at, word in enumerate(words) if word == _CELL)), len(words)]
    cells = [range(start + 1, stop) for start, stop in pairwise(bounds)]
    for number, cell in enumerate(cells):
        inside = [occurrence for occurrence in sentence.occurrences if occurrence.at in cell]
        if not inside or any(is_content_word(words[at]) and len(words[at]) > 3 for at in cell):
            continue
        for other in (*cells[number + 1 : number + 3], *cells[max(number - 1, 0) : number]):
            text = tuple(takewhile(lambda word: word not in ",;.[", sentence.spelt(other.start, other.stop)[:10]))
            if any(len(word) > 3 and word.isalpha() for word in text):  # a cell of units or values is passed over
                if name := name_from_words(text, opens_sentence=True, is_one=len(inside) > 1):
                    yield from ((occurrence, name) for occurrence in inside)
                break


def _legend(sentence: Words) -> Iterator[tuple[Occurrence, Name]]:
    """As in "where p = pressure, V = volume", with or without the commas."""
    words = sentence.words
    entries = [one for one in sentence.occurrences if words[one.at + 1 : one.at + 2] == ["="]]
    for one, following in zip_longest(entries, entries[1:]):
        start = one.at + 2
        stop = min(start + 10, following.at if following else len(words))
        text = tuple(takewhile(lambda word: word not in ",;.[", sentence.spelt(start, stop)))
        name = name_from_words(text, opens_sentence=True, is_one=False) if text and words[start].isalpha() else None
        if name and is_noun(name.head):
            yield one, name


def respective_names(sentence: Words) -> Iterator[tuple[Occurrence, Name]]:
    """As in "a and b are the width and the height", and "m and M are the electron and ion masses"."""
    for run in _runs(sentence) if len(sentence.occurrences) > 1 else ():
        rest = _ASIDE.sub("", " ".join(sentence.spelt(run[-1].at + 1, len(sentence.words))))
        if not (verb := _VERB.match(rest)):
            continue
        listed = _LIST_END.split(rest[verb.end() :], maxsplit=1)[0]
        phrases = [phrase.split() for phrase in _SEPARATOR.split(listed)]
        is_said = "respectively" in rest
        if len(phrases) == len(run) and all(phrases) and (is_said or all(len(words) < 6 for words in phrases)):
            names = [name_from_words(tuple(words[:10]), opens_sentence=False, is_one=False) for words in phrases]
            if all(names) and (is_said or is_noun(names[-1].head if names[-1] else "and")):
                yield from zip(run, _completed([name for name in names if name]), strict=True)


def _runs(sentence: Words) -> Iterator[list[Occurrence]]:
    """Two or more symbols in a row, joined by commas and "and"."""
    runs: list[list[Occurrence]] = []
    for one in sentence.occurrences:
        if (
            runs
            and one.form != "display" != runs[-1][-1].form
            and sentence.words[runs[-1][-1].at + 1 : one.at] in _JOINTS
        ):
            runs[-1].append(one)
        else:
            runs.append([one])
    for run in runs:
        # In "the mass of x, y and z are …", x belongs to the words before it.
        is_object = sentence.words[run[0].at - 1] in PREPOSITIONS - {"with", "by"}
        is_object = is_object and sentence.words[run[0].at + 1 : run[0].at + 2] == [","]
        if len(run) > 1 + is_object:
            yield run[is_object:]


def _completed(names: list[Name]) -> Iterator[Name]:
    """Give each name the noun that only the last one spells out, in the singular."""
    *modifiers, noun = names[-1].core.split(" ")
    tail = names[-1].text[len(names[-1].core) :]
    for name in names:
        words = name.core.split(" ")
        is_modifier = word_class(words[-1]) in ("adjective", "participle") or singular(noun) != noun
        is_cut = name is not names[-1] and name.text == name.core and singular(words[-1]) == words[-1]
        if is_cut and is_modifier and modifiers and name.head != singular(noun):
            yield name_of(" ".join([*words, *modifiers[len(words) :], singular(noun)]) + tail)
        else:
            yield name_of(" ".join([*words[:-1], singular(words[-1])]) + name.text[len(name.core) :])
