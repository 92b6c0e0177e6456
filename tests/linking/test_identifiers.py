import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from mathkb.formula import parse
from mathkb.ingest import Source, read
from mathkb.linking import link, suggest
from mathkb.linking.identifiers.conventions import read_table
from mathkb.linking.vocabulary import built_in_vocabulary
from mathkb.model import Category

VOCABULARY = built_in_vocabulary()


def paper(markdown, category=None):
    article = read(Source("paper.md", {"paper.md": markdown.encode()}, "paper.md"))
    return replace(article, categories=(Category("arxiv", category),)) if category else article


def identifiers(markdown, category=None):
    return link(paper(markdown, category), VOCABULARY).identifiers


def meaning(markdown, symbol, category=None):
    return next(found for found in identifiers(markdown, category) if found.symbol == symbol)


def names(markdown, category=None):
    return {found.symbol: found.name for found in reversed(identifiers(markdown, category)) if found.name}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Here $m$ is the mass.", {"m": "mass"}),
        ("So $$F=-qw$$ where $q$ is the stiffness and $w$ the displacement.", {"q": "stiffness", "w": "displacement"}),
        ("Let $G$ be a connected graph.", {"G": "connected graph"}),
        ("Let $w$ denote the weight function.", {"w": "weight function"}),
        ("We denote by $Q$ the heat capacity.", {"Q": "heat capacity"}),
        ("We write $D$ for the diffusion coefficient.", {"D": "diffusion coefficient"}),
        ("The orbital period, denoted by $P$, is short.", {"P": "orbital period"}),
        (r"The number $\kappa$ is called the condition number.", {r"\kappa": "condition number"}),
        ("The pressure $p$ falls as the volume $V$ grows.", {"p": "pressure", "V": "volume"}),
        ("It has a moment of inertia $I$ about this axis.", {"I": "moment of inertia"}),
        ("The number of particles $N$ is conserved.", {"N": "number of particles"}),
        ("$a$, $b$ and $c$ are the age, the width and the cost.", {"a": "age", "b": "width", "c": "cost"}),
        ("Here $m_1$ and $m_2$ are the electron and ion masses.", {"m_1": "electron mass", "m_2": "ion mass"}),
        ("Here $u$ and $v$ are the real and imaginary parts.", {"u": "real part", "v": "imaginary part"}),
        ("Let $a, b$ be positive integers.", {"a": "positive integer", "b": "positive integer"}),
        (r"Let $f\colon X\to Y$ be a continuous map.", {"f": "continuous map"}),
        (r"Let $(M,g)$ be a Riemannian manifold.", {"M": "Riemannian manifold"}),
        (r"Here $|\psi\rangle$ is the ground state.", {r"\psi": "ground state"}),
        ("Here $m_a$ is the mass of the axion.", {"m_a": "mass of the axion"}),
        ("Here $S$ is the so-called (reduced) entropy density.", {"S": "entropy density"}),
        ("The kinetic energy of a body at low speed is given by $$K=mv^2/2$$", {"K": "kinetic energy"}),
        ("We define the partition function as $$Q=\\sum_s w_s$$", {"Q": "partition function"}),
        ("We denote the charge by $q$, and the weight by $w$.", {"q": "charge", "w": "weight"}),
        ("Here $g_i$ $(i=1,2,3)$ are the gauge couplings.", {"g_i": "gauge coupling"}),
        ("Here $w_i$, $i=1,\\dots,n$, are the weights.", {"w_i": "weight"}),
        ("Here $q$ measures the damping rate.", {"q": "damping rate"}),
        ("We measure the total cross section ($w$) first.", {"w": "total cross section"}),
        ("The total energy can then be written as follows: $$W=a+b$$", {"W": "total energy"}),
        ("The potential takes the following form $$W=a+b$$", {"W": "potential"}),
        ("Take a lattice of $N$ sites.", {"N": "number of sites"}),
        ("Here $w$($x$) is the weight function.", {"w": "weight function"}),
        ("- $R$: gas constant\n- $T$: absolute temperature", {"R": "gas constant", "T": "absolute temperature"}),
        ("| Sign | Use |\n|-|-|\n| $B$ | Bandwidth |\n| $P$ | Mean power |", {"B": "bandwidth", "P": "mean power"}),
        ("| Quantity | Symbol |\n|---|---|\n| Thermal conductivity | $k$ |", {"k": "thermal conductivity"}),
        ("So $$w=Mq$$ where M is the total cost and q the share.", {"M": "total cost"}),
        ("So $$w=bq$$ where b and $q$ are the width and the cost.", {"b": "width", "q": "cost"}),
        ("Here $i$ : $A$ → $X$ and $j$ : $B$ → $X$ are embeddings.", {"i": "embedding", "j": "embedding"}),
        ("Here $E$ is the 3 × 3 rotation matrix.", {"E": "rotation matrix"}),
        ("Here $w$ is the yield strength.", {"w": "yield strength"}),
        ("Here $u$, $v$ and $w$ are the radial, polar, and axial parts.", {"u": "radial part", "w": "axial part"}),
        ("The sample size is denoted with $M$.", {"M": "sample size"}),
        ("The total cost is defined by, $$W=a+b$$", {"W": "total cost"}),
        ("Angular velocity, $w$, is constant.", {"w": "angular velocity"}),
        (r"Here $T\in\mathbb{R}$ is the sampling interval.", {"T": "sampling interval"}),
        ("Here $w_{it}, i=1,2$ are the wages.", {"w_{it}": "wage"}),
        ("Here $s^2$ is the sample variance.", {"s": "standard deviation"}),
        ("The force on particle $i$ is weak.", {"i": "particle index"}),
    ],
)  # fmt: skip
def test_the_text_names_a_symbol(text, expected):
    assert expected.items() <= names(text).items()


