"""Label files joined to the papers that they label."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest import Failure, Source, find_sources, read
from mathkb.ingest.labels import read_labels
from mathkb.model import Article, LabelledGraph, number_key

Paths = Iterable[str | os.PathLike[str]]

_EXTRA_WEIGHT = 1 / 3


class LabelledArticle(Struct, frozen=True):
    """An article, and what one or more label sets say of it."""

    article: Article
    graphs: tuple[LabelledGraph, ...]
    weight: float = 1.0  # in training


class LabelSet(Struct, frozen=True):
    name: str
    graphs: dict[str, LabelledGraph]  # by article
    extra: bool = False  # it is learnt from at a lower weight, and never scored


class Dataset(Struct, frozen=True):
    """Label sets, and the articles that they label. A graph whose article was not found is left out."""

    label_sets: tuple[LabelSet, ...]
    articles: dict[str, Article]
    warnings: tuple[str, ...] = ()

    def examples(self) -> list[LabelledArticle]:
        graphs = defaultdict(list)
        for label_set in self.label_sets:
            for article, graph in label_set.graphs.items():
                graphs[article].append(graph)
        main = {article for label_set in self.label_sets if not label_set.extra for article in label_set.graphs}
        return [
            LabelledArticle(self.articles[article], tuple(graphs[article]), 1.0 if article in main else _EXTRA_WEIGHT)
            for article in sorted(graphs)
        ]


def read_label_sets(paths: Paths, extra: bool = False) -> list[LabelSet]:
    return [LabelSet(Path(path).stem, {graph.article: graph for graph in read_labels(path)}, extra) for path in paths]


def load_dataset(labels: Paths, papers: Paths, extra: Paths = ()) -> Dataset:
    label_sets = read_label_sets(labels) + read_label_sets(extra, extra=True)
    wanted = {article for label_set in label_sets for article in label_set.graphs}
    articles, warnings = _read_papers(papers, wanted)
    found = []
    for label_set in label_sets:
        name, graphs = label_set.name, label_set.graphs
        present = {one: _with_anchors(graph, articles[one]) for one, graph in graphs.items() if one in articles}
        if not present:
            cause = f" ({warnings[0]})" if warnings else ""
            raise InputError(f"no article of {name} is among the papers{cause}; give their folder with --papers")
        if absent := [article for article in graphs if article not in articles]:
            warnings.append(
                f"{name}: {len(absent)} of {len(graphs)} articles are not among the papers: {_some(absent)}"
            )
        if lost := _lost_equations(present, articles):
            warnings.append(f"{name}: {len(lost)} labelled equations are not in their articles: {_some(lost)}")
        found.append(replace(label_set, graphs=present))
    return Dataset(tuple(found), articles, tuple(warnings))


def _read_papers(papers: Paths, wanted: set[str]) -> tuple[dict[str, Article], list[str]]:
    articles: dict[str, Article] = {}
    warnings = []
    for found in find_sources(papers):
        if isinstance(found, Failure):
            warnings.append(str(found))
        elif isinstance(found, Source):
            try:
                article = read(found)
            except InputError as error:
                warnings.append(str(error))
                continue
            if article.id in wanted:
                articles.setdefault(article.id, article)
    return articles, warnings


def _with_anchors(graph: LabelledGraph, article: Article) -> LabelledGraph:
    """Labels may name an equation by its anchor, a `\\label` or its printed number."""
    anchors = {equation.number: equation.anchor for equation in reversed(article.equations) if equation.number}
    anchors |= {alias: equation.anchor for equation in article.equations for alias in equation.aliases}
    anchors |= {equation.anchor: equation.anchor for equation in article.equations}

    def anchor(name: str) -> str:
        return anchors.get(name) or anchors.get(number_key(name), name)

    return replace(
        graph,
        equations=tuple(dict.fromkeys(map(anchor, graph.equations))),
        edges=tuple(dict.fromkeys((anchor(premise), anchor(result)) for premise, result in graph.edges)),
        unjudged=tuple((anchor(premise), anchor(result)) for premise, result in graph.unjudged),
        key_equation=graph.key_equation and anchor(graph.key_equation),
    )


def _lost_equations(graphs: Mapping[str, LabelledGraph], articles: Mapping[str, Article]) -> list[str]:
    return [
        f"{article}#{anchor}"
        for article, graph in graphs.items()
        for anchor in sorted(set(graph.equations) - {equation.anchor for equation in articles[article].equations})
    ]


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:3]) + (", …" if len(names) > 3 else "")
