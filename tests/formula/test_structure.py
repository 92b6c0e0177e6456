import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.formula import SIMILAR, fingerprint, further_keys, outline, similarity
from tests.formula.strategies import tex_soup

SAME = [
    (r"Q'(s)=-S(s)-Q^2(s)", r"Q'(t)=-S(t)-Q^2(t)"),
    (r"F=ma", r"a = \frac{K}{M}"),
    (r"F=ma", r"\vec{a}\,m-\vec{F}=0"),
    (r"E=\frac{1}{2}mv^2", r"K = {M u^{2} \over 2}"),
    (r"E=\tfrac12 mv^2", r"2E/m = v\cdot v"),
    (r"E=1/2\,mv^2", r"E=0.5mv^2"),
    (r"m\ddot{x}+kx=0", r"M\frac{d^2y}{ds^2}=-Ky"),
    (r"y''+\omega^2y=0", r"\mathrm{d}^2q/\mathrm{d}t^2=-k^2q"),
    (r"u_{tt}=c^2u_{xx}", r"\frac{1}{v^2}\frac{\partial^2\psi}{\partial t^2}-\partial_z^2\psi=0"),
    (r"u_t=\alpha\Delta u", r"\frac{\partial}{\partial t}T=D\nabla^2T"),
    (r"(\nabla^2+k^2)A=0", r"\nabla\cdot\nabla u=-q^2u"),
    (r"\operatorname{div}E=\rho", r"\nabla\cdot\mathbf{D}=\rho_f"),
    (r"\omega=\sqrt{k/m}", r"m\omega^2=k"),
    (r"N=N_0e^{-\lambda t}", r"A=B\exp(-kx)"),
    (r"y=\frac{a}{b+c}", r"yb+cy=a"),
    (r"a\le b+c", r"x+y\geq z"),
    (r"a=b,\quad c^2=d", r"\begin{cases}p^2=q\\r=s\end{cases}"),
    (r"y=\sin^2x", r"y=(\sin x)^2"),
    (r"S=k\ln W", r"\Omega=e^{S/k_B}"),
    (r"\ln k=\ln A-E/T", r"k=A\exp(-E/T)"),
    (r"\theta=\arcsin(a/b)", r"b\sin\theta=a"),
]
DIFFERENT = [
    (r"F=ma", r"F=m+a"),
    (r"F=kx", r"F=-kx"),
    (r"E=mc^2", r"E=mc^3"),
    (r"a=bc", r"a=bb"),
    (r"a=b+c", r"a\leq b+c"),
    (r"a\le b+c", r"a\ge b+c"),
    (r"u_t=u_{xx}", r"u_{tt}=u_{xx}"),
    (r"\dot{x}=kx", r"\dot{x}=ky"),
    (r"\nabla\cdot B=0", r"\nabla\times B=0"),
    (r"y=\sin x", r"y=\cos x"),
    (r"y=a^b+a", r"y=a^b+b"),
]
NEAR = [
    (r"F=kx", r"F=-2\pi kx"),
    (r"\partial_t^2u=c^2\nabla^2u", r"\Box\phi=0"),
    (r"\nabla^2u=0", r"u_{xx}+u_{yy}=0"),
    (r"i\hbar\partial_t\psi=H\psi", r"i\frac{d}{dt}|\Psi(t)\rangle=\hat{H}|\Psi(t)\rangle"),
    (r"H=-\sum_ip_i\log p_i", r"S(X)=-\sum_{x=1}^Np(x)\ln p(x)"),
]


@pytest.mark.parametrize(("a", "b"), SAME)
def test_one_formula_in_two_notations_has_one_fingerprint(a, b):
    assert fingerprint(a) == fingerprint(b)


@pytest.mark.parametrize(("a", "b"), DIFFERENT + NEAR)
def test_different_formulas_have_different_fingerprints(a, b):
    assert fingerprint(a) != fingerprint(b)


