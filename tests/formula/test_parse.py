import pytest
from hypothesis import given

from mathkb.formula import canonical_symbol, fingerprint, outline, parse
from tests.formula.strategies import tex_soup


@pytest.mark.parametrize(
    ("tex", "symbols"),
    [
        (r"T_{\mathrm{eff}}=\exp(\mathbf{k}_i)\,\partial^2 y/\partial x^2", r"T_{eff} \mathbf{k}_i y x"),
        (r"{\bf k}\cdot k", r"\mathbf{k} k"),
        (r"\int_0^1 f\,dx+{dy\over dt}+\mathrm{d}s", "f x y t s"),
        (r"2d\sin\theta=d(a,b)", r"d \theta a b"),
        (r"e^{-x}", "x"),
        (r"e^2/r", "e r"),
        (r"T=300\,\mathrm{K},\ v=3\times10^{8}\,\mathrm{m}\,\mathrm{s}^{-1}", "T v"),
        (r"x>0\text{ for all }y\mbox{ if $z$}", "x y z"),
        (r"\mathrm{SNR}=\operatorname{tr}A+\mathrm{Re}(z)+O(n)", r"\mathrm{SNR} A z n"),
        (r"x^2+x^n+x^*+E^{(1)}+F^{\mu\nu}+W^T+a^{\rm max}", r"x n x^* E^{(1)} F^{\mu\nu} W a^{max}"),
        (r"\hat{H}\dot{q}x^{\prime 2}", r"\hat{H} \dot{q} x'"),
        ("α·𝐤 = x₀²", r"\alpha \mathbf{k} x_0"),
        ("p=m%\nv", "p m v"),
        (r"\left(\begin{array}[]{cc}a&b\end{array}\right)", "a b"),
        (r"g=9.8\,m/s^2,\quad T=300~K,\ E=5 GeV,\ w=3eV", "g T E w"),
        (r"E=2\,m,\quad F=0.5\,m v^2,\quad q=eV", "E m F v q e V"),
        (r"y=ReLU(Wx)+softmax(z)+\operatorname{argmax}u", "y W x z u"),
        (r"H=ab+h.c.+\mathrm{H.c.}", "H a b"),
        (r"E_{1s}+\langle r\rangle_{2p}+(w)_{eff}+(w)_{ij}", "E_{1s} r w i j"),
        (r"w=1\ otherwise\ for\ all\ x_{max}\,dxdydz", "w x_{max} x y z"),
        (r"y=exp(x)\label{eq:z}", "y x"),
    ],
)
def test_identifiers_are_those_that_a_reader_would_list(tex, symbols):
    assert parse(tex).symbols == tuple(symbols.split())


@pytest.mark.parametrize(
    "spellings",
    [
        ("M_s", "M_{s}", r"M_{\mathrm{s}}", r"M_{\rm s}", r"M_\text{s}", r"{M}_{s}"),
        (r"\mathbf{k}_i", r"{\bf k}_{i}", r"\bm{k}_i", r"\boldsymbol k_i"),
        ("x_i'", "x'_i", r"x_{i}^{\prime}", r"x^\prime_i"),
        (r"\hat{x}_0", r"\hat x_0", r"\hat{x_0}"),
        (r"\Delta E", "ΔE", r"\Delta{E}"),
    ],
)
def test_a_symbol_has_one_spelling(spellings):
    assert {canonical_symbol(tex) for tex in spellings} == {spellings[0]}


@pytest.mark.parametrize(
    ("tex", "defined"),
    [("f(x)=x^2", "f"), ("a+b=:s", "s"), ("x=x^2+1", None), ("a+b=c", None), ("x<1", None), ("f(x)(y)=1", None)],
)
def test_the_symbol_that_a_formula_defines(tex, defined):
    assert parse(tex).defines == defined


def test_sides_and_clauses():
    formula = parse(r"a+b=\sum_{i=1}c\leq d,\quad e=f.")
    assert [clause.relations for clause in formula.clauses] == [("=", r"\leq"), ("=",)]
    assert len(formula.sides) == 5
    assert formula.left_symbols == ("a", "b")


def test_a_formula_that_is_one_symbol():
    assert (parse("m_e,").symbol, parse("f(x,t)").symbol, parse("f(x,t)").head) == ("m_e", None, "f")


@given(tex_soup)
def test_any_string_parses_to_distinct_symbols_among_its_tokens(tex):
    formula = parse(tex)
    assert len(set(formula.symbols)) == len(formula.symbols)
    assert set(formula.left_symbols) <= set(formula.symbols) <= set(formula.tokens)


@pytest.mark.parametrize("count", [90, 290, 5000])
@pytest.mark.parametrize(
    "piece", ["{", "(", "x_{", r"\frac{", r"\hat", r"\sin", "a!", "(a+b)", r"\nabla", r"\sum", "d ", "f(", "|a"]
)
def test_deep_nesting_is_survived(piece, count):
    tex = piece * count + " x=y"
    assert "y" in " ".join(parse(tex).tokens)
    assert len(fingerprint(tex)) == len(outline(tex)) == 16
