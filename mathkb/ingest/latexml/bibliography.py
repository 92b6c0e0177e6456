"""LaTeXML's bibliography entries and citations."""

import re
from urllib.parse import unquote

from mathkb.ingest.markup.trees import Element, classes
from mathkb.ingest.markup.walker import Walker, linked_ids
from mathkb.model import Citation

_ENTRY_ID = re.compile(r"(?:^|\.)bibx?\d+$")
_NAME_SEPARATOR = re.compile(r",? and |, (?!Jr)| et al\.?")


def write_entry(item: Element, walker: Walker) -> None:
    """Add a `ltx_bibitem`. One that LaTeXML made from a .bib file has its fields marked."""
    label, blocks = "", []
    for child in item:
        names = child.get("class", "")
        if "ltx_bibblock" not in names:
            label = label or walker.plain(child)
        elif "ltx_bib_cited" not in names:
            blocks.append(walker.with_italics(child))
    key = item.get("id") or label
    label = label[1:-1].strip() if label[:1] + label[-1:] in ("[]", "()") else label
    arxiv, doi = linked_ids(link.get("href", "") for link in item.iter("a"))
    marked = (span for span in item.iter("span") if "ltx_bib_" in span.get("class", ""))
    fields = {name.removeprefix("ltx_bib_"): walker.plain(span) for span in marked for name in classes(span)}
    if not fields:
        walker.builder.bibliography_entry(key, label, " ".join(blocks), arxiv=arxiv, doi=doi)
        return
    year = re.search(r"\d{4}", fields.get("year", ""))
    walker.builder.bibliography_entry(
        key,
        label,
        " ".join(blocks),
        title=fields.get("title", "").rstrip(".,") or None,
        authors=filter(None, map(str.strip, _NAME_SEPARATOR.split(fields.get("author", "")))),
        year=int(year[0]) if year else None,
        arxiv=arxiv,
        doi=doi,
        journal=fields.get("journal"),
        volume=fields.get("volume"),
        page=next(iter(re.findall(r"\w*\d\w*", fields.get("pages", ""))), None),
    )


def citation_of(cite: Element, walker: Walker) -> Citation:
    """A `ltx_cite`. Its locator is what follows its last link: `[12, Theorem 2.1]`."""
    printed = walker.plain(cite)
    links = [link for link in cite.iter("a") if _ENTRY_ID.search(link.get("href", ""))]
    keys = tuple(dict.fromkeys(unquote(link.attrib["href"].rpartition("#")[2]) for link in links))
    if (
        not links
        or "," not in printed
        or ((links[-1].tail or "").strip() in ("]", ")") and links[-1].getnext() is None)
    ):
        return Citation(printed, keys)
    last = links[-1]
    while not (last.tail or "").strip() and last.getnext() is None and (parent := last.getparent()) is not cite:
        last = parent if parent is not None else cite
    note = walker.plain_after(last)
    # The bracket that closes the citation is left over; one that closes "Eq. (7)" is not.
    if note.count(")") + note.count("]") > note.count("(") + note.count("["):
        note = note[:-1]
    return Citation(printed, keys, note.strip(" ,;:") or None)
