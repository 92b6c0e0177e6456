"""The part of lifting that follows a file's blocks: fences, divs, callouts, environments and included files."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from mathkb.errors import InputError
from mathkb.ingest.building.statement_titles import split_title
from mathkb.ingest.limits import MAX_PAPER_BYTES, too_large
from mathkb.ingest.markdown import containers
from mathkb.ingest.markdown.containers import Opening, Role
from mathkb.ingest.markdown.files import excerpt, locate, names_in, read_markdown
from mathkb.ingest.markdown.front import split_front_matter
from mathkb.ingest.markdown.pieces import Anchor, Marker, Maths, Pieces, ProofStart, StatementStart
from mathkb.ingest.markdown.places import float_mark
from mathkb.ingest.markdown.settings import MarkdownSettings, mathjax_macros
from mathkb.ingest.markdown.tokens import NEW_THEOREM, line_before, next_token, opens_line
from mathkb.ingest.markup.tex_macros import DEFINITION
from mathkb.ingest.statements.kinds import KINDS, is_proof_heading, kind_of

MAX_NESTING = 60
_COST_OF_A_FILE = 10_000  # counted against the size limit, so that small files cannot include each other without end
_FIRST_HEADING = re.compile(r"\s*#{1,6} +([^\n]+?)(?: *\{[^\n{}]*\})?[ \t]*\n")
_BALANCED = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"
# pandoc prints the heading of a LaTeX theorem or proof into its div.
_PRINTED_STATEMENT = re.compile(
    rf"\s*(?:\*\*|<b>|<strong>)(?P<title>[^*<\n]+)(?:\*\*|</b>|</strong>)(?:\s\((?P<name>{_BALANCED})\))?\.?"
)
_OPENS_DISPLAY = re.compile(r"\s*(?:\$\$|\\\[|\\begin)")
_PRINTED_PROOF = re.compile(r"\s*\*(?P<title>Proof[^*]*)\*\.?")
_OPTIONAL_ARGUMENT = re.compile(r"[ \t]*\[((?:[^\[\]]|\[[^\[\]]*\])*)\]")
_QUOTED_LINES = re.compile(r"(?:\n(?![ \t]*(?:\n|\Z|#|\^))[^\n]*)*")
_RST_MATHS = re.compile(r"^\.\. math::(.*)\n((?:(?:[ \t].*)?\n)*)", re.MULTILINE)
_QUOTE_MARK = re.compile(r"^[ \t]*> ?", re.MULTILINE)
_PRINTS_NOTHING = re.compile(r"^[ \t]*\\(?!begin|end|item|label)[a-zA-Z]+\*?[ \t]*$", re.MULTILINE)


class _Open(Struct):
    closer: str
    role: Role
    output: int  # the length of the output, and the number of pieces, when it was opened
    pieces: int


class BlockLexer(ABC):
    def __init__(self, files: Mapping[str, bytes], main: str, settings: MarkdownSettings) -> None:
        self.pieces = Pieces()
        self.settings = settings
        self.paths = [main]  # the files being read, the outermost first
        self.missing_files: list[str] = []
        self.has_comments = False  # whether a line that begins with % is one
        self._files = files
        self._included_size = 0
        self._theorems: dict[str, StatementStart] = {}
        self._levels: list[tuple[list[str], list[_Open]]] = []  # the output and open blocks of each call of `lift`

    @abstractmethod
    def replacement(self, token: re.Match[str]) -> tuple[str | None, int]:
        """What replaces the token (None if it stays), and where the text goes on."""

    @abstractmethod
    def display(self, maths: Maths, text: str, end: int) -> tuple[str, int]:
        """The placeholder of a display that ends at `end`, and where the text goes on after its label."""

    @abstractmethod
    def lift_file(self, text: str) -> str: ...

    def lift(self, text: str) -> str:
        """The text with a placeholder for each piece."""
        if len(self._levels) > MAX_NESTING:
            raise InputError(f"its blocks or included files are nested more than {MAX_NESTING} deep; flatten them")
        output: list[str] = []
        blocks: list[_Open] = []
        self._levels.append((output, blocks))
        position = 0
        while token := next_token(text, position):
            output.append(text[position : token.start()])
            replacement, position = self.replacement(token)
            output.append(text[token.start() : position] if replacement is None else replacement)
        output.append(text[position:])
        while blocks:
            is_marked = blocks[-1].role != "prose"
            output.append(self._close(blocks[-1].closer) or "")
            output.append(self.pieces.warn("a block is never closed, so it runs to the end") if is_marked else "")
        self._levels.pop()
        return "".join(output)

    def read_preamble(self, tex: str) -> None:
        """Take the macros and the kinds of theorem that some TeX defines."""
        tex = re.sub(r"(?<!\\)%.*", "", tex) + mathjax_macros(tex)
        self.pieces += (Maths(found[0], "definition") for found in re.finditer(DEFINITION, tex, re.DOTALL))
        for found in re.finditer(NEW_THEOREM, tex):
            self._new_theorem(found)

    def block(self, token: re.Match[str]) -> tuple[str | None, int]:
        text, end = token.string, token.end()
        match token.lastgroup:
            case "fence" if opens_line(token) or token["info"].strip() == "math":
                return self._fence(token, token["rule"], containers.parse_opening(token["info"]), end)
            case "colons" if opens_line(token) and not token["attributes"].strip():
                return self._close(":") or "\n", end
            case "colons" if opens_line(token):
                rule = token[0][: len(token[0]) - len(token[0].lstrip(":"))]
                return self._fence(token, rule, containers.parse_opening(token["attributes"]), min(end + 1, len(text)))
            case "div":
                opening = containers.html_opening(token[0])
                role = containers.role_of(opening, self.settings, is_code_fence=False)
                opened, end = self._open("div", opening, role, text, end)
                return opened if opened.strip() else token[0], end
            case "end_div":
                return self._close("div"), end
            case "callout" if line_before(token).rstrip().endswith(">"):
                return self._callout(token)
            case "begin":
                return self._environment(token)
            case "ended":
                return self._close(token["ended"]), end
            case "new_theorem":
                self._new_theorem(token)
                return "", end
            case "include":
                name = token["file"] or token["tex_file"] or token["site_file"] or token["child"] or token["note"]
                return self._include(name, bool(token["note"])), end
            case "appendices":
                self.pieces.hold(Marker("appendices"))
                return "", end
            case "chapter":
                self.pieces.hold(Marker("chapter"))  # only its place among the pieces counts
        return None, token.start() + 1

    def _fence(self, token: re.Match[str], rule: str, opening: Opening, start: int) -> tuple[str | None, int]:
        text, is_code_fence = token.string, rule[0] != ":"
        body_start = containers.read_options(opening, text, start)
        role = containers.role_of(opening, self.settings, is_code_fence=is_code_fence)
        if role != "hidden" and (made := containers.float_of(opening, self.settings)):
            self._levels[-1][0].append(float_mark(*made))
        if not is_code_fence and role not in ("code", "math", "include", "latex"):
            return self._open(":", opening, role, text, body_start)
        alone = "" if role == "math" else r"(?=[ \t]*$)"  # pandoc goes on with its line after a formula's fence
        closing = re.compile(rf"^[ \t>]*{rule}{rule[0]}*{alone}", re.MULTILINE).search(text, body_start)
        if closing is None:
            return self.pieces.warn("a code fence is never closed, so the file may be cut short"), start
        body = text[body_start : closing.start()]
        if line_before(token).lstrip().startswith(">"):
            body = _QUOTE_MARK.sub("", body)
        if role == "math":
            return self.display(containers.maths_of(opening, body), text, closing.end())
        if opening.name == "eval-rst":
            return "\n\n".join(map(self._rst_maths, _RST_MATHS.finditer(body))), closing.end()
        if opening.name == "=html" and "{=latex}" not in text:  # else it is a second form of that
            return self._whole(opening, "prose", body), closing.end()
        if role == "include":
            names = names_in(opening.options.get("child") or opening.argument)
            return "".join(self._include(name, options=opening.options) for name in names), closing.end()
        if role == "code" or (role == "hidden" and self.settings.has_chunks):
            return "", closing.end()
        return self._whole(opening, role, body), closing.end()

    def _rst_maths(self, directive: re.Match[str]) -> str:
        opening = Opening("math", directive[1].strip(), is_directive=True)
        body = directive[2][containers.read_options(opening, directive[2], 0) :]
        return self.display(containers.maths_of(opening, body), "", 0)[0]

    def _whole(self, opening: Opening, role: Role, body: str) -> str:
        """A block whose end is known."""
        outer, self.has_comments = self.has_comments, self.has_comments or role == "latex"
        body = _PRINTS_NOTHING.sub("", body) if role == "latex" and "\\begin" not in body else body
        opened, start = self._open("whole", opening, role, body, 0)
        self._levels[-1][0].extend([opened, self.lift(body[start:])])
        self.has_comments = outer
        return self._close("whole") or "\n\n"

    def _callout(self, token: re.Match[str]) -> tuple[str, int]:
        lines = _QUOTED_LINES.match(token.string, token.end())
        assert lines is not None  # every part of it is optional
        opening = Opening(f"callout:{token['callout_kind'].lower()}", token["callout_title"].strip())
        if (number := token["callout_number"]) and number[-1].isdigit():
            opening.options["enumerator"] = number
        role = containers.role_of(opening, self.settings, is_code_fence=False)
        return self._whole(opening, role, _QUOTE_MARK.sub("", lines[0])), lines.end()

    def _environment(self, token: re.Match[str]) -> tuple[str | None, int]:
        name, word = token["begun"], token["begun"].rstrip("*").lower()
        title = _OPTIONAL_ARGUMENT.match(token.string, token.end())
        opening, end = Opening(word, title[1] if title else ""), title.end() if title else token.end()
        if word in ("proof", "abstract"):
            return self._open(name, opening, "proof" if word == "proof" else "abstract", token.string, end)
        if name not in self._theorems and word not in KINDS:
            return None, token.end()
        usual = StatementStart(kind_of(word).title(), counter=None if name.endswith("*") else kind_of(word))
        statement = replace(self._theorems.get(name, usual), labels=[], name=opening.argument or None)
        return self._begin(name, "statement", statement), end

    def _new_theorem(self, found: re.Match[str]) -> None:
        counter = found["shared"] or found["theorem"]
        by_chapter = bool(found["within"]) or (counter in self._theorems and self._theorems[counter].by_chapter)
        counted = None if found["starred"] else counter
        self._theorems[found["theorem"]] = StatementStart(found["word"], counter=counted, by_chapter=by_chapter)

    def _open(self, closer: str, opening: Opening, role: Role, text: str, start: int) -> tuple[str, int]:
        """What stands for a block's opening, and where its text begins, after any heading that it has there."""
        printed = _PRINTED_STATEMENT.match(text, start) if role in ("statement", "prose") else None
        title = split_title(printed["title"]) if printed else None
        if (
            printed
            and title
            and kind_of(title.kind) in KINDS
            and (role == "statement" or opening.label or title.number)
        ):
            statement = containers.statement_of(opening, self.settings)
            name = printed["name"] or title.name or statement.name
            statement = replace(statement, kind=title.kind, number=title.number, name=name, counter=None)
            return self._begin(closer, "statement", statement), printed.end()
        if (
            role in ("statement", "proof")
            and not opening.is_directive
            and (heading := _FIRST_HEADING.match(text, start))
        ):
            opening.argument, start = heading[1], heading.end()
        if role == "statement":
            return self._begin(closer, role, containers.statement_of(opening, self.settings)), start
        if role == "proof":
            if printed := _PRINTED_PROOF.match(text, start):
                opening.argument, start = printed["title"], printed.end()
            return self._begin(closer, role, ProofStart(containers.proof_heading(opening))), start
        self._push(closer, role)
        has_title = (
            role == "prose" and opening.name not in ("figure", "only") and not is_proof_heading(opening.argument)
        )
        title_text = self.lift(opening.argument) if has_title else ""
        if role == "abstract" or opening.label == "refs":
            return f"\n\n###### {'Abstract' if role == 'abstract' else 'References'}\n\n", start
        is_named = role == "prose" and opening.label and _OPENS_DISPLAY.match(text, start)
        return f"\n\n{title_text}\n\n{self.pieces.hold(Anchor(opening.label, 'after')) if is_named else ''}", start

    def _begin(self, closer: str, role: Role, piece: StatementStart | ProofStart) -> str:
        self._push(closer, role)
        if isinstance(piece, ProofStart):
            piece.heading = self.lift(piece.heading)
        elif piece.name:
            piece.name = self.lift(piece.name)
        return f"\n\n{self.pieces.hold(piece)}\n\n"

    def _push(self, closer: str, role: Role) -> None:
        output, blocks = self._levels[-1]
        blocks.append(_Open(closer, role, len(output), len(self.pieces)))

    def _close(self, closer: str) -> str | None:
        """What stands for the end of the innermost block, or None if this does not end it or it leaves no mark."""
        output, blocks = self._levels[-1]
        if not blocks or blocks[-1].closer != closer:
            return None
        block = blocks.pop()
        if block.role == "hidden":  # it prints nothing, but its macros hold
            hidden = self.pieces[block.pieces :]
            del output[block.output :], self.pieces[block.pieces :]
            self.pieces += (Maths(piece.tex, "definition") for piece in hidden if isinstance(piece, Maths))
            return "\n\n"
        if block.role in ("statement", "proof"):
            return f"\n\n{self.pieces.hold(Marker('end_statement'))}\n\n"
        return "\n\n***\n\n" if block.role == "abstract" else None

    def _include(self, name: str, is_embed: bool = False, options: Mapping[str, str] | None = None) -> str:
        name = name.strip("\"' ")
        if is_embed and re.search(r"\.(?!md\b)\w{2,4}(?:#|$)|#", name):
            return ""  # a picture, or a passage that stands in full elsewhere
        path = locate(self._files, name, self.paths[-1], self.paths[0])
        if path is None:
            self.missing_files.append(name)
            return self.pieces.warn(f"{name} is included, but no such file is in the paper's folder")
        if path in self.paths:
            return self.pieces.warn(f"{name} includes itself, and is read once")
        self._included_size += len(self._files[path]) + _COST_OF_A_FILE
        if self._included_size > MAX_PAPER_BYTES:
            raise too_large(MAX_PAPER_BYTES)
        self.paths.append(path)
        outer, self.has_comments = self.has_comments, self.has_comments or path.endswith((".tex", ".sty"))
        lifted = self.lift_file(split_front_matter(excerpt(read_markdown(self._files, path), options or {}))[1])
        self.has_comments = outer
        self.paths.pop()
        return f"\n{lifted}\n"
