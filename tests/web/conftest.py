import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from mathkb import KnowledgeBase
from tests.papers import latexml, write
from tests.servers import in_background
from tests.web.serving import serving

FLAGS = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"


@pytest.fixture
def client(kb, db):
    """The reader over each server in turn."""
    with serving(kb) as opened:
        yield opened


@pytest.fixture
def local_kb(embedded_db):
    with KnowledgeBase(embedded_db) as opened:
        yield opened


@pytest.fixture
def site(local_kb, embedded_db):
    """The reader over the embedded server alone."""
    with serving(local_kb) as opened:
        yield opened


@pytest.fixture
def chain(local_kb, tmp_path):
    """A paper `spring` in `local_kb`, whose predicted edges are 2 → 3 → 4 → 5 → 6."""
    assert local_kb.ingest(write(tmp_path / "spring.html"), extractor="brute-force").added == ["spring"]


@pytest.fixture
def arxiv(monkeypatch):
    """A stand-in that has the paper 1401.2122, and that keeps any request for 1401.9999 waiting."""
    stalled, over = threading.Event(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if "1401.9999" in self.path:
                stalled.set()
                over.wait()
                return
            body = latexml(title="Fetched").encode() if self.path == "/html/1401.2122" else b""
            self.send_response(200 if body else 404)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments):
            pass

    with in_background(ThreadingHTTPServer(("127.0.0.1", 0), Handler)) as server:
        monkeypatch.setenv("MATHKB_ARXIV_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("MATHKB_ARXIV_DELAY", "0")
        yield stalled
        over.set()


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium")
    if chromium is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the browser tests need `chromium` on the PATH")
    expect.set_options(timeout=45_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*FLAGS.split(), "--disable-sync"])


@pytest.fixture
def page(browser, request):
    """A page of the reader: on each server in turn if the test takes `kb`, and else on the embedded one.

    A test fails if its page logs an error, opens a dialog, or asks another site for anything.
    """
    base = str(request.getfixturevalue("client" if "kb" in request.fixturenames else "site").base_url)
    context = browser.new_context(base_url=base, viewport={"width": 1440, "height": 900})
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.faults = faults = []
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url.removeprefix("blob:").startswith(base) or faults.append(request.url))
    yield page
    found = list(faults)
    context.close()
    assert found == []
