"""The docs' commands, queries and examples work, in a folder that holds the files that they name."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import rdflib

from mathkb import KnowledgeBase
from mathkb.cli import COMMANDS, build_app
from mathkb.demo import PAPERS
from scripts import reference
from tests.classify.corpora import records, write_papers, write_records
from tests.commands import mathkb

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    *sorted((ROOT / "docs").glob("*.md")),
    ROOT / "labels" / "README.md",
]
RELEASED_EXAMPLES = sorted((ROOT / "tests" / "fixtures").glob("examples-*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


def pages_with(language):
    return [pytest.param(page, id=page.name) for page in (*PAGES, *RELEASED_EXAMPLES) if blocks(page, language)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Where the tutorial has been followed, line by line."""
    folder = tmp_path_factory.mktemp("docs")
    for suffix in ("tex", "html"):
        shutil.copy(PAPERS / f"spring.{suffix}", folder / f"paper.{suffix}")
    write_papers(folder / "papers")
    write_records(folder / "records.jsonl", records())
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
        run(["bash", "-e", "-c", "".join(blocks(ROOT / "docs" / "tutorial.md", "sh"))])
        patch.setenv("MATHKB_DB", "mathkb-demo")
        mathkb("ingest", "papers")
        mathkb("backup", "library.jsonl.gz")
        yield folder


def run(command):
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr


def test_the_tutorial_leaves_what_it_says(folder):
    assert len(rdflib.Graph().parse(folder / "ancestry.ttl")) > 100
    with KnowledgeBase() as kb:
        assert [correction.kind for correction in kb.corrections()] == ["rejected"]


@pytest.mark.parametrize("page", pages_with("cypher"))
def test_cypher_examples_give_rows(folder, page):
    with KnowledgeBase() as kb:
        assert [cypher for cypher in blocks(page, "cypher") if not kb.query(cypher).rows] == []


@pytest.mark.parametrize("page", pages_with("sparql"))
def test_sparql_examples_give_rows(folder, page):
    graph = rdflib.Graph().parse(folder / "mathkb-demo.ttl")
    assert [query for query in blocks(page, "sparql") if not graph.query(query)] == []


@pytest.mark.parametrize("page", pages_with("python"))
def test_python_examples_run(folder, page):
    run([sys.executable, "-c", "\n".join(blocks(page, "python"))])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_and_options_that_a_page_names_exist(page):
    text = page.read_text(encoding="utf-8").split("<!-- generated")[0].replace("\\\n", " ")
    lines = re.findall(r"`mathkb ([a-z][^`]*)`", text)
    lines += re.findall(r"^(?:\S+/bin/)?mathkb (.+)", "".join(re.findall(r"(?ms)^```.*?^```", text)), re.MULTILINE)
    for line in lines:
        words = shlex.split(line.split(" | ")[0].split("   ")[0], comments=True)
        command = build_app(list(COMMANDS))
        while hasattr(command, "commands") and words and words[0].islower() and words[0][0] != "-":
            assert words[0] in command.commands, line
            command = command.commands[words.pop(0)]
        known = {"--help", *(name for option in command.params for name in (*option.opts, *option.secondary_opts))}
        assert {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)} <= known, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    for target, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists(), target
        if fragment:
            headings = re.findall(r"^#+ (.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_generated_pages_are_fresh():
    stale = [path.name for path, text in reference.pages().items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "run `python scripts/reference.py`"
