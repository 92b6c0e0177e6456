"""Makes docs/images/reader.png from the demo. Needs the `dev` extra, and `chromium` on the PATH."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

IMAGE = Path(__file__).parent.parent / "docs" / "images" / "reader.png"
MATHKB = [sys.executable, "-m", "mathkb"]
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def photograph(address: str) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        page = browser.new_page(viewport={"width": 1400, "height": 900}, device_scale_factor=1.4)
        page.goto(address.replace("?", "articles/kepler?eq=Theorem+1&"), wait_until="networkidle")
        page.evaluate("document.querySelector('#paper').scrollTo(0, 0)")
        page.screenshot(path=IMAGE)


with TemporaryDirectory() as folder:
    db = ["--db", str(Path(folder, "store"))]
    subprocess.run([*MATHKB, "demo", *db], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    with subprocess.Popen([*MATHKB, "serve", "--port", "0", *db], stdout=subprocess.PIPE, text=True) as server:
        try:
            photograph(next(word for word in server.stdout.readline().split() if word.startswith("http")))
        finally:
            server.terminate()
    subprocess.run([*MATHKB, "stop", *db], check=True, stdout=subprocess.DEVNULL)
print(f"Wrote {IMAGE}, {IMAGE.stat().st_size // 1000} KB.")
