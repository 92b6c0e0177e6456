"""Trains the span model: MiniLM learns from labels, and a small LSTM then learns from MiniLM on unlabelled papers.

usage: python scripts/spans/train.py DATA_DIR OUTPUT.npz [MOST_PAPERS]

It needs torch and transformers, and about 20 CPU minutes. Run `mathkb train identifiers` afterwards.
"""

import random
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch
from examples import Example, from_labels, from_symlink, sentences_of
from networks import Student, Teacher
from torch import Tensor, nn

from mathkb.evaluation.links.equations import EquationLabel, labelled_papers
from mathkb.evaluation.links.rebuilding import PAPERS, read_papers
from mathkb.evaluation.links.sets import read_lines
from mathkb.linking.identifiers.sentences import Words

_Answer = TypeVar("_Answer")
_LABELS = Path(__file__).resolve().parents[2] / "labels" / "symbols.jsonl"
_WORDS_PER_BATCH = 800


def batches(examples: Sequence[tuple[Words, _Answer]]) -> list[list[tuple[Words, _Answer]]]:
    """Batches of sentences of one length, in random order."""
    by_length = defaultdict(list)
    for example in random.sample(examples, len(examples)):
        by_length[len(example[0].words)].append(example)
    sizes = {length: _WORDS_PER_BATCH // length for length in by_length}
    found = [group[at : at + sizes[n]] for n, group in by_length.items() for at in range(0, len(group), sizes[n])]
    return random.sample(found, len(found))


def fit(
    network: nn.Module,
    examples: Sequence[tuple[Words, _Answer]],
    loss: Callable[[Tensor, list[_Answer]], Tensor],
    epochs: int,
    rate: float,
) -> None:
    """A pretrained encoder learns at a sixth of the rate."""
    groups = [
        {"params": [weight], "lr": rate / 6 if name.startswith("encoder.") else rate}
        for name, weight in network.named_parameters()
        if weight.requires_grad
    ]
    optimiser = torch.optim.AdamW(groups, fused=True)
    steps = [batch for _ in range(epochs) for batch in batches(examples)]
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 50, 1 - step / len(steps)))
    network.train()
    for batch in steps:
        (loss(network([sentence for sentence, _ in batch]), [answer for _, answer in batch]) / 50).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        schedule.step()
        optimiser.zero_grad()
    network.eval()


def label_loss(predicted: Tensor, answers: list[list[tuple[int, int, float]]]) -> Tensor:
    start, last, weight = map(torch.tensor, zip(*(target for targets in answers for target in targets), strict=True))
    rows = torch.arange(len(predicted))
    return -((predicted[rows, start + 1, 0] + predicted[rows, last + 1, 1]) * weight).sum()


def teacher_loss(predicted: Tensor, answers: list[Tensor]) -> Tensor:
    return -(torch.cat(answers) * predicted).sum()


def main(data: Path, output: Path, most: int | None) -> None:
    random.seed(0)
    torch.manual_seed(0)
    articles = {article.id: article for article in islice(read_papers(data / PAPERS), most)}
    labels = [label for label in read_lines(_LABELS, EquationLabel) if label.paper in articles]
    papers = list(labelled_papers(labels, articles.values()))
    symlink: list[Example] = list(islice(from_symlink(data / "linking/symlink/train"), most))
    teacher = Teacher()
    fit(teacher, [*symlink, *from_labels(papers)], label_loss, epochs=3, rate=9e-4)

    # The student never sees the labelled papers, on which the ranker learns how far to trust it.
    unlabelled = articles.keys() - {paper.article.id for paper in papers}
    sentences = [sentence for key in sorted(unlabelled) for sentence in sentences_of(articles[key])]
    taught = []
    with torch.no_grad():
        for batch in batches([(sentence, None) for sentence in sentences]):
            alike = [sentence for sentence, _ in batch]
            taught += zip(alike, teacher(alike).exp().split([len(one.occurrences) for one in alike]), strict=True)
    student = Student(sentences, teacher)
    fit(student, taught, teacher_loss, epochs=8, rate=6e-3)

    lists = {"vocabulary": student.vocabulary, "endings": student.endings}
    arrays = {name: np.frombuffer("\n".join(texts).encode(), np.uint8) for name, texts in lists.items()}
    np.savez_compressed(output, **arrays, **{name: one.half().numpy() for name, one in student.state_dict().items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if len(sys.argv) > 3 else None)
