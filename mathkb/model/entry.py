"""What the stages found in one article. With the article's assertions, it is all that its graph is made from."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from mathkb.model.analysis import Analysis, Derivation
from mathkb.model.article import Article, Metadata
from mathkb.model.assertions import USER, Assertion


class Trace(Struct, frozen=True, omit_defaults=True):
    """What an equation or statement is recognised by in another version of its paper."""

    key: str
    text: str  # an equation's TeX, or a statement's words
    is_statement: bool = False
    lead: str = ""  # the words that introduce an equation, or a statement's name
    labels: tuple[str, ...] = ()
    before: str | None = None  # the keys of its neighbours; empty at either end of the paper
    after: str | None = None


class Traits(Struct, frozen=True, omit_defaults=True, gc=False):
    """Two equations are twins if their shared `marks`, less their shared `offsets`, reach both `needs`."""

    needs: float
    marks: tuple[str, ...] = ()
    offsets: tuple[str, ...] = ()


class ExtractorChoice(Struct, frozen=True):
    """An extractor that the user named for an article, which stays until another is named."""

    name: str
    options: dict[str, Any] | None  # None where format 1 did not keep them


class Entry(Struct, frozen=True, omit_defaults=True):
    analysis: Analysis
    fingerprints: tuple[str | None, ...] = ()  # one for each equation
    formula_keys: tuple[tuple[str, ...], ...] = ()  # for each equation, the coarser keys to find it by
    traits: tuple[Traits | None, ...] = ()  # for each equation; None for one that says too little to have a twin
    file: str = ""  # a hash of the source and its reader
    extraction: str = ""  # the version of the extractor, with its options; empty if the edges must be found again
    linker: str = ""  # the version of the vocabulary and linker; empty if it must be linked again
    choice: ExtractorChoice | None = None
    earlier: dict[str, tuple[Derivation, ...]] = {}  # what other extractors said
    record: Metadata | None = None  # the catalogue record that is laid over the article
    own_metadata: Metadata | None = None  # the paper's front matter, where a record has overridden it
    paths: tuple[str, ...] = ()  # where else its file has been seen
    passed_over: tuple[str, ...] = ()  # the checksums of its other files, which are not to replace it
    gone: tuple[Trace, ...] = ()  # results that an edit took out, in case they return

    @property
    def article(self) -> Article:
        return self.analysis.article

    def with_article(self, **changes: Any) -> "Entry":
        return replace(self, analysis=replace(self.analysis, article=replace(self.article, **changes)))


class StoredArticle(Struct, frozen=True):
    """An entry and its assertions. One that was removed is kept while anything of the user's belongs to it."""

    entry: Entry
    assertions: tuple[Assertion, ...] = ()
    removed: bool = False

    @property
    def id(self) -> str:
        return self.entry.article.id

    @property
    def record(self) -> Metadata | None:
        return next((given.metadata for given in self.assertions if given.metadata), None)

    def renamed(self, name: str) -> "StoredArticle":
        """The article under a name of its own, having given up one that another paper has."""
        entry = self.entry if name == self.id else self.entry.with_article(id=name, id_origin="file", aliases=())
        return replace(self, entry=entry)

    def with_assertions(self, assertions: Iterable[Assertion]) -> "StoredArticle":
        """Corrections add up. A label set or catalogue has one assertion an article, which its next import replaces."""
        every = sorted((*self.assertions, *assertions), key=lambda given: (given.time, given.id))
        latest = {given.id if given.source == USER else (given.kind, given.source): given for given in every}
        kept = sorted(latest.values(), key=lambda given: (given.time, given.id))
        return replace(self, assertions=tuple(replace(given, article=self.id) for given in kept))