@pytest.mark.parametrize(
    ("text", "symbol"),
    [
        (r"In the limit $N\to\infty$ this vanishes.", "N"),
        ("Consider the case $q=1$ first.", "q"),
        ("The square of $q$ is the area.", "q"),
        ("Here $q$ is small and positive.", "q"),
        ("Set $q$ so that this holds.", "q"),
        ("Here $q+w$ is the total cost.", "q"),
        ("We obtain the equation $$q=w+1$$", "q"),
        ("One can set $q=0$ here.", "q"),
        ("Take the delays $w_n$, $n\\in S$, as given.", "n"),
        ("We plot the higher-order $q$ and more.", "q"),
        ("It has the eigenvalues $q(q+1)$.", "q"),
        ("Consider the linear system $$q=Aw$$", "q"),
        ("Here $\\{q_i\\}$ is the set of weights.", "q_i"),
        ("It grows in the interval $q\\in[0,1]$.", "q"),
        ("Here $q$ is not the charge.", "q"),
        ("Let $W^q$ with $q>0$ be the usual Sobolev space.", "q"),
        ("It has to be $q$–invariant, as we show.", "q"),
        ("Here $w$ ⋅ $q$ is the power.", "q"),
        ("So $$w=C+1$$ and vitamin C is an acid.", "C"),
        ("Here B is the bandwidth of $$w=1$$", "B"),
    ],
)
def test_no_name_is_better_than_a_wrong_one(text, symbol):
    assert symbol not in names(text)


def test_each_equation_uses_the_meaning_that_holds_where_it_stands():
    text = (
        "# Paper\n\n## Springs\n\nWe have $$F=-kx$$ where $k$ is the spring constant. So $$W=kx^2/2$$\n\n"
        "## Waves\n\nNow take $$w=vk$$ where $k$ is the wavenumber. So $$q=2k$$"
    )
    anchors = [equation.anchor for equation in paper(text).equations]
    used = {found.name: list(found.equations) for found in identifiers(text) if found.symbol == "k"}
    assert used == {"spring constant": anchors[:2], "wavenumber": anchors[2:]}


def test_restatements_are_one_meaning():
    text = "Here $m$ is the mass. The parameter $m$ is fixed. The mass $m$ enters in $$p=mv$$"
    assert [found.name for found in identifiers(text) if found.symbol == "m"] == ["mass"]


def test_an_equation_defines_its_left_side_and_an_unknown_symbol_is_still_listed():
    found = {one.symbol: one for one in identifiers(r"So $$\xi=\zeta+1$$ where $\zeta=q/w$.")}
    assert found[r"\xi"].name is None
    assert found[r"\xi"].defined_by == found[r"\xi"].equations == found[r"\zeta"].equations != ()
    assert (found[r"\zeta"].defined_by, found[r"\zeta"].definition) == ((), r"\zeta=q/w")


