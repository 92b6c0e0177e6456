"""Macros, prose and front matter."""

import csv
import gzip
from importlib.resources import files

import pytest

from mathkb import formula
from mathkb.extractors import get_extractor
from mathkb.ingest import read_file
from tests.latex import paper, project, prose
from tests.shared import shared


@pytest.mark.parametrize(
    ("preamble", "typed", "expected"),
    [
        (r"\newcommand\sq[2][2]{#2^{#1}}\newcommand\w{\omega}", r"\sq{r}+\w t", r"r^{2}+\omega t"),
        (r"\newcommand\sq[2][2]{#2^{#1}}", r"\sq[3]xy", "x^{3}y"),
        (r"\def\pair(#1,#2){#1+#2}", r"\pair(a_{1,2},b)=c", "a_{1,2}+b=c"),
        (r"\def\make#1{\def#1##1{f(##1)}}\make\f", r"\f x", "f(x)"),
        (r"\let\old\epsilon\let\epsilon\varepsilon\let\varepsilon\old", r"\epsilon\varepsilon", r"\varepsilon\epsilon"),
        (r"\let\oldsin\sin\renewcommand\sin{\oldsin^2}", r"\sin x", r"\sin^2x"),
        (r"\def\a{1}\edef\b{\a}\def\a{2}", r"\a+\b", "2+1"),
        (r"\def\a{1}{\def\a{2}\gdef\b{3}}", r"\a+\b", "1+3"),
        (r"\def\a{x+y}\def\v{\mathbf{v}}", r"\frac\a2=\hat\v", r"\frac{x+y}{2}=\hat{\mathbf{v}}"),
        (r"\def\a{1}\providecommand\a{2}", r"\a", "1"),
        (r"\expandafter\def\csname vR\endcsname{\mathbb R}", r"\vR", r"\mathbb R"),
        (r"\DeclareMathOperator*{\amax}{arg\,max}", r"\amax_x", r"\operatorname*{arg\,max}_x"),
        (
            r"\DeclarePairedDelimiter\abs\lvert\rvert",
            r"\abs[\big]{x}\abs*y",
            r"\lvert x\rvert\left\lvert y\right\rvert",
        ),
        (r"\NewDocumentCommand\D{s O{1} m}{\IfBooleanTF{#1}{d}{D}^#2#3}", r"\D*[2]f=\D g", "d^2f=D^1g"),
        (r"\newif\iflong\longtrue\def\a{\iflong L\else S\fi}", r"\a", "L"),
        (r"\def\a{\ifmmode m\else t\fi}", r"\a\text{\a}", r"m\text{t}"),
        (r"\newcommand\a[1]{\ifthenelse{\equal{#1}{}}{f}{f_#1}}", r"\a{}+\a1", "f+f_1"),
        (r"\makeatletter\def\a{\@ifstar{s}{\@ifnextchar[{o}{p}}}", r"\a*+\a[+\a", "s+o[+p"),
        (r"\newcommand\wide[1]{\setbox0\hbox{$#1$}\box0}", r"\wide{x}", r"\wide{x}"),
        (r"\newcommandx*\f[3][1=n,3,usedefault]{f_#1(#2#3)}", r"\f x+\f[m]y[,z]", "f_n(x)+f_m(y,z)"),
        (
            r"\DeclareMathAlphabet\z{OT1}{pzc}{m}{it}\font\b=msbm10 at 9pt",
            r"\z{F}\hbox{\b R}",
            r"\mathcal{F}{\mathbb{R}}",
        ),
        ("", r"\begin{pmatrix}{a", r"\begin{pmatrix}{a}\end{pmatrix}"),
        (r"\usepackage{physics}", r"\pdv[2]{u}{x}=\ket{0}", r"\frac{\partial^{2}u}{\partial x^{2}}=|0\rangle"),
        (r"\usepackage{siunitx}", r"\bar v=\SI{3e8}{\metre\per\second}", r"\bar v=3\times 10^{8}\,\mathrm{m/s}"),
        ("", r"\bm{k}=\mbox{\boldmath $\mu$}\textcolor{red}{+1}", r"\boldsymbol{k}=\boldsymbol{\mu}+1"),
        ("", "a=5\\%+\\alpha% a comment\nb", r"a=5\%+\alpha b"),
    ],
)
def test_macros_expand_to_plain_tex(preamble, typed, expected):
    assert [equation.latex for equation in paper(rf"\[{typed}\]", preamble).equations] == [expected]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            r"Schr\"odinger, Poincar\'e, Erd\H{o}s, \v Cech, Garc\'{\i}a, \~n\c{c}\AA",
            "Schrödinger, Poincaré, Erdős, Čech, García, ñçÅ",
        ),
        (r"``A''---pages 1--2, 5\%~\& more", "“A”—pages 1–2, 5% & more"),
        (r"\textbf{Bold} and {\em slanted}\vspace{2pt}\parindent=0pt\ words", "Bold and slanted words"),
        (r"See \verb|$x%| and \url{a.org/b%20c}.", "See $x% and a.org/b%20c."),
        ("A \\iffalse \\ifx a b\\else$\\fi\\fi B \\begin{comment}\n$$x$$\\end{comment} C", "A B C"),
        (r"A \begin{tikzpicture}\node{$x$};\end{tikzpicture}\begin{verbatim}\[x\]\end{verbatim} B", "A B"),
        (r"\def\lhc{LHC\xspace}The \lhc ring\linebreak at \lhc.", "The LHC ring at LHC."),
        (r"A \begin{pmatrix}stray\end{pmatrix} matrix", "A stray matrix"),
        (
            r"\newacronym{d}{DoF}{degree of freedom}A \gls{d}, a \gls{d}, \ac{CPU}",
            "A degree of freedom (DoF), a DoF, CPU",
        ),
        ("See \\href {http://a.org/b\n http://a.org/%5Cc#top}{this}.", "See this."),
        (r"Let \ensuremath{x} and \(y\) be", "Let $x$ and $y$ be"),
        (
            r"As in \cite[p.~3]{b,a}\begin{thebibliography}{9}\bibitem{a}X\bibitem{b}Y\end{thebibliography}",
            "As in [2, 1, p. 3]",
        ),
    ],
)
def test_prose(typed, expected):
    article = paper(typed)
    assert (prose(article), article.warnings) == ([expected], ())


