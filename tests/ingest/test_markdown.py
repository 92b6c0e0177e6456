from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.errors import InputError
from mathkb.ingest import markdown
from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, Section
from tests.ingest.pages import equations, kinds, maths, references, sentences, source


def read(text):
    return markdown.read(source(text, "notes.md"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("kits cost $8 or $15, so $n=3$, and `$PATH` is $x$", ["n=3", "x"]),
        ("from $5-$10 or US$3/kg to $4", []),
        ("set $HOME and $MY_VAR or $X", []),
        (r"costs \$5 and \$6", []),
        ("```sh\necho $a$\n```\n\nthen $b$", ["b"]),
        ("<!-- $a$ --> $ b + 1 $ and $2$ and $2x$", ["b + 1", "2", "2x"]),
        (r"\(a_1 * b_1 * c\), $`d`$, $e<f$ and $g>h$", ["a_1 * b_1 * c", "d", "e<f", "g>h"]),
        ("$a$$b$", ["a", "b"]),
        (r"$x \text{ if $y$}$", [r"x \text{ if $y$}"]),
        ("| $|a|$ | size |\n|---|---|\n| $b$ | mass |", ["|a|", "b"]),
        ("*m*<sub>e</sub> is *the* mass", ["m_{e}"]),
        (r"see \[1\] and [\(2017\)](#page-3-1)", []),
    ],
)
def test_inline_maths(text, expected):
    article = read(text)
    assert (maths(article), article.equations) == (expected, ())


@pytest.mark.parametrize(
    "display",
    [
        r"$$a=b.\tag{3}$$",
        "$$\na=b \\tag {3}\n$$",
        "$$\n\na=b \\tag{3}\n\n$$",
        "  $$\n  a=b % why\n  \\tag{3}\n  $$",
        "> $$\n> a=b \\tag{3}\n> $$",
        "$$a=b,$$\n (3)",
        "$$a=b$$\n, (3)",
        "$$a=b$$\n\n(3)",
        "$$a=b. (3)$$",
        r"$$a=b \qquad (3)$$",
        r"$$a=b \eqno(3)$$",
        r"\[a=b\] (3)",
        "```math\na=b \\tag{3}\n```",
        r"\begin{equation*}a=b\tag{3}\end{equation*}",
        r"$$\begin{aligned}a&=b\end{aligned}\tag{3}$$",
    ],
)
def test_the_ways_to_write_a_numbered_display(display):
    article = read(f"We have\n\n{display}\n\nwhere all is well. See Eq. (3).")
    assert equations(article) == [("3", "a=b")]
    assert references(article) == [("(3)", ("E3",))]
    assert article.warnings == ()


def test_an_argument_is_not_a_number():
    assert equations(read("$$y = f (3)$$")) == [(None, "y = f (3)")]


def test_intertext_is_prose():
    article = read(r"\begin{align}u&=w+1\\ \intertext{and as $w=2$,} u&=3\end{align}")
    assert (equations(article), maths(article)) == ([("1", "u=w+1"), ("2", "u=3")], ["w=2"])


def test_an_unnumbered_row_joins_the_rest_of_its_statement():
    article = read(r"\begin{align}s&=a\nonumber\\ &\quad+b\end{align} \begin{equation}t=c\end{equation}")
    assert equations(article) == [("1", "s=a+b"), ("2", "t=c")]


def test_a_matrix_keeps_its_marks():
    matrix = r"\begin{bmatrix}1&0\\0&k\end{bmatrix}"
    assert equations(read(rf"\begin{{align}}M&={matrix}\end{{align}}")) == [("1", f"M={matrix}")]


@pytest.mark.parametrize("dollars", ["", "$$"])
def test_a_reference_to_subequations_reaches_every_member(dollars):
    members = r"\begin{subequations}\label{sys}\begin{align}a&=1\\b&=2\end{align}\end{subequations}"
    article = read(rf"{dollars}{members}{dollars} from \eqref{{sys}} \begin{{equation}}c=3\end{{equation}}")
    assert [number for number, _ in equations(article)] == ["1a", "1b", "2"]
    assert references(article) == [("(1)", ("E1a", "E1b"))]


