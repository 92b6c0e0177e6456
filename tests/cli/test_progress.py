"""Long work says what it is doing, how much there is, and how long it will take."""

import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress

import pytest

from mathkb import KnowledgeBase
from mathkb.cli.progress import status
from mathkb.support import progress
from tests.commands import mathkb
from tests.papers import write


@pytest.fixture
def papers(tmp_path):
    for name in "abc":
        write(tmp_path / "papers" / f"{name}.html", title=f"Spring {name}", formulas=[f"{name}=1", f"x=2{name}"])
    return tmp_path / "papers"


@pytest.fixture
def reports(monkeypatch):
    heard = []
    monkeypatch.setattr(progress, "listeners", [lambda *said: heard.append(said)])
    return heard


@pytest.mark.parametrize(
    ("done", "total", "seconds", "line"),
    [
        (0, None, 0, "Reading"),
        (1200, None, 9, "Reading: 1,200"),
        (0, 40, 0, "Reading: 0 of 40"),
        (1, 40, 0, "Reading: 1 of 40"),
        (11, 41, 5, "Reading: 11 of 41, about 15 s left"),
        (11, 4000, 5, "Reading: 11 of 4,000, about 33 min left"),
        (11, 40_000, 5, "Reading: 11 of 40,000, about 5.6 h left"),
        (41, 40, 5, "Reading: 41 of 41"),
    ],
)
def test_the_status_line(done, total, seconds, line):
    assert status("Reading", done, total, seconds) == line


def test_a_catalogue_that_comes_after_its_papers_needs_no_second_analysis(kb, papers, tmp_path, reports):
    table = write(tmp_path / "meta.csv", "id,title,categories\na,Another title,hep-th\n")
    report = kb.ingest([papers, tmp_path / "absent.tex", table])
    assert (report.records, report.records_matched, len(report.failed)) == (1, 1, 1)
    assert kb.paper("a").article.title == "Another title"
    assert [said[1:] for said in reports if said[0] == "Ingesting papers"] == [(done, 4) for done in range(5)]
    assert not any(done for phase, done, _ in reports if phase == "Linking articles")


def test_backup_and_restore_count_their_articles(embedded_db, papers, tmp_path, reports):
    with KnowledgeBase(embedded_db) as kb:
        kb.ingest(papers)
        kb.backup(tmp_path / "all.jsonl.gz")
        kb.restore(tmp_path / "all.jsonl.gz")
    assert ("Backing up articles", 3, 3) in reports and ("Restoring articles", 2, 3) in reports


def test_redirected_output_gets_lines_unless_they_are_turned_off(papers, monkeypatch):
    assert mathkb("analyze", papers).stderr == ""
    monkeypatch.setenv("MATHKB_PROGRESS_SECONDS", "1e-9")
    run = mathkb("analyze", papers)
    assert re.search(r"^Analysing papers: 2 of 3, about \d+ \w+ left$", run.stderr, re.MULTILINE)
    assert len(run.stdout.splitlines()) == 3
    monkeypatch.setenv("MATHKB_PROGRESS_SECONDS", "often")
    assert "MATHKB_PROGRESS_SECONDS must be" in mathkb("analyze", papers, code=2).stderr


def test_a_terminal_gets_a_bar_that_is_gone_at_the_end(embedded_db, papers):
    ours, theirs = pty.openpty()
    script = "import mathkb.cli as cli; cli.progress._SECONDS_BEFORE_A_BAR = 0; cli.main()"
    command = [sys.executable, "-c", script, "ingest", papers, "--db", embedded_db]
    environment, shown = {**os.environ, "MATHKB_PROGRESS_SECONDS": ""}, b""
    termios.tcsetwinsize(theirs, (24, 100))
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=environment), suppress(OSError):
        os.close(theirs)
        while part := os.read(ours, 4096):
            shown += part
    os.close(ours)
    assert "| Ingesting papers: 0 of 3" in shown.decode()
    left = [line.rpartition("\r")[2].strip() for line in shown.decode().split("\r\n")]
    assert len(left) == 2 and left[0].startswith("3 papers in") and not left[1]
