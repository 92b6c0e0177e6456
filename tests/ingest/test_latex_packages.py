"""Packages and idioms that delete, move, renumber or define text, and the encodings that a paper declares."""

import pytest

from mathkb.ingest import latex, read_file
from mathkb.ingest.source import Source
from tests.latex import document, paper, project, prose

E = r"\begin{equation}x=1\end{equation}"
GONE = r"Gone \begin{equation}g=0\end{equation}"


def rows(article):
    return [(equation.number, equation.latex) for equation in article.equations]


@pytest.mark.parametrize(
    ("head", "preamble", "body"),
    [
        (
            "{article}",
            r"\usepackage[final]{changes}",
            rf"\replaced[id=a]{{New}}{{Old}}\deleted{{{GONE}}}\comment{{Hm}}",
        ),
        ("{article}", r"\usepackage{changes}", rf"\chadded[comment={{a, b}}]{{New}}\chdeleted{{{GONE}}}"),
        ("{aastex631}", "", rf"\replaced{{Old}}{{New}}\deleted{{{GONE}}}\explain{{Hm}}"),
        ("{article}", r"\usepackage{trackchanges}", rf"\change[a]{{Old}}{{New}}\remove{{{GONE}}}"),
        ("{article}", r"\usepackage{easyReview}", rf"\replace{{Old}}{{New}}\remove{{{GONE}}}"),
        ("{article}", r"\usepackage{soul}", r"\st{Old}New"),
        ("{article}", r"\providecommand{\DIFdel}[1]{{\color{red}#1}}", r"\DIFdel{Old}\DIFadd{New}"),
        ("{article}", r"\excludecomment{proof}", rf"New\begin{{proof}}{GONE}\end{{proof}}"),
        ("{article}", r"\RenewEnviron{proof}{}", rf"New\begin{{proof}}{GONE}\end{{proof}}"),
        ("{article}", r"\newenvironment{hide}{\comment}{\endcomment}", rf"New\begin{{hide}}{{{GONE}\end{{hide}}"),
        ("{article}", r"\let\note\comment\let\endnote\endcomment", rf"New\begin{{note}}{GONE}\end{{note}}"),
        ("{article}", r"\includecomment{comment}", r"\begin{comment}New\end{comment}"),
        ("{article}", r"\NewDocumentEnvironment{hide}{m +b}{#1}{}", rf"\begin{{hide}}{{New}}{GONE}\end{{hide}}"),
        ("{article}", r"\NewDocumentEnvironment{late}{m}{}{#1}", r"\begin{late}{w}Ne\end{late}"),
        ("{article}", r"\usepackage[long]{optional}", rf"\opt{{web,long}}{{New}}\opt{{short}}{{{GONE}}}"),
        ("{article}", r"\usepackage{tagging}\usetag{a}", rf"\tagged{{a}}{{New}}\untagged{{a}}{{{GONE}}}"),
        ("{article}", r"\usepackage{versions}\excludeversion{a}", rf"New\processifversion{{a}}{{{GONE}}}"),
        ("{article}", r"\newif\iflong", rf"\unless\iflong New\else {GONE}\fi"),
        ("{article}", "", rf"\ifthenelse{{1>2 \OR \(\equal{{a}}{{a}} \AND \NOT\isodd{{2}}\)}}{{New}}{{{GONE}}}"),
    ],
)
def test_only_the_final_text_is_read(head, preamble, body):
    article = paper(f"{body}{{}} {E}", preamble, head)
    assert (prose(article), rows(article), article.warnings) == (["New [(1)]"], [("1", "x=1")], ())


def test_changes_in_a_title_and_a_formula():
    article = paper(r"\[a=\replaced{b}{c}\added{+1}\deleted{-1}\]", r"\title{\replaced{Hot}{Cold} rods}")
    assert (article.title, rows(article)) == ("Hot rods", [(None, "a=b+1")])


APPENDIX = rf"\section{{A}}{E}\begin{{appendices}}\section{{B}}{E}\end{{appendices}}"
RENUMBER = r"\setcounter{equation}{0}\renewcommand\theequation{S\arabic{equation}}"


