"""A JATS article's front matter."""

from mathkb.ingest.dates import stated_date
from mathkb.ingest.markup.trees import Element, local_name, text_of
from mathkb.ingest.markup.walker import Walker
from mathkb.ingest.names import people_in
from mathkb.model import BibEntry
from mathkb.model.ids import parse_arxiv_id

XLINK_HREF = "{http://www.w3.org/1999/xlink}href"
_OWN_ARXIV_ID = (
    "article-id[@pub-id-type='arxiv' or @pub-id-type='arXiv']"
    " | */custom-meta[contains(translate(meta-name, 'X', 'x'), 'arxiv')]/meta-value"
)


def read_front(article: Element, walker: Walker) -> None:
    meta = article.find("front/article-meta")
    if meta is None:
        return
    builder = walker.builder
    builder.title = walker.plain(meta.find("title-group/article-title"))
    authors = meta.xpath("contrib-group/contrib[@contrib-type='author' or not(@contrib-type)]")
    builder.authors = [person_name(author) for author in authors]
    builder.doi = text_of(meta.find("article-id[@pub-id-type='doi']")) or None
    builder.arxiv_id = next(filter(None, (parse_arxiv_id(text_of(own)) for own in meta.xpath(_OWN_ARXIV_ID))), None)
    # The first full date of publication, else the first month or year.
    dates = filter(None, map(_date, meta.iterfind("pub-date")))
    builder.date = min(dates, key=lambda date: (-len(date), date), default=None)
    builder.licence = _licence(meta)
    abstracts = meta.findall("abstract")
    # Those with a type are summaries for lay readers, teasers and the like.
    for abstract in sorted(abstracts, key=lambda found: "abstract-type" in found.attrib)[:1]:
        walker.block(abstract, "abstract")


def journal_reference(article: Element) -> BibEntry | None:
    """Where the article itself was published, so that a reference with no title can find it."""
    journal = text_of(article.find("front/journal-meta//journal-title"))
    volume, first, number = (
        text_of(article.find(f"front/article-meta/{tag}")) for tag in ("volume", "fpage", "elocation-id")
    )
    if not (journal and volume and (first or number)):
        return None
    return BibEntry("", "", "", journal=journal, volume=volume, page=number or first)


def person_name(person: Element) -> str:
    """The name in a `<contrib>`, `<name>`, `<string-name>` or `<collab>`, given names first."""
    if (group := next(person.iter("collab"), None)) is not None:
        return (group.text or "").strip() or text_of(group)
    if person.find(".//surname") is None:
        typed = text_of(next(person.iter("string-name", "name"), None))
        return next(iter(people_in([typed])), "")
    return " ".join(filter(None, (text_of(person.find(f".//{part}")) for part in ("given-names", "surname", "suffix"))))


def _date(published: Element) -> str | None:
    year, month, day = (text_of(published.find(part)) for part in ("year", "month", "day"))
    return stated_date("-".join(filter(None, (year, month, day)))) or stated_date(year)


def _licence(meta: Element) -> str | None:
    for licence in meta.iter("license"):
        for element in licence.iter():
            if local_name(element) == "license_ref":
                return text_of(element)
            if address := element.get(XLINK_HREF):
                return address
    return None
