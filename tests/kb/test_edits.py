"""Nothing that a user said or chose is lost or misplaced when a paper is edited, renamed or removed."""

import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from mathkb.errors import NotFoundError, StoreError
from mathkb.ingest import read, sources_from_bytes
from mathkb.kb.writing.matching import match, traces, with_keys
from tests.commands import mathkb
from tests.papers import believed, cypher, gold, latex, snapshot, write

FORCE = ("A weight on a spring is pulled back, where $k$ is the spring constant, by", "F=-kx")
NEWTON = ("Its acceleration follows from the second law, where $m$ is the mass,", "F=ma")
MOTION = ("Putting (1) into (2) gives", "ma=-kx")
ENERGY = ("The spring holds the energy", r"U=\frac{1}{2}kx^2")
PERIOD = ("One swing then takes the time", r"T=2\pi\sqrt{m/k}")
SPRING = [FORCE, NEWTON, MOTION, ENERGY, PERIOD]
HEAT = [("Heat runs downhill at the rate", r"q=-\lambda T_x"), ("None is lost, so that", "cT_t=-q_x")]


@pytest.fixture
def edit(kb, tmp_path):
    """Ingests `p.tex` with these parts, and gives the outcome."""

    def ingest(*parts, name="p.tex", title="A spring", **options):
        outcomes = []
        kb.ingest(write(tmp_path / name, latex(*parts, title=title)), progress=outcomes.append, **options)
        return outcomes[-1]

    return ingest


def accepted(kb, article="p"):
    return {pair for pair, kind in believed(kb, article).items() if kind == "accepted"}


def test_a_verdict_stays_with_the_original_when_its_formula_is_restated(kb, edit):
    edit(*SPRING)
    kb.accept("p", 4, 5)
    edit(("We shall show that", PERIOD[1]), *SPRING)
    assert accepted(kb) == {(5, 6)}
    assert [made.description for made in kb.corrections()] == ["accepted (5) → (6)"]


def test_a_verdict_and_a_link_do_not_pass_to_another_formula_of_the_same_shape(kb, edit):
    edit(*SPRING)
    kb.accept("p", 4, 5)
    kb.link("p", "potential energy", equation=4)
    outcome = edit(*SPRING[:3], ("The weight has the kinetic energy", r"K=\frac{1}{2}mv^2"), PERIOD)
    assert not accepted(kb) and all(found.link.score < 1 for found in kb.paper("p").formula_links)
    assert ["is kept" in warning for warning in outcome.warnings[:2]] == [True, True]
    edit(*SPRING)
    assert accepted(kb) == {(4, 5)}


def media(first):
    leads = ("In the upper layer", "In the lower one", "So the speed is", "And the wavelength")
    formulas = ("n_A=c/v_A", "n_B=c/v_B", "v_A=c/n_A", r"\lambda_B=v_B/f")
    return [
        (lead, f.replace("A", str(first)).replace("B", str(first + 1))) for lead, f in zip(leads, formulas, strict=True)
    ]


def rows(*formulas):
    return "The momenta are \\begin{gather}" + r"\\".join(formulas) + "\\end{gather}"


ONE, TWO, SQUARE = ("First", r"y=\frac{ab}{c}"), ("Second", r"y=\frac{a}{bc}"), ("Last", "z=y^2")
AGAIN = ("As we saw before", ONE[1])


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        pytest.param(media(1), media(0), {(1, 3)}, id="every index falls by one"),
        pytest.param([ONE, TWO, SQUARE], [TWO, ONE, SQUARE], {(2, 3)}, id="two that differ in braces change places"),
        pytest.param([ONE, AGAIN, SQUARE], [AGAIN, SQUARE], set(), id="the judged one of two equals is deleted"),
        pytest.param([ONE, AGAIN, SQUARE], [ONE, SQUARE], {(1, 2)}, id="the other of two equals is deleted"),
        pytest.param([ONE, ONE, SQUARE], [ONE, SQUARE], set(), id="nothing tells which was deleted"),
        pytest.param([ONE, TWO, SQUARE], [(ONE[0], TWO[1]), (TWO[0], ONE[1]), SQUARE], set(), id="prose contradicts"),
        pytest.param([ONE, TWO, SQUARE], [("Now", ONE[1]), TWO, ("Last", "z=y^3")], {(1, 3)}, id="small edits"),
        pytest.param(
            [("The potential energy of the system is", r"E_p=\frac{1}{2}m\omega^2x^2"), TWO, SQUARE],
            [("The kinetic energy of the system is", r"E_k=\frac{1}{2}mv^2"), TWO, SQUARE],
            set(),
            id="another quantity in much the same words",
        ),
        pytest.param(
            [rows("p_x=m u_x", "p_y=m u_y"), SQUARE, TWO],
            [rows("p_y=m u_y+c"), SQUARE, TWO],
            set(),
            id="the judged row is deleted and the next one edited",
        ),
    ],
)
def test_a_verdict_follows_content_and_surroundings_or_is_set_aside(kb, edit, before, after, expected):
    edit(*before)
    kb.accept("p", 1, 3)
    outcome = edit(*after)
    assert accepted(kb) == expected
    assert any("is kept" in warning for warning in outcome.warnings) == (not expected)


