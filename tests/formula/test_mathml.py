import re
import string
import unicodedata

import pytest
from hypothesis import given
from lxml import html

from benchmarks.typeset_check import faults
from mathkb.formula.mathml import MAX_LENGTH, commands, to_mathml
from mathkb.formula.mathml.rewriting import MAX_DEPTH
from tests.formula.strategies import tex_soup


def tree(tex, display=True):
    return html.fromstring(to_mathml(tex, display))


def visible(element):
    return re.sub("[\u2061\u2063\ufe00\ufe01]", "", element.text_content().replace("\xa0", " "))


def shown(tex):
    return visible(tree(tex))


def parts(tex, tag, display=True):
    """What each child of each such element shows."""
    return [[visible(child) for child in element] for element in tree(tex, display).iter(tag)]


def test_a_fraction_is_laid_out_in_the_mode_asked_for():
    assert to_mathml(r"\frac{a}{2}", display=True).startswith('<math display="block"><mrow><mfrac>')
    assert to_mathml("a").startswith('<math display="inline">')


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"a<b", "a<b"),
        (r"a\sim b\vcentcolon=2\upi", "a∼b∶=2π"),
        (r"\Big{\{}x\Bigr{\}}\big{.}\left<y\right>", "{x}⟨y⟩"),
        (r"\left(a\middle|b", "(a|b"),
        (r"a\right]", "a]"),
        (r"\text{if $t\leq 0$ and }x", "if t≤0 and x"),
        (r"\mbox{for all \rm odd } n\text{, \"o--\alpha}", "for all odd n, o\u0308–α"),
        (r"\textbf{v}\text{\it a {\rm b}}", "𝐯𝑎 b"),
        (r"{\cal L}+\boldsymbol{\alpha}+{\bf k}+\mathbbm{1}", "ℒ+𝜶+𝐤+𝟙"),
        (r"\bm{\mathcal{X}}\boldsymbol{\mathrm{x}}\mathfrak{Im}", "𝓧𝐱ℑ𝔪"),
        (r"x\ga 5\AA\label{eq:x}\nonumber", "x≳5Å"),
        ("p=m%\nv", "p=mv"),
        (r"\alpha_{\mbox{\scriptsize{S}}}", "αS"),
        (r"a\not=b\not\!p", "a≠b𝑝\u0338"),
        (r"1,\dots,n+\dots+m", "1,…,n+⋯+m"),
        (r"a\hskip 3.0pt plus 1fil b\kern-2mu\hspace*{1cm}\rule{0pt}{2ex}", "ab"),
        (r"{\color[rgb]{1,0,0}\definecolor[named]{c}{rgb}{1,0,0}\pgfsys@color@rgb@fill{1}{0}{0}n}", "n"),
        (r"\differential[3]{x}\quantity(y)\expectationvalue{H}{n}", "d3x(y)⟨n|H|n⟩"),
        (r"a\mathrel{\mathop{\mathchar 58\relax}}=b", "a:=b"),
        (r"\braket{a}{b}\braket{c|d}", "⟨a|b⟩⟨c|d⟩"),
        (r"\begin{bmatrix} [u,v] \end{bmatrix}", "[[u,v]]"),
    ],
)
def test_tex_shows_as_its_author_meant(tex, text):
    assert shown(tex) == text
    assert not tree(tex).xpath("//merror")