def test_paragraph_kinds_and_headings():
    article = paper(
        r"""\section{On $x$}\label{s} It holds\footnote{Mostly.} here. See \cref{t} in Section~\ref{s}.
        \begin{thm}[Main]\label{t} All is well.\end{thm} \begin{proof} Clear.\end{proof}
        \begin{dfn} A thing.\end{dfn} \begin{itemize}\item One.\item Two.\end{itemize}
        \begin{table}[h]\caption{Symbols.}
        \begin{tabular}{ll}\hline $m$ & mass\\ $k$ & stiffness\end{tabular}\end{table}""",
        r"\newtheorem{thm}{Theorem}[section]\newtheorem{dfn}[thm]{Definition}",
    )
    paragraphs = [article.paragraphs[sentence.paragraph] for sentence in article.sentences]
    assert [(each.kind, each.heading, text) for each, text in zip(paragraphs, prose(article), strict=True)] == [
        ("text", None, "It holds here."),
        ("text", None, "See Theorem 1.1 in Section 1."),
        ("footnote", None, "Mostly."),
        ("theorem", "Theorem 1.1 (Main)", "All is well."),
        ("proof", "Proof", "Clear."),
        ("definition", "Definition 1.2", "A thing."),
        ("item", None, "One."),
        ("item", None, "Two."),
        ("caption", "Table 1", "Symbols."),
        ("table", None, "$m$ │ mass"),
        ("table", None, "$k$ │ stiffness"),
    ]
    assert [(section.number, section.title) for section in article.sections] == [("1", "On $x$")]


