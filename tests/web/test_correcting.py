"""Reviewing and correcting in Chromium, when things go wrong too."""

import json
import re

from playwright.sync_api import expect

from mathkb.demo import PAPERS
from tests.papers import FORMULAS, believed, write
from tests.web.browsing import button, downloaded, follow, forgive_failed_requests


def test_a_failed_verdict_stays_with_its_card(page, local_kb, chain):
    first, second, third = local_kb.review(limit=3)
    page.goto("/review")
    expect(page.locator(".review-item.current")).to_be_focused()
    page.route("**/api/corrections/*", lambda route: route.abort(), times=1)
    page.keyboard.type("ara")
    expect(page.locator(".judged")).to_have_count(2)
    expect(page.locator(".review-item").first.locator(".problem")).to_contain_text("Not saved")
    assert [made.kind in ("rejected", "unlinked") for made in local_kb.corrections()] == [True, False]
    assert [item for item in local_kb.review(limit=100) if item in (first, second, third)] == [first]
    forgive_failed_requests(page)

    page.keyboard.type("ao")
    page.wait_for_url(re.compile("/articles/"))
    assert len(local_kb.corrections()) == 3
    page.go_back()
    asked = page.locator(".review-item:not(.judged) .answers")
    expect(asked).to_have_count(len(local_kb.review(limit=15)))


def test_an_open_queue_outlives_an_edit_and_replaces_a_concept_at_once(page, kb, spring):
    page.goto("/review")
    kb.ingest(write(spring, formulas=["E=h\\nu", *FORMULAS]))
    page.locator(".review-item", has_text="Does (3) follow from (2)?").get_by_text("Accept").click()
    expect(page.locator(".judged .verdict")).to_contain_text("accepted (3) → (4)")
    page.locator(".review-item", has_text="Does (2) state").first.get_by_text("Choose another").click()
    expect(page.get_by_role("combobox")).to_be_focused()
    page.keyboard.type("Q170282\n")
    expect(page.locator(".judged")).to_have_count(2)
    assert len(kb.corrections()) == 2
    linked = [found.qid for found in kb.equations("spring", 3)[0].concepts]
    assert "Q170282" in linked and "Q2397319" not in linked
    page.goto("/corrections")
    expect(page.locator(".hits li", has_text="accepted (3) → (4)").locator("a.preview math")).to_have_count(2)


def test_every_symbol_card_takes_a_verdict(page, local_kb):
    local_kb.ingest(PAPERS / "spring.tex")
    queue = local_kb.review(limit=1000)
    at = next(at for at, item in enumerate(queue) if item.symbol == "\\omega_0")
    page.goto(f"/review?skip={at}")
    page.keyboard.type("a")
    expect(page.locator(".judged .verdict")).to_contain_text("linked \\omega_0 to", use_inner_text=True)


def test_corrections_show_in_every_view_and_are_undone_from_any(page, kb, spring):
    page.goto("/articles/spring?eq=2")
    page.get_by_label("Premise to add").select_option(index=3)
    button(page, "Add edge").click()
    expect(page.locator("#toast")).to_contain_text(re.compile(r"accepted \(4\) → \(2\); .*would close a cycle"))

    page.goto("/articles/spring?eq=6&source=brute-force")
    button(page, "Reject (5) → (6)").click()
    expect(page.locator("#premises .badge")).to_have_text("rejected")
    expect(page.locator("#drawings .edge.rejected")).to_have_count(1)
    expect(page.locator("#drawings .edge.accepted")).to_have_count(1)
    page.locator("#toolbar summary").click()
    [labels] = json.loads(downloaded(page, page.locator("#toolbar").get_by_text("Training labels")))
    assert [(one, results) for one, results in labels["Adjacency List"].items() if any(results)] == [
        ("S1.E4", ["S1.E2"])
    ]
    button(page, "Undo: (5) → (6)").click()
    expect(page.locator("#drawings .edge.rejected")).to_have_count(0)

    page.goto("/articles/spring?eq=2&source=user")
    button(page, "Undo: (4) → (2)").click()
    expect(page.locator("#toast")).to_have_text("Undone: accepted (4) → (2)")
    assert set(believed(kb).values()) == {"predicted"}


def test_a_paper_is_removed_and_its_last_correction_undone(page, kb, spring):
    kb.accept("spring", 1, 3)
    page.goto("/articles/spring")
    page.get_by_text("Remove", exact=True).click()
    follow(button(page, "Remove this paper"))
    expect(page.locator("h1")).to_have_text("Your library is empty")
    expect(page.locator("#toast")).to_have_text("Removed spring.")
    page.goto("/corrections?article=spring")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".empty")).to_contain_text("No corrections")
    expect(page.locator("#toast")).to_have_text(re.compile(r"^Undone: [^.]*$"))
    assert (len(kb), kb.corrections()) == (0, [])
