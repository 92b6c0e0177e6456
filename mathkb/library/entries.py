"""Making an article's entry, and putting entries in the store. The making runs in worker processes."""

from collections.abc import Sequence

from msgspec.structs import replace

from mathkb import formula
from mathkb.errors import InputError
from mathkb.ingest import Source
from mathkb.ingest.reading import with_metadata
from mathkb.library.search import formula_keys
from mathkb.model import Analysis, Article, Metadata
from mathkb.pipeline.stages import Pipeline
from mathkb.store.assertions import Assertion
from mathkb.store.entry import Entry
from mathkb.store.paper import Paper
from mathkb.store.projection import category_id
from mathkb.store.transaction import Transaction

LONGEST_ID = 1000  # Neo4j cannot index much more


def make_entry(pipeline: Pipeline, versioned: tuple[Source, str]) -> Entry:
    source, file = versioned
    analysis = pipeline.run(source)
    article = analysis.article
    if len(article.id) + max((len(equation.anchor) for equation in article.equations), default=0) > LONGEST_ID:
        raise InputError(f"its id or an equation's is longer than {LONGEST_ID} characters; shorten it")
    return _with_formula_keys(Entry(analysis, (), (), file, pipeline.extraction_version(), pipeline.linker_version()))


def relinked(pipeline: Pipeline, entry: Entry) -> Entry:
    return _with_formula_keys(replace(entry, analysis=pipeline.link(entry.analysis), linker=pipeline.linker_version()))


def reanalysed(pipeline: Pipeline, entry: Entry) -> Entry:
    extracted = replace(entry, analysis=pipeline.extract(entry.analysis), extraction=pipeline.extraction_version())
    return with_earlier_predictions(relinked(pipeline, extracted), entry)


def with_earlier_predictions(new: Entry, old: Entry) -> Entry:
    """What other extractors said stays on record for as long as the equations are the same."""
    if _formulas(new.analysis) != _formulas(old.analysis):
        return new
    earlier = old.earlier | {old.analysis.extractor: old.analysis.derivations}
    return replace(new, earlier={name: edges for name, edges in earlier.items() if name != new.analysis.extractor})


def with_catalogue(pipeline: Pipeline, entry: Entry, assertions: Sequence[Assertion]) -> Entry:
    """Lay a catalogue record over the paper's own front matter, and link again, since the subject guides the linker."""
    record = next((given.metadata for given in assertions if given.metadata), None)
    if record is None:
        return entry
    article = entry.analysis.article
    own = entry.own_metadata or _front_matter(article)
    bare = replace(
        article,
        title=own.title,
        abstract=own.abstract,
        authors=own.authors,
        date=own.date,
        licence=own.licence,
        categories=own.categories,
    )
    return relinked(
        pipeline,
        replace(entry, analysis=replace(entry.analysis, article=with_metadata(bare, record)), own_metadata=own),
    )


def replace_papers(transaction: Transaction, old: Sequence[Paper], new: Sequence[Paper]) -> None:
    transaction.delete_papers(paper.id for paper in old)
    add_concepts(transaction, new)
    transaction.add_papers(new)
    prune(transaction, old, new)


def add_concepts(transaction: Transaction, papers: Sequence[Paper], *, only_absent: bool = False) -> None:
    """Store what the papers link to. Stored concepts are brought up to the present vocabulary, unless told not."""
    labels = {qid: label for paper in papers for qid, label in paper.concepts.items()}
    if only_absent:
        for qid in transaction.column("concept-versions", qids=list(labels)):
            del labels[qid]
    if labels:
        from mathkb.linking.vocabulary import load_vocabulary

        vocabulary = load_vocabulary()
        transaction.add_concepts(labels, vocabulary.concepts, vocabulary.version)


def prune(transaction: Transaction, old: Sequence[Paper], new: Sequence[Paper]) -> None:
    transaction.prune(
        {qid for paper in old for qid in paper.concepts} - {qid for paper in new for qid in paper.concepts},
        {category_id(category) for paper in old for category in paper.article.categories},
    )


def _with_formula_keys(entry: Entry) -> Entry:
    formulas = [equation.latex for equation in entry.analysis.article.equations]
    return replace(
        entry,
        fingerprints=tuple(formula.fingerprint(latex) if latex else None for latex in formulas),
        formula_keys=tuple(formula_keys(latex) if latex else () for latex in formulas),
    )


def _formulas(analysis: Analysis) -> list[tuple[str, str]]:
    return [(equation.anchor, equation.latex) for equation in analysis.article.equations]


def _front_matter(article: Article) -> Metadata:
    front = (article.title, article.abstract, article.authors, article.date, article.licence, article.categories)
    return Metadata(article.id, None, *front)