@pytest.mark.parametrize(
    ("text", "fits"),
    [
        ("Every continuous real function on a compact set is bounded.", True),
        ("Every entire function on a compact surface is constant.", False),
    ],
)
def test_a_verdict_follows_an_edited_theorem_but_not_another_in_its_place(kb, edit, text, fits):
    def paper(theorem):
        return rf"\newtheorem{{thm}}{{Theorem}}\begin{{thm}}A bound exists.\end{{thm}}\begin{{thm}}{theorem}\end{{thm}}"

    edit(paper("Every continuous function on a compact set is bounded."), *SPRING)
    kb.accept("p", "Theorem 1", "thm 2")
    edit(paper(text), *SPRING)
    assert [made.fits for made in kb.corrections()] == [fits]


def test_a_key_from_an_outdated_list_reaches_its_equation_or_is_refused(kb, edit):
    edit(*SPRING)
    item = next(item for item in kb.review(limit=1000) if item.kind == "edge" and item.results[0].number == "1")
    keys = [f"@{result.key}" for result in item.results]
    edit(HEAT[0], *SPRING)
    assert [result.latex for result in kb.accept("p", *keys).results] == [result.latex for result in item.results]
    edit(HEAT[0], *SPRING[1:])
    with pytest.raises(NotFoundError, match="has been edited"):
        kb.reject("p", *keys)


def test_a_chosen_extractor_stays_until_another_is_chosen(kb, edit):
    edit(*SPRING, extractor="token-similarity", options={"threshold": 0.2})
    chosen = believed(kb, "p")
    assert chosen and edit(*SPRING).status == "unchanged"
    assert edit(*SPRING, force=True).status == "replaced" and believed(kb, "p") == chosen
    edit(*SPRING, ("Hence", r"T^2=4\pi^2 m/k"))
    assert kb.paper("p").sources == ["token-similarity"] and any(6 in pair for pair in believed(kb, "p"))
    edit(*SPRING, extractor="default")
    assert kb.paper("p").sources == ["default", "token-similarity"]


def test_a_part_of_a_paper_does_not_replace_it(kb, edit, tmp_path):
    write(tmp_path / "whole" / "body.tex", "\n".join(f"{a}\\begin{{equation}}{b}\\end{{equation}}" for a, b in SPRING))
    edit(r"We study a weight that hangs from a spring. \input{body}", name="whole/2301.00001.tex")
    before = snapshot(kb)
    for outcome, cause in (
        (edit(r"We study a weight that hangs from a spring. \input{body}", name="alone/main.tex"), "body"),
        (edit(FORCE, name="excerpt/2301.00001.tex"), "excerpt"),
        (edit(*SPRING[:4], name="2301.00001v1-excerpt.tex"), "excerpt"),
        (edit(*HEAT, name="2301.00001v2-review.tex"), "another paper"),
        (edit(*HEAT, name="2301.00001-review.tex", title="What I think of it"), "another paper"),
    ):
        assert outcome.status == "failed" and cause in outcome.message and "--force" in outcome.message
    assert snapshot(kb) == before
    assert edit(FORCE, name="excerpt/2301.00001.tex", force=True).status == "replaced"


def test_a_review_that_came_first_gives_the_paper_its_id_back(kb, edit):
    edit(*HEAT, name="2301.00001-review.tex", title="What I think of it")
    kb.accept("2301.00001", 1, 2)
    edit(*SPRING, name="2301.00001.tex")
    assert [(found.id, found.equations) for found in kb.articles()] == [("2301.00001", 5), ("2301.00001-review", 2)]
    assert accepted(kb, "2301.00001-review") == {(1, 2)} and not accepted(kb, "2301.00001")


