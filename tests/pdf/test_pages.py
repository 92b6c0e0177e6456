"""Pages as other programs than TeX draw them, and files that cannot be read."""

import pytest

from mathkb.errors import InputError
from mathkb.ingest import limits
from mathkb.ingest.pdf import damage, objects
from tests.pdf.writer import FONTS, PICTURE, SENTENCE, article, equation, page, paragraph, pdf, text


def formulas(data):
    return [(equation.number, equation.latex) for equation in article(data).equations]


def prose(data):
    found = article(data)
    return " ".join(map(found.quote, range(len(found.sentences))))


def refusal(data):
    with pytest.raises(InputError) as raised:
        article(data)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("number", ["1", "2.3a", "A1", "S.12", "*"])
def test_numbers(number):
    assert formulas(pdf(page(number=f"({number})"))) == [(number, "F=kx")]


@pytest.mark.parametrize(
    "data",
    [
        pdf(page() + paragraph(130, x=330), as_form=True),
        pdf("0 1 -1 0 800 0 cm " + page(), more_of_page="/Rotate 90"),
        pdf(page(), catalog="/OpenAction<</S/JavaScript/JS(while\\(true\\){})>>"),
        b"\r\n" + pdf(page()),
        pdf(PICTURE + page()),
    ],
    ids=["wrapped-in-a-form", "rotated", "with-a-script", "after-a-blank-line", "on-a-background"],
)
def test_the_same_page_however_it_is_held(data):
    assert (article(data).title, formulas(data)) == ("A Study of Springs", [("1", "F=kx")])


@pytest.mark.parametrize(
    "overlay", ["", "".join(text(30, 700 - 12 * row, str(row + 1)) for row in range(50))], ids=["bare", "line-numbers"]
)
def test_a_short_page_that_is_wrapped_in_a_form_is_read(overlay):
    pages = (page() + paragraph(130, x=330), paragraph(700, lines=2) + equation(663, "(2)") + paragraph(638, lines=2))
    assert [number for number, _ in formulas(pdf(*pages, as_form=True, over_form=overlay))] == ["1", "2"]


@pytest.mark.parametrize("matrix", ["0 1 -1 0 800 0", "-1 0 0 -1 612 792", "0 -1 1 0 0 612"])
def test_a_page_that_is_drawn_sideways_keeps_the_space_after_an_f(matrix):
    # The words are placed by their widths, with a narrow gap and no space character, as TeX places them.
    words = "BT /R 10 Tf 72 500 Td [(This)-200(is)-200(one)-200(of)-200(the)-200(laws.)] TJ ET\n"
    assert prose(pdf(f"{matrix} cm {page()}{words}")).endswith("This is one of the laws.")


def test_a_list_of_references_needs_no_year():
    listed = text(72, 480, "References", "B", 12) + text(72, 460, "[1] A. Volta, Springs and their uses, to appear.")
    assert [entry.label for entry in article(pdf(page() + listed)).bibliography] == ["1"]


def test_a_figure_that_is_a_form_stays_closed():
    figure = "".join(f"100 {200 + n} m 150 280 200 180 380 {270 + n} c S\n" for n in range(9)) + paragraph(150, lines=1)
    assert prose(pdf(figure, as_form=True, over_form=page())) == prose(pdf(page()))


def test_columns_that_are_drawn_line_by_line_are_read_one_after_the_other():
    rows = (
        text(50, 700 - 12 * row, f"{SENTENCE} left") + text(330, 700 - 12 * row, f"{SENTENCE} right")
        for row in range(12)
    )
    found = prose(pdf(text(72, 740, "A Study of Springs", "B", 16) + "".join(rows)))
    assert found.rindex("left") < found.index("right")


def test_a_glyph_is_known_by_its_name_where_it_has_no_unicode():
    widths = f"/FirstChar 2/LastChar 120/Widths[{'600 ' * 119}]"
    fonts = FONTS | {"M": f"/BaseFont/ABCDEF+MTMI{widths}/Encoding<</Differences[2/Gamma1/lscript/nonesuch]>>"}
    assert formulas(pdf(page(right=text(190, 615, "x\2\3\4", "M")), fonts=fonts)) == [("1", r"F=x\Gamma\ell\text{[?]}")]


def test_a_glyph_that_cannot_be_told_is_marked_and_its_page_named():
    fonts = FONTS | {"M": "/BaseFont/MathematicalPi-One"}
    found = article(pdf(page(), paragraph(700) + equation(615, "(2)", text(190, 615, "a", "M")), fonts=fonts))
    assert found.equations[1].latex == r"F=\text{[?]}"
    assert found.warnings == ("a glyph that could not be told is written as [?] on page 2",)


def test_a_drawing_in_a_formula_is_marked():
    found = article(pdf(page(right="192 610 m 200 630 210 630 220 610 c S\n")))
    assert found.equations[0].latex == r"F=\text{[picture]}"
    assert found.warnings == ("a drawing in a formula is written as [picture] on page 1",)


