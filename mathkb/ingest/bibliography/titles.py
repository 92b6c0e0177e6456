"""Where an entry's title ends, and its journal, meeting or publisher begins."""

import re

from mathkb.ingest.bibliography.words import (
    CLOSE,
    CUT,
    JOURNAL_WORD,
    LETTER,
    MONTH,
    OPEN,
    STATUS,
    UPPER,
    VENUE_WORD,
    YEAR,
)

_QUOTED = re.compile(
    rf"{OPEN}?(?:(?:[“\"„«”]|``|‘‘|'') ?(?P<double>.+?)(?:[”\"“»]|''|’’)"
    rf"(?= ?[,.;:({OPEN}{CLOSE}{CUT}]|(?<=[,.?!].)|(?<=[,.]..)| (?:in\b|{UPPER}|\d)|$)"
    r"|[‘`'](?P<single>.+?)[’'](?=[,.;]|(?<=[,.?].)|$))"
)
_EMPHASISED = re.compile(rf"{OPEN}([^{CLOSE}]+){CLOSE}")
_ABBREVIATION = rf"{UPPER}{LETTER}{{0,9}}\."
_NAME_WORD = rf"(?>{UPPER}(?:{LETTER}|[&'’/-])*\.?|(?:of|and|the|in|on|for|de|der|für)\b|&|\({UPPER}[A-Za-z. ]+\))"
# A volume is followed by a year, an issue or a page, and by no word.
_VOLUME = (
    rf"[ ,{CLOSE}{OPEN}]*(?:\({YEAR}\),? ?)?(?i:vol\.? ?|volume )?{UPPER}?(?P<volume>\d++)[A-L]?"
    rf"(?=[ {CLOSE}]*(?:[(,:;{CUT}]|\.?$)|{CLOSE}? {UPPER}?\d|(?<=\d{{5}}) ?-)"
)
_JOURNAL = re.compile(
    rf"{OPEN}?(?P<name>(?={UPPER}){_NAME_WORD}(?:(?::? |(?<=\.)| ?- ?|(?<=\. \w), ){_NAME_WORD}){{0,9}}){_VOLUME}"
)
# A stop after a word that is no abbreviation, or after a run of words.
_ENDS_SENTENCE = re.compile(
    rf"(?:{LETTER}{{4}}(?:(?<!phy)(?<!Tran)s|ing|ion|y|e|al|ed|um)"
    rf"|(?: {LETTER}{{4,}}){{2}} {LETTER}{{5,}}|{LETTER}{{11}})\. |\. In "
)
_SAYS_JOURNAL = re.compile(rf"\b(?:{JOURNAL_WORD}|{VENUE_WORD})\b|{_ABBREVIATION}|^\S+$")
_NUMBERS = re.compile(rf"[ ,;({CLOSE}{OPEN}]+\d")
_NO_TITLE = re.compile(
    rf"{OPEN}?(?:{STATUS}|[(\[{CUT}]|\W*$|in:? {OPEN}?{UPPER}|In:? {OPEN}?Proc|Proc(?:\.|eedings)|{YEAR}\W"
    r"|(?:pp?|[Vv]ol|Phys|Nucl|J)\.)"
)
_BREAK = re.compile(
    rf"[.?!,;] ?| ?// ?|:? ?(?=[{OPEN}{CUT}])| (?=[(\[]|{VENUE_WORD}\b|J\.? |{YEAR}\b|[Ii]n(?::| Proc))"
)
# What follows a title.
_VENUE = re.compile(
    rf"[ (\[]*(?:$|{CUT}|{STATUS}|{VENUE_WORD}\b|J\.|[Ii]n(?::| [{OPEN}“\"\d]| {UPPER})"
    rf"|(?:{MONTH}\.? )?{YEAR}[a-z]?\b(?![-–]| [a-z])|(?i:vol(?:ume|s)?|pp?|pages|no|chapter|eds?|edited)\b[. ]"
    r"|(?i:\d\w\w\.?|second|third|fourth|revised) (?i:ed)|Lect(?:ure|\.) Notes"
    rf"|(?:{_NAME_WORD} ){{0,4}}(?:Press|Publish\w+|Publ\.|Verlag|Univ(?:\.|ersity)|Conference|Symposium|Workshop"
    r"|Journal|J\.|Society|Monographs|Texts|Studies in|Series in|Course of|Sons|Scientific)(?!\w))"
)
_STARTS_ABBREVIATED = re.compile(rf"(?:{UPPER}{LETTER}+ )?{_ABBREVIATION} ?{UPPER}")
# A stop after one of these does not end a title.
_GOES_ON = re.compile(rf"(?:\b(?:vs|[Vv]ol|St|Dr|Mr|[Nn]o|e\.g|i\.e|cf)|(?:\bof |\bby |\.){UPPER})\.\Z")
_PART = re.compile(r"(?:Part )?[IVX]{1,4}(?:[.:,] |\.?$)")
_AFTER_PART = re.compile(r"\b[IVX]{1,4}\Z")
_SUBTITLE = re.compile(rf"{LETTER}+(?:[ -]{LETTER}+)*? [a-z]{{3}}")
_BEFORE_EMPHASISED_VENUE = re.compile(rf"{LETTER}+(?:[ -]{LETTER}+)+\. {OPEN}")
_EMPHASISED_VENUE = re.compile(rf"{OPEN}{UPPER}[^{CLOSE}]*{CLOSE}[ ,.]*(?:[(\d]|{UPPER} ?\d|vol|$)")
_DATED_BRACKET = re.compile(rf"\([^()]*{YEAR}\)")
_DATE = re.compile(rf"(?<!\bthe )(?<!\bof )(?<!\bin ){YEAR}(?: {UPPER}|\W*$)")
_ABBREVIATED_START = re.compile(rf"{_ABBREVIATION}|{LETTER}+ \d|J |Journal|IEEE")


