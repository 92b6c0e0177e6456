"""The list of authors that opens an entry."""

import re

from mathkb.ingest.bibliography.words import CLOSE, CUT, JOURNAL_WORD, LETTER, OPEN, PARTICLE, UPPER, VENUE_WORD, YEAR

_WORD = rf"(?![JS]r\b)(?:[dl]['’]|de|van)?{UPPER}(?:['’´¨`]?{LETTER})++(?:- ?{LETTER}++)*+['’]?"
_SURNAME = rf"(?:(?i:{PARTICLE})[ -]|v\. ?){{0,3}}{_WORD}"
_FURTHER = rf"(?: (?!(?:{VENUE_WORD}|AND)\b){_SURNAME})"  # a further word of the same name
_INITIAL = rf"(?:{UPPER}|Yu|Ya|Ph|Th|Ch|Chr|Sh|Zh|Kh|St|Wm|Al|Gy|Cs|Sz|Zs|Ts)"
_INITIALS = rf"{_INITIAL}(?: ?\.|(?=[- ]))(?:[ -]{{0,3}}+(?:{_INITIAL}(?: ?\.|(?=[- ]))|[a-z]\.)){{0,5}}"
_JUNIOR = r"(?:,? (?:Jr|Sr)\b\.?| III?\b)?"
_ENDS_NAME = rf"(?= ?(?:[,;:.(\[&“\"{OPEN}{CUT}]|and\b|et\.? ?al|{YEAR}|$))"
# After a surname, an initial may lack its stop. The "J." of "J. Phys." and the "A" of "A note on" are none.
_LATE_INITIAL = (
    rf"(?!J\. ?{VENUE_WORD}\b|A (?!and |et |{UPPER}\b){LETTER})"
    rf"(?:{_INITIAL}\.|{UPPER}(?!['’]|{LETTER}|-[a-z]{{2}})|(?<=[- ])[a-z]\.)"
)
_LATE_INITIALS = rf"(?:{UPPER}{{2,3}}\b(?!-)|{_LATE_INITIAL}(?: ?-?{_LATE_INITIAL}){{0,5}})"

# "A. B. van Name", "Name, A. B.", "Anna B. Name" and "Name, Anna B."
_INITIALS_FIRST = re.compile(
    rf"(?P<name>{_INITIALS} ?(?:{_WORD} {_INITIALS} ?(?={_WORD},))?{_SURNAME}(?:{_FURTHER}{{1,2}}{_ENDS_NAME})?)"
    + _JUNIOR
)
_INITIALS_LAST = re.compile(
    rf"(?P<surname>{_SURNAME}{_FURTHER}{{0,2}}){_JUNIOR}(?: ?, ?| )"
    rf"(?P<given>{_LATE_INITIALS}(?: {PARTICLE}\b(?=[,.:]))?){_JUNIOR}"
)
_IN_FULL = re.compile(
    rf"(?P<name>{_WORD}(?: {_WORD})?(?: {_INITIALS} ?| ){_SURNAME}{_FURTHER}?){_JUNIOR}{_ENDS_NAME}",
)
_IN_FULL_INVERTED = re.compile(
    rf"(?P<surname>{_SURNAME}), (?P<given>{_WORD}(?: {_WORD})?(?: {_INITIALS}|{_ENDS_NAME}))",
)
_SURNAME_ALONE = re.compile(
    rf"(?P<name>{_SURNAME})(?=,? (?:et\.? ?al|and |& |\(?{YEAR})|, |(?<=[a-z]{{3}})\. {UPPER}\w* [a-z])"
)
_GROUP_NAME = r"(?:[\w/&+.-]+ ){1,5}?(?:[Cc]ollab(?:oration|\.)?s?|Team|Consortium|Corporation|Data Group)(?!\w)"
_GROUP = re.compile(rf"(?!{UPPER}\. )(?P<name>{_GROUP_NAME}(?: [IVXL]+\b)?)(?: ?\((?P<members>[^()\d]{{4,60}})\))?")
_SEPARATOR = re.compile(r" ?[,;]? ?(?P<last>\b(?:and|AND|und|et(?!\.? ?al))\b|&) ?| ?[,;] ?")
_AFTER_NAMES = re.compile(
    rf"(?:[ ,]*(?:{OPEN}?(?:et\.? ?al\b|and others)\.?,?{CLOSE}?\.?|\(?\b(?i:eds?|editors?)\b\.?\)?"
    rf"|[(\[]?(?:for |and )?{_GROUP_NAME}[)\]]?|\([^()\d]{{4,60}}\)(?=[.,:] ?[“\"{OPEN}])"
    rf"|(?:and|&) (?:{UPPER}\. ?)+\w+(?=[.,:])))*"  # the last author, misprinted
)
# Names in no known form, up to a year or a quotation mark that shows where the list ends.
_UNREAD_NAMES = re.compile(
    rf"[,;] (?:(?:{UPPER}[\w'’-]*+|and|&|{PARTICLE})[ .,;]+){{1,8}}(?=(?:\({YEAR}[a-z]?\)|{YEAR})[.:] \D{{12}}|[“\"]\w)"
)
_RUNS_ON = re.compile(r"(?<!\.) (?!and |et )[a-z]")
_ENDS_LIST = re.compile(rf"\.|:|,? ?(?:et\.? ?al|[“\"{OPEN}]|\(?{YEAR})")
_GOES_ON_AS_NAME = re.compile(rf" ?(?!{VENUE_WORD}\b){_SURNAME}(?:,? (?:and |& |et al)|[,.] |:| \(?{YEAR})")
_NOT_IN_A_NAME = re.compile(
    rf"(?<![\w-])(?:{JOURNAL_WORD}|The|An?(?= )|On|In|Phys|Rev|Math|Proc|Nucl|Lett|Quantum|Theory|Analysis"
    rf"|Methods|Systems?"
    r"|Press|University|Groups|Algebras?|Models?|Learning|\w{4,}(?:tions?|ical|ics))\b"
)
_ABBREVIATED = re.compile(rf"\. ?(?:{UPPER}{LETTER}{{0,7}}\.|{VENUE_WORD}\b)|\.? {UPPER}? ?\d{{1,3}}\b")
_NAMES_VENUE = re.compile(rf"\b(?:{VENUE_WORD}|{JOURNAL_WORD}|High Energy)\b")