@pytest.mark.parametrize(
    ("tex", "tag", "children"),
    [
        (r"\frac{\big{(}a\big{)}^{2}}{b}", "mfrac", [["(a)2", "b"]]),
        (r"\frac12{a\over b}\genfrac{[}{]}{0pt}{}{c}{d}", "mfrac", [["1", "2"], ["a", "b"], ["c", "d"]]),
        (r"\mathop{\lim}_{n}a", "munder", [["lim", "n"]]),
        (r"\mathop{\lim}\nolimits_{n}a", "msub", [["lim", "n"]]),
        (r"\mathop{\mathrm{res}}\limits_{z=0}f", "munder", [["res", "z=0"]]),
        (r"\mathop{\sum }\limits_{l}^{n}", "munderover", [["∑", "l", "n"]]),
        (r"\mathop{\mathbb{E}}_{x}f", "munder", [["𝔼", "x"]]),
        (r"\operatorname*{\mathrm{argmax}}_x", "munder", [["argmax", "x"]]),
        (r"\operatorname{P_6}", "msub", [["P", "6"]]),
        (r"\tensor{R}{^a_b^c}", "msup", [["R", "a"], ["", "c"]]),
        (r"x_\mathrm{ab}y_\rm c", "msub", [["x", "ab"], ["y", "c"]]),
        (r"a\buildrel d\over=b", "mover", [["=", "d"]]),
        (r"\sqrt[n]x\root 3\of y", "mroot", [["x", "n"], ["y", "3"]]),
        (r"\partialderivative[2]{f}{x}\derivative{t}", "mfrac", [["∂2f", "∂x2"], ["d", "dt"]]),
        (r"\overline r\vec r", "mover", [["r", "‾"], ["r", "→"]]),
        (r"\infer{c}{a&b}", "mfrac", [["ab", "c"]]),
        (r"\pmatrix{a&b\cr c&d\cr}", "mtr", [["a", "b"], ["c", "d"]]),
        (r"\sum_{\substack{i\\j}}", "mtr", [["i"], ["j"]]),
        (r"a&=b\\[2pt]c&=d\\", "mtr", [["a", "=b"], ["c", "=d"]]),
        (r"\begin{split}\left(a&b\\c&d\right)\end{split}", "mtr", [["(a", "b"], ["c", "d)"]]),
        (r"\begin{array}[]{@{}*{2}{c}|p{1cm}}\hline a&b&c\end{array}", "mtr", [["a", "b", "c"]]),
        (r"\begin{cases*}1&if $x$\end{cases*}", "mtr", [["1", "if x"]]),
        (r"\begin{CD}A@>f>>B\\@VgVV@|\end{CD}", "mtr", [["A", "→f", "B"], ["g↓", "", "‖", "", ""]]),
    ],
)
def test_each_part_is_in_its_place(tex, tag, children):
    assert parts(tex, tag) == children


def test_limits_stand_beside_an_operator_in_running_text():
    assert parts(r"\mathop{\rm res}_z", "msub", display=False) == [["res", "z"]]


@pytest.mark.parametrize("font", ["mathbb", "mathcal", "mathscr", "mathfrak", "mathbf", "mathsf", "mathtt", "textit"])
def test_a_font_keeps_each_letter(font):
    letters = shown(f"\\{font}{{{string.ascii_letters}}}")
    assert unicodedata.normalize("NFKC", letters) == string.ascii_letters
    assert not set(letters) & set(string.ascii_letters)


def test_every_command_that_we_add_is_typeset():
    for command in (*commands.SYNONYMS, *commands.TEMPLATES, *commands.OPERATORS):
        assert not tree(command + "{(}{b}{c}").xpath("//merror"), command


@pytest.mark.parametrize(
    "tex",
    ["x^", "{<b>", r"\begin{odd}a\end{odd}", r"\def\a{\a\a}\a", "x" * (MAX_LENGTH + 1)],
    ids=range(5),
)
def test_what_cannot_be_converted_is_marked_and_shown_as_typed(tex):
    assert tree(tex).xpath("//merror/mtext[@class='tex']/text()") == [tex]


def test_an_unknown_command_is_marked_and_the_rest_is_typeset():
    assert parts(r"\frac{\odd}{2}", "merror") == [[r"\odd"]]
    assert parts(r"\frac{\odd}{2}", "mfrac") == [[r"\odd", "2"]]


@pytest.mark.parametrize(
    "tex",
    [
        r"\text{\quad [diagram] }",
        r"\xymatrix@C=1em{A\ar[r]&B}",
        r"\begin{tikzcd}A\arrow[r]&B\end{tikzcd}",
        r"\vbox{\includegraphics[width=1cm]{a_b.pdf}}",
        r"\hbox to9.1pt{\vbox to9.1pt{\pgfpicture\makeatletter\pgfsys@moveto{0pt}\endpgfpicture}}",
    ],
)
def test_a_diagram_that_is_left_out_says_so(tex):
    assert tree(tex).xpath("//mtext[@class='diagram']/text()") == ["[diagram]"]
    assert shown(tex).strip() == "[diagram]"


