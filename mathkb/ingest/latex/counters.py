"""LaTeX's counters, and the ways to print them."""

import re
from collections.abc import Callable
from functools import partial

from mathkb.ingest.latex.events import LABEL_FENCE
from mathkb.ingest.latex.expander import Counter, Expander, HandlerTable, Primitive
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.tokens import END, Tokens, is_text

PRIMITIVES: HandlerTable[Primitive] = HandlerTable()

CURRENT_LABEL = r"\@currentlabel"
CURRENT_KIND = r"\@currentcounter"

_INTEGER = re.compile(r"[-+ ]*[0-9]{1,9} ?")
_REST_OF_LENGTH = re.compile(r"[.\d]* ?(?:pt|em|ex|cm|mm|in)\b")
_BY = re.compile(r" *by")
_SIGN = re.compile(r" *-")
_CONSTANTS = {r"\@ne": 1, r"\tw@": 2, r"\m@ne": -1, r"\pdfoutput": 1}
_NUMERALS = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_NUMERALS |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_LARGEST_ROMAN = 5000
_LONGEST_NUMBER = 60
_DEEPEST_NUMBER, _LONGEST_SIMPLE = 3, 8  # macros within macros, and the tokens of each
_MOST_PARTS = 7  # so at most three references
_REFERENCE = re.compile(r"\\(?:eq)?ref\*?\{([^{}\0]*)\}")
_COMMAND = re.compile(r"\\([a-zA-Z@]+|.) ?")
_FONT = re.compile(r"text\w*|math\w*|[mh]box|rm|bf|it|sf|sc|em|\w+shape|\w+series|\w*size|small|ensuremath|q?quad|\W")
_SYMBOLS = {"ast": "*", "star": "*", "dagger": "†", "dag": "†", "ddagger": "‡", "prime": "'"}


def step(tex: Expander, counter: str) -> None:
    tex.counters[counter].value += 1
    pending, seen = [counter], {counter}
    while pending:
        inner = tex.counters[pending.pop()].inner - seen
        tex.spend(len(inner))
        for name in inner:
            tex.counters[name].value = 0
        seen |= inner
        pending += inner


def printed(tex: Expander, counter: str) -> str:
    name = rf"\the{counter}"
    if name not in tex.meanings:
        return str(tex.counters[counter].value)
    return plain(_simple_number(tex, name, _DEEPEST_NUMBER) or tex.string([name]))


def _simple_number(tex: Expander, name: str, depth: int) -> str | None:
    """What a macro prints, if it is made only of text, `\\arabic{…}` and such macros. This is faster than expanding."""
    macro = tex.meanings.get(name)
    if not depth or not isinstance(macro, Macro) or macro.parameters or len(macro.body) > _LONGEST_SIMPLE:
        return None
    text = ""
    tokens = iter(macro.body)
    for token in tokens:
        if is_text(token):
            text += token
        elif token[1:] in _STYLES and tex.meanings.get(token) is PRIMITIVES[token]:
            opener, counter, closer = (next(tokens, "") for _ in range(3))
            if opener + closer != "{}" or not counter.isalpha():
                return None
            text += _STYLES[token[1:]](tex.counters[counter].value)
        elif (inner := _simple_number(tex, token, depth - 1)) is not None:
            text += inner
        else:
            return None
    return text[:_LONGEST_NUMBER]


def plain(latex: str) -> str:
    """An expanded number or tag as it reads, without its fonts and braces. A reference in it is left for later."""
    if latex.replace(".", "").isalnum():
        return latex[:_LONGEST_NUMBER]
    parts = _REFERENCE.sub(_fenced, latex).split(LABEL_FENCE)
    parts[::2] = map(_plain, parts[::2])
    return LABEL_FENCE.join(parts[:_MOST_PARTS]).strip()


def _fenced(reference: re.Match[str]) -> str:
    return f"{LABEL_FENCE}{reference[1]}{LABEL_FENCE}"


def _plain(latex: str) -> str:
    text = _COMMAND.sub(lambda match: _SYMBOLS.get(match[1], "" if _FONT.fullmatch(match[1]) else match[1]), latex)
    return re.sub(r"[\s~]+", " ", re.sub(r"[{}$^]", "", text)).replace("--", "–")[:_LONGEST_NUMBER]


def step_for_reference(tex: Expander, counter: str) -> str:
    """Step a counter, and make it what a `\\label` names."""
    step(tex, counter)
    number = printed(tex, counter)
    set_label(tex, counter, number)
    return number


def set_label(tex: Expander, kind: str, number: str) -> None:
    tex.assign(CURRENT_LABEL, Macro([number or " "]))
    tex.assign(CURRENT_KIND, Macro([kind[:_LONGEST_NUMBER] or " "]))


def current(tex: Expander, name: str) -> str:
    """The text of CURRENT_LABEL or CURRENT_KIND."""
    meaning = tex.meanings.get(name)
    return tex.string(meaning.body if isinstance(meaning, Macro) and not meaning.parameters else [name])


