import pytest

from mathkb.errors import InputError
from mathkb.ingest import jats
from mathkb.ingest.markup.trees import MAX_DEPTH
from mathkb.model import Section
from tests.ingest.pages import equations, kinds, maths, references, sentences, source

DOCTYPE = '<!DOCTYPE article PUBLIC "-//NLM//DTD JATS//EN" "JATS-archivearticle1.dtd">'
MATHML = "<mml:math><mml:mi>y</mml:mi><mml:mo>=</mml:mo><mml:mn>2</mml:mn><mml:mi>x</mml:mi></mml:math>"


def document(body, meta="", doctype=DOCTYPE):
    namespaces = 'xmlns:mml="http://www.w3.org/1998/Math/MathML" xmlns:xlink="http://www.w3.org/1999/xlink"'
    front = f"<front><article-meta>{meta}</article-meta></front>"
    return f'<?xml version="1.0" encoding="UTF-8"?>{doctype}<article {namespaces}>{front}<body>{body}</body></article>'


def read(body, **parts):
    return jats.read(source(document(body, **parts), "paper.xml"))


def display(content, number, anchor="e1"):
    return f'<disp-formula id="{anchor}"><label>({number})</label>{content}</disp-formula>'


def tex(latex):
    return f"<tex-math><![CDATA[{latex}]]></tex-math>"


def test_mathml_alone_is_kept_and_an_empty_formula_warns():
    article = read(f"<p>First <disp-formula><tex-math/></disp-formula> {display(MATHML, 1)} then more.</p>")
    assert equations(article) == [("1", "y=2x")]
    assert sentences(article) == ["First [(1)] then more."]
    assert article.warnings == ("display formula 1 of the paper is empty, so it has no TeX (at the start)",)


@pytest.mark.parametrize(
    "stated",
    [
        tex(r"\documentclass{minimal}\usepackage{amsmath}\begin{document}$$V=IR$$\end{document}"),
        tex(r"\begin{equation}\label{a}V=IR.\end{equation}"),
        tex("\\[V=I%\nR\\]"),
        tex("\\documentclass{minimal}\n\\begin{document}\n}{}\\begin{equation*}V=IR\\end{equation*}\\end{document}"),
        tex(r"\begin{document}}{}$$\begin{eqnarray*}V&=&IR\end{eqnarray*}$$\end{document}"),
        tex("\\usepackage{amsmath}\\pagestyle{empty}% MathType!MTEF!2\n$$ V=IR $$."),
        tex(r"\begin{subequations}\begin{equation}V=IR\end{equation}\end{subequations}"),
        tex(r"\vspace*{-2pt}\[$V=IR$\]"),
        tex(r"$$V=IR"),
        r"<tex-math><?CDATA \begin{eqnarray}V&=&IR\end{eqnarray}?></tex-math>",
    ],
)
def test_alternatives_are_one_equation_from_the_tex(stated):
    article = read(display(f"<alternatives>{MATHML}<graphic/>{stated}</alternatives>", 1))
    assert (equations(article), article.equations[0].anchor) == ([("1", "V=IR")], "e1")


def test_rows_under_one_label_are_one_equation():
    matrix = r"\begin{bmatrix}1&0\\0&k\end{bmatrix}"
    article = read(display(tex(rf"\begin{{align}}s&={matrix}\nonumber\\ &\quad+b\end{{align}}"), 1))
    assert equations(article) == [("1", f"s={matrix}+b")]


def test_an_image_keeps_its_number_and_warns():
    article = read(display("<graphic/>", 5) + "<p>By Eq. (5).</p>")
    assert (equations(article), references(article)) == ([("5", "")], [("(5)", ("e1",))])
    assert "only an image" in article.warnings[0]


def test_links_reach_equations_and_groups():
    members = display(tex("a=1"), "4a", "a") + display(tex("b=2"), "4b", "b")
    links = '<xref ref-type="disp-formula" rid="{}">{}</xref>'.format
    article = read(
        f'<disp-formula-group id="sys">{members}</disp-formula-group>'
        f"<p>From {links('sys', '(4)')}, {links('b', 'Equation 4b')} and {links('gone', '(9)')}.</p>"
    )
    assert references(article) == [("(4)", ("a", "b")), ("(4b)", ("b",))]
    assert sentences(article)[-1] == "From (4), Equation (4b) and (9)."
    assert "gone" in article.warnings[0]


def test_styled_letters_are_formulas():
    article = read("<p><italic>I</italic><sub><italic>ss</italic></sub>, <bold>k</bold>, <italic>in vivo</italic></p>")
    assert maths(article) == ["I_{ss}", r"\mathbf{k}"]