@pytest.mark.parametrize(
    ("head", "preamble", "body", "expected"),
    [
        ("{article}", r"\AtBeginEnvironment{appendices}{\counterwithin{equation}{section}}", APPENDIX, "1 A.1"),
        ("{article}", rf"\AddToHook{{env/appendices/begin}}{{{RENUMBER}}}", APPENDIX + E, "1 S1 2"),
        ("{article}", r"\AfterEndEnvironment{equation}{\stepcounter{equation}}", E + E, "1 3"),
        (
            "{article}",
            rf"\AtEndEnvironment{{t}}{{{E}}}\newtheorem{{t}}{{Theorem}}",
            rf"\begin{{t}}A\end{{t}}{E}",
            "1 2",
        ),
        ("{article}", rf"\apptocmd{{\appendix}}{{{RENUMBER}}}{{}}{{}}", rf"{E}\appendix{E}", "1 S1"),
        ("{article}", r"\preto\section{\setcounter{equation}{0}}", rf"\section{{A}}{E}\section{{B}}{E}", "1 1"),
        ("{article}", rf"\AtAppendix{{{RENUMBER}}}", rf"{E}\begin{{appendix}}{E}\end{{appendix}}", "1 S1"),
        (
            "{article}",
            r"\def\section{\setcounter{equation}{0}\@startsection{section}{1}{0pt}{1ex}{1ex}{\bf}}",
            rf"\section{{A}}{E}\section{{B}}{E}",
            "1 1",
        ),
        (
            "{article}",
            r"\usepackage[showonlyrefs]{mathtools}",
            rf"{E}\begin{{equation}}y\label{{y}}\end{{equation}}\begin{{tikzpicture}}\eqref{{y}}\end{{tikzpicture}}",
            "1",
        ),
        ("{article}", r"\usepackage{endnotes}", rf"A\endnote{{{E}}}\setcounter{{equation}}{{4}}{E}\theendnotes", "5 6"),
        ("{article}", r"\usepackage{breqn}", r"\begin{dgroup}\begin{dmath}a\end{dmath}\end{dgroup}", "1a"),
        ("{article}", rf"\AtEndDocument{{{RENUMBER}{E}}}", E, "1 S1"),
        (
            "{article}",
            r"\usepackage{mathtools}\newtagform{s}{(S}{)}",
            rf"{E}\usetagform{{s}}{E}\usetagform{{default}}{E}",
            "1 S2 3",
        ),
        ("{article}", r"\usepackage{autonum}", rf"{E}\[y=2\label{{y}}\] See \ref{{y}}.", "1"),
        (
            "{article}",
            r"\renewenvironment{equation*}{\begin{equation}}{\end{equation}}",
            r"\begin{equation*}a\end{equation*}",
            "1",
        ),
        ("{article}", "", r"\[a\tag{\ref{b}$'$}\]\begin{equation}b\label{b}\end{equation}", "1' 1"),
        ("{article}", r"\newcount\n\n=4 \def\no{\global\advance\n by 1 \eqno(\the\n)}", r"$$a\no$$ $$b\no$$", "5 6"),
        ("{book}", "", rf"\frontmatter\chapter{{P}}{E}\mainmatter\chapter{{A}}{E}", "1 1.1"),
        (
            "{book}",
            r"\usepackage{appendix}",
            rf"\chapter{{A}}\begin{{subappendices}}\section{{B}}{E}\end{{subappendices}}\chapter{{C}}{E}",
            "1.1 2.1",
        ),
    ],
)
def test_what_renumbers_is_followed(head, preamble, body, expected):
    article = paper(body, preamble, head)
    assert " ".join(equation.number for equation in article.equations if equation.number) == expected


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (
            r"$$\eqalignno{a&=1&(2.1)\cr b&=2\cr\noalign{\hbox{and}}c&=3&(2.2)\cr}$$",
            [("2.1", "a=1"), (None, "b=2"), ("2.2", "c=3")],
        ),
        (r"\[\leqalignno{a&=1&(4)\cr}\]", [("4", "a=1")]),
        (r"$$\displaylines{a=1\cr b=2\cr}$$", [(None, "a=1"), (None, "b=2")]),
        (
            r"\begin{align}a&=\begin{minipage}[t]{2cm}one\\two\end{minipage}\\b&=\parbox{1cm}{x\\y}\end{align}",
            [("1", r"a=\text{one two}"), ("2", r"b=\text{x y}")],
        ),
    ],
)
def test_rows(typed, expected):
    assert rows(paper(typed)) == expected


def test_words_that_link_to_an_equation_refer_to_it():
    article = paper(
        r"\begin{equation}a=b\label{a}\end{equation} Now use \hyperref[a]{the law}, or \hyperref[a]{Eq.~1}."
    )
    assert prose(article)[-1] == "Now use the law (1), or Eq. (1)."
    assert [each.anchors for each in article.sentences[-1].references] == [("S0.E1",)] * 2


def test_commands_that_latex_takes_in_prose_are_known():
    article = paper(r"So \boxed{x=1} \vdots\ \big(5\textdegree\big) \textalpha\catcode`\@=11 \makeatother.")
    assert (prose(article), article.warnings) == ([r"So $x=1$ … (5°) α."], ())


