"""A font's name and codes → glyphs. In TeX's fonts, and those made like them, the stated Unicode is often wrong."""

import re
from collections.abc import Callable
from functools import cache, cached_property

from msgspec.structs import replace

from mathkb.ingest.pdf import boxes
from mathkb.ingest.pdf.boxes import ACCENT, DIGIT, Glyph
from mathkb.ingest.pdf.glyphs import UNTOLD, of_character, of_name, tables

SUBSET = re.compile(r"^[A-Z]{6}\+")  # the tag before the name of a font that is embedded in part
EXTENSION = "cmex10"
# The first pattern that fits a maths font's name gives the style of its letters and, if it has one, TeX's layout.
_MATH_FONTS = [
    (re.compile(pattern, re.IGNORECASE), style, layout)
    for pattern, style, layout in (
        (r"cmex|mathext|[tp]xb?ex|mt2?ex|euex|yrcmex|AdvP4C4E46", boxes.ROMAN, EXTENSION),
        (r"cmbsy|mathsymbols.*bold|^[tp]xbsy$", boxes.BOLD_SCRIPT, "cmsy10"),
        (r"cmsy|mathsymbols|^(?:n|new)?[tp]xb?sy\d*$|^txsys|^pxsys|hfbrsy|AdvP4C4E74", boxes.SCRIPT, "cmsy10"),
        (r"msam|[tp]xb?sya", boxes.ROMAN, "msam10"),
        (r"msbm|[tp]xb?sy?b", boxes.BLACKBOARD, "msbm10"),
        (r"[tp]xb?mia|euf[mb]|frak", boxes.FRAKTUR, None),
        (
            r"cmmib|math-?italic.*bold|math-?bolditalic|[tp]xbmi|mt2?mib|mt2bmi|eurb|[tp]xbmi",
            boxes.BOLD_ITALIC,
            "cmmi10",
        ),
        (r"cmmi|mathitalic|[tp]xmi|mt2?mi|hfbrmi|cmbrmi|eurm|AdvP4C4E51", boxes.ITALIC, "cmmi10"),
        (r"rsfs|mathscript|mt2?ms", boxes.RALPH_SMITH, None),
        (r"eus[mb]|calligr|mathcal|chancery|chan.*ital|mt2?sy|^[tp]xb?sy", boxes.SCRIPT, None),
        (r"blackboard|bbm|bbold|dsrom|dsss|doublestr", boxes.BLACKBOARD, None),
        (r"math.*italic|mi\d*$", boxes.ITALIC, None),
        (r"(?<!pazo)math(?!ematica)|pazomath|^symbol|standardsym|stmary|esint|wasy|lasy|mnsymbol", boxes.ROMAN, None),
    )
]
_BOLD = re.compile(r"(?i:bold|black|demi|heavy)|Medi|^(?:CM|SF|EC)(?:SS)?B|SFSX|\.B|^r?[tp]xb|T[BZ]I?$|-Bd", re.ASCII)
_ITALIC = re.compile(r"(?i:ital|obli|slant)|^(?:CM|SF|EC)\w*(?:TI|SL|BI|SSI)|\.B?I|It$|^r?[tp]xb?i|T[BZ]?I$")
_OTHER_STYLES = (
    (re.compile(r"(?i:caps)|CSC|^(?:SF|EC)[CX]C|SC(?:OsF)?$|[tp]xb?sc"), boxes.SMALL_CAPS),
    (re.compile(r"(?i:mono|courier|monl|consol|cursor)|^(?:CM|SF|EC)\w*TT|[tp1]xb?tt"), boxes.TYPEWRITER),
    (re.compile(r"(?i:sans|helvet|arial|sanl|heros)|^(?:CM|SF|EC)SS"), boxes.SANS),
)
_FLAG_ITALIC = 1 << 6
# A typesetting house's own symbol fonts keep TeX's layout, add to it, and state each code as if it were Latin-1.
_HOUSE_FONT = re.compile(r"AdvP[0-9A-F]{6}")
_HOUSE_SYMBOLS = {"ð": "(", "Þ": ")", "¼": "=", "þ": "+", "½": "[", "C138": "]"}
# The integrals of esint and wasysym bear the names of accents and letters.
_INTEGRALS = dict(zip("´ˆ˜¨˝˚ˇ˘¯˙¸˛‚‹", "∫∫∬∬∭∭∭∭∭∭∮∮∯∯", strict=True))

_MINION = {"\U000f8020": "′", "\U000f5128": "−", "\U000f3a00": "−"}  # private characters of Minion Math
_IN_ANY_MATH_FONT = "()[]{}|/\\^+="
# LaTeX's own symbols, by their codes and by the dingbats whose names they bear.
_LATEXSYM = dict(zip("\1\2\3\0040123;<=✁✂✄☎✵✶✷✸❀❁❂", 2 * "⊲⊴⊳⊵℧⋈□◊⇝⊏⊐", strict=True))
_DRAWING_FONT = re.compile("LINEW?10|LCIRCLE|XY[A-Z]")
_MINION_NU = ("minionmathadditional", ord("]"))
# The characters that Ghostscript states for these names.
_GHOSTSCRIPT = {
    "ǫ": "epsilon1",
    "\u031f": "pi1",
    "\u033a": "rho1",
    "\u0592": "arrowhookleft",
    "\u0593": "arrowhookright",
}
# Fonts that have Greek letters and symbols at the codes of Latin ones, and say nothing else of them.
_GREEK_AS_LATIN = re.compile(r"AdvPS?MP\d|Adv\w*Greek|MathematicalPi-?(?:One|Three|Four|Five)|Universal-?Greek")


