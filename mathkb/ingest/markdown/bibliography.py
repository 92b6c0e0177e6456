"""The reference list in a Markdown paper's text."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from msgspec import Struct

from mathkb.ingest.html import HEADINGS, is_bibliography_title
from mathkb.ingest.markup.trees import Element
from mathkb.ingest.markup.walker import Walker, linked_ids
from mathkb.model import BibEntry

_LABEL = re.compile(
    r"\s*(?:\[(?P<square>[^\[\]]{1,30})\]|\((?P<round>\d{1,3})\)|(?P<dotted>\d{1,3})(?:[.)](?!\d)|(?= ?[A-Z]))"
    # Nougat repeats natbib's label before the entry.
    r"|(?P<named>(?P<first>[^\W\d][\w'’-]+)[^().,]{0,40}(?:al\.)? [(\[]\d{4}[a-z]?[)\]])"
    r"(?= (?:\S+ ){0,4}?(?P=first)\b))\s*"
)
_RAISED_LABEL = re.compile(r"^\$(?:\{\})?\^\{?(\d{1,3})\}?(?:\\\w+\s*\{([^{}]*)\})?\$")
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d")
_NAME = re.compile(r"[A-Z]\.[ -]?[^\W\d]|[A-Z][\w'’-]+,? [A-Z]{1,2}\b[.,]")
_SHORTEST_UNTITLED_LIST = 3
_LONGEST_NOTE = 2  # blocks between two entries


class _Line(Struct):
    text: str
    links: list[str]
    opens_block: bool
    key: str | None = None
    label: str | None = None


def take_reference_lists(root: Element, walker: Walker, has_display: set[Element]) -> list[BibEntry]:
    """The entries of the reference lists, which are taken out of the tree. `has_display` are blocks that hold one."""
    lists = [list(_list_under(title, walker, has_display)) for title in root if _is_title(title, walker)]
    lists = lists or [_untitled_list(root, walker, has_display)]
    entries: list[BibEntry] = []
    for blocks in lists:
        listed = [block for block in blocks if not _is_title(block, walker)]
        entries += _entries([line for block in listed for line in _lines(block, walker)], len(entries))
        for block in blocks:
            block.clear()
            block.tag = "span"
    return entries


def _is_title(block: Element, walker: Walker) -> bool:
    is_short = block.tag == "p" and len(block.text or "") < 30 and len(block) < 2
    return (block.tag in HEADINGS or is_short) and is_bibliography_title(walker.plain(block))


def _list_under(title: Element, walker: Walker, has_display: set[Element]) -> Iterator[Element]:
    """The title and the blocks under it. A display shows that an appendix follows with no heading."""
    yield title
    blocks = list(takewhile(lambda block: block.tag not in HEADINGS, title.itersiblings()))
    end = next((at for at, block in enumerate(blocks) if block in has_display), None)
    if end is not None:
        while end and not _YEAR.search(walker.plain(blocks[end - 1])):
            end -= 1
    for block in blocks[:end]:
        if block.tag in ("p", "ul", "ol", "div") and not re.match(
            r"(?:Fig(?:ure|\.)|Table|Footnote) ", block.text or ""
        ):
            yield block


def _untitled_list(root: Element, walker: Walker, has_display: set[Element]) -> list[Element]:
    """Physics journals print no heading. Their list is the longest run of numbered entries with names and years."""
    runs: list[dict[Element, int]] = [{}]  # the entries in each block
    between: list[Element] = []
    for block in root:
        is_text = block.tag in ("p", "ul", "ol") and block not in has_display
        if is_text and (count := _dated_entries(block, walker)):
            runs[-1] |= dict.fromkeys(between, 0) | {block: count}
            between = []
        elif is_text and runs[-1] and len(between) < _LONGEST_NOTE:
            between.append(block)
        elif runs[-1]:
            runs, between = [*runs, {}], []
    longest = max(runs, key=lambda run: sum(run.values()))
    return list(longest) if sum(longest.values()) >= _SHORTEST_UNTITLED_LIST else []


def _dated_entries(block: Element, walker: Walker) -> int:
    """The number of entries in a block, if they make up most of it."""
    if block.tag == "p" and (block.text or "").lstrip()[:1].isalpha():
        return 0
    labelled = [(line.label, line.text) if line.label else _label(line.text) for line in _lines(block, walker)]
    texts = [text for label, text in labelled if label]
    count = sum(bool(_NAME.match(text) and (_YEAR.search(text) or "arXiv" in text)) for text in texts)
    return count if 2 * count > len(texts) else 0


def _lines(block: Element, walker: Walker) -> Iterator[_Line]:
    if block.tag in ("ul", "ol", "div") and len(block):
        start = block.get("start", "1")
        for number, item in enumerate(block, int(start) if start.isdecimal() else 1):
            for line in _lines(item, walker):
                line.label = str(number) if block.tag == "ol" and line.opens_block else line.label
                yield line
    else:
        marked = block.find("cite")
        links = [link.get("href", "") for link in block.iter("a")]
        texts = walker.with_italics(block, keep_lines=True).split("\n")
        for at, text in enumerate(texts):
            line = _Line(text.strip(), links if len(texts) == 1 else [], at == 0)
            if marked is not None and at == 0:
                line.key, line.label = marked.get("key"), marked.get("label") or None
            yield line


def _label(text: str) -> tuple[str | None, str]:
    found = _LABEL.match(text := _RAISED_LABEL.sub(r"[\1] \2", text))
    if found is None:
        return None, text
    return found["square"] or found["round"] or found["dotted"] or found["named"], text[found.end() :]


def _entries(lines: Iterable[_Line], before: int) -> list[BibEntry]:
    """Where entries have labels, a line without one goes on with the entry above."""
    lines = [line for line in lines if line.text]
    blocks = [line for line in lines if line.opens_block]
    labels = (line.key or line.label or _label(line.text)[0] for line in blocks)
    is_labelled = 2 * sum(bool(label) and " " not in (label or "") for label in labels) >= len(blocks)
    groups: list[_Line] = []
    for line in lines:
        label, text = (line.label, line.text) if line.label or line.key else _label(line.text)
        last = groups[-1] if groups else None
        counts_on = bool(last and label and label.isdecimal() and (last.label or "").isdecimal())
        if last and not line.opens_block and label and not line.text.startswith("["):
            label = label if counts_on and int(label) == int(last.label or 0) + 1 else None
        if line.key or (label and (is_labelled or " " in label)):
            groups.append(_Line(text, line.links, True, line.key, label or str(len(groups) + 1)))
        elif last and (is_labelled or not _opens_entry(line, last)):
            last.text += f" {line.text}"
        elif not is_labelled:
            groups.append(_Line(line.text, line.links, True))
    entries = []
    for at, group in enumerate(groups, before + 1):
        arxiv, doi = linked_ids(group.links)
        entries.append(BibEntry(group.key or f"ref{at}", group.label or "", group.text, arxiv=arxiv, doi=doi))
    return entries


def _opens_entry(line: _Line, last: _Line) -> bool:
    if line.opens_block:
        return not line.text[0].islower() or bool(_YEAR.search(last.text))
    return bool(_YEAR.search(last.text) and _YEAR.search(line.text) and re.match(r"[^\W\d][\w'’-]+,? [A-Z]", line.text))