def read_number(tex: Expander) -> int:
    """Take a number, a counter's value or a register from the stream. What cannot be known is zero."""
    sign = -1 if tex.match(_SIGN) else 1
    tex.peek()
    token = tex.next()
    if token == r"\value":
        return sign * tex.counters[tex.string()].value
    if token.startswith("\\"):
        return sign * _CONSTANTS.get(token, tex.counters[token.removeprefix(r"\c@")].value)
    tex.stack.append(token)
    digits = tex.match(_INTEGER) if is_text(token) else ""
    return (-sign if "-" in digits else sign) * int(digits.strip("+- ") or 0)


def evaluate(tex: Expander, tokens: Tokens) -> int:
    """The value of an argument, which may be a sum."""
    tex.push([*(token for token in tokens if token != r"\numexpr"), END])
    total = read_number(tex)
    while tex.accept("+") or tex.peek().startswith("-"):
        total += read_number(tex)
    while tex.next() != END:
        pass
    return total


def _roman(number: int) -> str:
    letters = ""
    for numeral, value in _NUMERALS.items() if 0 < number <= _LARGEST_ROMAN else ():
        count, number = divmod(number, value)
        letters += numeral * count
    return letters


def _letter(number: int) -> str:
    return chr(ord("a") + number - 1) if 1 <= number <= 26 else ""


def _print(tex: Expander, style: Callable[[int], str], named: bool) -> None:
    if named:
        value = tex.counters[tex.string()].value
    else:
        value = evaluate(tex, tex.argument()) if tex.peek() == "{" else read_number(tex)
    tex.push(list(filter(None, [style(value)])))


_STYLES: dict[str, Callable[[int], str]] = {
    "arabic": str,
    "alph": _letter,
    "Alph": lambda number: _letter(number).upper(),
    "roman": _roman,
    "Roman": lambda number: _roman(number).upper(),
    "fnsymbol": lambda number: "*†‡§¶‖"[number - 1 : number],
}
for _name, _style in _STYLES.items():
    PRIMITIVES[rf"\{_name}"] = partial(_print, style=_style, named=True)
    PRIMITIVES[rf"\@{_name}"] = partial(_print, style=_style, named=False)
PRIMITIVES[r"\the"] = PRIMITIVES[r"\number"] = PRIMITIVES[r"\@arabic"]
PRIMITIVES[r"\romannumeral"] = PRIMITIVES[r"\@roman"]


def renew(tex: Expander, counter: str) -> None:
    """Give the name a fresh counter, which no other resets."""
    tex.spend(len(tex.counters) // 8)
    for other in tex.counters.values():
        other.inner.discard(counter)
    tex.counters[counter] = Counter()
    tex.assign(rf"\the{counter}", Macro([r"\arabic", "{", counter or " ", "}"]), globally=True)


@PRIMITIVES.on(r"\newcounter")
def _new(tex: Expander) -> None:
    counter, within = tex.string(), tex.optional()
    renew(tex, counter)
    if within:
        tex.counters[tex.string(within)].inner.add(counter)


PRIMITIVES[r"\newcount"] = lambda tex: tex.registers.add(tex.token())


@PRIMITIVES.on(r"\setcounter")
def _set(tex: Expander) -> None:
    counter = tex.string()
    tex.counters[counter].value = _wrapped(evaluate(tex, tex.argument()))


@PRIMITIVES.on(r"\addtocounter")
def _add(tex: Expander) -> None:
    counter = tex.string()
    tex.counters[counter].value = _wrapped(tex.counters[counter].value + evaluate(tex, tex.argument()))


@PRIMITIVES.on(r"\advance")
def _advance(tex: Expander) -> None:
    counter = tex.token().removeprefix(r"\c@")
    tex.match(_BY)
    tex.counters[counter].value = _wrapped(tex.counters[counter].value + read_number(tex))
    tex.match(_REST_OF_LENGTH)


def _wrapped(value: int) -> int:
    """TeX's integers have 32 bits."""
    return value if abs(value) < 2**31 else 0


PRIMITIVES[r"\stepcounter"] = lambda tex: step(tex, tex.string())


@PRIMITIVES.on(r"\refstepcounter")
def _step_for_reference(tex: Expander) -> None:
    step_for_reference(tex, tex.string())


def _within(tex: Expander, joined: bool, renames: bool) -> None:
    renames &= not tex.accept("*")
    style = tex.optional() or [r"\arabic"]
    counter, outer = tex.string(), tex.string()
    inner = tex.counters[outer].inner
    (inner.add if joined else inner.discard)(counter)
    if renames and counter:
        prefix = [rf"\the{outer}", "."] if joined else []
        tex.assign(rf"\the{counter}", Macro([*prefix, *style, "{", counter, "}"]), globally=True)


PRIMITIVES[r"\numberwithin"] = PRIMITIVES[r"\counterwithin"] = partial(_within, joined=True, renames=True)
PRIMITIVES[r"\counterwithout"] = partial(_within, joined=False, renames=True)
PRIMITIVES[r"\@addtoreset"] = partial(_within, joined=True, renames=False)
PRIMITIVES[r"\@removefromreset"] = partial(_within, joined=False, renames=False)
