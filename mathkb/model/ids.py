"""Article ids, in all the ways that people spell them."""

import re
from urllib.parse import unquote

ARXIV_ARCHIVES = (
    "acc-phys adap-org alg-geom ao-sci astro-ph atom-ph bayes-an chao-dyn chem-ph cmp-lg comp-gas cond-mat cs dg-ga "
    "funct-an gr-qc hep-ex hep-lat hep-ph hep-th math-ph math mtrl-th nlin nucl-ex nucl-th patt-sol physics plasm-ph "
    "q-alg q-bio quant-ph solv-int supr-con"
)
_MONTH = r"\d\d(?:0[1-9]|1[0-2])"
_ID = (
    rf"(?:(?<!\d)(?P<modern>{_MONTH}\.\d{{4,5}})"
    rf"|(?<![a-z])(?P<archive>{ARXIV_ARCHIVES.replace(' ', '|')})(?:\.[a-z-]{{2,}})?[/_:-]?(?P<serial>{_MONTH}\d{{3}}))"
    r"(?!\d)(?:v(?P<version>\d{1,3}))?"
)
_PREFIX = (
    r"(?:(?:https?://)?(?:[\w.]+\.)?(?:arxiv|ar5iv)\.org/(?:abs|pdf|html|src|e-print|format)/"
    r"|(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:)?10\.48550/arxiv\.|(?:oai:)?arxiv(?:\.org)?[:\s_]\s*)?"
)
_ANYWHERE = re.compile(_ID, re.IGNORECASE)
_WHOLE = re.compile(rf"{_PREFIX}{_ID}(?:\.pdf|(?:/index)?\.html)?/?(?:[?#].*|\s*\[[\w.-]+\])?", re.IGNORECASE)
_DOI_PREFIX = re.compile(r"^(?:(?:https?://)?(?:dx\.)?doi\.org/|doi:\s*)(?=10\.)", re.IGNORECASE)


def parse_arxiv_id(text: str) -> tuple[str, int | None] | None:
    """The id and version, if the whole text is an arXiv id or URL."""
    return _id_and_version(_WHOLE.fullmatch(unquote(text.strip())))


def find_arxiv_id(text: str) -> tuple[str, int | None] | None:
    """The first arXiv id within a text such as a file name."""
    return _id_and_version(_ANYWHERE.search(unquote(text)))


def canonical_id(text: str) -> str:
    """The spelling under which an article is stored."""
    arxiv = parse_arxiv_id(text)
    if arxiv:
        return arxiv[0]
    bare = _DOI_PREFIX.sub("", text.strip())
    return bare.lower() if re.match(r"10\.\d+/", bare) else bare


def first_appeared(article: str, date: str | None) -> str | None:
    """The month in an arXiv id, else the date. A paper's own date may be the day on which it was last typeset."""
    if parse_arxiv_id(article) != (article, None):
        return date
    serial = article.rpartition("/")[2]
    return f"{19 if serial[:2] > '90' else 20}{serial[:2]}-{serial[2:4]}"


def _id_and_version(match: re.Match[str] | None) -> tuple[str, int | None] | None:
    if match is None:
        return None
    article = match["modern"] or f"{match['archive'].lower()}/{match['serial']}"
    return article, int(match["version"]) if match["version"] else None
