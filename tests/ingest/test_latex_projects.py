"""Projects of several files, and input that is cut short, runaway or random."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathkb.errors import InputError
from mathkb.ingest.latex.project import included_files, main_files
from tests.latex import document, encoded, paper, project, prose

PAPER = document(r"\section{Results} We find $x$.", r"\title{Springs}")
PROJECT = {
    "src/main.tex": document(
        r"\input{parts/one} \input two.tex \import{parts/}{Three}\subfile{four} \[\E=1\]" + "\n%\\input{unused}",
        r"\usepackage{own}",
    ),
    "src/own.sty": r"\newcommand\E{\mathcal{E}}\def\section{\@low@level}\def\caption{}\endinput\def\E{wrong}",
    "src/parts/one.tex": r"One \input{parts/deep}",
    "src/parts/deep.tex": r"deep \endinput never",
    "src/two.tex": "two ",
    "src/parts/three.tex": "three ",
    "src/four.tex": document("four", head="[main]{subfiles}"),
    "src/unused.tex": "unused",
}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("template.tex", document(r"\section{Introduction}" + " Put your text here." * 50)),
        ("a.tex", document(r"\section{One}" + r"\lipsum " * 50, r"\title{Your paper title}")),
        ("figure.tex", document(r"\draw (0,0);" * 50, head="{standalone}")),
        ("b.tex", document(r"\section{One} Dear Referee," + " thank you." * 50)),
        ("c.tex", document(" More." * 50, r"\title{Supplemental material}")),
    ],
)
def test_the_paper_outranks_a_longer_side_document(name, text):
    assert main_files(encoded({name: text, "v3.tex": PAPER})) == ["v3.tex", name]


@pytest.mark.parametrize(
    "readme",
    [
        {"00README.XXX": "b.tex toplevelfile\n"},
        {"00README.XXX": "a.tex ignore\n"},
        {"00README.json": '{"sources": [{"filename": "b.tex", "usage": "toplevel"}]}'},
    ],
)
def test_arxivs_readme_chooses(readme):
    assert main_files(encoded({"a.tex": PAPER, "b.tex": PAPER, **readme}))[0] == "b.tex"


def test_included_files_are_found_and_are_not_papers():
    assert main_files(encoded(PROJECT)) == ["src/main.tex"]
    assert set(included_files(encoded(PROJECT), "src/main.tex")) == PROJECT.keys() - {"src/main.tex", "src/unused.tex"}


def test_a_project_is_read_through_its_files():
    article = project(PROJECT, "src/main.tex")
    assert (prose(article), article.warnings) == (["One deep two three four [S0.Ex1]"], ())
    assert article.equations[0].latex == r"\mathcal{E}=1"


def test_a_file_outside_the_source_is_a_warning(tmp_path, monkeypatch):
    (tmp_path / "secret.tex").write_text("hidden")
    monkeypatch.chdir(tmp_path)
    article = paper(rf"A \input{{{tmp_path.as_posix()}/secret}} \input{{secret}} \input{{../secret}} B")
    assert prose(article) == ["A B"]
    assert ["no such file" in warning for warning in article.warnings] == [True] * 3


def test_missing_parts_of_the_body_are_named():
    article = paper(r"A \input{one} \include{parts/two} \input{one} \input{plot.tikz}", r"\input{macros}")
    assert article.missing_files == ("one", "parts/two")


@pytest.mark.parametrize("style", [r"\def\a{\a}\a", r"\iffalse", r"\def\b{"])
def test_a_style_that_cannot_be_followed_does_not_cost_the_paper(style):
    article = project({"main.tex": document(r"\[\E\]", r"\usepackage{own}"), "own.sty": r"\def\E{e}" + style})
    assert article.equations[0].latex == "e"
    assert "own.sty" in article.warnings[0]


def test_a_document_cut_anywhere_is_refused():
    text = document(
        r"A $x$ \textbf{b} \begin{align}a&=1\\b&=2\end{align} \iffalse c\fi \begin{verbatim}d\end{verbatim}"
    )
    for length in range(len(r"\documentclass"), len(text.rstrip())):
        with pytest.raises(InputError, match="cut short"):
            project({"main.tex": text[:length]})


@pytest.mark.parametrize("text", ["A $x", r"A \begin{equation}x", r"\begin{proof} A", r"\textbf{A"])
def test_a_fragment_cut_short_is_refused(text):
    with pytest.raises(InputError, match="cut short"):
        project({"main.tex": text})


def test_an_included_file_cut_short_is_reported():
    article = project({"main.tex": document(r"\input{a}"), "a.tex": r"\textbf{The start"})
    assert "a.tex ends inside" in article.warnings[0]


@pytest.mark.parametrize(
    "body",
    [
        r"\def\a{\a}\a",
        r"\def\a#1{\a{#1#1}}\a{x}",
        r"\def\a{x}" + r"\edef\a{\a\a}" * 99,
        r"\def\a{\[x\]\a}\a",
        r"\def\a{\footnote{\a}}\a",
        r"\def\a#1{" + "#1" * 5000 + "}" + r"\a{}" * 5000,
        r"\def\theequation{\theequation}\begin{equation}x\end{equation}",
        "{" * 1000,
        "$" + "{" * 1000,
        r"\'{" * 1000 + "}" * 1000,
        r"\ifnum" * 1000,
        r"\begin{align}" + r"a=1\\" * 2000 + r"\end{align}",
        "x" * (9 << 20),
    ],
    ids=lambda body: body[:20],
)
def test_input_past_a_limit_is_refused(body):
    with pytest.raises(InputError, match="limit of"):
        paper(body)


def test_files_that_include_each_other_are_refused():
    with pytest.raises(InputError, match="takes itself in"):
        project({"main.tex": document(r"\input{a}"), "a.tex": r"\input{b}", "b.tex": r"\input{a}"})


PIECES = r"""
{ } { } $ $$ & [ ] # #1 ##1 * = 1 x % ~ \ \\ \[ \] \( \) \a \b \def\a \edef\b \let \newcommand \newenvironment
\NewDocumentCommand \newtheorem \newif \ifx \if \ifnum \ifcase \iffalse \else \or \fi \csname \endcsname
\expandafter \begin \end \begin{align} \end{align} \begin{equation} \end{equation} \begin{subequations}
\end{subequations} \begin{aligned} \end{aligned} \begin{tabular} \begin{abstract} \begin{tikzpicture}
\begin{thebibliography} \begin{document} \end{document} \label \ref \cref \tag \eqno \intertext \text \ensuremath
\footnote \caption \section \item \title \author \input \endinput \usepackage \documentclass \setcounter \value \the
\begin{proof} \end{proof} \begin{lemma} \end{lemma} \begin{restatable} \declaretheorem \bibitem \bib \cite \citet \bf
\emph \AtBeginEnvironment \appto \foreach \@for \loop \repeat \eqalignno \cr \hyperref \nameref \font \unless \@head
\@endhead \@restate \begin{minipage} \end{minipage} \usepackage{apxproof} \begin{enumerate} \newcommandx \bibliography
\numberwithin \' \verb \par \ifthenelse \Large \be \ee \AtBeginDocument
"""
SOUP = st.lists(st.sampled_from([*PIECES.split(), " ", "\n\n"]) | st.text(max_size=3), max_size=30).map("".join)


@settings(max_examples=400)
@given(SOUP, SOUP)
def test_any_text_is_read_or_refused(preamble, body):
    for text in (document(body, preamble), document(body), body):
        main_files(encoded({"main.tex": text}))
        with suppress(InputError):
            article = project({"main.tex": text})
            assert sorted(at for each in article.sentences for at in each.equations) == [*range(len(article.equations))]
            assert "\0" not in repr(article).replace(r"\x00", "\0")


def test_a_figure_that_links_to_an_equation_by_mistake_is_no_reference():
    article = paper(r"\begin{equation}a=b\label{t}\end{equation} See Fig.~(\ref{t}).")
    assert (prose(article)[-1], article.sentences[-1].references) == ("See Fig. (1).", ())


@pytest.mark.parametrize("dialect", ["harvmac", "amstex"])
def test_other_dialects_of_tex_are_refused_not_garbled(dialect):
    with pytest.raises(InputError, match=f"{dialect}, not LaTeX"):
        project({"main.tex": rf"\input {dialect} We have \eqn\one{{a=b}} \bye"})


def test_a_long_source_earns_expansion_as_it_is_read_but_cannot_save_it_up(monkeypatch):
    monkeypatch.setattr("mathkb.ingest.latex.stream.MAX_EXPANSION", 5000)
    words, macro = "{}{}{}{}", r"\def\w{w}"
    assert prose(paper((words + r"\w") * 4000, macro)) == ["w" * 4000]
    with pytest.raises(InputError, match="expand past the limit"):
        paper(words * 4000 + r"\w" * 4000, macro)


def test_the_limit_on_tokens_counts_all_files(monkeypatch):
    monkeypatch.setattr("mathkb.ingest.latex.files.MAX_TOKENS", 1000)
    with pytest.raises(InputError, match="limit of 1,000 tokens"):
        project({"main.tex": document("{}" * 300 + r"\input{a}"), "a.tex": "{}" * 300})
