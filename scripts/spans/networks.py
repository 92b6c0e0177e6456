"""The teacher and the student. Each gives, for every occurrence of a symbol, where its description starts and ends.

The result holds log probabilities by occurrence, word and start or end. Word 0 stands for "no description".
"""

from collections import Counter
from collections.abc import Sequence
from functools import cache

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from mathkb.linking.identifiers.sentences import Words
from mathkb.linking.identifiers.span_model import word_ids

_TEACHER = "sentence-transformers/all-MiniLM-L6-v2"
_FORMS = "symbol applied tuple family definition value member map bound other math number display equation"
_PLACEHOLDERS = [f"<{name}>" for name in (*_FORMS.split(), "citation", "reference")]
_WIDTH, _POINTER, _REACH, _ENDINGS = 64, 48, 24, 400
_LEAST_USES = 3


def _places(batch: Sequence[Words]) -> tuple[Tensor, Tensor]:
    """The sentence and the word of each occurrence."""
    pairs = [(number, one.at) for number, sentence in enumerate(batch) for one in sentence.occurrences]
    return torch.tensor([number for number, _ in pairs]), torch.tensor([at for _, at in pairs])


class Teacher(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(_TEACHER)
        self.encoder = AutoModel.from_pretrained(_TEACHER, add_pooling_layer=False, attention_probs_dropout_prob=0.0)
        self.pieces = cache(self._pieces)
        table = self.encoder.embeddings.word_embeddings.weight.requires_grad_(False)
        # Each placeholder takes one of BERT's unused tokens, and starts close to "x".
        for row, word in enumerate(_PLACEHOLDERS, 1):
            table[row] = 0.7 * table[self.pieces("x")[0]] + 0.3 * table[self.pieces(word[1:-1])[0]]
        self.placeholders = nn.Embedding(len(_PLACEHOLDERS) + 1, 384, padding_idx=0)
        self.query, self.key, self.distances = nn.Linear(384, 256), nn.Linear(384, 256), nn.Embedding(65, 2)
        self.placeholders.weight.data *= 0.005
        self.distances.weight.data *= 0

    def _pieces(self, word: str) -> list[int]:
        if word in _PLACEHOLDERS:
            return [1 + _PLACEHOLDERS.index(word)]
        return self.tokenizer(word, add_special_tokens=False)["input_ids"][:4] or [self.tokenizer.unk_token_id]

    def vector(self, word: str) -> Tensor:
        return self.encoder.embeddings.word_embeddings.weight[self.pieces(word)].mean(0)

    def forward(self, batch: Sequence[Words]) -> Tensor:
        rows, starts = [], []
        for sentence in batch:
            row, first = [self.tokenizer.cls_token_id], [0]
            for word in sentence.words:
                first.append(len(row))
                row += self.pieces(word)
            rows.append(torch.tensor([*row, self.tokenizer.sep_token_id]))
            starts.append(torch.tensor(first))
        ids, firsts = (nn.utils.rnn.pad_sequence(one, batch_first=True) for one in (rows, starts))
        embedded = self.encoder.embeddings.word_embeddings(ids) + self.placeholders(ids * (ids <= len(_PLACEHOLDERS)))
        states = self.encoder(inputs_embeds=embedded, attention_mask=ids > 0).last_hidden_state
        states = states.gather(1, firsts[..., None].expand(-1, -1, 384))
        owner, at = _places(batch)
        queries, keys = self.query(states[owner, at + 1]), self.key(states)[owner]
        scores = torch.einsum("ncd,nlcd->nlc", queries.unflatten(-1, (2, -1)), keys.unflatten(-1, (2, -1))) / 4
        distance = (torch.arange(states.shape[1]) - at[:, None] - 1).clamp(-31, 32) + 32
        distance[:, 0] = 0
        is_padding = firsts[owner] == 0
        is_padding[:, 0] = False
        return (scores + 10 * self.distances(distance)).masked_fill(is_padding[..., None], -1e4).log_softmax(1)


class Student(nn.Module):
    """What mathkb.linking.identifiers.span_model runs in numpy. A batch's sentences must be of one length."""

    def __init__(self, sentences: Sequence[Words], teacher: Teacher) -> None:
        super().__init__()
        uses = Counter(word.lower() for sentence in sentences for word in sentence.words)
        words = [word for word, count in uses.most_common() if count >= _LEAST_USES]
        endings = [ending for ending, _ in Counter(word[-3:] for word in words).most_common(_ENDINGS)]
        self.vocabulary, self.endings = ({text: row for row, text in enumerate(one, 1)} for one in (words, endings))
        vectors = torch.stack([teacher.vector(word) for word in words])
        vectors -= vectors.mean(0)
        vectors = vectors @ torch.pca_lowrank(vectors, _WIDTH, niter=4)[2]
        self.words = nn.Embedding.from_pretrained(
            torch.cat([vectors[:1] * 0, vectors / vectors.std() / 2]), freeze=False
        )
        self.suffixes, self.cases = nn.Embedding(len(endings) + 1, _WIDTH), nn.Embedding(4, _WIDTH)
        self.distances = nn.Embedding(2 * _REACH + 2, 2)
        for table in (self.suffixes, self.cases, self.distances):
            table.weight.data *= 0.1
        self.lstm = nn.LSTM(_WIDTH, _WIDTH, 2, batch_first=True, bidirectional=True)
        self.query, self.key = nn.Linear(2 * _WIDTH, 2 * _POINTER), nn.Linear(2 * _WIDTH, 2 * _POINTER)
        self.none = nn.Linear(2 * _WIDTH, 2)

    def forward(self, batch: Sequence[Words]) -> Tensor:
        ids = torch.tensor([[word_ids(word, self.vocabulary, self.endings) for word in one.words] for one in batch])
        words = ids[..., 0]
        if self.training:  # hiding some rarer words teaches it to read unknown ones
            words = words * ((torch.rand(words.shape) > 0.08) | (words < 250))
        states = self.lstm(self.words(words) + self.suffixes(ids[..., 1]) + self.cases(ids[..., 2]))[0]
        owner, at = _places(batch)
        symbols = states[owner, at]
        products = self.query(symbols)[:, None] * self.key(states)[owner]
        distance = (torch.arange(states.shape[1]) - at[:, None]).clamp(-_REACH, _REACH) + _REACH
        scores = products.unflatten(-1, (2, -1)).sum(-1) + 3 * self.distances(distance)
        return torch.cat([self.none(symbols)[:, None], scores], 1).log_softmax(1)
