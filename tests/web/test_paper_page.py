"""A paper's page in Chromium: statements, citations, the place in the text, and the keyboard."""

import re
from pathlib import Path

import pytest
from lxml import html
from playwright.sync_api import expect

from tests.papers import gold, write
from tests.web.browsing import PHONE, button, follow, marked
from tests.web.serving import finished

FILLER = "\n\n".join(f"This is remark number {number} on the weather, which is mild." for number in range(40))
HEAD = (
    r"\documentclass{article}\newtheorem{lemma}{Lemma}\newtheorem{theorem}{Theorem}\title{%s}\begin{document}\maketitle"
)
FORMULA = r"K(x,y)=\frac{\sqrt{\alpha\xi xy}}{1-\xi}\cdot\frac{P(x)Q(y)-Q(x)P(y)}{x^2-y^2}"
BASE = rf"""{HEAD % "Kernels of strict partitions"}
\begin{{theorem}} Every kernel is bounded. \end{{theorem}}
The kernel is \begin{{equation}}{FORMULA}\end{{equation}}
\end{{document}}"""
SEQUEL = rf"""{HEAD % "Bounds for traces"}
\section{{Tools}} Let $R$ be the radius, and let $\phi$ be the angle. We study $R(\phi)$ for $n\in\mathbb{{N}}$.
\begin{{lemma}}\label{{a}} Every trace is finite. \end{{lemma}}
\begin{{proof}} By \cite[Theorem 1]{{base}}, we have \[ t\le R \] which is enough. \end{{proof}}
\begin{{lemma}} Ducks can swim. \end{{lemma}}
As in \cite{{other}}, the kernel is \begin{{equation}}{FORMULA}\end{{equation}}
\begin{{theorem}}[Main bound] Every sum of traces is finite. \end{{theorem}}
\begin{{proof}} Apply Lemma \ref{{a}} to each summand. \end{{proof}}
\begin{{thebibliography}}{{9}}
\bibitem{{base}} A. Writer, \emph{{Kernels of strict partitions}}, arXiv:2101.00001.
\bibitem{{other}} B. Author, \emph{{On ducks}}, arXiv:2001.00009.
\end{{thebibliography}}\end{{document}}"""


@pytest.fixture
def long_paper(local_kb, tmp_path):
    wide = "+".join(f"w_{{{number}}}" for number in range(60))
    parts = (
        rf"\section{{Part {at}}} {FILLER} Let $m$ be the mass. From (\ref{{e{max(at - 1, 1)}}}) we get"
        rf"\begin{{equation}}\label{{e{at}}} x_{at}=m+{wide if at == 2 else 1}\end{{equation}} where $m$ is large."
        for at in range(1, 9)
    )
    text = HEAD % "Long" + "\n".join(parts) + r"\end{document}"
    local_kb.ingest(write(tmp_path / "long.tex", text), extractor="brute-force")


def test_a_theorem_is_followed_through_its_proof_into_another_paper(page, kb, tmp_path):
    kb.ingest([write(tmp_path / "2101.00001.tex", BASE), write(tmp_path / "2201.00002.tex", SEQUEL)], jobs=1)
    paper = kb.paper("2201.00002")
    lemma, theorem = (paper.result(name).anchor for name in ("Lemma 1", "Theorem 1"))
    page.goto("/articles/2201.00002")
    page.locator("section.proof").get_by_role("link", name="Lemma 1", exact=True).click()
    expect(page.locator("#inspector h2")).to_have_text("Lemma 1")
    assert marked(page, ".statement.descendant") == marked(page, ".node.descendant") == [theorem]
    expect(page.locator("#premises")).to_contain_text("display 1 in proof of Lemma 1")

    page.locator(f'.node[data-eq="{theorem}"]').click()
    expect(page.locator("#inspector .titled")).to_contain_text("Main bound")
    button(page, "Go to its proof").click()
    expect(page.locator("section.proof.chosen .lead")).to_be_focused()
    follow(page.get_by_role("link", name="Only what I need"))
    assert marked(page, ".statement") == sorted([lemma, theorem])
    expect(page.locator("#text")).to_contain_text("which is enough")
    expect(page.locator("#text")).not_to_contain_text("Ducks")
    follow(button(page, "Statements"))
    assert sorted(page.locator(".node > text").all_text_contents()) == ["2101.00001 Theorem 1", "Lemma 1", "Theorem 1"]
    follow(page.locator(".node.elsewhere"))
    expect(page.locator(".statement.chosen")).to_contain_text("Every kernel is bounded")
    follow(page.locator("#results a.elsewhere").first)
    page.get_by_role("button", name="Accept 2101.00001 Theorem 1").click()
    expect(page.get_by_role("button", name="Undo: 2101.00001 Theorem 1")).to_be_visible()

    page.goto("/articles/2201.00002?eq=1")
    button(page, "Accept [2] → (1)").click()
    expect(page.locator("#premises .reference .badge")).to_have_text("accepted")
    expect(button(page, "Undo: [2] → (1)")).to_be_visible()
    expect(page.locator("#twins")).to_contain_text("2101.00001 (1)")
    assert "2101.00001?eq=" in page.request.get(page.locator("#variants").get_attribute("href")).text()
    page.locator("cite", has_text="[2]").first.click()
    expect(page.locator("#popover")).to_contain_text("On ducks")
    expect(page.locator("#popover").get_by_text("Add to the library")).to_have_attribute(
        "href", "/?arxiv=2001.00009#add"
    )
    page.locator("cite", has_text="Theorem 1").press("Enter")
    follow(page.locator("#popover").get_by_role("link", name="Kernels of strict partitions, Theorem 1"))
    expect(page.locator("#inspector h2")).to_have_text("Theorem 1")

    page.goto("/map")
    expect(page.locator(".edge.builds")).to_have_attribute("data-from", "2101.00001")
    follow(page.locator('.node[data-eq="2101.00001"]'))
    expect(page.locator("#built-on-by")).to_contain_text(re.compile("Bounds for traces.*from Theorem 1", re.S))
    page.goto("/formulas")
    expect(page.locator(".hits h3")).to_contain_text(["Kernels of strict partitions", "Bounds for traces"])

    for shown in (paper, kb.ancestors(paper.id, "Theorem 1")):
        assert "Every trace is finite" in html.fromstring(shown._repr_html_()).text_content()


