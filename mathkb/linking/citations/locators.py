"""The places in a cited work that a citation names: "Theorem 2.1", "Eqs. (3)–(5)", "Ch. 4"."""

import re
from collections.abc import Iterator

from msgspec import Struct

from mathkb.model import MATH, number_key

EQUATION, ANY_STATEMENT = "equation", ""
_SHORT_FORMS = {
    "theorem": "theorems? thms? theor th théorèmes? satz",
    "lemma": "lemmas? lemmata lemmes? lems? lm",
    "proposition": "propositions? props? propos propn pr",
    "corollary": "corollary corollaries corollaires? cors? coroll",
    "definition": "definitions? définitions? defs? defn dfn",
    "conjecture": "conjectures? conj",
    "remark": "remarks? remarques? rem rmk rk",
    "example": "examples? exemples? ex",
    "assumption": "assumptions?",
    "hypothesis": "hypothes[ie]s",
    "claim": "claims?",
    "fact": "facts?",
    "observation": "observations?",
    "exercise": "exercises?",
    "problem": "problems?",
    "question": "questions?",
    EQUATION: "equations? eqs? eqns? equ formulas? formulae identity identities relations? inequality inequalities",
}
_KINDS = [(re.compile(forms.replace(" ", "|")), kind) for kind, forms in _SHORT_FORMS.items()]
KIND = rf"\b(?i:{'|'.join(_SHORT_FORMS.values()).replace(' ', '|')})(?![a-zA-Z])"
_DIVISION = r"(?:§§?|\b(?i:(?:sub)?sections?|sects?|secs?|chapters?|chaps?|ch|appendix|app|pages?|pp?)(?![a-zA-Z]))"
_NUMBER = (
    r"(?:(?:(?:[A-Z]|[IVX]{2,4})[.-]?)?\d{1,4}[A-Z]?(?:\.\d{1,3}){0,3}[a-z]?['′’]?(?!\w)"
    rf"|[A-Z](?![\w'’]|\.\w)|{MATH})"
)
_DASH = r" ?(?:[-–—−]{1,2}|to|through) ?"
_AND = r"(?:,? (?:and|&|or) |, ?)"
_ITEM = rf"(?>\( ?{_NUMBER}(?:(?:{_DASH}|{_AND}){_NUMBER}){{0,8}} ?\)|{_NUMBER}(?:\.? ?\((?:[a-z]|[ivx]+|\d\d?)\))?)"
_ITEMS = rf"{_ITEM}(?:(?:{_DASH}|{_AND}){_ITEM}){{0,8}}+"
_BRACKETED = rf"(?<![\w.)])(?=\( ?[A-Z.]{{0,4}}\d)(?!\(\d{{4}}\)){_ITEMS}"
_ONE = rf"(?:{KIND}\.? ?{_ITEMS}|{_DIVISION}\.? ?(?:{_ITEMS}|[IVX]{{2,4}}\b)|{_BRACKETED})"
# One place or several, as they stand in a sentence.
PLACES = rf"{_ONE}(?:(?:{_AND}|; | | (?:in|of|from|on) ){_ONE}| \((?:or|and|see also) {_ONE}\)){{0,4}}"

_GROUP = re.compile(
    rf"(?P<kind>{KIND})\.? ?(?P<items>{_ITEMS})|(?P<division>{_DIVISION})\.? ?{_NUMBER}|(?P<bare>{_BRACKETED})"
)
_PART = re.compile(rf"(?P<dash>{_DASH})?\(? ?(?P<number>{_NUMBER})(?:\.? ?\((?:[a-z]|[ivx]+|\d\d?)\))?")
_NUMBER_ALONE = re.compile(r"((?:[A-Z]\.)?\d+(?:\.\d+)+)(?: ?\(\w+\))?")
_NAMES_PLACE = re.compile(rf"(?:{_DIVISION}\.? ?[\dA-Z]|[\dIVX][\w.()]*$)")
_CHAPTER = re.compile(r"\b(?i:ch|chap|chapter)\.? ?([\dIVX]+(?:\.\d+)*)\b")
_LAST_DIGITS = re.compile(r"(.*?)(\d+)")
_LONGEST_RANGE = 12


class Pinpoint(Struct, frozen=True):
    """A numbered statement or equation of another paper."""

    kind: str  # a statement's, EQUATION, or ANY_STATEMENT for the bare number of "[4, 2.1]"
    number: str

    def __str__(self) -> str:
        return f"Eq. ({self.number})" if self.kind == EQUATION else f"{self.kind.capitalize()} {self.number}".strip()


def pinpoints(locator: str) -> list[Pinpoint]:
    """Each statement and equation that a locator names, with its lists and ranges written out."""
    locator = locator.replace("$", "")
    if alone := _NUMBER_ALONE.fullmatch(locator):
        return [Pinpoint(ANY_STATEMENT, alone[1])]
    found: list[Pinpoint] = []
    for group in _GROUP.finditer(locator):
        if not group["division"]:
            kind = kind_named(group["kind"]) if group["kind"] else EQUATION
            found += (Pinpoint(kind, number) for number in _numbers(group["items"] or group["bare"]))
    return list(dict.fromkeys(found))


def places(note: str) -> list[str]:
    """What a citation's note names: each statement and equation in one spelling, else the note if it is a place."""
    note = note.replace("$", "")
    # A book's numbers start again in each chapter.
    chapter = f"Ch. {found[1]}, " if (found := _CHAPTER.search(note)) else ""
    return [f"{chapter}{pinpoint}" for pinpoint in pinpoints(note)] or ([note] if _NAMES_PLACE.match(note) else [])


def kind_named(word: str) -> str:
    """The kind that a match of KIND stands for."""
    return next((kind for forms, kind in _KINDS if forms.fullmatch(word.casefold())), word.casefold())


def _numbers(items: str) -> Iterator[str]:
    previous = None
    for part in _PART.finditer(items):
        number = number_key(part["number"]).replace("’", "'")
        yield from _up_to(previous, number) if part["dash"] and previous else (number,)
        previous = number


def _up_to(first: str, last: str) -> list[str]:
    """The numbers after `first`, up to `last`. That may be cut short, as in 2.1–3."""
    start, stop = _LAST_DIGITS.fullmatch(first), _LAST_DIGITS.fullmatch(last)
    if start is None or stop is None or stop[1] not in (start[1], ""):
        return [last]
    numbers = range(int(start[2]) + 1, int(stop[2]) + 1)
    return [f"{start[1]}{number}" for number in numbers] if len(numbers) <= _LONGEST_RANGE else []
