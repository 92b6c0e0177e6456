"""Compares a formula's MathML with its TeX, using no converter: what each command shows comes from pylatexenc."""

import re
import unicodedata
from collections import Counter
from functools import cache

from lxml import html
from pylatexenc.latex2text import LatexNodes2Text

MARKED = "marked as not typeset"

_GROUP = r"\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_OPTION = r"(?:\s*\[[^\]]*\])?"
_LENGTH = r"\s*[-+]?\s*[\d.]+\s*(?:true)?[a-z]{2}"
_NOT_PRINTED = re.compile(
    "|".join(
        (
            r"%[^\n]*",
            rf"\\begin\{{(?:array|subarray|tabular|aligne?d?at\*?)\}}{_OPTION}{_GROUP}",
            r"\\begin\{[^{}]*\}(?:\[[tbclr]?\])?|\\end\{[^{}]*\}",
            rf"\\(?:definecolor{_OPTION}|pgfsys@color@rgb@[a-z]+)(?:{_GROUP}){{3}}",
            rf"\\genfrac(?:{_GROUP}){{4}}|\\mathchar`|\\textcircled",
            rf"\\(?:rule{_OPTION}|resizebox|multicolumn)(?:{_GROUP}){{2}}",
            rf"\\(?:label|tag|[hvm]space|(?:text)?color(?:box)?|raisebox|scalebox|cline|pgfsys@[a-z@]+)\*?{_OPTION}{_GROUP}",
            rf"\\(?:[hvm]skip|m?kern|raise|lower){_LENGTH}(?:\s*(?:plus|minus){_LENGTH})*|\\\\\*?\[{_LENGTH}\]",
            rf"\\hbox\s*to{_LENGTH}|\\(?:left|right|[bB]igg?[lr]?)\s*(?:\.|\{{\.\}})|\\(?:operatorname|tensor)\*",
            r"(?P<kept>\\[a-zA-Z@]+|\\.)",
        )
    ),
    re.DOTALL,
)
_BRACKETED = re.compile(r"(\\(?:sqrt|x[a-zA-Z]+arrow|smash|isotope|tensor|infer|differential))\s*\[([^\]]*)\]")
_ANGLE = re.compile(r"\\(?:left|right|[bB]igg?[lr]?)\s*\{?([<>])")
_CD_ARROW = re.compile(r"@([<>VA])((?:\{.*?\}|.)*?)\1((?:\{.*?\}|.)*?)\1")
_TEXT = re.compile(r"\\(?:text[a-z]*|[hm]box)\s*\{[^{}$]*")
_TOKEN = re.compile(r"\\[a-zA-Z@]+|\\.|\S", re.DOTALL)
_FRACTION = re.compile(r"\\(?:[dtc]?frac|[dt]?binom|over|infer|choose|atop)$")
_SHOWS_NOTHING = re.compile(
    r"""\\(?:math(?!ring|char)[a-z]+|text(?:rm|it|bf|sf|tt|sc|sl|up|normal|style)?|emph|[mhf]box|boxed|operatorname
    |rm|it|bf|sf|tt|sc|sl|em|cal|mit|bm|pmb|Bbb|frak|bold|boldsymbol|(?:un)?boldmath|[a-z]+(?:shape|series|family)
    |normalfont|left|right|middle|[bB]igg?[lrm]?|(?:display|script|scriptscript)style|(?:no)?limits|nonumber|notag
    |tiny|scriptsize|footnotesize|small|normalsize|[lL]arge|q?quad|[a-z]*space|enskip|h(?:fill?|ss|line|dashline)|vline
    |[hv]?phantom|smash|[lr]lap|lefteqn|substack|stackrel|overset|underset|sideset|buildrel|prescript|isotope|tensor|indices
    |sqrt|not|[bx]?cancel|slashed|overline|underline|ensuremath|protect|relax|strut|(?:allow|no|display|line)break
    |accentset|leftidx|displaylimits|omit|qedhere|cr|newline|nicefrac|sfrac|leavevmode|noindent|centering|vcenter|[^a-zA-Z{}|%&\#$_])$""",
    re.VERBOSE,
)
_WORDS = (
    "arccos arcsin arctan arg cos cosh cot coth csc deg det dim exp gcd hom inf ker lg lim liminf limsup ln log max "
    "min mod Pr sec sin sinh sup tan tanh"
)
# Where pylatexenc is silent, or gives a look-alike that a formula would not use.
_SHOWS = {f"\\{word}": word for word in _WORDS.split()} | {
    **{f"\\{sign}": sign for sign in "{}%&#$_"},
    r"\bmod": "mod",
    r"\pmod": "(mod)",
    r"\|": "‖",
    r"\lbrace": "{",
    r"\rbrace": "}",
    r"\backslash": "∖",
    r"\varliminf": "lim",
    r"\varlimsup": "lim",
    r"\varinjlim": "lim",
    r"\varprojlim": "lim",
    r"\hbar": "ℏ",
}
_ALIKE = (
    "-−–‐ *∗ |∣ ‖∥ '′’ :∶ ·⋅∙• ∖\\⧵ ⟨〈 ⟩〉 ∘○◦ ⊥⟂ ∅⌀ □◻ ⋆★ △▵∆Δ ⋄♢◊◇ ⪯≼ ⪰≽ `‘ /⁄∕\u0338 ⊲◁◃ ⊳▷▹ ⟶→ ⟵← ⟹⇒ ⟺⇔ ⟼↦ "
    '⊨⊧ ⊕⨁ ⊗⨂ ⊙⨀ ▽▿ "”“'
)
_SAME = {ord(other): group[0] for group in _ALIKE.split() for other in group[1:]}
_SAME |= {ord("≔"): ":=", ord("≕"): "=:", ord("⋯"): "...", ord("∷"): "::"}
_ARITY = dict.fromkeys(("mfrac", "msub", "msup", "munder", "mover", "mroot"), 2) | {"msubsup": 3, "munderover": 3}


