"""What a new version of a paper inherits from the stored one."""

from collections.abc import Iterable

from msgspec.structs import replace

from mathkb.kb.writing.identity import is_gone
from mathkb.kb.writing.matching import match, traces, with_keys
from mathkb.model import Article, Derivation
from mathkb.model.entry import Entry, StoredArticle
from mathkb.support.digest import digest

_MOST_FILES = 16
_MOST_GONE = 200  # that no assertion is pinned to; a user's own edges may hang on these


def succeeded(stored: StoredArticle, entry: Entry, *, chooses_extractor: bool) -> StoredArticle:
    """The new entry with the keys, assertions and extractor of the stored one."""
    old = stored.entry
    before = traces(old.article)
    carried = match(before, traces(entry.article), old.gone)
    article = with_keys(entry.article, carried, {trace.key for trace in (*old.gone, *before)})
    kept, pinned = set(carried.values()), {pin.key for given in stored.assertions for pin in given.pins}
    gone = [trace for trace in (*before, *old.gone) if trace.key not in kept]
    seen = (
        old if old.article.source == article.source else with_other_file(old, old.article.source, old.article.checksum)
    )
    entry = replace(
        entry,
        analysis=replace(entry.analysis, article=article),
        paths=tuple(path for path in seen.paths if path != article.source),
        passed_over=tuple(checksum for checksum in seen.passed_over if checksum != article.checksum),
        gone=tuple(t for at, t in enumerate(gone) if t.key in pinned or at < max(_MOST_GONE, len(before))),
    )
    return StoredArticle(with_predictions(entry, old, keep_extractor=not chooses_extractor), stored.assertions)


def with_other_file(entry: Entry, path: str, checksum: str) -> Entry:
    """Notes a further file of the paper, so that neither is taken for an edit of the other."""
    paths = [known for known in dict.fromkeys((*entry.paths, path)) if not is_gone(known)]
    checksums = tuple(dict.fromkeys((*entry.passed_over, checksum)))
    return replace(entry, paths=tuple(paths[-_MOST_FILES:]), passed_over=checksums[-_MOST_FILES:])


def with_predictions(new: Entry, old: Entry, *, keep_extractor: bool) -> Entry:
    """Keeps what other extractors said of the equations that remain, and an extractor that the user chose."""
    now = _anchors_now(old.article, new.article)
    predictions = old.earlier | {old.analysis.extractor: old.analysis.derivations}
    earlier = {name: _moved(edges, now) for name, edges in predictions.items() if old.article.sentences}
    if keep_extractor and old.choice:
        ranking = (*(now[anchor] for anchor in old.analysis.ranking if anchor in now), *new.analysis.ranking)
        analysis = replace(
            new.analysis,
            extractor=old.analysis.extractor,
            derivations=earlier[old.analysis.extractor],
            ranking=tuple(dict.fromkeys(ranking)),
        )
        # Its edges stand until it has been run on the edited text.
        is_due = old.article.checksum != new.article.checksum
        if is_due and old.choice.options is None:
            notice = f"the edges of {old.choice.name} were carried over; name it with its options to run it on the edit"
            analysis, is_due = replace(analysis, warnings=(notice, *analysis.warnings)), False
        new = replace(new, analysis=analysis, choice=old.choice, extraction="" if is_due else old.extraction)
    return replace(new, earlier={name: edges for name, edges in earlier.items() if name != new.analysis.extractor})


def absorbed(stored: StoredArticle, other: StoredArticle) -> tuple[StoredArticle, dict[str, str]]:
    """The article with the assertions of another that turned out to be the same paper, and the keys that theirs get."""
    theirs = traces(other.entry.article)
    keys = {old: new for new, old in match(theirs, traces(stored.entry.article), other.entry.gone).items()}
    gone = [
        replace(trace, key=keys.setdefault(trace.key, digest(other.id, trace.key, length=8)), before=None, after=None)
        for trace in (*theirs, *other.entry.gone)
        if trace.key not in keys
    ]
    assertions = (
        replace(given, pins=tuple(replace(pin, key=pin.key and keys.get(pin.key, pin.key)) for pin in given.pins))
        for given in other.assertions
    )
    entry = replace(stored.entry, gone=(*stored.entry.gone, *gone))
    return replace(stored, entry=entry).with_assertions(assertions), keys


def _anchors_now(old: Article, new: Article) -> dict[str, str]:
    anchors = {equation.key: equation.anchor for equation in new.equations}
    return {equation.anchor: anchors[equation.key] for equation in old.equations if equation.key in anchors}


def _moved(edges: Iterable[Derivation], now: dict[str, str]) -> tuple[Derivation, ...]:
    return tuple(
        replace(edge, premise=now[edge.premise], result=now[edge.result])
        for edge in edges
        if edge.premise in now and edge.result in now
    )
