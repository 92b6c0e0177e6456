"""Who is let in, what is refused, and what the reader survives."""

import gzip
import json
import mimetypes
import os
import re
import signal
import subprocess
import sys

import httpx2
import pytest

from mathkb.store import embedded
from mathkb.store.embedded.folder import StoreFolder
from mathkb.web.server import listen
from tests.commands import mathkb
from tests.papers import FORMULAS, latexml, write
from tests.sources.samples import tar
from tests.web.serving import finished, serving

EDGE = {"article": "spring", "premise": "1", "result": "3", "verdict": "accept"}


def test_only_its_own_names_are_answered(site):
    for host in ("localhost", "LOCALHOST:80", "127.0.0.1:9", "[::1]:9"):
        assert site.get("/api/articles", headers={"Host": host}).status_code == 200
    for host in ("other.example", "localhost.other.example", "127.0.0.1.example", "localhost@a.example", "192.0.2.1"):
        assert site.get("/api/articles", headers={"Host": host}).status_code == 400


def test_other_sites_may_link_to_a_page_and_do_nothing_else(site, local_kb, chain):
    for headers in (
        {"Origin": "https://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "same-site"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
    ):
        assert site.post("/api/corrections/edges", json=EDGE, headers=headers).status_code == 403
        assert site.post("/api/uploads?name=a.html", content=latexml(), headers=headers).status_code == 403
        assert site.get("/api/export", headers=headers).status_code == 403
    assert local_kb.corrections() == []
    followed = site.get("/query?cypher=RETURN 6*7", headers=headers)
    assert (followed.status_code, "<td>42" in followed.text) == (200, False)
    own = {"Origin": str(site.base_url).rstrip("/"), "Sec-Fetch-Site": "same-origin"}
    assert site.post("/api/corrections/edges", json=EDGE, headers=own).status_code == 201


def test_every_reply_has_the_strict_policy(site):
    for path in ("/", "/docs", "/nothing", "/api/articles", "/static/dom.js"):
        policy = site.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy


def test_the_maths_font_is_served_with_its_licence(site):
    [font] = re.findall(r'url\("([^"]+woff2)"', site.get("/static/base.css").text)
    assert site.get(f"/static/{font}").content.startswith(b"wOF2")
    assert "SIL OPEN FONT LICENSE" in site.get("/static/STIXTwoMath-LICENSE.txt").text


def test_scripts_are_served_as_scripts_whatever_the_system_says(local_kb):
    mimetypes.add_type("text/plain", ".js")  # as in some Windows registries
    with serving(local_kb) as client:
        assert client.get("/static/dom.js").headers["content-type"].startswith("text/javascript")


def test_a_token_is_asked_of_everyone(local_kb):
    with serving(local_kb, host="0.0.0.0", token="sésame", names=("papers.example",)) as client:
        for path in ("/", "/api/articles", "/openapi.json", "/?token=wrong"):
            assert client.get(path).status_code == 401
        assert client.get("/api/articles", headers={"Authorization": "Bearer no"}).status_code == 401
        entered = client.get("/articles/a%23b?token=sésame&eq=1")
        assert entered.headers["location"] == "/articles/a%23b?eq=1"
        assert "HttpOnly" in entered.headers["set-cookie"]
        assert client.get("/api/articles").status_code == 200
        client.cookies.clear()
        for host, status in [("192.0.2.1:8000", 200), ("papers.example", 200), ("other.example", 400)]:
            headers = {"Host": host, "Authorization": "Bearer sésame".encode()}
            assert client.get("/api/articles", headers=headers).status_code == status


def test_size_limits_hold_whether_or_not_a_length_is_stated(local_kb):
    with serving(local_kb, upload_bytes=1 << 18) as client:
        for body in (b"x" * 300_000, iter([b"x" * 100_000] * 3)):
            reply = client.post("/api/uploads?name=big.html", content=body)
            assert (reply.status_code, "limit of 0.25 MB" in reply.json()["error"]) == (413, True)
        spaces = iter([b" " * 600_000] * 2)
        assert (
            client.post("/api/query", content=spaces, headers={"Content-Type": "application/json"}).status_code == 413
        )
        assert client.get("/api/jobs").json() == []


def test_the_arxiv_box_never_reads_a_path(site, local_kb, arxiv, tmp_path, monkeypatch):
    local = write(tmp_path / "1401.2122" / "private.html", title="Private")
    monkeypatch.chdir(tmp_path)
    for wrong in (str(local), "./1401.2122", "-", "1401.2122!main.tex", "https://other.example/abs/1401.2122", ""):
        assert site.post("/api/arxiv", json={"id": wrong}).status_code == 400
    assert finished(site, site.post("/api/arxiv", json={"id": "1401.2122"}))["state"] == "done"
    assert [listing.title for listing in local_kb.articles()] == ["Fetched"]


def test_a_job_that_waits_for_arxiv_holds_up_neither_pages_nor_the_end(local_kb, arxiv):
    with serving(local_kb) as client:
        job = client.post("/api/arxiv", json={"id": "1401.9999"}).json()
        assert arxiv.wait(120)
        assert client.get("/").status_code == 200
        assert client.get(f"/api/jobs/{job['id']}").json()["state"] == "running"


def test_an_upload_that_unpacks_to_too_much_costs_only_itself(site, local_kb, monkeypatch):
    monkeypatch.setattr("mathkb.pipeline.workers.uploads._MAX_UNPACKED_BYTES", 1 << 20)
    papers = tar({f"p{number}.html": latexml().encode() + b" " * 300_000 for number in range(5)})
    zeros = gzip.compress(bytes(80 << 20), 6)
    for name, data, cause in [("papers.tar", papers, "more than 1 MB of papers"), ("zeros.tex.gz", zeros, "MB")]:
        job = finished(site, site.post(f"/api/uploads?name={name}", content=data))
        assert (job["state"], cause in job["outcomes"][0]["message"]) == ("failed", True), job
    assert finished(site, site.post("/api/uploads?name=next.html", content=latexml()))["state"] == "done"
    assert [listing.id for listing in local_kb.articles()] == ["next"]


def test_the_command_serves_through_an_ingest_and_a_dead_store(embedded_db, tmp_path):
    command = [sys.executable, "-m", "mathkb", "serve", "--port", "0", "--db", embedded_db]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address, token = server.stdout.readline().split()[4].split("?token=")
            assert address.startswith("http://127.0.0.1:") and len(token) > 30
            with httpx2.Client(base_url=address, trust_env=False, timeout=120) as client:
                assert client.get("/api/articles").status_code == 401
                client.headers["Authorization"] = f"Bearer {token}"
                assert client.get("/articles/spring").status_code == 404
                mathkb("ingest", write(tmp_path / "spring.html"), "--db", embedded_db)
                assert client.get("/articles/spring").status_code == 200
                store = StoreFolder(tmp_path / embedded_db)
                assert embedded.stop(store.path)
                assert client.get("/articles/spring").status_code == 200
                os.kill(store.read_state().pid, signal.SIGKILL)
                assert client.post("/api/corrections/edges", json=EDGE).status_code == 201
        finally:
            server.send_signal(signal.SIGINT)
        assert (server.stderr.read(), server.wait()) == ("", 0)


@pytest.mark.parametrize("option", [("--host", "0.0.0.0"), ("--host", ""), ("--allow-host", "papers.example")])
def test_letting_others_in_needs_a_token(option, tmp_path):
    assert "--token" in mathkb("serve", *option, "--db", tmp_path / "store", code=2).stderr
    assert not (tmp_path / "store").exists()


def test_an_outdated_page_judges_the_equations_that_it_shows(site, local_kb, chain, tmp_path):
    page = site.get("/articles/spring?eq=3").text
    body = json.loads(re.search(r"data-correct=\"edges\" data-body='([^']+)'", page)[1])
    local_kb.ingest(write(tmp_path / "spring.html", formulas=["E=mc^2", *FORMULAS]))
    assert site.post("/api/corrections/edges", json=body).json()["description"] == "accepted (3) → (4)"
    outdated = {"article": "spring", "eq": "S1.E3", "version": re.search(r'data-version="(\w+)"', page)[1]}
    assert "reload" in site.get("/fragments/inspector", params=outdated).json()["error"]


def test_a_port_in_use_is_named(tmp_path):
    with listen("127.0.0.1", 0) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in mathkb("serve", "--port", port, "--db", tmp_path, code=1).stderr
