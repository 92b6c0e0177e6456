"""Which files of a LaTeX project are papers, and which files each one takes in. Nothing here expands a macro."""

import json
import posixpath
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress

from mathkb.ingest.formats import LATEX_SUFFIXES, suffix_of

_COMMENT = re.compile(r"%(?<!\\%).*")
_CLASS = re.compile(r"\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{\s*([^{}]{0,200}?)\s*\}")
_BEGIN_DOCUMENT = re.compile(r"\\begin\s*\{document\}")
_INCLUSION = re.compile(
    r"\\(?:(?:sub)?(?:import|inputfrom|includefrom)\*?\s*\{(?P<folder>[^{}]*)\}\s*\{(?P<imported>[^{}]+)\}"
    r"|(?:input|include|subfile|subfileinclude|InputIfFileExists|includestandalone)\s*\{(?P<braced>[^{}]+)\}"
    r"|(?:CatchFileDef\s*\{?\\\w+\}?\s*\{|ExecuteMetaData\*?\[)(?P<caught>[^{}\]]+)"
    r"|input\s+(?P<bare>[^\s{}\\]+)"
    r"|(?P<loader>usepackage|RequirePackage|documentclass|LoadClass)\s*(?:\[[^\]]{0,2000}\])?\s*\{(?P<styles>[^{}]+)\})"
)
_DATABASES = re.compile(
    r"\\(?:(?:default)?bibliography|addbibresource|addglobalbib|bibselect)\s*(?:\[[^\]]{0,200}\])?\s*\{([^{}]+)\}"
    r"|\\putbib\s*\[([^\]]{1,200})\]"
)
_SEVERAL_LISTS = re.compile(r"chapterbib|\\putbib|\\newcites")
_VARIABLE = re.compile(r"\\[a-zA-Z@]+ *|#+\d")
_NOT_PAPER_CLASSES = {"standalone", "subfiles", "letter", "scrlttr2", "beamer", "moderncv", "minimal"}
# One of these words in its name marks a document as no paper, unless its title is about that very thing.
_SIDE_WORD = re.compile(
    r"(?<![a-z])(?:template|sample|example|suppl?|supplement(?:al|ary)?|si|appendix|reply|rebuttal|cover|old|backup)"
    r"(?![a-z])",
    re.IGNORECASE,
)
_HINT_IN_NAME = re.compile(
    r"templ|sample|example|guide|instruct|howto|authors?_?kit|bare_|reply|respon|rebut|referee|review|cover"
    r"|supp|(?<![a-z])s[im](?![a-z])|append|diff(?![a-z])|(?<![a-z])old|backup|copy|highlights",
    re.IGNORECASE,
)
_SIDE_TITLE = re.compile(
    r"templates?(?! [a-z])|templates? (?:for|to|of|file|paper|article)|\\LaTeX|(?:paper|article|your|short|full) title"
    r"|title (?:of|goes|here)|(?:sample|example) (?:paper|article|document|manuscript|file|title)"
    r"|(?:guide(?:lines?)?|instructions) (?:for|to)|\breply\b|response to (?:the )?(?:referee|review|editor|comment)"
    r"|rebuttal|supplement(?:al|ary)?\b|supporting information",
    re.IGNORECASE,
)
_TITLE = re.compile(r"\\title\s*(?:\[[^\]]{0,300}\])?\s*\{(.{0,120})", re.DOTALL)
_PARTS = re.compile(r"\\(?:title|section|chapter|begin\{abstract)")  # a figure or a letter has none
_FILLER = re.compile(r"lorem ipsum|\\lipsum|\\blindtext|Dear (?:editor|referee|reviewer)", re.IGNORECASE)
_ENOUGH_MANUAL_MARKS = 10  # a class's manual quotes commands all the time, and a paper hardly ever


