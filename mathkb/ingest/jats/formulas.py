"""The TeX of a JATS formula, from whichever of its forms has some."""

import re

from mathkb.formula.from_mathml import from_mathml, stated_tex
from mathkb.formula.mathml_characters import characters_to_tex, concatenate
from mathkb.ingest.building.references import NUMBER
from mathkb.ingest.markup.tex_display import ENVIRONMENTS, braced
from mathkb.ingest.markup.tex_macros import DEFINITION, with_macros_expanded
from mathkb.ingest.markup.trees import Element, local_name, text_of
from mathkb.ingest.markup.typeset import typeset_tex

# What publishers put before a formula: comments, set-up commands, and the braces that close a command of their own.
_LEADING = re.compile(
    r"(?:\s|%.*\n|<!\[CDATA\[|\\?\[TeX:\]|\}|\{\s*\}(?!\s*[_^])|\\(?:noindent|batchmode|boldmath|centering|small|footnotesize|large)\b"
    r"|\\(?:documentclass|usepackage|pagestyle|setlength|setcounter|mathversion|DeclareMathSizes|[vh]space\*?)"
    r"(?:\[[^\]]*\]|\{[^{}]*\})+|\\begin\{(?:subequations|center)\})*"
)
_TRAILING = re.compile(r"(?:\]\]>|\\end\{(?:subequations|center)\}|\\vspace\*?\{[^{}]*\}|(?<!\\)%.*)$")
_GROUP = re.compile(rf"(?:\\[hm]box\s*(?=\{{\s*\$)|(?=\{{\s*(?:\\begin|\\[hm]box|\$)))\{{({braced(8)})\}}", re.DOTALL)
_DEFINITION = re.compile(DEFINITION, re.DOTALL)
_ENSURED = re.compile(r"\\ensuremath\s*(?=\{)")
_WRAPPED = re.compile(
    r"(?:\$\$(.*)\$\$|\$([^$]*|.*\{[^{}]*\$.*)\$|\\\[(.*)\\\]|\\\((.*)\\\)|\\begin\{math\}(.*)\\end\{math\}"
    r"|\\ensuremath\s*(\{.*\}))(?P<stop>\s*[.,;]?)",
    re.DOTALL,
)
_NEXT_DISPLAY = re.compile(
    rf"\$\$\s*\$\$|\\\]\s*\\\[|\\end\{{({ENVIRONMENTS})\}}\s*\\begin\{{\1\}}",
)
_ENVIRONMENT = re.compile(rf"\\(?:begin|end)\{{{ENVIRONMENTS}\}}")
_DOLLAR = re.compile(r"(?<!\\)\$+")
_PRINTED_NUMBER = re.compile(rf"[\s.,;]*[(\[]({NUMBER})[)\]]\s*")
_MAX_WRAPPERS = 8
_NOT_FORMULA = frozenset(
    {"label", "graphic", "inline-graphic", "alternatives", "alt-text", "tex-math", "math", "caption"}
)


def formula_tex(formula: Element) -> str:
    """Empty where the formula is only an image, or nothing at all."""
    for source in formula.iter("tex-math"):
        if tex := _unwrapped(_marked_up_tex(source)):
            return tex if formula.tag == "disp-formula" else _ENVIRONMENT.sub("", tex)
    maths = formula.iter("{*}math")
    # MathML's alttext is TeX at some publishers and spoken English at others, so the markup comes first.
    if converted := [found for math in maths if (found := from_mathml(math) or stated_tex(math))]:
        return r"\\ ".join(converted)
    parts = [characters_to_tex(formula.text or "")]
    for child in formula:
        parts += ["" if local_name(child) in _NOT_FORMULA else typeset_tex(child), characters_to_tex(child.tail or "")]
    return concatenate(*parts)


def number_beside(display: Element) -> str | None:
    """A number that is typed after a display's formula, in place of a `<label>`."""
    printed = _PRINTED_NUMBER.fullmatch(display[-1].tail or "") if len(display) else None
    return printed[1] if printed and local_name(display[-1]) in _NOT_FORMULA else None


def _marked_up_tex(element: Element) -> str:
    """The AMS puts elements inside `<tex-math>` for numbers, anchors, words and links."""
    inside = (element.text or "") + "".join(_marked_up_tex(child) + (child.tail or "") for child in element)
    match local_name(element):
        case "tag":
            return f"\\tag{{{text_of(element)}}}"
        case "target" if name := element.get("id"):
            return f"{inside}\\label{{{name}}}"
        case "text":
            return f"\\text{{{inside}}}"
        case "inline-formula":
            return f"${inside}$"
        case "fn":
            return ""
    return inside


def _unwrapped(tex: str) -> str:
    """The formula inside all its wrappers, of which the outermost may be a whole LaTeX document."""
    preamble, _, tex = tex.partition("\\end{document}")[0].rpartition("\\begin{document}")
    tex = with_macros_expanded(["".join(_DEFINITION.findall(preamble)), tex])[1]
    tex = _NEXT_DISPLAY.sub(r"\\\\ ", tex)
    for _ in range(_MAX_WRAPPERS):
        inner = _TRAILING.sub("", _LEADING.sub("", tex, count=1).rstrip())
        if wrapped := _WRAPPED.fullmatch(inner):
            inner = "".join(filter(None, wrapped.groups()))
        elif group := _GROUP.fullmatch(inner):
            inner = group[1]
        elif inner.startswith("$"):  # several formulas with words between them, or one that lacks its last dollar
            runs = enumerate(_DOLLAR.split(inner))
            inner = "".join(run if at % 2 or not run.strip(" ,.;") else f"\\text{{{run}}}" for at, run in runs)
        if inner == tex:
            break
        tex = inner
    return _ENSURED.sub("", tex)
