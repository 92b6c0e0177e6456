import bz2
import gzip
import io
import lzma
import os
import sys
import tarfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.ingest import Failure, Source, limits, read, sources_from_bytes
from mathkb.ingest.finding import unpacking
from tests.sources.samples import MARKDOWN, PAGE, PDF, failure, papers, tar, tex, write, zipped

PROJECT = {"main.tex": tex(body=r"\input{one}"), "one.tex": b"One. " * 300}


def refusal(name, data):
    (found,) = sources_from_bytes(name, data)
    assert isinstance(found, Failure)
    return found.message


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:xz", "w:bz2"])
def test_an_archive_is_told_by_its_first_bytes(mode):
    (paper,) = sources_from_bytes("2303.08043v2", tar(PROJECT, mode))
    assert (paper.name, paper.files, read(paper).version) == ("2303.08043v2!main.tex", PROJECT, 2)


@pytest.mark.parametrize("compress", [gzip.compress, lzma.compress, bz2.compress])
def test_an_e_print_that_is_one_compressed_file_in_latin_1(compress):
    (paper,) = sources_from_bytes("hep-th9901001", compress(tex(body="It is 5 Å wide.").decode().encode("latin-1")))
    article = read(paper)
    assert (article.id, article.format) == ("hep-th/9901001", "latex")
    assert article.sentences[-1].text == "It is 5 Å wide."


def test_a_bulk_archive_of_arxiv(tmp_path):
    members = {
        "2303/2303.00001.gz": tar(PROJECT),
        "2303/2303.00002.gz": gzip.compress(tex()),
        "2303/2303.00003.pdf": PDF,
        "2303/2303.00004.gz": tar(PROJECT)[:100],
    }
    first, second, pdf, cut = sources_from_bytes("arXiv_src_2303_001.tar", tar(members, "w"))
    assert [read(first).id, read(second).id] == ["2303.00001", "2303.00002"]
    assert pdf.files == {"2303.00003.pdf": PDF}
    assert (cut.name, "cut short" in cut.message) == ("arXiv_src_2303_001.tar!2303/2303.00004.gz", True)
    write(tmp_path, {"bulk.tar": tar(members, "w")})
    assert papers(f"{tmp_path}/bulk.tar!2303/2303.00001.gz!main.tex")[0].files == PROJECT
    assert "holds no file" in failure(f"{tmp_path}/bulk.tar!main.tex")


def test_a_large_archive_is_read_in_batches_that_split_no_paper(monkeypatch):
    paragraph = b'<html><head></head><body><div class="ltx_para">Text.</div></body></html>'
    files = {f"all/{n // 10}/p{n:02}/{name}": data for n in range(30) for name, data in PROJECT.items()}
    files |= {f"ntcir/1301.{n:04}_1_{part}.xhtml": paragraph for n in range(1, 9) for part in range(5)}
    whole = list(sources_from_bytes("many.tar", tar(files)))
    monkeypatch.setattr(unpacking, "BATCH_BYTES", 12_000)
    assert list(sources_from_bytes("many.tar", tar(files))) == whole
    assert len(whole) == 38

    scattered = dict(sorted(files.items(), key=lambda item: item[0].endswith("one.tex")))
    assert "scattered" in list(sources_from_bytes("many.tar", tar(scattered)))[-1].message


@pytest.mark.parametrize(("mode", "length"), [("w", 1024), ("w", 1100), ("w", 2000), ("w:gz", -4), ("w:xz", -30)])
def test_a_cut_archive_gives_no_half_paper(mode, length):
    assert "cut short" in refusal("paper.tar", tar(PROJECT, mode)[:length])


def test_links_and_climbing_names_reach_nothing(tmp_path, monkeypatch):
    secret = write(tmp_path, {"secret.tex": b"secret"}) / "secret.tex"
    buffer = io.BytesIO(tar({"../../main.tex": PROJECT["main.tex"]}, "w"))
    with tarfile.open(fileobj=buffer, mode="a") as archive:
        link = tarfile.TarInfo("one.tex")
        link.type, link.linkname = tarfile.SYMTYPE, str(secret)
        archive.addfile(link)
    monkeypatch.chdir(tmp_path)
    (paper,) = sources_from_bytes("paper.tar", buffer.getvalue())
    assert list(paper.files) == ["main.tex"]
    assert list(tmp_path.iterdir()) == [secret]


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge.html").open("wb") as file:
        file.truncate(limits.MAX_PAPER_BYTES + 1)
    assert "64 MB" in failure(tmp_path / "huge.html")


def test_what_unpacks_out_of_proportion_is_refused():
    header = tarfile.TarInfo("figure.png")
    header.size = 4096 * limits.MB
    zeros = gzip.compress(bytes(limits.MB)) * 4096
    assert "200 times" in refusal("bomb.tar.gz", gzip.compress(header.tobuf()) + zeros)
    assert "64 MB" in refusal("bomb.tex.gz", zeros)


def test_too_many_members_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "FREE_MEMBERS", 100)
    monkeypatch.setattr(limits, "MAX_ZIP_DIRECTORY_BYTES", 10_000)
    files = {f"{n}.tex": b"" for n in range(500)}
    assert "tiny files" in refusal("many.tgz", tar(files))
    assert "lists more" in refusal("many.zip", zipped(files))


@pytest.mark.parametrize("wrap", [gzip.compress, lambda data: zipped({"inner.zip": data})], ids=["gzip", "zip"])
def test_deep_nesting_is_refused(wrap):
    data = zipped(PROJECT)
    for _ in range(limits.MAX_ARCHIVE_NESTING + 1):
        data = wrap(data)
    assert "nested" in refusal("deep.zip", data)


@given(st.sampled_from([tar(PROJECT, "w"), tar(PROJECT, "w:xz"), zipped(PROJECT)]), st.data())
def test_a_damaged_archive_never_raises(archive, data):
    damaged = bytearray(archive)
    for _ in range(3):
        damaged[data.draw(st.integers(0, min(len(archive), 1600) - 1))] = data.draw(st.integers(0, 255))
    found = list(sources_from_bytes("paper", bytes(damaged)))
    assert found
    assert all(isinstance(item, Source | Failure) for item in found)


@pytest.mark.parametrize(
    ("data", "expected"),
    [(PAGE, "latexml"), (tex(), "latex"), (MARKDOWN, "markdown"), (zipped(PROJECT), "latex")],
    ids=["html", "tex", "markdown", "zip"],
)
def test_standard_input(monkeypatch, data, expected):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
    assert read(papers("-")[0]).format == expected


def test_a_pipe_named_by_its_path():
    reader, writer = os.pipe()
    os.write(writer, tar(PROJECT))
    os.close(writer)
    assert papers(f"/dev/fd/{reader}")[0].files == PROJECT
    os.close(reader)
