"""The bibliography that a paper keeps in other files: its `.bbl`, or else its `.bib` databases."""

import re
from functools import partial
from pathlib import PurePosixPath

from mathkb.ingest.latex import files
from mathkb.ingest.latex.bibliography import biblatex, database, labels
from mathkb.ingest.latex.bibliography.items import read_list
from mathkb.ingest.latex.bibliography.records import BibRecord, as_item
from mathkb.ingest.latex.bibliography.typed import take_typed_list
from mathkb.ingest.latex.expander import HandlerTable
from mathkb.ingest.latex.reader import Handler, LatexReader
from mathkb.ingest.latex.tokens import tokenize

SETTINGS: HandlerTable[Handler] = HandlerTable()

_KEYS_NAMED = 12
# natbib's styles that keep the order of citation sort too, by a running number.
_SORTS = re.compile(rb"(?s)(?!.*seq\.num).*\nITERATE *\{ *presort *\}\s*SORT")
_SQUARE_STYLES = ("plainnat", "abbrvnat", "unsrtnat", "named")


@SETTINGS.on(r"\bibliography \addbibresource \addglobalbib \bibselect \defaultbibliography \@ownlist")
def _name_databases(reader: LatexReader, token: str) -> None:
    """`\\@ownlist{stem}{databases}` prints a list from a `.bbl` of its own, as chapterbib does for each file."""
    if token == r"\@ownlist":
        reader.bibliography.lists.append(reader.tex.string())
    elif token == r"\bibliography":
        reader.bibliography.lists.append(next(reversed(reader.open_files), "").removesuffix(".tex").rpartition("/")[2])
    reader.tex.optional()
    reader.bibliography.databases += filter(None, map(str.strip, reader.tex.string().split(",")))


@SETTINGS.on(r"\bibliographystyle")
def _name_style(reader: LatexReader, token: str) -> None:
    style = reader.bibliography.options["style"] = reader.tex.string()
    if (path := files.find(reader, f"{style}.bst")) and _SORTS.match(reader.files.data[path]):
        reader.bibliography.options["sorts"] = ""
    if style in _SQUARE_STYLES and "natbib" in reader.tex.packages:
        reader.bibliography.options.setdefault("open", "[")
        reader.bibliography.options.setdefault("citesep", "," if style != "named" else ";")


def load(reader: LatexReader) -> None:
    """Read the files, once the whole paper has been read and its citations are known."""
    state = reader.bibliography
    has_files = (
        bool(state.databases or state.lists) and (not state.items or bool(_lacking(reader))) and _read_files(reader)
    )
    lacking = _lacking(reader)
    if not state.items and not state.cited:
        state.items = take_typed_list(reader.events)
    elif lacking and (state.items or has_files):
        others = f" and {len(lacking) - _KEYS_NAMED} more" if len(lacking) > _KEYS_NAMED else ""
        _warn(reader, f"the bibliography has no entry for {', '.join(lacking[:_KEYS_NAMED])}{others}")
    elif lacking and state.databases:
        _warn(reader, f"the bibliography was left out: the paper's folder has no {_job(reader)}.bbl and no .bib file")


def _job(reader: LatexReader) -> str:
    return PurePosixPath(reader.source.main).stem


def _read_files(reader: LatexReader) -> bool:
    """Add their entries to those typed into the paper, and say whether there is such a file."""
    items, project = reader.bibliography.items, reader.files
    stems = [name.removesuffix(".bib") for name in reader.bibliography.databases]
    databases = dict.fromkeys(files.find(reader, f"{stem}.bib") for stem in stems)
    texts = [project.text(path) for path in databases if path]
    printed = _printed_lists(reader, stems, has_databases=bool(texts))
    typed = len(items)
    for path, place in printed.items():
        start = len(items)
        _read_printed(reader, project.text(path))
        for item in items[start:]:
            item.list_index = place
            item.number += start if reader.tex.is_defined(r"\@countedlists") else 0
    # A .bbl that lacks what the databases have is older than the paper.
    lacking = {key.lower() for key in _lacking(reader)}
    if texts and (not printed or (lacking and not lacking.isdisjoint(map(str.lower, database.all_keys(texts))))):
        del items[typed:]
        _read_databases(reader, texts)
    return bool(printed or texts)


def _printed_lists(reader: LatexReader, stems: list[str], has_databases: bool) -> dict[str, int]:
    """The `.bbl` files that are still to be read, each with its place among the paper's lists."""
    unread = {
        PurePosixPath(path).stem: path
        for path in reader.files.data
        if path.endswith(".bbl") and path not in reader.seen_files
    }
    own = {unread[stem]: place for place, stem in enumerate(reader.bibliography.lists) if stem in unread}
    candidates = [files.find(reader, f"{stem}.bbl") for stem in (_job(reader), *stems)]
    if not has_databases and not own:  # the main file may have been renamed
        candidates += unread.values()
    main = next((path for path in candidates if path and path not in reader.seen_files), None)
    return {main: 0} | own if main and main not in own else own


def _warn(reader: LatexReader, message: str) -> None:
    reader.warn(message, is_located=False)


def _lacking(reader: LatexReader) -> list[str]:
    listed = {item.key for item in reader.bibliography.items}
    return [key for key in reader.bibliography.cited if key not in listed]


def _read_printed(reader: LatexReader, text: str) -> None:
    if len(text) > files.MAX_TEX_BYTES:
        _warn(reader, "the bibliography was left out: its .bbl file is larger than the limit on a paper's TeX")
    elif biblatex.is_biblatex(text):
        records = {record.key: record for record in biblatex.read_records(text)}
        _read_records(reader, list(records.values()))
    else:
        _read_tex(reader, text)


def _read_databases(reader: LatexReader, texts: list[str]) -> None:
    keys = _lacking(reader) + (database.all_keys(texts) if "all" in reader.bibliography.options else [])
    records = database.read_records(texts, keys, partial(_warn, reader))
    is_biblatex = "biblatex" in reader.tex.packages
    title_first = is_biblatex and reader.bibliography.options.get("sorting", "nty") == "nty"
    labels.sort(records, labels.scheme_of(reader.bibliography.options, reader.tex.packages), title_first)
    _read_records(reader, records)


def _read_records(reader: LatexReader, records: list[BibRecord]) -> None:
    packages = reader.tex.packages
    scheme = labels.scheme_of(reader.bibliography.options, packages)
    has_names = not packages.isdisjoint(("natbib", "biblatex"))
    if scheme in ("cited", "sorted") and not reader.bibliography.options.get("style", "").endswith("nat"):
        reader.bibliography.options["mode"] = "numbers"
    labels.assign_labels(records, scheme, has_names)
    _read_tex(reader, "\n".join(map(as_item, records)))


def _read_tex(reader: LatexReader, text: str) -> None:
    tokens = tokenize(text)[: files.MAX_TOKENS]
    reader.tex.count_as_source(len(tokens))
    read_list(reader, tokens)
