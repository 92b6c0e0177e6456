"""What a fenced block is: MyST's directives, pandoc's and Quarto's divs, R Markdown's chunks, Obsidian's callouts."""

import re
from typing import Literal

from msgspec import Struct

from mathkb.ingest.building.statement_titles import split_title, unbracketed
from mathkb.ingest.markdown.pieces import Maths, StatementStart
from mathkb.ingest.markdown.settings import MarkdownSettings
from mathkb.ingest.statements.kinds import KINDS, is_proof_heading, kind_of

Role = Literal["code", "math", "latex", "include", "hidden", "abstract", "statement", "proof", "prose"]

# The prefixes of Quarto's and bookdown's labels.
KIND_BY_PREFIX = {
    "thm": "Theorem",
    "lem": "Lemma",
    "cor": "Corollary",
    "prp": "Proposition",
    "cnj": "Conjecture",
    "def": "Definition",
    "exm": "Example",
    "exr": "Exercise",
    "hyp": "Hypothesis",
    "rem": "Remark",
    "sol": "Solution",
    "alg": "Algorithm",
}
_PREFIX_BY_KIND = {kind.lower(): prefix for prefix, kind in KIND_BY_PREFIX.items()}
_CODE = re.compile(
    r"(?:code|source|literal|jupyter|eval-|test|doctest|auto|glue|nb-).*|raw|toctree|bibliography|tableofcontents|index"
    r"|contents|mermaid|graphviz|dot|tikz|myst.*|embed|image|iframe|youtube|parsed-literal|r|python\d?|ipython\d?|julia"
    r"|bash|sh|shell|console|sql|js|javascript|ojs|c|cpp|rcpp|stan|css|html|matlab|octave|sage|yaml|json|text|comment"
)
_TEXT_CHUNKS = frozenset({"asis", "block", "block2", "markdown", "solution"})
_BRACED = re.compile(r"""\{((?:[^{}"']|"[^"]*"|'[^']*'|['"])*+)\}(.*)""")
_ATTRIBUTE = re.compile(r"""([\w.-]+)\s*=\s*(?:"((?:\\"|[^"])*)"|'([^']*)'|(c\([^()]*\)|[^\s,]+))|([^\s,]+)""")
_OPTIONS = re.compile(
    r"(?:[ \t]*\n)?(?:[ \t]*---\n(?P<yaml>(?:[^\n]*\n){1,30}?)[ \t]*---\n|(?:[ \t>]*(?::|#\| )[\w-]+:.*\n)*)"
)
_PLAIN_OPTIONS = re.compile(r"(?:(?:title|collapse|icon|color):.*\n)*")
_OPTION = re.compile(r"^[ \t>]*(?::|#\| )?([\w-]+):[ \t]*(.*?)[ \t]*$", re.MULTILINE)
_CALLOUTS = frozenset({"example", "question", "note", "abstract", "summary"})


class Opening(Struct):
    """The first line of a block, and the options under it."""

    name: str = ""  # a directive's name or a chunk's language
    argument: str = ""
    label: str = ""
    classes: list[str] = []
    options: dict[str, str] = {}
    is_directive: bool = False  # its name stands in braces


def parse_opening(info: str) -> Opening:
    """Parse `{#id .class key="value"}`, `{directive} argument`, `{engine label, key='value'}` or `word argument`."""
    braced = _BRACED.match(info.strip().rstrip(": "))
    if braced is None:
        word = re.match(r"([\w-]*)\s*(.*?)[\s:]*$", info.strip())
        assert word is not None  # every part of it is optional
        attributes = _BRACED.match(word[2])
        opening = parse_opening(word[2]) if attributes else Opening(argument=word[2].strip("[]"))
        opening.name = word[1].lower()
        return opening
    opening = Opening(argument=braced[2].strip())
    for key, double, single, bare, word in _ATTRIBUTE.findall(braced[1]):
        if key:
            opening.options[key] = double.replace('\\"', '"') or single or bare
        elif word[0] == ".":
            opening.classes.append(word[1:].lower())
        elif opening.label and not opening.name and not opening.classes:
            opening.label += f" {word}"  # pandoc keeps the spaces of a LaTeX label
        elif word[0] == "#" or opening.name:
            opening.label = opening.label or word.strip("#'\"")
        else:
            opening.name, opening.is_directive = word.lower(), True
    return opening


