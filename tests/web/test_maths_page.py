"""Formulas as Chromium lays them out in the reader, whose policy allows no inline style."""

from playwright.sync_api import expect

from tests.papers import write

PAPER = r"""\documentclass{article}\title{Maths}\begin{document}
\begin{equation}V=\frac{\big{(}a+b\big{)}^{2}}{t}\end{equation}
\begin{equation}\mathop{\lim}_{k\to\infty}\overline{r}=
\begin{cases}1&\text{if $k>0$}\\22222&\text{else}\end{cases}\end{equation}
\begin{equation}x=\odd+\includegraphics{loop}\end{equation}
\end{document}"""


def test_the_page_shows_each_part_in_its_place_and_marks_the_rest(page, local_kb, tmp_path):
    local_kb.ingest(write(tmp_path / "maths.tex", PAPER))
    page.goto("/articles/maths")
    assert page.evaluate("document.fonts.load('1em \"Reader Math\"').then(faces => faces.length)") == 1
    first, second, third = page.locator(".equation math").all()

    def box(formula, tag, text):
        return formula.locator(f"{tag}:text-is('{text}')").bounding_box()

    assert abs(box(first, "mo", "(")["y"] - box(first, "mo", ")")["y"]) < 1
    assert box(first, "mi", "t")["y"] > box(first, "mi", "a")["y"]
    assert box(second, "mo", "→")["y"] > box(second, "mi", "lim")["y"]
    assert box(second, "mo", "‾")["width"] > 4
    assert abs(box(second, "mn", "1")["x"] - box(second, "mn", "22222")["x"]) < 1
    expect(third.locator("merror")).to_have_text(r"\odd")
    expect(third.locator("merror")).to_have_css("border-top-style", "dashed")
    expect(third.locator(".diagram")).to_have_text("[diagram]")
