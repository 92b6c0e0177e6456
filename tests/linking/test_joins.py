"""The rules that join papers: an entry to an article, a citation to a result, and a formula to its twin."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from mathkb.formula import fingerprint
from mathkb.ingest.bibliography import parse_entry, parse_journal_reference
from mathkb.linking.citations.taken import taken_from
from mathkb.linking.citations.targets import CitedPaper, find_targets
from mathkb.linking.citations.twins import traits, twin_evidence, twin_places, twin_score
from mathkb.linking.citations.works import article_keys, match_work, reference_keys
from mathkb.model import Article, BibEntry, Identifier, Link
from mathkb.model.entry import Traits
from tests.latex import paper

TITLE = "Teleporting an unknown quantum state via dual classical and EPR channels"
TEAM = "C. H. Bennett, G. Brassard, C. Crépeau, R. Jozsa"
HELD = Article(
    "quant-ph/9301001", TITLE, authors=("Charles H. Bennett", "Gilles Brassard", "Claude Crepeau", "Richard Jozsa")
)
PUBLISHED = replace(HELD, published=parse_journal_reference("Phys.Rev.Lett.70:1895-1899,1993"))


def match(text, *held, beside=()):
    entries = [parse_entry(BibEntry(f"k{at}", str(at), one)) for at, one in enumerate([text, *beside])]
    citing = Article("citing", "Citing", bibliography=tuple(entries))
    found = [article for article in held if set(article_keys(article)) & set(reference_keys(entries[0]))]
    matched = match_work(entries[0], citing, found)
    assert matched == match_work(entries[0], citing, held), "the keys must reach whatever matches"
    return matched and matched.article


@pytest.mark.parametrize(
    ("text", "held"),
    [
        ("C. H. Bennett et al., arXiv:quant-ph/9301001v2.", HELD),
        ("C. H. Bennett et al., doi:10.1103/PhysRevLett.70.1895", replace(HELD, doi="10.1103/physrevlett.70.1895")),
        ("C. H. Bennett et al., PRL 70, 1895 (1993).", replace(HELD, doi="10.1103/physrevlett.70.1895")),
        (f"C. H. Bennett et al., *{TITLE.upper()}*, 1993.", HELD),
        (f"{TEAM}, *{TITLE.replace('an unknown', 'unknwon')}*, 1993.", HELD),
        ("C. H. Bennett et al., PRL 70, 1895 (1993).", PUBLISHED),
        ("Phys. Rev. Lett. 70, 1895 (1993).", PUBLISHED),
        (f"{TEAM}, Phys. Rev. Lett. 70, 1895 (1994).", HELD),
    ],
)
def test_an_entry_finds_its_article(text, held):
    assert match(text, held) == HELD.id


@pytest.mark.parametrize(
    ("text", "held"),
    [
        (f"A. Peres, *{TITLE}*, 1993.", HELD),
        (f"{TEAM}, *{TITLE} II*, 1993.", HELD),
        (f"{TEAM}, *{TITLE}*, arXiv:quant-ph/9301002.", HELD),
        ("A. Peres, *Separability criterion for density matrices*, quant-ph/9301001.", HELD),
        ("C. H. Bennett et al., Phys. Rev. Lett. 70, 1895 (1993).", HELD),
        ("C. H. Bennett and G. Brassard, Phys. Rev. Lett. 70, 1895 (1993).", replace(HELD, authors=HELD.authors[:2])),
        (f"{TEAM}, Phys. Rev. A 54, 3824 (1996).", HELD),
        (f"{TEAM}, Phys. Rev. A 47, 12 (1993).", PUBLISHED),
    ],
)
def test_a_doubtful_entry_finds_none(text, held):
    assert match(text, held) is None


def test_authors_and_year_must_single_out_one_paper():
    bare = f"{TEAM}, Phys. Rev. Lett. 70, 1895 (1993)."
    assert match(bare, HELD, replace(HELD, id="quant-ph/9302002", title="Another")) is None
    assert match(bare, HELD, beside=[f"{TEAM}, Phys. Rev. A 47, 12 (1993)."]) is None
    assert match(bare, replace(HELD, bibliography=(parse_entry(BibEntry("k", "1", bare)),))) is None


THEOREMS = r"\newtheorem{theorem}{Theorem}"
BOUND = r"Every bounded harmonic function $u$ on $\mathbb{R}^n$ with $|\nabla u| \le C$ is constant."
KERNEL = r"K(x,t) = \frac{1}{\sqrt{4\pi t}} \exp\left(-\frac{x^2}{4t}\right)"
CITED = paper(
    r"Let \begin{equation} \partial_t u = \Delta u + f(u) \end{equation} and"
    rf"\begin{{equation}} {KERNEL} \end{{equation}}"
    r"\begin{theorem} Solutions exist for all positive times. \end{theorem}"
    rf"\begin{{theorem}} {BOUND} \end{{theorem}}",
    THEOREMS,
)


def targets(body):
    citing = paper(body + r"\begin{thebibliography}{9}\bibitem{k} J. Fourier, 1822.\end{thebibliography}", THEOREMS)
    names = {e.anchor: e.name for e in CITED.equations} | {s.anchor: s.heading for s in CITED.statements}
    prints = [fingerprint(equation.latex) for equation in CITED.equations]
    found = find_targets(citing, citing.bibliography[0], taken_from(citing), CitedPaper(CITED, prints))
    return {(names[target.premise], target.source) for target in found}


@pytest.mark.parametrize(
    ("lead", "source"),
    [(r"By \cite[(2)]{k},", "citation"), (r"By \cite[(1)]{k},", "same-formula"), (r"It is \cite{k}", "same-formula")],
)
def test_an_equation_is_found_by_its_number_or_else_its_content(lead, source):
    renamed = r"G(y,s) = (4\pi s)^{-1/2} e^{-y^2/(4s)}"
    assert targets(rf"{lead} \begin{{equation}} {renamed} \end{{equation}}") == {("(2)", source)}


@pytest.mark.parametrize(("number", "source"), [(2, "citation"), (1, "same-formula"), (7, "same-formula")])
def test_a_restated_theorem_is_found_in_any_version(number, source):
    body = rf"\begin{{theorem}}[{{\cite[Theorem {number}]{{k}}}}] {BOUND} \end{{theorem}}"
    assert targets(body) == {("Theorem 2", source)}


def test_a_proof_may_use_one_theorem_to_prove_another_again():
    body = rf"\begin{{theorem}} {BOUND} \end{{theorem}}\begin{{proof}} Use \cite[Theorem 1]{{k}}. \end{{proof}}"
    assert targets(body) == {("Theorem 1", "citation")}


def test_what_the_cited_paper_lacks_gives_no_edge():
    assert targets(r"It is \cite{k} \begin{equation} S = k_B \ln W \end{equation}") == set()
    proved = r"\begin{theorem} So. \end{theorem}\begin{proof} Use \cite[Lemma 1 and Eq. (1)]{k}. \end{proof}"
    assert targets(proved) == set()


def test_the_order_of_factors_counts_where_both_orders_are_written():
    assert fingerprint(r"xp-px=i\hbar") != fingerprint(r"px-xp=i\hbar")
    assert fingerprint(r"xp-px=i\hbar") == fingerprint(r"px-xp=-i\hbar") == fingerprint(r"qp-pq=i\hbar")
    assert fingerprint("(a+b)(a-b)=c") == fingerprint("(a-b)(a+b)=c")


def named(**meanings):
    return {s: Identifier(s, name, sentence=0, link=Link("Q1", name, 1, "")) for s, name in meanings.items()}


@pytest.mark.parametrize("trivial", [r"\varepsilon=p", "(4.7)", "B=0", r"\text{[diagram]}", "x", ""])
def test_a_trivial_formula_has_no_twin(trivial):
    assert traits(trivial) is None


def test_the_less_a_formula_says_the_more_its_twin_must_share():
    newton = traits("F=ma", named(F="force", m="mass", a="acceleration"))
    assert twin_score(newton, traits("V=IR")) is None
    assert twin_score(newton, traits("F=ma", named(F="flux", m="magnitude", a="area"))) is None
    twin = traits("K=Mb", named(K="force", M="inertial mass", b="acceleration"))
    assert twin_score(newton, twin) > 0.6
    assert "3 meanings" in twin_evidence(newton, twin)
    long = r"S=\sum_{n=1}^N \frac{\sin(n\theta)}{n^2+a^2}+\int_0^\infty e^{-a x^2}\cos(\theta x)\log(1+x^3)\,dx"
    other = (
        long.replace("S", "T").replace(r"\theta", r"\phi").replace("x", "y").replace("a^2", "b^2").replace("-a", "-b")
    )
    assert twin_score(traits(long), traits(other)) > twin_score(newton, twin)


MARKS = st.sets(st.sampled_from("abcde")).map(lambda marks: tuple(sorted(marks)))


@given(st.lists(st.builds(Traits, st.sampled_from([-2.0, -0.4, 0.0, 1.0, 1.3, 2.0, 3.1]), MARKS, MARKS), max_size=8))
def test_twins_found_in_bulk_are_those_with_a_score(every):
    expected = [[at for at, other in enumerate(every) if twin_score(one, other)] for one in every]
    assert list(twin_places(every, range(len(every)))) == expected
