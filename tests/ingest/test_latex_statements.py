"""Theorems and proofs: their numbers, labels and extents, and how references to them print."""

import pytest

from tests.latex import paper, project, prose

THEOREMS = r"\usepackage{amsthm}\newtheorem{thm}{Theorem}[section]\newtheorem{lem}[thm]{Lemma}"


def use(*names):
    return "".join(rf"\begin{{{name}}}It holds in case {place}.\end{{{name}}}" for place, name in enumerate(names))


def heads(article):
    return ", ".join(f"{each.kind} {each.number or ''}".strip() for each in article.statements)


def proofs(article):
    """The text of each statement's proofs, by the statement's number."""
    return {
        each.number: [" ".join(map(article.quote, range(*extent))) for extent in each.proofs]
        for each in article.statements
    }


def numbers(article):
    return [(equation.number, equation.latex) for equation in article.equations]


@pytest.mark.parametrize(
    ("head", "preamble", "body", "expected"),
    [
        (
            "{article}",
            THEOREMS,
            rf"\section{{A}}{use('thm', 'lem')}\appendix\section{{B}}{use('lem')}",
            "theorem 1.1, lemma 1.2, lemma A.1",
        ),
        ("{article}", r"\newtheorem{r}{Remark}\numberwithin{r}{section}", rf"\section{{A}}{use('r')}", "remark 1.1"),
        (
            "{article}",
            r"\newtheorem{p}[equation]{Prop.}",
            rf"\begin{{equation}}a\end{{equation}}{use('p')}",
            "proposition 2",
        ),
        ("{article}", r"\newtheorem*{a}{Theorem A}\newtheorem*{m}{Main Theorem}", use("a", "m"), "theorem A, theorem"),
        ("{article}", r"\newtheorem{t}{Theorem}\renewcommand\thet{\Alph{t}}", use("t", "t"), "theorem A, theorem B"),
        ("{article}", r"\newtheorem{t}{\protect\tname}\providecommand\tname{Satz}", use("t"), "theorem 1"),
        ("{article}", r"\newtheorem{comment}{Comment}", use("comment"), "comment 1"),
        ("{article}", r"\newtheorem{algorithm}{Algorithm}", use("algorithm"), "algorithm 1"),
        ("{article}", r"\newfloat{problem}{h}{lop}", use("problem"), ""),
        (
            "{article}",
            r"\declaretheorem[numberwithin=section]{theorem}\declaretheorem{fact,axiom}[sibling=theorem]"
            r"\declaretheorem[name={Key, Lemma},numbered=no]{key}",
            rf"\section{{A}}{use('theorem', 'fact', 'axiom', 'key')}",
            "theorem 1.1, fact 1.2, axiom 1.3, lemma",
        ),
        (
            "{article}",
            r"\newtheorem{t}{Theorem}\newaliascnt{l}{t}\newtheorem{l}[l]{Lemma}\aliascntresetthe{l}",
            use("t", "l", "t"),
            "theorem 1, lemma 2, theorem 3",
        ),
        (
            "{article}",
            r"\newtheorem{inner}{Theorem}\newenvironment{own}[1]{\renewcommand\theinner{#1}\inner}{\endinner}",
            r"\begin{own}{7$'$}It holds.\end{own}",
            "theorem 7'",
        ),
        (
            "{article}",
            r"\newtcbtheorem[number within=section]{box}{Lemma}{colback=red}{lem}",
            r"\section{A}\begin{box}{Name}{x}It holds.\end{box} See \ref{lem:x}.",
            "lemma 1.1",
        ),
        (
            "{article}",
            r"\newcounter{n}\newenvironment{own}{\refstepcounter{n}\par\textbf{Lemma \then.}\itshape}{\par}",
            use("own", "own"),
            "lemma 1, lemma 2",
        ),
        ("{article}", "", use("Lemma", "defn", "theorem*"), "lemma 1, definition 1, theorem"),
        (
            "{article}",
            r"\usepackage{ntheorem}\theoremnumbering{Alph}\newtheorem{t}{Theorem}"
            r"\theoremstyle{nonumberplain}\newtheorem{c}{Claim}",
            use("t", "t*", "c"),
            "theorem A, theorem, claim",
        ),
        ("{article}", r"\declaretheoremstyle[numbered=no]{s}\declaretheorem[style=s]{remark}", use("remark"), "remark"),
        ("{llncs}", "", use("theorem", "lemma", "claim"), "theorem 1, lemma 1, claim"),
        (
            "[envcountsame,envcountsect]{llncs}",
            "",
            rf"\section{{A}}{use('theorem', 'lemma')}",
            "theorem 1.1, lemma 1.2",
        ),
        ("{acmart}", "", rf"\section{{A}}{use('lemma', 'definition')}", "lemma 1.1, definition 1.2"),
        (
            "{siamart220329}",
            r"\newsiamremark{rk}{Remark}",
            rf"\section{{A}}{use('lemma', 'rk')}",
            "lemma 1.1, remark 1.2",
        ),
    ],
)
def test_kinds_and_numbers(head, preamble, body, expected):
    article = paper(f"Start. {body}", preamble, head)
    is_guessed = head == "{article}" and not preamble
    assert (heads(article), len(article.warnings)) == (expected, is_guessed)


