"""A tensor under other indices is one symbol."""

from tests.papers import latex, write

PARTS = (
    ("We have", r"w=g_{\mu\nu}p^\mu p^\nu+g_{00}"),
    r"where $g_{\mu\nu}$ is the metric.",
    ("Also", r"z=g^{\alpha\beta}p_\alpha p_\beta+m_\mu+m_\nu"),
)


def test_the_spellings_of_a_tensor_share_its_name_and_its_corrections(kb, tmp_path):
    kb.ingest(write(tmp_path / "space.tex", latex(*PARTS)))

    def found():
        return {one.symbol: one for one in kb.paper("space").identifiers}

    before = found()
    lower, upper = r"g_{\mu\nu}", r"g^{\alpha\beta}"
    assert before[lower].tensor == before[upper].tensor == lower
    assert before["g_{00}"].tensor is before[r"m_{\mu}"].tensor is None
    kb.link("space", "mass", symbol=upper)
    linked = {symbol: one.name for symbol, one in found().items() if one.link and one.link.score == 1}
    assert linked == {lower: "metric", upper: "metric"}
    kb.undo()
    assert found() == before
