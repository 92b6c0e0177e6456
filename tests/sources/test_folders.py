"""Which files are papers. A test that takes `give` runs on a folder, a tar archive and a zip archive alike."""

import gzip
import os
import random
import re
import zlib

import pytest

from mathkb.errors import InputError
from mathkb.ingest import Failure, Source, find_sources, read, read_file
from tests.shared import shared
from tests.sources.samples import MARKDOWN, PAGE, PDF, failure, papers, tar, tex, write, zipped

TEMPLATE = tex("Title goes here", "Lorem ipsum dolor sit amet. " * 200)

PAGES = b"<</Type /Page>> <</Type/Page/Parent 1 0 R>> <</Type /Pages>>"
TWO_PAGES = PDF + PAGES
PACKED = PDF + b"<</Type /ObjStm /Filter /FlateDecode>>\nstream\n" + zlib.compress(PAGES)


@pytest.fixture(params=["", ".tar.gz", ".zip"])
def give(request, tmp_path):
    def give(files, name="papers"):
        if not request.param:
            return write(tmp_path / name, files)
        pack = zipped if request.param == ".zip" else tar
        return write(tmp_path, {name + request.param: pack(files)}) / (name + request.param)

    return give


def inner(found):
    return re.sub(r".*papers(?:/|\.tar\.gz!|\.zip!)", "", found.name)


def test_papers_come_in_order_of_name_with_absolute_names(give):
    given = give({"b.md": MARKDOWN, "z/c.HTML": PAGE, "a.tex": tex(), "d.html.gz": gzip.compress(PAGE)})
    found = papers(os.path.relpath(given))
    assert [inner(paper) for paper in found] == ["a.tex", "b.md", "d.html.gz", "z/c.HTML"]
    assert all(paper.name.startswith(str(given)) for paper in found)
    assert read(found[2]).id == "d"


def test_a_project_is_one_paper_that_holds_only_what_it_takes_in(give):
    needed = {
        "main.tex": tex(body=r"\input{sections/intro} \subfile{parts/proof}", preamble=r"\usepackage{macros,amsmath}"),
        "sections/intro.tex": rb"\section{Introduction} \input{Sections/Table.txt}",
        "sections/table.txt": b"a table",
        "parts/proof.tex": rb"\documentclass[../main]{subfiles}\begin{document}A proof.\end{document}",
        "macros.sty": rb"\def\w{\omega}",
    }
    litter = {
        "unused.tex": b"% \\documentclass{article}\n\\section{Cut}",
        "README.md": MARKDOWN,
        "notes.md": b"# To do\n\nAsk about the figure.",
        "main.run.xml": b"<?xml version='1.0'?><requests/>",
        "main.synctex.gz": gzip.compress(b"SyncTeX"),
        "plot.pdf": PDF,
        "data.zip": zipped({"values.dat": b"1 2"}),
        "drawings/spring.tex": rb"\documentclass{standalone}\begin{document}x\end{document}",
        "drawings/plot.html": b"<html><body>A plot</body></html>",
        ".git/old.tex": tex(),
        "__MACOSX/main.tex": tex(),
    }
    (paper,) = papers(give(needed | litter))
    assert (paper.main, paper.files, paper.warnings) == ("main.tex", needed, ())


def test_files_that_a_macro_names_are_kept(give):
    main = tex(body=r"\chapterfile{one}", preamble=r"\newcommand\chapterfile[1]{\input{parts/#1}}")
    (paper,) = papers(give({"main.tex": main, "parts/one.tex": b"One."}))
    assert set(paper.files) == {"main.tex", "parts/one.tex"}


@pytest.mark.parametrize("count", [3, 60])
def test_independent_documents_side_by_side_are_all_papers(give, count):
    files = {f"p{n:02}.tex": tex(f"Paper {n}", preamble=r"\input{macros}") for n in range(count)}
    found = papers(give(files | {"macros.tex": rb"\def\w{\omega}"}))
    assert [set(paper.files) for paper in found] == [{name, "macros.tex"} for name in files]


