import pytest

from mathkb.errors import InputError
from mathkb.ingest import latexml
from mathkb.ingest.markup.trees import MAX_DEPTH
from mathkb.model import Category, Section
from tests.ingest.pages import (
    equation,
    equations,
    group,
    kinds,
    link,
    math,
    maths,
    page,
    references,
    row,
    sentences,
    source,
)


def read(body, name="paper.html", **parts):
    return latexml.read(source(page(body, **parts), name))


@pytest.mark.parametrize("line_break", ["%\n", "%\r\n", "%&#10;", "% "])
def test_a_broken_line_is_mended_and_an_escaped_percent_stays(line_break):
    article = read(f'<math alttext="p=m{line_break}v"></math> and ' + math(r"q=5\% x"))
    assert maths(article) == ["p=mv", r"q=5\% x"]


def test_intertext_is_prose():
    prose = f'<tr class="ltx_eqn_row"><td colspan="5">and as {math("w=2")},</td></tr>'
    first, second = row("u", "=w+1", number=1), row("u", "=3", number=2)
    article = read(group("S1.EGx1", ("S1.E1", first), (None, prose), ("S1.E2", second)))
    assert equations(article) == [("1", "u=w+1"), ("2", "u=3")]
    assert sentences(article) == ["[(1)] and as $w=2$, [(2)]"]


def test_an_unnumbered_row_joins_the_rest_of_its_statement():
    rows = ("S1.Ex1", row("s", r"\displaystyle=a")), ("S1.E1", row("", r"\displaystyle\quad+b", number=1))
    article = read(group("S1.EGx1", *rows) + equation("S1.E2", "t=c", 2))
    assert equations(article) == [("1", "s=a+b"), ("2", "t=c")]
    assert [(found.anchor, found.aliases) for found in article.equations] == [("S1.E1", ("S1.Ex1",)), ("S1.E2", ())]


def test_a_matrix_keeps_its_marks():
    matrix = r"=\begin{bmatrix}1&0\\0&k\end{bmatrix}"
    assert equations(read(group("G", ("S1.E1", row("M", matrix, number=1))))) == [("1", f"M{matrix}")]


def test_a_number_that_spans_rows_makes_one_equation_under_the_groups_id():
    rows = row("a", "=1,", number=2, rowspan=2, tag="equationgroup").replace("<tr", '<tr id="S1.E2X"') + row("b", "=2.")
    article = read(group("S1.E2", (None, rows)))
    assert [(found.anchor, found.latex) for found in article.equations] == [("S1.E2", r"a=1,\quad b=2")]


def test_a_link_to_subequations_reaches_every_member():
    members = ("S1.E4.1", row("a=1", number="4a")), ("S1.E4.2", row("b=2", number="4b"))
    article = read(group("S1.E4", *members) + f"from ({link('S1.E4', '4')})")
    assert references(article) == [("(4)", ("S1.E4.1", "S1.E4.2"))]


def test_a_link_is_resolved_by_its_target_and_a_lost_one_warns():
    lost = '<span class="ltx_ref ltx_missing_label">LABEL:eq:gone</span>'
    article = read(equation("S2.E7", "a=1", "2.7") + f"By {link('S2.E7', '() 2.7')} and ({lost}).")
    assert references(article) == [("(2.7)", ("S2.E7",))]
    assert article.warnings == ("the reference LABEL:eq:gone points at nothing (after equation (2.7))",)


def test_a_link_to_a_list_item_is_not_taken_for_an_equation():
    article = read(equation("S1.E1", "a=1", 1) + f"by condition ({link('S1.I1.i1', '1')})")
    assert references(article) == []
    assert sentences(article) == ["[(1)] by condition (1)"]


def test_a_link_inside_a_formula_is_a_reference():
    formula = r'<math alttext="(\ref{a})"><mo>(</mo><mtext href="#S1.E1">1</mtext><mo>)</mo></math>'
    assert references(read(equation("S1.E1", "a=1", 1) + f"by {formula}")) == [("(1)", ("S1.E1",))]


def test_paragraph_layout_is_no_part_of_a_formula():
    assert equations(read(equation("S1.E1", r"\centering a=1.\@add@centering", 1))) == [("1", "a=1")]


def test_a_formula_without_tex_is_converted():
    assert maths(read("<math><msup><mi>x</mi><mn>2</mn></msup></math>")) == ["x^{2}"]


def test_a_formula_inside_a_formula_is_read_once():
    nested = '<math alttext="a>b"><mtext><math alttext="c"><mi>c</mi></math> if</mtext></math> holds'
    assert sentences(read(nested)) == ["$a>b$ holds"]


def test_a_framed_box_is_read_and_a_drawing_is_not():
    box = f'<foreignObject><span class="ltx_p">Thus</span>{equation("S1.E1", "a=1", 1)}</foreignObject>'
    assert sentences(read(f'<svg class="ltx_picture"><text>axis</text><g>{box}</g></svg>')) == ["Thus [(1)]"]


def test_an_equation_that_is_no_table():
    number = '<span class="ltx_tag ltx_tag_equation">(1)</span>'
    assert equations(read(f'<div id="S1.E1" class="ltx_equation">{number}{math("a=1")}</div>')) == [("1", "a=1")]


def test_an_equation_without_tex_keeps_its_number_and_warns():
    article = read(equation("S1.E1", "", 1))
    assert (equations(article), len(article.warnings)) == ([("1", "")], 1)


