"""Fetching, against a local server that stands in for arXiv."""

import gzip
import os
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise
from pathlib import Path

import pytest

from mathkb.ingest import find_sources, read
from tests.servers import in_background
from tests.shared import shared
from tests.sources.samples import PAGE, PDF, failure, papers, tar, tex

ID = "1401.2122"
HTML, SOURCE, OAI, API = f"/html/{ID}", f"/src/{ID}", "/oai", "/api/query"
RECORD = f"""<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/"><GetRecord><record><metadata>
<arXivRaw xmlns="http://arxiv.org/OAI/arXivRaw/"><id>{ID}</id>
<version version="v1"><date>Thu, 09 Jan 2014 18:59:01 GMT</date></version>
<version version="v2"><date>Mon, 02 Mar 2015 08:00:00 GMT</date></version>
<version version="v3"><date>Mon, 04 May 2026 12:30:00 GMT</date></version>
<title>The third title</title><authors>A. Author</authors><categories>math.AP</categories>
<license>https://creativecommons.org/licenses/by/4.0/</license>
</arXivRaw></metadata></record></GetRecord></OAI-PMH>""".encode()
WITHHELD = (403, {}, f"<h1>Source Not Public for {ID}</h1>".encode())


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        """Each path plays its replies in turn, and then repeats the last: a body, or (status, headers[, body])."""
        path = self.path.partition("?")[0]
        self.server.asked.append(path)
        self.server.requests.append((time.time(), self.path, self.headers["User-Agent"]))
        replies = self.server.replies.get(path, [(404, {})])
        reply = replies.pop(0) if len(replies) > 1 else replies[0]
        status, headers, body = (200, {}, reply) if isinstance(reply, bytes) else (*reply, b"")[:3]
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def arxiv(tmp_path, monkeypatch):
    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as server:
        server.replies, server.asked, server.requests = {HTML: [PAGE], OAI: [RECORD]}, [], []
        monkeypatch.setenv("MATHKB_ARXIV_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MATHKB_ARXIV_DELAY", "0")
        monkeypatch.setenv("MATHKB_HOME", str(tmp_path / "home"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.chdir(tmp_path)
        yield server


def age_the_cache(days):
    for file in Path("home/arxiv").iterdir():
        os.utime(file, (time.time() - days * 86400,) * 2)


def test_every_spelling_gives_the_same_paper_from_one_download(arxiv, monkeypatch):
    monkeypatch.setenv("MATHKB_CONTACT", "me@example.org")
    urls = [
        f"https://arxiv.org/abs/{ID}?context=math",
        f"arxiv.org/pdf/{ID}.pdf",
        f"https://ar5iv.labs.arxiv.org/html/{ID}",
    ]
    (paper,) = papers(ID)
    for spelling in [f"arXiv:{ID}", f"ARXIV: {ID}", f"https://doi.org/10.48550/arXiv.{ID}", *urls]:
        assert papers(spelling) == [paper]
    article = read(paper)
    assert (article.id, article.categories[0].code, article.warnings) == (ID, "math.AP", ())
    assert article.licence == "https://creativecommons.org/licenses/by/4.0/"
    assert arxiv.asked == [HTML, OAI]
    assert all(agent.startswith("mathkb/") and agent.endswith("(me@example.org)") for *_, agent in arxiv.requests)


def test_an_old_id_with_a_version(arxiv):
    arxiv.replies["/src/math/0611800v2"] = [gzip.compress(tex())]
    (paper,) = papers("math.CA/0611800v2")
    assert (paper.metadata.id, paper.metadata.version) == ("math/0611800", 2)
    assert "could not be fetched" in paper.warnings[0]


@pytest.mark.parametrize(
    "page",
    [
        (404, {}),
        (500, {}),
        (307, {"Location": f"/abs/{ID}"}),
        (302, {"Location": HTML}),
        b"<html><body>No HTML for this paper</body></html>",
        b'<html><body><article class="ltx_document"><p class="ltx_p">Only an abstract.</p></article></body></html>',
        PAGE[:9000],
    ],
    ids=["missing", "error", "to-abstract", "loop", "notice", "no-equations", "cut"],
)
def test_the_source_stands_in_for_a_useless_page(arxiv, page):
    arxiv.replies |= {
        HTML: [page],
        SOURCE: [(301, {"Location": f"{SOURCE}v1"})],
        f"{SOURCE}v1": [tar({"ms.tex": tex()})],
    }
    (paper,) = papers(ID)
    assert (paper.main, paper.metadata.id) == ("ms.tex", ID)
    assert f"/abs/{ID}" not in arxiv.asked


def test_the_main_file_can_be_named(arxiv):
    arxiv.replies |= {HTML: [(404, {})], SOURCE: [tar({"template.tex": tex(), "v3.tex": tex()})]}
    (chosen,) = papers(ID)
    assert (chosen.main, f"'{ID}!template.tex'" in chosen.warnings[0]) == ("v3.tex", True)
    assert papers(f"{ID}!template.tex")[0].main == "template.tex"


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ((404, {}, f"<h1>No document for '{ID}'</h1>".encode()), "no such paper"),
        ((404, {}, f"<h1>File unavailable for {ID}</h1>".encode()), "withdrawn"),
        (WITHHELD, "not made the source public"),
    ],
)
def test_a_paper_with_no_text_is_asked_for_once_and_stops_no_other(arxiv, source, cause):
    arxiv.replies |= {HTML: [(404, {})], SOURCE: [source], "/html/1605.08386": [PAGE]}
    assert cause in failure(ID) and cause in failure(ID)
    assert arxiv.asked.count(SOURCE) == 1
    assert papers("1605.08386")


