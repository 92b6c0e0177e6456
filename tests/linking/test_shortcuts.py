"""What linking works out with arrays, bits and caches must be what the plain definition gives."""

import random

import numpy as np
import pytest

from mathkb.formula.structure import stated_in
from mathkb.linking.arrays import numbered, picked, ranges
from mathkb.linking.formulas.index import built_in_index
from mathkb.linking.formulas.sketches import Sketch
from mathkb.linking.identifiers.sentences import Occurrence, Words
from mathkb.linking.identifiers.span_model import span_model
from mathkb.linking.laws import laws
from mathkb.linking.memo import memoized
from mathkb.linking.vocabulary.context import Context


def test_numbered_items_can_be_picked_again():
    items = [("b", 1), ("a", 2), ("b", 1)]
    distinct, indexes = numbered(items)
    assert (distinct, picked(distinct, indexes)) == (items[:2], items)


def test_ranges_follow_one_another_and_may_be_empty():
    numbers, owner = ranges(np.array([7, 3, 0]), np.array([2, 0, 3]))
    assert (numbers.tolist(), owner.tolist()) == ([7, 8, 0, 1, 2], [0, 0, 2, 2, 2])


def test_a_memo_forgets_once_it_is_full():
    asked = []
    doubled = memoized(2)(lambda word: asked.append(word) or 2 * word)
    assert list(map(doubled, "abaca")) == ["aa", "bb", "aa", "cc", "aa"]
    assert asked == list("abca")


@pytest.mark.parametrize("seed", range(20))
def test_a_context_finds_the_sentences_with_two_words_and_words_in_a_row(seed):
    chance = random.Random(seed)
    title, *sentences = (chance.choices("abcde", k=chance.randrange(5)) for _ in range(chance.randint(2, 9)))
    words = [*title, *(word for sentence in sentences for word in sentence), "."]
    starts = np.cumsum([len(title), *map(len, sentences[:-1])]).tolist()
    context, pairs = Context(*numbered(words), starts), [(a, b) for a in "abz" for b in "acz"]
    sentences[0] += title
    expected = [(at, n) for n, pair in enumerate(pairs) for at, one in enumerate(sentences) if set(pair) <= set(one)]
    assert list(zip(*context.sentences_with(pairs), strict=True)) == expected
    assert [context.has(f"{a} {b}") for a, b in pairs] == [a + b in "".join(words) for a, b in pairs]


def test_a_sentence_has_the_same_spans_alone_and_among_others():
    texts = ["where <symbol> is the rest mass of the star", "the speed <symbol> is small", "let <symbol> be a prime"]
    batch = [Words(text.split(), {}, [Occurrence("x", text.split().index("<symbol>"), "symbol")]) for text in texts]
    together = sorted(span_model().spans(batch))
    alone = [span._replace(sentence=at) for at, one in enumerate(batch) for span in span_model().spans([one])]
    assert np.array(together) == pytest.approx(np.array(sorted(alone)), abs=1e-4)
    assert {"speed", "prime"} < {" ".join(batch[span.sentence].words[span.start : span.stop]) for span in together}


def test_sifting_by_bits_loses_no_law_that_a_formula_may_vary():
    index, found = built_in_index(), 0
    for law in random.Random(0).sample([law for law in laws() if law.concept.formulas], 60):
        sketch = Sketch(stated_in(law.concept.formulas[0], 0)[0])
        keys = (f"{name} {sketch.relation} {sketch.is_differential} {sketch.term_count}" for name in sketch.letters)
        expected = {pattern.tex for key in keys for pattern in index[key] if pattern.may_vary_as(sketch.letters)}
        assert {pattern.tex for pattern in index.varying_as(sketch)} == expected
        found += len(expected)
    assert found > 30
