"""A stage whose results change must state a new version, or stored papers would never be analysed again.

After a deliberate change, raise the number in `mathkb/pipeline/versions.py` and run this file with Python.
"""

import json
from pathlib import Path

import msgspec
import pytest

from mathkb import analyze
from mathkb.demo import PAPERS
from mathkb.kb.writing.entries import with_formula_keys
from mathkb.model.entry import Entry
from mathkb.pipeline import versions
from mathkb.support.digest import digest

RECORDED = Path(__file__).with_name("stage-results.json")
TESTS = Path(__file__).parents[1]
OTHERS = ["pipeline/groups.md", "pdf/papers/oscillators.tex", "pdf/papers/pdftex.pdf"]
SAMPLES = [*sorted(PAPERS.iterdir()), *(TESTS / name for name in OTHERS)]


def hashed(value):
    """Scores count to one place, as processors differ in the last ones."""
    text = json.dumps(msgspec.to_builtins(value))
    return digest(json.dumps(json.loads(text, parse_float=lambda number: round(float(number), 1)), sort_keys=True))


def results():
    found = {"READING": [], "EXTRACTION": [], "LINKING": []}
    for analysis in map(analyze, SAMPLES):
        article, entry = analysis.article, with_formula_keys(Entry(analysis))
        found["READING"].append(msgspec.structs.replace(article, source="", checksum="", categories=()))
        found["EXTRACTION"].append([analysis.derivations, analysis.dependencies, analysis.key_equation])
        links = [analysis.identifiers, analysis.formula_links, analysis.statement_links, analysis.mentions]
        joins = [analysis.terms, analysis.taken_from, entry.fingerprints, entry.formula_keys]
        found["LINKING"].append([*links, *joins, article.categories])
    return {stage: {"version": getattr(versions, stage), "results": hashed(value)} for stage, value in found.items()}


def test_results_are_those_recorded_for_each_stages_version():
    now, recorded = results(), json.loads(RECORDED.read_text())
    # A change in an earlier stage shows in the later ones too, so the first that differs is the one to name.
    if stage := next((stage for stage in now if now[stage] != recorded[stage]), None):
        pytest.fail(f"{stage} differs from its record; raise its version, then run `python {__file__}`")


if __name__ == "__main__":
    now, recorded = results(), json.loads(RECORDED.read_text())
    for stage in now:
        if now[stage]["version"] != recorded[stage]["version"]:
            break
        if now[stage]["results"] != recorded[stage]["results"]:
            raise SystemExit(f"{stage} gives other results under the same version; raise it first")
    RECORDED.write_text(json.dumps(now, indent=1) + "\n")
