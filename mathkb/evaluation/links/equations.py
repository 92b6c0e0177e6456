"""Labels for all the symbols of an equation. labels/README.md has the format."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from mathkb.errors import InputError
from mathkb.formula import canonical_symbol
from mathkb.linking.vocabulary import name_key
from mathkb.model import Article

_LONGEST_NAME = 12  # words


class EquationLabel(Struct, frozen=True):
    """Each symbol's acceptable names, as the fewest words that a right name must have. It may have none."""

    paper: str
    number: str
    symbols: dict[str, tuple[str, ...]]


class LabelledPaper(Struct, frozen=True):
    article: Article
    names: dict[str, dict[str, tuple[str, ...]]]  # anchor → symbol → names
    is_whole: bool = True  # a symbol in a script that has no label has no meaning


def labelled_papers(labels: Iterable[EquationLabel], articles: Iterable[Article]) -> Iterator[LabelledPaper]:
    by_paper: dict[str, list[EquationLabel]] = {}
    for label in labels:
        by_paper.setdefault(label.paper, []).append(label)
    for article in articles:
        anchors = {equation.number: equation.anchor for equation in reversed(article.equations)}
        names = {
            anchors[label.number]: {canonical_symbol(symbol): found for symbol, found in label.symbols.items()}
            for label in by_paper.pop(article.id, ())
            if label.number in anchors
        }
        if names:
            yield LabelledPaper(article, names)
    if by_paper:
        raise InputError(f"the labels speak of {min(by_paper)}, which is not among the papers; add its source")


def is_right(name: str, acceptable: Iterable[str]) -> bool:
    words = set(name_key(name).split())
    return len(name.split()) <= _LONGEST_NAME and any(set(name_key(other).split()) <= words for other in acceptable)
