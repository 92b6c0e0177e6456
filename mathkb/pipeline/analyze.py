"""Analysis with no store."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from functools import partial
from itertools import islice
from tempfile import SpooledTemporaryFile

from msgspec import msgpack
from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest import Failure, Source, find_sources
from mathkb.ingest.reading import with_metadata
from mathkb.linking.phrases.options import PhraseOptions
from mathkb.linking.vocabulary import load_vocabulary, vocabulary_version
from mathkb.model import DISPLAY, MATH, Analysis, Article, Equation, Metadata, Paragraph, Sentence
from mathkb.pipeline.catalogue import Catalogue, likely_ids
from mathkb.pipeline.stages import Pipeline, file_version
from mathkb.pipeline.workers import SECONDS_PER_PAPER, Workers
from mathkb.support import progress

Inputs = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_BYTES_IN_MEMORY = 32 << 20
_SAMPLE = Article(
    "sample",
    "A sample",
    paragraphs=(Paragraph(),),
    sentences=(Sentence(f"A mass {MATH} obeys {DISPLAY} and so {DISPLAY}", 0, maths=("m",), equations=(0, 1)),),
    equations=(Equation("E1", "1", "F=ma", 0, 0), Equation("E2", "2", "a=F/m", 1, 0)),
)


def analyze(paper: str | os.PathLike[str], extractor: str = "default", **options: object) -> Analysis:
    """The edges and links of one paper: a file, a LaTeX project or an arXiv id."""
    found = list(islice(analyze_all(paper, extractor=extractor, options=options, jobs=1), 2))
    if len(found) != 1:
        raise InputError(f"{paper}: it holds {'several papers; use analyze_all' if found else 'no paper'}")
    if isinstance(found[0], Failure):
        raise InputError(str(found[0]))
    return found[0]


def analyze_all(
    inputs: Inputs,
    *,
    extractor: str = "default",
    options: Mapping[str, object] | None = None,
    phrases: PhraseOptions | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
) -> Iterator[Analysis | Failure]:
    """An Analysis for each paper among the inputs, or a Failure where one cannot be read."""
    pipeline, workers = set_up(extractor, options, phrases, jobs, timeout)
    with closing(Catalogue()) as catalogue, SpooledTemporaryFile(_BYTES_IN_MEMORY) as waiting:
        # The papers wait until every record has been seen, so that the order of the inputs changes no result.
        sizes = []
        for found in find_sources(listed(inputs)):
            if isinstance(found, Source):
                sizes.append(waiting.write(msgpack.encode(found)))
                progress.report("Finding papers", len(sizes))
            elif isinstance(found, Failure):
                yield found
            else:
                catalogue.add(found)
        waiting.seek(0)
        sources = (msgpack.decode(waiting.read(size), type=Source) for size in sizes)
        work = ((one.name, (one, {id: catalogue.record([id]) for id in likely_ids(one)})) for one in sources)
        with closing(workers.map(partial(_analyze, pipeline), work)) as results:
            for result in progress.counted("Analysing papers", results, len(sizes)):
                if isinstance(result, Failure):
                    yield result
                elif (record := catalogue.record([result[0].article.id])) and record != result[1]:
                    yield pipeline.link(replace(result[0], article=with_metadata(result[0].article, record)))
                else:
                    yield result[0]


def _analyze(pipeline: Pipeline, work: tuple[Source, dict[str, Metadata | None]]) -> tuple[Analysis, Metadata | None]:
    """A paper's analysis, and the record that it was made with."""
    article = pipeline.read(work[0])
    record = work[1].get(article.id)
    return pipeline.analyze(with_metadata(article, record) if record else article), record


def set_up(
    extractor: str,
    options: Mapping[str, object] | None,
    phrases: PhraseOptions | None,
    jobs: int | None,
    timeout: float | None,
    scheduler: str | None = None,
) -> tuple[Pipeline, Workers]:
    """A wrong extractor or option is refused here, before any paper is read."""
    pipeline = Pipeline(extractor, tuple(sorted((options or {}).items())), phrases or PhraseOptions())
    # A live service has time limits of its own, and may rightly take minutes.
    usual = None if pipeline.uses_network else SECONDS_PER_PAPER
    return pipeline, Workers(jobs, timeout or usual, partial(_load, pipeline), scheduler, partial(_versions, pipeline))


def _load(pipeline: Pipeline) -> None:
    """Each stage loads its models on first use, so a tiny article loads them all. No service is asked about it."""
    load_vocabulary()
    if not pipeline.uses_network:
        pipeline.analyze(_SAMPLE)


def _versions(pipeline: Pipeline) -> dict[str, str]:
    """All that decides what a paper's entry will be."""
    return {
        "vocabulary": vocabulary_version(),
        "reader": file_version(Source("sample", {"": b""}, "")),
        "extractor": pipeline.extraction_version(),
        "linker": pipeline.linker_version(),
    }


def listed(inputs: Inputs) -> Iterable[str | os.PathLike[str]]:
    return [inputs] if isinstance(inputs, str | os.PathLike) else inputs
