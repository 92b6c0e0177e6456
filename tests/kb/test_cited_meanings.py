"""A symbol takes its meaning from the cited equation that its own is taken from."""

import json

import pytest

from tests.commands import mathkb
from tests.kb.test_citations import paper
from tests.papers import write
from tests.web.serving import serving

FLOW = r"W=\frac{Y\sqrt{Q+1}}{4\pi Z^3}"
SOURCE = paper("Flows", ("The flow is", FLOW), "where $Y$ is the viscosity, $Q$ is the pressure and $Z$ is the radius.")


def ingest(kb, folder, formula=FLOW, step=1):
    citing = paper(
        "Pipes", (r"By Eq.~(1) of \cite{k1}, we have", formula), "Here $Z$ is the depth.", entries=["arXiv:0801.0001"]
    )
    for name, text in [("0801.0001", SOURCE), ("pipes", citing)][::step]:
        kb.ingest(write(folder / f"{name}.tex", text))


def meanings(kb):
    return {one.symbol: (one.name, one.link and one.link.label) for one in kb.paper("pipes").identifiers}


@pytest.mark.parametrize("step", [1, -1])
def test_an_unnamed_symbol_has_the_cited_meaning_while_that_paper_is_stored(kb, tmp_path, step):
    ingest(kb, tmp_path, step=step)
    assert meanings(kb)["Q"] == ("pressure", "pressure")
    assert meanings(kb)["Z"][0] == "depth"
    evidence = next(one.evidence for one in kb.paper("pipes").identifiers if one.symbol == "Q")
    assert evidence.startswith("from the cited paper, as $Q$ in 0801.0001 (1): ")
    kb.remove("0801.0001")
    assert meanings(kb)["Q"][0] != "pressure"


def test_a_symbol_is_known_by_its_place_in_the_same_formula(kb, tmp_path):
    ingest(kb, tmp_path, r"W=\frac{Q\sqrt{U+1}}{4\pi Z^3}")
    assert (meanings(kb)["Q"][0], meanings(kb)["U"][0]) == ("viscosity", "pressure")


def test_corrections_of_either_paper_hold(kb, tmp_path):
    ingest(kb, tmp_path)
    kb.link("0801.0001", "mass", symbol="Q")
    assert meanings(kb)["Q"][1] == "mass"
    kb.unlink("pipes", "mass", symbol="Q")
    assert meanings(kb)["Q"][1] != "mass"
    kb.undo()
    assert meanings(kb)["Q"][1] == "mass"
    kb.link("pipes", "energy", symbol="Q")
    assert meanings(kb)["Q"] == ("energy", "energy")


def test_the_command_and_the_api_show_it(kb, db, tmp_path):
    ingest(kb, tmp_path)
    assert "pressure" in mathkb("show", "pipes", "1", "--db", db).stdout
    with serving(kb) as client:
        assert "in 0801.0001 (1)" in json.dumps(client.get("/api/equation?article=pipes&equation=1").json())
