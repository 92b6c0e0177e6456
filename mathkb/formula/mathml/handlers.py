"""The commands whose arguments have a syntax of their own, or that math-core reads more strictly than TeX does."""

import re
from collections.abc import Callable

from mathkb.formula.commands import commands
from mathkb.formula.mathml import commands as known
from mathkb.formula.mathml.converter import accepts
from mathkb.formula.mathml.environments import rewrite_environment
from mathkb.formula.mathml.limits import TypesetError
from mathkb.formula.mathml.physics import PHYSICS, expand_physics
from mathkb.formula.mathml.scanner import Rewriter, Scanner, split_cells
from mathkb.formula.mathml.symbols import CIRCLED
from mathkb.formula.mathml.text import DIAGRAM, styled

Handler = Callable[[str, Scanner, Rewriter], str]
HANDLERS: dict[str, Handler] = {}

_MAX_SPACE = 4.0  # em; more served to lay out lines that are now one
_ONE_TOKEN = re.compile(r"\\[a-zA-Z]+|\\?.?")
_UPRIGHT = re.compile(r"\\(?:mathrm|rm|text|textrm|operatorname)(?![a-zA-Z])|[{}]")
_NAME = re.compile(r"(?:[a-zA-Z0-9 ]|\\[,;: ])+")
_INDICES = re.compile(r"\s*\{\s*[_^}]")
_PENALTY = re.compile(r"\s*-?\d+")
_BOX_SIZE = re.compile(r"\s*(?:to|spread)")
_PICTURE_OPTIONS = re.compile(r"[^{]{0,100}(?=\{)")
_CHARACTER_CODE = re.compile(r'\s*(?:`\\?.|"[0-9A-F]{1,4}|[0-9]{1,5})')
_BEFORE_CENTRED_DOTS = re.compile(
    r"\s*(?:[-+=<>]|\\(?:times|cdot|o?plus|otimes|wedge|vee|circ|cup|cap|[lg]eq?(?:slant)?|subset(?:eq)?"
    r"|supset(?:eq)?|to|(?:long)?rightarrow|sim|int)(?![a-zA-Z]))"
)
_FRAMES = {r"\fbox": r"\boxed", r"\framebox": r"\boxed", r"\textsuperscript": "{}^", r"\textsubscript": "{}_"}
_PLACED_BOXES = {r"\raisebox": 1, r"\parbox": 1, r"\colorbox": 1, r"\scalebox": 1, r"\resizebox": 2}


