"""A paper's PDF gives the article that its LaTeX gives, however it was compiled."""

import json
from functools import cache
from pathlib import Path

import pytest

from mathkb.ingest import format_rank, read_file
from mathkb.pipeline.stages import Pipeline
from tests.shared import shared

PAPERS = Path(__file__).parent / "papers"
every_pdf = pytest.mark.parametrize("name", ["pdftex.pdf", "times.pdf", "resaved.pdf", "bitmaps.pdf", "unicode.pdf"])


@cache
def paper(name="oscillators.tex"):
    return read_file(PAPERS / name)


def sentences(article):
    quoted = (
        (article.paragraphs[sentence.paragraph].kind, article.quote(at))
        for at, sentence in enumerate(article.sentences)
    )
    return [(kind, text) for kind, text in quoted if "[S2.Ex" not in text and "[Ex" not in text]


@every_pdf
def test_equations_and_their_numbers(name):
    def equations(article):
        return [(equation.number, equation.latex.replace(" ", "")) for equation in article.equations]

    assert equations(paper(name)) == equations(paper())
    assert [number for number, _ in equations(paper())] == ["1", "2", "3a", "3b", "4", "5", None, "6", "7", "A.1"]


@every_pdf
def test_front_matter_and_sections(name):
    article = paper(name)
    assert (article.title, article.authors) == (
        "Damped Oscillators and Their Normal Modes",
        ("Ann Writer", "René Müller"),
    )
    assert (article.abstract, article.sections) == (paper().abstract, paper().sections)
    assert (article.format, article.warnings) == ("pdf", ())


@every_pdf
def test_the_prose_is_whole_and_has_no_running_head_footnote_or_table_in_it(name):
    floats = ("footnote", "caption", "table")
    found, wanted = sentences(paper(name)), sentences(paper())
    assert [pair for pair in found if pair[0] not in floats] == [pair for pair in wanted if pair[0] not in floats]
    assert sorted(found) == sorted(wanted)


@every_pdf
def test_statements_citations_and_the_bibliography(name):
    def parts(article):
        return (
            [(one.kind, one.number, one.name, article.statement_text(one)) for one in article.statements],
            [(entry.label, entry.title, entry.year, entry.arxiv) for entry in article.bibliography],
            [citation.text for sentence in article.sentences for citation in sentence.citations],
        )

    assert parts(paper(name)) == parts(paper())
    assert [len(part) for part in parts(paper())] == [2, 2, 2]


def test_equations_and_statements_have_their_page():
    article = paper("pdftex.pdf")
    assert [equation.page for equation in article.equations][::9] == [1, 2]
    assert [statement.page for statement in article.statements] == [2, 2]


def test_the_graph_is_that_of_the_source():
    def graph(name):
        analysis = Pipeline().analyze(paper(name))
        numbers = {equation.anchor: equation.number for equation in analysis.article.equations}
        edges = {(numbers[edge.premise], numbers[edge.result]) for edge in analysis.derivations}
        return edges, {(identifier.symbol, identifier.name) for identifier in analysis.identifiers}

    assert graph("pdftex.pdf") == graph("oscillators.tex")
    assert ("1", "2") in graph("pdftex.pdf")[0]


def test_a_pdf_ranks_under_every_other_whole_paper():
    assert format_rank("ntcir") < format_rank("pdf") < min(map(format_rank, ["markdown", "latex", "latexml", "jats"]))


@pytest.mark.parametrize(
    "name", ["aps-prd-97-025001", "springer-epjc-2734", "elsevier-plb-2013-12-007", "gutierrez-2026"]
)
def test_published_papers(name):
    gold = json.loads(shared(f"pdf/gold/{name}.json").read_text(encoding="utf-8"))
    article = read_file(shared(f"pdf/papers/{name}.pdf"))
    assert article.title == gold["title"]
    numbers = [equation["number"] for equation in gold["equations"] if equation["number"]]
    assert [equation.number for equation in article.equations if equation.number] == numbers
    assert not any("[?]" in equation.latex for equation in article.equations)
    assert article.abstract
    assert len(article.bibliography) > 10
