"""The bibliography that a paper keeps in other files: its `.bbl`, or else its `.bib` databases."""

import posixpath
from functools import partial

from mathkb.ingest.latex import files
from mathkb.ingest.latex.bibliography import biblatex, database, labels
from mathkb.ingest.latex.bibliography.items import read_list
from mathkb.ingest.latex.bibliography.records import BibRecord, as_item
from mathkb.ingest.latex.expander import Table
from mathkb.ingest.latex.reader import Handler, Reader
from mathkb.ingest.latex.tokens import tokenize

SETTINGS: Table[Handler] = Table()

_KEYS_NAMED = 12
_SQUARE_STYLES = ("plainnat", "abbrvnat", "unsrtnat", "named")


@SETTINGS.on(r"\bibliography \addbibresource \addglobalbib \bibselect \defaultbibliography")
def _name_databases(reader: Reader, token: str) -> None:
    reader.tex.optional()
    reader.databases += filter(None, map(str.strip, reader.tex.string().split(",")))


@SETTINGS.on(r"\bibliographystyle")
def _name_style(reader: Reader, token: str) -> None:
    style = reader.citing["style"] = reader.tex.string()
    if style in _SQUARE_STYLES and "natbib" in reader.tex.packages:
        reader.citing.setdefault("open", "[")
        reader.citing.setdefault("citesep", "," if style != "named" else ";")


def load(reader: Reader) -> None:
    """Read the files, once the whole paper has been read and its citations are known."""
    typed = len(reader.bibliography)
    if reader.databases and (not typed or _lacking(reader)):
        names = [posixpath.splitext(posixpath.basename(reader.source.main))[0], *reader.databases]
        printed = next(filter(None, (files.find(reader, f"{name.removesuffix('.bib')}.bbl") for name in names)), None)
        found = [files.find(reader, f"{name.removesuffix('.bib')}.bib") for name in reader.databases]
        texts = [reader.text(path) for path in dict.fromkeys(found) if path]
        if not printed and not texts:  # the main file was renamed
            printed = next(
                (path for path in reader.files if path.endswith(".bbl") and path not in reader.seen_files), None
            )
        if printed and printed not in reader.seen_files:
            _read_printed(reader, reader.text(printed))
        # A .bbl that lacks what the databases have is older than the paper.
        if texts and (not printed or {*map(str.lower, _lacking(reader))} & {*map(str.lower, database.all_keys(texts))}):
            del reader.bibliography[typed:]
            _read_databases(reader, texts)
        if not printed and not texts and not typed and reader.cited:
            _warn(
                reader, f"the bibliography was left out: the paper's folder has no {names[0]}.bbl, nor its .bib files"
            )
    if reader.bibliography and (lacking := _lacking(reader)):
        others = f" and {len(lacking) - _KEYS_NAMED} more" if len(lacking) > _KEYS_NAMED else ""
        _warn(reader, f"the bibliography has no entry for {', '.join(lacking[:_KEYS_NAMED])}{others}")


def _warn(reader: Reader, message: str) -> None:
    reader.warn(message, is_located=False)


def _lacking(reader: Reader) -> list[str]:
    listed = {item.key for item in reader.bibliography}
    return [key for key in reader.cited if key not in listed]


def _read_printed(reader: Reader, text: str) -> None:
    if len(text) > files.MAX_TEX_BYTES:
        _warn(reader, "the bibliography was left out: its .bbl file is larger than the limit on a paper's TeX")
    elif biblatex.is_biblatex(text):
        records = {record.key: record for record in biblatex.read_records(text)}
        _read_records(reader, list(records.values()))
    else:
        _read_tex(reader, text)


def _read_databases(reader: Reader, texts: list[str]) -> None:
    keys = _lacking(reader) + (database.all_keys(texts) if "all" in reader.citing else [])
    records = database.read_records(texts, keys, partial(_warn, reader))
    is_biblatex = "biblatex" in reader.tex.packages
    title_first = is_biblatex and reader.citing.get("sorting", "nty") == "nty"
    labels.sort(records, labels.scheme_of(reader.citing, reader.tex.packages), title_first)
    _read_records(reader, records)


def _read_records(reader: Reader, records: list[BibRecord]) -> None:
    packages = reader.tex.packages
    scheme = labels.scheme_of(reader.citing, packages)
    has_names = not packages.isdisjoint(("natbib", "biblatex"))
    if scheme in ("cited", "sorted") and not reader.citing.get("style", "").endswith("nat"):
        reader.citing["mode"] = "numbers"
    labels.assign_labels(records, scheme, has_names)
    _read_tex(reader, "\n".join(map(as_item, records)))


def _read_tex(reader: Reader, text: str) -> None:
    tokens = tokenize(text)[: files.MAX_TOKENS]
    reader.tex.count_as_source(len(tokens))
    read_list(reader, tokens)
