"""Each flow, in Chromium. The `page` fixture fails a test on any console error."""

import json
import re

from playwright.sync_api import expect

from mathkb.demo import GOLD, PAPERS
from tests.papers import believed, gold, latexml, write
from tests.web.browsing import PHONE, button, downloaded, follow, marked


def test_an_empty_library_is_filled_by_upload_and_from_arxiv(arxiv, page, tmp_path):
    page.goto("/")
    expect(page.locator("h1")).to_have_text("Your library is empty")
    page.get_by_label("Upload papers").set_input_files(
        [write(tmp_path / "mine.html"), write(tmp_path / "a.pdf", "%PDF-1")]
    )
    expect(page.locator("#jobs progress").first).to_be_visible()
    page.get_by_label("Or fetch it from arXiv").fill("https://arxiv.org/abs/1401.2122")
    page.keyboard.press("Enter")
    expect(page.locator(".hits h2")).to_have_text(["Fetched", "A spring"])
    expect(page.locator("#jobs .problem")).to_contain_text("PDF")
    page.locator("#jobs").get_by_role("link", name="mine").click()
    expect(page.locator("h1")).to_have_text("A spring")


def test_the_library_is_searched_filtered_and_paged(page, local_kb, tmp_path):
    for number in range(16):
        write(tmp_path / f"2101.{number:05}.html", title=f"Waves {number}", formulas=["c=a+b"], intro="Hello.")
    record = {"id": "2101.00003", "title": "Waves 3", "categories": "math.AP"}
    write(tmp_path / "records.jsonl", json.dumps(record))
    write(tmp_path / "spring.html")
    local_kb.ingest(sorted(tmp_path.iterdir()), jobs=1)
    titles = page.locator(".hits h2")
    page.goto("/")
    follow(page.get_by_role("link", name="Next"))
    expect(titles).to_have_text(["Waves 15", "A spring"])
    page.get_by_label("Category", exact=True).select_option("math.AP")
    expect(titles).to_have_text(["Waves 3"])
    for mode, text in [("Words", "springs"), ("Concept", "mass"), ("Formula", "G = -c y")]:
        page.goto("/")
        page.get_by_role("radio", name=mode).check()
        page.get_by_role("searchbox").fill(text)
        page.keyboard.press("Enter")
        expect(page).to_have_url(re.compile(f"by={mode.lower()}"))
        expect(page.locator(".hits > li").first).to_contain_text("A spring")
    page.locator(".hits .preview").first.click()
    expect(page.locator(".equation.chosen")).to_have_attribute("data-eq", "S1.E1")


def test_reading_a_paper(page, local_kb):
    local_kb.ingest(PAPERS / "spring.html")
    local_kb.import_edges(GOLD, "demo")
    page.goto("/articles/spring")
    expect(page.locator(".node.key")).to_contain_text("(7)")
    page.locator('.node[data-eq="S1.E4"]').click()
    expect(page.locator("#inspector h2")).to_have_text("Equation (4)")
    for part in (".node", ".equation"):
        assert marked(page, f"{part}.ancestor") == ["S1.E1", "S1.E2", "S1.E3"]
        assert marked(page, f"{part}.descendant") == ["S2.E6", "S2.E7", "S3.E10"]
    expect(page.locator("#premises")).to_contain_text("Inserting (1) and (2) into (3)")
    stiffness = page.locator("#symbols li", has=page.locator('[href="https://www.wikidata.org/wiki/Q338261"]'))
    expect(stiffness).to_contain_text("is the spring constant")

    page.keyboard.press("k")
    expect(page.locator("#inspector h2")).to_have_text("Equation (3)")
    page.go_back()
    expect(page.locator("#inspector h2")).to_have_text("Equation (4)")
    page.locator("#inspector summary").click()
    assert downloaded(page, page.locator("#inspector").get_by_text("RDF Turtle")).count("wasDerivedFrom") == 3

    follow(page.get_by_role("link", name="Only what I need"))
    expect(page.locator(".cut")).to_contain_text("4 of 11 equations")
    assert marked(page, ".equation") == marked(page, ".node") == ["S1.E1", "S1.E2", "S1.E3", "S1.E4"]
    expect(page.locator("#text")).not_to_contain_text("kinetic energy")
    follow(page.get_by_role("link", name="Show the whole paper"))
    expect(page.locator(".equation")).to_have_count(11)

    page.locator(".symbol.known").filter(has_text=re.compile("^k$")).first.press("Enter")
    expect(page.locator("#popover")).to_contain_text("spring constant")
    page.reload()
    page.locator("#popover").get_by_role("link", name="spring constant").click()
    expect(page.locator("h1")).to_have_text("spring constant")


