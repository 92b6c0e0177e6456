"""What speaks for a symbol's candidate names wherever it is used, as columns of features for the ranker."""

import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from mathkb.linking.arrays import Column, Floats, Integers, flag_columns, numbered, picked
from mathkb.linking.identifiers.candidates import Candidate, Candidates
from mathkb.linking.identifiers.conventions import STRENGTHS
from mathkb.linking.identifiers.descriptions import Description
from mathkb.linking.identifiers.names import Name, name_of
from mathkb.linking.identifiers.variants import SymbolParts
from mathkb.linking.vocabulary import Vocabulary

_SOURCES = ("text", "variant", "convention", "law")  # those that the ranker weighs
_FORMS = {
    "applied": 0, "map": 0, "definition": 1, "value": 2, "bound": 2, "display": 3, "tuple": 4, "family": 4, "other": 4,
}  # fmt: skip
_UNDESCRIBED = Description("", name_of(""), -1, 0, "")
_LETTERS = re.compile(r"[A-Za-z]+")


def candidate_features(
    listed: Sequence[Candidate], owner: Integers, symbols: Sequence[SymbolParts], paper: Candidates
) -> Floats:
    """A row for each candidate. `owner` is its index into `symbols`; the candidates of a symbol support one another."""
    names, heads = [one.name for one in listed], [one.name.head for one in listed]
    letters = picked([parts.letter for parts in symbols], owner)
    is_from = _one_hot([_SOURCES.index(one.source) for one in listed], len(_SOURCES))
    strength, conventions = np.array([one.strength for one in listed]), [one.convention for one in listed]
    # A noun that the paper gives to other letters is less likely to be this one's.
    bearers = [paper.letters_of_head.get(head, ()) for head in heads]
    other_letters = [len(found) - (letter in found) for found, letter in zip(bearers, letters, strict=True)]
    columns = (
        *is_from,
        strength,
        strength**3,
        np.log1p(other_letters),
        *flag_columns([one.differences for one in listed]),
        *_support(heads, owner, strength * is_from[:3]),
        *paper.usage.affinities(letters, heads),
        *_spelling(names, owner, symbols),
        *flag_columns([_known_as(name, paper.vocabulary) for name in names]),
        *_of_descriptions([one.description or _UNDESCRIBED for one in listed]),
        *_one_hot([STRENGTHS.index(row.strength) if row else -1 for row in conventions], len(STRENGTHS)),
        np.array([bool(row and row.subjects) for row in conventions]),
    )
    return np.ascontiguousarray(np.array(columns, np.float32).T)


def _one_hot(kinds: list[int], count: int) -> Column:
    return np.equal(np.arange(count)[:, None], kinds)


def _support(heads: list[str], owner: Integers, strengths: Column) -> tuple[Column, ...]:
    """What a symbol's candidates say for each one's head noun. `strengths` are by text, variants and conventions."""
    group = np.unique(owner * len(heads) + numbered(heads)[1], return_inverse=True)[1]
    for_head = np.array([np.bincount(group, by_source)[group] for by_source in strengths])
    stated = np.bincount(owner, strengths[0])[owner]
    surest = np.zeros((2, owner.max() + 1))
    for most, by_source in zip(surest, strengths, strict=False):
        np.maximum.at(most, owner, by_source)
    return *np.log1p(for_head), for_head[0] / (stated + 0.5), *surest[:, owner], np.log1p(stated)


def _spelling(names: list[Name], owner: Integers, symbols: Sequence[SymbolParts]) -> tuple[Column, ...]:
    """Whether a symbol's letter begins a name's head or first word, whether its labels begin any, and the length."""
    initials = picked([parts.letter.lstrip("\\")[:1].lower() for parts in symbols], owner)
    scripts = picked([_label_words(parts.labels) for parts in symbols], owner)
    texts = [name.text.lower() for name in names]
    return (
        np.array([name.head.startswith(initial) for name, initial in zip(names, initials, strict=True)]),
        np.array(list(map(str.startswith, texts, initials))),
        np.array(list(map(_spells, texts, scripts))),
        np.minimum([text.count(" ") + 1 for text in texts], 6) / 3,
    )


def _spells(text: str, scripts: tuple[str, ...]) -> bool:
    return bool(scripts) and any(map(f" {text}".__contains__, scripts))


def _label_words(labels: frozenset[str]) -> tuple[str, ...]:
    """How the words that some labels stand for would begin, each after a space."""
    return tuple([f" {script[:3].lower()}" for script in _LETTERS.findall(" ".join(labels))]) if labels else ()


@lru_cache(maxsize=1 << 14)
def _known_as(name: Name, vocabulary: Vocabulary) -> bytes:
    """Whether a name is vague, and whether the built-in vocabulary has its last two words, its head, or a quantity."""
    pair = " ".join(name.core.split(" ")[-2:])
    term, head = _built_in_kinds(pair, vocabulary), _built_in_kinds(name.head, vocabulary)
    return bytes([name.is_vague, " " in pair and bool(term), bool(head), "quantity" in term + head])


def _built_in_kinds(phrase: str, vocabulary: Vocabulary) -> list[str]:
    return [one.kind for one in vocabulary.senses(phrase) if one.built_in]


def _of_descriptions(descriptions: list[Description]) -> tuple[Column, ...]:
    gap = np.array([one.gap for one in descriptions])
    return (
        np.array([one.how == "implied" for one in descriptions]),
        np.array([one.how == "listed" for one in descriptions]),
        np.array([one.is_indefinite for one in descriptions]),
        gap == -1,
        gap > 0,
        np.log1p(abs(gap)) / 2,
        *_one_hot([_FORMS.get(one.form, -1) for one in descriptions], max(_FORMS.values()) + 1),
    )
