"""What rests on a concept, with the route to each result."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from mathkb.kb.records import TERM, Dependent
from mathkb.model.results import Result, breadth_first
from mathkb.store.transaction import Reader

Place = tuple[str, str]  # an article and an anchor


class DependentsWalk:
    """The walk of the named query `depends-on`, taken a few papers at a time so that it can stop after a page."""

    def __init__(self, reader: Reader, qids: Sequence[str], *, are_rare: bool) -> None:
        self._reader, self._qids = reader, qids
        self._holders = "holders-of-rare" if are_rare else "holders"
        self._results: dict[Place, tuple[Result, list[Place]]] = {}  # each with those that rest on it directly
        self._given: set[Place] = set()
        self._leaving: dict[Place, Dependent] = {}  # those on which a result of another paper rests

    def within(self, articles: Sequence[str]) -> Iterator[Dependent]:
        self._results.clear()
        starts: dict[str, dict[Place, Dependent]] = {article: {} for article in articles}
        terms = [qid.removeprefix(TERM) for qid in self._qids if qid.startswith(TERM)]
        (holders,) = self._reader.column(self._holders, ids=articles, qids=self._qids, terms=terms)
        for _, qid, label, role, results in sorted(holders, key=lambda holder: holder[:2]):
            for fields, leads_on in (one for one in results if one[0][0] in starts):
                result, place, about = Result(*fields), (fields[0], fields[1]), (qid, label, role)
                starts[place[0]].setdefault(place, Dependent.of(result, 0, (place[1],), (result.name,), *about))
                if not leads_on:  # a paper's other results are loaded only once one is needed
                    self._results[place] = result, []
        for article in articles:
            for found in self._from(starts[article], lambda place, onto: onto[0] == place[0]):
                self._given.add(place := (found.article, found.anchor))
                if any(onto[0] != article for onto in self._results[place][1]):
                    self._leaving[place] = found
                yield found

    def across(self) -> list[Dependent]:
        found = self._from(self._leaving, lambda _, onto: onto not in self._given)
        return sorted((one for one in found if (one.article, one.anchor) not in self._given), key=lambda one: one.order)

    def _from(self, starts: dict[Place, Dependent], follows: Callable[[Place, Place], bool]) -> list[Dependent]:
        def onward(place: Place) -> list[tuple[Place, None]]:
            places = [onto for onto in self._at(place)[1] if follows(place, onto)]
            self._load({article for article, anchor in places if (article, anchor) not in self._results})
            return [(onto, None) for onto in sorted(filter(self._results.get, places), key=self._order)]

        found = dict(starts)
        named_in_full = dict.fromkeys(starts, 0)  # how many of a route's names already have their article
        for place, (_, via, _) in breadth_first(sorted(starts, key=self._order), onward).items():
            if via is not None:
                result, last = self._results[place][0], found[via]
                names, full = last.route_names, named_in_full[via]
                if place[0] != via[0]:
                    names, full = (*names[:full], *(f"{via[0]} {name}" for name in names[full:])), len(names)
                named_in_full[place] = full
                route = (last.depth + 1, (*last.route, result.anchor), (*names, result.name))
                found[place] = Dependent.of(result, *route, last.qid, last.label, last.role)
        return sorted(found.values(), key=lambda one: (one.depth, one.order))

    def _order(self, place: Place) -> tuple[str, bool, int]:
        return self._at(place)[0].order

    def _at(self, place: Place) -> tuple[Result, list[Place]]:
        if place not in self._results:
            self._load([place[0]])
        return self._results[place]

    def _load(self, articles: Iterable[str]) -> None:
        if ids := sorted(articles):
            for fields, onto in self._reader.column("results-with-consequences", ids=ids)[0]:
                self._results[fields[0], fields[1]] = Result(*fields), [tuple(place) for place in onto]
