"""Floors on research papers that no model was trained on, and whose labels and errors were never read."""

import json
import subprocess
import sys

from tests.shared import shared

STUDIED = {"2303.07974", "2303.10023", "2303.10562", "2303.11522"}


def test_symbols_of_unseen_papers_get_their_names_and_items(tmp_path):
    folder = shared("linking/papers")
    lines = (folder / "labels.jsonl").read_text(encoding="utf-8").splitlines()
    labels = tmp_path / "labels.jsonl"
    labels.write_text("\n".join(line for line in lines if json.loads(line)["paper"] not in STUDIED), encoding="utf-8")
    command = [sys.executable, folder / "score.py", labels, sys.executable, "-m", "mathkb", "analyze", "--jobs", "1"]
    scores = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["overall"]
    floors = {"name_recall": 0.64, "name_precision": 0.78, "qid_recall": 0.5, "qid_precision": 0.75}
    assert {name: scores[name] for name, floor in floors.items() if scores[name] < floor} == {}