@pytest.mark.parametrize("step", ["{", r"\sqrt", r"\frac a", r"\left(", r"\bf", r"a\over", r"\not", "x^{", r"\text{"])
def test_deep_nesting_is_refused_before_it_overflows_the_stack(step):
    tex = f"{step} " * 2000 + "x" + "}" * 2000 * step.count("{")
    assert shown(tex) == tex


@pytest.mark.parametrize("step", ["(a", r"\langle a|", r"\bra{a}", r"\Bigl|a", "{[}a", r"(\sqrt[3]a", r"\mathopen{a}"])
def test_brackets_that_never_close_are_typeset_without_backtracking(step):
    assert len(shown(step * 100)) == 100 * len(shown(step))


@pytest.mark.parametrize("step", [")", r"\sin ", r"\idotsint "])
def test_an_endless_row_is_refused_before_it_overflows_the_stack(step):
    assert shown(step * 1900) == step * 1900


def test_nested_commands_that_repeat_their_argument_are_refused():
    tex = r"\ketbra{" * 25 + "x" + "}" * 25
    assert shown(tex) == tex


@pytest.mark.parametrize("tex", ["", r"\vcenter{\hbox{ }}", r"\begin{array}{c}\end{array}"])
def test_a_display_with_nothing_in_it_says_so(tex):
    assert shown(tex) == "[empty or not shown]"


def test_nesting_within_the_limit_is_typeset():
    levels = MAX_DEPTH // 2
    assert len(parts(r"\frac{1}{1+" * levels + "x" + "}" * levels, "mfrac")) == levels
    assert not tree(r"\left(a\right)" * 500).xpath("//merror")


def assert_only_mathml(markup):
    root = html.fromstring(markup)
    assert [element.tag for element in root.iter("math")] == ["math"]
    for element in root.iter():
        assert element.tag.startswith("m")
        assert not {"href", "style", "id", "src"} & set(element.attrib)
        assert not any(name.startswith("on") for name in element.attrib)


@pytest.mark.parametrize(
    "tex",
    [
        r"\text{<script>alert(1)</script>}",
        r"\text{&lt;img src=x onerror=alert(1)&gt;}",
        r"\href{javascript:alert(1)}{x}\style{position:fixed}{y}",
        r'\color{" onclick="x}y',
        r"\eqref{<b>}\textsc{</math><i>}\operatorname{<a>}\<",
    ],
)
def test_markup_in_a_formula_stays_text(tex):
    assert_only_mathml(to_mathml(tex))


@given(tex_soup)
def test_any_string_gives_only_mathml(tex):
    assert_only_mathml(to_mathml(tex))


@pytest.mark.parametrize(
    ("tex", "body", "fault"),
    [
        (r"\mathop{\lim}a", "<mi>a</mi>", "l is missing"),
        (r"a\sim b", "<mi>a</mi><mo>~</mo><mi>b</mi>", "∼ is missing"),
        (r"\big{(}", "<mo>{</mo><mo>(</mo>", "a brace is shown"),
        (r"\upi", r"<mi>\upi</mi>", "TeX is shown"),
        (r"\hat x", "<mi>x</mi>", "a command shows nothing"),
        (r"a\kern2pt", "<mi>a</mi><mn>2</mn>", "2 is stray"),
        (r"\frac ab", "<mi>a</mi><mi>b</mi>", "a fraction is missing"),
        (r"\frac{ab}c", "<mfrac><mi>a</mi><mi>b</mi><mi>c</mi></mfrac>", "<mfrac> is broken"),
    ],
)
def test_the_check_notices_spoilt_maths(tex, body, fault):
    assert fault in faults(tex, f"<math>{body}</math>")