@pytest.mark.parametrize(
    ("source", "asks_for_pdf", "warns"),
    [(PDF, False, False), (WITHHELD, True, False), (tar({"figure.png": b"\x89PNG\0"}), True, True)],
    ids=["submitted-as-pdf", "withheld", "no-tex"],
)
def test_the_pdf_is_taken_where_there_is_nothing_else(arxiv, source, asks_for_pdf, warns):
    arxiv.replies |= {HTML: [(404, {})], SOURCE: [source], f"/pdf/{ID}": [PDF]}
    (paper,) = papers(ID)
    assert (paper.files, paper.metadata.id, bool(paper.warnings)) == ({f"{ID}.pdf": PDF}, ID, warns)
    assert arxiv.asked == [HTML, SOURCE, *[f"/pdf/{ID}"] * asks_for_pdf, OAI]


def test_a_source_that_fails_for_now_is_not_passed_over_for_the_pdf(arxiv):
    arxiv.replies |= {HTML: [(404, {})], SOURCE: [(500, {})], f"/pdf/{ID}": [PDF]}
    assert "HTTP 500" in failure(ID)


@pytest.mark.parametrize(
    ("asked", "version", "date", "title", "licence"),
    [
        ("v1", 1, "2014-01-09", "", None),
        ("v2", 2, "2015-03-02", "", None),
        ("v3", 3, "2026-05-04", "The third title", "https://creativecommons.org/licenses/by/4.0/"),
        ("", 3, "2026-05-04", "The third title", "https://creativecommons.org/licenses/by/4.0/"),
    ],
)
def test_a_version_gets_its_own_date_and_nothing_of_a_later_one(arxiv, asked, version, date, title, licence):
    arxiv.replies[HTML + asked] = [PAGE]
    (paper,) = papers(ID + asked)
    record = paper.metadata
    assert (record.version, record.date, record.title, record.licence) == (version, date, title, licence)
    assert (read(paper).title, record.categories[0].code) == (title or "A damped spring", "math.AP")
    assert "metadataPrefix=arXivRaw" in arxiv.requests[-1][1]


def test_names_with_accents_are_taken_from_the_record_that_spells_them_out(arxiv):
    spelt = f"<arXiv><id>{ID}</id><authors><author><keyname>Gödel</keyname><forenames>K.</forenames></author></authors>"
    arxiv.replies[OAI] = [RECORD.replace(b"A. Author", rb"K. G\"odel"), f"<OAI-PMH>{spelt}</arXiv></OAI-PMH>".encode()]
    record = papers(ID)[0].metadata
    assert (record.authors, record.date) == (("K. Gödel",), "2026-05-04")


def test_recorded_replies(arxiv):
    replies = shared("corpus/formats")
    arxiv.replies[OAI] = [(replies / "oai-pmh/single-record.xml").read_bytes()]
    assert len(papers(ID)[0].metadata.categories) == 8
    arxiv.replies |= {OAI: [(500, {})], "/html/1605.08386": [PAGE]}
    arxiv.replies[API] = [(replies / f"atom/{name}.xml").read_bytes() for name in ("empty", "error", "one-entry-math")]
    empty, error, full = (papers("1605.08386")[0] for _ in range(3))
    assert empty.metadata.categories == ()
    assert "incorrect id format" in error.warnings[0]
    assert (full.metadata.categories[0].code, full.metadata.version) == ("math.CO", 1)