def faults(tex: str, mathml: str) -> list[str]:
    """Each way in which the MathML is not the TeX. A formula with any is "spoilt"."""
    root = html.fromstring(mathml)
    if root.xpath("//merror | //mtext[@class='tex']"):
        return [MARKED]
    texts = root.xpath("//text()[not(ancestor::annotation or ancestor::annotation-xml)]")
    if not tex.strip():
        return []  # the source has only a number there
    if any(re.search(r"\\[a-zA-Z]", text) for text in texts):
        return ["TeX is shown"]
    printed = _NOT_PRINTED.sub(lambda match: match["kept"] or " ", tex)
    printed = _CD_ARROW.sub(r"\\arrow \2 \3", printed) if r"\begin{CD}" in tex else printed
    printed = _TEXT.sub(lambda text: re.sub("--+", "-", re.sub("``|''", '"', text[0])), printed)
    printed = _ANGLE.sub(lambda match: "⟨" if match[1] == "<" else "⟩", printed)
    tokens = _TOKEN.findall(_BRACKETED.sub(lambda m: m[1] if "smash" in m[1] else f"{m[1]} {m[2]}", printed))
    meant = [_shown_by(token) for token in tokens]
    wanted, shown = _characters("".join(filter(None, meant))), _characters("".join(texts))
    extra, unnamed = shown - wanted, meant.count(None)
    found = [f"{character} is missing" for character in wanted - shown]
    # An accent, or a symbol that pylatexenc lacks, must show something. Only that can explain a further character.
    if extra.total() < unnamed:
        found.append("a command shows nothing")
    if (extra["{"] or extra["}"]) and not re.search(r"cases|Bmatrix|\\set|\\brace", tex, re.IGNORECASE):
        found.append("a brace is shown")
    if not unnamed:
        found += [f"{character} is stray" for character in extra if character.isalnum() or character in "&$"]
    if len(root.xpath("//mfrac")) < sum(bool(_FRACTION.match(token)) for token in tokens) - tex.count(r"\buildrel"):
        found.append("a fraction is missing")
    if len(root.xpath("//msqrt | //mroot")) < tokens.count(r"\sqrt"):
        found.append("a root is missing")
    return found + [f"<{e.tag}> is broken" for e in root.iter(*_ARITY) if len(e) != _ARITY[e.tag]]


@cache
def _shown_by(token: str) -> str | None:
    """The characters that a token prints, or None for a command that prints something unknown here."""
    if len(token) == 1:
        return "" if token in "{}^_&$~\\" else token
    if token in _SHOWS:
        return _SHOWS[token]
    if _SHOWS_NOTHING.match(token) or _FRACTION.match(token):
        return ""
    text = LatexNodes2Text().latex_to_text(token + "{}{}").strip()
    return text if len(text) == 1 and unicodedata.category(text) not in ("Mn", "Sk", "Lm") else None


def _characters(text: str) -> Counter[str]:
    """Counts them, whatever their font, with look-alikes as one and without those that are invisible."""
    plain = unicodedata.normalize("NFKD", text.translate(_SAME)).translate(_SAME)
    return Counter(c for c in plain if unicodedata.category(c) not in ("Zs", "Cf", "Cc") and c not in "\ufe00\ufe01")
