"""What a project declares that must be known before its files are turned into tokens."""

import posixpath
import re
from collections.abc import Iterator, Mapping

_INPUTENC = re.compile(rb"\[([^\]\[]{1,200})\]\s*\{[^{}]{0,200}inputenc|\\inputencoding\s*\{(\w+)\}")
_OWN_COMMENT = re.compile(
    rb"\\(?:(?:sp|re)?newtheorem|declaretheorem|(?:re)?newenvironment|includecomment|specialcomment)\*?\s*"
    rb"(?:\[[^\]]{0,300}\])?\s*\{comment\}"
)
_EMBEDDED = re.compile(rb"\\begin\{filecontents\*?\}\s*(?:\[[^\]]{0,80}\])?\s*\{([^{}]{1,200})\}")
# inputenc's names that Python lacks, or uses for another encoding. The last ones differ from the default in nothing.
_CODECS = {"applemac": "mac_roman", "macce": "mac_latin2", "maccyr": "mac_cyrillic", "koi8-ru": "koi8_r"}
_CODECS |= dict.fromkeys(("latin1", "ansinew", "cp1252"), "cp1252")
_SINGLE_BYTE = re.compile(r"latin(?:[2-59]|10)|cp(?:437|85[0258]|86[56]|125[0-7])|koi8-[ru]")


def declared_encoding(files: Mapping[str, bytes], main: str) -> str | None:
    """The Python codec of the encoding that the project gives to `inputenc`."""
    for path in dict.fromkeys([main, *_tex_files(files)]):
        for found in _uncommented(_INPUTENC, files[path]) if b"inputenc" in files[path] else ():
            name = (found[1] or found[2]).decode(errors="replace").split(",")[-1].strip()
            return _CODECS.get(name) or (name if _SINGLE_BYTE.fullmatch(name) else None)
    return None


def is_utf8(data: bytes) -> bool:
    """Editors save a file as UTF-8 and leave its old declaration, while other encodings are never valid UTF-8."""
    return "\ufffd" not in data.decode(errors="replace")


def defines_comment(files: Mapping[str, bytes]) -> bool:
    """Whether `comment` is an environment of the paper's own, which is printed."""
    texts = (files[path] for path in _tex_files(files) if b"{comment}" in files[path])
    return any(any(_uncommented(_OWN_COMMENT, text)) for text in texts)


def with_embedded_files(files: Mapping[str, bytes], main: str) -> Mapping[str, bytes]:
    """The project's files, and those that its main file writes with `filecontents`."""
    data = files[main]
    embedded = {}
    folder, stem = posixpath.split(posixpath.splitext(main)[0])
    for part in data.split(rb"\end{filecontents")[:-1]:
        if start := next(_uncommented(_EMBEDDED, part), None):
            name = start[1].decode(errors="replace").replace(r"\jobname", stem).strip()
            embedded[posixpath.normpath(posixpath.join(folder, name))] = part[start.end() :]
    return {**embedded, **files} if embedded else files


def _tex_files(files: Mapping[str, bytes]) -> list[str]:
    return [path for path in files if not path.endswith((".bib", ".bbl"))]


def _uncommented(pattern: re.Pattern[bytes], data: bytes) -> Iterator[re.Match[bytes]]:
    for found in pattern.finditer(data):
        before = data[max(0, found.start() - 200) : found.start()]
        if b"%" not in re.split(rb"[\r\n]", before)[-1]:
            yield found
