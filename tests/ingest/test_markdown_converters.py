"""Equation numbers, titles and reference lists, as pandoc leaves those of Word and as PDF converters write them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.ingest.pages import citations, equations, maths, references, sentences
from tests.ingest.test_markdown import read

NUMBERED = [
    "$$\\begin{matrix}\nF\\#(N) \\\\\n\\end{matrix}$$",
    "$$\\begin{array}{r}\nF\\ \\#\\left( N \\right)\n\\end{array}$$",
    "$$F\\#(N)$$",
    "$F$ (N)",
    "$F$, \\(N\\)",
    "$F$ ........ **(N)**",
    "  ---------- -------\n  $$F$$      \\(N\\)\n\n  ---------- -------",
    "+-----------+--------+\n| $$        | (N)  |\n"
    "| F       |        |\n| $$        |        |\n+-----------+--------+",
    "| | $$F$$ | (N) |\n|---|---|---|",
    "| | |\n|---|---|\n| $F$ | Eq. N |",
    "<table><tr><td>(N)</td><td>$$F$$</td></tr></table>",
    "|  | \n``` math\nF\n``` | (N) |",
    "$$F & & ( S )$$",
    "$$F \\quad ( S )$$",
    "$$F \\eqno ( S )$$",
    "$$F \\tag {S}$$",
    "$$F\\qquad\\text{(N)}$$",
    "$$\\begin{array} { r l } { F } & { ( S ) } \\end{array}$$",
    "$$F, (N)$$",
    "$$(N) \\quad F$$",
    "$$F$$\n\n$$\\tag{N}$$",
    "$$F$$\n\n$$( S )$$",
    "$$F$$\n<sup>(N)</sup>",
    "$$F$$ （N）",
    "$$F$$\n\n$(N)$",
    "(N) \n$$F$$",
    '<span id="page-2-1"></span>(N)\n\n$$F$$',
]


def written(form, number, formula="a=b"):
    return form.replace("F", formula).replace("N", number).replace("S", " ".join(number))


@pytest.mark.parametrize("form", NUMBERED)
def test_the_places_of_a_number(form):
    article = read(f"We have\n\n{written(form, '2.1')}\n\nSo (2.1) holds.")
    assert (equations(article), references(article)) == ([("2.1", "a=b")], [("(2.1)", ("E2.1",))])
    assert (article.warnings, maths(article), len(sentences(article))) == ((), [], 2)


@given(st.lists(st.sampled_from(NUMBERED), min_size=2, max_size=6))
def test_any_mix_of_those_keeps_each_number_with_its_formula(forms):
    text = "".join(f"Next is\n\n{written(form, f'3.{n}', f'x={n}')}\n\n" for n, form in enumerate(forms, 1))
    assert equations(read(text)) == [(f"3.{n}", f"x={n}") for n in range(1, len(forms) + 1)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(1)\n\n$$a=b$$\n\n(2)\n\n$$c=d$$", ["1", "2"]),
        ("$$a=b$$\n\n(1)\n\n$$c=d$$\n\n(2)", ["1", "2"]),
        ("$$a=b$$\n\n(2) \n$$c=d$$", [None, "2"]),
        ("$$a=b$$\n (1)\n\n$$c=d$$", ["1", None]),
        ("| $$a=b$$ | (1) |\n|--|--|\n| $$c=d$$ | (2) |", ["1", "2"]),
        ("$$\\begin{aligned}a&=b\\\\c&=d\\end{aligned}$$\n(1)\n(2)", ["1", "2"]),
        ("$$\\begin{array} { r l r } {a} & {=b} & { ( 9 ) } \\\\ {c} & {=d} & { ( 1 0 ) } \\end{array}$$", ["9", "10"]),
        ("$$\\begin{align}a&=b &\\text{(4)}\\\\c&=d &\\text{(5)}\\end{align}$$", ["4", "5"]),
        ("(1)\n\n$$(2.4) a=b$$\n\n(2)\n\n$$(2.5) \\quad c=d$$", ["2.4", "2.5"]),
        ("$$a=b \\tag{6}$$\n\nand\n\n$$c=d (7)$$", ["6", "7"]),
        ("$$(6) a=b$$\n\nand\n\n$$c=d \\tag{7}$$", ["6", "7"]),
        ("$$a=b$$ (4) where all is well, and $$c=d$$\n\n(4) is wrong.", ["4", None]),
        ("Put it into (1)\n$$a=b$$\n(2) shows that\n$$c=d$$", [None, None]),
    ],
)
def test_neighbouring_displays_get_their_own_numbers(text, expected):
    assert equations(read(text)) == list(zip(expected, ["a=b", "c=d"], strict=True))


@pytest.mark.parametrize(
    "formula",
    ["y = f(2)", "y = O ( 2 )", "G = S U ( 2 )", "y = f (7)", "s = (12), (34)", "(2) + (3) = 5", "x = 1.5 (3)"],
)
def test_a_bracket_of_the_formula_is_no_number(formula):
    assert equations(read(f"$$a=b \\tag{{1}}$$\n\nand\n\n$${formula}$$"))[1] == (None, formula)


def test_a_list_of_conditions_holds_no_displays():
    assert read("We need\n\n(1) $x>0$\n\n(2) $y>0$\n\nThus $x=1$ by (2)").equations == ()


def test_a_word_bookmark_names_its_equation():
    article = read("$a=b$ []{#_Ref12 .anchor}(1)\n\nBy [the law](#_Ref12), *m*~e~ is small.")
    assert (references(article), maths(article)) == ([("(1)", ("E1",))], ["m_{e}"])


@pytest.mark.parametrize("lost", ["<!-- formula-not-decoded -->", "![](media/image3.wmf)", "$$\\tag{4}$$"])
def test_a_lost_formula_warns_and_is_no_equation(lost):
    article = read(f"We have\n\n{lost}\n\nas wanted.")
    assert (article.equations, len(article.warnings)) == ((), 1)


def test_pandocs_tables_and_marked_pages():
    article = read("  Symbol   Meaning\n  -------- ---------\n  $A$      area\n\n{4}" + "-" * 48 + "\n\n$$a=b$$")
    assert (sentences(article)[1], article.equations[0].page) == ("$A$ │ area", 5)


@pytest.mark.parametrize(
    ("opening", "title"),
    [
        ("## On tanks\n\nAnn Writer\n\n# 1 Introduction", "On tanks"),
        ("<!-- image -->\n\n## RESEARCH ARTICLE\n\n#### **On tanks**<sup>∗</sup>\n\n## Abstract", "On tanks"),
        ("**On tanks**\n\nAnn Writer", "On tanks"),
        ("On tanks\n\nAnn Writer\n\nAbstract. We drain.", "On tanks"),
        ("% On tanks\n% Ann Writer\n% 2020\n", "On tanks"),
        ("## I. INTRODUCTION", "notes"),
        ("Water falls from tanks.\n\n## Speed", "notes"),
    ],
)
def test_titles(opening, title):
    assert read(f"{opening}\n\nTanks drain.").title == title


ONE, TWO, THREE = "A. One, Phys. Rev. 1, 2 (1990).", "B. Two, Nature 3, 4 (1991).", "C. Three, Science 5, 6 (1992)."


@pytest.mark.parametrize(
    "listed",
    [
        f"## References\n\n- [1] {ONE}\n- [2] {TWO}\n\n- [3] {THREE}",
        f"**REFERENCES**\n\n1. {ONE}\n2. {TWO}\n3. {THREE}",
        f"# 7. Bibliography\n\n\\[1\\] {ONE}\n\\[2\\] B. Two,\n\nNature 3, 4 (1991).\n\n\\[3\\] {THREE}",
        f"<sup>1</sup>{ONE}\n\n<sup>&</sup>lt;sup>2</sup>{TWO}\n\n- $^{{3}}$ {THREE}",
        f"\\begin{{thebibliography}}{{9}}\\bibitem{{a}}{ONE}\n\\bibitem{{b}}{TWO}\\bibitem{{c}}{THREE}\\end{{thebibliography}}",
    ],
)
@pytest.mark.parametrize("cited", [" [1-3]", "<sup>1–3</sup>", "$^{1-3}$", "[1](#page-3-0)[–3](#page-3-1)"])
def test_reference_lists(listed, cited):
    article = read(f"Tanks drain{cited} fast.\n\n{listed}\n\n## Appendix\n\nMore.")
    assert [(entry.label, entry.text) for entry in article.bibliography] == [("1", ONE), ("2", TWO), ("3", THREE)]
    assert [keys for _, keys, _ in citations(article)] == [tuple(entry.key for entry in article.bibliography)]
    assert len(sentences(article)) == 2


def test_an_author_year_list():
    article = read(
        "By One (1990).\n\n## References\n\nOne, A. (1990). Flows.\n\n* Two et al. (1991) Two, B., Six, C. Pipes, 1991."
    )
    assert [entry.year for entry in article.bibliography] == [1990, 1991]
    assert citations(article) == [("One (1990)", ("ref1",), None)]


def test_lines_in_paragraphs_of_their_own_are_one_equation():
    assert equations(read("$$s=a$$\n\n$$+b$$\n\n$$+c$$\n (6)")) == [("6", "s=a+b+c")]


@pytest.mark.parametrize("typed", ["$( 2 . 3 )$", r"$\mathrm { E q . ~ ( 2 . 3 ) }$", "$$(2.3)$$"])
def test_a_reference_set_as_maths(typed):
    article = read(f"$$a=b\\tag{{2.3}}$$\n\nBy {typed} all holds.")
    assert (references(article), len(article.equations), maths(article)) == ([("(2.3)", ("E2.3",))], 1, [])


def test_jekylls_inline_maths():
    article = read("Let $$h$$ be the height and $$g>0$$ the gravity. For $$v_0$$ we get\n\n$$v_0=gt$$")
    assert (maths(article), equations(article)) == (["h", "g>0", "v_0"], [(None, "v_0=gt")])