@pytest.mark.parametrize("template", [TEMPLATE, tex("On things", "Some text. " * 500)], ids=["filler", "name"])
def test_the_paper_is_chosen_over_a_template_and_the_choice_can_be_overridden(give, template):
    (paper,) = papers(give({"template.tex": template, "v3.tex": tex()}))
    assert paper.main == "v3.tex"
    (warning,) = paper.warnings
    assert "v3.tex" in warning
    (other,) = papers(warning.split("'")[1])
    assert (other.main, other.warnings) == ("template.tex", ())


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("2303.08043", ("2303.08043", None)),
        ("arXiv-2303.08043v2", ("2303.08043", 2)),
        ("hep-th9901001", ("hep-th/9901001", None)),
        ("hep-th/9901001", ("hep-th/9901001", None)),
    ],
)
@pytest.mark.parametrize("inside", ["", "src/"])
def test_a_name_with_an_arxiv_id_holds_one_paper_with_that_id(give, name, expected, inside):
    files = {"draft.tex": tex(), "final.tex": tex(body="Longer. " * 50), "anc/code.md": MARKDOWN}
    (paper,) = papers(give({inside + path: data for path, data in files.items()}, name))
    assert (paper.main, read(paper).id, read(paper).version) == (inside + "final.tex", *expected)
    assert "draft.tex" in paper.warnings[0]
    assert papers(paper.name)[0].named_after == expected


def test_a_collection_named_after_one_paper_keeps_the_ids_of_its_papers(give):
    given = give({"2301.00001/main.tex": tex(), "2301.00002/main.tex": tex()}, "citing-2212.00009")
    assert [read(paper).id for paper in papers(given)] == ["2301.00001", "2301.00002"]


def test_a_page_with_no_name_of_its_own_takes_the_id_of_its_folder(give):
    found = papers(give({"2301.00001/index.html": PAGE, "2301.00001/related.html": PAGE}))
    assert [read(paper).id for paper in found] == ["2301.00001", "related"]


def test_assets_stores_and_hidden_folders_are_not_searched(give):
    files = {"a.html": PAGE, "a_files/frame.html": b"<html/>", ".cache/b.html": PAGE, "my_files/c.html": PAGE}
    files |= {"kb/mathkb-store": b"", "kb/config.xml": b"<config/>", "LICENSE.md": b"MIT", "figure.png": b"\x89PNG"}
    assert [inner(paper) for paper in papers(give(files))] == ["a.html", "my_files/c.html"]


def test_a_pdf_is_a_paper_unless_its_source_or_conversion_is_beside_it(give):
    files = {"a.md": MARKDOWN, "a.pdf": PDF, "a_layout.pdf": PDF, "figures/f.pdf": PDF, "lone.pdf": PDF}
    files |= {"2301.00001v2.pdf": PDF, "2301.00001.html": PAGE, "b.pdf": PDF, "b/page-1.png": b"\x89PNG"}
    files |= {"noted.md": MARKDOWN, "noted.pdf": TWO_PAGES}
    found = [inner(paper) for paper in papers(give(files))]
    assert found == ["2301.00001.html", "a.md", "b.pdf", "lone.pdf", "noted.md", "noted.pdf"]


def test_a_paper_among_the_figures_of_a_project_is_read(give):
    files = {"main.tex": tex(body=r"\includegraphics[page=2]{plots/panels} $$F=-kx$$"), "main.pdf": TWO_PAGES}
    files |= {"plots/panels.pdf": TWO_PAGES, "plots/one.pdf": PDF, "cited/hooke.pdf": TWO_PAGES, "packed.pdf": PACKED}
    assert [inner(paper) for paper in papers(give(files))] == ["main.tex", "packed.pdf", "cited/hooke.pdf"]