@pytest.mark.parametrize(("a", "b"), NEAR)
def test_near_variants_share_an_outline(a, b):
    assert outline(a) == outline(b)


def test_the_heat_and_wave_equations_have_different_outlines():
    assert outline(r"u_t=u_{xx}") != outline(r"u_{tt}=u_{xx}")


def test_the_same_notation_ranks_first_then_variants_then_other_letters():
    ranked = [r"E = m c^{2}", r"m=E/c^2", r"E=\frac12mc^2", r"W=Mv^2", r"E=mc^2+V", r"\sin x=y"]
    scores = [similarity("E=mc^2", other) for other in ranked]
    assert scores[0] == 1
    assert scores == sorted(set(scores), reverse=True)


def test_hashes_are_the_same_in_another_process():
    tex = r"\partial_t\rho+\nabla\cdot(\rho v)=\sum_i a_ie^{-t}"
    code = f"from mathkb.formula import *; print(fingerprint({tex!r}), outline({tex!r}))"
    printed = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env={"PYTHONHASHSEED": "7"})
    assert printed.stdout.split() == [fingerprint(tex), outline(tex)]


TERMS = [r"{0}{1}", r"\frac{{{0}}}{{{1}}}", r"\sin({0}){2}", r"3{2}^2", r"\frac{{d{0}}}{{d{3}}}", r"e^{{-{1}{3}}}"]


@given(st.lists(st.sampled_from(TERMS), min_size=2, max_size=5, unique=True), st.data())
def test_renaming_reordering_and_moving_terms_keep_the_fingerprint(terms, data):
    letters = data.draw(st.permutations(["p", "q", r"\alpha ", "M_1", r"\mathbf{k}", "Z"]))
    first, *rest = data.draw(st.permutations(terms))
    moved = f"-{first}={'+'.join(rest)}".format(*letters)
    assert fingerprint(moved) == fingerprint(("+".join(terms) + "=0").format("a", "b", "c", "s"))


@given(tex_soup, tex_soup)
def test_any_two_strings_have_a_symmetric_similarity(a, b):
    assert 0 <= similarity(a, b) == similarity(b, a) <= 1


@pytest.mark.parametrize(
    ("wanted", "stored"),
    [
        (r"E=\hbar\omega", r"E=h\nu=\hbar\omega=\frac{hc}{\lambda}"),
        (r"E^2=p^2+m^2", r"\omega^2=E^2=m^2+p^2"),
        (r"\nabla\cdot u=0", r"\partial_tu+u\cdot\nabla u=-\nabla p,\qquad\operatorname{div}u=0"),
        (r"u_t=ku_{xx}", r"\text{for } t>0:\ \partial_tT=\alpha\partial_x^2T,\quad x\in\Omega"),
        (r"N=N_0e^{-\lambda t}", r"N(t)=N_0\exp(-\lambda t),\quad t\ge0"),
    ],
)
def test_a_formula_is_found_inside_a_chain_or_a_system(wanted, stored):
    assert outline(wanted) in (outline(stored), *further_keys(stored))
    assert similarity(wanted, stored) > SIMILAR


@pytest.mark.parametrize("condition", [r"i=1,\dots,n", "t>0", r"0\le x\le L", r"\forall x\in\mathbb{R}"])
def test_a_condition_is_no_part_of_the_formula(condition):
    assert fingerprint(rf"y=ax^2+b,\quad {condition}") == fingerprint("y=ax^2+b")


def test_a_plain_structure_is_also_found_by_its_letters():
    assert further_keys("F=ma") == further_keys(r"\vec a=\vec F/m_0") != further_keys("V=IR")


def test_a_plain_structure_in_other_letters_ranks_below_a_variant_in_the_same():
    assert similarity("F=kx", "F=-kx") > similarity("F=kx", "V=IR") > SIMILAR > similarity("F=kx", r"C=-2\pi ab")
