"""Displays, their numbers and anchors, and references to them."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.latex import document, paper, project, prose

E = r"\begin{equation}x=1\end{equation}"
APPENDICES = rf"\section{{A}}{E}\appendix\section{{B}}{E}\section{{C}}{E}"

# Class, preamble, body, and the numbers that pdflatex prints.
NUMBERING = [
    ("{article}", "", r"\begin{gather}a=1\\b=2\notag\\c=3\tag{T}\\d=4\end{gather}\[e=5\tag{$*$}\]", "1 T 2 *"),
    (
        "{article}",
        "",
        rf"\begin{{multline}}a=1\\+2\end{{multline}}\begin{{equation}}b\nonumber\end{{equation}}{E}",
        "1 2",
    ),
    ("{article}", "", r"\begin{alignat}{2}a&=1&b&=2\\[2pt]c&=\sum_{\substack{i\\j}}x\end{alignat}", "1 2"),
    ("{article}", "", r"\begin{eqnarray}a&=&1\cr&&+2\\b&=&2\end{eqnarray}", "1 2"),
    (
        "{article}",
        r"\numberwithin{equation}{section}",
        rf"\section{{A}}{E}\section*{{B}}{E}\section{{C}}{E}",
        "1.1 1.2 2.1",
    ),
    ("{article}", r"\numberwithin{equation}{section}", APPENDICES, "1.1 A.1 B.1"),
    ("{article}", "", rf"{E}\setcounter{{equation}}{{0}}\renewcommand\theequation{{S\arabic{{equation}}}}{E}", "1 S1"),
    ("{article}", "", rf"{E}\begin{{subequations}}{E}{E}\end{{subequations}}{E}", "1 2a 2b 3"),
    ("{article}", r"\newtheorem{t1}[equation]{Theorem}", rf"{E}\begin{{t1}}A\end{{t1}}{E}", "1 3"),
    (
        "{article}",
        r"\newcommand\this{\addtocounter{equation}{1}\tag{\theequation}}",
        rf"\begin{{align*}}a&=1\\b&=2\this\end{{align*}}{E}",
        "1 2",
    ),
    (
        "{article}",
        r"\let\old\section\renewcommand\section{\setcounter{equation}{0}\old}",
        rf"\section{{A}}{E}\section{{B}}{E}",
        "1 1",
    ),
    (
        "{article}",
        r"\usepackage{mathtools}\mathtoolsset{showonlyrefs}",
        rf"See \eqref{{b}}.{E}\begin{{equation}}y=2\label{{b}}\end{{equation}}",
        "1",
    ),
    ("{report}", "", rf"\chapter{{A}}\section{{B}}{E}\appendix\chapter{{C}}{E}", "1.1 A.1"),
    ("{amsart}", "", APPENDICES, "1 2 3"),
    ("{revtex4-2}", "", APPENDICES, "1 A1 B1"),
    ("[aps,eqsecnum]{revtex4-2}", "", APPENDICES, "1.1 A1 B1"),
    ("[aps,prl]{revtex4-2}", "", APPENDICES, "1 2 3"),
    ("{elsarticle}", "", APPENDICES, "1 A.1 B.1"),
    ("{IEEEtran}", "", APPENDICES.replace("appendix", "appendices"), "1 2 3"),
]


def numbers(article):
    return " ".join(equation.number for equation in article.equations if equation.number)


def rows(article):
    return [(equation.number, equation.latex) for equation in article.equations]


@pytest.mark.parametrize(("head", "preamble", "body", "expected"), NUMBERING)
def test_numbers(head, preamble, body, expected):
    assert numbers(paper(body, preamble, head)) == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_pdflatex_prints_the_same_numbers(tmp_path):
    for index, (head, preamble, body, _) in enumerate(NUMBERING):
        (tmp_path / str(index)).mkdir()
        (tmp_path / str(index) / "main.tex").write_text(document(body, preamble, head))
    script = Path(__file__).parents[2] / "scripts" / "check_latex_numbers.py"
    report = subprocess.run([sys.executable, script, *tmp_path.iterdir()], capture_output=True, text=True, check=True)
    assert re.search(r"equations agree: (\d+) of \1\n", report.stdout), report.stdout


@pytest.mark.parametrize(
    ("head", "preamble", "body", "expected"),
    [
        ("{article}", r"\usepackage{jheppub}", APPENDICES, "1.1 A.1 B.1"),
        ("{aastex631}", "", APPENDICES, "1 A1 B2"),
        ("{mnras}", "", APPENDICES, "1 A1 B1"),
        ("{aa}", "", APPENDICES, "1 A.1 B.1"),
        ("{iopart}", "", rf"\numparts{E}{E}\endnumparts{E}", "1a 1b 2"),
        ("{article}", "", r"$$a=1\eqno(2.4)$$", "2.4"),
        (
            "{IEEEtran}",
            "",
            r"\begin{IEEEeqnarray}{rCl}a&=&1\IEEEyesnumber\IEEEyessubnumber*\\b&=&2\end{IEEEeqnarray}" + E,
            "1a 1b 2",
        ),
    ],
)
def test_numbers_of_other_classes(head, preamble, body, expected):
    assert numbers(paper(body, preamble, head)) == expected


def test_without_amsmath_nonumber_does_nothing_in_an_equation():
    text = r"\documentclass{article}\begin{document}\begin{equation}a=1\nonumber\end{equation}\end{document}"
    assert numbers(project({"main.tex": text})) == "1"


def test_a_stray_row_end_uses_up_a_number():
    assert rows(paper(rf"\begin{{align}}a&=1\\\end{{align}}{E}")) == [("1", "a=1"), ("3", "x=1")]


def test_intertext_is_prose():
    article = paper(r"\begin{align}u&=w+1\\ \intertext{and as $w=2$,} u&=3\end{align}")
    assert rows(article) == [("1", "u=w+1"), ("2", "u=3")]
    assert prose(article) == ["[(1)] and as $w=2$, [(2)]"]


def test_a_continued_row_is_one_equation():
    assert rows(paper(rf"\begin{{align}}s&=a\nonumber\\ &\quad+b\end{{align}}{E}")) == [("1", "s=a+b"), ("2", "x=1")]


def test_a_matrix_keeps_its_rows():
    matrix = r"\begin{bmatrix}1&0\\0&k\end{bmatrix}"
    assert rows(paper(rf"\begin{{align}}M&={matrix}\end{{align}}")) == [("1", f"M={matrix}")]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\def\bq{\begin{equation}}\def\eq{\end{equation}}", r"\bq F=kx \eq"),
        (r"\def\ba#1\ea{\begin{align}#1\end{align}}", r"\ba F&=kx \ea"),
        (r"\newenvironment{eq}{\equation}{\endequation}", r"\begin{eq}F=kx\end{eq}"),
        (r"\NewEnviron{eq}{\begin{equation}\BODY\end{equation}}", r"\begin{eq}F=kx\end{eq}"),
        (r"\renewcommand\[{\begin{equation}}\renewcommand\]{\end{equation}}", r"\[F=kx\]"),
        (r"\usepackage{missing}", r"\be F=kx \ee"),
        ("", "\\begin {equation}\\begin{split}F&=\\\\&kx\n\n\\end{split}\\end {equation}"),
    ],
)
def test_ways_to_open_a_display(preamble, body):
    assert rows(paper(body, preamble)) == [("1", "F=kx")]


@pytest.mark.parametrize(
    ("head", "preamble", "second"),
    [
        ("{article}", "", "S2.Ex2"),
        ("[prl]{revtex4-2}", "", "S2.Ex2"),
        ("{article}", r"\numberwithin{equation}{section}", "S2.Ex1"),
    ],
)
def test_anchors_of_unnumbered_displays_restart_only_with_the_numbers(head, preamble, second):
    article = paper(r"\section{A}\[a=1\]\section{B}\[b=2\]", preamble, head)
    assert [equation.anchor for equation in article.equations] == ["S1.Ex1", second]


def test_anchors_are_those_of_latexml():
    article = paper(
        rf"""{E}\section{{A}}\[b=1\]\begin{{align}}c&=1\nonumber\\d&=2\\e&=3\tag{{T}}\end{{align}}
        \begin{{subequations}}{E}\end{{subequations}}\section*{{B}}{E}\appendix\section{{C}}{E}
        \setcounter{{equation}}{{4}}{E}"""
    )
    anchors = " ".join(equation.anchor for equation in article.equations)
    assert anchors == "S0.E1 S1.Ex1 S1.Ex2 S1.E2 S1.Ex3 S1.E3.1 Sx1.E4 A1.E5 A1.E5a"
    assert article.equations[3].group == "A1.EGx1"


@pytest.mark.parametrize(
    ("typed", "printed", "reached"),
    [
        (r"\eqref{sys}", "(4)", "4a 4b"),
        (r"Eq.~(\ref{a})", "(1)", "1"),
        (r"$\eqref{b}$", "(2)", "2"),
        (r"\autoref{c}", "(3)", "3"),
        (r"\cref{c}", "(3)", "3"),
        (r"\eqref{a}--\eqref{c}", "(1)–(3)", "1 2 3"),
        (r"\crefrange{a}{c}", "(1) to (3)", "1 2 3"),
    ],
)
def test_references(typed, printed, reached):
    article = paper(
        rf"""From {typed} we go on.
        \begin{{align}}a&=1\label{{a}}\\b&=\label{{b}}\nonumber\\&2\\c&=3\label{{c}}\end{{align}}
        \begin{{subequations}}\label{{sys}}{E}{E}\end{{subequations}}"""
    )
    (reference,) = article.sentences[0].references
    number = {equation.anchor: equation.number for equation in article.equations}
    assert (reference.text, " ".join(map(number.get, reference.anchors))) == (printed, reached)
    assert "b" in article.equations[1].aliases


@pytest.mark.parametrize(
    ("typed", "reached"),
    [
        ("We first (1) fit and then (2) test.", []),
        (r"This proves part (\ref{item}).", []),
        ("Putting this into (2) ends the proof.", ["S0.E2"]),
        ("Then Eq. (1) fails.", ["S0.E1"]),
    ],
)
def test_typed_numbers_in_a_paper_that_links_its_equations(typed, reached):
    article = paper(
        rf"""{typed}\par\begin{{gather}}a=1\label{{a}}\\b=2\label{{b}}\end{{gather}} See \eqref{{a}} and \eqref{{b}}.
        \begin{{enumerate}}\item\label{{item}} A part.\end{{enumerate}}"""
    )
    assert [anchor for reference in article.sentences[0].references for anchor in reference.anchors] == reached


def test_a_row_that_begins_with_times_goes_on_from_the_one_above():
    assert rows(paper(r"\begin{align*}a&=b\\&\times c,\quad c=1\end{align*}")) == [(None, r"a=b\times c,\quad c=1")]


def test_a_reference_within_a_formula_is_printed():
    article = paper(r"\[a\overset{\eqref{z}}{=}b\]\begin{equation}z=1\label{z}\end{equation}")
    assert article.equations[0].latex == r"a\overset{(1)}{=}b"


def test_a_reference_to_nothing_warns():
    article = paper(rf"{E} By \eqref{{gone}}.")
    assert not any(sentence.references for sentence in article.sentences)
    assert article.warnings == ("the reference to gone points at nothing (after equation (1))",)
