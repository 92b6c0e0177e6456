"""LaTeX that hides, moves or renumbers text, and the files and front matter that go with it."""

import pytest

from mathkb import ingest
from tests.latex import document, paper, prose


def numbered(article):
    return [(equation.number, equation.latex) for equation in article.equations]


def shown(tex):
    return rf"\begin{{equation}}{tex}\end{{equation}}"


def listed(*works):
    items = "".join(rf"\bibitem{{{key}}}A. Writer. \newblock On {key}. \newblock 2001. " for key in works)
    return rf"\begin{{thebibliography}}{{9}}{items}\end{{thebibliography}}"


def read_folder(path, files):
    for name, text in files.items():
        (path / name).parent.mkdir(exist_ok=True)
        (path / name).write_text(text)
    return ingest.read_file(path / "main.tex")


@pytest.mark.parametrize(
    ("preamble", "hidden"),
    [
        ("", r"\setbox0\vbox{TEXT}"),
        ("", r"\setbox12=\vbox to 3cm{TEXT}"),
        (r"\newsavebox\kept", r"\begin{lrbox}{\kept}TEXT\end{lrbox}"),
        (r"\newsavebox\kept", r"\sbox\kept{TEXT}"),
        (r"\newcommand\hide[1]{\setbox0\vbox{#1}}", r"\hide{TEXT}"),
        (r"\newenvironment{hide}{\setbox0\vbox\bgroup}{\egroup}", r"\begin{hide}TEXT\end{hide}"),
    ],
)
def test_a_box_that_is_never_used_prints_nothing_but_uses_up_its_numbers(preamble, hidden):
    article = paper(hidden.replace("TEXT", f"Gone {shown('z=0')}") + f"Kept {shown('a=b')}", preamble)
    assert (numbered(article), prose(article), article.warnings) == ([("2", "a=b")], ["Kept [(2)]"], ())


def test_a_box_prints_where_it_is_used():
    assert prose(paper(r"\sbox\kept{second}First \usebox{\kept}.", r"\newsavebox\kept")) == ["First second."]


@pytest.mark.parametrize(
    ("form", "number"),
    [
        (r"\renewcommand\tagform@[1]{\maketag@@@{(S#1)}}", "S1"),
        (r"\def\tagform@#1{\maketag@@@{[\ignorespaces#1\unskip\@@italiccorr]}}", "1"),
        (r"\def\tagform@#1{\maketag@@@{\bfseries(Eq.~#1)}}", "1"),
    ],
)
def test_a_papers_own_tag_form(form, number):
    assert numbered(paper(shown("a=b"), form)) == [(number, "a=b")]


@pytest.mark.parametrize(
    ("package", "saving", "printing"),
    [
        (r"{collect}\definecollection{end}", r"\begin{collect}{end}{}{}TEXT\end{collect}", r"\includecollection{end}"),
        ("{scontents}", r"\begin{scontents}[store-env=end]TEXT\end{scontents}", r"\getstored[1]{end}"),
        (
            r"{answers}\Newassociation{sol}{Solution}{ans}",
            r"\Opensolutionfile{ans}[out]\begin{sol}TEXT\end{sol}",
            r"\Closesolutionfile{ans}\input{out}",
        ),
        (
            r"{moveproofs}\newtheorem{lemma}{Lemma}",
            r"\begin{lemma}\label{l}So.\end{lemma}\makeproof{l}{TEXT}{}",
            r"\appendixproof{l}",
        ),
    ],
)
def test_text_that_a_package_prints_further_down(package, saving, printing):
    article = paper(saving.replace("TEXT", shown("c=d")) + shown("a=b") + printing, rf"\usepackage{package}")
    assert (numbered(article), article.warnings) == ([("1", "a=b"), ("2", "c=d")], ())


def test_text_for_another_audience_is_left_out():
    body = r"\showto{long}{One.} \showto{short,long}{Two.} \showto{-,short}{Three.} \showto{-,long}{Four.}"
    assert prose(paper(body, r"\usepackage{multiaudience}\DefCurrentAudience{short}")) == ["Two.", "Four."]


def test_each_of_the_numbered_cases_has_the_left_side():
    article = paper(r"\begin{numcases}{y=}x&if $x>0$\\0&else\end{numcases}")
    assert numbered(article) == [("1", r"y=x\quad\text{if $x>0$}"), ("2", r"y=0\quad\text{else}")]