def html_opening(tag: str) -> Opening:
    """A `<div>`, which pandoc writes where the dialect has no fenced divs."""
    parsed = parse_opening("{" + tag[len("<div") : -1].replace("\n", " ") + "}")
    options = parsed.options
    classes = options.pop("class", "").lower().split() + ["hidden"] * (
        "hidden" in (parsed.name, parsed.label, *options)
    )
    return Opening(label=options.pop("id", ""), classes=classes, options=options)


def read_options(opening: Opening, text: str, start: int) -> int:
    """Add the options that stand under a directive's first line. Returns where its body begins."""
    if not opening.is_directive and not opening.name.startswith("ad-"):
        return start
    block = (_OPTIONS if opening.is_directive else _PLAIN_OPTIONS).match(text, start)
    assert block is not None  # every part of it is optional
    opening.options.update((key, value.strip("'\"")) for key, value in _OPTION.findall(block[0]))
    if ":" in opening.name or opening.argument or opening.name in ("math", "exercise"):
        opening.label = opening.label or opening.options.pop("name", "")  # in R Markdown this is a title
    return block.end()


def role_of(opening: Opening, settings: MarkdownSettings, *, is_code_fence: bool) -> Role:
    words = [opening.name, *opening.classes]
    if _is_hidden(opening, settings):
        return "hidden"
    if ("math" in words or opening.name == "katex") and (is_code_fence or opening.is_directive):
        return "math"
    if opening.name in ("=latex", "=tex") or (opening.name == "raw" and opening.argument in ("latex", "tex")):
        return "latex"
    if opening.name == "include" or "child" in opening.options:
        return "include"
    if is_code_fence and not opening.is_directive and not opening.name.startswith("ad-"):
        return "code"
    if opening.is_directive and (_CODE.fullmatch(opening.name) or opening.name[0] == "="):
        return "code"
    if opening.name == "figure":
        return "prose"
    if any(is_proof_heading(_bare(word)) for word in words) or is_proof_heading(_title(opening)):
        return "proof"
    if _marked_kind(opening) or _titled_kind(opening):
        return "statement"
    if is_code_fence and settings.has_chunks:
        return "prose" if opening.name in _TEXT_CHUNKS else "code"
    return "abstract" if "abstract" in words else "prose"


def statement_of(opening: Opening, settings: MarkdownSettings) -> StatementStart:
    """The statement that a block opens. Its name is still Markdown."""
    label = opening.options.get("label") or opening.label
    kind, title = _marked_kind(opening), _title(opening)
    labels = [label] if label else []
    if label and (prefix := _PREFIX_BY_KIND.get(kind_of(kind))) and not label.startswith(prefix):
        labels.append(f"{prefix}:{label}")  # bookdown's links add the prefix
    if _titled_kind(opening):
        printed = split_title(title)
        return StatementStart(printed.kind, printed.number, printed.name, labels)
    is_div = not opening.is_directive
    is_unnumbered = (
        "nonumber" in opening.options
        or opening.options.get("enumerated") == "false"
        or "unnumbered" in opening.classes
        or opening.name.startswith(("ad-", "callout"))
        or (kind_of(kind) in ("remark", "solution") and not opening.label and (is_div or settings.has_chunks))
    )
    number = opening.options.get("enumerator")
    counter = None if is_unnumbered or number else kind_of(kind)
    return StatementStart(kind, number, unbracketed(title), labels, counter, settings.statements_by_chapter)


