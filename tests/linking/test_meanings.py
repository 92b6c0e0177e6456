"""Meanings that only the whole paper shows, and the senses of their names."""

import pytest

from mathkb.linking import link
from tests.linking.test_identifiers import VOCABULARY, identifiers, meaning, names, paper


@pytest.mark.parametrize(
    ("text", "symbol", "name"),
    [
        ("Let $s_h$ be the state. Then $$w=s_{h-1}+q$$", "s_{h-1}", "state"),
        ("Here $x$ is the position. Then $$w=x-x'$$", "x'", "position"),
        (r"Here $K_{\mu\nu}$ is the twist tensor. Then $$w=K^{\alpha\beta}q$$", r"K^{\alpha\beta}", "twist tensor"),
        ("Here $m_e$ is the electron mass. Then $$w=m_X+m_e$$", "m_X", "mass"),
        (r"Here $q$ is the charge. Then $$w=\dot{q}$$", r"\dot{q}", "time derivative of the charge"),
        (r"Here $b$ is the annihilation operator. Then $$w=b^\dagger b$$", r"b^{\dagger}", "creation operator"),
    ],
)
def test_a_variant_inherits_what_holds_of_it(text, symbol, name):
    assert meaning(text, symbol, "physics").name == name


def test_a_symbol_inside_a_script_is_listed_only_if_it_has_a_meaning():
    text = "Let $E$ be a Banach space and $s$ the spin. Then $$S_E=W_{1s}+m_e$$ where $E$ is the Banach space."
    used = {one.symbol for one in identifiers(text, "math.FA") if one.equations}
    assert used == {"S_E", "E", "W_{1s}", "m_e"}


def test_a_symbol_that_only_a_formula_defines_shows_that_formula():
    found = meaning(r"We find $$\Xi=q+w$$ and so $$y=2\Xi$$", r"\Xi")
    assert (found.name, found.definition, len(found.equations)) == (None, r"\Xi=q+w", 2)


def test_a_list_is_paired_in_its_order():
    text = "Here $m$, $f$ and $w$ are the mass, the force on the wall and the weight of the lid, respectively."
    assert names(text) == {"m": "mass", "f": "force on the wall", "w": "weight of the lid"}


@pytest.mark.parametrize(
    ("name", "kind"), [("real parameter", "parameter"), ("number of links", "natural number"), ("matrix", "matrix")]
)
def test_a_generic_item_is_a_type_and_no_link(name, kind):
    found = link(paper(f"Here $q$ is the {name}. Take any natural number.", "math.CO"), VOCABULARY)
    assert [(one.type, one.link) for one in found.identifiers] == [(kind, None)]
    assert found.mentions == ()


@pytest.mark.parametrize(
    ("around", "name", "category", "label"),
    [
        ("Elastic waves cross a solid full of fluid.", "density", "math.NA", "density"),
        (
            "A random distribution has a likelihood.",
            "density",
            "math.ST",
            "probability density function",
        ),
        ("The softmax of the logits picks a token for the prompt.", "temperature", "cs.CL", None),
        ("Heat flows until thermal equilibrium.", "temperature", "cs.CE", "temperature"),
        ("The market sets a price to meet demand, with low regret.", "period", "cs.GT", None),
    ],
)
def test_the_context_chooses_the_sense(around, name, category, label):
    found = link(paper(f"{around} Here $q$ is the {name}.", category), VOCABULARY)
    assert (found.identifiers[0].link and found.identifiers[0].link.label) == label
    assert label or name not in [mention.link.label for mention in found.mentions]


def test_the_first_use_of_a_word_chooses_the_sense_of_its_mention():
    found = link(paper("We lower the softmax temperature. It costs little energy.", "cs.CL"), VOCABULARY)
    assert "temperature" not in [mention.link.label for mention in found.mentions]


def test_cohomology_is_no_hamiltonian():
    assert meaning(r"We classify phases by $$w=\mathcal{H}^d(G,M)$$", r"\mathcal{H}", "cond-mat").name == "cohomology"


@pytest.mark.parametrize(
    ("tex", "laws"),
    [
        (r"n=\frac{1}{1-e^{-\beta(\epsilon-\mu)}}", ["Bose-Einstein statistics"]),
        (r"\Box\phi=\frac{1}{\sqrt{-g}}\partial_\mu(\sqrt{-g}g^{\mu\nu}\partial_\nu\phi)", []),
        (r"\Box=\frac{1}{\sqrt{-g}}\partial_\mu(\sqrt{-g}g^{\mu\nu}\partial_\nu)", []),
        (r"\Box\phi:=P^aP_a\phi", []),
        (r"\Box\equiv g^{ab}\nabla_a\nabla_b", []),
        (r"\Box\phi=\nabla_\mu\nabla^\mu\phi", []),
        (r"\Box\phi=-\partial_t^2\phi+\nabla^2\phi", []),
    ],
)
def test_a_lookalike_is_not_the_law(tex, laws):
    found = link(paper(f"So $${tex}$$", "hep-th"), VOCABULARY).formula_links
    assert [one.link.label for one in found if one.role == "law"] == laws
