"""A character or a glyph's name → its TeX and its kind."""

import json
import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec.structs import replace

from mathkb.formula.commands import FUNCTIONS
from mathkb.ingest.pdf import boxes
from mathkb.ingest.pdf.boxes import ACCENT, BAR, BINARY, CLOSE, DIGIT, LETTER, OPEN, ORDINARY, PIECE, UNKNOWN, Glyph

FUNCTION_NAMES = frozenset(name[1:] for name in FUNCTIONS) - {"Re", "Im"}
UNTOLD = Glyph("[?]", UNKNOWN, ORDINARY, is_math=True)
_CLASSES = {"rel": boxes.RELATION, "bin": BINARY, "op": boxes.OPERATOR, "open": OPEN, "close": CLOSE}
_USUAL_COMMANDS = {
    r"\intop": r"\int", r"\smallint": r"\int", r"\ointop": r"\oint", r"\ne": r"\neq", r"\hslash": r"\hbar",
    r"\bot": r"\perp", r"\rightarrow": r"\to", r"\bigtriangleup": r"\triangle", r"\mathsection": r"\S",
    r"\mathparagraph": r"\P", r"\varsubsetneq": r"\subsetneq", r"\varsupsetneq": r"\supsetneq",
    r"\vartriangleleft": r"\triangleleft", r"\vartriangleright": r"\triangleright", r"\mathsterling": r"\pounds",
}  # fmt: skip
# Each entry is a piece of TeX, and then the characters that stand for it.
_CHARACTERS = {
    OPEN: "( ( | [ [ | \\{ { | \\langle ⟨〈\u2329",
    CLOSE: ") ) | ] ] | \\} } | \\rangle ⟩〉\u232a",
    BINARY: "+ + | - -−–‐‑‒ | * *∗ | \\cdot ·⋅∙ | \\circ ∘◦ | \\setminus \\",
    boxes.RELATION: "= = | < < | > > | : :∶ | := ≔ | =: ≕ | \\not \u0338",
    boxes.PUNCTUATION: ", , | ; ; | . . | ! ! | ? ?",
    ORDINARY: "/ /∕⁄ | \\prime ′ | \\prime\\prime ″ | \\ldots … | \\cdots ⋯ | \\vdots ⋮ | \\ddots ⋱ | \\% % | \\# # "
    "| \\& & | \\$ $ | \\_ _ | ' '’ | ^{\\circ} ° | \\Delta Δ | \\Omega \u03a9\u2126 | \\mu μ "
    "| \\varkappa ϰ | \\hbar ħ | \\square ◻☐ | \\blacksquare ∎ | \\lozenge ◊ | \\text{--} —",
    ACCENT: "\\hat ^ˆ\u0302 | \\tilde ~˜\u0303 | \\bar ¯ˉ\u0304\u0305 | \\vec \u20d7 | \\dot ˙\u0307 | \\ddot ¨\u0308 "
    "| \\check ˇ\u030c | \\breve ˘\u0306 | \\acute ´\u0301 | \\grave `\u0300 | \\mathring ˚\u030a | \\dddot \u20db "
    "| \\ddot ˝ | \\underdot ¸˛",
    boxes.RULE: "- \u23af",
    boxes.RADICAL: "\\surd √",
    boxes.BRACE: "\\overbrace ⏞︷ | \\underbrace ⏟︸",
    PIECE: "( ⎛⎜⎝\uf8eb\uf8ec\uf8ed | ) ⎞⎟⎠\uf8f6\uf8f7\uf8f8 | \\lceil ⎡\uf8ee | \\lfloor ⎣\uf8f0 | \\rceil ⎤\uf8f9 "
    "| \\rfloor ⎦\uf8fb | \\{ ⎧⎨⎩\uf8f1\uf8f2\uf8f3 | \\} ⎫⎬⎭\uf8fc\uf8fd\uf8fe | \\vert ⎢⎥⎪⏐\uf8ef\uf8fa\uf8f4\uf8e6 "
    "| \\surd ⎷",
}
_SPECIAL = {
    character: (tex, kind)
    for kind, entries in _CHARACTERS.items()
    for tex, characters in (entry.split(" ") for entry in entries.split(" | "))
    for character in characters
} | {"|": ("|", BAR), "∣": ("|", BAR), "‖": (r"\|", BAR), "∥": (r"\|", BAR)}
_ALSO_PROSE = frozenset("()[]{}+-–‐‑‒—*=<>:,;.!?/%#&$_'’…°\\|§¶£†‡•·×±")
_NAMED_CHARACTERS = {
    "vector": "\u20d7", "hat": "^", "vextendsingle": "|", "vextenddouble": "‖", "arrowvertex": "|",
    "arrowvertexdbl": "‖", "radicalbt": "⎷", "radicaltp": "⏐", "radicalvertex": "⏐", "planckover2pi1": "ħ",
    "Omegainv": "℧", "angle": "∠", "suppress": "/", "phi": "ϕ", "phi1": "φ", "backslash": "\\",
    "nelement": "∉", "nequal": "≠", "colonequal": "≔", "equalcolon": "≕", "iintegtext": "∬", "iiintegtext": "∭",
    "dblbracketleft": "⟦", "dblbracketright": "⟧", "bracehext": "\u23af", "producttext1": "⨉", "parallel": "∥",
    "g1": "𝑔", "y1": "𝑦", "v1": "𝑣", "w1": "𝑤", "planckover2pi": "ħ",
}  # fmt: skip
_SIZE_IN_NAME = re.compile(r"(?:[bB]ig+\w*|wide(?:r|st)?|\..*)$")
_STYLES = {
    "DOUBLE-STRUCK": boxes.BLACKBOARD, "SCRIPT": boxes.SCRIPT, "FRAKTUR": boxes.FRAKTUR, "BLACK-LETTER": boxes.FRAKTUR,
    "SANS-SERIF": boxes.SANS, "MONOSPACE": boxes.TYPEWRITER, "BOLD ITALIC": boxes.BOLD_ITALIC, "BOLD": boxes.BOLD,
}  # fmt: skip
_GREEK_AS_LATIN = dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True))