def test_a_statement_has_its_name_labels_anchor_and_citation():
    article = paper(
        r"""\section{A}\label{s}\begin{lem}[{Gr\"onwall, \cite[Thm.~2]{g}}]\label{l} Let \begin{equation}a=b\label{e}
        \end{equation}\begin{enumerate}[label=(\roman*)]\item\label{i} One.\end{enumerate}\label{also}\end{lem}
        After, by \ref{l}\ref{i}.""",
        THEOREMS,
    )
    (lemma,) = article.statements
    assert (lemma.anchor, lemma.name, lemma.aliases) == ("S1.Thmthm1", "Grönwall, [1, Thm. 2]", ("l", "also"))
    assert [(each.keys, each.locator) for each in lemma.citations] == [(("g",), "Thm. 2")]
    assert prose(article)[lemma.sentences[1] :] == ["After, by 1.1(i)."]


def test_a_theorem_that_is_headed_by_its_name():
    (lemma,) = paper(use("zorn"), r"\newtheorem*{zorn}{Zorn's Lemma}").statements
    assert (lemma.kind, lemma.name) == ("lemma", "Zorn’s Lemma")


def test_thmtools_takes_a_name_and_a_label_as_options():
    article = paper(r"\begin{fact}[name=Small, label=f]It holds.\end{fact}", r"\declaretheorem{fact}")
    assert [(each.name, each.aliases) for each in article.statements] == [("Small", ("f",))]


def test_proofs_nest_and_may_stand_far_from_their_statements():
    article = paper(
        r"""\section{A}\begin{thm}\label{t}Big.\end{thm}\begin{lem}Mid.\end{lem}
        \begin{proof}First. \begin{lem}Small.\end{lem}\begin{proof}Inner.\end{proof} Last.\end{proof}
        \appendix\section{B}\begin{proof}[Proof of \autoref{t}]Late.\end{proof}""",
        THEOREMS,
    )
    assert proofs(article) == {"1.1": ["Late."], "1.2": ["First. Small. Inner. Last."], "1.3": ["Inner."]}


