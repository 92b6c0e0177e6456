"""Gold graphs: importing them, comparing predictions with them, and giving a paper's graph in the same form."""

import os
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from mathkb.errors import NotFoundError, UsageError
from mathkb.kb.papers import Papers, find_id, read_papers
from mathkb.kb.records import ComparedEdge, ImportReport
from mathkb.kb.stored import load_articles
from mathkb.model import Equation, LabelledGraph, number_key
from mathkb.model.assertions import USER, Assertion, Pin, timestamp
from mathkb.model.paper import Paper
from mathkb.store.transaction import Transaction
from mathkb.support.batches import batches
from mathkb.support.digest import digest

Pairs = list[tuple[str, str]]

_GRAPHS_PER_TRANSACTION = 50


class Gold(Papers):
    def import_edges(
        self, labels: str | os.PathLike[str] | Iterable[LabelledGraph], name: str | None = None
    ) -> ImportReport:
        """Load a gold label set. Its name is by default the file's stem."""
        from mathkb.extractors import EXTRACTORS
        from mathkb.ingest.labels import read_labels

        if isinstance(labels, str | os.PathLike):
            name, labels = Path(labels).stem if name is None else name, read_labels(labels)
        name = "gold" if name is None else name
        if not name.strip() or name.casefold() in (*EXTRACTORS, USER):
            raise UsageError(
                f"a label set cannot be called {name!r}, which is taken or empty; give another with --name"
            )
        report = ImportReport(name)
        for batch in batches(labels, _GRAPHS_PER_TRANSACTION):
            changes = self.store.write(partial(_import, batch, name, timestamp()))
            for graph in batch:
                if graph.article in changes:
                    _account(report, graph, *changes[graph.article])
                else:
                    report.absent_articles.append(graph.article)
        return report

    def compare(
        self, article: str | Paper, *, gold: str | None = None, source: str | None = None
    ) -> list[ComparedEdge]:
        """Which of an extractor's edges a gold set agrees with, and which it misses. By default the latest of each."""
        paper = article if isinstance(article, Paper) else self.paper(article)
        sets = paper.gold_sets
        gold = gold or next(reversed(sets), None)
        if gold is None or gold not in sets:
            remedy = f"its gold sets are {', '.join(sets)}" if sets else "`mathkb import-edges` loads one"
            raise NotFoundError(f"{paper.id} has no gold set{f' called {gold!r}' if gold else ''}; {remedy}")
        is_labelled = sets[gold].speaks_of(sets[gold].places(paper.by_key))
        wanted = {(claim.premise, claim.result): claim for claim in paper.according_to(gold).derivations}
        compared = []
        for claim in paper.according_to(source or paper.sources[0]).derivations:
            pair = (claim.premise, claim.result)
            if wanted.pop(pair, None):
                compared.append(ComparedEdge("agreed", claim))
            else:
                compared.append(ComparedEdge("extra" if is_labelled(pair) else "unlabelled", claim))
        return [*compared, *(ComparedEdge("missed", claim) for claim in wanted.values())]


def labelled_graphs(papers: Iterable[tuple[Paper, set[str] | None]], source: str | None) -> list[LabelledGraph]:
    """The graphs of a label file, each among some of its paper's anchors or all.

    They hold one source's claims if it is named, and else only what people have judged.
    """
    is_judged = source is None or source.casefold() == USER
    graphs = (_judged(paper, only) if is_judged else _claimed(paper, source or "", only) for paper, only in papers)
    if labelled := [graph for graph in graphs if graph.equations]:
        return labelled
    raise NotFoundError("no edge between equations has been judged here; accept or reject some, or import gold edges")


def _judged(paper: Paper, only: set[str] | None) -> LabelledGraph:
    """The equations that a gold set or a verdict speaks of. A prediction among them is listed as unjudged."""
    verdicts = {(claim.premise, claim.result): claim for claim in paper.claims if claim.source == USER}
    believed = {(claim.premise, claim.result): claim for claim in paper.derivations} | verdicts
    edges = [pair for pair, claim in believed.items() if claim.kind not in ("predicted", "rejected")]
    gold = [(given, given.places(paper.by_key)) for given in paper.gold_sets.values()]
    judged = {anchor for pair in (*verdicts, *edges) for anchor in pair}.union(*(now.values() for _, now in gold))
    anchors = [equation.anchor for equation in paper.article.equations if equation.anchor in judged]
    key = next((now[given.key_equation] for given, now in reversed(gold) if given.key_equation in now), None)
    unjudged = [pair for pair, claim in believed.items() if claim.kind == "predicted"]
    return _graph(paper, anchors, only, edges, key, unjudged)


