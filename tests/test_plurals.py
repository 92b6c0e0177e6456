import pytest

from mathkb.support.plurals import singular


@pytest.mark.parametrize(
    "pair",
    ["waves wave", "masses mass", "momenta momentum", "submatrices submatrix", "energies energy", "Fluxes Flux"],
)
def test_a_plural_becomes_its_singular(pair):
    plural, expected = pair.split()
    assert singular(plural) == singular(expected) == expected


@pytest.mark.parametrize("word", ["basis", "radius", "gas", "dynamics", "series", "Higgs", "Green's", "delta"])
def test_other_words_stay(word):
    assert singular(word) == word
