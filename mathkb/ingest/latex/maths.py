"""The tokens of one formula, inline or a display's row, with all that is not mathematics taken out."""

import re

from mathkb.ingest.latex import files
from mathkb.ingest.latex.bibliography.citations import CITATIONS, read_citations
from mathkb.ingest.latex.crossrefs import REFERENCES, read_reference
from mathkb.ingest.latex.events import LABEL_FENCE, Cite
from mathkb.ingest.latex.expander import MAX_NESTING, check_nesting
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.marks import MARKS, Marks
from mathkb.ingest.latex.reader import LatexReader
from mathkb.ingest.latex.skipping import PICTURES, skip_environment
from mathkb.ingest.latex.stream import UnclosedError
from mathkb.ingest.latex.structure import footnote
from mathkb.ingest.latex.tokens import END, FILE_END, Tokens, excerpt, token_set

ROW_END = r"\\"
INTERTEXT = frozenset((r"\intertext", r"\shortintertext", r"\noalign"))

_TEXT = token_set(r"\text \mbox \hbox \textrm \textit \textbf \textsf \texttt \textsc \textup \textnormal \emph")
_GIVES_UP = frozenset((r"\end{document}", r"\section", r"\subsection", r"\bibitem"))
_FRACTIONS = token_set(r"\frac \dfrac \tfrac \binom \overset \underset \stackrel")
_DECORATIONS = token_set(
    r"""\hat \bar \tilde \vec \dot \ddot \check \breve \widehat \widetilde \overline \underline \sqrt \slashed
    \mathbf \mathrm \mathcal \mathbb \mathsf \mathit \mathfrak \mathscr \boldsymbol"""
)
_DROPPED = token_set(
    r"""\par \relax \hfill \newline \vcenter \Large \LARGE \huge \Huge \pause \qed \@endhead
    \em \sl \normalfont \bfseries \mdseries \itshape \slshape \scshape \upshape \textsl"""
)
_BOXES = {r"\@box": [r"\mbox", "{"], r"\@endbox": ["}"]}  # the two ends of a minipage
_COMMANDS = token_set(
    r"{ $ \) \] \cr \ensuremath \input \footnote \includegraphics \tikz \@hyperref \@head \@skip \sbox"
)
NEEDS_CARE = _COMMANDS.union(
    (ROW_END, END, FILE_END), _BOXES, INTERTEXT, _TEXT, REFERENCES, CITATIONS, MARKS, _GIVES_UP, _DROPPED, _FRACTIONS
)
_SPECIAL = NEEDS_CARE | _DECORATIONS
_DIMENSION = re.compile(r"[-+\d., ]*(?:[a-z]{2}|\\\w+) *")
_BOX_WIDTH = re.compile(r" *to *[\d.]* *\w*")
_FAR = 300  # tokens; a formula that has no closer within so many of a blank line is taken to lack one


