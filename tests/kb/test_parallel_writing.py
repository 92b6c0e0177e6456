"""Many workers' batches go into Neo4j side by side, and give what one writer gives."""

import pytest

from mathkb import KnowledgeBase
from mathkb.kb.writing import saving
from tests.kb.test_citations import PAPERS
from tests.papers import latex, snapshot, write
from tests.servers import emptied


@pytest.fixture
def finished(monkeypatch):
    """The articles that were begun before their turn, each in a batch of its own."""
    ids, finish = [], saving.finish

    def noting(transaction, begun):
        ids.extend(one.article.id for one in begun)
        return finish(transaction, begun)

    monkeypatch.setattr(saving, "NODES_PER_TRANSACTION", 1)
    monkeypatch.setattr(saving, "finish", noting)
    return ids


def test_citations_copies_edits_and_records_come_out_as_with_one_writer(neo4j_server, tmp_path, finished):
    first, second = list(PAPERS)[:2]
    earlier = write(tmp_path / "earlier" / f"{second}v1.tex", PAPERS[second].replace("Rods cool", "Rods warm"))
    paths = [write(tmp_path / f"{name}v2.tex", text) for name, text in PAPERS.items()]
    paths.insert(1, write(tmp_path / "copy.tex", PAPERS[first]))
    for folder in "xy":  # two papers that want one name
        text = latex((f"The {folder} law says", f"{folder}=2"), title=f"On {folder}")
        paths.append(write(tmp_path / folder / "notes.tex", text))
    paths.append(write(tmp_path / "meta.csv", f"id,title,categories\n{first},Heat,math.AP\n"))
    runs = []
    for jobs in (1, 4):
        with KnowledgeBase(emptied(neo4j_server)) as kb:
            kb.ingest(earlier, jobs=1)
            report = kb.ingest(paths, jobs=jobs)
            graph = [row for row in snapshot(kb) if '"Assertion"' not in row]  # these hold their time
            runs.append((report, graph, kb.articles("heat"), kb.paper(first).article.title))
        assert bool(finished) == (jobs > 1)
    assert runs[0] == runs[1]
    assert runs[1][0].replaced == [second] and runs[1][0].kept and any("CITES" in row for row in runs[1][1])
    assert first in finished and second not in finished and "copy" not in finished
