"""What a Markdown file's YAML, and that of its project, say about how it is rendered."""

import re
from collections.abc import Iterator

from msgspec import Struct

PROJECT_FILES = ("_quarto.yml", "_quarto.yaml", "_metadata.yml", "_output.yml", "myst.yml", "_config.yml")
OBSIDIAN_PREAMBLE = "preamble.sty"
_PREAMBLE_KEYS = frozenset({"header-includes", "include-in-header", "in_header", "include-before-body", "before_body"})
_MACRO_KEYS = frozenset({"math", "macros", "Macros"})
_FILE_NAME = re.compile(r"[^\n\\{}<>$]+\.\w{2,4}")
_SCRIPT_MACROS = re.compile(r"""[mM]acros["']?\s*:\s*\{((?:"[^"\n]*"|'[^'\n]*'|[^{}"'])*+)\}""")
_SCRIPT_MACRO = re.compile(r"""\b([a-zA-Z]+)["']?\s*:\s*\[?\s*(["'])(.*?)\2""")
_FORMAT_FAMILIES = {
    "latex": "pdf|latex|beamer",
    "html": "html|epub|revealjs|gitbook|bs4|dashboard",
    "markdown": "markdown|commonmark|gfm|hugo",
}

Fields = dict[str, object]


class MarkdownSettings(Struct):
    fields: Fields = {}
    has_chunks: bool = False  # in Quarto and R Markdown, a fence with `{name}` holds code unless it is known not to
    format: str | None = None  # the first that it is rendered to
    preambles: list[str] = []  # TeX
    preamble_files: list[str] = []
    bibliographies: list[str] = []
    statements_by_chapter: bool = False
    equations_by_chapter: bool = False
    numbers_every_display: bool = False
    equation_prefix: str = ""  # the `A.` of MyST's enumerator `A.%s`

    def renders(self, wanted: str) -> bool:
        """Whether the file is rendered to this format. One that names none is read as the first that it asks about."""
        self.format = self.format or wanted
        return _family(self.format) == _family(wanted)

    def value(self, path: str) -> object:
        value: object = self.fields
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def is_set(self, path: str) -> bool:
        value = self.value(path)
        return bool(value) and value not in ("false", {"enabled": "false"})


def load_yaml(text: str) -> Fields | None:
    """None if it is no valid mapping. Every scalar is a string."""
    import yaml  # slow to import, and few files need it

    try:
        loaded = yaml.load(text, yaml.BaseLoader)  # builds only strings, lists and dicts
    except (yaml.YAMLError, RecursionError):
        return None
    return loaded if isinstance(loaded, dict) else None


def settings_of(name: str, fields: Fields, project: list[Fields]) -> MarkdownSettings:
    """Each tool nests the same few keys at a depth of its own, so they are taken wherever they stand."""
    settings = MarkdownSettings(fields, name.lower().endswith((".qmd", ".rmd")))
    pairs = list(_pairs([*project, fields]))
    for key, value in pairs:
        if key in _PREAMBLE_KEYS:
            for text in _strings(value):
                (settings.preamble_files if _FILE_NAME.fullmatch(text) else settings.preambles).append(text)
        elif key in _MACRO_KEYS and isinstance(value, dict):
            settings.preambles += (_definition(macro, body) for macro, body in value.items())
        elif key in ("bibliography", "bibtex_bibfiles"):
            settings.bibliographies += _strings(value)
    formats = (found.get("format") or found.get("output") for found in (fields, *project))
    chosen = next(filter(None, formats), None)
    settings.format = next((one for one in chosen if isinstance(one, str)), None) if isinstance(chosen, dict) else None
    settings.format = settings.format or next(_strings(chosen), None)
    is_bookdown = (settings.format or "").startswith("bookdown::") and not any(
        key == "number_sections" and str(value).lower() in ("false", "no") for key, value in pairs
    )
    settings.statements_by_chapter = is_bookdown or ("chapters", "true") in pairs
    settings.equations_by_chapter = settings.statements_by_chapter and settings.format != "bookdown::pdf_document2"
    settings.numbers_every_display = any(
        map(settings.is_set, ("numbering.equation", "numbering.equations", "autoEqnLabels"))
    )
    enumerator = settings.value("numbering.equation.enumerator") or settings.value("numbering.enumerator")
    settings.equation_prefix = enumerator.partition("%s")[0] if isinstance(enumerator, str) else ""
    return settings


def mathjax_macros(page: str) -> str:
    """As TeX, what a script defines for MathJax or KaTeX: `macros: {RR: "\\\\mathbb{R}", abs: ["|#1|", 1]}`."""
    listed = _SCRIPT_MACROS.search(page)
    pairs = _SCRIPT_MACRO.findall(listed[1]) if listed else []
    return "".join(_definition(name, body.replace("\\\\", "\\")) for name, _, body in pairs)


def _family(name: str) -> str:
    return next((family for family, words in _FORMAT_FAMILIES.items() if re.search(words, name)), name)


def _definition(name: str, value: object) -> str:
    body = next(_strings(value.get("macro") if isinstance(value, dict) else value), "")
    arguments = max(map(int, re.findall(r"#(\d)", body)), default=0)
    parameters = "".join(f"#{n}" for n in range(1, arguments + 1))
    return "\\def\\" + name.lstrip("\\") + f"{parameters}{{{body}}}"


def _nodes(root: object) -> Iterator[object]:
    """Every value within, in order, and once: YAML's aliases can repeat one without bound."""
    pending, seen = [root], set()
    while pending:
        node = pending.pop()
        if id(node) not in seen:
            seen.add(id(node))
            yield node
            pending += reversed(node.values() if isinstance(node, dict) else node if isinstance(node, list) else ())


def _pairs(root: object) -> Iterator[tuple[str, object]]:
    return (pair for node in _nodes(root) if isinstance(node, dict) for pair in node.items())


def _strings(root: object) -> Iterator[str]:
    return (node for node in _nodes(root) if isinstance(node, str))
