"""Which results rest on which entries of the bibliography."""

import pytest

from mathkb.linking.citations.locators import places
from mathkb.linking.citations.taken import taken_from
from tests.latex import paper

PREAMBLE = r"\newtheorem{theorem}{Theorem}\newtheorem{remark}{Remark}"
BIBLIOGRAPHY = r"""\begin{thebibliography}{9}
\bibitem{n} E. Noether, \emph{Invariante Variationsprobleme}, 1918.
\bibitem{w} H. Weyl, \emph{Raum, Zeit, Materie}, 1918.
\end{thebibliography}"""
DISPLAY = r"\begin{equation} E = T + V \label{e} \end{equation}"
THEOREM = r"\begin{theorem}\label{t} Energy is conserved. \end{theorem}"


def claims(body):
    article = paper(body + BIBLIOGRAPHY, PREAMBLE)
    names = {e.anchor: e.name for e in article.equations} | {s.anchor: s.heading for s in article.statements}
    found = taken_from(article)
    assert all(0.5 <= claim.score <= 1 and "[" in claim.evidence for claim in found)
    return {(names[claim.result], claim.key, claim.locator) for claim in found}


@pytest.mark.parametrize(
    ("note", "named"),
    [
        ("Thm. 2.1", ["Theorem 2.1"]),
        ("Lemmas 3 and 4(ii), p. 17", ["Lemma 3", "Lemma 4"]),
        ("Ch. 2, Prop. $A.3$", ["Ch. 2, Proposition A.3"]),
        ("Section 1, (1.1)", ["Eq. (1.1)"]),
        ("(3.1)–(3.3)", ["Eq. (3.1)", "Eq. (3.2)", "Eq. (3.3)"]),
        ("Eqs. (22-24)", ["Eq. (22)", "Eq. (23)", "Eq. (24)"]),
        ("Theorem B", ["Theorem B"]),
        ("§4.2", ["§4.2"]),
        ("hereafter P1", []),
    ],
)
def test_places(note, named):
    assert places(note) == named


@pytest.mark.parametrize(
    "words",
    [
        r"By \cite[Theorem 2.1]{n} it holds.",
        r"Apply Theorem~2.1 of Ref.~\cite{n}.",
        r"Use Theorem $2.1$ in the paper \cite{n}.",
        r"It holds (see \cite{n}, Thm. 2.1).",
        r"This is known from \cite{n} for all groups (see Theorem 2.1 there).",
        r"It holds.\footnote{See \cite[Theorem 2.1]{n}.}",
    ],
)
def test_a_proof_names_a_theorem(words):
    assert claims(rf"{THEOREM}\begin{{proof}} {words} \end{{proof}}") == {("Theorem 1", "n", "Theorem 2.1")}


@pytest.mark.parametrize(
    ("body", "locator"),
    [
        (rf"The energy reads \cite{{n}} {DISPLAY}", None),
        (rf"By Eq.~(5) of \cite{{n}}, we have {DISPLAY}", "Eq. (5)"),
        (rf"We find {DISPLAY} which is exactly Eq.~(7) in Ref.~\cite{{n}}.", "Eq. (7)"),
        (rf"We find {DISPLAY} This is exactly Eq.~(7) in Ref.~\cite{{n}}.", "Eq. (7)"),
        (rf"We find {DISPLAY} It is constant. Equation \eqref{{e}} was derived in \cite{{n}}.", None),
        (rf"Unlike the model of \cite{{w}}; ours \cite{{n}} has {DISPLAY}", None),
    ],
)
def test_an_equation_is_taken(body, locator):
    assert claims(body) == {("(1)", "n", locator)}


@pytest.mark.parametrize(
    ("body", "locator"),
    [
        (r"\begin{theorem}[{\cite[Theorem 3]{n}}] Energy is conserved. \end{theorem}", "Theorem 3"),
        (r"\begin{theorem}[Theorem 3 in \cite{n}] Energy is conserved. \end{theorem}", "Theorem 3"),
        (r"\begin{theorem} \cite{n} Energy is conserved. \end{theorem}", None),
        (rf"We recall the following result from \cite{{n}}. {THEOREM}", None),
        (rf"{THEOREM} Let us go on. Theorem \ref{{t}} is the same as Lemma 4 in \cite{{n}}.", "Lemma 4"),
    ],
)
def test_a_theorem_is_taken(body, locator):
    assert claims(body) == {("Theorem 1", "n", locator)}


@pytest.mark.parametrize(
    "body",
    [
        rf"{THEOREM}\begin{{proof}} Clear; compare \cite[Theorem 2]{{n}}. \end{{proof}}",
        rf"In contrast to Eq.~(3) of \cite{{n}}, we take {DISPLAY}",
        rf"Such systems are well studied \cite{{n,w}}. We take {DISPLAY}",
        r"\begin{remark} Symmetries are treated at length \cite{w}. \end{remark}",
    ],
)
def test_a_mention_is_no_source(body):
    assert claims(body) == set()


def test_a_note_belongs_to_the_last_key_and_the_papers_own_theorem_to_none():
    proof = r"\begin{proof} By \cite[Lemma 2]{n,w} it is bounded. By \cite{n}, Theorem 1 follows. \end{proof}"
    assert claims(THEOREM + proof) == {("Theorem 1", "n", None), ("Theorem 1", "w", "Lemma 2")}
