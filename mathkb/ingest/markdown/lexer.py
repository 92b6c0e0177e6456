"""Lifts maths, links and blocks out of Markdown before it is parsed, since `_`, `*`, `|` and `\\` differ in them."""

import re
from collections.abc import Mapping
from pathlib import PurePosixPath
from textwrap import dedent

from mathkb.ingest.building.references import NUMBER
from mathkb.ingest.markdown.blocks import BlockLexer
from mathkb.ingest.markdown.containers import is_hidden_span, parse_opening
from mathkb.ingest.markdown.links import ATTRIBUTES, lift_link
from mathkb.ingest.markdown.pieces import Anchor, MarkdownLink, Marker, Maths, Verbatim
from mathkb.ingest.markdown.settings import MarkdownSettings
from mathkb.ingest.markdown.tables import with_html_tables
from mathkb.ingest.markdown.tokens import (
    SIGN_OF_TEX,
    is_bracketed_display,
    is_code,
    is_display,
    is_formula,
    is_own_line,
    line_before,
)
from mathkb.ingest.markdown.typed_numbers import PRINTED
from mathkb.ingest.markup.trees import parse_html
from mathkb.ingest.markup.typeset import typeset_tex

_AFTER_DISPLAY = re.compile(
    rf"(?P<stop>[ \t]*\n?[ \t]*[,.](?!\S))?(?:[ \t]*\n?[ \t>]*(?P<attributes>(?=\{{\s*#){ATTRIBUTES})"
    # MyST's label. After a display in a line of text, "(Newton)" is rather a remark.
    rf"|(?:(?<=\n\$\$)|(?=[ \t]*\((?:[a-z]|\w+[:_-][a-zA-Z])))[ \t]*\((?!(?:{PRINTED}|[ivx]+|[a-z])\))"
    r"(?P<name>\w[\w:./-]*)\)(?=[ \t]*(?:\n|\Z)))?"
)
_LETTER_LABEL = re.compile(r" *\(([a-z])\)(?= *\n)")  # outside MyST, it marks one part of an equation
# As Word's fields and highlights leave an equation's number.
_STYLED_NUMBER = re.compile(r"\*\*\(\*\*([\w.-]+)\*\*\)\*\*|\[\\?\(([\w.-]+)\\?\)\]\{\.\w+\}")
_BOOKDOWN_LABEL = re.compile(r"\(\\#(eq:[^\s()]+)\)")
# pandoc renames `subequations`.
_GROUP_AS_EQUATION = re.compile(
    r"\A\s*\\begin\{equation\}((?:\s|\\label\{[^{}]*\})*\\begin\{(?:align|alignat|gather|eqnarray|equation)\}.*)"
    r"\\end\{equation\}",
    re.DOTALL,
)
_LAYOUT = re.compile(
    r"(\\[\\%])|%.*\n|\\(?:(?:footnote|script|normal)size|small|tiny|[lL]arge|qedhere|centering|protect|phantomsection)\b|\\vspace\*?\{[^{}]*\}"
    r"|\\setlength\s*\{?\\[a-zA-Z]+\}?\s*\{[^{}]*\}"
)
_INDENTED = re.compile(r"\n\n(?:(?: {4}|\t).*(?:\n|\Z))++(?=\n|\Z)")
_SYMBOL = re.compile(r"(?=.*[a-zA-Z])[^=<>+]{1,16}")
_CONDITIONAL_SPAN = re.compile(rf"\[(?:[^\[\]]|\[[^\[\]]*\])*+\]({ATTRIBUTES})")
# A formula that has a name, as pandoc-crossref leaves a display, or that is the text of a link.
_NAMED_SPAN = re.compile(r"\[(\ue010\d+\ue011)\](?:\{#(?P<name>[^\s{}]+)[^{}]*\}|\(#(?P<target>[^\s()]+)\))")
_QUOTE_MARKS = re.compile(r"\n[ \t]*>(?: ?>)*")
_ONLY_A_REFERENCE = re.compile(r"\s*\(?\\(?:eq)?ref\{[^{}]*\}\)?\s*")
_SIGN_OF_MYST = re.compile(r"\{(?:(?<=[`:]{3}\{)(?:math|prf:|note|figure|code-)|(?:eq|math|ref|cite)\}`)")
_MYST_TARGET = re.compile(r"\((?<![^\n]\()\S+\)=$", re.MULTILINE)
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&"}
_ENTITY = re.compile("|".join(_ENTITIES))


