"""Markdown as books, sites and converters write it: places, bylines, included files and bibliographies."""

import json

import pytest

from mathkb import ingest
from mathkb.ingest import jats, markdown
from tests.ingest.pages import sentences, source


def read(text, name="notes.md"):
    return markdown.read(source(text, name))


def numbered(article):
    return [(equation.number, equation.latex) for equation in article.equations]


def with_files(path, text, files):
    for name, content in {"paper.md": text, **files}.items():
        (path / name).write_text(content)
    return ingest.read_file(path / "paper.md")


@pytest.mark.parametrize(
    ("name", "text", "printed"),
    [
        ("a.qmd", "![A](a.png){#fig-a}\n\n```{r}\n#| label: fig-b\n```\n\nSee @fig-b.", "Figure 2"),
        ("a.qmd", "# One\n\n# Aside {-}\n\n# Two\n\n## Flow {#sec-flow}\n\nSee @sec-flow.", "Section 2.1"),
        ("a.md", "```{figure} a.png\n```\n```{figure} b.png\n:name: tank\n```\n\nSee {numref}`tank`.", "Figure 2"),
        ("a.md", "# Book\n\n(flow)=\n## The flow\n\nSee {ref}`flow`.", "The flow"),
        ("a.Rmd", "```{r tank, fig.cap='A tank'}\n```\n\nSee Figure \\@ref(fig:tank).", "Figure 1"),
        ("a.mmd", "\\begin{table}\\caption{A}\\label{t}\\end{table}\n\nSee Table \\ref{t}.", "Table 1"),
    ],
)
def test_a_link_to_a_figure_table_or_section(name, text, printed):
    assert sentences(read(text, name))[-1] == f"See {printed}."


@pytest.mark.parametrize(
    ("text", "link"),
    [
        ('<div id="v">\n\n$$v=gt \\tag{1}$$\n\n</div>', "[this](#v)"),
        ("$$v=gt$$ {#eq:v}", "[$v$](#eq:v)"),
        ('$$u=0$$\n\n<span id="v">$$v=gt \\tag{1}$$</span>', "[this](#v)"),
        ("$$v=gt$$ {#eq:v}", "[this](./notes.md#eq:v)"),
        ("$$v=gt \\label{v}$$", "[this](#mjx-eqn-v)"),
    ],
)
def test_further_links_to_an_equation(text, link):
    assert read(f"{text}\n\nBy {link}.").sentences[-1].references[0].anchors == ("E1",)


@pytest.mark.parametrize(
    "byline",
    [
        "Ann Writer<sup>1</sup>, Bo Other<sup>2,*</sup>\n\n<sup>1</sup> Tank Works, Old Town",
        "Ann Writer $^{1}$ and Bo Other $^{2}$",
        "ANN WRITER\n\nBO OTHER\n\nDepartment of Physics, Some University",
        "### Ann Writer∗\n\nann@example.org\n\n### Bo Other",
    ],
)
def test_the_authors_under_a_converters_title(byline):
    article = read(f"# Draining a tank\n\n{byline}\n\n## Abstract\n\nWe drain.\n\n## Open Problems\n\nNone Remain")
    assert (article.authors, article.abstract) == (("Ann Writer", "Bo Other"), "We drain.")


def test_a_section_under_the_title_is_no_author():
    assert read("# Draining a tank\n\n## Basic Laws\n\nText.").authors == ()


@pytest.mark.parametrize(
    "front",
    [
        '+++\ntitle = "Tanks"\nauthors = ["Ann Writer"]\ndate = 2021-05-03T10:00:00Z\n+++',
        "Title: Tanks\nAuthors: Ann Writer\nDate: 2021-05-03 10:00",
        "---\ntitle: Tanks\nauthors:\n- {family-names: Writer, given-names: Ann}\ndate: 2021-05-03\n---",
    ],
)
def test_front_matter_of_site_generators(front):
    article = read(f"{front}\n\nText.")
    assert (article.title, article.authors, article.date) == ("Tanks", ("Ann Writer",), "2021-05-03")


@pytest.mark.parametrize(
    "display",
    [
        "{% katex display %}v=gt{% endkatex %}",
        "{{< katex display=true >}}v=gt{{< /katex >}}",
        "<d-math block>v=gt</d-math>",
        '<script type="math/tex; mode=display">v=gt</script>',
        '<span class="math display"><em>v</em>=<em>g</em><em>t</em></span>',
        "```{=html}\n<p>\\[v=gt\\]</p>\n```",
        '<div hidden>\n\n$$z=0$$\n\n</div>\n\n<span style="display:none">$$z=1$$</span> <samp>$$z=2$$</samp> $$v=gt$$',
    ],
)
def test_displays_of_site_generators(display):
    assert numbered(read(f"So\n\n{display}\n")) == [(None, "v=gt")]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("$a=b$ \\[1\\]\n\nand\n\n$c=d$ \\[2\\]", ["1", "2"]),
        ("[$$a=b\\qquad{(1)}$$]{#eq:a} and $$c=d\\quad\\text{(Equation 2)}$$", ["1", "2"]),
        ("$$\\begin{matrix}a=b\\ \\#(1.1)\\  \\\\\n\\end{matrix}$$ and $$c=d$$\n(1.2) Now stop.", ["1.1", "1.2"]),
        ("$$a=b \\quad ( 1 ) " + "\\ " * 90 + "$$ and $$c=d \\quad ( 2 ) \\quad \\text {So} \\\\$$", ["1", "2"]),
        ("$$a=b & & ( 1 ) & \\text {word} & x$$ and $$c=d & & ( 2 ) & \\quad \\text {so} \\\\$$", ["1", "2"]),
        ("$$\\begin{matrix}a=b, & (1) \\\\\n\\end{matrix}$$\n\nand\n\n$c=d$ [\\(2\\)]{.mark}", ["1", "2"]),
        ("$$a=b$$ [4]\n\nand\n\n$$c=d$$ [9]", [None, None]),
        ("$a=b$ (2\u20111)\n\nand\n\n$c=d$ **(**3**)**", ["2-1", "3"]),
        ("$$a=b \\qquad \\text{Eq. (1)}$$ and $$c=d \\tag{\\(2\\)}$$", ["1", "2"]),
        ("$$\\eqalignno{a&=b&\\hbox{(1)}\\cr c&=d&(2)}$$", ["1", "2"]),
        ("---\nnumbering: {equation: {enumerator: A.%s}}\n---\n$$a=b$$ and $$c=d$$", ["A.1", "A.2"]),
        (
            "---\noutput: bookdown::gitbook\n---\n# One\n$$a=b (\\#eq:a)$$\n"
            "# (APPENDIX) More {-}\n# Two\n$$c=d (\\#eq:c)$$",
            ["1.1", "A.1"],
        ),
    ],
)
def test_further_forms_of_numbers(text, numbers):
    assert numbered(read(text)) == list(zip(numbers, ["a=b", "c=d"], strict=True))