def main_files(files: Mapping[str, bytes]) -> list[str]:
    """The files that are whole documents, the likeliest paper first. Those that another takes in are left out.

    First comes what arXiv's 00README marks, then what has a title, abstract or sections, then what looks least like a
    template, supplement, letter or drawing, and then the longest.
    """
    texts = {path: _code(data) for path, data in files.items() if _may_be_tex(path)}
    parts = {path: included_files(files, path) for path, text in texts.items() if _may_be_main(text)}
    wholes = {path: "\n".join([texts[path], *(texts.get(part, "") for part in parts[path])]) for path in parts}
    documents = [path for path, whole in wholes.items() if _CLASS.search(whole) and _BEGIN_DOCUMENT.search(whole)]
    documents = documents or [path for path in parts if _CLASS.search(texts[path])]
    inner = {part for path in documents for part in parts[path] if path not in parts.get(part, ())}
    named, ignored = _arxiv_readme(files)
    return sorted(
        (path for path in documents if path not in inner and path not in ignored),
        key=lambda path: (
            path not in named,
            not _PARTS.search(wholes[path]),
            _doubts(path, wholes[path]),
            -len(wholes[path]),
            path,
        ),
    )


def reads_as_side_document(data: bytes) -> bool:
    """Whether a document's text is that of what lies beside a paper: a template, figure, letter or supplement."""
    return _doubts("", _code(data)) > 0


def is_named_as_side_document(name: str, data: bytes) -> bool:
    """`sample.tex` is, unless its title is "Sample complexity"."""
    words = {word.lower() for word in _SIDE_WORD.findall(name)}
    if not words:
        return False
    title = _title(_code(data))
    return bool(_SIDE_TITLE.search(title)) or not words <= {word.lower() for word in _SIDE_WORD.findall(title)}


def included_files(files: Mapping[str, bytes], main: str) -> list[str]:
    """The files that `main` takes in, directly or not, local styles, classes and its bibliography among them."""
    root = posixpath.dirname(main)
    found = dict.fromkeys([main])
    pending = [main]
    codes: list[str] = []
    unfound: list[str] = []
    has_search_path = False
    while pending:
        path = pending.pop()
        code = _code(files[path])
        codes.append(code)
        has_search_path |= "input@path" in code
        targets = [(name, find_file(files, name, (root, posixpath.dirname(path)))) for name in _included_names(code)]
        unfound += (name for name, target in targets if target is None)
        new = [target for _, target in targets if target]
        for name in dict.fromkeys(name for name, target in targets if not target and _VARIABLE.search(name)):
            new += _spelled_by_macros(files, root, name, codes)
        if has_search_path and unfound:  # only the reader can tell which folders that names
            endings = tuple(f"/{name.strip()}{suffix}" for name in unfound for suffix in (".tex", ""))
            new += (other for other in files if other.endswith(endings))
            unfound = []
        for target in new:
            if target not in found:
                found[target] = None
                pending += [] if target.endswith((".bib", ".bbl", ".bst")) else [target]
    if any(map(_DATABASES.search, codes)):
        printed = [path for path in files if path.endswith(".bbl") and posixpath.dirname(path) == root]
        own = posixpath.splitext(main)[0] + ".bbl"
        is_named = own in printed or any(path.endswith((".bib", ".bbl")) for path in found)
        found |= dict.fromkeys([own] if own in printed else printed if len(printed) == 1 and not is_named else [])
    if any(map(_SEVERAL_LISTS.search, codes)):
        found |= dict.fromkeys(path for path in files if path.endswith(".bbl") and path.startswith(root))
    return list(found)[1:]


def _spelled_by_macros(files: Mapping[str, bytes], root: str, name: str, codes: list[str]) -> list[str]:
    """The parts of a paper that a name such as `\\dir/intro` or `sections/#1` may mean. The reader tells which."""
    first, *others = _VARIABLE.split(name.strip().removeprefix("./").removesuffix(".tex"))
    is_named = any(map(str.isalpha, "".join([first, *others])))
    return [
        path
        for path in files
        if path.startswith(posixpath.join(root, first))
        and path.endswith(f"{others[-1]}.tex")
        and (is_named or any(posixpath.basename(path).removesuffix(".tex") in code for code in codes))
        and (not (stated := _CLASS.search(_code(files[path]))) or stated[1] == "subfiles")
    ]


