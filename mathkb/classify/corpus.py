"""Record files and papers → articles. A record is an article with a title and an abstract but no body."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from os import PathLike

from mathkb import ingest
from mathkb.errors import InputError
from mathkb.ingest import Failure, Source
from mathkb.ingest.reading import with_metadata
from mathkb.model import Article, Metadata
from mathkb.support import pool

Paths = Iterable[str | PathLike[str]]

_NOT_A_LETTER = re.compile(r"[\W_]+")
_TELLING_LENGTH = 200


def _refuse(failure: Failure) -> None:
    raise InputError(str(failure))


def read_articles(
    inputs: Paths, failed: Callable[[Failure], None] = _refuse, jobs: int | None = None
) -> Iterator[Article]:
    """Each paper and record in turn. One with no abstract comes last, and only if it describes none of the papers."""
    papers: set[str] = set()
    bare: list[Article] = []
    for found in _read(inputs, failed, jobs):
        if isinstance(found, Article):
            papers.add(found.id)
            yield found
        elif found.abstract or not found.categories:
            yield _as_article(found)
        else:
            bare.append(_as_article(found))
    yield from (record for record in bare if record.id not in papers)


def read_corpus(inputs: Paths, failed: Callable[[Failure], None] = _refuse, jobs: int | None = None) -> list[Article]:
    """The same, but records lend their fields to the paper, or the earlier record, of the same id."""
    found = list(_read(inputs, failed, jobs))
    articles = [paper for paper in found if isinstance(paper, Article)]
    places = {paper.id: place for place, paper in enumerate(articles)}
    for record in found:
        if isinstance(record, Article):
            continue
        place = places.setdefault(record.id, len(articles))
        if place < len(articles) and not _differ(articles[place], record):
            articles[place] = with_metadata(articles[place], record)
        else:
            articles.append(_as_article(record))
    return articles


def has_text(article: Article) -> bool:
    return bool(article.sentences or article.abstract or article.title not in ("", article.id))


def distinct(articles: Iterable[Article], known: Iterable[Article] = ()) -> list[Article]:
    """Each paper once, and none of the `known` ones, whether they come under the same id or with the same text."""
    seen = {mark for article in known for mark in _marks(article)}
    kept = []
    for article in articles:
        marks = _marks(article)
        if seen.isdisjoint(marks):
            kept.append(article)
        seen.update(marks)
    return kept


def _marks(article: Article) -> list[str]:
    text = article.abstract or " ".join([article.title, *(sentence.text for sentence in article.sentences[:50])])
    letters = _NOT_A_LETTER.sub("", text.lower())
    # A short abstract may be a stock phrase, and file names such as `main` repeat.
    marks = [letters if len(letters) > _TELLING_LENGTH else f"{article.title.lower()} {letters}"]
    return marks if article.id_origin == "file" else [*marks, article.id]


def _differ(known: Article, record: Metadata) -> bool:
    """Two files may each number their records from 1."""
    renumbered = known.id_origin == "file" and not known.sentences
    return renumbered and bool(known.abstract and record.abstract) and known.abstract != record.abstract


def _read(inputs: Paths, failed: Callable[[Failure], None], jobs: int | None) -> Iterator[Article | Metadata]:
    task = pool.Task(ingest.read, lambda name, error: Failure(name, str(error)))
    for are_papers, run in groupby(ingest.find_sources(inputs), key=lambda found: isinstance(found, Source)):
        sources = ((found.name, found) for found in run if isinstance(found, Source))
        for found in pool.run(task, sources, jobs) if are_papers else run:
            if isinstance(found, Failure):
                failed(found)
            elif not isinstance(found, Source):
                yield found


def _as_article(record: Metadata) -> Article:
    return with_metadata(Article(record.id, ""), record)
