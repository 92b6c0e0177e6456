import gzip

import pytest

from mathkb import KnowledgeBase
from mathkb.errors import InputError, StoreError
from tests.papers import FORMULAS, GAS, believed, gold, snapshot, write
from tests.servers import emptied


@pytest.fixture
def saved(kb, spring, tmp_path):
    kb.ingest(write(tmp_path / "2301.00001.html", **GAS))
    kb.accept("2301.00001", 1, 2)
    kb.remove("2301.00001")
    kb.import_edges([gold("spring", [(1, 3)])])
    kb.link("spring", "energy", symbol="A")
    contents = kb.backup(tmp_path / "saved.gz")
    assert (contents.articles, contents.assertions) == (1, 3)
    return tmp_path / "saved.gz"


def test_a_backup_moves_everything_to_either_server(kb, saved, embedded_server, neo4j_server, spring):
    before = snapshot(kb)
    for server in (embedded_server, neo4j_server):
        with KnowledgeBase(emptied(server)) as other:
            other.restore(saved)
            other.restore(saved)
            assert snapshot(other) == before
            assert other.ingest(spring, extractor="brute-force").unchanged == ["spring"]


def test_nothing_is_overwritten_unless_asked(kb, saved, spring):
    original = snapshot(kb)
    with pytest.raises(InputError, match="--overwrite"):
        kb.backup(saved)
    kb.accept("spring", 2, 6)
    kb.restore(saved)
    assert believed(kb)[2, 6] == "accepted"
    kb.ingest(write(spring, formulas=FORMULAS[:4]))
    edited = snapshot(kb)
    with pytest.raises(StoreError, match="--overwrite"):
        kb.restore(saved)
    assert snapshot(kb) == edited
    kb.restore(saved, overwrite=True)
    assert snapshot(kb) == original


def test_a_damaged_file_changes_nothing(db, kb, saved):
    whole = saved.read_bytes()
    lines = gzip.decompress(whole).splitlines(keepends=True)
    emptied(db)
    for damaged in (
        b"",
        b"not a backup",
        whole[:-20],
        whole[:200] + b"\xff\xff" + whole[202:],
        gzip.compress(b"".join(lines[:-1])),
        gzip.compress(b"".join(lines[:-2] + lines[-1:])),
        gzip.compress(b"".join(lines).replace(b'"format":2', b'"format":3', 1)),
    ):
        saved.write_bytes(damaged)
        with pytest.raises(InputError):
            kb.restore(saved)
        assert snapshot(kb) == []
