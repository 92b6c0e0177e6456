"""The model that points from each symbol in a sentence to the words that describe it.

It is a two-layer bidirectional LSTM with a pointer head, run in numpy. scripts/spans/train.py trains it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mathkb.linking.arrays import Floats, Integers, numbered, ranges, starts_of
from mathkb.linking.identifiers.sentences import Words
from mathkb.linking.memo import memoized

MODEL_PATH = Path(__file__).parent.parent / "data" / "spans.npz"
LONGEST_SPAN = 12  # words
_LEAST_PROBABILITY = 0.1
_SENTENCES_PER_BATCH = 256
_PAIRS_AT_ONCE = 256  # large temporary arrays cost more in page faults than in arithmetic
_DIRECTIONS = np.array([[0], [1]])


class Span(NamedTuple):
    sentence: int  # index into the sentences that were read
    occurrence: int  # index into that sentence's occurrences
    start: int
    stop: int
    probability: float


class _Layer(NamedTuple):
    """Weights by gate and direction."""

    of_input: Floats
    of_state: Floats  # and last the biases


def word_ids(word: str, words: Mapping[str, int], endings: Mapping[str, int]) -> tuple[int, int, int]:
    """The rows of a word's three embeddings: itself, its last letters, and its capital or hyphen. 0 is unknown."""
    lower = word.lower()
    known = words.get(lower) or words.get(lower.rpartition("-")[2], 0)
    return known, endings.get(lower[-3:], 0), word[0].isupper() + 2 * ("-" in word)