@pytest.mark.parametrize(
    "text",
    [r"$$a=b\label{eq-a}$$ by \eqref{eq-a}", r"$$a=b\label{eq-a}$$ by $\eqref{eq-a}$", "$$a=b$$ {#eq-a} by @eq-a"],
)
def test_labels(text):
    article = read(text)
    assert (references(article), article.equations[0].aliases) == ([("(1)", ("E1",))], ("eq-a",))


def test_a_lost_label_warns():
    article = read(r"$$a=b$$ by \eqref{eq:gone}")
    assert references(article) == []
    assert "eq:gone" in article.warnings[0]


def test_a_converters_rows_are_joined():
    article = read(r"\[H =a\] \[+b\] (1) \[=c \tag{2}\]")
    assert equations(article) == [("1", "H =a+b"), ("2", "H=c")]


def test_rows_with_their_own_tags_are_equations():
    article = read(r"$$\begin{aligned}a&=1\tag{4}\\b&=2\tag{5}\end{aligned}$$")
    assert equations(article) == [("4", "a=1"), ("5", "b=2")]


@pytest.mark.parametrize("dollars", ["", "$", "$$"])
def test_macros_are_expanded(dollars):
    macros = r"\newcommand\sq[2][2]{#2^{#1}}\def\w{\omega}\DeclareMathOperator{\tr}{tr}"
    article = read(f"{dollars}{macros}{dollars}\n\n" + r"$$\sq{r}+\w t$$ and $\tr A$")
    assert (equations(article), maths(article)) == ([(None, r"r^{2}+\omega t")], [r"\operatorname{tr}A"])


def test_a_runaway_macro_is_refused():
    with pytest.raises(InputError):
        read(r"$\def\a{\a\a}\a$")


def test_a_character_reference_cannot_pose_as_a_formula():
    assert maths(read("a &#xe010;7&#xe011; b")) == []


def test_a_display_that_markdown_drops_warns():
    assert "a=b" in read("Text ![$$a=b$$](plot.png)").warnings[0]


def test_tags_in_code_stay_text():
    assert sentences(read("<div>`<piece n=9>` and `<title>` end</div>")) == ["<piece n=9> and <title> end"]


def test_front_matter():
    article = read(
        "---\ntitle: 'On $x$: a note'\nauthor:\n  - name: A. One\n  - B. Two\ndate: 2020-03-04\n"
        "doi: 10.1000/ABC\nabstract: |\n  We study $x$.\n---\n\n# Start\n\nText."
    )
    assert (article.id, article.title, article.date) == ("10.1000/abc", "On $x$: a note", "2020-03-04")
    assert (article.authors, article.abstract) == (("A. One", "B. Two"), "We study $x$.")
    assert (article.sections, sentences(article)) == ((Section("Start"),), ["We study $x$.", "Text."])


def test_bad_front_matter_warns():
    article = read("---\ntitle: [unclosed\n---\nText.")
    assert (sentences(article), len(article.warnings)) == (["Text."], 1)


def test_a_converted_paper():
    article = read(
        "arXiv:2402.00001v2 [cs.LG] 10 Feb 2024\n\n# OPEN\n\n# A title\n\n###### Abstract\n\nShort.\n\n# 2.1 Start\n\n"
        "The <mask> token [3] obeys\n\nFootnote 1: Aside.\n\n$$a=b$$\n\nwhere all is well.\n\n"
        "**Theorem 1** (Big).: _It holds._\n\nFigure 2: A plot.\n\n"
        "<html><body><table><tr><td>$m$</td><td>mass</td></tr></table></body></html>\n\n"
        "\\begin{table}\n\\begin{tabular}{l l} \\hline \\(v\\) & speed \\\\ \\end{tabular}\n\\end{table}\n\n"
        "[MISSING_PAGE_EMPTY:3]\n\n## References\n\n* [3] arXiv:1111.2222"
    )
    assert (article.id, article.version, article.title, article.abstract) == ("2402.00001", 2, "A title", "Short.")
    assert article.sections == (Section("Start", 2, "2.1"),)
    assert sentences(article)[1:] == [
        "The <mask> token [3] obeys [Ex1] where all is well.",
        "Aside.",
        "It holds.",
        "A plot.",
        "$m$ │ mass",
        "$v$ │ speed",
    ]
    assert kinds(article)[2:5] == [("footnote", None), ("theorem", "Theorem 1 (Big)"), ("caption", "Figure 2")]
    assert "left out a page" in article.warnings[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [("Banach space", "Banach space"), ("# Banach space", "Banach space"), ("$$E=mc^2$$", "[Ex1]")],
)
def test_a_phrase_or_a_formula_is_an_article(text, expected):
    assert sentences(read(text)) == [expected]


