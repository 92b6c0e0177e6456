"""The `.bbl` file of biblatex, which holds fields and no printed text."""

import re
from collections.abc import Iterator

from mathkb.ingest.latex.bibliography.records import OTHERS, BibRecord, PersonName
from mathkb.ingest.latex.tokens import groups

_ENTRY = re.compile(r"\\entry\{(?P<key>[^{}]*)\}\{(?P<kind>[^{}]*)\}")
_PART = re.compile(r"\\(?P<command>field|list|name)\{(?P<name>\w+)\}|\\verb\{(?P<verbatim>\w+)\}")
_NAME_PART = re.compile(r"\b(family|given|prefix)=")
_LAYOUT = re.compile(r"%\n\s*")
_MARKS = {r"\bibrangedash": "--", r"\bibrangessep": ", ", r"\bibinitperiod": ".", r"\bibinithyphendelim": ".-"}
_MARK = re.compile(r"(\\bib(?:range|init|namedelim)[a-z]*) ?")


def is_biblatex(text: str) -> bool:
    return r"\endentry" in text


def read_records(text: str) -> Iterator[BibRecord]:
    """Its entries in order. The label of each is the alphabetic one, where the style has such labels."""
    for block in _MARK.sub(lambda mark: _MARKS.get(mark[1], " "), _LAYOUT.sub("", text)).split(r"\endentry"):
        if entry := _ENTRY.search(block):
            yield _record(entry, block)


def _record(entry: re.Match[str], block: str) -> BibRecord:
    fields: dict[str, str] = {}
    people: dict[str, list[PersonName]] = {}
    parts = list(_PART.finditer(block))
    for part, end in zip(parts, [*(part.start() for part in parts[1:]), len(block)], strict=False):
        text = block[part.end() : end]
        if part["verbatim"]:
            fields[part["verbatim"]] = "".join(re.findall(r"\\verb (\S*)", text))
        elif arguments := groups(text):
            if part["command"] == "name":
                people[part["name"]] = list(map(_name, groups(arguments[-1])))
            else:
                fields[part["name"]] = arguments[0] if part["command"] == "field" else ", ".join(groups(arguments[-1]))
    authors = people.get("author") or people.get("editor") or []
    authors += [OTHERS] if r"\true{moreauthor}" in block else []
    return BibRecord(entry["key"], authors, fields, entry["kind"])


def _name(text: str) -> PersonName:
    """Its parts are named, or in files from before 2016 stand in order, each followed by its initials."""
    _, *named = _NAME_PART.split(text)
    if named:
        parts = {name: "".join(groups(value)[:1]) for name, value in zip(named[::2], named[1::2], strict=True)}
        return PersonName(parts.get("given", ""), parts.get("family", ""), parts.get("prefix", ""))
    _, family, _, given, _, particle, *_ = [*groups(text), *[""] * 6]
    return PersonName(given, family, particle)