def test_front_matter():
    article = paper(
        r"\maketitle Text.",
        r"""\title[Short]{The \Z\ boson\thanks{Funded.}} \newcommand\Z{$Z$} \date{3 March 2023}
        \author{A.~Aa$^1$, B. B\"o$^{2}$\\ University of C \and D. Dd \quad E. Ee} \abstract{We find it.}""",
    )
    assert (article.title, article.date, article.abstract) == ("The $Z$ boson", "2023-03-03", "We find it.")
    assert article.authors == ("A. Aa", "B. Bö", "D. Dd", "E. Ee")


def test_a_title_page_set_by_hand():
    article = paper(
        r"\begin{center}{\Large\bf Free\\ fields}\end{center}{\bf Abstract}\par We solve it.\par Then more."
    )
    assert (article.title, article.abstract) == ("Free fields", "We solve it.")


@pytest.mark.parametrize(
    "statement",
    [
        r"\subjclass[2020]{Primary 35Q55; Secondary 14-02}",
        r"\begin{keyword} waves \MSC[2010] 35Q55 \sep 14-02\end{keyword}",
        r"\noindent{\bf 2020 Mathematics Subject Classification:} 35Q55, 14-02.",
        r"\footnotetext{AMS subject classifications. Primary 35Q55, secondary 14-02}",
        r"\paragraph{MSC 2020:} 35Q55 $\cdot$ 14-02",
        r"PACS numbers: 11.10.Gh, 11.15.-q\par MSC: 35Q55, 14-02",
    ],
)
def test_msc_codes_become_categories_and_leave_the_prose(statement):
    article = paper(rf"{statement}\par Text.")
    assert [(each.scheme, each.code) for each in article.categories] == [("msc", "35Q55"), ("msc", "14-02")]
    assert prose(article) == ["Text."]


def test_undefined_commands_are_named_in_one_warning():
    article = paper(r"\section{A} The \fancy{word} stays \odd.")
    assert prose(article) == ["The word stays ."]
    assert len(article.warnings) == 1
    assert r"\fancy \odd (in “A”)" in article.warnings[0]


def test_a_fragment_is_read():
    article = project({"main.tex": r"Newton says \begin{equation}F=ma.\end{equation}"})
    assert [(equation.number, equation.latex) for equation in article.equations] == [("1", "F=ma")]


def test_one_gzipped_file_in_latin_1(tmp_path):
    text = "\\documentclass{article}\r\n\\begin{document}\r\nIt is 5 Å: \\[d=5\\]\r\n\\end{document}"
    (tmp_path / "2303.00001").write_bytes(gzip.compress(text.encode("latin-1")))
    assert prose(read_file(tmp_path / "2303.00001")) == ["It is 5 Å: [S0.Ex1]"]


@pytest.mark.parametrize("name", ["heat", "light", "spring", "string"])
def test_a_demo_paper_reads_the_same_as_its_html(name):
    def essentials(suffix):
        article = read_file(str(files("mathkb.demo") / "papers" / f"{name}.{suffix}"))
        return (
            [(each.anchor, each.number, each.group, formula.fingerprint(each.latex)) for each in article.equations],
            [(each.equations, each.references) for each in article.sentences],
            {(edge.premise, edge.result) for edge in get_extractor().extract(article).derivations},
            (article.title, article.authors, article.sections, article.warnings),
        )

    from_source = essentials("tex")
    assert from_source == essentials("html")
    assert from_source[2]


def test_real_sources_give_their_counts():
    folder = shared("corpus/formats")
    with (folder / "index.tsv").open() as index:
        expected = {
            row["file"]: int(row["numbered_equations"])
            for row in csv.DictReader(index, delimiter="\t")
            if row["format"] == "latex"
        }
    assert expected
    for name, count in expected.items():
        assert sum(equation.number is not None for equation in read_file(folder / name).equations) == count, name


def test_a_warning_that_recurs_is_given_once_with_a_place_that_a_reader_can_find():
    drawn = r"\[x=\includegraphics{knot}\]"
    article = paper(rf"\begin{{equation}}a=b\end{{equation}}\[c=d\] Then {drawn} and {drawn} and {drawn}")
    assert article.warnings == ("a picture within a formula was skipped (after equation (1), and in 2 more places)",)
