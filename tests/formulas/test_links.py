import json

import pytest
from hypothesis import given

from mathkb import ingest
from mathkb.formula import outline
from mathkb.linking import link
from mathkb.linking.formulas import law_meanings, link_formulas
from mathkb.linking.formulas.index import built_in_index
from mathkb.linking.vocabulary import built_in_vocabulary, load_vocabulary
from mathkb.linking.wikidata.local import import_file
from mathkb.support.home import home
from tests.formula.strategies import tex_soup


@pytest.fixture
def read(tmp_path):
    def read(markdown):
        path = tmp_path / "paper.md"
        path.write_text(markdown, encoding="utf-8")
        return ingest.read_file(path)

    return read


@pytest.fixture
def links(read):
    def links(markdown, role="law", vocabulary=None):
        found = link(read(markdown), vocabulary or built_in_vocabulary()).formula_links
        return [one.link for one in found if one.role == role]

    return links


def labels(links):
    return [one.label for one in links]


@pytest.mark.parametrize(
    ("tex", "law"),
    [
        (r"x=-F_s/k", "Hooke's law"),
        (r"c^2=E/m", "mass–energy equivalence"),
        (r"m_0=m_1e^{\Delta v/u}", "Tsiolkovsky rocket equation"),
        (r"\theta=\arcsin(n\lambda/2d)", "Bragg's law"),
        (r"U_b-U_a=Q+W", "first law of thermodynamics"),
        (r"\dot Q=\sigma AT^4", "Stefan-Boltzmann law"),
        (r"\frac{\partial H}{\partial q^j}=-\dot p_j", "Hamilton's equations"),
        (r"\Pr(Y>c)\leq E(Y)/c", "Markov's inequality"),
        (r"\text{softmax}(z)_k=e^{z_k}/\sum_le^{z_l}", "softmax function"),
        (r"R=U/I", "Ohm's law"),
        (r"E^2-p^2=m^2", "energy-momentum relation"),
        (r"T=\left(\frac{F}{\sigma}\right)^{1/4}", "Stefan-Boltzmann law"),
        (r"\vec F=-\frac{GMm}{|\vec r|^3}\vec r", "Newton's law of universal gravitation"),
        (
            r"\mathbf F_{21}=-G{m_1m_2\over|\mathbf r_{21}|^2}\hat{\mathbf r}_{21}",
            "Newton's law of universal gravitation",
        ),
        (r"\frac{PV}{T}=k", "combined gas law"),
        (r"\frac{\partial^2 q}{\partial\tau^2}=s^2\frac{\partial^2 q}{\partial\xi^2}", "wave equation"),
        (r"(\partial_t-\Delta)u=0", "heat equation"),
        (r"\partial_r^2u+\frac1r\partial_ru+\frac1{r^2}\partial_\theta^2u=0", "Laplace's equation"),
        (r"\dot\Psi=-\frac{i}{\hbar}\hat H\Psi", "Schrödinger equation"),
        (r"\dot\rho=\frac{1}{i\hbar}[H,\rho]", "von Neumann equation"),
        (r"\rho_t+(\rho u)_x=0", "continuity equation"),
        (r"x''(t)+\omega^2x(t)=0", "harmonic oscillator"),
        (r"(i\partial\!\!\!/-m)\psi=0", "Dirac equation"),
        (r"\Pr(A|B)\Pr(B)=\Pr(B|A)\Pr(A)", "Bayes' theorem"),
        (r"g(y)=(2\pi s^2)^{-1/2}e^{-(y-m)^2/(2s^2)}", "normal distribution"),
        (r"i\psi_t+\psi_{xx}+2|\psi|^2\psi+i\epsilon\psi=0", "nonlinear Schrödinger equation"),
    ],
)
def test_a_law_is_known_by_its_structure_in_other_notation(links, tex, law):
    assert labels(links(f"$${tex}$$"))[:1] == [law]


@pytest.mark.parametrize(
    "tex",
    [
        "a=bc",
        "z=x+y",
        "p=qr^2",
        "E=mc^3",
        "pV=nR/T",
        "F=m+a",
        r"H=H_0+H_1",
        r"F=G\frac{m_1m_2}{r}",
        r"\dot x=f(x)",
        r"\ddot y=k^2y",
        r"\frac{\partial^2\mu}{\partial\alpha^2}=0",
        r"R=g^{\mu\nu}R_{\mu\nu}",
    ],
)
def test_a_generic_shape_or_a_near_miss_is_no_law(links, tex):
    assert links(f"$${tex}$$") == []


def test_meanings_make_a_generic_shape_a_law(links):
    (found,) = links("We have $$a=bc,$$ where $a$ is the voltage, $b$ is the current and $c$ is the resistance.")
    assert found.label == "Ohm's law"
    assert "$a$ is the voltage" in found.evidence


def test_other_meanings_undo_the_usual_letters(links):
    assert links("We have $$V=IR,$$ where $V$ is the volume, $I$ is the income and $R$ is the rank.") == []


@pytest.mark.parametrize(
    "markdown",
    [
        "The Boltzmann equation for the gluons reads $$Lf=C[f].$$",
        "The gas obeys the Boltzmann equation $$Lf=C[f].$$",
        "We find $$Lf=C[f],$$ which is known as the Boltzmann equation.",
        r"We find $$Lf=C[f].\tag{1}$$ It is hard. We solve the Boltzmann equation (1) numerically.",
    ],
)
def test_the_prose_can_say_what_an_equation_is(links, markdown):
    (found,) = links(markdown)
    assert found.label == "Boltzmann equation"
    assert "Boltzmann equation" in found.evidence