def test_an_inline_formula_explains_all_its_symbols(page, local_kb, tmp_path):
    local_kb.ingest(write(tmp_path / "sequel.tex", SEQUEL))
    page.set_viewport_size(PHONE)
    page.goto("/articles/sequel")
    page.locator(".symbol").nth(2).click()
    expect(page.locator("#popover")).to_contain_text(re.compile("radius.*angle", re.S))
    page.locator(".symbol").nth(3).press("Enter")
    expect(page.locator("#popover .meaning").first).to_contain_text("Of type natural number")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_the_place_in_a_paper_is_kept(page, long_paper):
    def heading(number):
        return page.locator("#text h2", has_text=f"Part {number}")

    page.goto("/articles/long?eq=2")
    expect(page.locator(".equation.chosen")).to_be_in_viewport()
    page.get_by_text("Contents").click()
    page.get_by_role("link", name="Part 6").click()
    page.wait_for_timeout(300)  # nothing must take the page back to the equation
    expect(heading(6)).to_be_in_viewport()
    heading(7).evaluate("heading => heading.scrollIntoView()")
    page.reload()
    expect(heading(7)).to_be_in_viewport()
    page.goto("/concepts/Q11423")
    page.go_back()
    expect(heading(7)).to_be_in_viewport()

    page.goto("/articles/long?only=4&eq=3")
    page.keyboard.press("Escape")
    expect(page.locator("#inspector h2")).to_have_text("About this paper")
    page.reload()
    expect(page.locator(".cut")).to_contain_text("behind (4)")
    expect(page.locator(".chosen")).to_have_count(0)


def test_the_keyboard_reaches_every_formula(page, long_paper):
    page.goto("/articles/long?eq=1")
    page.keyboard.press("j")
    expect(page.locator(".equation.chosen .number")).to_be_focused()
    wide = page.locator(".equation.chosen .formula")
    expect(wide).to_have_attribute("tabindex", "0")
    page.keyboard.press("ArrowRight")
    assert wide.evaluate("formula => formula.scrollLeft") > 0
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#popover")).to_contain_text("mass")
    expect(page.locator(".equation.chosen")).to_be_in_viewport()


def test_the_edges_menu_and_the_comparison_say_what_is_shown(page, local_kb, chain):
    local_kb.import_edges([gold("spring", [(1, 3), (2, 3), (4, 5), (6, 9)], labelled=9)])
    page.goto("/articles/spring?source=nobody")
    expect(page.get_by_role("alert")).to_contain_text("no edges from 'nobody'")
    menu = page.get_by_label("Whose edges to show")
    menu.press("ArrowDown")
    expect(menu).to_have_value("source=&compare=")
    page.goto("/articles/spring?only=3")
    with page.expect_navigation():
        menu.select_option(label="Predicted against gold: gold")
    words = r"1 agreed.*1 missed.*0 extra.*1 gold edge outside this cut.*1 gold edge left out"
    expect(page.locator("#legend")).to_contain_text(re.compile(words, re.S))
    page.go_back()
    expect(menu).to_have_value("source=&compare=")


def test_a_pdf_is_uploaded_and_shows_its_pages(site, local_kb):
    pdf = Path(__file__).parents[1] / "pdf" / "papers" / "pdftex.pdf"
    [outcome] = finished(site, site.post("/api/uploads?name=a.pdf", content=pdf.read_bytes()))["outcomes"]
    article = local_kb.paper(outcome["article"]).article
    last = article.equations[-1]
    shown = html.fromstring(site.get(f"/articles/{article.id}", params={"eq": last.anchor}).text)
    pages = sorted({result.page for result in article.results})
    assert shown.xpath("//*[@class='page-mark']/text()") == [f"p. {page}" for page in pages]
    assert f"p. {last.page}" in shown.xpath("string(//*[@id='inspector']//h2)")
