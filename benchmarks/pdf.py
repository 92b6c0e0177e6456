"""CPU time of a whole `analyze` of PDFs, against pdfminer.six's plain text; and time and memory for a long book.

usage: python -m benchmarks.pdf FOLDER        (Linux only)
"""

import argparse
import logging
import os
import tempfile
import time
from contextlib import closing
from itertools import cycle
from pathlib import Path

import pypdfium2 as pdfium
from pdfminer.high_level import extract_text

from benchmarks.timing import command, row, table


def count_pages(path: Path) -> int:
    with closing(pdfium.PdfDocument(path)) as document:
        return len(document)


def analyze(*paths: Path) -> tuple[float, float]:
    """CPU seconds, start-up and workers included, and the peak megabytes of the largest process."""
    before = os.times()
    run = command("analyze", *paths, "--jobs", 1)
    after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, run.megabytes


def book(paper: Path, pages: int, path: Path) -> Path:
    """A paper's pages, over and over."""
    with closing(pdfium.PdfDocument(paper)) as source, closing(pdfium.PdfDocument.new()) as whole:
        whole.import_pages(source, [index for index, _ in zip(cycle(range(len(source))), range(pages))])
        whole.save(path)
    return path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.pdf", description=__doc__)
    parser.add_argument("folder", type=Path, help="a folder of born-digital PDFs")
    papers = sorted(parser.parse_args().folder.glob("*.pdf"))
    pages = sum(map(count_pages, papers))
    logging.getLogger("pdfminer").setLevel(logging.ERROR)
    began = time.process_time()
    for paper in papers:
        extract_text(paper)
    baseline = time.process_time() - began
    seconds, _ = analyze(*papers)
    table(f"{len(papers)} PDFs, {pages} pages", "command", "CPU seconds a page", "times the baseline's rate")
    row("baseline: pdfminer.six, `extract_text`", f"{baseline / pages:.3f}", 1)
    row("`analyze`", f"{seconds / pages:.3f}", f"{baseline / seconds:.1f}")

    longest = max(papers, key=count_pages)
    table(f"A book of the pages of {longest.name}", "pages", "CPU seconds", "peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for length in (1, 50, 500):
            seconds, megabytes = analyze(book(longest, length, Path(folder, f"book-{length}.pdf")))
            row(length, f"{seconds:.1f}", f"{megabytes:.0f}")


if __name__ == "__main__":
    main()