def test_the_structure_of_a_paper():
    article = read(f"""
        <h1 class="ltx_title ltx_title_document">On {math("x")}<span class="ltx_note ltx_role_thanks">Funded</span></h1>
        <div class="ltx_authors"><span class="ltx_personname">A. One<sup>1</sup> and B. Two<br>Some Street</span></div>
        <div class="ltx_dates">(March 3, 2020)</div>
        <div class="ltx_abstract"><h6 class="ltx_title ltx_title_abstract">Abstract</h6>
          <p class="ltx_p">Short.</p></div>
        <h2 class="ltx_title ltx_title_section"><span class="ltx_tag">1 </span>Start</h2><button>Report issue</button>
        <div class="ltx_para"><p class="ltx_p">Mass<span class="ltx_note ltx_role_footnote">
          <sup class="ltx_note_mark">1</sup>At rest.</span> is kept <cite class="ltx_cite">[2]</cite>.</p></div>
        <div class="ltx_theorem"><h6 class="ltx_title"><span class="ltx_tag">Definition 1</span>.</h6>
          <div class="ltx_para"><p class="ltx_p">A set.</p></div></div>
        <div class="ltx_proof"><h6 class="ltx_title">Proof.</h6><p class="ltx_p">Clear. ∎</p></div>
        <ul><li class="ltx_item"><span class="ltx_tag">•</span>One.</li></ul>
        <figure><figcaption class="ltx_caption"><span class="ltx_tag">Table 1: </span>Symbols.</figcaption>
          <table><tr><td>{math("m")}</td><td>mass</td></tr></table></figure>
        <section class="ltx_bibliography">arXiv:1111.2222</section>""")
    assert (article.id, article.title, article.date) == ("paper", "On $x$", "2020-03-03")
    assert (article.authors, article.abstract) == (("A. One", "B. Two"), "Short.")
    assert article.sections == (Section("Start", 1, "1"),)
    assert sentences(article) == [
        "Short.",
        "Mass is kept [2].",
        "At rest.",
        "A set.",
        "Clear.",
        "One.",
        "Symbols.",
        "$m$ │ mass",
    ]
    assert kinds(article) == [
        ("abstract", None),
        ("text", None),
        ("footnote", None),
        ("definition", "Definition 1"),
        ("proof", "Proof"),
        ("item", None),
        ("caption", "Table 1"),
        ("table", None),
    ]


def test_the_watermark_names_the_paper_and_a_citation_does_not():
    watermark = (
        '<div class="package-alerts ltx_document">Errors</div><a id="license-tr">License: CC BY 4.0</a>'
        '<div id="watermark-tr">arXiv:2402.00001v2 [cs.LG] 10 Feb 2024</div>'
    )
    article = read("See arXiv:1111.2222v1 [hep-th] 1 Nov 2011.", "1909.00009.html", before=watermark)
    assert (article.id, article.version, article.date, article.licence) == ("2402.00001", 2, "2024-02-10", "CC BY 4.0")
    assert article.categories == (Category("arxiv", "cs.LG"),)


@pytest.mark.parametrize(
    ("head", "expected"),
    [
        ("<title>[math/9201001] A</title>", ("math/9201001", None)),
        ('<base href="/html/2509.00001v3/">', ("2509.00001", 3)),
    ],
)
def test_the_id_in_the_pages_head(head, expected):
    article = read("Text.", head=head)
    assert (article.id, article.version) == expected


def test_stated_msc_codes():
    stated = '<div class="ltx_classification"><h6>2010 Mathematics Subject Classification: </h6>Primary 30J05</div>'
    assert read(f"{stated}Text.").categories == (Category("msc", "30J05"),)


def test_the_day_of_the_conversion_is_not_the_papers_date():
    generated = "<!--Generated on Wed Jul 10 11:53:18 2019 by LaTeXML-->"
    assert read('<div class="ltx_date">July 10, 2019</div>Text.', head=generated).date is None


def test_a_failed_conversion_is_reported():
    assert "may be missing" in read("Text.", before='<a class="ar5iv-severity-fatal"></a>').warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        (page(""), "no text"),
        ("<html><body><p>Not found</p></body></html>", "holds no paper"),
        ('<html><head><meta name="citation_arxiv_id" content="1"></head><body></body></html>', "abstract page"),
        (page("No content available", before='<a class="ar5iv-severity-fatal"></a>'), "could not convert"),
        (page("<span>" * (MAX_DEPTH + 1) + "x"), "nested"),
        (page("<div>" * 100_000 + "x"), "nested"),
    ],
    ids=["empty", "blank", "other", "abstract", "fatal", "deep", "very deep"],
)
def test_what_is_no_paper_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        latexml.read(source(text, "paper.html"))


def test_a_page_cut_anywhere_in_its_text_is_refused():
    whole = page("One. " + equation("S1.E1", "a=1", 1) + " Two.")
    for end in range(whole.index("</article>")):
        with pytest.raises(InputError):
            latexml.read(source(whole[:end], "paper.html"))


@pytest.mark.parametrize(
    "opening", ['<span class="ltx_theorem">', '<span class="ltx_note ltx_role_footnote">', "<span>"]
)
def test_nesting_up_to_the_limit_is_read(opening):
    assert sentences(read(opening * (MAX_DEPTH - 5) + "Deep.")) == ["Deep."]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_formula_inside_a_formula_is_read_in_any_encoding(encoding):
    outer = f'<math alttext="a\\text{{ if $b$}}"><mtext>{math("b")}, {math("c")}</mtext></math>'
    article = latexml.read(source(page(f'<p class="ltx_p">So {outer} é {math("d")}.</p>').encode(encoding), "a.html"))
    assert sentences(article) == ["So $a\\text{ if $b$}$ é $d$."]