def test_a_paper_stays_one_article_when_it_is_renamed_moved_retitled_or_given_a_doi(kb, tmp_path):
    def saved_as(name, front="title: A spring"):
        for old in tmp_path.rglob("*.md"):
            old.unlink()
        body = "".join(f"{lead}\n$${formula} \\tag{{{at}}}$$\n" for at, (lead, formula) in enumerate(SPRING, 1))
        return kb.ingest(write(tmp_path / name, f"---\n{front}\n---\n{body}"))

    saved_as("p.md")
    kb.accept("p", 4, 5)
    assert saved_as("q.md").replaced == saved_as("moved/q.md").unchanged == ["p"]
    assert saved_as("moved/q.md", "title: Oscillations").replaced == ["p"]
    assert saved_as("elsewhere/q.md", "title: Swings").replaced == ["p"]
    assert saved_as("elsewhere/q.md", "title: Swings\ndoi: 10.1000/XY").replaced == ["10.1000/xy"]
    kb.backup(tmp_path / "saved.gz")
    assert saved_as("elsewhere/q.md", "title: Swings\ndoi: 10.1000/yx").replaced == ["10.1000/yx"]
    assert cypher(kb, "MATCH (a:Article) RETURN a.aliases AS names") == [{"names": ["10.1000/xy", "p", "q"]}]
    assert accepted(kb, "10.1000/yx") == {(4, 5)}
    assert {made.article for made in kb.corrections("p")} == {kb.paper("q").id} == {"10.1000/yx"}
    with pytest.raises(StoreError, match="another state"):
        kb.restore(tmp_path / "saved.gz")
    kb.restore(tmp_path / "saved.gz", overwrite=True)
    assert [found.id for found in kb.articles()] == ["10.1000/xy"]
    assert kb.run_named("ancestors", {"article": "p", "equation": "(5)"}).rows[0]["number"] in "1234"


def test_assertions_belong_to_the_paper_and_not_to_its_name(kb, edit, tmp_path):
    edit(*SPRING, name="x/main.tex")
    kb.ingest(write(tmp_path / "records.csv", "id,title,authors\nmain,Weights and springs,A. Writer\n"))
    kb.accept("main", 1, 2)
    kb.remove("main")
    edit(*HEAT, name="y/main.tex", title="Heat")
    assert (kb.paper("main").article.title, kb.paper("main").article.authors, accepted(kb, "main")) == (
        "Heat",
        (),
        set(),
    )
    back = edit(*SPRING, name="x/main.tex").article
    assert (kb.paper(back).article.title, accepted(kb, back)) == ("Weights and springs", {(1, 2)})


def test_a_record_is_for_the_paper_that_came_with_it(kb, edit, tmp_path):
    edit(*HEAT, name="y/main.tex", title="Heat")
    records = write(tmp_path / "records.csv", "id,title\nmain,Weights and springs\n")
    for _ in range(2):
        kb.ingest([write(tmp_path / "x" / "main.tex", latex(*SPRING)), records])
        assert [found.title for found in kb.articles()] == ["Heat", "Weights and springs"]


def test_two_sheets_from_one_template_are_two_papers(edit):
    sheets = [[(lead, f"f(x)={n}x^2+{n + at}") for at, (lead, _) in enumerate(SPRING)] for n in (3, 5)]
    assert [edit(*sheet, name=f"hw{at}.tex", title="Homework").status for at, sheet in enumerate(sheets)] == [
        "added"
    ] * 2


def test_an_edit_wins_over_an_unchanged_copy_and_the_two_do_not_take_turns(kb, tmp_path):
    paths = [write(tmp_path / name / "p.tex", latex(*SPRING)) for name in ("old", "work")]
    kb.ingest(paths)
    write(paths[1], latex(*SPRING, HEAT[0]))
    assert [kb.ingest(order).replaced for order in (paths, paths, paths[::-1])] == [["p"], [], []]
    assert kb.articles()[0].equations == 6


def test_a_record_is_in_hand_when_its_paper_is_linked_whichever_comes_first(kb, tmp_path):
    records = write(tmp_path / "records.csv", "id,categories\n2301.00001,physics.class-ph\n")
    paper = write(tmp_path / "2301.00001.tex", latex(*SPRING))
    graphs = []
    for order in ([records, paper], [paper, records]):
        kb.ingest(order)
        graphs.append(snapshot(kb, skip="Assertion"))
        assert kb.ingest(order).unchanged == ["2301.00001"]
        kb.remove("2301.00001", forget=True)
    assert graphs[0] == graphs[1]


