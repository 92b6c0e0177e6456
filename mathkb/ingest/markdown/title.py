"""The title and authors of a Markdown paper that has no front matter."""

import re
from copy import deepcopy
from itertools import islice

from mathkb.ingest.html import HEADINGS
from mathkb.ingest.markup.trees import Element
from mathkb.ingest.markup.walker import Walker
from mathkb.ingest.names import people_in_byline

_SECTION = re.compile(
    r"(?:\d+(?:\.\d+)*\.?|[IVX]+\.|§ ?\d+\.?) |(?i:(?:abstract|introduction|(?:table of )?contents|summary|preface"
    r"|references|background|notation|proof|摘要)[ .:]*$|(?:theorem|lemma|definition|proposition) \d)"
)
# What a journal prints above a title, and a converter takes for a heading.
_BANNER = re.compile(
    r"(?i)(?:(?:open|access|original|research|regular|review|full|length|short|article|paper|letters?|report"
    r"|communication|preprint|draft)\W*)+|(?:the )?(?:journal|proceedings|annals|transactions) of .*|physical review .*"
)
_FIRST_PAGE = 8  # blocks
_LONGEST_BYLINE = 16
_LOWER_CASE_WORD = re.compile(r"(?<![\w@.-])[a-z]{2,}(?![\w@])")
_MOST_WORDS_IN_ADDRESS = 12


def take_title(root: Element, walker: Walker) -> tuple[str, list[str]] | None:
    """Find the title and the authors among the opening blocks, and take them out of the tree with the banners above."""
    opening = [
        block for block in root[: _FIRST_PAGE * 2] if block.tag != "p" or (block.text or "").strip() or len(block)
    ]
    for block in opening:
        if block.tag in HEADINGS:
            for mark in block.findall("sup"):
                if not (mark.text or "").strip("*∗†‡ 1"):
                    mark.clear(keep_tail=True)
    title = _heading(root, opening[:_FIRST_PAGE], walker)
    if title is None:
        title = _line(opening[:_FIRST_PAGE], walker)
    if title is None:
        return None
    text = walker.plain(title).rstrip("*∗†‡ ")
    for heading in (title, *(above for above in title.itersiblings(*HEADINGS, preceding=True))):
        heading.clear(keep_tail=True)
        heading.tag = "span"
    return text, _take_authors(title, walker)


def _take_authors(title: Element, walker: Walker) -> list[str]:
    """The names in the blocks between the title and the abstract or the first section."""
    authors: list[str] = []
    blocks = list(islice(title.itersiblings(), _LONGEST_BYLINE))
    has_abstract = any(walker.plain(block).lower().startswith("abstract") for block in blocks)
    for block in blocks:
        unmarked = deepcopy(block)
        for mark in unmarked.iter("sup"):
            mark.text = "†"
        text = walker.with_italics(unmarked, keep_lines=True).replace("*", "").strip()
        names = people_in_byline(text)
        is_prose = len(_LOWER_CASE_WORD.findall(text)) > _MOST_WORDS_IN_ADDRESS
        if not names and (is_prose or _SECTION.match(text) or text.lower().startswith("abstract")):
            break
        # With no abstract below it, a heading of a few capitalised words is more often that of a section.
        if block.tag == "p" or (block.tag in HEADINGS and (has_abstract or re.search(r"\b\w\. |,", text))):
            authors += names
            if names:
                block.clear(keep_tail=True)
                block.tag = "span"
        elif block.tag in HEADINGS:
            break
    return list(dict.fromkeys(authors))


def _heading(root: Element, opening: list[Element], walker: Walker) -> Element | None:
    """The first heading, or the longest of a run of them. One below the top level must open the file."""
    headings: list[Element] = []
    for heading in root.iter(*HEADINGS):
        text = walker.plain(heading)
        if _SECTION.match(text) or (headings and heading not in opening):
            break
        if text and not _BANNER.fullmatch(text):
            headings.append(heading)
    if not headings:
        return None
    run = [next((heading for heading in headings[:2] if heading.tag == "h1"), headings[0])]
    while (following := run[-1].getnext()) in headings and walker.plain(run[-1]).isupper():
        if following is None or following.tag != run[0].tag:
            break
        run.append(following)
    title = max(run, key=lambda heading: len(walker.plain(heading)))
    if title.tag == "h1":
        return title
    above = [block for block in opening[: opening.index(title)] if block.tag == "p"] if title in opening else None
    is_first = above is not None and all(_is_line(walker.plain(block)) for block in above)
    return title if is_first else None


def _line(opening: list[Element], walker: Walker) -> Element | None:
    """A first paragraph that is all bold, or that is one line and stands above the abstract."""
    if len(opening) < 2 or opening[0].tag != "p":
        return None
    first, text = opening[0], walker.plain(opening[0])
    is_bold = len(first) == 1 and first[0].tag == "strong" and walker.plain(first[0]) == text
    has_abstract = any(walker.plain(block).lower().startswith("abstract") for block in opening[1:])
    is_title = (is_bold or has_abstract) and _is_line(text) and " " in text and not text.endswith(":")
    return first if is_title and not _SECTION.match(text) and not _BANNER.fullmatch(text) else None


def _is_line(text: str) -> bool:
    return len(text) < 200 and not re.search(r"[a-z]{3}\.$|\$\$", text)