class SpanModel:
    def __init__(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        words, endings = (
            {text: row for row, text in enumerate(arrays[name].tobytes().decode().split("\n"), 1)}
            for name in ("vocabulary", "endings")
        )
        self._ids = memoized(1 << 16)(partial(word_ids, words=words, endings=endings))
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items() if "." in name}
        self._layers = [self._layer(number) for number in range(2)]

    def spans(self, sentences: Sequence[Words]) -> Iterator[Span]:
        """Up to two descriptions of each occurrence of a symbol, the likelier first."""
        longest_first = sorted(range(len(sentences)), key=lambda at: -len(sentences[at].words))
        for first in range(0, len(sentences), _SENTENCES_PER_BATCH):
            order = longest_first[first : first + _SENTENCES_PER_BATCH]
            places = [(at, rank) for at in order for rank in range(len(sentences[at].occurrences))]
            pointers = self.pointers([sentences[at] for at in order])
            for row, start, stop, probability in chain(_take_best(pointers), _take_best(pointers)):
                yield Span(*places[row], start, stop, probability)

    def pointers(self, batch: Sequence[Words]) -> Floats:
        """The probabilities that a description starts, and that it ends, by occurrence and word.

        The longest sentence must come first.
        """
        weights = self._weights
        lengths = np.array([len(sentence.words) for sentence in batch])
        words, word_of = numbered(chain.from_iterable(sentence.words for sentence in batch))
        ids = np.fromiter(chain.from_iterable(map(self._ids, words)), np.intp)
        embedded = sum(weights[f"{name}.weight"][ids[n::3]] for n, name in enumerate(("words", "suffixes", "cases")))
        states = self._encode(np.asarray(embedded), word_of, lengths)

        owner = np.arange(len(batch)).repeat([len(sentence.occurrences) for sentence in batch])
        at = np.array([occurrence.at for sentence in batch for occurrence in sentence.occurrences])
        begins = starts_of(lengths)[owner]
        symbols = states[begins + at]
        word, row = ranges(begins, lengths[owner])  # each occurrence with each word of its sentence
        column = word - begins[row]
        queries = self._linear("query", symbols).reshape(len(at), 2, -1)
        keys = self._linear("key", states).reshape(len(states), 2, -1)
        chunks = (slice(first, first + _PAIRS_AT_ONCE) for first in range(0, len(row), _PAIRS_AT_ONCE))
        scores = np.concatenate([np.vecdot(queries.take(row[s], 0), keys.take(word[s], 0)) for s in chunks])
        reach = len(weights["distances.weight"]) // 2 - 1
        scores += 3 * weights["distances.weight"].take(np.clip(column - at[row], -reach, reach) + reach, 0)
        odds = np.zeros((2, len(at), lengths[0] + LONGEST_SPAN), np.float32)
        odds[:, row, column] = np.exp(np.minimum(scores - self._linear("none", symbols).take(row, 0), 60)).T
        odds /= 1 + odds.sum(axis=2, keepdims=True)
        return odds

    def _linear(self, name: str, inputs: Floats) -> Floats:
        outputs = inputs @ self._weights[f"{name}.weight"].T
        outputs += self._weights[f"{name}.bias"]
        return outputs

    def _layer(self, number: int) -> _Layer:
        ih, hh, bias_ih, bias_hh = (
            np.stack([self._weights[f"lstm.{name}_l{number}{direction}"].T for direction in ("", "_reverse")])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        return _Layer(_by_gate(ih), _by_gate(np.concatenate([hh, (bias_ih + bias_hh)[:, None]], axis=1)))

    def _encode(self, embedded: Floats, word_of: Integers, lengths: Integers) -> Floats:
        """Run the LSTM over all sentences at once: step t takes word t of each sentence that is long enough."""
        step, sentence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        ends = np.cumsum(lengths)[sentence]
        order = np.stack([ends - lengths[sentence] + step, ends - 1 - step])
        steps = [slice(*bounds) for bounds in pairwise([0, *np.bincount(step).cumsum().tolist()])]
        first, second = self._layers
        # The first layer's input depends on the word alone, so it is weighed once for each distinct word.
        by_word = (embedded @ first.of_input).reshape(4, 2 * len(embedded), -1)
        rows = word_of[order] + len(embedded) * _DIRECTIONS
        states = _recur((by_word.take(rows[:, one], 1) for one in steps), first.of_state, order, len(lengths))
        inputs = (states.take(order[:, one], 0) @ second.of_input for one in steps)
        return _recur(inputs, second.of_state, order, len(lengths))


def _by_gate(weights: Floats) -> Floats:
    """PyTorch's four gates as blocks. The three sigmoids come first, and are halved, so that one tanh serves all."""
    write, keep, written, show = np.split(weights, 4, axis=2)
    return np.ascontiguousarray([write / 2, keep / 2, show / 2, written])


def _recur(inputs: Iterator[Floats], weights: Floats, order: Integers, sentences: int) -> Floats:
    """One layer's state at each word, from each step's weighed input. `order` has the words as the steps take them."""
    size, words, first = weights.shape[3], order.shape[1], 0
    states = np.empty((2, words, size), np.float32)
    hidden, cell = np.zeros((2, sentences, size + 1), np.float32), np.zeros((2, sentences, size), np.float32)
    hidden[..., -1] = 1
    for gates in inputs:
        count = gates.shape[2]
        hidden = hidden[:, :count]
        gates += hidden @ weights
        np.tanh(gates, out=gates)
        sigmoids = gates[:3]
        sigmoids *= 0.5
        sigmoids += 0.5
        cell = gates[1] * cell[:, :count] + gates[0] * gates[3]
        hidden[..., :-1] = np.multiply(gates[2], np.tanh(cell), out=states[:, first : first + count])
        first += count
    places = np.empty((words, 2), np.intp)
    places[order, _DIRECTIONS] = np.arange(2 * words).reshape(2, words)
    return states.reshape(-1, size).take(places, 0).reshape(words, -1)


def _take_best(pointers: Floats) -> Iterator[tuple[int, int, int, float]]:
    """Each row's likeliest span, with the probability of it or one much like it. That share is then removed."""
    rows = np.flatnonzero(pointers[0].sum(axis=1) >= _LEAST_PROBABILITY)
    starts, ends = pointers[:, rows]
    windows = sliding_window_view(ends, LONGEST_SPAN, axis=1)
    start = starts[:, : windows.shape[1]].argmax(axis=1)
    last = start + windows[np.arange(len(rows)), start].argmax(axis=1)
    columns = np.arange(pointers.shape[2])
    near_start = (columns >= start[:, None] - 2) & (columns <= last[:, None])
    near_end = (columns >= start[:, None]) & (columns <= last[:, None] + 4)
    probability = np.minimum((starts * near_start).sum(axis=1), (ends * near_end).sum(axis=1))
    pointers[0, rows] *= ~near_start
    likely = probability >= _LEAST_PROBABILITY
    return zip(*(column[likely].tolist() for column in (rows, start, last + 1, probability)), strict=True)


@cache
def span_model() -> SpanModel:
    with np.load(MODEL_PATH) as arrays:
        return SpanModel(dict(arrays))