@pytest.mark.parametrize(
    ("preamble", "proof"),
    [
        ("", r"\noindent{\it Proof.} One.\par Two. \qed\par"),
        ("", r"\proof One.\par Two. \endproof\par"),
        ("", r"{\bf Proof. }One.\par Two. \hfill\rule{2mm}{2mm}\par"),
        (r"\renewenvironment{proof}[1]{\emph{Proof of #1.}}{}", r"\begin{proof}{\cref{t}}One.\par Two.\end{proof}"),
        (r"\newenvironment{pf}{\par\textsc{Proof:}}{}", r"\begin{pf}One.\par Two.\end{pf}"),
        (r"\newenvironment{of}[1]{\proof[Proof of #1]}{\endproof}", r"\begin{of}{\cref{t}}One.\par Two.\end{of}"),
        (
            r"\newenvironment{pf}[1][Proof]{\begin{trivlist}\item[\hskip\labelsep{\bfseries #1}]}{\end{trivlist}}",
            r"\begin{pf}One.\par Two.\end{pf}",
        ),
    ],
)
def test_proofs_that_a_paper_sets_by_itself(preamble, proof):
    article = paper(rf"\section{{A}}\begin{{thm}}\label{{t}}It holds.\end{{thm}}{proof} Other.", THEOREMS + preamble)
    assert (proofs(article), prose(article)[-1]) == ({"1.1": ["One. Two."]}, "Other.")


@pytest.mark.parametrize("lead", [r"\textbf{Lemma 3}", r"{\bf Lemma 3}", r"\bf Lemma 3 \rm", r"{\scshape Lemma 3}"])
def test_a_heading_typed_in_another_font(lead):
    assert heads(paper(rf"Before.\par {lead} Every $x$ is small.")) == "lemma 3"


@pytest.mark.parametrize(
    ("packages", "typed", "printed"),
    [
        (
            r"\usepackage{cleveref}",
            r"\cref{t}; \Cref{l,m}; \cref{e}; \Cref{e}",
            "theorem 1.1; Lemmas 1.2 and 1.3; eq. (1); Equation (1)",
        ),
        (
            r"\usepackage[capitalise,noabbrev]{cleveref}",
            r"\cref{t,l}; \cref{e}",
            "Theorem 1.1 and Lemma 1.2; Equation (1)",
        ),
        (
            r"\usepackage{cleveref}\crefname{lem}{lem.}{lems.}",
            r"\crefrange{l}{m}; \Cref{l}",
            "lems. 1.2 to 1.3; Lem. 1.2",
        ),
        (
            "",
            r"\autoref{t}; \nameref{t}; \nameref{s}; \nameCref{l}; \labelcref{l}",
            "Theorem 1.1; Main; Start; Lemma; 1.2",
        ),
        (
            "",
            r"\hyperref[t]{our result}; \hyperref[t]{Thm.~\ref*{t}}; \hyperref[s]{above}",
            "our result; Thm. 1.1; above",
        ),
    ],
)
def test_references_print_as_the_paper_prints_them(packages, typed, printed):
    article = paper(
        rf"""\section{{Start}}\label{{s}}\begin{{thm}}[Main]\label{{t}}A \begin{{equation}}a\label{{e}}\end{{equation}}
        \end{{thm}}\begin{{lem}}\label{{l}}B.\end{{lem}}\begin{{lem}}\label{{m}}C.\end{{lem}} See {typed}.""",
        THEOREMS + packages,
    )
    assert prose(article)[-1] == f"See {printed}."


def equation(latex):
    return rf"\begin{{equation}}{latex}\end{{equation}}"


