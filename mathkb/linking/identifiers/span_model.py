"""The model that points from each symbol in a sentence to the words that describe it.

It is a two-layer bidirectional LSTM with a pointer head, run in numpy. scripts/spans/train.py trains it.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from mathkb.linking.identifiers.sentences import Words

Floats = NDArray[np.float32]
Integers = NDArray[np.intp]

MODEL_PATH = Path(__file__).parent.parent / "data" / "spans.npz"
LONGEST_SPAN = 12  # words
_LEAST_PROBABILITY = 0.1
_SENTENCES_PER_BATCH = 256


class Span(NamedTuple):
    sentence: int  # index into the sentences that were read
    occurrence: int  # index into that sentence's occurrences
    start: int
    stop: int
    probability: float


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
        self._ids = lru_cache(maxsize=1 << 16)(lambda word: word_ids(word, words, endings))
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
        """For each occurrence and word, the probabilities that a description starts and ends there.

        The longest sentence must come first.
        """
        weights = self._weights
        lengths = np.array([len(sentence.words) for sentence in batch])
        ids = np.array([self._ids(word) for sentence in batch for word in sentence.words])
        embedded = sum(weights[f"{name}.weight"][ids[:, n]] for n, name in enumerate(("words", "suffixes", "cases")))
        states = self._encode(np.asarray(embedded), lengths)

        owner = np.array([number for number, sentence in enumerate(batch) for _ in sentence.occurrences])
        at = np.array([occurrence.at for sentence in batch for occurrence in sentence.occurrences])
        begins = (np.cumsum(lengths) - lengths)[owner]
        symbols = states[begins + at]
        row, column = np.nonzero(np.arange(lengths[0]) < lengths[owner, None])
        queries = self._linear("query", symbols).reshape(len(at), 2, -1)
        keys = self._linear("key", states).reshape(len(states), 2, -1)
        reach = len(weights["distances.weight"]) // 2 - 1
        # Large temporary arrays cost more in page faults than in arithmetic.
        chunks = (slice(first, first + 256) for first in range(0, len(row), 256))
        scores = np.concatenate(
            [np.einsum("nck,nck->nc", queries[row[s]], keys[begins[row[s]] + column[s]]) for s in chunks]
        )
        scores += 3 * weights["distances.weight"][np.clip(column - at[row], -reach, reach) + reach]
        odds = np.zeros((len(at), lengths[0] + LONGEST_SPAN, 2), np.float32)
        odds[row, column] = np.exp(np.minimum(scores - self._linear("none", symbols)[row], 60))
        return np.asarray(odds / (1 + odds.sum(axis=1, keepdims=True)), np.float32)

    def _linear(self, name: str, inputs: Floats) -> Floats:
        return inputs @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]

    def _layer(self, number: int) -> tuple[Floats, Floats]:
        """Both directions' weights and biases. Gates are halved, so that one tanh serves them all."""
        ih, hh, bias_ih, bias_hh = (
            np.stack([self._weights[f"lstm.{name}_l{number}{direction}"].T for direction in ("", "_reverse")])
            for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        halves = np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), hh.shape[1])
        weights = np.ascontiguousarray(np.concatenate([ih, hh], axis=1) * halves)
        return weights, (bias_ih + bias_hh)[:, None] * halves

    def _encode(self, states: Floats, lengths: Integers) -> Floats:
        """Run the LSTM over all sentences at once: step t takes word t of each sentence that is long enough."""
        step, sentence = np.nonzero(np.arange(lengths[0])[:, None] < lengths)
        ends = np.cumsum(lengths)[sentence]
        order = np.stack([ends - lengths[sentence] + step, ends - 1 - step])
        for weights, bias in self._layers:
            size = bias.shape[2] // 4
            outputs = np.empty((len(step), 2 * size), np.float32)
            hidden, cell = np.zeros((2, 2, len(lengths), size), np.float32)
            first = 0
            for count in np.bincount(step).tolist():
                forward, backward = places = order[:, first : first + count]
                gates = np.concatenate([states[places], hidden[:, :count]], axis=2) @ weights
                gates += bias
                np.tanh(gates, out=gates)
                written = gates[..., 2 * size : 3 * size].copy()
                gates *= 0.5
                gates += 0.5
                cell = gates[..., size : 2 * size] * cell[:, :count] + gates[..., :size] * written
                hidden = gates[..., 3 * size :] * np.tanh(cell)
                outputs[forward, :size], outputs[backward, size:] = hidden
                first += count
            states = outputs
        return states


def _take_best(pointers: Floats) -> Iterator[tuple[int, int, int, float]]:
    """Each row's likeliest span, with the probability of it or one much like it. That share is then removed."""
    rows = np.flatnonzero(pointers[..., 0].sum(axis=1) >= _LEAST_PROBABILITY)
    starts, ends = pointers[rows, :, 0], pointers[rows, :, 1]
    windows = sliding_window_view(ends, LONGEST_SPAN, axis=1)
    start = starts[:, : windows.shape[1]].argmax(axis=1)
    last = start + windows[np.arange(len(rows)), start].argmax(axis=1)
    columns = np.arange(pointers.shape[1])
    near_start = (columns >= start[:, None] - 2) & (columns <= last[:, None])
    near_end = (columns >= start[:, None]) & (columns <= last[:, None] + 4)
    probability = np.minimum((starts * near_start).sum(axis=1), (ends * near_end).sum(axis=1))
    pointers[rows, :, 0] *= ~near_start
    likely = probability >= _LEAST_PROBABILITY
    return zip(*(column[likely].tolist() for column in (rows, start, last + 1, probability)), strict=True)


@cache
def span_model() -> SpanModel:
    with np.load(MODEL_PATH) as arrays:
        return SpanModel(dict(arrays))
