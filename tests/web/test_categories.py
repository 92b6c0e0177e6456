"""The explanation on an article's page, and the category page."""

import re

from playwright.sync_api import expect

from tests.classify.corpora import BLACK_HOLES, write_papers, write_records
from tests.papers import write


def test_the_api_explains_an_article_and_describes_a_category(client, kb, tmp_path):
    kb.ingest([write_papers(tmp_path / "papers", 6), write(tmp_path / "blank.md", "zzxqj")], jobs=1)
    found = client.get("/api/explanation", params={"article": "2101.00000", "label": "gr-qc", "top": 3}).json()
    assert (found["label"], len(found["reasons"])) == ("gr-qc", 3)
    assert [other["code"] for other in client.get("/api/categories/math").json()["counterparts"]] == ["60"]
    assert client.get("/articles/blank").status_code == 200
    for path in ("/api/explanation?article=blank", "/api/categories/hep-ex", "/categories/hep-ex"):
        assert client.get(path).status_code == 404


def test_a_reader_goes_from_a_prediction_to_its_category(page, local_kb, tmp_path):
    local_kb.ingest([write_papers(tmp_path / "papers", 9), write(tmp_path / "ringing.md", BLACK_HOLES)], jobs=1)
    page.goto("/articles/ringing")
    expect(page.locator("#subject h3")).to_have_text(re.compile(r"Why gr-qc\? predicted, \d+%"))
    expect(page.locator("#subject li", has_text="Q589")).to_contain_text(re.compile(r"black hole.*\+\d\.\d\d", re.S))
    page.locator("#text .tag.predicted").click()
    expect(page.locator("h1")).to_have_text("gr-qc")
    expect(page.locator(".hits > li")).to_have_count(4)
    expect(page.locator("#telling")).to_contain_text("black hole")
    page.get_by_role("link", name="MSC 83").click()
    expect(page.locator("#counterparts")).to_contain_text("arXiv gr-qc")


def test_a_category_counts_its_narrower_classes_and_has_a_name(client, kb, tmp_path, monkeypatch):
    def add(number, categories, msc=""):
        record = {"id": f"2101.0000{number}", "categories": categories, "msc": msc}
        kb.ingest(
            [write_records(tmp_path / f"{number}.jsonl", [record]), write(tmp_path / f"{record['id']}.md", str(number))]
        )

    def counterparts():
        return [other.code for other in kb.category("math.AP").counterparts]

    add(1, "math")
    add(2, "math.AP math.PR", "35Q55")
    assert counterparts() == []
    monkeypatch.setattr("mathkb.kb.categories._SMALL_STORE", 0)
    monkeypatch.setattr("mathkb.kb.categories._SHARE_THAT_MUST_CHANGE", 100)
    add(3, "math.AP", "35Qxx")
    assert counterparts() == ["35"]
    counts = {found["code"]: found["articles"] for found in client.get("/api/categories").json()}
    assert counts == {"math": 3, "math.AP": 2, "math.PR": 1, "35Q55": 1, "35Qxx": 2}
    assert counts == {code: len(kb.articles(category=code)) for code in counts}
    assert len(client.get("/api/categories/35Q").json()["articles"]) == 2
    assert "Partial differential equations" in client.get("/categories/35Q").text
    assert "math.AP (2) Analysis of PDEs" in client.get("/").text
    kb.remove("2101.00003")
    assert counterparts() == []
