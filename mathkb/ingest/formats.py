"""The formats that mathkb reads: how each is recognised, which module reads it, and how much of a paper it keeps."""

import posixpath
import re
from collections.abc import Callable
from importlib import import_module

from msgspec import Struct

from mathkb.errors import InputError
from mathkb.ingest.source import Source
from mathkb.model import Article

HTML_SUFFIXES = frozenset({".html", ".htm", ".xhtml"})
XML_SUFFIXES = frozenset({".xml", ".nxml", ".jats"})
LATEX_SUFFIXES = frozenset({".tex", ".ltx", ".latex"})
MARKDOWN_SUFFIXES = frozenset({".md", ".mmd", ".markdown", ".qmd", ".rmd", ".ipynb"})
PAPER_SUFFIXES = HTML_SUFFIXES | XML_SUFFIXES | LATEX_SUFFIXES | MARKDOWN_SUFFIXES

TEX_DOCUMENT = r"\\(?:document(?:class|style)|begin\s*\{document\}|bye\b|input\s+harvmac)"
CONVERT_PDF = "give its PDF instead"
SCAN_ADVICE = "convert it to Markdown with Marker or MinerU, and give that"
EMPTY_FILE = "the file is empty; download or save it again"
NOT_TEXT = "this is a binary file, or UTF-16 text with no byte-order mark"
FORMATS_ADVICE = "give a paper as PDF, LaTeXML HTML, LaTeX, Markdown or JATS XML"
UNKNOWN_FORMAT = f"this is not a paper in a known format; {FORMATS_ADVICE}"
NOT_AN_ARTICLE = f"this page is not an article from arXiv, a journal or Wikipedia; {FORMATS_ADVICE}"
ADVICE_BY_SUFFIX = {
    suffix: advice
    for suffixes, advice in {
        ".doc .docx .odt .rtf .epub": "mathkb does not read this kind of document; convert it to Markdown with pandoc",
        ".xls .xlsx .ods": "mathkb does not read workbooks; save the table as CSV",
        ".djvu .djv": f"mathkb does not read scans; {SCAN_ADVICE}",
        ".7z .rar .zst": "mathkb does not open this kind of archive; unpack it and give the folder",
    }.items()
    for suffix in suffixes.split()
}
UNTELLING_SUFFIXES = {"", ".txt", ".bak"}
_CONTROL = re.compile(r"[\x01-\x08\x0e-\x1f]")
_MARKUP_START = re.compile(
    r"\s*+(?:<!--.{0,2000}?-->\s*)?<(?:\?xml|!doctype|html|article|pmc-articleset|arxivfilesplit)\b",
    re.IGNORECASE | re.DOTALL,
)


class Format(Struct, frozen=True):
    name: str  # also the name of its reader, a module of this package with `read(source)`
    rank: int  # an article is not replaced by one of a lower rank
    suffixes: frozenset[str]
    sign: str  # a pattern that its text holds
    is_markup: bool = True  # markup is told by its sign alone; plain text by its suffix, if that is a known one

    def read(self, source: Source) -> Article:
        reader: Callable[[Source], Article] = import_module(f"mathkb.ingest.{self.name}").read
        return reader(source)


PDF = Format("pdf", 2, frozenset({".pdf"}), "%PDF-", False)
# The first that fits is taken.
FORMATS = (
    Format(
        "ntcir",
        1,
        HTML_SUFFIXES,
        r"\A\s*<ARXIVFILESPLIT|\A.{0,600}?</head>\s*<body>\s*<div\s[^>]{0,200}\bltx_para\b(?!.*</article>)",
    ),
    Format("latexml", 4, HTML_SUFFIXES, r"ltx_(?:document|page_main|para|equation|section|p)\b"),
    Format(
        "jats",
        4,
        XML_SUFFIXES,
        r"\A(?!.{0,5000}?<html)(?>.{0,5000}?<article[\s>]).*?<(?:front|disp-formula|sec|body)[\s>]",
    ),
    Format("wikipedia", 4, HTML_SUFFIXES, r'mw-parser-output|mw-content-text|mwe-math-|typeof="mw:|<math[\s>]'),
    Format("latex", 4, LATEX_SUFFIXES, rf"{TEX_DOCUMENT}|(?m:^\\section\*?\{{)", False),
    Format("markdown", 3, MARKDOWN_SUFFIXES, r"(?m:^#{1,6} \S)|\$\$|\\\[|\\begin\{(?:equation|align)", False),
)


def format_rank(name: str) -> int:
    """Higher is better. An unknown name ranks lowest."""
    return next((known.rank for known in (PDF, *FORMATS) if known.name == name), 0)


def suffix_of(path: str) -> str:
    """In lower case. The digits after the dot of an arXiv id are no suffix."""
    suffix = posixpath.splitext(path)[1].lower()
    return "" if suffix[1:2].isdigit() and suffix != ".7z" else suffix


def detect(source: Source) -> Format:
    """The format of a source's main file. Raises InputError, with the reason, if it is no paper."""
    suffix = suffix_of(source.main)
    start = source.files[source.main][:1024]
    if start.lstrip().startswith(b"%PDF-") or (suffix in PDF.suffixes and b"%PDF-" in start):
        return PDF
    if start.lstrip().startswith(b"%!PS"):
        raise InputError("mathkb does not read PostScript; convert it with ps2pdf and give the PDF")
    if suffix in PDF.suffixes and start.strip():
        raise InputError("this is not a PDF, whatever its name says; download it again")
    text = source.text(declared="latin-1")  # the quickest to decode, and every sign is ASCII
    if not text or text.isspace():
        raise InputError(EMPTY_FILE)
    head = text[:8192]
    if "\0" in head or len(_CONTROL.findall(head)) > 1 + len(head) // 25:
        raise InputError(f"{NOT_TEXT}; {FORMATS_ADVICE}, saved as UTF-8")
    if suffix in HTML_SUFFIXES | XML_SUFFIXES or _MARKUP_START.match(text):
        return _markup_format(text)
    if suffix in LATEX_SUFFIXES and "\\" not in text and "$" not in text:
        raise InputError("it holds no TeX; give the paper's main .tex file")
    plain = [known for known in FORMATS if not known.is_markup]
    fitting = [known for known in plain if suffix in known.suffixes]
    if not fitting and suffix in UNTELLING_SUFFIXES:
        fitting = [known for known in plain if re.search(known.sign, text)]
    if not fitting:
        raise InputError(UNKNOWN_FORMAT)
    return fitting[0]


def _markup_format(text: str) -> Format:
    for known in FORMATS:
        if known.is_markup and re.search(known.sign, text, re.DOTALL):
            return known
    if page := re.search(r'name="citation_arxiv_id" content="([\w./-]+)"', text):
        raise InputError(f"this is arXiv's abstract page, not the paper; give the id {page[1]} to fetch the full text")
    raise InputError(NOT_AN_ARTICLE)