class FormulaReader:
    def __init__(self, reader: LatexReader, closers: frozenset[str], has_rows: bool = False) -> None:
        self.tokens: Tokens = []
        self.marks = Marks()
        self.citations: list[Cite] = []
        self._reader = reader
        self._tex = reader.tex
        self._closers = closers
        self._has_rows = has_rows
        self._files = len(reader.open_files)
        self._open: list[int] = []  # where each open group or environment began in `tokens`
        self._modes: list[tuple[int, bool]] = []  # each open \text: its depth, and whether it stands in maths

    def read(self) -> str:
        """Read up to a closer, or where there are rows to the end of one. Returns the token that stopped it."""
        tex = self._tex
        stack, meanings, tokens, opened = tex.stack, tex.meanings, self.tokens, self._open
        tex.in_math = True
        while True:  # the commonest cases are written out, since most of a paper's tokens pass through here
            token = tex.next() if stack[-1] in meanings else stack.pop()
            if token not in _SPECIAL and token[-1] != "}":
                tokens.append(token)
            elif token == "{" and len(opened) < MAX_NESTING:
                opened.append(len(tokens))
                tokens.append(token)
            elif token == "}" and opened and not self._modes:
                opened.pop()
                tokens.append(token)
            elif self._stops_at(token):
                tex.in_math = False
                # TeX, too, closes what the formula leaves open.
                tokens += [
                    tokens[start].replace(r"\begin", r"\end") if tokens[start] != "{" else "}" for start in opened[::-1]
                ]
                return token

    def _stops_at(self, token: str) -> bool:
        if token == "$":
            return self._dollar()
        if token in _DECORATIONS or token in _FRACTIONS:
            self.tokens.append(token)
            self._brace_arguments(token)
        elif token == "{" or token.startswith(r"\begin{"):
            self._enter(token)
        elif token in self._closers:
            return True
        elif token == "}" or (token.startswith(r"\end{") and token not in _GIVES_UP):
            return self._leave(token)
        elif token == ROW_END:
            self._skip_row_spacing()
            if self._has_rows and not self._open:
                return True
            in_text = self._modes and self._modes[-1][0] == len(self._open) - 1
            self.tokens.append(" " if in_text else token)
        elif token in INTERTEXT:
            if self._has_rows and not self._open:
                return True
            self._tex.argument()
        elif token == FILE_END and len(self._reader.open_files) > self._files:
            files.close_file(self._reader, token)
        elif token == FILE_END:
            raise UnclosedError(f"the formula {excerpt(self.tokens)}")
        elif token == END or token in _GIVES_UP or (token == r"\par" and not self._closes_soon()):
            return self._give_up(token)
        elif token in MARKS:
            self.marks.read(self._tex, token, self._closers)
        else:
            self._command(token)
        return False

    def _brace_arguments(self, command: str) -> None:
        """In `\\frac\\a\\b` each macro is one argument, whatever it expands to."""
        tex = self._tex
        if command in _FRACTIONS:
            tex.push(["{", *tex.argument(), "}", "{", *tex.argument(), "}"])
        elif isinstance(macro := tex.meanings.get(tex.stack[-1]), Macro) and macro.body[1:] and not macro.parameters:
            tex.push(["{", tex.stack.pop(), "}"])

    def _enter(self, token: str) -> None:
        if token in PICTURES:
            skip_environment(self._reader, token)
            self._diagram()
            return
        self._open.append(len(self.tokens))
        check_nesting(len(self._open))
        self.tokens.append(token)

    def _leave(self, token: str) -> bool:
        if not self._open:
            return token != "}" and self._give_up(token)
        start = self._open.pop()
        self.tokens.append(token)
        if self._modes and self._modes[-1][0] == len(self._open):
            self._tex.in_math = self._modes.pop()[1]
            self._unbox(start)
        return False

    def _unbox(self, start: int) -> None:
        """A box that holds only maths, such as `\\mbox{\\boldmath $x$}`, is that maths."""
        inside = self.tokens[start + 1 : -1]
        self._tex.spend(len(inside) // 8)
        if not self._tex.in_math or inside.count("$") != 2:
            return
        first = inside.index("$")
        last = inside.index("$", first + 1)
        around = {token.strip() for token in inside[:first] + inside[last + 1 :]}
        maths = inside[first + 1 : last]
        if around <= {"", "{", "}", r"\boldmath"}:
            is_all = start < 3 and not "".join(self.tokens[: start - 1]).strip() and self._tex.peek() in self._closers
            bold = [r"\boldsymbol"] if r"\boldmath" in around else []
            self.tokens[start - 1 :] = maths if is_all and not bold else [*bold, "{", *maths, "}"]

    def _dollar(self) -> bool:
        if self._open:
            self._tex.in_math = not self._tex.in_math
            self.tokens.append("$")
            return False
        return "$" in self._closers or ("$$" in self._closers and self._tex.accept("$"))

    def _closes_soon(self) -> bool:
        """A blank line in a formula is a mistake that TeX recovers from, and so is a missing closer."""
        self._tex.spend(_FAR // 10)
        for token in self._tex.stack[:-_FAR:-1]:
            if token in self._closers and token != "$":
                return True
            if token.startswith((r"\begin{eq", r"\[", r"\section")):
                break
        return bool(self._open) and "$" not in self._closers

    def _give_up(self, token: str) -> bool:
        self._reader.warn(f"the formula {excerpt(self.tokens)} is never closed")
        self._tex.stack.append(token)
        return True

    def _skip_row_spacing(self) -> None:
        tex = self._tex
        if tex.stack[-1].startswith("*"):
            tex.token()
        option = tex.optional()
        if option is not None and not _DIMENSION.fullmatch("".join(option)):
            tex.push(["[", *option, "]"])

    def _command(self, token: str) -> None:
        tex, reader = self._tex, self._reader
        if token in _TEXT:
            tex.match(_BOX_WIDTH)
            self.tokens.append(r"\text" if token.endswith("box") else token)
            if tex.peek() == "{":
                self._modes.append((len(self._open), tex.in_math))
                tex.in_math = False
        elif token == r"\ensuremath":
            tex.push(tex.argument() if tex.in_math else ["$", *tex.argument(), "$"])
        elif token in REFERENCES:
            for place, label in enumerate(read_reference(reader, token).labels):
                reader.used_labels.add(label)
                fenced = f"{LABEL_FENCE}{label}{LABEL_FENCE}"
                self.tokens += [","] * bool(place) + ([fenced] if token == r"\ref" else ["(", fenced, ")"])
        elif token in CITATIONS:
            self.citations += read_citations(reader, token)
        elif token in (r"\@hyperref", r"\@head"):
            tex.argument()
        elif token == r"\sbox":
            tex.argument()
            tex.argument()
        elif token == r"\@skip":
            skip_environment(reader, rf"\begin{{{tex.string()}}}")
        elif token in _BOXES:
            tex.push(_BOXES[token])
        elif token == r"\cr":  # ends a line, but unlike \\ prints no number
            self.tokens.append(ROW_END)
        elif token == r"\input":
            files.input_file(reader, token)
        elif token == r"\footnote":
            footnote(reader, token)
        elif token in (r"\includegraphics", r"\tikz"):
            tex.optional()
            tex.argument()
            self._diagram()
        elif token not in _DROPPED:
            self.tokens.append(token)

    def _diagram(self) -> None:
        self._reader.warn("a picture within a formula was skipped")
        self.tokens.append(r"\text{[diagram]}" if self._tex.in_math else "[diagram]")
