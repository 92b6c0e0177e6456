"""Bibliographies in every form that LaTeX has, and citations as the paper prints them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mathkb.ingest import read_file
from tests.latex import document, paper, project, prose

LIST = r"""\begin{thebibliography}{9}
\bibitem[Euler(1748)]{a} L. Euler, \emph{On series}, 1748.
\bibitem[{Gau\ss\ et~al.}(1801{\natexlab{a}})Gau\ss, Ohm and Abel]{b} C. Gauss, 1801.
\bibitem[\protect\citeauthoryear{Abel and Ohm}{Abel \& Ohm}{1826}]{c} N. Abel, 1826.
\end{thebibliography}"""
DATABASE = r"""
@string{jp = "J. Phys"}
@Article{zorn, Author = {Zorn, Max and van der Waerden, B. L.}, title = {On {L}ie rings, 50% off},
  journal = jp # ". A", volume = 12, pages = {34--56}, year = 1935, doi = {10.1000/a\_b}, title = {Ignored}}
@misc{Abel, author = "N. H. {\"A}bel", title = "Quintics", year = {1824},
  eprint = {2303.00001}, archivePrefix = {arXiv}}
@inproceedings{many, author = {A. Ab and B. Bc and C. Cd and D. De and E. Ef}, title = {Much}, crossref = {volume}}
@proceedings{volume, title = {All of it}, year = 2001}
@book{uncited, author = {U. Uncited}, title = {Unread}, year = 2000}
"""
EQUATION = r"\begin{equation}a=b\end{equation}"


def citations(article):
    return [citation for sentence in article.sentences for citation in sentence.citations]


def fields(entry):
    return entry.authors, entry.title, entry.journal, entry.volume, entry.page, entry.year, entry.arxiv, entry.doi


@pytest.mark.parametrize(
    ("preamble", "typed", "printed"),
    [
        (r"\usepackage{natbib}", r"\citep[see][p.~3]{a,b}", "(see Euler, 1748; Gauß et al., 1801a, p. 3)"),
        (r"\usepackage{natbib}", r"\citet[Lemma 2]{c} \cite{a}", "Abel & Ohm (1826, Lemma 2) Euler (1748)"),
        (r"\usepackage[square]{natbib}", r"\citealt{a} \citeauthor{c} \citeyearpar{c}", "Euler 1748 Abel & Ohm [1826]"),
        (r"\usepackage{natbib}\let\cite\citep", r"\cite{a}", "(Euler, 1748)"),
        (r"\usepackage{natbib}\defcitealias{a}{Paper I}", r"\citetalias{a}", "Paper I"),
        (r"\usepackage{natbib}\bibpunct{(}{)}{;}{a}{}{,}", r"\citep{a}", "(Euler 1748)"),
        (r"\usepackage[numbers]{natbib}", r"\citep{c,a} \citet{a} \citenum{b}", "[3, 1] Euler [1] 2"),
        (r"\usepackage[numbers,sort&compress]{natbib}", r"\cite{c,a,b}", "[1–3]"),
        (r"\usepackage[numbers]{natbib}", r"$^{\cite{b}}$", "[2]"),
    ],
)
def test_citations_print_as_the_paper_prints_them(preamble, typed, printed):
    article = paper(f"As in {typed} here{LIST}", preamble)
    assert (prose(article), article.warnings) == ([f"As in {printed} here"], ())


@pytest.mark.parametrize(
    ("preamble", "typed", "expected"),
    [
        ("", r"\cite[Theorem~2.1]{a, b}", [(("a", "b"), "Theorem 2.1")]),
        ("", r"\cite{x[1], *[{See }][]b}", [(("x[1]", "b"), None)]),
        ("", r"\citep[see][]{a} \citep[Eq.~(3) of][]{b}", [(("a",), None), (("b",), "Eq. (3) of")]),
        (r"\usepackage{amsrefs}", r"\citelist{\cite{a}*{Lemma 4}\cite{b}}", [(("a",), "Lemma 4"), (("b",), None)]),
        (r"\usepackage{biblatex}", r"\cites[§2]{a}[cf.][(5)]{b}", [(("a",), "§2"), (("b",), "(5)")]),
    ],
)
def test_citations_keep_keys_and_locators(preamble, typed, expected):
    assert [(each.keys, each.locator) for each in citations(paper(typed + LIST, preamble))] == expected


def test_a_list_typed_by_hand():
    article = paper(
        r"""See \cite{x,y}.\def\bi{\bibitem}\begin{thebibliography}{9}\small
        \bi[Kn84]{x} D.~Knuth, {\em The $q$-book}, \href {https://doi.org/10.1000/x%28y}{Press} (1984).
        \iffalse\bibitem{gone} Gone.\fi
        \bibitem{y} \bysame, \newblock \emph{Sequel}, \apj\ {\bf 3}, 4 (1990), \eprint{2303.00002}.
        \end{thebibliography}"""
    )
    assert prose(article) == ["See [Kn84, 1]."]
    first, second = article.bibliography
    assert (first.text, first.doi) == ("D. Knuth, The $q$-book, Press (1984).", "10.1000/x(y")
    assert fields(second) == (("D. Knuth",), "Sequel", "ApJ", "3", "4", 1990, "2303.00002", None)


def test_an_entry_does_not_set_the_papers_own_authors():
    article = paper(r"Text.\begin{thebibliography}{9}\bibitem{x}\author{A. Other}, 1999.\end{thebibliography}")
    assert (article.authors, article.bibliography[0].authors) == ((), ("A. Other",))


REVTEX = r"""\begin{thebibliography}{1}\makeatletter
\providecommand \bibinfo [0]{\@secondoftwo}\providecommand \href [0]{\begingroup \@sanitize@url \@href}
\bibitem [{\citenamefont {Zorn}(1935)}]{zorn}\BibitemOpen
\bibfield {author} {\bibinfo {author} {\bibfnamefont {Max}~\bibnamefont {Zorn}}\ and\ \bibinfo {author} {B. L. van der
Waerden},\ }\bibfield {title} {\bibinfo {title} {On {L}ie rings},\ }\href {\doibase 10.1000/a_b} {\bibfield {journal}
{\bibinfo {journal} {J. Phys. A}\ }\textbf {\bibinfo {volume} {12}},\ \bibinfo {pages} {34} (\bibinfo {year} {1935})}
\BibitemShut {NoStop}\end{thebibliography}"""
AMSREFS = r"""\begin{bibdiv}\begin{biblist}\bib{zorn}{article}{author={Zorn, Max}, author={van der Waerden, B. L.},
title={On {L}ie rings}, journal={J. Phys. A}, volume={12}, date={1935-02}, pages={34\ndash 56}, doi={10.1000/a_b}}
\end{biblist}\end{bibdiv}"""
BIBLATEX = r"""\refsection{0}\datalist[entry]{nty/global//global/global}\entry{zorn}{article}{}
  \name{author}{2}{}{%
    NAMES}
  \field{labelalpha}{ZW35}\field{journaltitle}{J. Phys. A}\field{title}{On {L}ie rings}\field{volume}{12}
  \field{year}{1935}\field{pages}{34\bibrangedash 56}\range{pages}{23}
  \verb{doi}
  \verb 10.1000/a_b
  \endverb
\endentry\enddatalist\endrefsection"""
NEW_NAMES = r"""{{hash=1}{family={Zorn},familyi={Z\bibinitperiod},given={Max}}}%
    {{hash=2}{family={Waerden},given={B.\bibnamedelimi L.},prefix={van\bibnamedelima der}}}"""
OLD_NAMES = r"{{hash=1}{Zorn}{Z.}{Max}{M.}{}{}{}{}}{{hash=2}{Waerden}{W.}{B. L.}{B.}{van der}{v.}{}{}}"


@pytest.mark.parametrize(
    ("preamble", "printed", "label"),
    [
        (r"\usepackage[numbers]{natbib}", REVTEX, "1"),
        (r"\usepackage[alphabetic]{amsrefs}", AMSREFS, "ZvdW35"),
        (r"\usepackage[style=alphabetic]{biblatex}", BIBLATEX.replace("NAMES", NEW_NAMES), "ZW35"),
        (r"\usepackage{biblatex}", BIBLATEX.replace("NAMES", OLD_NAMES), "1"),
    ],
    ids=["revtex", "amsrefs", "biblatex", "old biblatex"],
)
def test_each_kind_of_bbl_file_gives_the_same_fields(preamble, printed, label):
    article = project({"main.tex": document(r"See \cite{zorn}.\bibliography{refs}", preamble), "main.bbl": printed})
    (entry,) = article.bibliography
    authors = ("Max Zorn", "B. L. van der Waerden")
    assert fields(entry) == (authors, "On Lie rings", "J. Phys. A", "12", "34", 1935, None, "10.1000/a_b")
    assert (entry.label, prose(article), article.warnings) == (label, [f"See [{label}]."], ())


def with_database(preamble, body=r"See \cite{zorn,abel,many}.", database=DATABASE, **others):
    return project({"main.tex": document(body + r"\bibliography{refs}", preamble), "refs.bib": database, **others})


@pytest.mark.parametrize(
    ("preamble", "labels"),
    [
        (r"\bibliographystyle{unsrt}", "zorn 1, abel 2, many 3"),
        (r"\bibliographystyle{plain}", "many 1, abel 2, zorn 3"),
        (r"\bibliographystyle{alpha}", "many ABC+01, abel Äbe24, zorn ZvdW35"),
        (
            r"\usepackage{natbib}\bibliographystyle{plainnat}",
            "many Ab et al. 2001, abel Äbel 1824, zorn Zorn and van der Waerden 1935",
        ),
        (r"\usepackage[sorting=none]{biblatex}", "zorn 1, abel 2, many 3"),
    ],
)
def test_a_database_gives_its_cited_entries_under_the_styles_labels(preamble, labels):
    article = with_database(preamble)
    assert (", ".join(f"{each.key} {each.label}" for each in article.bibliography), article.warnings) == (labels, ())


def test_the_fields_of_a_database():
    zorn, abel, many = with_database("").bibliography
    assert fields(zorn)[1:] == ("On Lie rings, 50% off", "J. Phys. A", "12", "34", 1935, None, "10.1000/a_b")
    assert fields(abel) == (("N. H. Äbel",), "Quintics", None, None, None, 1824, "2303.00001", None)
    assert (many.year, "All of it" in many.text) == (2001, True)


def test_nocite_lists_entries_that_are_not_cited():
    assert len(with_database("", r"Text.\nocite{*}").bibliography) == 5


def test_a_bbl_file_is_preferred_unless_it_is_stale():
    printed = {"main.bbl": r"\begin{thebibliography}{1}\bibitem{zorn} As printed.\end{thebibliography}"}
    assert [each.text for each in with_database("", r"\cite{zorn}", **printed).bibliography] == ["As printed."]
    assert len(with_database("", **printed).bibliography) == 3


def test_a_database_written_by_the_paper_itself():
    embedded = rf"\begin{{filecontents*}}{{\jobname.bib}}{DATABASE}\end{{filecontents*}}"
    assert len(paper(r"See \cite{zorn}.\bibliography{\jobname}", embedded).bibliography) == 1


@pytest.mark.parametrize("name", ["bib/refs.bib", "paper.bbl", "renamed.bbl"])
def test_a_folder_hands_over_its_bibliography(tmp_path, name):
    (tmp_path / "bib").mkdir()
    (tmp_path / "paper.tex").write_text(document(r"See \cite{zorn}.\bibliography{bib/refs}"))
    (tmp_path / name).write_text(DATABASE if name.endswith(".bib") else REVTEX)
    assert [each.year for each in read_file(tmp_path / "paper.tex").bibliography] == [1935]


def test_what_is_missing_is_named():
    assert "no main.bbl" in paper(r"See \cite{a}.\bibliography{refs}").warnings[0]
    assert "no entry for zorn" in with_database("", database="").warnings[0]
    article = paper(r"See \cite{a,typo}." + LIST, r"\usepackage[numbers]{natbib}")
    assert (prose(article), article.warnings) == (["See [1, ?]."], ("the bibliography has no entry for typo",))


@pytest.mark.parametrize("fault", ["$x", r"\url{a", r"\iffalse", r"\def\a{\a}\a", r"\begin{tikzpicture}", "{" * 300])
def test_a_malformed_entry_costs_nothing_else(fault):
    listed = rf"\begin{{thebibliography}}{{9}}\bibitem{{a}} A {fault} \bibitem{{b}} Whole.\end{{thebibliography}}"
    article = paper(rf"See \cite{{a}}. {EQUATION}{listed}\appendix\section{{B}}{EQUATION}")
    assert [each.number for each in article.equations] == ["1", "2"]
    assert [(each.key, each.text) for each in article.bibliography][1:] == [("b", "Whole.")]
    (warning,) = article.warnings
    assert "entry a of the bibliography is malformed" in warning


def test_a_list_that_is_never_closed_ends_where_the_text_goes_on():
    article = paper(rf"\begin{{thebibliography}}{{9}}\bibitem{{a}} Whole.\appendix\section{{B}}{EQUATION}")
    assert (len(article.equations), [each.text for each in article.bibliography]) == (1, ["Whole."])
    assert "never closed" in article.warnings[0]


def test_a_malformed_entry_of_a_database_costs_no_other(capfd):
    article = with_database("", r"See \cite{bad,abel}.", "@book{bad, title = {Open\n" + DATABASE)
    assert [each.key for each in article.bibliography] == ["abel"]
    assert "malformed" in article.warnings[0]
    assert capfd.readouterr().err == ""


TEXTS = [DATABASE, REVTEX, AMSREFS, BIBLATEX.replace("NAMES", NEW_NAMES), LIST]
DAMAGE = st.sampled_from(["", "{", "}", "$", "%", "#", "@", '"', ",", r"\end{document}", r"\bibitem", r"\fi", r"\else"])


@settings(max_examples=200)
@given(st.sampled_from(TEXTS), st.integers(0, 700), st.integers(0, 60) | st.just(999), DAMAGE)
def test_no_damage_to_a_bibliography_file_costs_the_paper(text, start, length, damage):
    name = "refs.bib" if text is DATABASE else "main.bbl"
    main = document(rf"See \cite{{zorn,abel,many}}. {EQUATION}\bibliography{{refs}}", r"\bibliographystyle{alpha}")
    article = project({"main.tex": main, name: text[:start] + damage + text[start + length :]})
    assert [each.latex for each in article.equations] == ["a=b"]
