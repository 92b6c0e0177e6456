"""Seeded glyph lists, from slightly disturbed to random, give an article or a refusal, and TeX whose braces match."""

import re
from contextlib import suppress
from copy import deepcopy
from functools import cache

import numpy as np
import pytest
from msgspec.structs import fields

from mathkb.errors import InputError
from mathkb.ingest import Source
from mathkb.ingest.pdf import article_of
from mathkb.ingest.pdf.document import opened
from mathkb.ingest.pdf.reader import DocumentReader
from tests.pdf.test_papers import PAPERS
from tests.pdf.writer import article


class GlyphLists(list):
    """Pages that stand in for a document."""

    page = list.__getitem__

    def title(self):
        return ""


@cache
def original(name):
    with opened((PAPERS / name).read_bytes()) as document:
        pages = [document.page(index) for index in range(len(document))]
        for font in document.fonts:
            font.glyph(1, is_unicode=False)  # which reads the names of its glyphs while the file is open
        return pages, document.fonts


def select(record, rows):
    for field in fields(record):
        if isinstance(value := getattr(record, field.name), np.ndarray):
            setattr(record, field.name, value[rows])


def disturbed(page, random):
    page = deepcopy(page)
    characters, drawings = page.characters, page.drawings
    count, share = len(characters.codes), random.choice([0.01, 0.1, 0.5, 1])
    chosen = random.random(count) < share
    shifts = random.normal(0, random.choice([1, 5, 40]), (count, 2)) * chosen[:, None]
    if random.random() < 0.3:  # pile everything into one formula
        shifts += random.normal(200, [40, 12], (count, 2)) - characters.origins
        drawings.bounds += np.tile(random.normal(200, [40, 12], (len(drawings.bounds), 2)) - drawings.bounds[:, :2], 2)
    characters.origins += shifts
    characters.ink += np.tile(shifts, 2)
    characters.rights += shifts[:, 0]
    if random.random() < 0.5:
        characters.sizes *= np.where(chosen, random.choice([0.001, 0.5, 0.7, 2, 50], count), 1)
    if random.random() < 0.5:
        characters.codes = np.where(
            chosen, random.integers(0, random.choice([128, 0x2B00, 0x110000]), count), characters.codes
        )
        characters.is_unicode = characters.is_unicode & (random.random(count) > share / 3)
        characters.fonts = np.where(chosen, random.permutation(characters.fonts), characters.fonts)
    start = random.integers(count)
    rows = np.arange(start, min(count, start + random.choice([1, 30, 400, 1200])))
    select(
        characters, random.permutation(rows) if random.random() < 0.2 else rows[random.random(len(rows)) > share / 4]
    )
    return page


def is_balanced(tex):
    steps = [{"{": 1, "}": -1}.get(token, 0) for token in re.findall(r"\\.|.", tex)]
    brackets = [len(re.findall(rf"\\{name}(?![a-zA-Z])", tex)) for name in ("left", "right", "begin", "end")]
    return min(np.cumsum([0, *steps])) == 0 == sum(steps) and brackets[::2] == brackets[1::2]


@pytest.mark.parametrize("seed", range(120))
def test_any_glyphs(seed):
    random = np.random.default_rng(seed)
    pages, fonts = original(["pdftex.pdf", "times.pdf", "unicode.pdf", "bitmaps.pdf"][seed % 4])
    document = GlyphLists(disturbed(page, random) for page in pages)
    document.fonts = list(fonts)
    with suppress(InputError):
        found = article_of(DocumentReader(document).read(), Source("a.pdf", {}, "a.pdf"))
        maths = [equation.latex for equation in found.equations] + [tex for one in found.sentences for tex in one.maths]
        assert [tex for tex in maths if not is_balanced(tex)] == []


@pytest.mark.parametrize("seed", range(20))
def test_a_file_with_bytes_changed_is_refused_or_read_the_same_or_warns(seed):
    random = np.random.default_rng(seed)
    whole = (PAPERS / "times.pdf").read_bytes()
    data = bytearray(whole[: random.integers(len(whole))] if seed % 4 == 0 else whole)
    for at in random.integers(0, len(data), 5):
        data[at] = random.integers(256)
    with suppress(InputError):
        found = article(bytes(data))
        assert found.warnings or found.equations == article(whole).equations