def _claimed(paper: Paper, source: str, only: set[str] | None) -> LabelledGraph:
    edges = [(claim.premise, claim.result) for claim in paper.according_to(source).derivations]
    if given := paper.gold_sets.get(paper.source_named(source)):
        now = given.places(paper.by_key)
        unjudged = [(now.get(premise, ""), now.get(result, "")) for premise, result in given.unjudged]
        return _graph(paper, now.values(), only, edges, now.get(given.key_equation or ""), unjudged)
    return _graph(paper, (equation.anchor for equation in paper.article.equations), only, edges, paper.key_equation, [])


def _graph(
    paper: Paper, anchors: Iterable[str], only: set[str] | None, edges: Pairs, key: str | None, unjudged: Pairs
) -> LabelledGraph:
    numbers = {anchor: paper.by_anchor[anchor].number for anchor in anchors if only is None or anchor in only}
    said, silent = (tuple(pair for pair in pairs if numbers.keys() >= set(pair)) for pairs in (edges, unjudged))
    printed = {anchor: number for anchor, number in numbers.items() if number is not None}
    return LabelledGraph(paper.id, tuple(numbers), said, printed, key if key in numbers else None, silent)


def _import(
    graphs: Sequence[LabelledGraph], name: str, time: str, transaction: Transaction
) -> dict[str, tuple[Paper, Paper]]:
    """Each graph's paper before and after, by the name that the graph gives it."""
    from mathkb.kb.writing import saving

    ids = {graph.article: find_id(transaction, graph.article) or "" for graph in graphs}
    before = read_papers(transaction, ids.values())
    stored = load_articles(transaction, before)
    for graph in graphs:
        if paper := before.get(ids[graph.article]):
            found = _locate(paper, graph)
            # Pins go by the label file's own ids, so that the graph is kept as it was given.
            pins = tuple(
                replace(Pin.of(paper.by_anchor[found[anchor].anchor]), anchor=anchor)
                if anchor in found
                else Pin(anchor, graph.numbers.get(anchor))
                for anchor in graph.equations
            )
            given = Assertion(digest(paper.id, name, time, length=16), paper.id, "gold", name, time, pins, graph.edges)
            given = replace(given, key_equation=graph.key_equation, unjudged=graph.unjudged)
            stored[paper.id] = stored[paper.id].with_assertions([given])
    after = saving.save(transaction, [(article, [id]) for id, article in stored.items()], refresh_concepts=False)
    return {name: (before[id], after[id]) for name, id in ids.items() if id in after}


def _locate(paper: Paper, graph: LabelledGraph) -> dict[str, Equation]:
    """A label file's equations, by id; or by printed number where the ids are those of another format of the paper."""
    equations = paper.article.equations
    named = {alias: equation for equation in equations for alias in equation.aliases} | {e.anchor: e for e in equations}
    by_id = {anchor: named[anchor] for anchor in graph.equations if anchor in named}
    counts = Counter(equation.number for equation in equations)
    numbered = {equation.number: equation for equation in equations if counts[equation.number] == 1}
    numbers = {anchor: number_key(graph.numbers.get(anchor, anchor)) for anchor in graph.equations}
    by_number = {anchor: numbered[number] for anchor, number in numbers.items() if number in numbered}
    chosen = by_number if len(by_number) > 2 * len(by_id) else by_id
    # Two ids that name one equation: its own anchor wins over that of a row joined into it.
    owner = {e.anchor: anchor for anchor, e in sorted(chosen.items(), key=lambda item: item[0] == item[1].anchor)}
    return {anchor: equation for anchor, equation in chosen.items() if owner[equation.anchor] == anchor}


def _account(report: ImportReport, graph: LabelledGraph, before: Paper, after: Paper) -> None:
    report.articles.append(after.id)
    report.edges += len(after.according_to(report.name).derivations)
    pins = after.gold_sets[report.name].pins
    if absent := [pin.anchor for pin in pins if pin.key is None]:
        report.absent_equations[after.id] = absent
    stated = {anchor: number_key(number) for anchor, number in graph.numbers.items()}
    if other := [pin.anchor for pin in pins if pin.key and stated.get(pin.anchor, pin.number) != pin.number]:
        report.renumbered[after.id] = other
    was, now = ({(c.premise, c.result) for c in paper.derivations if c.kind == "gold"} for paper in (before, after))
    for name, given in before.gold_sets.items():
        spoke_of = given.speaks_of(given.places(before.by_key))
        if name != report.name and any(map(spoke_of, was ^ now)):
            report.overridden.setdefault(name, []).append(after.id)