def test_predicted_against_gold(page, local_kb, chain):
    local_kb.import_edges([gold("spring", [(1, 3), (2, 3)], labelled=4)])
    page.goto("/articles/spring")
    page.get_by_label("Whose edges to show").select_option(label="Predicted against gold: gold")
    expect(page.locator("#legend")).to_contain_text(re.compile(r"1 agreed.*1 missed.*1 extra.*2 not labelled", re.S))
    edges = [page.locator(f"#drawings .edge.{verdict}") for verdict in ("agreed", "missed", "extra")]
    assert [edge.locator("text").text_content() for edge in edges] == ["✓", "−", "+"]
    assert len({edge.evaluate("edge => getComputedStyle(edge).strokeDasharray") for edge in edges}) == 3


def test_correcting_and_undoing(page, local_kb, chain):
    page.goto("/articles/spring?eq=3")
    button(page, "Reject (2) → (3)").click()
    expect(page.locator("#drawings .edge")).to_have_count(3)
    page.locator("#toast").get_by_text("Undo").click()
    expect(page.locator("#drawings .edge")).to_have_count(4)
    button(page, "Accept (3) → (4)").click()
    expect(page.locator("#results .badge")).to_have_text("accepted")
    page.get_by_label("Premise to add").select_option(label="(1) F=-kx")
    button(page, "Add edge").click()
    expect(page.locator('.node.ancestor[data-eq="S1.E1"]')).to_be_visible()
    assert believed(local_kb).items() >= {(1, 3): "accepted", (3, 4): "accepted", (2, 3): "predicted"}.items()

    button(page, "Choose a concept for m").click()
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("mass")
    page.keyboard.type("temperature\n")
    expect(page.locator('#symbols [href="/concepts/Q11466"]')).to_be_visible()
    button(page, "Remove the concept of m").click()
    expect(page.locator('#symbols [href="/concepts/Q11466"]')).to_have_count(0)

    page.goto("/corrections")
    expect(page.locator(".hits li")).to_have_count(4)
    button(page, "Undo: accepted (1) → (3)").click()
    expect(page.locator(".hits li")).to_have_count(3)
    assert (1, 3) not in believed(local_kb)


def test_the_review_queue_is_worked_from_the_keyboard(page, local_kb, chain):
    first, second, third = local_kb.review(limit=3)
    page.goto("/review")
    expect(page.locator(".review-item.current")).to_be_focused()
    page.keyboard.type("ajr")
    expect(page.locator(".judged")).to_have_count(2)
    assert [local_kb.review(limit=1), len(local_kb.corrections())] == [[second], 2]
    page.keyboard.type("u")
    expect(page.locator(".judged")).to_have_count(1)
    assert local_kb.review(limit=2) == [second, third]
    assert first not in local_kb.review(limit=100)
    page.locator(".review-item:not(.judged):has([data-key=c])").first.focus()
    page.keyboard.type("c")
    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("Q11466\n")
    expect(page.locator(".judged", has_text="Q11466")).to_have_count(1)


