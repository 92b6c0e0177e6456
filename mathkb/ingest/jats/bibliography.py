"""A JATS article's reference list, and the links that cite it."""

import re

from mathkb.ingest.jats.front import XLINK_HREF, person_name
from mathkb.ingest.markup.trees import Element, text_before, text_of
from mathkb.ingest.markup.walker import Walker, linked_ids

_CITATIONS = ("mixed-citation", "element-citation", "nlm-citation", "citation")
_PEOPLE = ("name", "string-name", "collab")
# Names that stand after the title with no role are the editors of the book.
_AUTHORS = (
    "*[not(preceding-sibling::article-title or preceding-sibling::chapter-title)]"
    " | person-group[not(@person-group-type) or @person-group-type='author']/*"
)
_UNPRINTED = "label | object-id | issn | pub-id[@pub-id-type='coden' or @pub-id-type='pmid' or @pub-id-type='pmcid']"
_BETWEEN_LINKS = re.compile(r"\s*(?:(?P<dash>[-–—−]+)|[,;]?)\s*")
_OPENING = re.compile(r"[\[(]\s*$")
_CLOSING = re.compile(r"(?:\s*[,:]\s*(?P<locator>(?:[^\[\]();]|\([^()]*\)){1,60}))?\s*[\])]")
_NOTE_IN_LINK = re.compile(r"\[\d+, *([^\d\s].*)\]")


def write_entries(article: Element, walker: Walker) -> dict[str, list[str]]:
    """Add each work that a `<ref>` names. Returns the keys of the entries under each id, in the list's order."""
    keys: dict[str, list[str]] = {}
    for number, ref in enumerate(article.xpath("(body | back)//ref"), 1):
        name = ref.get("id") or f"ref{number}"
        label = text_of(ref.find("label")).strip("[](). ")
        works = list(ref.iter(*_CITATIONS)) or ref.findall("note")
        if ref.find("citation-alternatives") is not None or len({work.tag for work in works}) > 1:
            works = [max(works, key=len)]  # forms of one work
        keys[name] = [name if at == 0 else work.get("id") or f"{name}-{at + 1}" for at, work in enumerate(works)]
        for key, work in zip(keys[name], works, strict=True):
            keys.setdefault(work.get("id") or key, [key])
            _write_entry(work, key, label, walker)
    return keys


def _write_entry(work: Element, key: str, label: str, walker: Walker) -> None:
    def field(*tags: str) -> str | None:
        return next(filter(None, (walker.plain(work.find(f".//{tag}")) for tag in tags)), None)

    authors = [person_name(person) for person in work.xpath(_AUTHORS) if person.tag in _PEOPLE]
    marked = work.iter("pub-id", "ext-link", "uri", "elocation-id", "object-id")
    arxiv, doi = linked_ids(address for link in marked for address in (link.get(XLINK_HREF, ""), text_of(link)))
    title, source = field("article-title", "chapter-title", "part-title", "data-title"), field("source")
    nature = work.get("publication-type") or work.get("citation-type")
    is_book = not title and (nature in ("book", "thesis", "report") or not (nature or field("volume", "fpage")))
    year = re.search(r"\d{4}", field("year", "date", "string-date") or "")
    page = re.match(r"[\w.]+$|\w+(?= ?[-–])", field("fpage", "page-range", "elocation-id") or "")
    walker.builder.bibliography_entry(
        key,
        label,
        _printed(work, walker),
        title=((source if is_book else title) or "").rstrip(".") or None,
        authors=authors,
        year=int(year[0]) if year else None,
        arxiv=arxiv,
        doi=doi,
        journal=None if is_book else source,
        volume=field("volume"),
        page=page[0] if page else None,
    )


def _printed(work: Element, walker: Walker) -> str:
    """An entry's text. Where the file leaves the punctuation between its fields to a style sheet, commas are put in."""
    for unprinted in work.xpath(_UNPRINTED):
        unprinted.clear(keep_tail=True)
    for person in list(work.iter("name")):
        name = person_name(person)
        person.clear(keep_tail=True)
        person.text = name
    for parent in (work, *work.iter("person-group")):
        is_bare = not any((part.tail or "").strip() for part in parent)
        for part in parent[:-1]:
            if (is_bare or not part.tail) and text_of(part):
                part.tail = "–" if part.tag == "fpage" and parent.find("lpage") is not None else ", "
    for identifier in work.iter("pub-id"):
        identifier.text = f" {identifier.text or ''}"
    return walker.with_italics(work).replace(" ,", ",").replace("( ", "(").strip(" ,")


def join_citations(article: Element, keys: dict[str, list[str]], walker: Walker) -> None:
    """Make each run of links such as `[3–5, 9, Theorem 2]` one `<citation>`, with all its keys and its locator."""
    order = list(keys)
    place = {name: at for at, name in enumerate(order)}

    def cites(link: Element) -> bool:
        names = link.get("rid", "").split()
        return link.tag == "xref" and (link.get("ref-type") == "bibr" or any(name in keys for name in names))

    for first in list(article.iter("xref")):
        parent = first.getparent()
        if parent is None or not cites(first):
            continue
        names, printed = first.get("rid", "").split(), walker.plain(first)
        while (link := first.getnext()) is not None and cites(link):
            between = _BETWEEN_LINKS.fullmatch(first.tail or "")
            if between is None:
                break
            more = link.get("rid", "").split()
            if between["dash"] and names and more and names[-1] in place and more[0] in place:
                names += order[place[names[-1]] + 1 : place[more[0]]]
            names += more
            printed += between[0] + walker.plain(link)
            first.tail = link.tail
            parent.remove(link)
        printed, locator = _with_brackets(first, printed)
        first.clear(keep_tail=True)
        first.tag, first.text = "citation", printed
        first.set("keys", " ".join(dict.fromkeys(key for name in names for key in keys.get(name, ()))))
        first.set("locator", locator)


def _with_brackets(link: Element, printed: str) -> tuple[str, str]:
    """The citation with the brackets and the locator that stand around its link, which are taken out of the prose."""
    previous, parent = link.getprevious(), link.getparent()
    assert parent is not None
    before = text_before(link)
    opening, closing = _OPENING.search(before, max(0, len(before) - 40)), _CLOSING.match(link.tail or "")
    if opening is None or closing is None:
        inside = _NOTE_IN_LINK.fullmatch(printed)
        return printed, inside[1] if inside else ""
    if previous is None:
        parent.text = before[: opening.start()]
    else:
        previous.tail = before[: opening.start()]
    link.tail = closing.string[closing.end() :]
    return opening[0].strip() + printed + closing[0].strip(), closing["locator"] or ""