@pytest.mark.parametrize(("uses", "numbers"), [(1, [None]), (2, ["1", "2"])])
def test_a_theorem_that_is_numbered_unless_unique(uses, numbers):
    article = paper(r"\begin{guess}So.\end{guess}" * uses, r"\declaretheorem[numbered=unless unique,name=Claim]{guess}")
    assert [statement.number for statement in article.statements] == numbers


def test_a_coloured_box_whose_title_is_a_heading():
    box = r"\newtcolorbox[auto counter,number within=section]{dbox}[1][]{title=Definition~\thetcbcounter,#1}"
    article = paper(r"\section{One}\begin{dbox}A tank.\end{dbox} After.", box)
    assert [(one.heading, article.statement_text(one)) for one in article.statements] == [("Definition 1.1", "A tank.")]


@pytest.mark.parametrize(
    ("preamble", "body"),
    [
        (r"\newcommand\part@[1]{\input{parts/#1}}", r"\part@{flow}"),
        (r"\def\folder{parts}", r"\input{\folder/flow}"),
        (r"\newcommand\take[1]{\input{#1}}", r"\take{parts/flow}"),
    ],
)
def test_a_file_whose_name_a_macro_spells(tmp_path, preamble, body):
    article = read_folder(tmp_path, {"main.tex": document(body, preamble), "parts/flow.tex": shown("Q=Av")})
    assert (numbered(article), article.warnings) == ([("1", "Q=Av")], ())


@pytest.mark.parametrize(
    ("preamble", "body", "lists", "printed"),
    [
        (r"\usepackage{chapterbib}", r"\include{one}\include{two}", ("one", "two"), ["[1]", "[1, 2]"]),
        (
            r"\usepackage{bibunits}",
            r"\begin{bibunit}\cite{a}\putbib[all]\end{bibunit}\begin{bibunit}\cite{b,a}\putbib[all]\end{bibunit}",
            ("bu1", "bu2"),
            ["[1]", "[1, 2]"],
        ),
        (
            r"\usepackage{multibib}\newcites{more}{More}",
            r"\cite{a} \citemore{b}\bibliography{all}\bibliographymore{all}",
            ("main", "more"),
            ["[1]", "[2]"],
        ),
    ],
)
def test_several_reference_lists(tmp_path, preamble, body, lists, printed):
    files = {"main.tex": document(body + shown("a=b"), preamble), "one.tex": r"\cite{a}\bibliography{all}"}
    files |= {"two.tex": r"\cite{b,a}\bibliography{all}", f"{lists[0]}.bbl": listed("a")}
    article = read_folder(tmp_path, files | {f"{lists[1]}.bbl": listed("b", "a")})
    assert [entry.title for entry in article.bibliography] == ["On a", "On b"]
    assert [cited.text for sentence in article.sentences for cited in sentence.citations] == printed


@pytest.mark.parametrize(
    "entries", [r"\begin{enumerate}\item FIRST \item SECOND\end{enumerate}", "[1] FIRST\n\n[2] SECOND"]
)
def test_a_reference_list_typed_by_hand(entries):
    entries = entries.replace("FIRST", r"A. Writer, \emph{Rods}, 2001.").replace(
        "SECOND", r"B. Other, \emph{Bars}, 2002."
    )
    article = paper(rf"See [2, Lemma 4]. \section*{{References}}{entries}")
    assert [entry.title for entry in article.bibliography] == ["Rods", "Bars"]
    assert [(one.citations[0].keys, one.citations[0].locator) for one in article.sentences] == [(("ref2",), "Lemma 4")]


def test_apacite():
    entry = (
        r"\bibitem[\protect\citeauthoryear{Writer}{Writer}{{\protect\APACyear{2001}}}]{a}\APACinsertmetastar{a}"
        r"\begin{APACrefauthors}Writer, A.\end{APACrefauthors}\APACrefYearMonthDay{2001}{}{}."
        r" \APACrefatitle{Rods}{Rods}."
    )
    body = rf"So \cite<see>[Lemma 2]{{a}}.\begin{{thebibliography}}{{}}{entry}\end{{thebibliography}}"
    article = paper(body, r"\usepackage{apacite}")
    assert (prose(article), article.bibliography[0].title) == (["So (see Writer, 2001, Lemma 2)."], "Rods")