@pytest.mark.parametrize("ending", ["$$a=", r"\[a=", r"\begin{align}a&=", "```python\nx"])
def test_a_file_cut_short_warns(ending):
    assert "never closed" in read(f"Text.\n\n{ending}").warnings[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [(" \n", "no text"), (">" * 5000 + " x", "nested"), ("<div>" * 5000 + "x", "nested")],
    ids=["blank", "quotations", "elements"],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


FRAGMENTS = [
    *("$", "$$", r"\[", r"\]", r"\(", r"\)", r"\\", "&", "{", "}", "a", "=", "(1)", r"\tag{1}", r"\label{a}"),
    *(r"\eqref{a}", r"\begin{align}", r"\end{align}", r"\intertext{b}", r"\def\a", r"\a", r"\begin{subequations}"),
    *(r"\end{subequations}", "*", "**", "`", "```", "#", ">", "<b>", "<sub>", "<td>", "<tr>", "<div>", "[1]", "[^a]"),
    *("|", "---", "Proof", "Eq.", ".", "Abstract", "\n", "\n\n", " ", "\ue000", "\ue0100\ue011", "<piece n=9>"),
    *(
        "\n:::",
        "\n::: {#thm-a}\n",
        "\n::: {.hidden}\n",
        "\n```{note}\n",
        "\n```{math}\n",
        "\n```\n",
        ":label: a\n",
        "%%",
    ),
    *(
        "\n> [!proof]\n",
        r"\begin{lemma}[",
        r"\end{lemma}",
        "]",
        "@a",
        "[@a]",
        "[](#a)",
        "{eq}`a`",
        " ^a\n",
        "{#a}",
        "</div>",
    ),
    *("$$a=b$$", "$a=b$", "$$(2)$$", "\n--- ---\n", "\n+--+--+\n", r"\section{", "\n## References\n", "\n- ", "(a)=\n"),
]


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=30))
def test_any_text_is_read_consistently_or_refused(fragments):
    with suppress(InputError):
        article = read("".join(fragments))
        for sentence in article.sentences:
            held = sentence.maths, sentence.equations, sentence.references, sentence.citations
            assert [sentence.text.count(mark) for mark in (MATH, DISPLAY, REFERENCE, CITATION)] == list(map(len, held))
        assert all(found.position in article.sentences[found.sentence].equations for found in article.equations)


def test_code_in_html_or_double_backticks_holds_no_formula():
    article = read("``a ` $b$ `` and <code>$c$</code> and $x$.\n\n<pre>\n$$d=e$$\n</pre>")
    assert (maths(article), equations(article)) == (["x"], [])


@pytest.mark.parametrize(
    ("prose", "expected"),
    [
        ("See Eq.~(2.2).", [("(2.2)", ("E2.2",))]),
        ("See Figure~(2.2).", []),
        ("See Figs. (2.1) and (2.2).", []),
        ("See Sec. (2.2) and Proposition (2.1).", []),
    ],
)
def test_the_number_of_a_figure_or_section_is_no_reference(prose, expected):
    assert references(read(f"$$a=b\\tag{{2.1}}$$\n\nAnd $$c=d\\tag{{2.2}}$$\n\n{prose}")) == expected


def test_many_unclosed_displays_give_one_warning():
    assert len(read("\\[ " * 5000).warnings) == 1
