"""What a project declares that must be known before its files are turned into tokens."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from mathkb.ingest.latex.tokens import Tokens, tokenize
from mathkb.ingest.source import Source
from mathkb.support.text import decode

# inputenc's options, given to it or to the class; the CJK package's encoding; and the comment that editors read.
_DECLARATION = re.compile(
    rb"\\(?:usepackage|RequirePackage)\s*\[([^\]]{1,200})\]\s*\{[^{}]{0,200}inputen[cx]"
    rb"|\\documentclass\s*\[([^\]]{1,200})|% ?(?:!(?i:TeX encoding) *=|-\*-[^\n]{0,80}coding:) *([\w-]+)"
    rb"|\\(?:inputencoding|begin\{CJK\*?\}|PassOptionsToPackage)\s*\{([\w, -]{1,80})\}"
)
_OWN_COMMENT = re.compile(
    rb"\\(?:(?:sp|re)?newtheorem|declaretheorem|(?:re)?newenvironment|includecomment|specialcomment)\*?\s*"
    rb"(?:\[[^\]]{0,300}\])?\s*\{comment\}"
)
_EMBEDDED = re.compile(rb"\\begin\{filecontents\*?\}\s*(?:\[[^\]]{0,80}\])?\s*\{([^{}]{1,200})\}")
# The names that Python lacks, and those that it shares. Latin-1 needs none, since the default reads it.
_CODECS = {"applemac": "mac_roman", "macce": "mac_latin2", "maccyr": "mac_cyrillic", "koi8-ru": "koi8_r"}
_CODECS |= {"macosroman": "mac_roman", "gb": "gbk", "bg5": "big5", "ks": "euc_kr", "jis": "euc_jp", "cp437de": "cp437"}
_SHARED_NAME = re.compile(
    r"latin(?:[2-9]|10)|iso-8859-(?:[2-9]|1[3-6])|cp(?:437|85[02578]|86[56])|(?:cp|windows-)125[0-7]|koi8-[ru]|gbk|sjis"
    r"|euc-(?:jp|kr)|shift[-_]jis|big5|gb(?:2312|18030)"
)


class ProjectFiles:
    """A project's files, and how its own declarations say that they are to be read."""

    def __init__(self, source: Source) -> None:
        self.data = _with_embedded_files(source.files, source.main)
        self._main = source.main
        self._has_own_comments = _defines_comment(self.data)

    def text(self, path: str) -> str:
        """Editors save a file as UTF-8 and leave its old declaration. Text in another encoding is never valid UTF-8."""
        data = self.data[path]
        if "\ufffd" not in data.decode(errors="replace"):
            return decode(data)
        return decode(data, _declared_encoding(data) or self._encoding)

    @cached_property
    def _encoding(self) -> str | None:
        paths = (self._main, *_tex_files(self.data))
        return next(filter(None, (_declared_encoding(self.data[path]) for path in paths)), None)

    def tokens(self, path: str) -> Tokens:
        return tokenize(self.text(path), self._has_own_comments)


def _declared_encoding(data: bytes) -> str | None:
    """The Python codec of the last encoding other than UTF-8 that a file declares."""
    listed = b",".join(found[found.lastindex or 0] for found in _uncommented(_DECLARATION, data))
    options = re.sub("%.*", "", listed.decode(errors="replace")).split(",")
    names = (name.strip().lower() for name in reversed(options))
    return next((_CODECS.get(name, name) for name in names if name in _CODECS or _SHARED_NAME.fullmatch(name)), None)


def _defines_comment(files: Mapping[str, bytes]) -> bool:
    """Whether `comment` is an environment of the paper's own, which is printed."""
    texts = (files[path] for path in _tex_files(files) if b"{comment}" in files[path])
    return any(any(_uncommented(_OWN_COMMENT, text)) for text in texts)


def _with_embedded_files(files: Mapping[str, bytes], main: str) -> Mapping[str, bytes]:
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
