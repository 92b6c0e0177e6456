"""The files that a Markdown paper takes in: its parts, macros, bibliographies and project settings."""

import posixpath
import re
from collections.abc import Iterator, Mapping

from mathkb.ingest.markdown.front import split_front_matter
from mathkb.ingest.markdown.notebook import markdown_of
from mathkb.ingest.markdown.settings import (
    OBSIDIAN_PREAMBLE,
    PROJECT_FILES,
    Fields,
    MarkdownSettings,
    load_yaml,
    settings_of,
)
from mathkb.ingest.markdown.tokens import SITE_FILE, SITE_INCLUSION
from mathkb.support.text import decode

_PART = re.compile(
    r"\{\{<\s*include\s+([^<>\n]+?)\s*>\}\}|[`:~]\{include\}[ \t]*(\S+)|\\(?:input|include)\{([^{}]+)\}"
    r"|\bchild\s*[=:]\s*(c\([^()]*\)|[^\s,}]+)"
    rf"|{SITE_INCLUSION}({SITE_FILE})|knit_child\(([^\s,()]+)"
)
_PLACEHOLDER_START = re.compile(r"\ue010|&#(?:x0*e010|0*57360);?", re.IGNORECASE)
_LOADED = re.compile(r"\\(input|usepackage)\{([^{}]+)\}")
_EMBEDDED_NOTE = re.compile(r"!\[\[([^\[\]\n|#]+)")
CSL_SUFFIXES = (".json", ".yaml", ".yml")
_TEXT_SUFFIXES = (".md", ".qmd", ".rmd", ".markdown", ".mmd", ".tex", ".sty", ".html", ".txt", ".bib", *CSL_SUFFIXES)


def read_markdown(files: Mapping[str, bytes], path: str) -> str:
    """A file's Markdown, without any character that could pose as a placeholder."""
    text = decode(files[path])
    return _PLACEHOLDER_START.sub(" ", markdown_of(text) if path.lower().endswith(".ipynb") else text)


def excerpt(text: str, options: Mapping[str, str]) -> str:
    """The part of a file that the options of MyST's `include` choose."""
    start, end = (
        int(line) if re.fullmatch(r"-?\d{1,9}", line := options.get(key, "")) else None
        for key in ("start-line", "end-line")
    )
    text = "".join(text.splitlines(keepends=True)[start:end])
    if mark := options.get("start-after"):
        text = text.split(mark, 1)[-1]
    return text.partition(mark)[0] if (mark := options.get("end-before")) else text


def names_in(listed: str) -> list[str]:
    """The file names in `a.qmd`, `"a b.qmd"` or R's `c('a.Rmd', 'b.Rmd')`."""
    return re.findall(r"""["']([^"']+)["']""", listed) or [listed.strip()]


def locate(files: Mapping[str, bytes], name: str, *beside: str) -> str | None:
    """The path of a named file, which is looked for beside each of these files and then at the top."""
    for folder in (*map(posixpath.dirname, beside), "", "_includes"):
        for suffix in ("", ".md", ".tex"):
            path = posixpath.normpath(posixpath.join(folder, name.lstrip("/") + suffix))
            if path.lower().endswith(_TEXT_SUFFIXES) and path in files:
                return path
    return None


def settings_in(files: Mapping[str, bytes], main: str, fields: Fields) -> MarkdownSettings:
    project = (load_yaml(decode(files[path])) for path in _project_files(files, main, fields))
    settings = settings_of(main, fields, list(filter(None, project)))
    for command, names in _LOADED.findall("".join(settings.preambles)):
        wanted = (name.strip() + ".sty" * (command == "usepackage") for name in names.split(","))
        settings.preamble_files += (name for name in wanted if locate(files, name, main))
    settings.preamble_files += [OBSIDIAN_PREAMBLE] if OBSIDIAN_PREAMBLE in files else []
    return settings


def _project_files(files: Mapping[str, bytes], main: str, fields: Fields) -> list[str]:
    listed = fields.get("metadata-files") or fields.get("extends")
    named = (
        locate(files, name, main)
        for name in (listed if isinstance(listed, list) else [listed])
        if isinstance(name, str)
    )
    return [*(name for name in PROJECT_FILES if name in files), *filter(None, named)]


def parts_of(files: Mapping[str, bytes], main: str, *, with_notes: bool = False) -> Iterator[str]:
    """The files that `main` includes, at any depth. An embedded Obsidian note is also a paper of its own."""
    paths = [main]
    for path in paths:
        text = read_markdown(files, path)
        names = [name for found in _PART.findall(text) for name in names_in("".join(found))]
        for name in names + (_EMBEDDED_NOTE.findall(text) if with_notes else []):
            if (part := locate(files, name, path, main)) and part not in paths:
                paths.append(part)
                yield part


def files_taken_in(files: Mapping[str, bytes], main: str) -> list[str]:
    """Every other file that reading `main` may need."""
    fields = split_front_matter(read_markdown(files, main))[0] or {}
    settings = settings_in(files, main, fields)
    named = filter(None, (locate(files, name, main) for name in (*settings.preamble_files, *settings.bibliographies)))
    return [*_project_files(files, main, fields), *named, *parts_of(files, main, with_notes=True)]