def split_title(text: str, after_comma: bool) -> tuple[str | None, str]:
    """The title that opens the text, if one does, and the text after it.

    An entry that sets its title off `after_comma` ends it with one, too.
    """
    if quoted := _QUOTED.match(text):
        return _tidy(quoted["double"] or quoted["single"]), text[quoted.end() :]
    if _NO_TITLE.match(text) or _opens_with_journal(text):
        return None, text
    if emphasised := _EMPHASISED.match(text):
        return _tidy(emphasised[1]), text[emphasised.end() :]
    end = _end_of_title(text, after_comma)
    return _tidy(text[:end]), text[end:]


def _journal_at(text: str, at: int) -> re.Match[str] | None:
    journal = _JOURNAL.match(text, at)
    return None if journal is None or _ENDS_SENTENCE.search(journal["name"] + " ") else journal


def _opens_with_journal(text: str) -> bool:
    journal = _journal_at(text, 0)
    if journal is None or (text[0] == OPEN and CLOSE not in text[: journal.end() + 1]):
        return False
    # "Linear Algebra, 1990" and "Linear Algebra, vol. 2" are books.
    if re.fullmatch(YEAR, journal["volume"]):
        return "." in journal["name"] or bool(_NUMBERS.match(text, journal.end()))
    return bool(_SAYS_JOURNAL.search(journal["name"])) or "vol" not in journal.group().lower()


def _end_of_title(text: str, after_comma: bool) -> int:
    likely_comma = None
    for found in _BREAK.finditer(text, 3):
        mark, start, after = found.group().strip(), found.start(), found.end()
        if mark in ("?", "!"):
            if _is_venue(text, after):
                return start + 1
        elif mark == ".":
            if _ends_title(found, after_comma):
                return start
        elif mark in (",", ";"):
            if _VENUE.match(text, after) or (_is_venue(text, after) and (after_comma or "." not in text[after:-1])):
                return start
            likely_comma = likely_comma or (start if text[after : after + 1].isupper() else None)
        elif mark == "//" or text.startswith(CUT, after) or _is_venue_without_mark(text, after):
            return start
    return likely_comma or len(text)


def _ends_title(stop: re.Match[str], after_comma: bool) -> bool:
    text, start, after = stop.string, stop.start(), stop.end()
    if stop.group() == "." and not re.match(rf"{UPPER}{LETTER}|[{OPEN}{CUT}]|$", text[after : after + 2]):
        return False
    if _GOES_ON.search(text, max(0, start - 6), start + 1) or _PART.match(text, after):
        return False
    if _is_venue(text, after):
        return True
    may_go_on = after_comma or _AFTER_PART.search(text, max(0, start - 5), start)
    return not ((may_go_on and _SUBTITLE.match(text, after)) or _BEFORE_EMPHASISED_VENUE.match(text, after))


def _is_venue(text: str, at: int) -> bool:
    if text.startswith(OPEN, at) or _VENUE.match(text, at):
        return True
    return bool(_STARTS_ABBREVIATED.match(text, at) or _journal_at(text, at))


def _is_venue_without_mark(text: str, at: int) -> bool:
    if text[at] in "([":
        return bool(_VENUE.match(text, at) or _DATED_BRACKET.match(text, at))
    if text[at] in "Ii" and text[at + 1 : at + 3] in ("n:", "n "):
        return True
    if _EMPHASISED_VENUE.match(text, at) or _DATE.match(text, at):
        return True
    return bool(_ABBREVIATED_START.match(text, at) and _journal_at(text, at))


def _tidy(title: str) -> str | None:
    title = title.strip(f" ,;:.{OPEN}{CLOSE}{CUT}").replace(OPEN, "").replace(CLOSE, "").replace(CUT, "")
    return title if sum(map(str.isalpha, title)) > 2 else None