def test_labels_whose_numbers_contradict_their_anchors_bring_a_warning(kb, db, spring, tmp_path):
    from mathkb.ingest.labels import write_labels

    labels = replace(gold("spring", [(1, 3)], labelled=3), numbers={"S1.E1": "(1)", "S1.E2": "8", "S1.E3": "9"})
    done = mathkb("import-edges", write(tmp_path / "gold.json", write_labels([labels])), "--db", db)
    assert "S1.E2, S1.E3" in done.stderr and "another version" in done.stderr


LEADS = [
    "We find",
    "It follows that",
    "Therefore",
    "Squaring gives",
    "In the limit",
    "By symmetry",
    "At rest",
    "Finally",
]
SHAPES = ["x_N=a_N+b", "y=Nx^2", r"E=\frac{N}{2}mv^2", r"\int_0^N f=g", "p_N V=nRT", "F=ma"]


def edited(parts, chance, numbers):
    """Each part is an equation's identity, its lead and its formula."""
    parts, at = list(parts), chance.randrange(len(parts))
    new = (next(numbers), chance.choice(LEADS), chance.choice(SHAPES).replace("N", str(chance.randrange(3))))
    match chance.choice(["insert", "copy", "delete", "move", "reword", "retype"]):
        case "insert":
            parts.insert(at, new)
        case "copy":
            parts.insert(chance.randrange(len(parts)), (new[0], f"Recall from step {'x' * new[0]} that", parts[at][2]))
        case "delete" if len(parts) > 3:
            del parts[at]
        case "move":
            parts.insert(chance.randrange(len(parts)), parts.pop(at))
        case "reword":
            parts[at] = (parts[at][0], f"{parts[at][1]} once more", parts[at][2])
        case "retype":
            parts[at] = (*parts[at][:2], f"{parts[at][2]}+c")
    return parts


def first_draft(chance):
    return [(at, lead, chance.choice(SHAPES).replace("N", str(at))) for at, lead in enumerate(LEADS[:6])]


def is_on_its_own(was, now, before, after):
    """Two equations with the same lead and formula can be told apart by nobody."""
    return was[0] == now[0] or (
        was[1:] == now[1:] and max(sum(p[1:] == was[1:] for p in ps) for ps in (before, after)) > 1
    )


@given(st.integers(0, 10**6))
@settings(max_examples=300)
def test_an_edit_matches_each_equation_to_itself_or_to_none(seed):
    def traces_of(parts):
        text = latex(*(part[1:] for part in parts))
        return traces(with_keys(read(next(sources_from_bytes("a.tex", text.encode())))))

    chance, numbers = random.Random(seed), iter(range(6, 99))
    before = first_draft(chance)
    for _ in range(chance.randrange(6)):
        before = edited(before, chance, numbers)
    after = edited(before, chance, numbers)
    old, new = traces_of(before), traces_of(after)
    found, were = match(old, new), {trace.key: part for trace, part in zip(old, before, strict=True)}
    pairs = [(were[found[trace.key]], part) for trace, part in zip(new, after, strict=True) if trace.key in found]
    assert all(is_on_its_own(*pair, before, after) for pair in pairs)
    assert len(pairs) >= len(before) - 2


@pytest.mark.parametrize("seed", range(2))
def test_after_random_edits_renames_and_corrections_each_is_on_its_equation_or_reported(kb, edit, tmp_path, seed):
    chance, numbers = random.Random(seed), iter(range(6, 99))
    parts, name, judged = first_draft(chance), "p.tex", {}
    edit(*(part[1:] for part in parts))
    for step in range(8):
        pair = chance.sample(range(len(parts)), 2)
        judged[kb.accept("p", *(at + 1 for at in pair)).id] = [parts[at][0] for at in pair]
        if chance.random() < 0.3:
            (tmp_path / name).unlink()
            name = f"draft{step}.tex"
        if chance.random() < 0.2:
            kb.remove("p")
        parts = edited(parts, chance, numbers)
        edit(*(part[1:] for part in parts), name=name)
        assert len(kb) == 1
        for made in kb.corrections("p"):
            found = [parts[result.position][0] for result in made.results]
            assert found == judged[made.id] if made.fits else any(made.description in w for w in kb.paper("p").warnings)
