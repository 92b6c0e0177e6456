"""Steps that browser tests share."""

from pathlib import Path

PHONE = {"width": 360, "height": 740}


def marked(page, selector):
    return sorted(page.locator(selector).evaluate_all("found => found.map(one => one.dataset.eq)"))


def downloaded(page, link):
    with page.expect_download() as download:
        link.click()
    return Path(download.value.path()).read_text(encoding="utf-8")


def follow(link):
    """Wait for the next page's scripts too: its text is there before they are."""
    with link.page.expect_navigation():
        link.click()


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def forgive_failed_requests(page):
    """Chromium logs each as an error, and this test made them fail."""
    page.faults[:] = [fault for fault in page.faults if not fault.startswith("Failed to load resource")]
