"""Bytes → text, for every file that a user gives."""

import codecs


def decode(data: bytes) -> str:
    """Bytes as text with `\\n` line ends: as a byte-order mark says, else UTF-8, else Windows-1252 or Latin-1."""
    from bs4.dammit import UnicodeDammit  # slow to import

    if data in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return ""  # the library takes no text for a failure, and logs it
    text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252", "latin-1"]).unicode_markup or ""
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