def test_a_pdf_in_the_source_of_one_arxiv_paper_is_named_in_a_warning(tmp_path):
    write(tmp_path, {"2301.00001/main.tex": tex(), "2301.00001/supplement.pdf": TWO_PAGES, "2301.00001/f.pdf": PDF})
    (paper,) = papers(tmp_path)
    assert [warning.partition(";")[0] for warning in paper.warnings] == ["supplement.pdf beside it was not read"]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("bad.html", b"", "empty"),
        ("bad.tex", b" \n", "empty"),
        ("bad.md", bytes(range(256)), "binary"),
        ("bad.tex", bytes(range(256)), "binary"),
        ("bad.html", b"%!PS-Adobe-2.0", "ps2pdf"),
        ("bad.html", b"<html><body><p>Not found</p></body></html>", "not an article"),
        ("bad.md", b"<!DOCTYPE html><html><body>Sign in</body></html>", "not an article"),
        ("bad.xml", b"<project/>", "not an article"),
        ("bad.html.gz", gzip.compress(PAGE)[:-99], "cut short"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("good", [("good.html", PAGE), ("good.tex", tex())], ids=["html", "tex"])
def test_a_bad_file_is_reported_and_the_rest_are_found(give, name, data, cause, good):
    refused, paper = find_sources([give({name: data, good[0]: good[1]})])
    assert inner(refused) == name
    assert cause in refused.message
    assert isinstance(paper, Source)


def test_a_document_above_a_collection_hides_none_of_its_papers_or_faults(give):
    files = {"notes.tex": tex(body=r"\input{\part}"), "a/main.tex": tex("Template matching"), "b/empty.html": b""}
    found = [(inner(item), type(item)) for item in find_sources([give(files)])]
    assert found == [("notes.tex", Source), ("a/main.tex", Source), ("b/empty.html", Failure)]


def test_a_folder_with_no_paper_is_a_failure(give):
    assert "no paper" in failure(give({"README.md": MARKDOWN, "macros.tex": rb"\def\a{b}", "plot.png": b"\x89PNG"}))


def test_a_part_that_no_document_takes_in_is_reported(give):
    assert "name it" in failure(give({"intro.tex": rb"\section{Introduction} Text."}))


def test_ntcir_paragraphs_join_into_their_articles(tmp_path):
    paragraph = b'<html><head></head><body><div class="ltx_para"><p class="ltx_p">Text.</p></div></body></html>'
    names = ["1301.6848_1_10.xhtml", "1301.6848_1_2.xhtml", "math-ph0607065_1_57.xhtml"]
    write(tmp_path, dict.fromkeys(names, paragraph))
    found = papers(tmp_path)
    assert [list(paper.files) for paper in found] == [names[:2], names[2:]]
    assert papers(*(tmp_path / name for name in names)) == found


def test_whole_pages_named_like_paragraphs_stay_apart(tmp_path):
    assert len(papers(write(tmp_path, {"2303.08043_2024_01.html": PAGE, "2303.08043_2024_02.html": PAGE}))) == 2


def test_an_ntcir_dump_splits_into_its_papers(tmp_path):
    page = '<html><body><div class="ltx_para"><p class="ltx_p">Text.</p></div></body></html>'
    names = ["./1/0704.0097/a.xhtml", "./1/0704.0098/a.xhtml", "./1/0704.0097/b.xhtml"]
    dump = "".join(f'<ARXIVFILESPLIT Filename="{name}">{page}</ARXIVFILESPLIT>' for name in names)
    articles = map(read, papers(write(tmp_path, {"dump.xml": dump.encode()})))
    assert [(article.id, len(article.sentences)) for article in articles] == [("0704.0097", 2), ("0704.0098", 1)]


def test_naming_every_file_of_a_project_gives_one_paper(tmp_path):
    write(tmp_path, {"intro.tex": b"\\section{One}", "main.tex": tex(body=r"\input{intro}")})
    (paper,) = papers(tmp_path / "intro.tex", tmp_path / "main.tex")
    assert (paper.main, set(paper.files)) == ("main.tex", {"main.tex", "intro.tex"})


def test_a_document_takes_in_nothing_from_outside_its_folder(tmp_path):
    secret = write(tmp_path, {"secret.tex": b"secret"}) / "secret.tex"
    body = rf"\input{{../secret}} \input{{{secret}}} \input{{link}} \input{{up/secret}} \input{{.env}}"
    project = write(tmp_path / "project", {"main.tex": tex(body=body), ".env": b"secret"})
    (project / "link.tex").symlink_to(secret)
    (project / "up").symlink_to(tmp_path)
    assert list(papers(project / "main.tex")[0].files) == ["main.tex"]


def test_links_are_followed_but_not_round_a_loop(tmp_path):
    write(tmp_path, {"elsewhere/b.html": PAGE, "papers/a.html": PAGE})
    for link, target in {"loop": "papers", "more": "elsewhere", "gone.html": "nothing", "self": "papers/self"}.items():
        (tmp_path / "papers" / link).symlink_to(tmp_path / target)
    os.mkfifo(tmp_path / "papers" / "pipe.html")
    found = [(inner(item), type(item)) for item in find_sources([tmp_path / "papers"])]
    assert found == [("a.html", Source), ("gone.html", Failure), ("more/b.html", Source)]


def test_a_file_name_that_is_not_text_is_still_read(tmp_path):
    write(tmp_path, {os.fsdecode(b"caf\xe9.html"): PAGE})
    article = read(papers(tmp_path)[0])
    assert article.id == "caf?"
    assert article.source.encode()


def test_a_missing_path_gets_a_suggestion(tmp_path):
    write(tmp_path, {"spring.html": PAGE})
    assert "did you mean spring.html?" in failure(str(tmp_path / "sprng.html"))


def test_metadata_files_that_clearly_are_such_come_before_the_papers(give):
    files = {"a.csv": b"id,categories\nz,math.AP\n", "prices.csv": b"id,category\n1,fruit\n", "log.jsonl": b"{oops"}
    record, paper = find_sources([give(files | {"z.html": PAGE})])
    assert isinstance(paper, Source)
    assert (record.id, record.categories[0].code) == ("z", "math.AP")


def test_read_file_wants_exactly_one_paper(tmp_path):
    write(tmp_path, {"a.html": PAGE, "b.html": PAGE})
    assert read_file(tmp_path / "a.html").title == "A damped spring"
    with pytest.raises(InputError, match="several papers"):
        read_file(tmp_path)


def test_every_real_source_is_found_with_its_id_and_main_file():
    rows = [line.split("\t") for line in shared("corpus/fulltext/labels.tsv").read_text().splitlines()[1:]]
    found = papers(shared("corpus/fulltext/latex.tar.xz"))
    assert {paper.named_after[0]: paper.name.partition("!")[2] for paper in found} == {row[0]: row[4] for row in rows}


def test_an_id_that_the_paper_states_beats_the_name_of_its_folder(give):
    files = {
        "2301.00001v3/paper.md": b"---\narxiv: 2302.00002\n---\n" + MARKDOWN,
        "2301.00003/main.tex": tex(preamble=r"\arxivnumber{2302.00004}"),
        "2301.00005v2/main.tex": tex(preamble=r"\arxivnumber{1234.5678}"),
    }
    found = [(article.id, article.version) for article in map(read, papers(give(files)))]
    assert found == [("2302.00002", None), ("2302.00004", None), ("2301.00005", 2)]


def test_a_paper_about_samples_or_templates_is_a_paper(give):
    titles = {
        "copying-quantum-states.tex": "Copying quantum states",
        "main.tex": "A spring",
        "modules.tex": "Supplemented modules",
        "probe.tex": "Linear response to a pulse",
        "sample.tex": "Sample complexity",
        "template.tex": "Template matching",
    }
    files = {name: tex(title) for name, title in titles.items()} | {"example.tex": tex("An example paper")}
    found = papers(give(files))
    assert [paper.main for paper in found] == list(titles)
    assert found[0].warnings[0].startswith("read 6 documents as papers, not example.tex;")


def test_documents_that_are_all_named_as_examples_are_all_papers(give):
    assert len(papers(give({"example1.tex": tex("One"), "example2.tex": tex("Two")}))) == 2


def test_markdown_with_maths_is_a_paper_beside_latex_unless_it_is_notes(give):
    inline = b"# Mass\n\nWe have $E=mc^2$.\n"
    files = {"a.tex": tex(), "b.md": inline, "c.md": MARKDOWN.decode().encode("utf-16"), "notes.md": inline}
    assert [inner(paper) for paper in papers(give(files))] == ["a.tex", "b.md", "c.md"]


@pytest.mark.parametrize(("name", "remedy"), [("a.docx", "pandoc"), ("a.XLSX", "as CSV"), ("a.7z", "unpack it")])
def test_a_file_of_another_program_gets_one_line_of_advice(tmp_path, name, remedy):
    write(tmp_path, {name: zipped({"[Content_Types].xml": b"<a/>", "document.xml": b"<b/>"})})
    assert remedy in failure(tmp_path / name)


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_files_does_not_change_what_is_found(tmp_path, seed):
    files = {"p/main.tex": tex(body=r"\input{intro}"), "p/intro.tex": rb"\section{A} $$x=1$$", "p/main.pdf": TWO_PAGES}
    files |= {"p/cited.pdf": TWO_PAGES, "a.md": MARKDOWN, "a.pdf": PDF, "b.pdf": PDF, "c.html": PAGE}
    shuffled = dict(random.Random(seed).sample(sorted(files.items()), len(files)))

    def found(*inputs):
        return sorted((paper.main, sorted(paper.files), paper.warnings) for paper in papers(*inputs))

    write(tmp_path, {"given.tar": tar(files), "shuffled.tar": tar(shuffled), **files})
    assert found(tmp_path / "shuffled.tar") == found(tmp_path / "given.tar")
    assert found(*(tmp_path / name for name in shuffled)) == found(*(tmp_path / name for name in files))