def test_an_indexed_symbol_takes_the_meaning_of_its_family():
    found = meaning("Let $w_i$ be the wage. Then $$s=w_1+w_2$$", "w_1")
    assert found.name == "wage"
    assert found.evidence.startswith("as a variant of $w_i$")


@pytest.mark.parametrize(
    ("formula", "category", "symbol", "name"),
    [
        ("E=mc^2", None, "c", "speed of light"),
        (r"E=\hbar\omega", None, r"\hbar", "reduced Planck constant"),
        (r"S=k_{\mathrm{B}}\ln W", None, "k_B", "Boltzmann constant"),
        (r"u=e^{ikx}", None, "i", "imaginary unit"),
        (r"s=\sum_{i=1}^n u_i+i", None, "i", "index"),
        (r"s=2\pi q", None, r"\pi", "pi"),
        (r"u=\frac{dq}{dt}", "math.DS", "t", "time"),
        (r"u=q(1+z)", "astro-ph.CO", "z", "redshift"),
        (r"u=q(1+z)", "math.CV", "z", None),
        ("a+b=c^2", "math.NT", "c", None),
        ("a+b=c^2", None, "c", None),
        (r"u=\pi(a|s)", "cs.LG", r"\pi", None),
    ],
)
def test_conventions_speak_where_the_text_is_silent(formula, category, symbol, name):
    found = meaning(f"We find $${formula}$$", symbol, category)
    assert found.name == name
    assert name is None or found.evidence.startswith("by ")


@pytest.mark.parametrize(
    ("text", "symbol", "name", "kind"),
    [
        (r"$$w=\sum_{k=1}^N q_k$$", "k", "index", "natural number"),
        (r"$$w=\sum_{k=-N}^N q_k$$", "k", "index", "index"),
        (r"$$w=\sum_{i_1,i_2} q$$", "i_2", "index", "index"),
        (r"$$w=q,\quad c>0$$", "c", "real number", "real number"),
        ("$$w=q(x,y)$$", "y", None, None),
    ],
)
def test_a_role_in_a_formula_gives_a_name_and_the_values_that_it_takes(text, symbol, name, kind):
    found = meaning(text, symbol, "math.CA")
    assert (found.name, found.type, found.link) == (name, kind, None)
    assert found.score <= 0.6


@pytest.mark.parametrize(
    ("text", "symbol", "name"),
    [
        ("The efficiency is the ratio of work to heat.\n\n$$\\eta=w/q$$", r"\eta", "efficiency"),
        ("Adding the energies gives $$s=E_r+b$$ for one more energy.", "E_r", "energy"),
    ],
)
def test_a_quantity_beside_a_formula_names_the_letter_that_it_is_usually_written_with(text, symbol, name):
    assert meaning(text, symbol, "physics.class-ph").name == name


def test_two_speeds_are_two_meanings():
    text = "# A\n\n## B\n\nSo $$E=mc^2$$\n\n## C\n\nGas flows. It is hot. So $$w=cq$$ where $c$ is the speed of sound."
    found = [one.name for one in identifiers(text, "physics.class-ph") if one.symbol == "c"]
    assert sorted(found) == ["speed of light", "speed of sound"]


def test_symbols_without_a_name_come_last():
    assert [one.name for one in identifiers("So $$w=q$$ where $q$ is the cost.")] == ["cost", None]


def test_the_text_overrules_a_convention():
    assert meaning("So $$p=mc^2$$ where $c$ is the speed of sound.", "c", "physics.flu-dyn").name == "speed of sound"


@pytest.mark.parametrize(
    ("name", "category", "label"),
    [
        ("mass of the axion", "hep-ph", "mass"),
        ("dark matter halo mass", "astro-ph", "mass"),
        ("force vector", "physics", "force"),
        ("speed of light in the lab", "physics", "speed of light"),
        ("center of mass energy", "hep-ph", "energy"),
        ("spin-polarised heat current", "cond-mat", None),
        ("mean number of links", "cs", None),
        ("inverse screening length", "physics", None),
        ("mass parameter", "hep-th", "mass"),
        ("current density parameter", "gr-qc", None),
    ],
)
def test_a_name_links_by_its_head_only_where_the_head_keeps_its_sense(name, category, label):
    found = meaning(f"Here $q$ is the {name}.", "q", category)
    assert (found.link and found.link.label) == label


