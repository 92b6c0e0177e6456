"""The names that a font gives to its codes. They say what a glyph is where Unicode has no character for it."""

import re
from collections.abc import Set

_OBJECT = re.compile(rb"\n(\d+) 0 obj\r?\n(<<[^\r\n]*>>|\[[^\r\n]*\])\r?\nendobj")
_FONT_NAME = re.compile(rb"/BaseFont/(?:[A-Z]{6}\+)?([^/\s<>\[\]]+)")
_REFERRED = re.compile(rb"/(?:Encoding|Differences) (\d+) 0 R")
_DIFFERENCES = re.compile(rb"(?:\A|/Differences ?)\[([^\]]*)\]")


def stated_names(saved: bytes) -> dict[str, dict[int, str]]:
    """By font, from its `Differences`. PDFium has no call for them, but writes each dictionary plainly on one line."""
    objects = dict(_OBJECT.findall(saved))
    names: dict[str, dict[int, str]] = {}
    # Keys are written in order, so a font's begin with its name, also where it lies inside another dictionary.
    for dictionary in (part for whole in objects.values() for part in re.split(rb"(?=/BaseFont/)", whole)[1:]):
        if font := _FONT_NAME.search(dictionary):
            for _ in ("Encoding", "Differences"):
                if referred := _REFERRED.search(dictionary):
                    dictionary = objects.get(referred[1], b"")
            if listed := _DIFFERENCES.search(dictionary):
                name = re.sub(rb"#([0-9A-F]{2})", lambda escape: bytes.fromhex(escape[1].decode()), font[1])
                known = names.setdefault(name.decode("latin-1"), {})
                for code, glyph in _numbered(listed[1].decode("latin-1")).items():
                    # Two subsets of a font cannot be told apart, so a code on which they differ has no known name.
                    known[code] = glyph if known.get(code, glyph) == glyph else "?"
    return names


def without_stated_unicode(saved: bytes, fonts: Set[str]) -> bytes:
    """The file with these fonts' `ToUnicode` maps out of force, so that PDFium gives their names and codes."""

    def edited(found: re.Match[bytes]) -> bytes:
        font = _FONT_NAME.search(found[2])
        is_meant = font is not None and font[1].decode("latin-1") in fonts and b"/Type0" not in found[2]
        return found[0].replace(b"/ToUnicode", b"/NoUnicode") if is_meant else found[0]

    return _OBJECT.sub(edited, saved)


def _numbered(differences: str) -> dict[int, str]:
    names, code = {}, 0
    for number, name in re.findall(r"(\d{1,3})|/([^/\s]+)", differences):
        if name:
            names[code] = name
        code = code + 1 if name else int(number)
    return names


def built_in_names(program: bytes) -> dict[int, str]:
    """From an embedded Type 1 font. Empty for any other."""
    entries = re.findall(rb"dup (\d{1,3}) ?/([\w.]+) put", program.partition(b"eexec")[0])
    return {int(code): name.decode() for code, name in entries}