@pytest.mark.parametrize(
    ("preamble", "body", "doi"),
    [
        (r"\doi{10.1000/tank7}", "", "10.1000/tank7"),
        ("", r"\acmDOI{https://doi.org/10.1145/3580305.3599}", "10.1145/3580305.3599"),
        (r"\acmDOI{10.1145/1122445.1122456}", "", None),
        (r"\doi{10.1002/xxxx2020}", "", None),
        ("", r"\section{Data} See \doi{10.1000/data7}.", None),
    ],
)
def test_a_papers_own_doi(preamble, body, doi):
    article = paper(f"{body} Text.", preamble)
    assert (article.id, article.doi) == ("main", doi)


def test_an_inverted_name_and_a_month():
    article = paper("Text.", r"\author{Writer, Ann \and Bo Other}\date{Sept. 2019}")
    assert (article.authors, article.date) == (("Ann Writer", "Bo Other"), "2019-09")


def test_a_missing_bibliography_is_the_last_warning(tmp_path):
    article = read_folder(
        tmp_path, {"main.tex": document(r"\cite{a} By Eq. (4)" + shown("a=b") + r"\bibliography{all}")}
    )
    assert [warning.split()[1] for warning in article.warnings] == ["text", "bibliography"]


@pytest.mark.parametrize(
    ("words", "codec", "is_garbled"),
    [
        ("Скорость истечения", "cp1251", True),
        ("Скорость истечения", "koi8_r", True),
        ("出口处的速度由公式给出", "gbk", True),
        ("タンクの排水", "shift_jis", True),
        ("Przepływ cieczy", "cp1250", True),
        ("“Ångström” – São João, «été», 5 m³/s ± 2 °C", "cp1252", False),
    ],
)
def test_an_encoding_that_is_not_declared_is_named_as_the_cause(tmp_path, words, codec, is_garbled):
    (tmp_path / "a.md").write_bytes(f"{words} $$a=b$$".encode(codec))
    warnings = ingest.read_file(tmp_path / "a.md").warnings
    assert [warning.endswith("save it as UTF-8") for warning in warnings] == [True] * is_garbled


def test_a_comment_does_not_hide_the_declared_encoding(tmp_path):
    text = document("Да.", "\\usepackage[% old\n cp1251]{inputenc}")
    (tmp_path / "main.tex").write_bytes(text.encode("cp1251"))
    assert prose(ingest.read_file(tmp_path / "main.tex")) == ["Да."]


@pytest.mark.parametrize(
    ("preamble", "tex", "expanded"),
    [
        (r"\newcommand\order[1]{\IfEqCase{#1}{{1}{e}{0}{1}}[e^#1]}", r"\order{1}+\order{3}", "e+e^3"),
        (r"\def\mean{\mathop{\setbox0\hbox{$\int$}\copy0}}", r"\mean f", r"\operatorname{mean}f"),
        (r"\newcount\rows \def\some#1{\global\rows#1 \ifnum\rows>1 x\else y\fi}", r"\some{2}", "x"),
    ],
)
def test_macros_that_choose_count_or_draw(preamble, tex, expanded):
    assert numbered(paper(shown(tex), preamble)) == [("1", expanded)]


@pytest.mark.parametrize(("style", "label"), [("READ\nITERATE {presort}\nSORT\n", "[2]"), ("READ\n", "[1]")])
def test_a_papers_own_style_says_whether_entries_are_sorted(tmp_path, style, label):
    works = "".join(f"@book{{{name}, author={{A. {name}}}, title={{Rods}}, year=2001}}\n" for name in ("Young", "Abel"))
    main = document(r"See \cite{Young} and \cite{Abel}.\bibliographystyle{own}\bibliography{all}")
    article = read_folder(tmp_path, {"main.tex": main, "all.bib": works, "own.bst": style})
    assert article.sentences[0].citations[0].text == label


def test_theorems_that_no_file_defines_give_one_warning():
    article = paper(r"\begin{lemma}So.\end{lemma}\begin{theorem}Thus.\end{theorem}")
    assert article.warnings == ("no file here defines its theorems, so each kind was numbered on its own",)
