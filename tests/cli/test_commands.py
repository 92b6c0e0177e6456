import inspect
import json
import re
import shlex
from pathlib import Path

import pytest
import rdflib

from mathkb.cli import COMMANDS, build_app
from mathkb.demo import PAPERS
from tests.commands import mathkb, rows
from tests.papers import latexml, write
from tests.servers import free_port


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The folder in which `mathkb demo` ran, and what it printed."""
    folder = tmp_path_factory.mktemp("demo")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        patch.setenv("MATHKB_DB", "not-for-the-demo")
        printed = mathkb("demo").stdout
        patch.setenv("MATHKB_DB", "mathkb-demo")
        yield folder, printed
        assert mathkb("stop").stdout == "Stopped.\n"


def test_the_demo_follows_a_pdf_into_another_paper_and_its_advice_works(demo):
    folder, printed = demo
    assert sorted(path.name for path in folder.iterdir()) == ["mathkb-demo", "mathkb-demo.ttl"]
    assert "├── areas Lemma 1  Under a central force" in printed and "└── areas (2)  F = \\frac{GMm}{r^2}" in printed
    assert re.findall(r"(?m)^  (\S+) .*\((Q\d+)", printed) == [
        ("T", "Q37640"),
        ("a", "Q171594"),
        ("G", "Q18373"),
        ("M", "Q11423"),
        ("\\pi", "Q167"),
    ]
    assert printed.count("is the mass of the star") == 2  # in the theorem, and once for all that it explains
    assert len(rdflib.Graph().parse(folder / "mathkb-demo.ttl")) > 1000
    advice = [shlex.split(line)[1:] for line in printed.splitlines() if line.startswith("  mathkb ")]
    for command in advice:
        if command[0] not in ("serve", "ingest"):
            assert "(1)" in (shown := mathkb(*command).stdout) or "spring" in shown or "string" in shown


def test_the_readme_shows_what_the_demo_prints(demo):
    [shown] = re.findall(r"(?s)```text\n(.*?)```", (Path(__file__).parents[2] / "README.md").read_text("utf-8"))
    unscored = [re.sub(r"[\s│]|0\.\d\d", "", text) for text in (demo[1], *shown.split("…"))]
    assert [part for part in unscored if part not in unscored[0]] == []


def test_a_statement_shows_its_symbols(demo):
    assert "a    semi-major axis (Q171594)" in mathkb("show", "kepler", "thm 1").stdout


def test_a_path_across_papers_names_the_paper_of_each_step(demo):
    steps = mathkb("path", "kepler", "areas#1", "Theorem 1").stdout.splitlines()[::2]
    assert [step.partition("  ")[0] for step in steps] == ["areas (1)", "areas Lemma 1", "kepler Theorem 1"]


def test_a_tree_gives_each_formula_once(demo):
    tree = mathkb("ancestors", "string", "11").stdout
    assert (tree.count("── (7)"), tree.count("(7)  y(x,t)"), "These are" in tree) == (2, 1, False)


def test_a_large_tree_ends_with_the_names_of_its_results(tmp_path, embedded_db):
    steps = (f"From ({at - 1}) we get\n\n$$x_{{{at}}}=x_{{{at - 1}}}+1 \\tag{{{at}}}$$\n\n" for at in range(1, 13))
    mathkb("ingest", write(tmp_path / "chain.md", "# A chain\n\n" + "".join(steps)), "--db", embedded_db)
    *_, total, names = mathkb("descendants", "chain", "1", "--db", embedded_db).stdout.splitlines()
    assert total.startswith("These are 11 results in 1 article")
    assert names == "  chain  " + ", ".join(f"({at})" for at in range(2, 13))


def test_an_equation_with_no_twin_shows_its_near_variants(demo):
    assert "light  (4)" in mathkb("formulas", "string", "6").stdout
    assert rows("formulas", "string", "6") == []


def test_rows_have_the_documented_keys(demo):
    assert {"id": "spring", "title": "A damped spring", "equations": 11}.items() <= rows("articles")[4].items()
    nearest = {"article": "spring", "anchor": "S1.E1", "number": "1", "latex": "F_{s}=-kx", "depth": 1}
    assert nearest.items() <= rows("ancestors", "spring", "(4)")[0].items()
    assert rows("descendants", "spring", "1", "--depth", "1")[0]["number"] == "4"
    assert [row["number"] for row in rows("path", "spring", "1", "7")] == list("1467")
    assert ("k", "Q338261") in [(one["symbol"], one["qid"]) for one in rows("show", "spring", "1")[0]["identifiers"]]
    assert rows("concept", "Hooke's law")[0]["role"] == "law"
    assert rows("search", "damped")[0]["article"] == "spring"
    assert "Q170282" in [row["qid"] for row in rows("concepts", "spring")]


def test_query_takes_parameters_as_users_type_them(demo, tmp_path):
    cypher = "MATCH (e:Equation {article: $a, number: $n}) RETURN e.anchor AS anchor, $x AS x LIMIT $most"
    given = ["--param", "a=spring", "--param", "n=7", "--param", "most=1", "--param", "x:=[1]"]
    assert rows("query", cypher, *given) == [{"anchor": "S2.E7", "x": [1]}]
    (tmp_path / "q.cypher").write_text(f"{cypher};\r\n", encoding="utf-16")
    assert rows("query", "--file", tmp_path / "q.cypher", *given) == [{"anchor": "S2.E7", "x": [1]}]
    assert len(rows("query", "--name", "ancestors", "--param", "article=spring", "--param", "equation=4")) == 3
    assert mathkb("queries", "ancestors").stdout.startswith(':param article => "spring";\n')
    assert mathkb("query", "RETURN '\x1b[2Jx' AS text").stdout == "text\n[2Jx\n"


def test_corrections_from_the_terminal(demo):
    mathkb("reject", "spring", "1", "4")
    assert rows("link", "spring", "energy", "--symbol", "b")[0]["kind"] == "linked"
    assert "1" not in [row["number"] for row in rows("ancestors", "spring", "4")]
    assert [row["kind"] for row in rows("corrections")] == ["rejected", "linked"]
    assert rows("link", "spring", "--symbol", "b")[0]["qid"] == "Q11379"
    mathkb("undo")
    mathkb("undo")
    assert rows("corrections") == []
    assert "score" in mathkb("review").stdout


def test_shared_options_may_come_before_the_command(demo):
    assert json.loads(mathkb("--json", "--db", "mathkb-demo", "articles").stdout) == rows("articles")
    assert "absent" in mathkb("--db=absent", "show", "--", "spring", code=1).stderr


def test_the_list_of_commands_cuts_no_summary():
    assert "..." not in mathkb("--help").stdout.partition("Commands:")[2]


def test_every_command_takes_the_parameters_that_it_declares():
    app = build_app(list(COMMANDS))
    for group in app.commands.values():
        for command in getattr(group, "commands", {"": group}).values():
            assert [one.name for one in command.params] == list(inspect.signature(command.callback).parameters)


def test_a_list_that_is_cut_short_says_so(demo):
    assert "mentioned in  spring, …" in mathkb("concept", "Newton's second law", "--limit", "1").stdout


def test_an_empty_answer_says_why(demo):
    assert "Ohm's law (Q41591)" in mathkb("depends-on", "ohm's law").stderr
    assert "did you mean Equation" in mathkb("query", "MATCH (e:Equations) RETURN count(e)").stderr
    assert {row["kind"] for row in rows("concepts", "--kind", "law")} == {"law"}


@pytest.mark.parametrize(
    ("command", "code", "words"),
    [
        (["show", "sprig"], 1, "did you mean spring"),
        (["ancestors", "spring", "99"], 1, "mathkb show spring"),
        (["concept", "Q999999993"], 1, "mathkb concepts"),
        (["query", "MATCH (n RETURN n"], 1, ""),
        (["query", "CREATE (n:Article)"], 1, "read"),
        (["query", "--name", "ancestors"], 2, "--param article=spring"),
        (["query", "RETURN 1", "--csv", "--json"], 2, "give one"),
        (["import-edges", "absent.json"], 1, "absent.json"),
        (["export", "--format", "pdf"], 2, "turtle"),
        (["export", "-o", "no/such/folder.ttl"], 1, "no/such/folder.ttl"),
        (["ingest", "absent.html"], 1, "no such file"),
        (["ingest", ".", "--extractor", "brute"], 2, "brute-force"),
        (["articles", "--db", "absent"], 1, "mathkb ingest"),
        (["articles", "--db", "bolt://127.0.0.1:PORT"], 1, "127.0.0.1"),
    ],
)
def test_a_mistake_gets_one_line(demo, command, code, words):
    failed = mathkb(*(word.replace("PORT", str(free_port())) for word in command), code=code)
    [line] = failed.stderr.splitlines()
    assert line.startswith("error: ") and words in line


def test_analyze_prints_a_line_a_paper_and_outlives_a_bad_file(tmp_path):
    done = mathkb("analyze", write(tmp_path / "empty.html", ""), PAPERS / "spring.html", "-", input=latexml(), code=1)
    spring, piped = map(json.loads, done.stdout.splitlines())
    assert "empty.html" in done.stderr and piped["title"] == "A spring"
    assert spring.keys() >= {"id", "title", "key_equation", "equations", "edges", "identifiers", "mentions", "warnings"}
    assert {"qid": "Q170282", "role": "law"}.items() <= spring["equations"][0]["concepts"][0].items()
    assert ("S1.E1", "S1.E4") in [(edge["from"], edge["to"]) for edge in spring["edges"]]


@pytest.mark.parametrize("place", ["papers/records.csv", "records.csv"])
def test_analyze_gives_every_paper_its_metadata_wherever_that_is_named(tmp_path, place):
    ids = [f"2301.{number:05}" for number in range(1, 121)]
    for article in ids:
        write(tmp_path / "papers" / f"{article}.md", "# A spring\n\n$$F=-kx$$\n")
    write(tmp_path / place, "id,categories\n" + "".join(f"{article},hep-th\n" for article in ids))
    lines = mathkb("analyze", "papers", *([place] if "/" not in place else []), cwd=tmp_path).stdout.splitlines()
    assert [json.loads(line)["categories"][0]["code"] for line in lines] == ["hep-th"] * len(ids)
