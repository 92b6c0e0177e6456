"""The commands that load files, and the start and end of the document. Only the source's own files can be reached."""

import posixpath
import re
from functools import cache
from importlib.resources import files

from mathkb.errors import InputError
from mathkb.ingest.formats import CONVERT_PDF
from mathkb.ingest.latex.definitions import take_internal_macros
from mathkb.ingest.latex.events import Skipped
from mathkb.ingest.latex.expander import HandlerTable, check_nesting
from mathkb.ingest.latex.macros import Macro
from mathkb.ingest.latex.project import find_file
from mathkb.ingest.latex.reader import Handler, LatexReader
from mathkb.ingest.latex.restating import leftovers
from mathkb.ingest.latex.tokens import BOUNDARIES, END, FILE_END, Tokens, groups, list_items, tokenize
from mathkb.ingest.limits import MB

COMMANDS: HandlerTable[Handler] = HandlerTable()

MAX_FILE_NESTING = 15  # TeX's own limit
MAX_TEX_BYTES = 8 * MB
MAX_TOKENS = 1_000_000

_CHARACTERS_SEARCHED_PER_UNIT = 1000
_BARE_NAME = re.compile(r" *[^ ]+")
_SYSTEM_FILE = re.compile(r"(?:epsf|xy|xypic|amssym|psfig|pdfcolor|glyphtounicode|Qcircuit)(?:\.\w+)?|.*\.(?:bbl|def)")
_OTHER_DIALECT = re.compile(r"(?:harvmac|lanlmac|amstex)(?:\.tex)?")  # these set equations with commands of their own
_PICTURE = re.compile(r".*\.(?:pgf|tikz|pdf_tex|pdf_t|pstex_t|eps_tex)")


@cache
def built_in_style(name: str) -> Tokens:
    return tokenize(_style_texts().get(name, ""))


@cache
def _style_texts() -> dict[str, str]:
    """Our own short versions of classes and packages. A line `%% name name…` begins each."""
    texts: dict[str, str] = {}
    for file in ("latex.tex", "classes.tex", "packages.tex"):
        _, *parts = re.split(r"^%% (.*)", (files(__package__) / "styles" / file).read_text("utf-8"), flags=re.MULTILINE)
        for names, text in zip(parts[::2], parts[1::2], strict=True):
            texts.update({name: texts.get(name, "") + text for name in names.split()})
    return texts


def open_file(reader: LatexReader, path: str) -> None:
    if path in reader.open_files:
        raise InputError(f"{path} takes itself in through \\input; remove that line")
    check_nesting(len(reader.open_files), MAX_FILE_NESTING)
    size = len(reader.files.data[path])
    is_new = path not in reader.seen_files
    reader.seen_files.add(path)
    reader.bytes_read += size * is_new
    if reader.bytes_read > MAX_TEX_BYTES:
        raise InputError(f"its TeX is larger than the limit of {MAX_TEX_BYTES // MB} MB; give one paper at a time")
    tokens = [*reader.files.tokens(path), FILE_END]
    reader.tokens_read += len(tokens) * is_new
    if reader.tokens_read > MAX_TOKENS:
        raise InputError(f"its TeX is longer than the limit of {MAX_TOKENS:,} tokens; give one paper at a time")
    reader.open_files[path] = reader.tex.open_groups
    if is_new:
        reader.tex.add_source(tokens)
    else:
        reader.tex.push(tokens)


@COMMANDS.on(FILE_END)
def close_file(reader: LatexReader, token: str) -> None:
    path, groups = reader.open_files.popitem()
    if reader.tex.open_groups > groups and reader.open_files and not (reader.in_preamble or reader.finished):
        reader.warn(f"{path} ends inside a group or an environment, so it may be cut short")