def _handles(*names: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        HANDLERS.update(dict.fromkeys(names, handler))
        return handler

    return register


@_handles(*known.SIZED_DELIMITERS)
def fence(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """`\\left`, `\\big` or their like with its delimiter, which LaTeXML puts in braces."""
    written = scanner.argument().strip()
    delimiter = known.SYNONYMS.get(written, written)
    delimiter = known.DELIMITER_SYNONYMS.get(delimiter, delimiter)
    if _ONE_TOKEN.fullmatch(delimiter) and accepts(rf"\left {delimiter}\right."):
        is_blank = delimiter == "." and token in known.SIZED_DELIMITERS
        return "{}" if is_blank else f"{token} {delimiter} "
    return ("" if token in known.SIZED_DELIMITERS else f"{token}.") + rewriter.formula(written)


@_handles(r"\mathop", r"\operatorname", *known.OPERATORS)
def _operator(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """An operator with its limits. math-core sets these only on a name in letters, or on a sign such as `\\sum`."""
    is_name = token == r"\operatorname"
    limits_in_display = scanner.accept("*") or not is_name
    written = known.OPERATORS.get(token) or scanner.argument().strip()
    asked = next((word for word in (r"\limits", r"\nolimits") if scanner.accept(word)), "")
    has_limits = asked == r"\limits" or (limits_in_display and rewriter.display and not asked)
    name = _UPRIGHT.sub("", written).replace("~", r"\ ").strip()
    if (is_name or _UPRIGHT.match(written.lstrip("{"))) and _NAME.fullmatch(name):
        return rf"\operatorname{{{name}}}" + (r"\limits " if has_limits else "")
    body = rewriter.formula(rf"\mathrm{{{written}}}" if is_name else written)
    if _ONE_TOKEN.fullmatch(body.strip()) and accepts(body + r"\limits"):
        return body + (r"\limits " if has_limits else r"\nolimits ")
    for sign, command in (("_", r"\underset"), ("^", r"\overset"), ("_", r"\underset")):
        if has_limits and scanner.accept(sign):
            body = f"{command}{rewriter.script(scanner)}{{{body}}}"
    return rf"\mathop{{{body}}}"


@_handles(r"\boldsymbol")
def _bold(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    return token + rewriter.bold(scanner)


@_handles(r"\mathfrak", r"\frak")
def _fraktur(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """math-core 0.9 sets a Fraktur I as ℍ."""
    return token + re.sub(r"(\\[a-zA-Z]+)|I", lambda found: found[1] or r"\Im ", rewriter.argument(scanner))


@_handles(r"\dots", r"\ldots")
def _dots(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """One character, which a screen reader and a search take for an ellipsis, where math-core sets three stops."""
    return r"\cdots " if token == r"\dots" and scanner.sees(_BEFORE_CENTRED_DOTS) else r"\mathinner{\text{…}}"


@_handles(*known.TEXT_FONTS, *_FRAMES, *_PLACED_BOXES, r"\makebox")
def _box(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """Words, after any arguments that say how to place them."""
    if token.endswith("box") and scanner.match(_BOX_SIZE):
        scanner.length()
    for _ in range(_PLACED_BOXES.get(token, 0)):
        scanner.option()
        scanner.argument()
    while token.endswith("box") and scanner.option() is not None:
        pass
    words = scanner.argument()
    if token in (r"\rlap", r"\llap") and words.strip("$ ") == "/":  # Feynman's slash
        return _negation(token, scanner, rewriter) if token == r"\rlap" else r"\!/"
    return _FRAMES.get(token, "") + rewriter.text(words, known.TEXT_FONTS.get(token, ""))


@_handles(r"\textcircled")
def _circled(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    inside = scanner.argument()
    return rewriter.text(CIRCLED.get(inside.strip(), f"({inside})"))


@_handles(*commands("hspace mspace kern mkern hskip mskip vskip raise lower"))
def _space(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    scanner.accept("*")
    width = (Scanner(scanner.argument()) if token.endswith("space") else scanner).length()
    if token in (r"\vskip", r"\raise", r"\lower") or abs(width) < 0.01:
        return ""
    return rf"\hspace{{{max(-_MAX_SPACE, min(width, _MAX_SPACE)):.3f}em}}"


@_handles(r"\penalty")
def _penalty(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    scanner.match(_PENALTY)
    return ""


@_handles(r"\rule")
def _rule(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """A strut prints nothing. Any other rule is shown as a dash."""
    scanner.option()
    sizes = [Scanner(scanner.argument()).length() for _ in range(2)]
    return r"\text{—}" if all(sizes) else ""


@_handles(r"\not", r"\slashed", r"\centernot")
def _negation(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    while scanner.accept(r"\!"):
        pass
    argument = rewriter.argument(scanner)
    if re.fullmatch(r"\{+[a-zA-Z]\}+", argument):  # with its slash it is no lone letter, which alone is set in italics
        argument = "{" + styled(argument.strip("{}"), "ITALIC") + "}"
    return rf"\not{argument}" if accepts(rf"\not{argument}") else rf"\cancel{argument}"


@_handles(*PHYSICS)
def _physics(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    return rewriter.formula(expand_physics(token, scanner))


@_handles(*known.PLAIN_TABLES)
def _plain_table(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    name = known.PLAIN_TABLES[token]
    return rewriter.formula(rf"\begin{{{name}}}{scanner.argument()}\end{{{name}}}")


@_handles(r"\infer", r"\inferrule")
def _inference(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """A rule of inference. proof.sty gives the conclusion first, and mathpartir the premises."""
    scanner.accept("*")
    name, first, second = scanner.option(), scanner.argument(), scanner.argument()
    premises, conclusion = (second, first) if token == r"\infer" else (first, second)
    above = r"\quad ".join(cell for row in split_cells(premises) for cell in row)
    return rewriter.formula(rf"\dfrac{{{above}}}{{{conclusion}}}{name or ''}")


@_handles(r"\root")
def _root(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    degree = rewriter.formula(scanner.before(r"\of"))
    return rf"\sqrt[{{{degree}}}]{rewriter.argument(scanner)}"


@_handles(r"\tensor", r"\indices")
def _tensor(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """Indices one after another, since their order matters. REVTeX's `\\tensor` has none, and is an accent."""
    is_stacked = scanner.accept("*")

    def indices(tex: str) -> str:
        inner, pieces = Scanner(tex), []
        while part := inner.visible_token():
            pieces.append(part + rewriter.script(inner) if part in "^_" else rewriter.atom(part, inner))
        return rewriter.formula(tex) if is_stacked else "{}".join(pieces)

    if token == r"\indices":
        return "{}" + indices(scanner.argument())
    before, base = scanner.option(), rewriter.argument(scanner)
    if not scanner.sees(_INDICES):
        return rf"\overleftrightarrow{base}"
    return ("{}" + indices(before) if before else "") + base + indices(scanner.argument())


@_handles(r"\substack")
def _stack(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    return rewriter.formula(rf"\begin{{subarray}}{{c}}{scanner.argument()}\end{{subarray}}")


@_handles(r"\buildrel")
def _stacked_relation(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    above = rewriter.formula(scanner.before(r"\over"))
    return rf"\overset{{{above}}}{rewriter.argument(scanner)}"


@_handles(r"\genfrac")
def _general_fraction(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    left, right, thickness, _ = (scanner.argument().strip() for _ in range(4))
    rule = "0pt" if thickness and not Scanner(thickness).length() else ""
    fraction = rf"\genfrac{{}}{{}}{{{rule}}}{{}}{rewriter.argument(scanner)}{rewriter.argument(scanner)}"
    opener, closer = (
        fence(side, Scanner(f"{{{sign}}}"), rewriter) for side, sign in ((r"\left", left), (r"\right", right))
    )
    return opener + fraction + closer if left or right else fraction


@_handles(r"\mathchoice")
def _choice(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    choices = [scanner.argument() for _ in range(4)]
    return "{" + rewriter.formula(choices[not rewriter.display]) + "}"


@_handles(r"\isotope")
def _isotope(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    mass, charge = (rewriter.formula(scanner.option() or "") for _ in range(2))
    return rf"{{}}^{{{mass}}}_{{{charge}}}\mathrm{rewriter.argument(scanner)}"


@_handles(*known.PICTURES)
def _picture(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    scanner.match(_PICTURE_OPTIONS)
    scanner.argument()
    return rewriter.text(DIAGRAM)


@_handles(r"\ref", r"\eqref")
def _reference(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """A reference that no reader resolved shows its label."""
    label = re.sub(r"[\\{}$]", "", scanner.argument())
    return rewriter.text(label if token == r"\ref" else f"({label})")


@_handles(r"\mathchar", r"\char")
def _character_code(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    """A character given by its code, where TeX's fonts agree with ASCII. `\\mathchar22` is the bar of ħ."""
    written = scanner.match(_CHARACTER_CODE).strip()
    if written.startswith("`"):
        return rewriter.text(written[-1])
    code = int(written[1:], 16) if written.startswith('"') else int(written or "0")
    family, place = code >> 8 & 15, code & 255
    if not family and (place == 22 or re.fullmatch(r"[\w!()*+,./:;=?-]", chr(place), re.ASCII)):
        return rewriter.text("¯" if place == 22 else chr(place))
    return f"{token} {written}"


@_handles(r"\begin")
def _environment(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    return rewrite_environment(scanner, rewriter.formula, rewriter.text)


@_handles(*known.DEFINITIONS)
def _definition(token: str, scanner: Scanner, rewriter: Rewriter) -> str:
    raise TypesetError("macros are expanded by the readers, and here could only grow without bound")
