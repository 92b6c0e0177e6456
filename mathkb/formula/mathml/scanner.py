"""Takes TeX apart for typesetting: tokens, arguments, lengths, and the cells of a table."""

import re
from typing import Protocol

from mathkb.formula.mathml.limits import TypesetError

_TOKEN = re.compile(r"\\(?:[a-zA-Z]+(?:@[a-z@]{3,})?|@@[a-z]+|.)|.", re.DOTALL)
_SPACES = re.compile(r"\s*")
_BRACES = re.compile(r"\\.|[{}\]$]", re.DOTALL)
_STRUCTURE = re.compile(r"\\(?:begin|end|cr|newline|tabularnewline)(?![a-zA-Z])|\\.|[{}&]", re.DOTALL)
_ROW_ENDS = frozenset((r"\\", r"\cr", r"\newline", r"\tabularnewline"))
_EMS = {
    "em": 1,
    "ex": 0.43,
    "mu": 1 / 18,
    "pt": 0.1,
    "bp": 0.1,
    "px": 0.1,
    "mm": 0.285,
    "cm": 2.85,
    "in": 7.2,
    "pc": 1.2,
}
_NUMBER = r"([-+]?) ?(\d{1,9}[.,]?\d{0,20}|[.,]\d{1,20})"
_UNIT = rf" ?(?:true ?)?({'|'.join(_EMS)}|fill?|\\[a-zA-Z]+)"
_LENGTH = re.compile(rf"\s*{_NUMBER}{_UNIT}(?: ?(?:plus|minus) ?{_NUMBER}{_UNIT})*")
_ROW_SPACING = re.compile(rf"\*?(?:\s*\[{_LENGTH.pattern}\s*\])?")


class Scanner:
    """A place in a piece of TeX. Each method moves past what it returns."""

    def __init__(self, tex: str) -> None:
        self._tex, self._at = tex, 0

    def token(self) -> str:
        """The next command or character, a space included, or "" at the end."""
        return self.match(_TOKEN)

    def visible_token(self) -> str:
        self.skip_spaces()
        return self.token()

    def skip_spaces(self) -> None:
        self.match(_SPACES)

    def match(self, pattern: re.Pattern[str]) -> str:
        found = pattern.match(self._tex, self._at)
        if found is None:
            return ""
        self._at = found.end()
        return found[0]

    def sees(self, pattern: re.Pattern[str]) -> bool:
        """Whether this comes next. The place does not move."""
        return pattern.match(self._tex, self._at) is not None

    def accept(self, token: str) -> bool:
        """Moves past this token if it is next, spaces aside."""
        start = self._at
        if self.visible_token() == token:
            return True
        self._at = start
        return False

    def until(self, closer: str) -> str:
        """The TeX before the next `}`, `]`, `$` or `\\)` that is not within braces."""
        depth, start = 0, self._at
        for found in _BRACES.finditer(self._tex, start):
            if found[0] == closer and not depth:
                self._at = found.end()
                return self._tex[start : found.start()]
            depth += (found[0] == "{") - (found[0] == "}")
        raise TypesetError(f"a {closer} is missing")

    def argument(self) -> str:
        """A group without its braces, or one token."""
        token = self.visible_token()
        if token in ("", "}"):
            raise TypesetError("an argument is missing")
        return self.until("}") if token == "{" else token

    def before(self, end: str) -> str:
        """The TeX before the next such token that is not within braces, or else all that is left."""
        start = stop = self._at
        while (token := self.token()) not in (end, ""):
            if token == "{":
                self.until("}")
            stop = self._at
        return self._tex[start:stop]

    def option(self) -> str | None:
        return self.until("]") if self.accept("[") else None

    def rest(self) -> str:
        start, self._at = self._at, len(self._tex)
        return self._tex[start:]

    def length(self) -> float:
        """A length in em. It is 0 if there is none, or if it depends on the page."""
        found = _LENGTH.match(self.match(_LENGTH))
        return float(found[1] + found[2].replace(",", ".")) * _EMS.get(found[3], 0) if found else 0

    def environment_body(self) -> str:
        """The TeX before the `\\end` of the environment that has just begun."""
        depth, start = 0, self._at
        for found in _STRUCTURE.finditer(self._tex, start):
            if found[0] == r"\end" and not depth:
                self._at = found.end()
                self.argument()
                return self._tex[start : found.start()]
            depth += (found[0] == r"\begin") - (found[0] == r"\end")
        raise TypesetError(r"an \end is missing")


class Rewriter(Protocol):
    """What the code for a command may ask of the walk through a formula. Each method returns TeX for math-core."""

    display: bool

    def formula(self, tex: str) -> str: ...
    def text(self, tex: str, style: str = "") -> str: ...
    def atom(self, token: str, scanner: Scanner) -> str: ...
    def argument(self, scanner: Scanner) -> str: ...
    def script(self, scanner: Scanner) -> str: ...
    def bold(self, scanner: Scanner) -> str: ...


def split_cells(tex: str) -> list[list[str]]:
    """The cells of each row, split at those `&` and `\\\\` that are in no group or environment."""
    rows: list[list[str]] = [[]]
    depth = start = 0
    for found in _STRUCTURE.finditer(tex):
        token = found[0]
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if not depth and (token == "&" or token in _ROW_ENDS):
            rows[-1].append(tex[start : found.start()])
            start = found.end()
            if token != "&":
                rows.append([])
                start = spacing.end() if (spacing := _ROW_SPACING.match(tex, start)) else start
    rows[-1].append(tex[start:])
    return rows[:-1] if len(rows) > 1 and not "".join(rows[-1]).strip() else rows
