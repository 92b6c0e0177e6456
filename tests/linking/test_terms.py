import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.linking import link
from mathkb.linking.terms import term_id
from tests.linking.test_identifiers import VOCABULARY, paper


def links(markdown, category=None):
    return link(paper(markdown, category), VOCABULARY)


def stated(markdown):
    return [use.id for use in links(markdown).terms if use.role == "states"]


@pytest.mark.parametrize(
    "text",
    [
        "The pentagon equation reads $$FF=FFF$$",
        "They obey the usual pentagon equations, $$FF=FFF$$",
        "So $$FF=FFF$$ which is known as the pentagon equation.",
    ],
)
def test_an_equation_that_the_prose_names_states_a_term(text):
    assert stated(text) == ["pentagon-equation"]


@pytest.mark.parametrize(
    "text",
    [
        "We obtain the following equation $$q=w$$",
        "This gives the claimed bound $$q<w$$",
        "By the pentagon equation, $$q=w$$",
        "The solution of the pentagon equation is $$q=w$$",
        "The wave equation reads $$q=w$$",
    ],
)
def test_other_equations_state_none(text):
    assert stated(text) == []


def test_a_term_has_one_id_in_all_its_spellings():
    assert {term_id(name) for name in ("$F$-symbols", "F symbol", r"$\mathrm{F}$–Symbol")} == {"f-symbol"}


def test_a_recurring_notion_is_a_term_and_its_symbol_denotes_it():
    text = "Let $C$ be a unitary wobble category. " + "Each wobble category has a plekton in the left panel. " * 5
    found = links(text)
    assert {use.id for use in found.terms if use.role == "mentions"} == {"wobble-category", "plekton"}
    assert [(found.identifiers[use.identifier].symbol, use.id) for use in found.terms if use.role == "denotes"] == [
        ("C", "wobble-category")
    ]


def test_statements_link_to_what_they_are_define_and_use():
    found = links(
        "**Definition 1.** A graph is called *wobbly* if it has no leaf.\n\n"
        "**Definition 2.** A *Banach space* is a complete normed space.\n\n"
        "**Theorem 3** (Hahn–Banach)**.** Functionals extend.\n\n"
        "*Proof.* Apply Zorn's lemma and the Frobnitz inequality. ∎\n\n"
        "**Theorem 4** (Cauchy)**.** Something else holds.",
        "math.FA",
    )
    assert [(one.role, one.link.label) for one in found.statement_links] == [
        ("defines", "Banach space"),
        ("theorem", "Hahn–Banach theorem"),
        ("uses", "Zorn's lemma"),
    ]
    assert {(use.role, use.id) for use in found.terms if use.anchor} == {
        ("defines", "wobbly-graph"),
        ("mentions", "frobnitz-inequality"),
    }


def test_a_definition_that_reuses_an_everyday_word_does_not_define_its_item():
    article = paper("**Definition 1.** The *length* of a partition is the number of its parts.", "math.CO")
    assert [statement.terms for statement in article.statements] == [("length",)]
    assert link(article, VOCABULARY).statement_links == ()


PIECES = ["the", "pentagon", "equation", "is", "called", "so-called", "a", "(", ")", ",", ".", "$x$", "$$x=y$$", "¶"]
PIECES += ["\n\n**Definition 1.**", "\n\n**Theorem 2** (", "\n\n*Proof.*", "*big*", "Smith's", "lemma", "-", "of"]


@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_every_term_has_an_owner_that_exists(pieces):
    article = paper("So " + " ".join(pieces))
    found = link(article, VOCABULARY)
    anchors = {None, *(one.anchor for one in (*article.equations, *article.statements))}
    assert all(use.id and use.anchor in anchors and 0 < use.score <= 1 for use in found.terms)
    assert all(found.identifiers[use.identifier].name for use in found.terms if use.identifier is not None)