def test_retry_after_is_obeyed(arxiv):
    arxiv.replies[HTML] = [(429, {"Retry-After": 1}), (503, {"Retry-After": "Fri, 01 Jan 2021 00:00:00 GMT"}), PAGE]
    assert papers(ID)[0].files == {f"{ID}.html": PAGE}
    assert arxiv.requests[1][0] - arxiv.requests[0][0] >= 1


@pytest.mark.parametrize("status", [406, 429])
def test_throttling_is_met_with_growing_waits_and_then_a_long_pause(arxiv, monkeypatch, status):
    waits = []
    monkeypatch.delenv("MATHKB_ARXIV_DELAY")
    monkeypatch.setattr(time, "sleep", waits.append)
    arxiv.replies[HTML] = [(status, {})]
    first, second = find_sources([ID, "1605.08386"])
    assert f"limiting requests (HTTP {status})" in first.message and "try again in 5 minutes" in second.message
    assert arxiv.asked == [HTML] * 4
    assert max(waits) >= 24


@pytest.mark.parametrize("reply", [(403, {}, b"<h1>Access denied</h1>"), (429, {"Retry-After": 3600})])
def test_nothing_more_is_asked_after_a_refusal(arxiv, reply):
    arxiv.replies[HTML] = [reply]
    _, second = find_sources([ID, "1605.08386"])
    assert "try again in 60 minutes" in second.message
    assert arxiv.asked == [HTML]


def test_a_redirect_to_another_server_is_not_followed(arxiv):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as other:
        elsewhere = (302, {"Location": f"http://127.0.0.1:{other.server_port}/"})
        arxiv.replies |= {HTML: [elsewhere], SOURCE: [elsewhere]}
        assert "not followed" in failure(ID)


def test_a_cut_download_is_not_kept(arxiv):
    arxiv.replies[HTML] = [(200, {"Content-Length": 5000}), PAGE]
    assert "check the connection" in failure(ID)
    assert papers(ID)[0].files == {f"{ID}.html": PAGE}


def test_the_latest_version_is_asked_for_again_and_the_old_copy_serves_if_that_fails(arxiv):
    papers(ID)
    age_the_cache(days=8)
    arxiv.replies[HTML] = [(503, {})]
    assert "earlier download" in papers(ID)[0].warnings[0]
    arxiv.replies[HTML] = [PAGE.replace(b"damped", b"revised")]
    assert b"revised" in papers(ID)[0].files[f"{ID}.html"]


def test_processes_share_the_pause_between_requests(arxiv, monkeypatch):
    monkeypatch.setenv("MATHKB_ARXIV_DELAY", "0.3")
    code = "import sys; from mathkb.ingest import find_sources; list(find_sources(sys.argv[1:]))"
    processes = [subprocess.Popen([sys.executable, "-c", code, f"2301.0000{n}"]) for n in (1, 2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(arxiv.requests) == 4
    assert all(later[0] - earlier[0] >= 0.3 for earlier, later in pairwise(arxiv.requests))


@pytest.mark.parametrize(
    "given", [f"{ID}.html", f"{ID}.pdf", f"{ID}/", f"./{ID}", f"papers/{ID}", Path(ID), "1413.2122"]
)
def test_a_mistyped_path_asks_nothing(arxiv, given):
    assert "no such file" in failure(given)
    assert arxiv.asked == []


def test_another_url_is_not_fetched(arxiv):
    assert "save the page" in failure(os.environ["MATHKB_ARXIV_URL"] + "/paper.html")
    assert arxiv.asked == []


def test_a_file_named_like_an_id_is_read_from_disk(arxiv):
    Path(ID).write_bytes(tar({"ms.tex": tex()}))
    assert read(papers(ID)[0]).id == ID
    assert arxiv.asked == []


def test_a_withdrawn_paper_is_not_blamed_on_its_format(arxiv):
    arxiv.replies |= {HTML: [(404, {})], SOURCE: [gzip.compress(b"%auto-ignore\nWithdrawn by the author.")]}
    assert "withdrawn" in failure(ID)
