"""Write mathkb/ingest/pdf/glyph_tables.json from TeX Live's font metrics, encodings and symbol declarations.

usage: python scripts/make_glyph_tables.py        (needs `kpsewhich`)
"""

import json
import re
import subprocess
from pathlib import Path

OUTPUT = Path(__file__).parent.parent / "mathkb/ingest/pdf/glyph_tables.json"
# LaTeX's names for its maths families, and the font of each.
FAMILIES = {
    "operators": "cmr10",
    "letters": "cmmi10",
    "symbols": "cmsy10",
    "largesymbols": "cmex10",
    "AMSa": "msam10",
    "AMSb": "msbm10",
}
# Fonts that a PDF may hold as nameless bitmaps, to be told by the shapes of their glyphs' boxes.
MEASURED = (
    "cmr5 cmr6 cmr7 cmr8 cmr9 cmr10 cmr12 cmr17 cmbx7 cmbx10 cmbx12 cmti8 cmti10 cmti12 cmsl10 "
    "cmcsc10 cmss10 cmtt10 cmbxti10 "
    "cmmi5 cmmi6 cmmi7 cmmi8 cmmi10 cmmi12 cmmib10 cmsy5 cmsy6 cmsy7 cmsy8 cmsy10 cmex10 msam10 msbm10 eufm10"
)
DECLARING = ("fontmath.ltx", "amsfonts.sty", "amssymb.sty")
OTHER_COMMANDS = "iint iiint oiint int oint neq notin mapsto cong hbar ldots cdots vdots ddots hookrightarrow models "
OTHER_COMMANDS += "longrightarrow longleftarrow longleftrightarrow longmapsto Longrightarrow Longleftarrow doteq "
OTHER_COMMANDS += "Longleftrightarrow bowtie hookleftarrow angle llbracket rrbracket"
CODES = 128


def read(name: str) -> str:
    path = subprocess.run(["kpsewhich", name], capture_output=True, text=True, check=True).stdout.strip()
    return Path(path).read_text(encoding="latin-1")


def glyphs_of(font: str) -> dict[int, tuple[str, list[int]]]:
    """The name and ink box of each code."""
    rows = re.findall(r"(?m)^C (\d+) ; WX \S+ ; N (\S+) ; B ([-\d ]+);", read(f"{font}.afm"))
    return {int(code): (name, [*map(int, box.split())]) for code, name, box in rows if int(code) < CODES}


def declared_symbols(layouts: dict[str, list[str]]) -> dict[str, list[str]]:
    """The command and class that LaTeX first declares for each glyph name."""
    pattern = r'\\\w*(?:Symbol|Delimiter)\s*\{(\\[a-zA-Z]+)\}\s*\{\\math(\w+)\}\s*\{(\w+)\}\s*\{"(\w\w)\}'
    symbols: dict[str, list[str]] = {}
    for file in DECLARING:
        for command, kind, family, code in re.findall(pattern, re.sub("%.*", "", read(file))):
            if family in FAMILIES and int(code, 16) < CODES:
                symbols.setdefault(layouts[FAMILIES[family]][int(code, 16)], [command, kind])
    return symbols


def characters_by_name() -> dict[str, str]:
    characters = {}
    for file in ("glyphlist.txt", "texglyphlist.txt"):
        for name, codes in re.findall(r"(?m)^(\w+);([0-9A-F ]+)", read(file)):
            if not codes.startswith("D8"):  # TeX Live's mark for "no such character"
                characters[name] = "".join(chr(int(code, 16)) for code in codes.split())
    return characters


def main() -> None:
    fonts = {font: glyphs_of(font) for font in MEASURED.split()}
    layouts = {font: [glyphs.get(code, ("",))[0] for code in range(CODES)] for font, glyphs in fonts.items()}
    layouts["ec"] = re.findall(r"/([\w.]+)", re.sub("%.*", "", read("ec.enc")).partition("[")[2])
    by_name = declared_symbols(layouts)
    names = {name for layout in layouts.values() for name in layout}
    characters = {name: text for name, text in characters_by_name().items() if name in names}
    known = set(re.findall(r"\\[a-zA-Z]+", "".join(map(read, DECLARING)))) | {f"\\{c}" for c in OTHER_COMMANDS.split()}
    by_character = {characters[name]: symbol for name, symbol in reversed(by_name.items()) if name in characters}
    unicode_math = r'\\UnicodeMathSymbol\{"(\w+)\}\{(\\\w+)\s*\}\{\\math(\w+)\}'
    for code, command, kind in re.findall(unicode_math, read("unicode-math-table.tex")):
        if command in known and "accent" not in kind:
            by_character.setdefault(chr(int(code, 16)), [command, kind])
    tables = {
        "symbols_by_name": by_name,
        "symbols_by_character": by_character,
        "characters": characters,
        "layouts": {font: layouts[font] for font in (*FAMILIES.values(), "cmtt10", "ec")},
        "boxes": {
            font: [glyphs.get(code, ("", [0] * 4))[1] for code in range(CODES)] for font, glyphs in fonts.items()
        },
    }
    OUTPUT.write_text(json.dumps(tables, ensure_ascii=False, sort_keys=True, separators=(",", ":")) + "\n", "utf-8")


if __name__ == "__main__":
    main()