def split_authors(text: str) -> tuple[list[str], str]:
    """The names that open the text, each with its given name first, and the text after them."""
    names: list[str] = []
    end = 0
    if group := _GROUP.match(text):
        names, end = [*split_authors(group["members"] or "")[0], group["name"]], group.end()
        comma = _SEPARATOR.match(text, end)
        if comma and (member := _first_name(text[comma.end() :])) and _has_initials(member):
            members, rest = split_authors(member.string)
            return [*members, *names], rest
    elif first := _first_name(text):
        found = _names_from(first)
        names, end = [_spelled(name) for name in found], found[-1].end()
    after = _AFTER_NAMES.match(text, end)
    end = after.end() if after and names else end
    unread = _UNREAD_NAMES.match(text, end)
    return names, text[unread.end() if unread and not _NAMES_VENUE.search(unread.group()) else end :]


def _first_name(text: str) -> re.Match[str] | None:
    if found := _INITIALS_FIRST.match(text):
        return _plausible(found) if text.startswith(("J. ", "Z. ")) else found
    inverted, full = _plausible(_INITIALS_LAST.match(text)), _plausible(_IN_FULL.match(text))
    if inverted and not _is_start_of(inverted, full):
        return inverted
    return full or _plausible(_IN_FULL_INVERTED.match(text)) or _plausible(_SURNAME_ALONE.match(text))


def _is_start_of(inverted: re.Match[str], full: re.Match[str] | None) -> bool:
    """Whether what reads as "Name M." is the start of "Robert M. Metcalfe"."""
    return bool(full and full.end() > inverted.end() and _GOES_ON_AS_NAME.match(inverted.string, inverted.end()))


def _names_from(first: re.Match[str]) -> list[re.Match[str]]:
    """The whole list. A name without initials may be a short title, so it counts only where the list bears it out."""
    text = first.string
    names, certain, closed = [first], 1, False
    while (separator := _SEPARATOR.match(text, names[-1].end())) and (not closed or separator.group() == " and "):
        name = _next_name(first, separator)
        if name is None:
            break
        names.append(name)
        closed = bool(separator["last"])
        in_style = not _has_initials(first) and (_ENDS_LIST.match(text, name.end()) or _is_middle(name))
        if _has_initials(name) or in_style or (closed and (len(names) == 2 or first.re is not _INITIALS_FIRST)):
            certain = len(names)
    return names[:certain]


def _next_name(first: re.Match[str], separator: re.Match[str]) -> re.Match[str] | None:
    text, at = first.string, separator.end()
    if text.startswith("A ", at) and first.group()[1] != " ":
        return None  # the article that opens a title, in a list whose initials have stops
    if first.re is not _INITIALS_LAST and (name := _INITIALS_FIRST.match(text, at)):
        return _plausible(name)
    inverted, full = _plausible(_INITIALS_LAST.match(text, at)), _plausible(_IN_FULL.match(text, at))
    if inverted and _RUNS_ON.match(text, inverted.end()):
        inverted = None  # "Geometric RSK correspondence"
    if first.re is _INITIALS_LAST:
        return inverted or _plausible(_INITIALS_FIRST.match(text, at)) or full
    if first.re is _IN_FULL_INVERTED and not full:
        return _plausible(_IN_FULL_INVERTED.match(text, at))
    if first.re is _SURNAME_ALONE and separator["last"] and not (full or inverted):
        return _plausible(_SURNAME_ALONE.match(text, at))
    return full or (inverted if separator["last"] else None)


def _has_initials(name: re.Match[str]) -> bool:
    return name.re is _INITIALS_FIRST or name.re is _INITIALS_LAST


def _is_middle(name: re.Match[str]) -> bool:
    """Whether a title follows the comma after it, and no publisher: "A Name, B Name, The title"."""
    following = name.string[name.end() : name.end() + 40]
    return bool(re.match(r", \w+(?:[ .:])", following)) and not _NAMES_VENUE.match(following, 2)


def _plausible(name: re.Match[str] | None) -> re.Match[str] | None:
    if name is None or (_is_journal(name) if _has_initials(name) else _NOT_IN_A_NAME.search(name.group())):
        return None
    return name


def _is_journal(name: re.Match[str]) -> bool:
    """Whether it is "J. Phys.", "J. Differential Geom. 12" or "Physica A", and no person."""
    if _NAMES_VENUE.search(name.group()):
        return True
    return name.start() > 0 and name.group().startswith("J. ") and bool(_ABBREVIATED.match(name.string, name.end()))


def _spelled(name: re.Match[str]) -> str:
    return name["name"] if "name" in name.re.groupindex else f"{name['given']} {name['surname']}"
