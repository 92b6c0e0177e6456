"""Typesets real papers, and checks that every symbol and operator of the source is shown."""

import tarfile

from benchmarks.typeset_check import MARKED
from benchmarks.typesetting import checked_equations
from tests.shared import shared

# They have \mathop with and without \limits, \tensor, diagrams, and text within maths.
LATEX_PAPERS = ("2303.08012", "2303.08451", "2303.12421", "2303.14154", "2303.16216", "2303.16036")


def test_arxiv_pages_show_every_symbol():
    checked = list(checked_equations([str(shared("derivations/articles"))]))
    spoilt = [(place, found) for place, _, found in checked if found]
    assert len(checked) > 1300
    assert len(spoilt) <= 0.002 * len(checked), spoilt
    assert all(found == [MARKED] for _, found in spoilt), spoilt


def test_latex_sources_show_every_symbol(tmp_path):
    with tarfile.open(shared("corpus/fulltext/latex.tar.xz")) as archive:
        members = (member for member in archive if member.name.startswith(LATEX_PAPERS))
        archive.extractall(tmp_path, members, filter="data")
    checked = list(checked_equations(str(tmp_path / paper) for paper in LATEX_PAPERS))
    assert len(checked) > 500
    assert [(place, found) for place, _, found in checked if found] == []
