"""The line that arXiv prints in a paper's margin: `arXiv:2402.07043v1 [cs.LG] 10 Feb 2024`."""

import re

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.dates import find_date
from mathkb.model import Category
from mathkb.model.ids import parse_arxiv_id

# The version and date tell it from a citation.
STAMP = re.compile(r"(?P<id>arXiv: ?\S{8,30}v\d+)\s+(?:\[(?P<category>[\w.-]+)\]\s+)?(?P<date>\d\d? \w{3} \d{4})")


def note_stamp(stamp: re.Match[str], builder: ArticleBuilder) -> None:
    builder.arxiv_id = parse_arxiv_id(stamp["id"]) or builder.arxiv_id
    builder.date = find_date(stamp["date"]) or builder.date
    if stamp["category"]:
        builder.categories.insert(0, Category("arxiv", stamp["category"]))
