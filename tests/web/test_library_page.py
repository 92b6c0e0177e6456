"""The library, the console and signing in, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

from mathkb.web.messages import for_browser
from tests.papers import latex, write
from tests.web.browsing import button, follow, forgive_failed_requests
from tests.web.serving import serving


def test_uploads_say_what_became_of_them(page, kb, tmp_path):
    kb.ingest(write(tmp_path / "2101.00001.html"))
    page.goto("/")
    page.get_by_role("searchbox").fill("half a thou")
    files, jobs = page.get_by_label("Upload papers"), page.locator("#jobs")
    main = write(tmp_path / "waves.tex", latex(r"\input{théorie}\input{gone}", title="Waves"))
    page.route("**/api/jobs/*", lambda route: route.abort(), times=2)
    files.set_input_files(
        [main, write(tmp_path / "théorie.tex", r"\section{A} So \begin{equation}c=f\lambda\end{equation}")]
    )
    expect(jobs).to_contain_text("waves added: 1 equation")
    expect(jobs.locator(".warnings")).to_contain_text("gone")
    expect(page.locator(".hits h2")).to_have_text(["A spring", "Waves"])
    expect(page.get_by_role("searchbox")).to_have_value("half a thou")
    forgive_failed_requests(page)

    records = [{"id": id, "title": "Renamed", "categories": "math.AP"} for id in ("2101.00001", "2101.00002")]
    files.set_input_files(write(tmp_path / "records.jsonl", "\n".join(map(json.dumps, records))))
    expect(jobs).to_contain_text("1 of 2 metadata records matched a paper. Updated the details of 2101.00001")
    page.get_by_role("radio", name="Formula").check()
    expect(page.get_by_label("Category", exact=True)).to_be_enabled()

    files.set_input_files(write(tmp_path / "empty.tex", ""))
    expect(jobs.locator(".problem")).to_contain_text("empty")
    page.reload()
    expect(jobs.locator("li")).to_contain_text(["empty.tex"])
    with page.expect_response("**/api/jobs/*"):
        button(page, "Dismiss empty.tex").click()
    assert "empty.tex" not in page.request.get("/api/jobs").text()


def test_a_law_is_shown_in_the_equations_of_its_cases(page, local_kb, chain):
    narrower = local_kb.concept("Q2397319").broader[0]
    page.goto(f"/concepts/{narrower.qid}")
    row = page.locator("#equations .preview", has_text="(2)").first
    expect(row).to_contain_text(re.compile(r"a case or part, Newton's second law.*\d+%", re.S))


def test_the_console_explains_no_rows_and_a_refused_download(page, chain, monkeypatch):
    def run(**parameters):
        page.get_by_label("Parameters").fill(json.dumps({"article": "spring", **parameters}))
        with page.expect_navigation():
            button(page, "Run").click()

    page.goto("/query?name=ancestors")
    for spelling in (4, "(4)"):
        run(equation=spelling)
        expect(page.locator(".result tbody tr")).to_have_count(2)
    monkeypatch.setattr("mathkb.web.api.exporting.MOST_ROWS", 1)
    page.get_by_text("Download CSV").click()
    expect(page.locator("#toast")).to_contain_text("more than 1 rows")
    forgive_failed_requests(page)
    run(equation="eq:none")
    expect(page.get_by_role("alert")).to_have_text("spring has no equation eq:none")
    page.get_by_label("Cypher").fill("MATCH (e:Equation {article: $article, number: $number}) RETURN e")
    run(number=4)
    expect(page.get_by_role("alert")).to_contain_text('try "4"')
    page.get_by_label("Cypher").fill("MATCH (set:Equation) SET set.x=1 RETURN set.x")
    run()
    expect(page.get_by_role("alert")).to_contain_text("read-only")


def test_signing_in_keeps_the_address(browser, local_kb, chain):
    with serving(local_kb, token="sesame") as client, browser.new_context(base_url=str(client.base_url)) as context:
        page = context.new_page()
        page.goto("/articles/spring?eq=4")
        page.get_by_label("Token").fill("barley")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("that token is wrong")
        expect(page).to_have_url("/articles/spring?eq=4")
        page.get_by_label("Token").fill("sesame")
        page.keyboard.press("Enter")
        expect(page.locator("#inspector h2")).to_contain_text("(4)")
        expect(page).to_have_url("/articles/spring?eq=4")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("given up after 5 seconds; allow more with --timeout", "given up after 5 seconds"),
        ("it is a file; put that right, or change --db", "it is a file; put that right"),
        (
            "a was not replaced; pass --force to replace it all the same",
            "a was not replaced; remove the stored paper first",
        ),
        ("there is no article 'a --b'; `mathkb articles` lists them", "there is no article 'a --b'"),
        ("bad pattern; write (a)--(b) or a--b", "bad pattern; write (a)--(b) or a--b"),
    ],
)
def test_messages_advise_no_flags(message, shown):
    assert for_browser(message) == shown


def test_a_term_has_a_page_and_is_given_its_item(page, local_kb, tmp_path):
    local_kb.ingest(
        write(tmp_path / "a.tex", latex(("The zigzag equation reads", "uv=vu+w"), ("From (1) we get", "w=uv-vu")))
    )
    page.goto("/terms")
    expect(page.locator(".index li", has_text="zigzag equation")).to_contain_text("in 1 paper")
    page.goto("/articles/a?eq=1")
    follow(page.locator("#concepts").get_by_role("link", name="zigzag equation"))
    expect(page.locator("#equations .preview")).to_contain_text(["states it"])
    expect(page.locator("#results .preview")).to_contain_text(["(2)"])
    button(page, "Give it an item…").click()
    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("Q170282\n")
    follow(page.locator('#item [href="/concepts/Q170282"]'))
    expect(page.locator("#equations .preview")).to_contain_text(["zigzag equation"])
    page.go_back()
    button(page, "Remove").click()
    expect(page.locator("#toast")).to_contain_text("no item")
    assert [term.qid for term in local_kb.terms() if term.name == "zigzag equation"] == [None]