@pytest.mark.parametrize(
    "inclusion",
    [
        '--8<-- "part.md"',
        "{% include_relative part.md %}",
        "!include part.md",
        '`r knitr::knit_child("part.md")`',
        "```{include} long.md\n:start-after: FROM\n:end-before: TO\n```",
        "```{include} long.md\n:start-line: 2\n:end-line: 3\n```",
    ],
)
def test_further_ways_to_include_a_file(tmp_path, inclusion):
    files = {"part.md": "$$v=gt$$", "long.md": "$$z=0$$\nFROM\n$$v=gt$$\nTO\n$$z=1$$"}
    assert numbered(with_files(tmp_path, f"So\n\n{inclusion}\n", files)) == [(None, "v=gt")]


@pytest.mark.parametrize(
    ("front", "files"),
    [
        ('<script>MathJax = {tex: {macros: {size: ["|#1|", 1]}}};</script>', {}),
        ("", {"preamble.sty": r"\def\size#1{|#1|}"}),
        ("---\nheader-includes: \\usepackage{own}\n---", {"own.sty": r"\DeclarePairedDelimiter\size{|}{|}"}),
        ("---\nmetadata-files: [more.yml]\n---", {"more.yml": r"header-includes: \def\size#1{|#1|}"}),
    ],
)
def test_further_places_of_macros(tmp_path, front, files):
    assert numbered(with_files(tmp_path, f"{front}\n\n$$r=\\size{{x}}$$", files)) == [(None, "r=|x|")]


def test_csl_records_and_a_locator_for_each_work(tmp_path):
    record = {"id": "a", "title": "Rods", "author": [{"family": "Writer"}], "issued": {"date-parts": [[2001]]}}
    front = "---\nbibliography: all.json\nreferences:\n- {id: b, title: Bars, issued: 2002, DOI: 10.1000/b7}\n---\n"
    article = with_files(tmp_path, f"{front}See [@a, Eq. (5); @b, Lemma 2].", {"all.json": json.dumps([record])})
    assert [(one.title, one.year, one.doi) for one in article.bibliography] == [
        ("Bars", 2002, "10.1000/b7"),
        ("Rods", 2001, None),
    ]
    assert [(one.keys, one.locator) for one in article.sentences[0].citations] == [
        (("a",), "Eq. (5)"),
        (("b",), "Lemma 2"),
    ]


def test_the_reference_list_that_pandoc_prints():
    article = read("See Writer (2001).\n\n::: {#refs}\n::: {#ref-a}\nWriter, Ann. 2001. *Rods and bars*.\n:::\n:::")
    assert [entry.title for entry in article.bibliography] == ["Rods and bars"]


def test_a_label_on_two_equations_is_reported():
    assert read("$$a=b$$ {#eq-a}\n\nAnd $$c=d$$ {#eq-a}").warnings == (
        "the label eq-a is defined twice, on two equations",
    )


def test_a_fence_left_open_ends_with_its_cell():
    cells = [{"cell_type": "markdown", "source": text} for text in ("```python\nx", "$$a=b$$\n```\ny\n```")]
    assert numbered(read(json.dumps({"cells": cells}), "a.ipynb")) == [(None, "a=b")]


@pytest.mark.parametrize(
    "tex",
    [
        r"$$v=gt\eqno{\hbox{(1)}}$$",
        r"$$\eqalignno{v&amp;=gt&amp;\hbox{(1)}}$$",
        r"\newcommand{\fall}{gt} v=\fall\tag{1}",
        r"\def\fall{gt}\begin{document}\batchmode{\begin{equation*}v=\fall\tag{1}\end{equation*}}\end{document}",
        r"\begin{IEEEeqnarray}{rCl}v&amp;=&amp;gt\tag{1}\end{IEEEeqnarray}",
        "% MathType!MTEF\n$v=gt\\tag{1}$% MathType!End",
        r"\[TeX:] $$v=gt\tag{1}$$",
    ],
)
def test_further_wrappers_of_a_jats_formula(tex):
    page = f"<article><body><p>So <disp-formula><tex-math>{tex}</tex-math></disp-formula></p></body></article>"
    assert numbered(jats.read(source(page, "a.xml"))) == [("1", "v=gt")]


def test_a_label_of_one_letter_in_myst():
    article = read("$$v=gt$$ (v)\n\nBy {eq}`v`.")
    assert (numbered(article), sentences(article)[-1]) == ([("1", "v=gt")], "By (1).")