def test_front_matter_and_structure():
    meta = """<article-id pub-id-type="doi">10.1000/ABC</article-id>
        <title-group><article-title>A &alpha; title</article-title></title-group>
        <contrib-group><contrib contrib-type="author"><name><surname>One</surname><given-names>A.</given-names></name>
        </contrib><contrib contrib-type="editor"><name><surname>Two</surname></name></contrib></contrib-group>
        <pub-date><day>4</day><month>3</month><year>2020</year></pub-date>
        <permissions><license xlink:href="https://creativecommons.org/licenses/by/4.0/"/></permissions>
        <abstract abstract-type="summary"><p>Lay.</p></abstract><abstract><p>Short.</p></abstract>"""
    body = """<sec><label>1.</label><title>Start</title><p>Mass<fn><p>At rest.</p></fn> is <fig><label>Figure 1</label>
        <caption><title>A plot.</title></caption></fig>kept <xref ref-type="bibr">[1]</xref>.</p>
        <statement><label>Theorem 1</label><p>It holds.</p></statement></sec>"""
    article = read(body, meta=meta)
    assert (article.id, article.title, article.authors) == ("10.1000/abc", "A α title", ("A. One",))
    assert (article.date, article.licence) == ("2020-03-04", "https://creativecommons.org/licenses/by/4.0/")
    assert (article.abstract, article.sections) == ("Short.", (Section("Start", 1, "1"),))
    assert sentences(article) == ["Short.", "Mass is kept [1].", "At rest.", "A plot.", "It holds."]
    assert kinds(article)[2:] == [("footnote", None), ("caption", "Figure 1"), ("theorem", "Theorem 1")]


def test_no_entity_or_dtd_is_loaded(tmp_path):
    (tmp_path / "private.txt").write_text("private")
    (tmp_path / "own.dtd").write_text('<!ENTITY other "private">')
    entity = f'<!ENTITY file SYSTEM "{(tmp_path / "private.txt").as_uri()}">'
    article = read(
        "<p>A &file; &other; b.</p>",
        doctype=f'<!DOCTYPE article SYSTEM "{(tmp_path / "own.dtd").as_uri()}" [{entity}]>',
    )
    assert (sentences(article), len(article.warnings)) == (["A b."], 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "malformed"),
        (document("<p>Text.</p>")[:-12], "cut short"),
        ("<feed/>", "no JATS"),
        ("<pmc-articleset><article/><article/></pmc-articleset>", "2 articles"),
        (document("<sec>" * MAX_DEPTH + "</sec>" * MAX_DEPTH), "nested"),
        (document("<sec>" * 50_000 + "</sec>" * 50_000), "nested"),
    ],
    ids=["empty", "cut", "other", "several", "deep", "very deep"],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        jats.read(source(text, "paper.xml"))


@pytest.mark.parametrize(
    ("outer", "tag"),
    [("p", "statement"), ("p", "sec"), ("p", "tr"), ("mml:math", "mml:mrow"), ("mml:math", "mml:mtable")],
)
def test_nesting_up_to_the_limit_is_read(outer, tag):
    depth = MAX_DEPTH - 5
    article = read(f"<{outer}>{f'<{tag}>' * depth}<mml:mi>x</mml:mi>{f'</{tag}>' * depth}</{outer}>")
    assert "x" in sentences(article)[0]


def test_namespaces_that_are_left_to_the_dtd():
    formula = display(f'{MATHML}<graphic xlink:href="e1.gif"/>', 1)
    article = jats.read(source(f"{DOCTYPE}<article><body><p>So {formula}</p></body></article>", "paper.xml"))
    assert equations(article) == [("1", "y=2x")]


def test_elements_inside_the_tex_give_numbers_anchors_and_words():
    row = '{} <target id="{}"><tag parens="yes">{}</tag></target>'.format
    rows = row("a&amp;=1", "first", "2.1") + r"\\" + row("b&amp;=2<text> if wet</text>", "second", "2.2")
    article = read(
        rf"<p><disp-formula><tex-math>\begin{{align}}{rows}\end{{align}}</tex-math></disp-formula>"
        'So <xref ref-type="disp-formula" rid="second">it</xref> holds.</p>'
    )
    assert equations(article) == [("2.1", "a=1"), ("2.2", r"b=2\text{ if wet}")]
    assert references(article) == [("(2.2)", ("E2.2",))]


@pytest.mark.parametrize(
    ("stated", "expected"),
    [
        ("}{}$P$", "P"),
        (r"\begin{math}P\end{math}", "P"),
        (r"\begin{equation*}P\end{equation*}", "P"),
        ("${}^{14}C$", "{}^{14}C"),
        ("$a$ or $b$", r"a\text{ or }b"),
    ],
)
def test_an_inline_formula_loses_its_wrappers(stated, expected):
    assert maths(read(f"<p>Let <inline-formula>{tex(stated)}</inline-formula> be.</p>")) == [expected]


def test_a_number_typed_beside_the_formula():
    assert equations(read(f"<disp-formula>{MATHML}, (4)</disp-formula>")) == [("4", "y=2x")]


def test_words_between_the_rows_of_a_display_are_prose():
    rows = tex(r"\begin{align}a&=1\tag{1}\\\intertext{and for $b$,}b&=2\tag{2}\end{align}")
    assert sentences(read(f"<p>So <disp-formula>{rows}</disp-formula></p>")) == ["So [(1)] and for $b$, [(2)]"]


@pytest.mark.parametrize(
    ("declared", "saved"), [("ISO-8859-2", "latin2"), ("ISO-8859-1", "utf-8"), ("UTF-16", "utf-8")]
)
def test_the_declared_encoding(declared, saved):
    text = document("<p>Erdős</p>").replace("UTF-8", declared)
    assert sentences(jats.read(source(text.encode(saved), "paper.xml"))) == ["Erdős"]


def test_where_the_article_was_published():
    journal = "<front><journal-meta><journal-title>Acta</journal-title></journal-meta>"
    text = document("<p>Text.</p>", "<volume>3</volume><fpage>12</fpage>").replace("<front>", journal)
    published = jats.read(source(text, "paper.xml")).published
    assert (published.journal, published.volume, published.page) == ("Acta", "3", "12")
