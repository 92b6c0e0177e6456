import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.ingest.building.builder import ArticleBuilder
from mathkb.ingest.building.displays import Row, equations_of, join_cells
from mathkb.ingest.building.sentences import split_sentences
from mathkb.ingest.dates import find_date
from mathkb.model import CITATION, DISPLAY, MATH
from tests.ingest.pages import maths, references, sentences, source


@pytest.fixture
def builder():
    return ArticleBuilder(source("", "paper.md"))


@pytest.mark.parametrize(
    ("prose", "numbers"),
    [
        ("by Eq. (2)", "2"),
        ("by Eq.(2) and equation 3", "2 3"),
        ("Eqs. (1)-(3)", "1 2 3"),
        ("Eqs. (1–3)", "1 2 3"),
        ("from (1) to (3)", "1 2 3"),
        ("Eqs. (1, 3)", "1 3"),
        ("Eqs. 1 and 3", "1 3"),
        ("the system (4)", "4a 4b"),
        ("see (4b)", "4b"),
        ("So. (2) becomes trivial", "2"),
        ("由式(2)可得", "2"),
        ("f(2) at the point (1, 2), or 1.5(2)", ""),
        ("two facts: (1) it is small; (2) it is odd", ""),
        ("Figs. (1) and (2)", ""),
        ("properties (HC1-3), about (0.7-1) or (1)%", ""),
        ("Eq. (2) of Ref. [7] and Eqs. (1) and (3) in [8]", ""),
        ("Eq. (99), Smith (2003)", ""),
    ],
)
def test_printed_references(builder, prose, numbers):
    builder.display([Row(f"x={number}", number, number) for number in ("1", "2", "3", "4a", "4b")])
    builder.paragraph()
    builder.text(f"Now {prose}.")
    article = builder.build()
    assert [anchor for _, anchors in references(article) for anchor in anchors] == numbers.split()
    assert " ".join(sentences(article)[1:]) == f"Now {prose}."


def test_a_repeated_number_means_the_latest_one_before_the_reference(builder):
    builder.display([Row("a=1", "first", "1")])
    builder.text("by (1) we get")
    builder.display([Row("b=1", "second", "1")])
    builder.text("and by (1) more")
    assert references(builder.build()) == [("(1)", ("first",)), ("(1)", ("second",))]


@pytest.mark.parametrize(
    "expected",
    [
        ["See Eq. A1 and Fig. B, e.g. Coulomb.", "Next one."],
        ["We thank J. Keller and Smith et al. Nature agrees."],
        ["It melts at 1 K.", "This is low."],
        [f"It is known.{CITATION}", "Both agree."],
        [f"We get {DISPLAY} where {MATH} is small.", f"{MATH} is not."],
        [f"We get {DISPLAY}", "Then stop."],
        ["2. Take the mean."],
        ["第一。", "第二。"],
    ],
)
def test_sentences(expected):
    assert split_sentences(" ".join(expected)) == expected


@given(st.text(f"Aa .?(){MATH}{DISPLAY}{CITATION}"))
def test_splitting_loses_nothing(text):
    text = " ".join(text.split())
    assert " ".join(split_sentences(text)) == text


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ([("a=b", "1"), ("=c", "2")], ["a=b", "a=c"]),
        ([("a=b", "1"), (r"\overset{(*)}{=}c", "2")], ["a=b", r"a\overset{(*)}{=}c"]),
        ([("a=b", "1"), (r"\overset{q}{\rho}=c", "2")], ["a=b", r"\overset{q}{\rho}=c"]),
        ([("a=b", None), ("=c", "1")], ["a=b=c"]),
        ([("a=b+", None), ("c", "1")], ["a=b+c"]),
        ([("y=2", None), ("-x=1", "1")], ["y=2", "-x=1"]),
        ([(r"a=\alpha", None), ("b", "1")], [r"a=\alpha b"]),
        ([(r"a=b\,.\quad", "1")], ["a=b"]),
        ([(r"a=\left\{b\right.", "1")], [r"a=\left\{b\right."]),
        ([(r"{}^{14}C=1", "1")], ["{}^{14}C=1"]),
        ([(r"\begin{split}a&=b\\&\quad+c.\end{split}", "1")], ["a=b+c"]),
        ([(r"\begin{array}[]{r@{}l}a&=1\\b&=2\end{array}", "1")], [r"a=1,\quad b=2"]),
        ([(r"\begin{array}{cc}a&b\\c&d\end{array}", "1")], [r"\begin{array}{cc}a&b\\c&d\end{array}"]),
    ],
)
def test_rows_become_equations(rows, expected):
    assert [row.latex for row in equations_of(Row(latex, None, number) for latex, number in rows)] == expected


def test_a_display_that_goes_on_from_an_inline_formula_takes_its_left_side(builder):
    builder.display([Row("a=b")])
    builder.math("c=")
    builder.display([Row("=d")])
    assert builder.build().equations[1].latex == "c=d"


def test_columns_of_statements_stay_apart():
    assert join_cells(["a", "=b", "c", "=d"]) == r"a=b\quad c=d"


def test_punctuation_typed_inside_a_formula_ends_the_sentence(builder):
    builder.math("x=1.")
    builder.text(" Then ")
    builder.math(r"a\,")
    article = builder.build()
    assert (maths(article), len(article.sentences)) == (["x=1", r"a\,"], 2)


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("(March 3rd, 2020)", "2020-03-03"),
        ("3 Mar 2020", "2020-03-03"),
        ("2021 February 3; 1 May 2020", "2021-02-03"),
        ("31 Feb 2020", None),
    ],
)
def test_dates(text, date):
    assert find_date(text) == date


def test_citations_typed_as_text_reach_the_bibliography(builder):
    builder.text("As [2, Theorem 3] shows, it is small [1].")
    builder.bibliography_entry("a", "1", "A. Smith, *On things*, J. Math. 3 (2007) 1-9.")
    builder.bibliography_entry("b", "2", "B. Lee, *More things*, arXiv:2101.00001.")
    article = builder.build()
    assert [(one.keys, one.locator) for one in article.sentences[0].citations] == [
        (("b",), "Theorem 3"),
        (("a",), None),
    ]
    assert next((entry.year, entry.arxiv) for entry in article.bibliography) == (2007, None)
    assert article.bibliography[1].arxiv == "2101.00001"


def test_a_long_range_refers_to_all_of_its_equations(builder):
    builder.display([Row(f"x={number}", None, str(number)) for number in range(1, 91)])
    builder.text("By Eqs. (2)-(80), it holds.")
    assert [len(anchors) for _, anchors in references(builder.build())] == [79]


def test_no_row_is_left_with_half_a_script_or_environment():
    assert equations_of([Row(r"g=\eta_{AB}^{}\,,")])[0].latex == r"g=\eta_{AB}"
    rows = [Row(r"\begin{cases} a=1 \end{cases}", number="1"), Row("=b", number="2")]
    assert equations_of(rows)[1].latex == r"\begin{cases} a=1 \end{cases}=b"
