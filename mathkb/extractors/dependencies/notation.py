"""Finds the notation that a statement introduces, and the pieces of notation that a formula uses."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from mathkb.model import DISPLAY, MATH, Article, Statement

_GROUP = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_NOISE = re.compile(
    r"\\(?:left|right|[bB]igg?[lrm]?|quad|qquad|displaystyle|(?:no)?limits|mathop|mathrel|mathbin)\b|\\[,;:! ]"
)
_FONTS = r"math[a-z]+|operatorname\*?|text[a-z]*|boldsymbol|bm|(?:wide)?(?:tilde|hat)|bar|overline|underline"
_ATOM = re.compile(
    rf"(\\(?:{_FONTS}) ?(?:{_GROUP}|\\?\w+)|\\[A-Za-z]+|[A-Za-z]{{3,}}|[^\W\d_]"
    rf"|[^\x00-\x7f])(?=((?: ?[_^] ?(?:{_GROUP}|\\[A-Za-z]+(?:{_GROUP})?|.)){{0,2}}) ?([(\[])?)"
)
_SCRIPT = re.compile(rf"([_^]) ?({_GROUP}|\\[A-Za-z]+(?:{_GROUP})?|.)")
_FONT = re.compile(rf"\\(?:{_FONTS}|rm)\b")
_VARIABLE = re.compile(r"(\\[A-Za-z]+|[A-Za-z]{3,}|[A-Z]{2}|^\{?\d\}?$|[+-](?=\}?$))|[-+\w{} ]")
_LIMITS = re.compile(rf"\\(?:sum|prod|int|big[a-z]+|lim[a-z]*|m(?:in|ax)|sup|inf)(?: ?[_^] ?(?:{_GROUP}|\\?\w+))+")
_ENCLOSED = re.compile(r"(\\langle|⟨|\\l(?:floor|ceil|lbracket)|(?<![\w}])\[)([^][⟩]{1,40}?)(?:\\r[a-z]+|[]⟩])")
_GREEK = re.compile(
    r"\\(?:var)?(?i:alpha|beta|gamma|delta|epsilon|zeta|eta|theta|iota|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau"
    r"|phi|chi|psi"
    r"|omega|ell)\b"
)
_COMMON = re.compile(
    r"\\(?:in|ni|not|notin|to|[lg]eq?|neq?|[lcv]?dots|cdot|times|frac|sum|prod|int|infty|su[bp]set(?:eq)?|(?:big)?c[au]p|mid"
    r"|forall|exists"
    r"|(?:long)?(?:rightarrow|mapsto)|colon|circ|sqrt|log|exp|m(?:in|ax)|sup|inf|lim|begin|end|[lr]?[vV]ert"
    r"|[lr]angle|setminus"
    r"|emptyset|coloneqq|equiv|pm|partial|[lg]eqslant|mathbb ?\{?[RNZCQ]\}?|text\{.*)|cases|array|[ℝℕ∈→×⊂≤≥↦∀∃]"
)
_BRACKET = re.compile(r"[(\[{]|[)\]}]|[,;:|]|\\mid\b|\\\|")
_DEFINING_SIGN = re.compile(r":\}?=|\\coloneqq|\\triangleq|\\(?:overset|stackrel)\{[^=]{0,24}def")
_NAMES_NEXT = re.compile(
    r"(?:[Dd]enoted?|[Ww]rite|written|[Dd]efine|notation|[Ww]e set|^Set|[Pp]ut)(?: (?:it|this|them))?(?: by| as)?,? $"
)
_NAMES_LAST = re.compile(
    r",? (?:(?:is|are) (?:defined|the|given)|denotes?|be the|for the|to be|as the|stands|defined by)"
)
_IS_OBJECT = re.compile(r"\b(?:of|on|in|at|to|for|and|from|over|with|by|where|which|if)(?: an?(?: \w+){1,2})? $")
_IS_SUBJECT = re.compile(rf"(?:^The|(?:,|\bis|[Dd]efine) the) (?:(?!of |in |on )[\w{MATH}-]+ ){{1,4}}$")
_OLD_FONT = re.compile(r"\{\\(bf|cal|rm|sf) ?(\w+)\}")
_COMMAND = re.compile(r"\\[A-Za-z]+|[{} ]")
_LONGEST = 600


@lru_cache(maxsize=1 << 14)
def pieces_of(latex: str) -> tuple[str, ...]:
    r"""Each sign in the formula, alone and with the shape of its scripts and arguments: `H`, `H_`, `H_[|]`.

    A script or a pair of brackets is a sign too, whatever it stands on: `·_loc`, `·\langle,`.
    """
    latex = _tidied(latex)
    forms = (piece for atom in _ATOM.finditer(latex) for piece in _forms(atom))
    return tuple(dict.fromkeys(chain(forms, _operators(latex))))


def _tidied(latex: str) -> str:
    latex = _NOISE.sub("", latex[:_LONGEST])
    return _OLD_FONT.sub(r"\\math\1{\2}", latex) if "{\\" in latex else latex


def _forms(atom: re.Match[str]) -> list[str]:
    """From the barest to the fullest."""
    forms = _scripted(atom[1], atom[2])
    return [*forms, forms[-1] + atom[3] + _separators(atom.string, atom.end(3))] if forms and atom[3] else list(forms)


@lru_cache(maxsize=1 << 14)
def _scripted(sign: str, scripts: str) -> tuple[str, ...]:
    if _COMMON.fullmatch(sign):
        return ()
    bare = re.sub(r"[{} ]", "", sign) if len(sign) > 4 else sign
    shapes = sorted(level + _shape(script) for level, script in _SCRIPT.findall(scripts))
    return (bare, bare + "".join(shapes)) if shapes else (bare,)


@lru_cache(maxsize=1 << 12)
def _shape(script: str) -> str:
    r"""A script without its variables: `\ge` for `{X \ge a}`, `loc` for `\mathrm{loc}`, nothing for `{n+1}`."""
    return _VARIABLE.sub(lambda found: (found[1] or "").strip("{}"), _FONT.sub("", script))


def _operators(latex: str) -> Iterator[str]:
    for level, script in _SCRIPT.findall(_LIMITS.sub("", latex)):
        if (shape := _shape(script)).strip("(),0123456789"):
            yield f"·{level}{shape}"
    for opening, inside in _ENCLOSED.findall(latex):
        yield f"·{opening}{',' * inside.count(',')}"


def _separators(latex: str, start: int) -> str:
    """Those between the arguments that begin here. A comma tells only where it is the only kind."""
    depth, found = 0, ""
    for token in _BRACKET.findall(latex, start, start + 120):
        depth += (token in "([{") - (token in ")]}")
        if depth < 0:
            break
        if depth == 0 and token not in ")]}":
            found += "|" if token == r"\mid" else token
    return "".join(dict.fromkeys(found.replace(",", ""))) or found


def is_plain_letter(piece: str) -> bool:
    return len(piece) == 1 or bool(_GREEK.fullmatch(piece))


def notation_of(article: Article, statement: Statement, defines: bool) -> Iterator[tuple[str, str]]:
    """Each piece of notation that the statement may introduce, after the way in which it is marked."""
    for latex in (statement.name or "").split("$")[1::2] if defines else ():
        yield from _head_forms(latex, "subject")
    for sentence in article.sentences[slice(*statement.sentences)]:
        for offset, mark, index in sentence.marks():
            if mark not in (MATH, DISPLAY):
                continue
            latex = sentence.maths[index] if mark == MATH else article.equations[sentence.equations[index]].latex
            text = sentence.text
            if _DEFINING_SIGN.search(latex):
                yield from _head_forms(latex, "defined")
            elif not defines:
                continue
            elif _NAMES_NEXT.search(text, max(0, offset - 24), offset) or (
                _NAMES_LAST.match(text, offset + 1) and not _IS_OBJECT.search(text, max(0, offset - 36), offset)
            ):
                yield from _head_forms(latex, "defined")
            elif "=" in latex and (mark == DISPLAY or text.endswith((" by ", " as ", "et "), 0, offset)):
                yield from _head_forms(latex, "equated")
            elif _IS_SUBJECT.search(text, max(0, offset - 48), offset):
                yield from _head_forms(latex, "subject")


def _head_forms(latex: str, how: str) -> Iterator[tuple[str, str]]:
    r"""The sign that a formula gives a meaning: its first, or one between letters such as the `\sim` of `x \sim y`."""
    left, *right = re.split(r":?=|\\coloneqq|\\colon| : ", _tidied(latex), maxsplit=1)
    atoms = [forms for atom in _ATOM.finditer(left) if (forms := _forms(atom))]
    signs = [forms for forms in atoms if not is_plain_letter(forms[-1])] or (atoms if right and len(atoms) == 1 else [])
    if operators := list(_operators(left)):
        yield "defined_part" if signs and not is_plain_letter(signs[0][0]) else how, operators[0]
    if signs:
        yield how, signs[0][-1]
        yield from (("defined_part", form) for form in signs[0][:-1])
