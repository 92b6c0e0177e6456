"""Fetches a paper by its arXiv id: its HTML, else its TeX, else its PDF, with arXiv's record of that version."""

import io
import os
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from urllib.parse import urlencode

from msgspec.structs import replace

from mathkb.errors import InputError, ServiceError
from mathkb.ingest.dates import find_date
from mathkb.ingest.fetching import Absent, Fetcher
from mathkb.ingest.finding.search import SearchPlace, guarded, in_stream
from mathkb.ingest.formats import EMPTY_FILE, NOT_AN_ARTICLE, UNKNOWN_FORMAT
from mathkb.ingest.markup.trees import parse_xml
from mathkb.ingest.metadata import metadata_records
from mathkb.ingest.source import Failure, Found, Source
from mathkb.model import Metadata
from mathkb.support.text import decode

T = TypeVar("T")

_DAY = 24 * 3600
_SERVICES = {  # the NAME in MATHKB_ARXIV_NAME_URL: (default, path under MATHKB_ARXIV_URL)
    "HTML": ("https://arxiv.org/html", "/html"),
    "SOURCE": ("https://export.arxiv.org/src", "/src"),
    "PDF": ("https://export.arxiv.org/pdf", "/pdf"),
    "OAI": ("https://oaipmh.arxiv.org/oai", "/oai"),
    "API": ("https://export.arxiv.org/api/query", "/api/query"),
}
_NO_TEXT = "arXiv has no text of it, as when a paper is withdrawn; see its page on arxiv.org for an earlier version"
_WHY_ABSENT = {
    Absent.UNKNOWN: "arXiv has no such paper or version; check the id",
    Absent.WITHDRAWN: _NO_TEXT,
    Absent.WITHHELD: "its author has not made the source public; give the paper as a file",
}


class _UnreadableError(InputError):
    """A download that holds no paper in a format that can be read."""


def fetch_paper(fetcher: Fetcher, article: str, version: int | None, member: str = "") -> Found:
    """The paper's Source, or a Failure. `member` names the main file, and so asks for the TeX."""
    request = _Request(fetcher, article, version)
    try:
        paper = request.source(member) if member else _best_form(request)
    except (InputError, ServiceError) as error:
        return Failure(request.name, str(error))
    if isinstance(paper, Absent):
        return Failure(request.name, _WHY_ABSENT[paper])
    metadata = request.record()
    return replace(paper, metadata=metadata, warnings=(*paper.warnings, *request.warnings))


def _best_form(request: "_Request") -> Source | Absent:
    page = None
    with suppress(InputError):
        page = _found(request.page())
    # A page without equations may hold only the abstract, or have been made from the wrong file.
    if page and b"ltx_equation" in page.files[page.main] and b"</html>" in page.files[page.main][-4096:].lower():
        return page
    try:
        source = request.source()
    except InputError as error:
        if paper := (request.pdf(str(error)) if isinstance(error, _UnreadableError) else None) or page:
            return paper
        raise
    pdf = request.pdf("") if source is Absent.WITHHELD else None
    return _found(source) or pdf or page or source


def _found(reply: T | Absent) -> T | None:
    return None if isinstance(reply, Absent) else reply


class _Request:
    """The downloads for one version of one paper."""

    def __init__(self, fetcher: Fetcher, article: str, version: int | None) -> None:
        self._fetcher = fetcher
        self._article, self._version = article, version
        self.name = f"{article}v{version}" if version else article
        self.warnings: list[str] = []

    def page(self) -> Source | Absent:
        return self._fetch(f"{_url('HTML')}/{self.name}", lambda data: self._paper(data, ".html"))

    def source(self, member: str = "") -> Source | Absent:
        """What the author submitted, which is TeX or a PDF as a rule."""
        return self._fetch(f"{_url('SOURCE')}/{self.name}", lambda data: self._paper(data, "", member))

    def pdf(self, source_problem: str) -> Source | None:
        with suppress(InputError):
            paper = _found(self._fetch(f"{_url('PDF')}/{self.name}", lambda data: self._paper(data, ".pdf")))
            if paper and source_problem:
                self.warnings.append(f"its PDF was read in place of its source: {source_problem.partition(';')[0]}")
            return paper
        return None

    def record(self) -> Metadata:
        """arXiv's record of this version. OAI-PMH is asked first, since only it gives the licence."""
        reason = "arXiv has no record of it"
        for ask in (self._oai_record, self._api_record):
            try:
                if record := ask():
                    if ask == self._api_record:
                        self.warnings.append(f"its licence could not be fetched: {reason}")
                    return record
            except (InputError, ServiceError) as error:
                reason = str(error)
        self.warnings.append(f"its categories and licence could not be fetched: {reason}")
        return Metadata(self._article, self._version)

    def _oai_record(self) -> Metadata | None:
        def ask(form: str) -> Metadata | None:
            query = {"verb": "GetRecord", "identifier": f"oai:arXiv.org:{self._article}", "metadataPrefix": form}
            return _found(self._fetch(f"{_url('OAI')}?{urlencode(query)}", self._record))

        # Only arXivRaw dates each version, but it leaves the accents of names as TeX.
        record = ask("arXivRaw")
        if record and any("\\" in name for name in record.authors):
            with suppress(InputError, ServiceError):
                record = replace(record, authors=(ask("arXiv") or record).authors)
        return record

    def _api_record(self) -> Metadata | None:
        return _found(self._fetch(f"{_url('API')}?{urlencode({'id_list': self.name})}", self._record))

    def _fetch(self, url: str, parse: Callable[[bytes], T]) -> T | Absent:
        # A version never changes, though arXiv makes its HTML again now and then. No version means the latest.
        return self._fetcher.get(url, parse, (180 if self._version else 7) * _DAY, self.warnings.append)

    def _paper(self, data: bytes, suffix: str, member: str = "") -> Source:
        file = self.name.replace("/", "_")
        if data.startswith(b"%PDF-"):
            return Source(self.name, {f"{file}.pdf": data}, f"{file}.pdf")
        search = in_stream(self.name, file + suffix, io.BytesIO(data), SearchPlace(), named=True, member=member)
        found = [item for item in guarded(self.name, search) if not isinstance(item, Metadata)]
        if paper := next((item for item in found if isinstance(item, Source)), None):
            return paper
        problem = found[0].message if found and isinstance(found[0], Failure) else _NO_TEXT
        # Advice about a file is of no use to one who gave an id.
        raise _UnreadableError(_NO_TEXT if problem in (EMPTY_FILE, NOT_AN_ARTICLE, UNKNOWN_FORMAT) else problem)

    def _record(self, data: bytes) -> Metadata:
        """What a reply says of the version that was asked for."""
        records = metadata_records(self.name, io.BytesIO(data))
        record = next((one for one in records if isinstance(one, Metadata) and one.id == self._article), None)
        if record is None:
            raise InputError("arXiv's reply holds no record of it")
        version, root = self._version or record.version, parse_xml(decode(data))
        date = root.findtext(f".//{{*}}version[@version='v{version}']/{{*}}date") or root.findtext(
            "{*}entry/{*}updated"
        )
        if record.version not in (None, version):  # its title, authors and licence are those of the latest version
            record = Metadata(record.id, categories=record.categories)
        return replace(record, version=version, date=find_date(date) if date else record.date)


def _url(service: str) -> str:
    default, path = _SERVICES[service]
    mirror = os.environ.get("MATHKB_ARXIV_URL", "").rstrip("/")
    return os.environ.get(f"MATHKB_ARXIV_{service}_URL", "").rstrip("/") or (mirror + path if mirror else default)