def maths_of(opening: Opening, body: str) -> Maths:
    """The display in a `math` block. In a directive, blank lines part its equations."""
    options = opening.options
    tex = f"{opening.argument}\n\n{body}".strip()
    tex = re.sub(r"(?:\\\\)?\n(?:[ \t]*\n)+", r" \\\\\n", tex) if opening.is_directive and "\\begin" not in tex else tex
    maths = Maths(tex, "environment" if "nowrap" in options else "display", options.get("enumerator"))
    if label := options.get("label") or opening.label:
        maths.labels.append(label)
    maths.is_unnumbered = options.get("enumerated") == "false" or "nonumber" in options
    return maths


def proof_heading(opening: Opening) -> str:
    title = _title(opening)
    if is_proof_heading(title) or not title:
        return title
    return f"Proof {title}" if title.startswith("of ") else f"Proof of {title}" if "@" in title else f"Proof ({title})"


def float_of(opening: Opening, settings: MarkdownSettings) -> tuple[str, str] | None:
    """The label and kind of the figure or table that a block makes, if it has a number."""
    options = opening.options
    label = options.get("label") or opening.label or options.get("name", "")
    if opening.is_directive and not settings.has_chunks and opening.name.endswith(("figure", "table")):
        return label, "table" if opening.name.endswith("table") else "figure"
    if label.startswith(("fig-", "tbl-")):
        return label, "figure" if label.startswith("fig") else "table"
    return (f"fig:{label}", "figure") if "fig.cap" in options else None


def _bare(word: str) -> str:
    return re.sub(r"^(?:prf:|proof:|ad-|callout[:-])", "", word)


def _title(opening: Opening) -> str:
    options = opening.options
    stated = (options.get(key) for key in ("title", "name", "data-name"))
    return opening.argument or next(filter(None, stated), options.get("data-latex", "").strip("[]"))


def _marked_kind(opening: Opening) -> str:
    """The kind of statement that a block's label, name or class says it is."""
    prefix, dash, _ = opening.label.partition("-")
    if dash and prefix in KIND_BY_PREFIX and not opening.is_directive:
        return KIND_BY_PREFIX[prefix]
    if opening.name.startswith(("prf:", "proof:")):
        return _bare(opening.name).title()
    for word in (opening.name, *opening.classes):
        is_stock_callout = word.startswith(("ad-", "callout")) and _bare(word) in _CALLOUTS
        if _bare(word) in KINDS and len(_bare(word)) > 2 and not is_stock_callout:
            return KINDS[_bare(word)].title()
    return ""


def _titled_kind(opening: Opening) -> bool:
    """Whether its title is itself a heading, as in `{admonition} Theorem 2 (Euler)`."""
    printed = split_title(_title(opening))
    return printed.kind.lower().rstrip(".") in KINDS and (bool(printed.number) or not printed.kind.endswith("s"))


def is_hidden_span(attributes: str, settings: MarkdownSettings) -> bool:
    return _is_hidden(parse_opening(attributes.replace("\n", " ")), settings)


def _is_hidden(opening: Opening, settings: MarkdownSettings) -> bool:
    if opening.name == "only":
        return not settings.renders(opening.argument.removeprefix("not ")) ^ opening.argument.startswith("not ")
    is_hiding = "content-hidden" in opening.classes
    if not is_hiding and "content-visible" not in opening.classes:
        style = opening.options.get("style", "").replace(" ", "")
        is_off = opening.options.get("echo" if opening.name in _TEXT_CHUNKS else "include") == "FALSE"
        return "hidden" in opening.classes or "display:none" in style or is_off
    holds = True
    for key, value in opening.options.items():
        sense, _, subject = key.partition("-")
        if sense in ("when", "unless"):
            # No profile is active unless the command line names one.
            met = settings.renders(value) if subject == "format" else subject == "meta" and settings.is_set(value)
            holds = holds and met == (sense == "when")
    return holds == is_hiding
