"""Statements, bibliographies and citations in LaTeXML's HTML and in JATS."""

import pytest

from mathkb.ingest import latexml
from mathkb.ingest.building.statement_titles import StatementTitle, split_title
from tests.ingest.pages import citations, link, math, page, proofs, sentences, source, statements
from tests.ingest.test_jats import read as read_jats


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("Theorem 2.1 (Main estimate).", ("Theorem", "2.1", "Main estimate")),
        ("Lemma A.3: Gluing", ("Lemma", "A.3", "Gluing")),
        ("Theorem B", ("Theorem", "B")),
        ("Theorem II.4.", ("Theorem", "II.4")),
        ("Theorem 2′", ("Theorem", "2′")),
        ("Main Theorem.", ("Main Theorem",)),
        ("Theorem (Euler)", ("Theorem", None, "Euler")),
        ("Assumption (H1)", ("Assumption", "H1")),
        ("3.2. Remark", ("Remark", "3.2")),
        ("Thm. 4", ("Thm.", "4")),
        ("7", ("", "7")),
        ("Lemma 1 (a) and (b)", ("Lemma", "1", "(a) and (b)")),
    ],
)
def test_titles(printed, expected):
    assert split_title(printed) == StatementTitle(*expected)


def read_html(body):
    return latexml.read(source(page(body), "paper.html"))


def para(text):
    return f'<div class="ltx_para"><p class="ltx_p">{text}</p></div>'


def theorem(anchor, tag, text, name=""):
    title = f'<h6 class="ltx_title ltx_title_theorem"><span class="ltx_tag">{tag}</span> {name}.</h6>'
    return f'<div id="{anchor}" class="ltx_theorem ltx_theorem_claim">{title}{para(text)}</div>'


def proof(title, text):
    return f'<div class="ltx_proof"><h6 class="ltx_title ltx_title_proof">{title}</h6>{para(text)}</div>'


def cite(inside):
    return f'<cite class="ltx_cite">{inside}</cite>'


def test_latexml_statements_and_their_proofs():
    article = read_html(
        theorem("T1", "Theorem 1.1", "Tanks drain.", f"(Law of {math('h')})")
        + theorem("T2", "Lemma 1.2", "Water falls.")
        + proof("Proof.", "By gravity.")
        + para("An aside.")
        + theorem("T3", "3", "Pipes leak.")
        + proof(f"Proof of Theorem {link('T1', '1.1')}.", f"Apply Lemma {link('T2', '1.2')}.")
    )
    assert statements(article) == [
        ("theorem", "1.1", "Law of $h$", "Tanks drain."),
        ("lemma", "1.2", None, "Water falls."),
        ("claim", "3", None, "Pipes leak."),
    ]
    assert proofs(article) == [["Apply Lemma 1.2."], ["By gravity."], []]
    assert [found.anchor for found in article.statements] == ["T1", "T2", "T3"]


def test_latexml_bibliography_and_citations():
    field = '<span class="ltx_text ltx_bib_{}">{}</span>'.format
    block = '<span class="ltx_bibblock">{}</span>'.format
    item = '<li id="bib.bib{0}" class="ltx_bibitem"><span class="ltx_tag">[{0}]</span>{1}</li>'.format
    typed = block('L. Euler, <em class="ltx_emph">On tanks</em>, <a href="https://doi.org/10.1000/Ab1">Acta 3</a>.')
    marked = (
        block(field("author", "D. Bernoulli and E. Torricelli") + field("year", " (1738)"))
        + block(field("title", "Flows") + ".")
        + block(f"{field('journal', 'Acta')} {field('volume', '8')}, {field('pages', 'pp. 21–29')}")
        + block('<a href="https://arxiv.org/abs/math/0601001v2">Link</a>')
        + '<span class="ltx_bibblock ltx_bib_cited">Cited by: §1</span>'
    )
    one, two = link("bib.bib1", "1"), link("bib.bib2", "2")
    article = read_html(
        para(f"See {cite(f'[{one}, {two}]')}, {cite(f'[{two}, Eq. (7)]')} and {cite(f'Euler ({one}, Lemma 2)')}.")
        + f'<section class="ltx_bibliography"><h2>References</h2><ul>{item(1, typed)}{item(2, marked)}</ul></section>'
    )
    assert citations(article) == [
        ("[1, 2]", ("bib.bib1", "bib.bib2"), None),
        ("[2, Eq. (7)]", ("bib.bib2",), "Eq. (7)"),
        ("Euler (1, Lemma 2)", ("bib.bib1",), "Lemma 2"),
    ]
    first, second = article.bibliography
    assert (first.key, first.label, first.doi, "On tanks" in first.text) == ("bib.bib1", "1", "10.1000/ab1", True)
    assert (second.title, second.authors, second.year) == ("Flows", ("D. Bernoulli", "E. Torricelli"), 1738)
    assert (second.journal, second.volume, second.page, second.arxiv) == ("Acta", "8", "21", "math/0601001")
    assert "Cited by" not in second.text
    assert len(sentences(article)) == 1


