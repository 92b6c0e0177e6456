"""Citations typed as plain text: "[12, Thm 2.1]", "Refs. 3-5", "Smith et al. (2007)"."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from mathkb.ingest.bibliography.words import LETTER, PARTICLE, UPPER, YEAR
from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, BibEntry, Citation
from mathkb.model.names import folded, surname

_MARKS = MATH + DISPLAY + REFERENCE + CITATION
_DASH = r" ?[-–—−]{1,2} ?"
_NAME = rf"(?:{PARTICLE} ){{0,3}}{UPPER}(?:['’-]?{LETTER}){{1,30}}"
_NAMES = rf"{_NAME}(?:(?:, {_NAME}){{0,4}},? (?:and|&) {_NAME}|,? et\.? al\.?)?"
_YEARS = rf"{YEAR}[a-z]?(?:[,;] ?(?:{YEAR}[a-z]?|[a-z])\b(?!\.))*"
_NOTE = rf"(?:[^()\[\];{_MARKS}]|\([\w.]{{1,8}}\)){{1,60}}"
_BRACKETS = rf"\[(?P<labels>[^\[\]{_MARKS}]{{1,160}})\]"
_AFTER_WORD = (
    rf"(?:(?<=\b[Rr]ef\. )|(?<=\b[Rr]efs\. ))(?P<numbers>\d{{1,3}}(?:(?:{_DASH}|, ?|,? and )\d{{1,3}})*)(?!\w|\.\d)"
)
_NUMBERED = re.compile(rf"{_BRACKETS}|{_AFTER_WORD}")
_AUTHOR_YEAR = re.compile(
    rf"\b(?P<names>{_NAMES})(?:['’]s)?(?: ?[(\[](?P<years>{_YEARS})(?:[,;:] (?P<note>{_NOTE}))?[)\]]"
    rf"|,? (?P<bare>{_YEARS})(?!\w)(?:, (?P<bare_note>(?!{_NAMES},? {YEAR}){_NOTE})(?=[;)\]]))?)"
)
_HAS_YEAR = re.compile(YEAR)
_ITEM = re.compile(rf" ?(?:and )?(?P<first>[^\s,;–—−-]+)(?:{_DASH}(?P<last>\d+))? ?(?:[,;]|$|(?= and ))")
_NAME_SEPARATOR = re.compile(r",? (?:and|&) |, |,? et\.? al\.?")
_SAYS_INTERVAL = re.compile(r"(?:\b(?:interval|range|segment)|[=∈×⊂]) ?\Z")
_LONGEST_RANGE = 40

Found = tuple[int, int, Citation]


class CitationFinder:
    """Finds the citations of one parsed bibliography. What names none of its entries is no citation."""

    def __init__(self, bibliography: Sequence[BibEntry]) -> None:
        self._by_label = {entry.label.replace(" ", ""): entry.key for entry in bibliography if entry.label}
        self._by_author: dict[tuple[str, int], list[BibEntry]] = defaultdict(list)
        for entry in bibliography:
            if entry.authors and entry.year:
                self._by_author[surname(entry.authors[0]), entry.year].append(entry)

    def find(self, text: str) -> Iterator[Found]:
        """Yield the start, end and record of each citation, in order. None holds a mark."""
        reached = 0
        for found in sorted([*self._labelled(text), *self._named(text)], key=lambda found: found[0]):
            if found[0] >= reached:
                reached = found[1]
                yield found

    def _labelled(self, text: str) -> Iterator[Found]:
        if not self._by_label or ("[" not in text and "ef" not in text):
            return
        for match in _NUMBERED.finditer(text):
            if _SAYS_INTERVAL.search(text, max(0, match.start() - 10), match.start()):
                continue
            keys, note = self._keys(match["labels"] or match["numbers"])
            # In "[1, 250]" the rest is no note, so the whole is an interval.
            if keys and (not note or re.match(rf"{LETTER}|[§(]|\d+\.\d", note)):
                yield match.start(), match.end(), Citation(match.group(), keys, note or None)

    def _keys(self, listed: str) -> tuple[tuple[str, ...], str]:
        """The keys of the labels that open the list, and the note after them."""
        labels: list[str] = []
        at = 0
        while (item := _ITEM.match(listed, at)) and (item["first"] in self._by_label or item["first"] == "?"):
            labels.append(item["first"])
            if item["last"] and item["first"].isdecimal() and int(item["last"]) - int(item["first"]) <= _LONGEST_RANGE:
                labels += map(str, range(int(item["first"]) + 1, int(item["last"]) + 1))
            at = item.end()
        keys = dict.fromkeys(self._by_label[label] for label in labels if label in self._by_label)
        return tuple(keys), listed[at:].strip()

    def _named(self, text: str) -> Iterator[Found]:
        if not self._by_author or not _HAS_YEAR.search(text):
            return
        at = 0
        while match := _AUTHOR_YEAR.search(text, at):
            keys = tuple(dict.fromkeys(self._dated(match["names"], match["years"] or match["bare"])))
            if keys:
                yield match.start(), match.end(), Citation(match.group(), keys, match["note"] or match["bare_note"])
            # "Recently, Smith and Lee (2007)" opens with a word that only looks like a name.
            at = match.end() if keys or ", " not in match["names"] else text.index(", ", match.start()) + 2

    def _dated(self, names: str, years: str) -> Iterator[str]:
        surnames = [surname(name) for name in _NAME_SEPARATOR.split(names) if name]
        year = 0
        for digits, letter in re.findall(r"(?=\w)(\d{4})?([a-z])?", years):
            year = int(digits or year)
            entries = self._by_author.get((surnames[0], year), [])
            if len(entries) > 1:
                entries = [entry for entry in entries if _has_authors(entry, surnames, " al" in names)]
            if letter and len(entries) > 1:
                lettered = [entry for entry in entries if f"{year}{letter}" in folded(entry.label + entry.text)]
                entries = lettered or entries[ord(letter) - ord("a") :][:1]
            if len(entries) == 1:
                yield entries[0].key


def _has_authors(entry: BibEntry, surnames: list[str], and_others: bool) -> bool:
    if and_others:
        return len(entry.authors) > 2 or "et al" in entry.text
    return [surname(author) for author in entry.authors] == surnames
