"""A BibTeX database: the entries that a paper cites."""

import logging
import re
from collections.abc import Callable, Collection, Iterable
from typing import TYPE_CHECKING

from mathkb.ingest.latex.bibliography.records import BibRecord, split_names

if TYPE_CHECKING:
    from bibtexparser.model import Entry

MAX_ENTRIES = 5000

_BLOCK = re.compile(r"^[ \t]*@[ \t]*(?P<kind>\w+)\s*[{(]\s*(?P<key>[^\s,=]*)", re.MULTILINE)
_CROSSREF = re.compile(r"(?i:crossref)\s*=\s*[{\"]([^{}\"]+)")
_VALUE_MARK = re.compile(r'[{}"#]')
_UNESCAPED_PERCENT = re.compile(r"(?<!\\)%")

logging.getLogger("bibtexparser").addHandler(logging.NullHandler())  # what it cannot parse becomes our own warning


def read_records(texts: Iterable[str], keys: Collection[str] | None, warn: Callable[[str], None]) -> list[BibRecord]:
    """The entries with these keys, in their order, or with no keys all entries. As in BibTeX, case does not matter."""
    from bibtexparser.entrypoint import parse_string  # slow to import
    from bibtexparser.model import Entry

    strings, blocks = _blocks("\n".join(texts))
    spelled = {key.lower(): key for key in reversed(list(keys or ()))}
    wanted = [key for key in dict.fromkeys(map(str.lower, keys or ())) if key in blocks]
    if len(wanted) > MAX_ENTRIES:
        warn(f"only the first {MAX_ENTRIES:,} entries of the bibliography were read")
        del wanted[MAX_ENTRIES:]
    parents = {parent.lower() for key in wanted for parent in _CROSSREF.findall(blocks[key])} & blocks.keys()
    library = parse_string("\n".join([*strings, *(blocks[key] for key in {*wanted, *parents})]), parse_stack=[])
    macros: dict[str, str] = {}
    for string in library.strings:
        macros[string.key.lower()] = _value(string.value, macros)
    salvaged = (block.ignore_error_block for block in library.failed_blocks)  # such as one with a field given twice
    entries = [*library.entries, *(block for block in salvaged if isinstance(block, Entry))]
    found = {entry.key.lower(): (entry, _fields(entry, macros)) for entry in entries}
    if broken := [spelled[key] for key in wanted if key not in found]:
        warn(f"these entries of the .bib file are malformed, and were left out: {', '.join(broken[:12])}")
    records = []
    for key in filter(found.__contains__, wanted):
        entry, fields = found[key]
        if parent := found.get(fields.get("crossref", "").lower()):
            fields = {"booktitle": parent[1].get("title", ""), **parent[1], **fields}
        authors = split_names(fields.get("author") or fields.get("editor") or "")
        records.append(BibRecord(spelled[key], authors, fields, entry.entry_type.lower()))
    return records


def all_keys(texts: Iterable[str]) -> list[str]:
    blocks = (block for text in texts for block in _BLOCK.finditer(text))
    return [block["key"] for block in blocks if block["kind"].lower() not in ("string", "comment", "preamble")]


def _blocks(text: str) -> tuple[list[str], dict[str, str]]:
    """The text of each abbreviation, and of each entry by key. A database can be large, so only some are parsed."""
    starts = list(_BLOCK.finditer(text))
    strings: list[str] = []
    entries: dict[str, str] = {}
    for start, end in zip(starts, [*(start.start() for start in starts[1:]), len(text)], strict=False):
        if start["kind"].lower() == "string":
            strings.append(text[start.start() : end])
        else:
            entries.setdefault(start["key"].lower(), text[start.start() : end])
    return strings, entries


def _fields(entry: "Entry", macros: dict[str, str]) -> dict[str, str]:
    # Of a field that is given twice, BibTeX takes the first. A comment line may stand before a field's name.
    return {
        field.key.rpartition("\n")[2].strip().lower(): _value(str(field.value), macros) for field in entry.fields[::-1]
    }


def _value(raw: str, macros: dict[str, str]) -> str:
    """A field's parts, each in braces, in quotes or an abbreviation, joined where `#` stands between them."""
    parts: list[str] = []
    start = depth = 0
    quoted = False
    for mark in _VALUE_MARK.finditer(raw) if "#" in raw else ():
        depth += (mark[0] == "{") - (mark[0] == "}")
        quoted ^= mark[0] == '"' and not depth
        if mark[0] == "#" and not depth and not quoted:
            parts.append(raw[start : mark.start()].strip())
            start = mark.end()
    parts.append(raw[start:].strip())
    joined = "".join(part[1:-1] if part[:1] in '{"' else macros.get(part.lower(), part) for part in parts)
    return _UNESCAPED_PERCENT.sub(r"\\%", re.sub(r"\s+", " ", joined[:20_000]))
