"""References to equations in prose: links, printed numbers ("Eqs. (2)-(5)", "equation 7") and ranges of either."""

import re
from bisect import bisect
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence

from msgspec import Struct

from mathkb.model import CITATION, DISPLAY, MATH, REFERENCE, Equation, Reference, number_key

# Stands for the hyphen in a number such as 2-14, which is no range where an equation has it.
_JOINER = "\ue009"
_HYPHENATED = re.compile(r"(?<![\w.])(\d{1,4})-(\d{1,4})")
NUMBER = r"(?:[A-Z]{1,4}[.-]?)?\d{1,4}(?:[.\ue009]\d{1,4}){0,2}(?:[.-]?[a-z])?['′]?"
_DASH = r" ?(?:[-–—−]{1,2}|to|through) ?"
_STARS = "[*∗†‡⋆]{1,3}"
_ONE = rf"(?:\( ?{REFERENCE} ?\)|{REFERENCE}|\( ?(?:{NUMBER}|{_STARS}) ?\))"
_ITEM = rf"(?:{NUMBER}|{REFERENCE})"
_LIST = rf"{_ITEM}(?:(?:{_DASH}|, ?(?:and )?| and | & | or ){_ITEM})*"
_ENDS_RANGE = rf"(?:{_DASH}{_ONE})?"
# Its first character is matched apart from the rest, which lets the search skip over most of the text.
_CANDIDATE = re.compile(
    rf"[(EeFf{REFERENCE}](?<![EeFf](?![QqOo]))(?:(?<={REFERENCE}){_ENDS_RANGE}"
    rf"|(?<=\() ?(?:(?:{_ITEM}|{_STARS}) ?\){_ENDS_RANGE}|(?P<list>{_LIST}) ?\))"
    rf"|(?i:(?<=\be)q(?:n|u|uation)?s?\.? ?|(?<=\bf)ormula[es]? )"
    rf"(?P<bare>{NUMBER}(?!\w)(?:(?:{_DASH}|, | and ){NUMBER}(?!\w))*))"
)
_DISPLAY = re.compile(DISPLAY)
_PART = re.compile(rf"(?P<dash>{_DASH})?\(? ?(?P<item>{NUMBER}|{REFERENCE}|{_STARS})")
_SAYS_EQUATION = re.compile(r"(?i:\beq(?:n|u|uation)?s?\.?|formula[es]?|式) ?$")
# "Fig. (8)" is no reference to equation (8), even where a mistyped label links it there.
_SAYS_FIGURE = re.compile(r"\b(?:Fig(?:ure)?|Table)s?\.? ?$")
# A bracketed number after one of these is a function's argument, an error bar, or an item in a list or a figure.
_NOT_A_REFERENCE = re.compile(
    rf"(?:[\w{MATH}]|\b(?i:fig(?:ure)?s?|tables?|refs?|items?|steps?|cases?|sec(?:t|tion)?s?|theorems?|lemmas?"
    r"|tabs?|panels?|chapters?|propositions?|corollary|algorithms?|appendix)\.? (?:\([\w.]+\)(?:,| and|, and) )*)$"
)
# "Eq. (4) of Ref. [7]" is another paper's.
_OF_ANOTHER_PAPER = re.compile(
    rf"(?:(?:,| and|, and) \({NUMBER}\)){{0,6}} (?:of|in|from) (?:(?i:refs?\.?|references?) |(?:the )?(?:paper|book) )?"
    rf"(?:{CITATION}|\[\d|(?<=\. )\d|[A-Z]\w+ et al)"
)
_GOES_ON_AS_SUBJECT = re.compile(r" (?:becomes|gives|yields|implies|shows|follows|reduces|holds|is|can|and \()")
_TAKES_AN_EQUATION = re.compile(
    rf"(?:\b(?i:in|into|of|from|using|with|see|(?:substitut|insert|rewrit|combin|solv)\w+)|[){REFERENCE}],?(?: and)?) $"
)
_OPENS_LIST_ITEM = re.compile(r"(?:^|[.:;│] (?:and |or )?)$")
_LOOK_BEHIND = 24
_SHORT_RANGE = 40
_RANGE_BUDGET = 100_000  # equations in all long ranges together, so that a hostile paper stays linear in cost
_HABITUAL_LINKS = 2
_WHOLE_NUMBERS = re.compile(r"[\d()–\- ]+")
_BEFORE_NUMBER = re.compile(r"(?<![\d.])(?=\d)")
_GUARD = "\ue004"


