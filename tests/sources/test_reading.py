import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.errors import InputError
from mathkb.ingest import Source, format_rank, read, read_file
from mathkb.ingest.formats import detect
from mathkb.ingest.labels import read_labels
from mathkb.model import Category, Metadata
from mathkb.support.text import decode
from tests.shared import shared
from tests.sources.samples import DEMO, PAGE, failure, papers, tex


@given(st.text(st.characters(codec="utf-8", exclude_characters="\r\0\ufeff"), min_size=1))
def test_unicode_is_never_misread(text):
    assert {decode(text.encode(encoding)) for encoding in ("utf-8", "utf-8-sig", "utf-16")} == {text}


@pytest.mark.parametrize(
    ("data", "text"),
    [
        (b"5 \xc5", "5 Å"),
        (b"\x93Schr\xf6dinger\x92s\x94 \x80", "“Schrödinger’s” €"),
        ("α = β m, 水 à".encode() + b" % caf\xe9", "α = β m, 水 à % café"),
        (b"\xfe\xff\x00\xc5", "Å"),
        (b"% coding: latin-1\n\xc3\x85", "% coding: latin-1\nÅ"),
        (b'<?xml version="1.0" encoding="ISO-8859-1"?>\xc3\x85', '<?xml version="1.0" encoding="ISO-8859-1"?>Å'),
        (b"a\r\nb\rc\n", "a\nb\nc\n"),
        (b"", ""),
        (b"\xef\xbb\xbf", ""),
        (b"\xff\xfe", ""),
    ],
)
def test_decode(data, text, caplog):
    assert decode(data) == text
    assert caplog.records == []


@pytest.mark.parametrize(("text", "codec"), [("Łukasiewicz", "latin2"), ("Её поток", "cp1251"), ("Gödel", "mac_roman")])
def test_a_declared_encoding_is_honoured_unless_a_byte_order_mark_says_otherwise(text, codec):
    assert {decode(text.encode(saved), codec) for saved in (codec, "utf-8-sig", "utf-16")} == {text}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [("a.HTM", PAGE, "latexml"), ("a", PAGE, "latexml"), ("a.txt", tex(), "latex"), ("a.md", tex(), "markdown")],
    ids=["htm", "bare", "txt", "md"],
)
def test_formats_are_told_in_any_encoding(name, data, expected, encoding):
    assert detect(Source(name, {name: data.decode().encode(encoding)}, name)).name == expected


@pytest.mark.parametrize(
    ("folder", "expected"),
    [
        *((name, "latexml") for name in ("ar5iv", "arxiv-html", "browser-saved", "latexml-html")),
        *((f"markdown-{name}", "markdown") for name in ("marker", "mineru", "nougat")),
        *((name, name) for name in ("jats", "latex", "ntcir", "wikipedia")),
    ],
)
def test_real_samples_are_told_apart(folder, expected):
    samples = shared(f"corpus/formats/{folder}")
    assert [detect(paper).name for paper in papers(samples)] == [expected] * len(list(samples.iterdir()))


def test_an_abstract_page_says_which_id_to_give():
    assert "give the id 2005.11780" in failure(shared("corpus/formats/arxiv-abs-page"))


def test_an_error_names_the_file():
    with pytest.raises(InputError, match=r"^papers/a\.html: .*cut short"):
        read(Source("papers/a.html", {"a.html": PAGE[:5000]}, "a.html"))


def test_a_record_and_warnings_travel_with_the_source():
    record = Metadata("2303.08043", 2, licence="CC BY", categories=(Category("arxiv", "math.AP"),))
    plain, described = (
        read(Source("a.html", {"a.html": PAGE}, "a.html", given, ("chosen",))) for given in (None, record)
    )
    assert (described.id, described.id_origin, described.version) == ("2303.08043", "arxiv", 2)
    assert (described.title, described.licence, described.categories) == (plain.title, "CC BY", record.categories)
    assert (described.format, described.warnings) == ("latexml", ("chosen",))
    assert described.checksum != plain.checksum


def test_conversions_rank_below_sources():
    assert format_rank("latexml") == format_rank("latex") == format_rank("jats") > format_rank("markdown")
    assert format_rank("latex") > format_rank("ntcir") > format_rank("")


def test_importing_loads_no_parser_or_client():
    code = "import sys, mathkb.ingest; print({'lxml', 'httpx2'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("graph", read_labels(DEMO / "gold.json"), ids=lambda graph: graph.article)
def test_a_demo_paper_matches_its_gold_graph_and_its_source(graph):
    page, source = (read_file(DEMO / "papers" / f"{graph.article}.{suffix}") for suffix in ("html", "tex"))
    assert tuple(equation.anchor for equation in page.equations) == graph.equations
    assert {equation.anchor: equation.number for equation in page.equations if equation.number} == graph.numbers
    assert [equation.number for equation in source.equations] == [equation.number for equation in page.equations]
    assert graph.key_equation in graph.equations
    assert page.warnings == source.warnings == ()


def test_accents_saved_as_separate_characters_are_composed():
    article = read(Source("a.md", {"a.md": "# Ame\u0301lie\n\nSchro\u0308dinger has $$a=b$$".encode()}, "a.md"))
    assert (article.title, article.quote(0)) == ("Am\xe9lie", "Schr\xf6dinger has [Ex1]")


def test_a_piped_latex_fragment_is_not_taken_for_markdown():
    fragment = rb"\section{One} \begin{equation}a=b\end{equation}"
    assert detect(Source("stdin", {"stdin": fragment}, "stdin")).name == "latex"


def test_utf16_with_no_byte_order_mark_is_named_as_a_cause():
    with pytest.raises(InputError, match="UTF-16"):
        read(Source("a.md", {"a.md": "We have $$a=b$$".encode("utf-16-le")}, "a.md"))