def test_every_cue_of_the_conventions_can_be_met():
    for conventions in read_table().values():
        assert [one.symbol for one in conventions if parse(one.symbol).symbol != one.symbol] == []
        assert all(one.strength in ("sure", "usual", "possible", "cued") for one in conventions)
        assert all(one.cues for one in conventions if one.strength == "cued")


PIECES = st.sampled_from(
    [
        *[
            "where",
            "is",
            "are",
            "the",
            "a",
            "mass",
            "masses",
            "of",
            "and",
            ",",
            ".",
            "(",
            ")",
            ":",
            "-th",
            "real",
            "by",
        ],
        *["denote", "respectively", "number", "-", "Let", "be", "given", "two", "spin-", "\n\n"],
        *["$x$", "$m_i$", "$x,y$", "$(a,b)$", "$x=1$", "$f$($x$)", "$0<$", "$=$", "$$x=m_1+y$$", r"$$\pi i$$"],
    ]
)


@given(st.lists(PIECES, max_size=30), st.sampled_from([" ", " ", ""]))
def test_each_equation_uses_exactly_one_meaning_of_each_symbol(pieces, gap):
    article = paper("So " + gap.join(pieces))
    found = link(article, VOCABULARY).identifiers
    for equation in article.equations:
        used = [one.symbol for one in found if equation.anchor in one.equations]
        assert len(used) == len(set(used))
        assert set(used) >= set(parse(equation.latex).symbols)
    assert all(one.name or one.equations for one in found)
    assert all(0 < one.score <= 1 and one.evidence for one in found if one.name)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("mass of the axion", "mass"),
        ("Kinetic  Energy", "kinetic energy"),
        ("kinetik energy", "kinetic energy"),
        ("moment of iner", "moment of inertia"),
        ("q2111", "speed of light"),
        ("https://www.wikidata.org/wiki/Q2111", "speed of light"),
    ],
)
def test_suggestions_put_the_likeliest_concept_first(typed, label):
    found = suggest(typed, VOCABULARY, ["physics"], 5)
    assert found[0].label == label
    assert len(found) <= 5
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)


def test_suggestions_follow_the_subject():
    assert suggest("field", VOCABULARY, ["math.NT"], 1)[0].qid != suggest("field", VOCABULARY, ["hep-th"], 1)[0].qid


@pytest.mark.parametrize("typed", ["", "  ", "???", "zzzzqqqq"])
def test_nothing_is_suggested_for_nonsense(typed):
    assert suggest(typed, VOCABULARY) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Gases obey $$qW=z$$ where $q$ = pressure $W$ = volume of container",
            {"q": "pressure", "W": "volume of container"},
        ),
        ("$q$: the gravitational acceleration—usually taken to be 9.81", {"q": "gravitational acceleration"}),
        ("Here $w$ is the velocity at which the projectile is launched.", {"w": "velocity"}),
        ("Here $q$ is the rate coefficient or rate constant of the reaction.", {"q": "rate coefficient"}),
    ],
)
def test_a_name_ends_where_its_entry_or_phrase_does(text, expected):
    assert names(text).items() >= expected.items()


def test_a_table_with_units_says_more_than_that_a_symbol_is_a_parameter():
    table = "| symbol | unit | meaning |\n|---|---|---|\n| $c_0$ | $\\mathrm{/Pa}$ | specific storage coefficient |\n\n"
    found = meaning(table + "The model parameters $a_0$ and $c_0$ enter $$q=a_0/c_0$$", "c_0")
    assert (found.name, len(found.equations)) == ("specific storage coefficient", 1)


def test_a_weak_convention_needs_its_whole_name_in_the_paper():
    formula = r" We have $$w=\rho q$$"
    assert (
        names("The density of cells fixes the steady states." + formula, "cond-mat").get(r"\rho") != "density of states"
    )


@pytest.mark.parametrize("name", ["temperature", "softmax temperature", "sampling temperature"])
def test_the_temperature_of_a_language_model_is_not_thermodynamic(name):
    found = meaning(rf"The language model draws from $$p_i=\exp(z_i/T)/Z$$ where $T$ is the {name}.", "T")
    assert (found.name, found.link) == (name, None)
