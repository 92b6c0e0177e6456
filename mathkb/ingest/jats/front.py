"""A JATS article's front matter."""

from mathkb.ingest.dates import find_date
from mathkb.ingest.trees import Element, local_name, text_of
from mathkb.ingest.walker import Walker
from mathkb.model.ids import parse_arxiv_id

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
    builder.authors = [_name(author) for author in authors]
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


def _name(author: Element) -> str:
    if author.find(".//surname") is not None and author.find("collab") is None:
        return f"{text_of(author.find('.//given-names'))} {text_of(author.find('.//surname'))}"
    return author.findtext("collab") or text_of(author.find("string-name"))


def _date(published: Element) -> str | None:
    year, month, day = (text_of(published.find(part)) for part in ("year", "month", "day"))
    partial = f"{year}-{month:0>2}" if month.isdigit() else year
    return find_date(f"{year}-{month}-{day}") or (partial if year.isdigit() else None)


def _licence(meta: Element) -> str | None:
    for licence in meta.iter("license"):
        for element in licence.iter():
            if local_name(element) == "license_ref":
                return text_of(element)
            if address := element.get("{http://www.w3.org/1999/xlink}href"):
                return address
    return None