@pytest.mark.parametrize(
    ("preamble", "body", "order"),
    [
        ("", r"\begin{restatable}{thm}{main}STATED\end{restatable}LATER\main*\begin{proof}PROVED\end{proof}", "slp"),
        ("", r"\begin{restatable*}{thm}{main}STATED\end{restatable*}LATER\main\begin{proof}PROVED\end{proof}", "lsp"),
        ("", r"\begin{thm}[restate=main]STATED\end{thm}LATER\main*\begin{proof}PROVED\end{proof}", "slp"),
        (r"\usepackage{apxproof}", r"\begin{thmrep}STATED\end{thmrep}\begin{proof}PROVED\end{proof}LATER", "slp"),
        (r"\usepackage{apxproof}", r"\begin{thm}STATED\end{thm}\begin{proof}PROVED\end{proof}LATER", "spl"),
        (
            r"\usepackage{apxproof}",
            r"\begin{thm}STATED\end{thm}\begin{appendixproof}PROVED\end{appendixproof}LATER",
            "slp",
        ),
        (
            r"\usepackage[appendix=inline]{apxproof}",
            r"\begin{thmrep}STATED\end{thmrep}\begin{proof}PROVED\end{proof}LATER",
            "spl",
        ),
        (
            r"\usepackage{proof-at-the-end}",
            r"\begin{theoremEnd}{thm}STATED\end{theoremEnd}\begin{proofEnd}PROVED\end{proofEnd}LATER\printProofs",
            "slp",
        ),
        (
            r"\usepackage[createShortEnv]{proof-at-the-end}",
            r"\begin{thmE}[][normal]STATED\end{thmE}\begin{proofE}PROVED\end{proofE}LATER\printProofs",
            "spl",
        ),
        (
            r"\usepackage[createShortEnv]{proof-at-the-end}",
            r"\begin{thmE}[][all end,category=x]STATED\end{thmE}\begin{proofE}PROVED\end{proofE}LATER\printProofs[x]",
            "lsp",
        ),
        (
            r"\usepackage[createShortEnv,conf={normal}]{proof-at-the-end}",
            r"\begin{thmE}STATED\end{thmE}\begin{proofE}PROVED\end{proofE}LATER",
            "spl",
        ),
    ],
)
def test_restated_theorems_and_moved_proofs(preamble, body, order):
    """Equations are numbered in the order of printing, and the proof stays its theorem's."""
    body = body.replace("STATED", f"Then {equation('s=1')}").replace("PROVED", f"Since {equation('p=1')}")
    body = body.replace("LATER", rf"\begin{{lem}}Also {equation('l=1')}\end{{lem}}")
    declare = r"\newtheoremrep" if "apxproof" in preamble else r"\newtheorem"
    article = paper(rf"\section{{A}}{body}", rf"{preamble}{declare}{{thm}}{{Theorem}}\newtheorem*{{lem}}{{Lemma}}")
    assert numbers(article) == [(str(place), f"{letter}=1") for place, letter in enumerate(order, 1)]
    assert proofs(article) == {"1": [f"Since [({order.index('p') + 1})]"], None: []}
    assert article.warnings == ()


def test_a_theorem_typed_again_under_its_reference_is_one_statement():
    article = paper(
        r"""\section{A}\begin{thm}\label{t}Big.\end{thm}\begin{lem}Mid.\end{lem}
        \begin{again}Big.\end{again}\begin{proof}Late.\end{proof}""",
        THEOREMS + r"\newtheorem*{again}{Theorem~\ref{t}}",
    )
    assert proofs(article) == {"1.1": ["Late."], "1.2": []}


@pytest.mark.parametrize("rest", ["", r"\end{thm}"])
def test_an_unclosed_statement_warns_and_ends_at_the_next_heading(rest):
    article = paper(rf"\section{{A}}\begin{{lem}}Open.{rest}\section{{B}}Later {equation('a=b')}{use('thm')}", THEOREMS)
    assert [article.statement_text(each) for each in article.statements] == ["Open.", "It holds in case 0."]
    assert len(article.equations) == 1
    (warning,) = article.warnings
    assert "lem environment is never closed" in warning
    assert "“A”" in warning


def test_a_label_defined_twice_warns_and_leads_to_the_later():
    article = paper(r"\section{A}\begin{thm}\label{x}A.\end{thm}\begin{lem}\label{x}B.\end{lem}See \ref{x}.", THEOREMS)
    assert prose(article)[-1] == "See 1.2."
    (warning,) = article.warnings
    assert "x is defined twice" in warning


def test_a_number_that_refers_to_itself_ends():
    article = paper(r"\begin{t}\label{x}A.\end{t}", r"\newtheorem{t}{Theorem}\def\thet{\ref{x}}")
    assert heads(article) == "theorem ??"


def test_a_local_style_may_declare_the_comment_environment():
    main = r"\documentclass{article}\usepackage{own}\begin{document}\begin{comment}Kept.\end{comment}\end{document}"
    assert heads(project({"main.tex": main, "own.sty": r"\newtheorem{comment}{Comment}"})) == "comment 1"
