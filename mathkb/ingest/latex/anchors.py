"""The ids that LaTeXML gives to equations and theorems, so that a paper's source and its HTML name them alike."""

import re
from collections import Counter

_LETTERS = "abcdefghijklmnopqrstuvwxyz"


class Anchors:
    def __init__(self) -> None:
        self.unit = "S0"  # the id of the section, or in a book the chapter, that equations are filed under
        self.parent: str | None = None  # the id of the open `subequations`
        self.in_appendix = False
        self._section = "S0"
        self._counts: Counter[str] = Counter()
        self._uses: Counter[str] = Counter()

    def enter_section(self, value: int | None, chapter: bool, resets: bool) -> None:
        """A starred section has no value. One that `resets` starts the equations' numbers again."""
        prefix = "A" if self.in_appendix else "Ch" if chapter else "S"
        self.unit = self._section = self._unique(f"{prefix}{self._place(value, prefix)}")
        if resets and value is not None:
            self._counts["E"] = 0

    def enter_subsection(self, value: int) -> None:
        """Only where equations are numbered within subsections."""
        self.unit = f"{self._section}.SS{value}"
        self._counts["E"] = 0

    def enter_subequations(self, value: int) -> str:
        self.parent = self.equation(value)
        self._counts["E"] = 0
        return self.parent

    def equation(self, value: int | None) -> str:
        """By the counter's value; an equation with a `\\tag` or no number has none."""
        prefix = f"{self.parent}." if self.parent else f"{self.unit}.E"
        return self._unique(f"{prefix}{self._place(value, 'E')}")

    def statement(self, counter: str, value: int | None, in_section: bool = False) -> str:
        """By its counter's name and value. One that is numbered within sections is filed under its section."""
        name = f"Thm{re.sub(r'[^a-zA-Z0-9]', '', counter)}"
        return self._unique(f"{self._section + '.' if in_section else ''}{name}{self._place(value, name)}")

    def line(self, anchor: str) -> str:
        return self._unique(f"{anchor}X")

    def group(self) -> str:
        """LaTeXML files every group under the paper's last section, so `qualified` completes this id at the end."""
        name = f"EG{self._place(None, 'EG')}"
        return self.parent or name

    def qualified(self, group: str) -> str:
        return f"{self._section}.{group}" if group.startswith("EG") else group

    def _place(self, value: int | None, kind: str) -> str:
        if value is not None:
            return str(value)
        self._counts[kind] += 1
        return f"x{self._counts[kind]}"

    def _unique(self, wanted: str) -> str:
        copy, suffix = self._uses[wanted], ""
        self._uses[wanted] += 1
        while copy:
            copy, letter = divmod(copy - 1, len(_LETTERS))
            suffix = _LETTERS[letter] + suffix
        return wanted + suffix
