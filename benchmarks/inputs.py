"""Inputs of any size, made from a folder of real papers."""

import random
import re
import string
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path

from msgspec.structs import replace

from mathkb import KnowledgeBase
from mathkb.ingest import read_file
from mathkb.kb.stored import load_articles
from mathkb.kb.writing import saving
from mathkb.model.entry import Entry, StoredArticle
from mathkb.support.batches import batches

_FORMULA = re.compile(r'(?<=alttext=")[^"]*')
_COMMAND_OR_LETTER = re.compile(r"\\[a-zA-Z]+(?:\{[a-zA-Z*]{2,}\})?|&\w+;|[a-zA-Z]")
_COPY = re.compile(r"^Copy \d+ of: ")
_RENAMED = [letter for letter in string.ascii_letters if letter not in "dei"]


def article_id(number: int) -> str:
    return f"{3001 + number // 99_999}.{number % 99_999 + 1:05}"


def distinct_pages(pages: Sequence[Path], count: int, folder: Path) -> list[Path]:
    """Each copy of a page gets its own id and its own renaming of the symbols, so that no formula is met twice."""
    folder.mkdir(parents=True)
    ids = {page: read_file(page).id for page in pages}
    written = []
    for number, page in enumerate(islice(cycle(pages), count)):
        html = page.read_text(encoding="utf-8").replace(ids[page], article_id(number))
        written.append(folder / f"{article_id(number)}.html")
        written[-1].write_text(html if number < len(pages) else _renamed(html, number), encoding="utf-8")
    return written


def long_paper(equations: int, path: Path) -> Path:
    """A LaTeX paper in which each equation has new symbols and follows from earlier ones."""
    chance = random.Random(equations)
    steps = (
        f"Inserting \\eqref{{e{max(1, n - chance.randint(1, 9))}}} into the last result, we find that"
        f"\\begin{{equation}}\\label{{e{n}}} y_{{{n}}} = \\frac{{a_{{{n}}} y_{{{n - 1}}}^2}}{{m}} + {n} \\omega t,"
        f"\\end{{equation}} where $a_{{{n}}}$ is the amplitude and $m$ is the mass.\n\n"
        for n in range(1, equations + 1)
    )
    path.write_text(f"\\documentclass{{article}}\\begin{{document}}{''.join(steps)}\\end{{document}}", encoding="utf-8")
    return path


def originals_in(kb: KnowledgeBase) -> list[str]:
    return [listing.id for listing in kb.articles() if not _COPY.match(listing.title)]


def original_title(title: str) -> str:
    return _COPY.sub("", title)


def grow(kb: KnowledgeBase, size: int, source: KnowledgeBase | None = None) -> None:
    """Store the papers of `source`, by default its own, and then copies under new ids, until there are `size`.

    A copy has a title of its own, so that citations still lead to the original. Its formulas, terms and references are
    the original's, so whatever the papers share grows with the library.
    """
    source, start = source or kb, len(kb)
    if start >= size:
        return
    originals = [stored.entry for stored in load_articles(source.store, originals_in(source)).values()]

    def entries() -> Iterator[Entry]:
        yield from originals[start:]
        for number in range(max(start, len(originals)), size):
            entry, id = originals[number % len(originals)], article_id(number)
            names = {"id": id, "aliases": (), "doi": None, "published": None, "source": f"copy {number}"}
            yield replace(entry.with_article(**names, title=f"Copy {number} of: {entry.article.title}"), file=id)

    for batch in batches(entries(), saving.NODES_PER_TRANSACTION, saving.weight):
        kb.store.write(partial(saving.save, changes=[(StoredArticle(entry), []) for entry in batch]))
    kb.relate_categories()


def emptied(db: str) -> str:
    with KnowledgeBase(db) as kb:
        while kb.store.connection.writing(
            lambda run: run("MATCH (n) WHERE NOT n:MathKBStore WITH n LIMIT 5000 DETACH DELETE n RETURN 1")
        ):
            pass
    return db


def _renamed(html: str, seed: int) -> str:
    letters = dict(zip(_RENAMED, random.Random(seed).sample(_RENAMED, len(_RENAMED)), strict=True))

    def rename(formula: re.Match[str]) -> str:
        return _COMMAND_OR_LETTER.sub(lambda token: letters.get(token[0], token[0]), formula[0])

    return _FORMULA.sub(rename, html)
