"""The markup readers on real papers."""

import csv
import json

import pytest

from mathkb import ingest
from mathkb.model.ids import canonical_id, find_arxiv_id
from tests.shared import shared

# The index says 0, but the file has <label>(1)</label> and <label>(2)</label> in its two <disp-formula> elements.
CORRECTED = {"jats/PMC6398430.nxml": "2"}


@pytest.mark.parametrize(
    "kind", ["ar5iv", "arxiv-html", "browser-saved", "latexml-html", "jats", "markdown", "ntcir", "wikipedia"]
)
def test_each_sample_gives_its_count_of_numbered_equations(kind):
    folder = shared("corpus/formats")
    with (folder / "index.tsv").open(encoding="utf-8") as index:
        rows = [row for row in csv.DictReader(index, delimiter="\t") if row["format"].startswith(kind)]
    articles = {row["file"]: ingest.read_file(folder / row["file"]) for row in rows}
    expected = {
        row["file"]: int(count) for row in rows if (count := CORRECTED.get(row["file"], row["numbered_equations"]))
    }
    assert expected
    assert {name: sum(found.number is not None for found in articles[name].equations) for name in expected} == expected


def test_every_labelled_equation_in_the_html_is_found_under_its_id():
    folder = shared("derivations")
    graphs = json.loads((folder / "labels-a.json").read_bytes())["Manually Parsed Articles"]
    graphs += json.loads((folder / "labels-b.json").read_bytes())
    checked = 0
    for path in sorted((folder / "articles").iterdir()):
        article, html = ingest.read_file(path), path.read_text(encoding="utf-8")
        assert article.id == find_arxiv_id(path.name)[0]
        labelled = {
            name for graph in graphs if canonical_id(graph["Article ID"]) == article.id for name in graph["Equation ID"]
        }
        present = {name for name in labelled if f'id="{name}"' in html}
        assert present <= {found.anchor for found in article.equations if found.latex}, path.name
        checked += len(present)
    assert checked > 500