@pytest.mark.parametrize(
    "markdown",
    [
        r"By Hölder's inequality, $$A\le B_1B_2.$$",
        "The solution of the Boltzmann equation is $$f=g+h.$$",
        "Using the Boltzmann equation, we obtain $$f=g+h.$$",
        "It is a Bessel function $$W=I_1(s).$$",
    ],
)
def test_a_law_that_is_only_used_is_not_the_equation(links, markdown):
    assert links(markdown) == []


def test_a_system_of_parts_is_the_whole_law(links):
    found = labels(links(r"$$\nabla\cdot E=\rho/\epsilon_0,\qquad\nabla\cdot B=0$$"))
    assert found[0] == "Maxwell's equations"
    assert set(found[1:]) == {"Gauss's law", "Gauss's law for magnetism"}


def test_one_equation_of_a_system_links_to_the_whole_after_itself(links):
    assert labels(links(r"$$\nabla\cdot E=\rho/\epsilon_0$$")) == ["Gauss's law", "Maxwell's equations"]


def test_an_abbreviation_that_was_put_in_is_no_symbol_of_the_formula():
    assert set(law_meanings(r"\dot V=\frac{\pi r^4(p_1-p_2)}{8\eta l}")) == {"r", r"\eta", "l"}


def test_an_equation_gives_the_quantity_that_it_defines(links):
    assert labels(links("The temperature $T$ is given by $$T=a/(4b+1).$$", "quantity")) == ["temperature"]
    assert labels(links("$$p=mv$$", "quantity")) == ["momentum"]
    assert "momentum" not in labels(links("$$v=p/m$$", "quantity"))


def test_a_law_says_what_its_symbols_mean():
    assert {symbol: meaning.name for symbol, meaning in law_meanings("E_0=Mc^2").items()} == {
        "E_0": "energy",
        "M": "mass",
        "c": "speed of light",
    }
    assert law_meanings("a=bc^2") == {}


@given(tex_soup)
def test_any_string_can_be_matched(tex):
    assert all(0.6 <= meaning.score <= 1 for meaning in law_meanings(tex).values())


def test_the_baseline_takes_any_name_within_ten_words(read):
    def found(gap):
        article = read(f"Using Hooke's law {'so ' * gap} $$y=z.$$")
        return [
            (one.link.label, one.link.evidence) for one in link_formulas(article, (), built_in_vocabulary(), "window")
        ]

    assert found(2) == [("Hooke's law", "“Hooke's law” at word -3 from the formula")]
    assert found(9) == []


def test_imported_formulas_link_but_need_more_evidence(links, tmp_path, monkeypatch):
    monkeypatch.setenv("MATHKB_HOME", str(tmp_path / "home"))
    items = [
        {"qid": "Q1", "label": "Long's equation", "formulas": [r"W=\frac{\alpha\kappa^3}{\sqrt{B+\Lambda Z}}"]},
        {"qid": "Q2", "label": "Short's equation", "formulas": ["W=BZ"]},
    ]
    (tmp_path / "items.jsonl").write_text("\n".join(map(json.dumps, items)), encoding="utf-8")
    import_file(tmp_path / "items.jsonl")
    found = links(r"$$W\sqrt{Z\Lambda+B}=\kappa^3\alpha$$ and $$W=BZ$$", vocabulary=load_vocabulary())
    assert labels(found) == ["Long's equation"]
    assert "from Wikidata" in found[0].evidence
    assert len(list((home() / "formulas").glob("wikidata-*.bin"))) == 1


@pytest.mark.parametrize("damage", ["a damaged index", "a home that is a file"])
def test_the_index_is_built_again_where_none_can_be_read(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("MATHKB_HOME", str(tmp_path / "home"))
    if damage == "a damaged index":
        built_in_index.__wrapped__()
        (path,) = (home() / "formulas").iterdir()
        path.write_bytes(path.read_bytes()[:1000])
    else:
        home().write_text("")
    assert [pattern.tex for pattern in built_in_index.__wrapped__()[outline("E=mc^2")]].count("E=mc^2") == 1


def test_a_letter_that_is_brought_in_anew_loses_its_old_meaning(links):
    far = "Let $R_c$ be the radius, and $M$ the mass. " + "Nothing happens. " * 20
    assert labels(links(far + "We find $$R_c=2a/b.$$", "quantity")) == ["radius"]
    assert links(far + "For this purpose, let us set $$R_c=P(1-P^2).$$", "quantity") == []
    assert links(far + "We find $$M=2a/b.$$", "quantity") == []


def test_a_weight_is_a_force_only_where_the_text_speaks_of_forces(links):
    assert links("The weight $w$ of a vertex is $$w=2n+k.$$", "quantity") == []
    assert labels(links("Gravity pulls it down. The weight $W$ is $$W=2n+k.$$", "quantity")) == ["weight"]


def test_half_of_a_double_name_is_not_the_law(links):
    assert links("The particles obey the Newton-Euler equations $$I\\dot w=M+K.$$") == []


def test_one_field_is_not_another(links):
    assert links(r"The velocity field $u$ obeys $$\nabla\cdot u=0.$$") == []