class WrittenLink(Struct, frozen=True):
    """A link as a reader met it: the anchor or label that it names, and its printed text."""

    target: str
    text: str
    to_equation: bool = False

    def as_prose(self) -> str:
        """Its text, where it names no equation. A link to item (2) must not then be taken for equation (2)."""
        return self.text if self.to_equation else _BEFORE_NUMBER.sub(_GUARD, self.text)


def _parent_number(number: str) -> str | None:
    """An equation number without its letter: 4 for 4a."""
    match = re.fullmatch(r"(.*\d)[.-]?[a-z]", number)
    return match[1] if match else None


class ReferenceResolver:
    def __init__(
        self,
        equations: Sequence[Equation],
        groups: Mapping[str, Sequence[int]],
        group_numbers: Mapping[str, str],
        links: Iterable[WrittenLink] = (),
    ) -> None:
        self._equations = equations
        self._group_numbers = group_numbers
        self._by_target: dict[str, Sequence[int]] = dict(groups)
        self._by_number: dict[str, list[int]] = defaultdict(list)
        self._by_parent_number: dict[str, list[int]] = defaultdict(list)
        for equation in equations:
            for name in (*equation.aliases, equation.anchor):
                self._by_target[name] = (equation.position,)
            if equation.number is not None:
                number = _HYPHENATED.sub(rf"\1{_JOINER}\2", number_key(equation.number))
                self._by_number[number].append(equation.position)
                if parent := _parent_number(number):
                    self._by_parent_number[parent].append(equation.position)
        self._has_hyphens = any(_JOINER in number for number in self._by_number)
        self._range_budget = _RANGE_BUDGET + _SHORT_RANGE
        self.unknown_numbers: deque[str] = deque()  # that the text calls equations, though no equation has them
        self._is_linked = sum(self.knows(link.target) for link in links) >= _HABITUAL_LINKS

    def knows(self, target: str) -> bool:
        return target in self._by_target

    def resolve(self, text: str, pointers: Iterator[WrittenLink], equations_before: int) -> tuple[str, list[Reference]]:
        """Turn each reference in the text into one mark. Every REFERENCE already in it takes one of `pointers`."""
        references: list[Reference] = []
        if self._has_hyphens:
            text = _HYPHENATED.sub(self._joined, text)
        displays = [found.start() for found in _DISPLAY.finditer(text)]

        def mark(match: re.Match[str]) -> str:
            body = match["list"] or match["bare"] or match.group()
            linked = [next(pointers) for _ in range(body.count(REFERENCE))]
            if not linked and not _reads_as_reference(match):
                return match.group()
            is_announced = not linked and _is_announced(match)
            if not linked and (is_announced or (_stands_as_noun(match) and self._is_in_series(body))):
                items = (number_key(part["item"]) for part in _PART.finditer(body))
                self.unknown_numbers += (number for number in items if not self._numbered(number, 0))
            if not linked and not is_announced and not self._is_likely(body, match):
                return match.group()
            positions = self._positions(body, iter(linked), equations_before + bisect(displays, match.start()))
            if not positions and not linked:
                return match.group()
            printed = (match["bare"] or match.group()).replace(_JOINER, "-")
            for pointer in linked:
                printed = printed.replace(REFERENCE, self._printed(pointer), 1)
            if linked and _follows(_SAYS_FIGURE, match):
                return printed
            if linked and not printed.startswith("("):
                printed = f"({printed})"
            references.append(Reference(printed, tuple(self._equations[at].anchor for at in dict.fromkeys(positions))))
            return match.group().removesuffix(match["bare"] or match.group()) + REFERENCE

        return _CANDIDATE.sub(mark, text).replace(_GUARD, "").replace(_JOINER, "-"), references

    def _joined(self, match: re.Match[str]) -> str:
        number = f"{match[1]}{_JOINER}{match[2]}"
        return number if self._numbered(number, 0) else match.group()

    def _positions(self, body: str, linked: Iterator[WrittenLink], equations_before: int) -> list[int]:
        positions: list[int] = []
        for part in _PART.finditer(body):
            if part["item"] == REFERENCE:
                found = self._by_target.get(next(linked).target, ())
            else:
                found = self._numbered(number_key(part["item"]), equations_before)
            if part["dash"] and positions and found:
                inside = range(positions[-1] + 1, found[0])
                if len(inside) <= self._range_budget:
                    self._range_budget -= max(0, len(inside) - _SHORT_RANGE)
                    positions += self._with_numbers(inside)
            positions += self._with_numbers(found) or found
        return positions

    def _is_likely(self, body: str, match: re.Match[str]) -> bool:
        # Where the author links equations, a typed "(2)" counts something else: "we (1) fit and (2) test".
        if self._is_linked and _WHOLE_NUMBERS.fullmatch(body) and not _stands_as_noun(match):
            return False
        # "(0.7-1.1)" is a range of values, though (1.1) is an equation.
        return all(self._numbered(number_key(part["item"]), 0) for part in _PART.finditer(body))

    def _is_in_series(self, body: str) -> bool:
        """Whether a typed "(2.7)" looks like an equation's number, since there is a (2.6) or a (2.8)."""
        found = re.fullmatch(r"\((\w+\.)(\d+)\)", body)
        return found is not None and any(f"{found[1]}{int(found[2]) + step}" in self._by_number for step in (-1, 1))

    def _with_numbers(self, positions: Iterable[int]) -> list[int]:
        return [at for at in positions if self._equations[at].number is not None]

    def _numbered(self, number: str, equations_before: int) -> Sequence[int]:
        """Numbers can repeat, as where a supplement starts again from (1): the latest one so far is meant."""
        if positions := self._by_number.get(number):
            return (positions[max(0, bisect(positions, equations_before - 1) - 1)],)
        return self._by_parent_number.get(number, ())

    def _printed(self, pointer: WrittenLink) -> str:
        numbers = [self._equations[at].number for at in self._by_target.get(pointer.target, ())]
        parents = {_parent_number(number) for number in numbers if number}
        shared = parents.pop() if len(numbers) > 1 and len(parents) == 1 else None
        known = self._group_numbers.get(pointer.target) or shared or next(filter(None, numbers), None)
        return known or number_key(pointer.text) or "?"


def _follows(words: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(words.search(match.string, max(0, match.start() - _LOOK_BEHIND), match.start()))


def _followed_by(words: re.Pattern[str], match: re.Match[str]) -> bool:
    return bool(words.match(match.string, match.end()))


def _is_announced(match: re.Match[str]) -> bool:
    return bool(match["bare"]) or _follows(_SAYS_EQUATION, match)


def _stands_as_noun(match: re.Match[str]) -> bool:
    return _follows(_TAKES_AN_EQUATION, match) or _followed_by(_GOES_ON_AS_SUBJECT, match)


def _reads_as_reference(match: re.Match[str]) -> bool:
    if _followed_by(_OF_ANOTHER_PAPER, match) or match.string.startswith("%", match.end()):
        return False
    if _is_announced(match):
        return True
    if match["list"] and not re.search(_DASH, match["list"]):
        return False  # "(1, 2)" alone is a point
    if _follows(_NOT_A_REFERENCE, match):
        return False
    opens_item = match.group()[1:-1].isdigit() and _follows(_OPENS_LIST_ITEM, match)
    return not opens_item or _followed_by(_GOES_ON_AS_SUBJECT, match)
