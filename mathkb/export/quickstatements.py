"""Statements that the links suggest for Wikidata, in QuickStatements V1, for a person to review and submit."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import TextIO

from mathkb.export.values import writable
from mathkb.model.graph import Edge, Node
from mathkb.model.ids import parse_arxiv_id

MINIMUM_SCORE = 0.8

_DEFINING_FORMULA = "P2534"
_IN_DEFINING_FORMULA = "P7235"
_SYMBOL_REPRESENTS = "P9758"
_QUANTITY_SYMBOL = "P7973"
_SOURCE_ARXIV_ID = "S818"
_SOURCE_DOI = "S356"
_LONGEST_FORMULA = 400  # anything longer is a calculation, not a definition
_QID = re.compile(r"Q[1-9][0-9]*")


def write_quickstatements(elements: Iterable[Node | Edge], file: TextIO, minimum_score: float = MINIMUM_SCORE) -> None:
    """Each statement once, grouped by item. Unlike the other formats, this holds the links in memory to choose."""
    links = _Links(minimum_score)
    for element in elements:
        links.add(element)
    sources: dict[tuple[str, ...], str] = {}
    for statement, article in (*links.formulas(), *links.symbols()):
        sources.setdefault(statement, article)
    for statement in sorted(sources):
        file.write("\t".join((*statement, *_source(sources[statement]))) + "\n")


class _Links:
    def __init__(self, minimum_score: float) -> None:
        self._minimum_score = minimum_score
        self._nodes: dict[tuple[str, str], Node] = {}
        self._uses: defaultdict[str, list[Edge]] = defaultdict(list)
        self._links: dict[str, list[Edge]] = {"EXPRESSES": [], "DENOTES": []}

    def add(self, element: Node | Edge) -> None:
        if isinstance(element, Node):
            self._nodes[element.label, element.key] = element
        elif element.type == "USES":
            self._uses[element.start].append(element)
        elif element.type in self._links and _score(element) >= self._minimum_score and _QID.fullmatch(element.end):
            self._links[element.type].append(element)

    def formulas(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """The best equation for each item that has no defining formula, and what its symbols stand for."""
        meanings = {link.start: link.end for link in sorted(self._links["DENOTES"], key=_score)}
        done = set()
        for link in sorted(self._links["EXPRESSES"], key=lambda link: (-_score(link), link.start)):
            latex = self._text("Equation", link.start, "latex")
            if link.end in done or self._text("Concept", link.end, "formula") or not 0 < len(latex) <= _LONGEST_FORMULA:
                continue
            done.add(link.end)
            article = self._text("Equation", link.start, "article")
            yield (link.end, _DEFINING_FORMULA, _quoted(latex)), article
            for use in self._uses[link.start]:
                if use.end in meanings:
                    symbol = _quoted(self._text("Identifier", use.end, "symbol"))
                    yield (link.end, _IN_DEFINING_FORMULA, symbol, _SYMBOL_REPRESENTS, meanings[use.end]), article

    def symbols(self) -> Iterator[tuple[tuple[str, ...], str]]:
        """For each quantity, the symbol that most articles give it: one paper's `m_2` is not the symbol of mass."""
        users: defaultdict[str, defaultdict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
        for link in self._links["DENOTES"]:
            symbol = self._text("Identifier", link.start, "symbol")
            if symbol and self._text("Concept", link.end, "kind") in ("quantity", "constant"):
                users[link.end][symbol].add(self._text("Identifier", link.start, "article"))
        for qid, articles in users.items():
            _, _, symbol = min((-len(found), len(symbol), symbol) for symbol, found in articles.items())
            yield (qid, _QUANTITY_SYMBOL, _quoted(symbol)), min(articles[symbol])

    def _text(self, label: str, key: str, name: str) -> str:
        return str(self._nodes[label, key].properties.get(name) or "")


def _score(link: Edge) -> float:
    return float(link.properties.get("score", 0))


def _source(article: str) -> tuple[str, ...]:
    if parse_arxiv_id(article) == (article, None):
        return _SOURCE_ARXIV_ID, _quoted(article)
    return (_SOURCE_DOI, _quoted(article.upper())) if re.match(r"10\.\d+/", article) else ()


def _quoted(text: str) -> str:
    """The format has no escapes: a tab would end the value, and a line break the command."""
    return f'"{" ".join(writable(text).split())}"'
