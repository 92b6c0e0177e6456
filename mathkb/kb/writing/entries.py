"""Makes an article's entry. This runs in the workers, and never inside a transaction."""

import os

import msgspec
from msgspec.structs import replace

from mathkb import formula
from mathkb.errors import InputError
from mathkb.ingest import Source
from mathkb.kb.indexes.formula_keys import formula_keys
from mathkb.kb.writing.catalogue import laid_over
from mathkb.kb.writing.matching import with_keys
from mathkb.kb.writing.versions import with_predictions
from mathkb.linking.citations.twins import formula_traits
from mathkb.model import Analysis, Metadata
from mathkb.model.entry import Entry, ExtractorChoice
from mathkb.pipeline.stages import Pipeline

LONGEST_ID = 1000  # Neo4j cannot index much more


def make_entry(pipeline: Pipeline, work: tuple[Source, str, dict[str, Metadata]]) -> Entry:
    """Reads and analyses a paper, given its file's version and the catalogue's records for its likely ids."""
    source, file, records = work
    article = pipeline.read(source)
    if len(article.id) + max((len(item.anchor) for item in article.results), default=0) > LONGEST_ID:
        raise InputError(f"its id or an equation's is longer than {LONGEST_ID} characters; shorten it")
    entry = Entry(Analysis(with_keys(article), pipeline.extractor), file=file)
    return _linked(pipeline, _extracted(pipeline, laid_over(entry, records.get(article.id))))


def analyse_again(pipeline: Pipeline, extract: bool, link: bool, entry: Entry) -> Entry:
    """Runs the stages that are asked for, and any that the entry is waiting for."""
    if extract or not entry.extraction:
        chosen = pipeline
        if entry.choice and not extract:
            chosen = replace(pipeline, extractor=entry.choice.name, options=tuple((entry.choice.options or {}).items()))
        entry = with_predictions(_extracted(chosen, entry), entry, keep_extractor=False)
    return _linked(pipeline, entry) if link or not entry.linker else entry


def with_formula_keys(entry: Entry) -> Entry:
    # One equation at a time, while its normal forms are at hand.
    formulas = (equation.latex for equation in entry.article.equations)
    found = [
        (formula.fingerprint(latex), formula_keys(latex), traits) if latex else (None, (), traits)
        for latex, traits in zip(formulas, formula_traits(entry.analysis), strict=True)
    ]
    fingerprints, keys, traits = zip(*found, strict=True) if found else ((), (), ())
    return replace(entry, fingerprints=fingerprints, formula_keys=keys, traits=traits)


def _extracted(pipeline: Pipeline, entry: Entry) -> Entry:
    analysis = pipeline.extract(entry.analysis)
    options = msgspec.to_builtins(dict(pipeline.options), enc_hook=os.path.abspath)
    choice = ExtractorChoice(analysis.extractor, options) if analysis.extractor != "default" or options else None
    return replace(entry, analysis=analysis, extraction=pipeline.extraction_version(), choice=choice)


def _linked(pipeline: Pipeline, entry: Entry) -> Entry:
    return with_formula_keys(replace(entry, analysis=pipeline.link(entry.analysis), linker=pipeline.linker_version()))