def find_file(files: Mapping[str, bytes], name: str, folders: Iterable[str]) -> str | None:
    """The key of the file that `\\input{name}` means. Letter case matters only where it tells two files apart."""
    name = name.strip().strip('"')
    wanted = [
        posixpath.normpath(posixpath.join(folder, name + suffix)) for folder in folders for suffix in (".tex", "")
    ]
    if exact := next((path for path in wanted if path in files), None):
        return exact
    folded = {path.lower(): path for path in files}
    return next((folded[path.lower()] for path in wanted if path.lower() in folded), None)


def _code(data: bytes) -> str:
    """Enough of a file to find commands in, which are ASCII; without NULs, UTF-16 reads the same."""
    return _COMMENT.sub("", data.replace(b"\0", b"").replace(b"\r", b"\n").decode(errors="replace"))


def _may_be_tex(path: str) -> bool:
    return suffix_of(path) in LATEX_SUFFIXES or "." not in posixpath.basename(path)


def _may_be_main(text: str) -> bool:
    return bool(_CLASS.search(text) or _BEGIN_DOCUMENT.search(text))


def _included_names(text: str) -> Iterable[str]:
    for listed in _DATABASES.findall(text):
        stems = (name.strip().removesuffix(".bib") for name in "".join(listed).split(","))
        yield from (stem + suffix for stem in stems for suffix in (".bib", ".bbl"))
    yield from (f"{style}.bst" for style in re.findall(r"\\bibliographystyle\s*\{([^{}]+)\}", text))
    for match in _INCLUSION.finditer(text):
        if match["styles"]:
            suffix = ".cls" if "class" in match["loader"].lower() else ".sty"
            yield from (style.strip() + suffix for style in match["styles"].split(","))
        else:
            yield (
                match["braced"]
                or match["caught"]
                or match["bare"]
                or posixpath.join(match["folder"], match["imported"])
            )


def _title(text: str) -> str:
    title = _TITLE.search(text)
    return title[1].partition("}")[0] if title else ""


def _doubts(path: str, text: str) -> int:
    """How strongly a document's name and content say that it is not the paper; a name alone says least."""
    document_class = _CLASS.search(text)
    return (
        bool(_HINT_IN_NAME.search(posixpath.basename(path)))
        + 4 * bool(document_class and document_class[1] in _NOT_PAPER_CLASSES)
        + 2 * bool(_SIDE_TITLE.search(_title(text)))
        + 2 * bool(_FILLER.search(text))
        + 2 * (len(re.findall(r"\\verb\*?.\\", text)) >= _ENOUGH_MANUAL_MARKS)
    )


def _arxiv_readme(files: Mapping[str, bytes]) -> tuple[set[str], set[str]]:
    """The files that arXiv's 00README marks as top level, and those that it says to ignore."""
    usages: list[tuple[str, str]] = []
    for path, data in files.items():
        folder, name = posixpath.split(path)
        listed: list[tuple[str, str]] = []
        if name.lower() == "00readme.json":
            with suppress(ValueError, LookupError, TypeError, RecursionError):
                listed = [(str(entry["filename"]), entry["usage"]) for entry in json.loads(data)["sources"]]
        elif name.lower().startswith("00readme"):
            listed = re.findall(r"^(\S+)[ \t]+(toplevel|ignore)", _code(data), re.MULTILINE)
        usages += [(posixpath.join(folder, file), usage) for file, usage in listed]
    return (
        {path for path, usage in usages if usage == "toplevel"},
        {path for path, usage in usages if usage == "ignore"},
    )