@cache
def tables() -> dict[str, Any]:
    """What scripts/make_glyph_tables.py took from TeX Live."""
    loaded: dict[str, Any] = json.loads(files(__package__).joinpath("glyph_tables.json").read_text("utf-8"))
    return loaded


def of_character(character: str) -> Glyph:
    """Its style is roman unless the character itself has one, as 𝑥 and ℝ do."""
    if character in _SPECIAL:
        tex, kind = _SPECIAL[character]
        return Glyph(character, tex, kind, is_math=character not in _ALSO_PROSE and kind != ACCENT)
    if character.isascii() and character.isalnum():
        return Glyph(character, character, DIGIT if character.isdigit() else LETTER)
    if character in _GREEK_AS_LATIN:
        return of_character(_GREEK_AS_LATIN[character])
    if character in "ıȷ":
        return Glyph(character, "ij"["ıȷ".index(character)], LETTER)
    if symbol := tables()["symbols_by_character"].get(character):
        return replace(_declared(character, *symbol), is_math=character not in _ALSO_PROSE)
    if len(character) > 1:
        return Glyph(character, character, LETTER) if character.isalpha() else UNTOLD
    if (decomposed := unicodedata.decomposition(character)).startswith("<font>"):
        name = unicodedata.name(character)
        style = next((style for word, style in _STYLES.items() if word in name), boxes.ITALIC)
        return replace(of_character(chr(int(decomposed.split()[1], 16))), style=style, is_math=True)
    category = unicodedata.category(character)
    if category[0] in "CZ" or character == "\ufffd":
        return UNTOLD
    if category[0] == "L":
        letters = unicodedata.normalize("NFKC", character)
        return Glyph(letters, letters, LETTER)
    return Glyph(character, character, ORDINARY, is_math=category == "Sm")


def of_name(name: str) -> Glyph:
    """By a name such as `summationdisplay`, `parenleftbig`, `Gamma1` or `uni2211.dsp`."""
    symbols, characters = tables()["symbols_by_name"], tables()["characters"]
    plain = _SIZE_IN_NAME.sub("", name).replace("display", "text")
    for spelling in (plain, plain.rstrip("0123456789")):
        character = _NAMED_CHARACTERS.get(spelling) or characters.get(spelling)
        if character and (character in _SPECIAL or len(spelling) == 1 or spelling not in symbols):
            return of_character(character)
        if spelling.startswith("bracehtip"):
            return Glyph("", spelling, boxes.BRACE, is_math=True)
        if spelling in symbols:
            return _declared(character or "", *symbols[spelling])
    if re.fullmatch("bb[A-Zk]", name):
        return replace(of_character(name[2]), style=boxes.BLACKBOARD)
    if code := re.fullmatch(r"u(?:ni)?([0-9A-F]{4,5})", plain):
        return of_character(chr(int(code[1], 16)))
    return of_character(plain.replace("_", "")) if re.fullmatch(r"\w(?:_\w)+", plain) else UNTOLD


def _declared(character: str, command: str, tex_class: str) -> Glyph:
    return Glyph(character, _USUAL_COMMANDS.get(command, command), _CLASSES.get(tex_class, ORDINARY), is_math=True)
