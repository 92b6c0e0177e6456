"""Backup files as users bring them: damaged, edited, unzipped or piped."""

import gzip
import json
import stat
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb import KnowledgeBase
from mathkb.errors import InputError
from mathkb.kb.backups.backup_file import open_backup
from tests.commands import mathkb
from tests.papers import snapshot

SAVED = Path(__file__).parent.parent / "fixtures" / "backup-2.jsonl.gz"
WHOLE = SAVED.read_bytes()
HEADER, CONCEPTS, GAS, SPRING, END = range(5)
ANALYSIS = (SPRING, "entry", "analysis")
STEP = {"premise": "E1", "result": "E99", "score": 1.0, "evidence": ""}


def edited(path, place, value):
    lines = found = [json.loads(line) for line in gzip.decompress(WHOLE).splitlines()]
    for key in place[:-1]:
        found = found[key]
    found[place[-1]] = value
    path.write_bytes(gzip.compress("".join(f"{json.dumps(line)}\n" for line in lines).encode()))
    return path


@pytest.mark.parametrize(
    ("place", "value", "cause"),
    [
        ((*ANALYSIS, "derivations"), [STEP], "E99 is named, but there is no such equation"),
        ((SPRING, "entry", "earlier"), {"llm": [STEP]}, "E99 is named"),
        ((*ANALYSIS, "identifiers", 0, "equations"), ["E99"], "E99 is named"),
        ((*ANALYSIS, "article", "equations", 1, "anchor"), "E1", "E1 comes twice"),
        ((*ANALYSIS, "article", "equations", 1, "sentence"), 999, "outside the text"),
        ((*ANALYSIS, "article", "version"), 2**63, "too large"),
        ((SPRING, "entry", "fingerprints"), [], "differ in number"),
        ((SPRING, "id"), "gas", "gas comes twice"),
        ((*ANALYSIS, "article", "id"), "other", "the text is that of other"),
        ((GAS, "assertions", 0, "article"), "spring", "belongs to spring"),
        ((GAS, "assertions", 0, "edges"), [["E1", "E99"]], "E99 is named"),
        ((CONCEPTS, "nodes", 0, "label"), "Article", "is no concept"),
        ((CONCEPTS, "nodes", 0, "properties", "aliases"), {"a": 1}, "wrong name or type"),
        ((CONCEPTS, "edges", 0, "type"), "LIKES", "no LIKES leads"),
        ((END, "articles"), 2, "lacks lines"),
        ((HEADER, "format"), 0, "no mathkb backup"),
    ],
)
def test_a_well_formed_file_that_does_not_add_up_changes_nothing(embedded_db, tmp_path, place, value, cause):
    with KnowledgeBase(embedded_db) as kb:
        with pytest.raises(InputError, match=cause):
            kb.restore(edited(tmp_path / "edited.gz", place, value), overwrite=True)
        assert snapshot(kb) == []


@given(st.integers(10, len(WHOLE) - 1), st.integers(0, 255))
def test_any_cut_or_changed_byte_is_noticed(tmp_path, place, change):
    """The first ten bytes are gzip's own header."""
    damaged = WHOLE[:place] + (bytes([WHOLE[place] ^ change]) + WHOLE[place + 1 :] if change else b"")
    (tmp_path / "damaged").write_bytes(damaged)
    try:
        with open_backup(tmp_path / "damaged") as saved, open_backup(SAVED) as whole:
            assert list(saved.lines()) == list(whole.lines())  # the change was to padding
    except InputError as error:
        assert "nothing was restored" in str(error) or "later mathkb" in str(error)


def test_a_failed_restore_makes_no_store(tmp_path):
    (tmp_path / "short.gz").write_bytes(WHOLE[:-30])
    for name in ("short.gz", "absent.gz"):
        [line] = mathkb("restore", tmp_path / name, "--db", tmp_path / "store", code=1).stderr.splitlines()
        assert name in line and not (tmp_path / "store").exists()


def test_a_backup_is_private_and_may_be_unzipped_or_piped(embedded_db, tmp_path):
    text = gzip.decompress(WHOLE).replace(b"\n", b"\r\n") + b"\r\n"
    command = [sys.executable, "-m", "mathkb", "restore", "/dev/stdin", "--db", embedded_db]
    assert subprocess.run(command, input=text, capture_output=True).stdout == b"Restored 1 article and 6 assertions.\n"
    with KnowledgeBase(embedded_db) as kb:
        kb.backup(tmp_path / "again.gz")
    assert stat.S_IMODE((tmp_path / "again.gz").stat().st_mode) == 0o600
    assert [path.name for path in tmp_path.iterdir()] == ["again.gz"]


def test_stored_concepts_are_overwritten_only_if_asked(embedded_db, tmp_path):
    renamed = edited(tmp_path / "edited.gz", (CONCEPTS, "nodes", 0, "properties", "label"), "renamed")
    with KnowledgeBase(embedded_db) as kb:
        kb.restore(SAVED)
        before = snapshot(kb)
        kb.restore(renamed)
        assert snapshot(kb) == before
        kb.restore(renamed, overwrite=True)
        assert kb.query("MATCH (c:Concept {label: 'renamed'}) RETURN count(c) AS n").rows == [{"n": 1}]