class Font:
    def __init__(
        self,
        name: str,
        flags: int = 0,
        names: Callable[[], dict[int, str]] = dict,
        *,
        is_nameless: bool = False,
        odd_codes: frozenset[int] = frozenset(),
    ) -> None:
        self.is_nameless = is_nameless  # then `name` is that of the font that it looks like
        self.is_misstated = False  # whether the PDF was seen to state a character that the font does not have
        self.odd_codes = odd_codes  # and these do not look like that font's
        self.name = name = SUBSET.sub("", name)
        self.family = re.sub(r"\+\w\w$|(?<!AdvP4C4E)(?<!\d)\d{1,4}(?=-|$)", "", name)
        self._read_names = names
        math = next(((style, layout) for pattern, style, layout in _MATH_FONTS if pattern.search(name)), None)
        self.is_math = math is not None
        self.style, self.layout = math or (self._text_style(flags), None)

    def _text_style(self, flags: int) -> str:
        is_italic = _ITALIC.search(self.name) or flags & _FLAG_ITALIC
        if _BOLD.search(self.name):
            return boxes.BOLD_ITALIC if is_italic else boxes.BOLD
        other = next((style for pattern, style in _OTHER_STYLES if pattern.search(self.name)), None)
        return boxes.ITALIC if is_italic and other != boxes.TYPEWRITER else other or boxes.ROMAN

    @cached_property
    def _names(self) -> dict[int, str]:
        names = self._read_names()
        # Cairo names each glyph that it does not know after the character of its code.
        is_made_up = self.layout == EXTENSION and any(len(name) == 1 for name in names.values())
        return {} if is_made_up and not _HOUSE_FONT.match(self.name) else names

    @cached_property
    def _named_symbols(self) -> set[tuple[str, str]]:
        return {(glyph.tex, glyph.style) for glyph in map(of_name, self._names.values())}

    @property
    def has_named_glyphs(self) -> bool:
        return bool(self.layout and not _HOUSE_FONT.match(self.name) and self._names)

    def glyph(self, code: int, *, is_unicode: bool) -> Glyph:
        """By its Unicode or, where the PDF gives none, by its code in this font."""
        glyph = self._stated(chr(code)) if is_unicode and code >= ord(" ") else self._coded(code)
        if glyph.tex == r"\varepsilon" and re.match("Symbol|StandardSym", self.name):  # which has no other epsilon
            glyph = of_character("ϵ")
        if self.layout == "msbm10" and glyph.tex == r"\kappa":
            glyph = of_character("ϰ")
        style = self.style if glyph.style == boxes.ROMAN else glyph.style
        if glyph.kind == DIGIT and style == boxes.SCRIPT:
            style = boxes.ROMAN
        is_math = glyph.is_math or (self.is_math and (glyph.kind != ACCENT or self.layout is not None))
        return replace(glyph, style=style, is_math=is_math, family=self.family)

    def _stated(self, character: str) -> Glyph:
        if _HOUSE_FONT.match(self.name) and self.layout:
            if character in _HOUSE_SYMBOLS:
                return of_character(_HOUSE_SYMBOLS[character])
            return self._in_layout(ord(character)) if ord(character) < 256 else of_character(character)
        if _GREEK_AS_LATIN.search(self.name) and character.isascii():
            return UNTOLD
        if self.layout and character in _GHOSTSCRIPT:
            return of_name(_GHOSTSCRIPT[character])
        if self.name.startswith("LASY"):
            return of_character(_LATEXSYM.get(character, character))
        if _DRAWING_FONT.match(self.name):
            return UNTOLD
        if self.name.startswith("esint"):
            return of_character(_INTEGRALS.get(character, "\ufffd"))
        glyph = of_character(_MINION.get(character, character) if self.name.startswith("MinionMath") else character)
        if not self.is_math or (glyph.tex, glyph.style) in self._named_symbols:
            return glyph
        # For a glyph that it does not know, a PDF may state the code as if that were the character.
        if ord(character) in self._names and (named := of_name(self._names[ord(character)])) is not UNTOLD:
            return named
        if not self.layout or character in _IN_ANY_MATH_FONT + _characters_of(self.layout):
            return glyph
        if self._names and (glyph is UNTOLD or character.isascii()):
            self.is_misstated = True
            return UNTOLD
        return self._in_layout(ord(character)) if character.isascii() else glyph

    def _coded(self, code: int) -> Glyph:
        name = "nu" if (self.name, code) == _MINION_NU else self._names.get(code, "")
        if self.name.startswith("LASY"):
            return of_character(_LATEXSYM.get(chr(code), "\ufffd"))
        if name in _HOUSE_SYMBOLS:
            return of_character(_HOUSE_SYMBOLS[name])
        if numbered := re.fullmatch(r"[aC](\d{1,3})", name):
            return self._in_layout(int(numbered[1]))
        glyph = of_name(name) if name else UNTOLD
        return self._in_layout(code) if glyph is UNTOLD and not name else glyph

    def _in_layout(self, code: int) -> Glyph:
        layout = self.layout
        if self.is_nameless and not layout:
            # A text font is laid out as Computer Modern is or, where that does not fit, in the T1 encoding.
            is_cork = code in self.odd_codes or code > 127 or not self.name.startswith("CM")
            layout = "ec" if is_cork else "cmtt10" if self.style == boxes.TYPEWRITER else "cmr10"
            layout = layout if self.name else None
        elif self.is_nameless and code in self.odd_codes and self.style != boxes.ITALIC:
            return UNTOLD
        names = tables()["layouts"].get(layout, ())
        return of_name(names[code]) if code < len(names) else UNTOLD


@cache
def _characters_of(layout: str) -> str:
    return "".join(of_name(name).text for name in tables()["layouts"][layout] if of_name(name) is not UNTOLD)