def test_concepts(page, chain):
    page.goto("/concepts")
    page.get_by_role("radio", name="Laws").click()
    expect(page).to_have_url(re.compile("kind=law"))
    page.locator('[href="/concepts/Q2397319"]').click()
    expect(page.locator(".defining math")).to_be_visible()
    expect(page.locator("#equations .preview")).to_contain_text(["(2)"])
    page.get_by_text("Export").click()
    assert "spring/S1.E6" in downloaded(page, page.get_by_text("RDF Turtle"))
    page.locator("#results .preview").last.click()
    expect(page.locator("#inspector h2")).to_contain_text("(6)")


def test_the_console(page, chain):
    page.goto("/query")
    follow(page.get_by_role("link", name="symbols-of-equation"))
    expect(page.locator(".result")).to_be_visible()
    page.get_by_label("Cypher").fill("MATCH (e:Equation {article: $article}) RETURN e.latex ORDER BY e.position")
    page.get_by_label("Cypher").press("Control+Enter")
    expect(page.locator(".result math")).to_have_count(6)
    assert '"F=ma"' in downloaded(page, page.get_by_text("Download CSV"))
    assert '"F=ma"' in downloaded(page, page.get_by_text("Download RDF"))
    page.get_by_label("Cypher").fill("CREATE (:Article)")
    button(page, "Run").click()
    expect(page.get_by_role("alert")).to_contain_text("read")


def test_odd_ids_work_and_markup_stays_text(page, local_kb):
    markup = "&lt;img src=x onerror=alert(1)&gt;&quot;'"
    text = latexml([rf"a=\text{{{markup}}}", "b=a", "c=b"], markup, f"Let $a$ be the mass {markup}.")
    local_kb.ingest_bytes("é 1 ?50%25 & 'x'.html", text.replace("S1.E3", "E 3#é'&quot;").encode())
    local_kb.ingest_bytes("hep-th_9901001.html", latexml().encode())
    assert [listing.id for listing in local_kb.articles()] == ["hep-th/9901001", "é 1 ?50%25 & 'x'"]
    for index, listing in enumerate(local_kb.articles()):
        page.goto("/")
        follow(page.locator(".hits h2 a").nth(index))
        page.locator(".equation").nth(2).click()
        expect(page.locator("#inspector h2")).to_contain_text("(3)")
        page.reload()
        button(page, "Accept (2) → (3)").click()
        expect(page.locator("#premises .badge")).to_have_text("accepted")
        assert len(local_kb.corrections(listing.id)) == 1
    expect(page.locator("h1")).to_have_text("<img src=x onerror=alert(1)>\"'")
    for path in (page.url, "/?q=img", "/review", "/concepts/Q11423", "/query?cypher=MATCH (n) RETURN n"):
        page.goto(path)
        expect(page.locator("main img")).to_have_count(0)


def test_a_long_paper_stays_usable(page, local_kb, tmp_path):
    formulas = [f"x_{{{number}}}=2x_{{{number - 1}}}+1" for number in range(1, 321)]
    local_kb.ingest(write(tmp_path / "long.html", formulas=formulas), extractor="brute-force")
    page.goto("/articles/long?eq=290")
    page.keyboard.press("j")
    for part in (".node", ".equation"):
        expect(page.locator(f'{part}.chosen[data-eq="S1.E291"]')).to_be_in_viewport()
    expect(page.locator(".node.descendant")).to_have_count(29)
    follow(button(page, "Nearby"))
    expect(page.locator(".equation.chosen")).to_be_in_viewport()
    page.keyboard.press("j")
    expect(page.locator(".node > text")).to_have_text([f"({number})" for number in range(290, 295)])


def test_every_page_fits_a_phone_in_the_dark(page, chain):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    paths = ["/", "/concepts", "/concepts/Q11423", "/review", "/corrections", "/query?name=ancestors", "/docs"]
    paths += ["/map", "/formulas", "/terms"]
    for path in [*paths, "/articles/spring?eq=4"]:
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], path
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(21, 23, 27)"
    expect(page.locator(".node.chosen")).to_be_hidden()
    button(page, "Graph").click()
    page.reload()
    expect(page.locator(".node.chosen")).to_be_in_viewport()