class Lexer(BlockLexer):
    """Replaces all that is not CommonMark by placeholders, and gathers the pieces that they stand for."""

    def __init__(self, files: Mapping[str, bytes], main: str, settings: MarkdownSettings) -> None:
        super().__init__(files, main, settings)
        self._own_name = PurePosixPath(main).stem
        self._within_lines: list[Maths] = []

    def lift_file(self, text: str) -> str:
        is_myst = bool(_SIGN_OF_MYST.search(text) or _MYST_TARGET.search(text))
        outer, self.has_comments = self.has_comments, self.has_comments or is_myst
        if "{.content-" in text:
            text = _CONDITIONAL_SPAN.sub(lambda span: "" if is_hidden_span(span[1], self.settings) else span[0], text)
        text = re.sub(rf"\]\((?:\./)?{re.escape(self._own_name)}\.\w+#", "](#", text)
        text = _STYLED_NUMBER.sub(r"(\1\2)", text.replace("\u2011", "-"))
        text = _INDENTED.sub(lambda block: "\n\n" if is_code(block[0]) else block[0], text)
        lifted = self.lift(with_html_tables(text.replace("<sup>&</sup>lt;", "<")))  # a slip of Marker's
        self.has_comments = outer
        return _NAMED_SPAN.sub(self._named_span, lifted) if "]{#" in lifted or "](#" in lifted else lifted

    def _named_span(self, span: re.Match[str]) -> str:
        if span["name"]:
            return span[1] + self.pieces.hold(Anchor(span["name"], "before"))
        return (
            f"{span[1]} {self.pieces.hold(MarkdownLink(span['target'], '%s'))}"
            if span["target"].startswith("eq")
            else span[0]
        )

    def replacement(self, token: re.Match[str]) -> tuple[str | None, int]:
        text, end, hold = token.string, token.end(), self.pieces.hold
        match token.lastgroup:
            case None | "kept" | "currency":
                return None, end
            case "dollar" if not is_formula(token["dollar"], text[end : end + 1]):
                return None, token.start() + 1
            case "parentheses" if re.fullmatch(NUMBER, token["parentheses"]) and _stands_apart(token):
                return f"({token['parentheses']})", end  # pandoc escapes a number that would begin a list
            case "dollar" | "parentheses" | "escaped_parentheses" | "quoted":
                tex = token[token.lastgroup]
                return self.lift(tex) if _ONLY_A_REFERENCE.fullmatch(tex) else hold(Maths(_tex(tex), "inline")), end
            case "dollars" | "fenced_dollars" if not is_display(token, token[token.lastgroup]):
                return None, token.start() + 2
            case "brackets" | "escaped_brackets" if not is_bracketed_display(token, token[token.lastgroup]):
                return None, end
            case "dollars" | "fenced_dollars" | "brackets" | "escaped_brackets":
                return self._display(token, token[token.lastgroup])
            case "environment":
                return self._display(token, token[0])
            case "definition":
                return hold(Maths(token[0], "definition")), end
            case "tagged" if re.search(r"display(?!=\W?false)|block", token["opener"]):
                return self.display(Maths(token["tagged_tex"], "display"), text, end)
            case "tagged":
                return hold(Maths(token["tagged_tex"], "inline")), end
            case "drawn":
                tex = typeset_tex(next(parse_html(token[0]).iter("span")))
                return hold(Maths(tex, "display" if token["drawn_form"] == "display" else "inline")), end
            case "mathjax":
                self.read_preamble(token[0])
                return "", end
            case "begin_group":
                return hold(Marker("begin_group", token["group"] or "")), end
            case "end_group":
                return hold(Marker("end_group")), end
            case "unclosed" if token[0] == "$$" and not _opens_maths(token):
                return None, end
            case "unclosed" | "unended":
                return self.pieces.warn(f"{token[0]} is never closed, so the file may be cut short"), end
            case "raw" if token["raw"] in ("{=latex}", "{=tex}"):
                return self.lift(token["code"]), end
            case "code" | "html_code":
                return hold(Verbatim(token[token.lastgroup])), end
            case "percent" if not (self.has_comments or "$$" in token[0] or "\\begin{" in token[0]):
                return None, token.start() + 1
            case "unprinted" | "percent" | "shortcode" | "footnote" | "raw":
                return "", end
            case "angle":
                return "&lt;", end
            case "colon":
                return ":" if line_before(token).strip() else f"\nFootnote {token['footnote']}:", end
            case "missing_page":
                return self.pieces.warn(f"the converter left out a page: {token[0]}"), end
            case "lost_formula":
                return self.pieces.warn("the converter left out a formula, or kept it only as an image"), end
            case "page":
                return f"\n\n{hold(Marker('page', str(int(token['page_index']) + 1)))}\n\n", end
        link = lift_link(token, self.pieces, self._own_name)
        return (link, end) if link is not None else self.block(token)

    def display(self, maths: Maths, text: str, end: int) -> tuple[str, int]:
        after = _AFTER_DISPLAY.match(text, end)
        assert after is not None  # every part of it is optional
        maths.tex = (
            _BOOKDOWN_LABEL.sub(r"\\label{\1}", _LAYOUT.sub(r"\1", _tex(maths.tex))).rstrip()
            + (after["stop"] or "").strip()
        )
        if after["attributes"]:
            opening = parse_opening(after["attributes"].replace("\n", " "))
            maths.labels.append(opening.label)
            maths.number = maths.number or opening.options.get("tag")
        elif after["name"]:
            maths.labels.append(after["name"])
        elif self.has_comments and (letter := _LETTER_LABEL.match(text, end)):
            maths.labels.append(letter[1])
            after = letter
        return self.pieces.hold(maths), after.end()

    def _display(self, token: re.Match[str], tex: str) -> tuple[str, int]:
        if line_before(token).lstrip().startswith(">") or re.search(r"\n[ \t]*>[ \t>]*\Z", tex):
            tex = _QUOTE_MARKS.sub("\n", f"\n{tex}" if token.lastgroup == "fenced_dollars" else tex)
        tex = _GROUP_AS_EQUATION.sub(r"\\begin{subequations}\1\\end{subequations}", tex)
        if tex.lstrip().startswith("\\begin{subequations}"):
            return self.lift(dedent(tex).strip()), token.end()
        maths = Maths(tex, "environment" if token.lastgroup == "environment" else "display")
        if token.lastgroup == "dollars" and "\n" not in tex and not is_own_line(token):
            self._within_lines.append(maths)
        return self.display(maths, token.string, token.end())

    def settle_double_dollars(self) -> None:
        """In Jekyll and GitBook, `$$x$$` within a line is inline. Such a file has mere symbols between `$$`."""
        plain = [one for one in self._within_lines if not one.labels and not re.search(r"\\(?:tag|label)", one.tex)]
        symbols = sum(bool(_SYMBOL.fullmatch(maths.tex)) for maths in plain)
        if symbols > max(1, sum(isinstance(piece, Maths) and piece.form == "inline" for piece in self.pieces)):
            for maths in plain:
                maths.form = "inline"


def _tex(written: str) -> str:
    """Converters escape the maths in an HTML table."""
    return _ENTITY.sub(lambda entity: _ENTITIES[entity[0]], written) if "&" in written else written


def _stands_apart(token: re.Match[str]) -> bool:
    before = line_before(token)
    return not before.strip() or before.endswith(("  ", "| ", "\t")) or before.rstrip(" ,.").endswith("$")


def _opens_maths(token: re.Match[str]) -> bool:
    line = token.string[token.end() : token.end() + 200].partition("\n")[0]
    return not line_before(token).strip() or not line.strip() or bool(SIGN_OF_TEX.search(line))
