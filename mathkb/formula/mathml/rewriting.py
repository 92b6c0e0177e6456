"""Rewrites TeX, as authors and LaTeXML write it, in the strict subset that math-core reads."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from mathkb.formula.mathml import commands as known
from mathkb.formula.mathml.converter import accepts, argument_count
from mathkb.formula.mathml.environments import rewrite_rows
from mathkb.formula.mathml.handlers import HANDLERS, fence
from mathkb.formula.mathml.limits import TypesetError
from mathkb.formula.mathml.scanner import Scanner, split_cells
from mathkb.formula.mathml.text import DIAGRAM, rewrite_text, styled, text_symbol

MAX_DEPTH = 60  # math-core recurses with no limit of its own, and would overflow the stack
_MAX_WORK = 200_000  # characters read, again at each level. Nested commands that print an argument twice double it

_COMMENT = re.compile(r"(\\.)|%[^\n]*\n[ \t]*|(%)", re.DOTALL)
_PGF_PICTURE = re.compile(r"\\pgfpicture(?:(?!\\pgfpicture).)*?\\endpgfpicture", re.DOTALL)
_PLAIN = re.compile(r"[a-zA-Z0-9+\-=<>()\[\]|/,.;:!*]+")
_HAS_CELLS = re.compile(r"&|\\(?:\\|cr|newline)")
_LETTER = re.compile(r"\\[a-zA-Z]+|([a-zA-Z])")
_ARGUMENT = re.compile(r"#(\d)")


def rewrite(tex: str, display: bool) -> str:
    """Raises TypesetError if the TeX is malformed, is past a limit or defines a macro."""
    tex = _COMMENT.sub(lambda found: found[1] or (r"\%" if found[2] else ""), tex)
    return _Rewriter(display).formula(_PGF_PICTURE.sub(rf"\\text{{{DIAGRAM}}}", tex))


class _Rewriter:
    """Walks one formula. Its public methods are those of `Rewriter`."""

    def __init__(self, display: bool) -> None:
        self.display = display
        self._depth = self._work = 0
        self._is_bold = False

    @contextmanager
    def _nested(self) -> Iterator[None]:
        depth = self._depth
        self._deepen()
        yield
        self._depth = depth

    def _deepen(self) -> None:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise TypesetError("the formula nests too deeply")

    def _spend(self, tex: str) -> None:
        self._work += len(tex) + 1
        if self._work > _MAX_WORK:
            raise TypesetError("the formula grows too large")

    def formula(self, tex: str) -> str:
        """A formula or the inside of a group, which becomes a table if it has rows or cells."""
        self._spend(tex)
        if _PLAIN.fullmatch(tex):
            return tex
        rows = split_cells(tex) if _HAS_CELLS.search(tex) else [[tex]]
        with self._nested():
            return self._row(rows[0][0]) if len(rows) == len(rows[0]) == 1 else rewrite_rows(rows, self.formula)

    def text(self, tex: str, style: str = "") -> str:
        self._spend(tex)
        with self._nested():
            return "{" + rewrite_text(tex, style, self) + "}"

    def _row(self, tex: str) -> str:
        """A run of atoms with their scripts. A `\\left` or `\\right` whose partner is in another row is given one."""
        scanner, pieces, scripts, unclosed = Scanner(tex), [""], "", 0
        while token := scanner.visible_token():
            token = known.SYNONYMS.get(token, token)
            if token in ("^", "_", "'"):
                # A second script of a kind, as in \tensor, stands after the first.
                if (token != "'" and token in scripts) or (token != "_" and re.search(r"\^|'_", scripts)):
                    pieces.append("{}")
                    scripts = ""
                scripts = scripts.removesuffix(token) + token
                pieces.append(token if token == "'" else token + self.script(scanner))
            elif token in (r"\limits", r"\nolimits"):
                pieces[-1] += f"{token} " if accepts(pieces[-1] + token) else ""
            elif token in (r"\left", r"\right", r"\middle"):
                if token == r"\left" or not unclosed:
                    self._deepen()
                    unclosed += 1
                    pieces[0] += "" if token == r"\left" else r"\left."
                pieces.append(fence(token, scanner, self))
                if token == r"\right":
                    unclosed -= 1
                    self._depth -= not pieces[0]
                scripts = ""
            elif piece := self.atom(token, scanner):
                pieces.append(piece)
                scripts = ""
        return "".join(pieces) + r"\right." * unclosed

    def atom(self, token: str, scanner: Scanner) -> str:
        """What this token prints, with the arguments that it takes from the scanner."""
        token = known.SYNONYMS.get(token, token)
        if token == "{":
            return "{" + self.formula(scanner.until("}")) + "}"
        if token[1:].isspace() or token == "\\":  # a formula that was trimmed may end in half of a space
            return r"\ "
        if token in ("}", "^", "_", r"\end"):
            raise TypesetError(f"{token} cannot be typeset here")
        if token[0] != "\\":
            return _character(token)
        if self._is_bold and token in known.BOLD_FONTS:
            return self._bold_font(token, scanner)
        if handler := HANDLERS.get(token):
            with self._nested():
                return handler(token, scanner, self)
        if token in known.SILENT:
            if known.SILENT[token] or token == r"\smash":
                scanner.accept("*")
                scanner.option()
            for _ in range(known.SILENT[token]):
                scanner.argument()
            return ""
        if token in known.SWITCHES:
            self._deepen()
            return token + " "
        if template := known.TEMPLATES.get(token):
            if "#" in template:
                scanner.accept("*")
            arguments = [self.argument(scanner) for _ in range(template.count("#"))]
            return _ARGUMENT.sub(lambda found: arguments[int(found[1]) - 1], template) + " "
        count = argument_count(token)
        if count is None:
            return text_symbol(token, scanner) or token.replace("@", "") + " "  # math-core marks it as unknown
        option = scanner.option() if count and (token == r"\sqrt" or token.startswith(r"\x")) else None
        if token == r"\cfrac":
            scanner.option()
        token += "" if option is None else f"[{{{self.formula(option)}}}]"
        return token + ("".join(self.argument(scanner) for _ in range(count)) or " ")

    def argument(self, scanner: Scanner) -> str:
        """The next group, or the next atom as in `\\hat\\mathbf x`, in braces."""
        token = scanner.visible_token()
        if not token:
            raise TypesetError("an argument is missing")
        if token == "{":
            return self.atom(token, scanner)
        with self._nested():
            is_font = token in known.SWITCHES or known.SILENT.get(token) == 0  # x_\rm a
            return "{" + self.atom(token, scanner) + (self.argument(scanner) if is_font else "") + "}"

    def script(self, scanner: Scanner) -> str:
        display, self.display = self.display, False
        script = self.argument(scanner)
        self.display = display
        return script

    def bold(self, scanner: Scanner) -> str:
        was_bold, self._is_bold = self._is_bold, True
        argument = self.argument(scanner)
        self._is_bold = was_bold
        return argument

    def _bold_font(self, font: str, scanner: Scanner) -> str:
        """A font within `\\boldsymbol`, where math-core would keep the font and lose the weight."""
        inner = scanner.rest() if font in known.SWITCHES else scanner.argument()
        letters = _LETTER.sub(lambda found: styled(found[1] or "", known.BOLD_FONTS[font]) or found[0], inner)
        return "{" + self.formula(letters) + "}"


def _character(character: str) -> str:
    if character in "$#":
        return "" if character == "$" else r"\#"  # LaTeXML leaves dollars around a quantity
    return character if accepts(character) else rf"\text{{{character}}}"