@pytest.mark.parametrize(
    "loop",
    [
        r"\foreach \x in {A,...,C}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
        r"\@for\x:=A,B\do{\expandafter\edef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
        r"\@tfor\x:=ABC\do{\expandafter\edef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
        r"\def\do#1{\csdef{c#1}{\mathcal{#1}}}\docsvlist{A, B}",
        r"\count@=0 \loop\advance\count@ 1 \expandafter\edef\csname c\@Alph\count@\endcsname"
        r"{\noexpand\mathcal{\@Alph\count@}}\ifnum\count@<26 \repeat",
        r"\def\d#1{\ifx\d#1\else\expandafter\def\csname c#1\endcsname{\mathcal{#1}}\expandafter\d\fi}\d ABC\d",
    ],
)
def test_loops_define_alphabets(loop):
    assert rows(paper(r"\[\cB=\x\]", r"\def\x{y}" + loop)) == [(None, r"\mathcal{B}=y")]


def test_a_loop_that_never_ends_is_left():
    assert prose(paper(r"A\loop\iftrue\repeat")) == ["A"]


def test_a_styles_macros_may_use_its_internal_commands():
    style = r"\def\norm{\@ifstar\@big\@small}\def\@big#1{\left|#1\right|}\def\@small#1{|#1|}\def\odd{\@unknown}"
    article = project({"main.tex": document(r"\[\norm*{x}=\norm{y}\odd\]", r"\usepackage{own}"), "own.sty": style})
    assert rows(article) == [(None, r"\left|x\right|=|y|\odd")]


def test_a_macro_written_in_latex3_keeps_its_name():
    preamble = r"\ExplSyntaxOn\NewDocumentCommand\f{m}{\tl_if_empty:nTF{#1}{a}{b}}\ExplSyntaxOff"
    assert rows(paper(r"\[\f{x}\]", preamble)) == [(None, r"\f{x}")]


@pytest.mark.parametrize(
    "setting",
    [
        r"\def\input@path{{a/}{b/}}",
        r"\def\d{b}\edef\input@path{{\d/}\input@path}",
        r"\providecommand*{\input@path}{}\g@addto@macro\input@path{{b/}}",
    ],
)
def test_files_are_found_along_the_input_path(tmp_path, setting):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "part.tex").write_text(E)
    (tmp_path / "main.tex").write_text(document(r"\input{part}", rf"\makeatletter{setting}\makeatother"))
    article = read_file(tmp_path / "main.tex")
    assert (rows(article), article.warnings) == ([("1", "x=1")], ())


@pytest.mark.parametrize(
    ("declared", "codec", "word"),
    [
        ("latin2", "iso8859-2", "Wrocław"),
        ("cp1251", "cp1251", "Теплота"),
        ("koi8-r", "koi8-r", "Теплота"),
        ("applemac", "mac_roman", "Ampère"),
        ("latin9", "iso8859-15", "Cœur"),
        ("latin1", "cp1252", "“Ampère”"),
        ("latin2", "utf-8", "Wrocław"),
        ("utf8x", "utf-8", "Wrocław"),
    ],
)
def test_every_file_is_read_in_the_declared_encoding(declared, codec, word):
    preamble = f"%\\usepackage[cp866]{{inputenc}}\n\\usepackage[{declared}]{{inputenc}}"
    files = {"main.tex": document(r"\input{part}", r"\input{head}"), "head.tex": preamble, "part.tex": word}
    article = latex.read(Source("paper", {path: text.encode(codec) for path, text in files.items()}, "main.tex"))
    assert prose(article) == [word]


@pytest.mark.parametrize(
    ("preamble", "codec", "word"),
    [
        (r"\usepackage[latin2]{inputenx}", "iso8859-2", "Wrocław"),
        (r"\PassOptionsToPackage{cp1250}{inputenc}", "cp1250", "Śląsk"),
        (r"\usepackage[utf8]{inputenc}\inputencoding{cp866}", "cp866", "Теплота"),
        ("% !TeX encoding = ISO-8859-2", "iso8859-2", "Wrocław"),
        (r"\AtBeginDocument{\begin{CJK*}{GBK}{song}}", "gbk", "速度"),
    ],
)
def test_other_ways_to_declare_an_encoding(preamble, codec, word):
    assert prose(latex.read(Source("paper", {"a.tex": document(word, preamble).encode(codec)}, "a.tex"))) == [word]


def test_a_tagged_part_of_a_file_is_taken_in(tmp_path):
    (tmp_path / "shared.tex").write_text(f"{GONE}\n%<*one>\n{E}\n%</one>\n{GONE}")
    (tmp_path / "main.tex").write_text(document(r"\ExecuteMetaData[shared.tex]{one}"))
    assert rows(read_file(tmp_path / "main.tex")) == [("1", "x=1")]
