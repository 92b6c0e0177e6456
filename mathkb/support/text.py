"""Bytes → text, for every file that a user gives."""

import codecs
import re

import webencodings

_WINDOWS_1252 = "mathkb.windows-1252"
# Whole words of high bytes, as in Cyrillic, Greek or Chinese; Shift JIS's kana; Polish letters that come out as signs.
_HIGH = r"[\xa1-\xff€‚ƒ„†‡ˆ‰ŠŒŽ˜™šœžŸ\ufffd]"
_GARBLED = re.compile(rf"{_HIGH}(?:{_HIGH}{{3,}}|(?<=[ƒ‚])\S(?:[ƒ‚]\S){{2,}}|(?<=[a-z]{{2}}[³¹¿])[a-z]{{2,}})")


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error(_WINDOWS_1252, _as_windows_1252)


def decode(data: bytes, declared: str | None = None) -> str:
    """Bytes as text with `\\n` line ends: as a byte-order mark says, else as `declared`, else as UTF-8.

    `declared` is the name of a Python codec. A byte that is invalid in the encoding is read as Windows-1252, so one
    stray byte changes only itself, and a whole Windows-1252 file is read too.
    """
    codec = codecs.lookup(declared or "utf-8")
    text: str = webencodings.decode(data, webencodings.Encoding(codec.name, codec), _WINDOWS_1252)[0]
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def garbled_word(text: str) -> str | None:
    """The first word that shows another legacy encoding to have been read as Windows-1252."""
    runs = () if text.isascii() else _GARBLED.finditer(text)
    return next((run[0] for run in runs if len(set(run[0])) > 2 and any(map(str.isalpha, run[0]))), None)