@pytest.mark.parametrize(
    "markup",
    [
        '<statement id="s"><label>Lemma 2</label><title>Outflow</title>{}</statement>',
        '<statement id="s"><title>Lemma 2 (Outflow).</title>{}</statement>',
        '<statement id="s" content-type="lemma"><label>2</label><title>(Outflow)</title>{}</statement>',
        '<sec id="s"><title>Lemma 2 (Outflow)</title>{}</sec>',
    ],
)
def test_jats_statements(markup):
    article = read_jats(
        markup.format("<p>Tanks drain.</p>")
        + "<p>An aside.</p><statement><label>Remark</label><p>Slowly.</p></statement>"
        + '<statement><label>Proof of <xref ref-type="statement" rid="s">Lemma 2</xref></label><p>Wait.</p></statement>'
    )
    assert statements(article) == [("lemma", "2", "Outflow", "Tanks drain."), ("remark", None, None, "Slowly.")]
    assert (proofs(article), article.statements[0].anchor) == ([["Wait."], []], "s")


def test_jats_references_and_citations():
    name = "<name><surname>{}</surname><given-names>{}</given-names></name>".format
    fielded = (
        f'<element-citation><person-group person-group-type="author">{name("Euler", "L.")}</person-group>'
        f'<person-group person-group-type="editor">{name("Fuss", "N.")}</person-group><year>1755</year>'
        "<article-title>On tanks.</article-title><source>Acta</source><volume>3</volume><fpage>12</fpage>"
        '<lpage>19</lpage><pub-id pub-id-type="doi">10.1000/Ab1</pub-id></element-citation>'
    )
    book = '<mixed-citation publication-type="book"><source>Flows</source>, Basel.</mixed-citation>'
    preprint = '<mixed-citation><pub-id pub-id-type="arxiv">arXiv:hep-th/9901001</pub-id></mixed-citation>'
    works = enumerate([fielded, book + preprint, book], 1)
    cited = '<xref ref-type="bibr" rid="r{0}">{0}</xref>'.format
    article = read_jats(
        f"<p>Known [{cited(1)}–{cited(3)}] and [{cited(3)}, Theorem 2], as shown<sup>{cited(1)},{cited(3)}</sup>.</p>"
        + "<ref-list>{}</ref-list>".format("".join(f'<ref id="r{n}"><label>{n}.</label>{w}</ref>' for n, w in works))
    )
    assert citations(article) == [
        ("[1–3]", ("r1", "r2", "r2-2", "r3"), None),
        ("[3, Theorem 2]", ("r3",), "Theorem 2"),
        ("1,3", ("r1", "r3"), None),
    ]
    first, second, third, _ = article.bibliography
    assert (first.label, first.title, first.authors, first.year) == ("1", "On tanks", ("L. Euler",), 1755)
    assert (first.journal, first.volume, first.page, first.doi) == ("Acta", "3", "12", "10.1000/ab1")
    assert (second.title, third.label, third.arxiv) == ("Flows", "2", "hep-th/9901001")