def test_the_labels_of_a_figure_are_not_prose():
    curves = "".join(f"100 {400 + n} m 150 480 200 380 280 {470 + n} c S\n" for n in range(9))
    found = prose(pdf(page() + curves + text(160, 440, "amplitude") + text(120, 370, "Figure 1: The motion.")))
    assert "amplitude" not in found
    assert found.endswith("The motion.")


def test_the_stamp_of_arxiv_and_a_doi_name_the_paper():
    stamp = "q 0 1 -1 0 40 200 cm " + text(0, 0, "arXiv:2301.00001v2  [math.CA]  3 Jan 2023", size=20) + "Q\n"
    stamped = article(pdf(page() + stamp))
    assert (stamped.id, stamped.version, stamped.date) == ("2301.00001", 2, "2023-01-03")
    assert article(pdf(page() + text(72, 770, "DOI: 10.1000/Springs.1", size=8))).id == "10.1000/springs.1"


@pytest.mark.parametrize(
    "content", [PICTURE, PICTURE + "3 Tr " + page(), page() + PICTURE], ids=["bare", "hidden", "under"]
)
def test_a_scan_is_refused_with_or_without_its_text(content):
    assert "scan; convert it to Markdown with Marker" in refusal(pdf(content, content))


def test_one_scanned_page_is_left_out():
    assert article(pdf(page(), PICTURE, paragraph(700))).warnings == ("page 2 left out: it is a picture",)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pdf(page())[:300], "damaged or cut short"),
        (b"%PDF-1.7\n" + bytes(range(256)) * 9, "damaged or cut short"),
        (b"<html>Sign in to read this paper</html>", "not a PDF"),
        (
            pdf(page(), trailer=f"/Encrypt<</Filter/Standard/V 1/R 2/P -1/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"),
            "encrypted",
        ),
        (pdf(), "damaged"),  # after an encrypted one, whose error PDFium still holds
        (pdf("100 100 m 200 300 l S " + text(100, 90, "time")), "no running text"),
        (pdf(*[""] * (limits.MAX_PDF_PAGES + 1)), "the limit is 2,000"),
        (pdf(page()) + bytes(limits.MAX_PAPER_BYTES), "limit of 64 MB"),
        (pdf(paragraph(700).replace("/R", "/M"), fonts={"M": "/BaseFont/MathematicalPi-One"}), "do not say what"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_with_the_cause(data, cause):
    assert cause in refusal(data)


def test_a_damaged_page_gives_a_warning():
    data = pdf(page(), paragraph(700))
    at = data.rindex(b"endstream") - 30
    found = article(data[:at] + bytes(8) + data[at + 8 :])
    assert found.equations[0].number == "1"
    assert "the file is damaged or cut short" in found.warnings[0]


def test_a_page_of_too_many_paths_is_left_out(monkeypatch):
    monkeypatch.setattr(objects, "MAX_PAGE_OBJECTS", 1000)
    found = article(pdf(page(), "1 1 m 9 9 l S\n" * 1001))
    assert found.warnings == ("page 2 left out: it draws more than 1,000 objects",)


def test_streams_that_unpack_to_too_much_are_refused(monkeypatch):
    monkeypatch.setattr(damage, "MAX_PDF_UNPACKED_BYTES", limits.MB)
    assert "unpack to more than 1 MB" in refusal(pdf(page() + " " * limits.MB))


def test_line_numbers_are_not_prose():
    numbers = "".join(text(55, 700 - 12 * line, str(line + 11), size=5) for line in range(12))
    start = text(72, 740, "A Study of Springs", "B", 16) + paragraph(700, 12)
    assert prose(pdf(start + numbers)) == prose(pdf(start))


def test_a_crowd_of_glyphs_is_left_out_with_a_warning():
    crowd = "".join(text(50 + n * 7 % 500, 100 + n * 131 % 397, "x", "I") for n in range(3000))
    assert article(pdf(page(), paragraph(700) + crowd)).warnings == (
        "a crowd of scattered glyphs was left out on page 2",
    )


def rows(*lefts, top=615):
    return "".join(text(x, top - 15 * row, f"{'abc'[row]} = {row}", "I") for row, x in enumerate(lefts))


@pytest.mark.parametrize(
    ("drawn", "numbers"),
    [
        (rows(170, 170, 170) + text(305, 600, "(1)"), ["1"]),
        (rows(170, 170) + text(305, 607.5, "(1)"), ["1"]),
        (rows(170, 170) + text(305, 600, "(1)"), [None, "1"]),
        (rows(170, 170) + text(305, 585, "(1)"), ["1"]),
        (text(72, 615, "(1)") + rows(170, 170), ["1"]),
        (rows(170) + text(72, 615, "(1)") + rows(170, top=600), ["1", None]),
    ],
    ids=["after-all", "between", "beside-the-last", "pushed-under", "left-before-all", "left-after-its-row"],
)
def test_which_rows_a_number_belongs_to(drawn, numbers):
    found = formulas(pdf(text(72, 740, "A Study of Springs", "B", 16) + paragraph(700) + drawn + paragraph(555)))
    assert [number for number, _ in found] == numbers
