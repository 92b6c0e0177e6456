"""Precision and recall of links against a labelled set. Each label gets one answer, the first that is listed.

identifier_name                      the QID or the name is the label's, case, articles and plurals aside
identifier_qid, formula_qid          the QID is; a quantity is no answer in a set that labels no formula with one
mention_qid, mention_title           the QID is, for labels with `systems` or `relevance`; else the Wikipedia title
description_exact, description_head  the stated name, or its head, is that of a label with `start` and `end`
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from mathkb.classify.shipped import with_predicted_category
from mathkb.errors import InputError
from mathkb.evaluation.links.sets import LabelledDocument, LinkLabel, read_set
from mathkb.linking import Links, link
from mathkb.linking.formulas import Method
from mathkb.linking.identifiers.names import name_of
from mathkb.linking.vocabulary import Vocabulary
from mathkb.model import Article, Identifier, Mention
from mathkb.support.plurals import singular

_FONT = re.compile(r"\\(?:math(?:bf|rm|it|sf|bb|cal)|boldsymbol|bm|text(?:rm)?|vec|displaystyle|rm|bf)(?![a-zA-Z])")
_LAYOUT = re.compile(r"\\(?:begin|end)\{\w+\*?\}|\\tag\*?\{[^}]*\}|\\\\|\\[,;:! ]|\\q?quad|[&.,;]")


class LinkOutcome(NamedTuple):
    measure: str
    wanted: bool
    given: bool
    right: bool


class LinkScore(Struct, frozen=True):
    set: str
    measure: str
    labels: int
    precision: float
    recall: float
    f1: float


def score_set(folder: Path, vocabulary: Vocabulary, formulas: Method = "default") -> list[LinkScore]:
    documents = read_set(folder)
    laws_only = _is_set_of_laws(documents, vocabulary)
    outcomes = (outcomes_of(document, vocabulary, formulas, laws_only) for document in documents)
    scores = summarise(folder.resolve().name, chain.from_iterable(outcomes))
    if not scores:
        raise InputError(f"{folder}: no label gives a name, a QID or a Wikipedia title; there is nothing to score")
    return scores


def _is_set_of_laws(documents: list[LabelledDocument], vocabulary: Vocabulary) -> bool:
    """Whether no formula is labelled with a quantity. Naming the quantity that a formula gives is then no answer."""
    qids = {qid for document in documents for label in document.labels if label.kind == "formula" for qid in label.qids}
    return not any(vocabulary.concepts[qid].kind == "quantity" for qid in qids & vocabulary.concepts.keys())


def summarise(name: str, outcomes: Iterable[LinkOutcome]) -> list[LinkScore]:
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for measure, wanted, given, right in outcomes:
        totals[measure].update(wanted=int(wanted), given=int(given), right=int(right))
    return [
        LinkScore(
            name,
            measure,
            total["wanted"],
            round(total["right"] / max(total["given"], 1), 3),
            round(total["right"] / max(total["wanted"], 1), 3),
            round(2 * total["right"] / max(total["given"] + total["wanted"], 1), 3),
        )
        for measure, total in totals.items()
    ]


def outcomes_of(
    document: LabelledDocument, vocabulary: Vocabulary, formulas: Method, laws_only: bool
) -> Iterator[LinkOutcome]:
    if not document.labels:
        return
    article = with_predicted_category(document.article() or Article(document.id, ""))
    links = link(article, vocabulary, formulas=formulas)
    yield from _descriptions([label for label in document.labels if label.is_span], links)
    for label in document.labels:
        if label.kind == "identifier" and not label.is_span:
            yield from _identifier(label, identifier_for(label, article, links))
        elif label.kind == "formula" and label.qids:
            anchor = _anchor_of(label.latex, article)
            qids = [
                found.link.qid
                for found in links.formula_links
                if found.equation == anchor
                and not (laws_only and found.role != "law" and found.link.qid not in label.qids)
            ]
            yield LinkOutcome("formula_qid", True, bool(qids), bool(qids) and qids[0] in label.qids)
        elif label.kind == "mention":
            yield from _mention(label, next((m for m in links.mentions if same_name(m.text, label.text)), None))


def identifier_for(label: LinkLabel, article: Article, links: Links) -> Identifier | None:
    """The symbol's meaning in the labelled formula, or else its first meaning."""
    meanings = [found for found in links.identifiers if _symbol_key(found.symbol) == _symbol_key(label.symbol)]
    anchor = _anchor_of(label.formula or "", article)
    return next((found for found in meanings if anchor in found.equations), meanings[0] if meanings else None)


def same_name(one: str, other: str) -> bool:
    return _name_key(one) == _name_key(other)


def same_head(name: str, description: str) -> bool:
    """Whether two phrases are about the same noun, wherever each was cut off."""
    ours, theirs = (" ".join(map(singular, re.findall(r"\w+", text.casefold()))) for text in (name, description))
    return name_of(ours).head in theirs.split() and name_of(theirs).head in ours.split()


def _identifier(label: LinkLabel, answer: Identifier | None) -> Iterator[LinkOutcome]:
    name = answer.name if answer else None
    qid = answer.link.qid if answer and answer.link else None
    if label.names:
        is_named = name is not None and any(same_name(name, gold) for gold in label.names)
        yield LinkOutcome("identifier_name", True, bool(name or qid), is_named or qid in label.qids)
    if label.qids:
        yield LinkOutcome("identifier_qid", True, qid is not None, qid in label.qids)


def _descriptions(labels: list[LinkLabel], links: Links) -> Iterator[LinkOutcome]:
    """One (symbol, description) pair for each symbol. These sets know nothing of conventions, so those are left out."""
    gold: dict[str, list[str]] = defaultdict(list)
    for label in labels:
        gold[label.identifier] += label.names
    stated = {
        found.symbol: found.name for found in reversed(links.identifiers) if found.name and found.sentence is not None
    }
    for symbol, descriptions in gold.items():
        name = stated.get(symbol)
        for measure, same in (("description_exact", same_name), ("description_head", same_head)):
            is_right = name is not None and any(same(name, description) for description in descriptions)
            yield LinkOutcome(measure, bool(descriptions), name is not None, is_right)


def _mention(label: LinkLabel, answer: Mention | None) -> Iterator[LinkOutcome]:
    if label.systems is not None or label.relevance is not None:
        is_right = answer is not None and answer.link.qid in label.qids
        yield LinkOutcome("mention_qid", bool(label.qids), answer is not None, is_right)
    elif label.enwiki:
        title = answer.enwiki if answer else None
        yield LinkOutcome(
            "mention_title", True, title is not None, same_name(title or "", label.enwiki.replace("_", " "))
        )


def _anchor_of(tex: str, article: Article) -> str | None:
    key = _formula_key(tex)
    return next((equation.anchor for equation in article.equations if _formula_key(equation.latex) == key), None)


def _symbol_key(tex: str) -> str:
    return re.sub(r"[{}\s]", "", _FONT.sub("", tex))


def _formula_key(tex: str) -> str:
    return _symbol_key(_LAYOUT.sub("", tex))


def _name_key(name: str) -> str:
    words = re.findall(r"\w+", name.casefold())
    return " ".join(singular(word) for word in words if word not in ("a", "an", "the"))