def find(reader: LatexReader, name: str) -> str | None:
    reader.tex.spend(len(reader.files.data) // 4)
    root = posixpath.dirname(reader.source.main)
    searched = groups(reader.tex.string([r"\input@path"]))
    folders = [root, *map(posixpath.dirname, reversed(reader.open_files))]
    return find_file(reader.files.data, name, folders + [posixpath.join(root, folder) for folder in searched])


@COMMANDS.on(r"\input \@input \include \subfile \subfileinclude \import \subimport \inputfrom \includefrom")
def input_file(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    tex.accept("*")
    name = tex.string() if tex.peek() == "{" else tex.match(_BARE_NAME).strip()
    if token.endswith(("import", "from")):
        name = posixpath.join(name, tex.string())
    if _OTHER_DIALECT.fullmatch(name) and not (reader.open_documents or reader.lies_ahead(r"\begin{document}")):
        raise InputError(f"it is written for {name}, not LaTeX; {CONVERT_PDF}")
    if _PICTURE.fullmatch(name):
        return
    if (written := name.removesuffix(".tex")) in reader.deferred:  # a file that a package writes
        tex.put_back(reader.deferred.pop(written))
    elif path := find(reader, name):
        open_file(reader, path)
    elif not _SYSTEM_FILE.fullmatch(name):
        reader.warn(f"{token}{{{name}}} was skipped: no such file is in the paper's folder")
        reader.missing_files += [] if reader.in_preamble else [name]


@COMMANDS.on(r"\ExecuteMetaData")
def _input_tagged(reader: LatexReader, token: str) -> None:
    """Read the lines of a file that stand between `%<*tag>` and `%</tag>`."""
    tex = reader.tex
    tex.accept("*")
    name, tag = tex.string(tex.optional() or [r"\jobname"]), tex.string()
    text = reader.files.text(path) if (path := find(reader, name)) else ""
    tex.spend(len(text) // _CHARACTERS_SEARCHED_PER_UNIT)
    _, found, rest = text.partition(f"%<*{tag}>")
    tex.push(tokenize(rest.partition(f"%</{tag}>")[0]))
    if not found:
        reader.warn(f"the part {tag} of {name} was skipped: the paper's folder has no such file, or that no such part")


@COMMANDS.on(r"\IfFileExists \InputIfFileExists")
def _if_file_exists(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    path, yes, no = find(reader, tex.string()), tex.argument(), tex.argument()
    if path and token == r"\InputIfFileExists":
        open_file(reader, path)
    tex.push(yes if path else no)


@COMMANDS.on(r"\endinput")
def _end_input(reader: LatexReader, token: str) -> None:
    while reader.tex.stack[-1] not in BOUNDARIES:
        reader.tex.stack.pop()


@COMMANDS.on(r"\usepackage \RequirePackage \LoadClass")
def _use_packages(reader: LatexReader, token: str) -> None:
    tex = reader.tex
    options, names = tex.string(tex.optional() or []), tex.string()
    tex.optional()
    for name in filter(None, map(str.strip, names.split(","))):
        _load(reader, name, ".sty" if "ackage" in token else ".cls", options)


@COMMANDS.on(r"\documentclass \documentstyle")
def _document_class(reader: LatexReader, token: str) -> None:
    if reader.open_documents:  # a subfile, or a standalone figure
        reader.tex.until(r"\begin{document}")
        reader.open_documents += 1
    else:
        reader.commands = reader.tables.preamble
        _use_packages(reader, token)


def _load(reader: LatexReader, path: str, suffix: str, options: str) -> None:
    tex = reader.tex
    name = posixpath.basename(path)
    # Classes come in versions: revtex4-2, aastex631, siamart220329.
    known = name if name in _style_texts() else name.rstrip("0123456789-") if suffix == ".cls" else ""
    parts = [f"{known}:{option}" for option in list_items(options)]
    is_new = name not in tex.packages
    tex.packages.add(name)
    if known in _style_texts():
        outer = tex.in_style, tex.in_built_in_style
        tex.in_style, tex.in_built_in_style = False, True
        outer_options = tex.meanings.get(r"\@options", Macro([]))
        tex.meanings[r"\@options"] = Macro(tokenize(options))
        _run(reader, [token for part in [known] * is_new + parts for token in built_in_style(part)])
        tex.in_style, tex.in_built_in_style = outer
        tex.meanings[r"\@options"] = outer_options
    elif is_new and (local := find(reader, path + suffix)):
        _harvest(reader, local)


def _run(reader: LatexReader, tokens: Tokens) -> None:
    outer, reader.commands = reader.commands, reader.tables.preamble
    reader.tex.descend()
    reader.tex.push([*tokens, END])
    reader.run()
    reader.tex.ascend()
    reader.commands = outer


def _harvest(reader: LatexReader, path: str) -> None:
    """Take the plain definitions of a project's own style. It may use more of TeX than is known here."""
    with reader.contained(reader.tables.preamble):
        reader.tex.in_style = True
        reader.tex.stack.append(END)
        open_file(reader, path)
        try:
            reader.run()
            is_whole = True
        except InputError:
            is_whole = False
    if path.endswith(".sty"):  # those of a class only lay out the page
        take_internal_macros(reader.tex)
    reader.tex.internal_macros.clear()
    if not is_whole:
        reader.warn(f"only the start of {path} could be understood, so some of its macros may be left unexpanded")


@COMMANDS.on(r"\AtBeginDocument \AtEndPreamble \AfterPreamble")
def _at_begin_document(reader: LatexReader, token: str) -> None:
    if reader.in_preamble and not reader.tex.in_style:
        reader.at_begin_document += reader.tex.argument()
    else:
        reader.tex.push(reader.tex.argument())


@COMMANDS.on(r"\begin{document}")
def _begin_document(reader: LatexReader, token: str) -> None:
    if reader.open_documents or reader.tex.in_style:
        return
    _run(reader, reader.at_begin_document)
    reader.tex.has_begun = True
    _run(reader, reader.tex.waiting_hooks)
    reader.events = [event for event in reader.events if isinstance(event, Skipped)]
    reader.commands = reader.tables.body
    reader.open_documents = 1
    reader.tex.push(reader.front.abstract)


@COMMANDS.on(r"\end{document} \enddocument \bye")
def _end_document(reader: LatexReader, token: str) -> None:
    if reader.open_documents > 1:
        reader.open_documents -= 1
        _end_input(reader, token)
    elif not reader.tex.in_style and reader.deferred:
        reader.tex.put_back([*leftovers(reader), token])
    elif not reader.tex.in_style:
        reader.finished = True
        reader.tex.stack[:] = [token for token in reader.tex.stack if token in BOUNDARIES]
