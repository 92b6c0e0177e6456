"""Metadata with one record a line or row. A record that cannot be read comes out as a message that names its line."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import msgspec

from mathkb.errors import InputError
from mathkb.ingest.limits import MAX_PAPER_BYTES, MB
from mathkb.ingest.metadata.fields import ID_FIELDS, field_named, metadata_of
from mathkb.model import Metadata

REMARK = re.compile(r"[ \t]*(?:#+\s|//|```)")  # a comment, or the fence around text copied from a page
_SEPARATORS = "\t;,|"
_MAX_TITLE_ROWS = 20
_MAX_BAD_RECORDS = 20


def json_records(lines: Iterable[str]) -> Iterator[Metadata | str]:
    """JSON Lines, or one JSON array of records."""
    numbered = ((number, line) for number, line in enumerate(lines, 1) if not (line.isspace() or REMARK.match(line)))
    first = next(numbered)
    opening = first[1].strip()
    if opening.startswith("[") or opening == "{":
        return _until_hopeless(_document_records(line for _, line in chain([first], numbered)))
    return _until_hopeless(_line_record(number, line) for number, line in chain([first], numbered))


def table_records(lines: Iterator[str]) -> Iterator[Metadata | str]:
    """CSV with any usual separator. The header is the first row that names an id column and another known one."""
    top = list(islice(lines, _MAX_TITLE_ROWS))
    for skipped, line in enumerate(top):
        separator = max(_SEPARATORS, key=lambda separator: len(_fields_in(line, separator)))
        fields = _fields_in(line, separator)
        if fields & ID_FIELDS and len(fields) > 1:
            return _until_hopeless(_row_records(chain(top[skipped:], lines), separator, skipped))
    raise InputError("it has no header row with `id` and one of `categories`, `msc` and `title`; add one")


def _fields_in(line: str, separator: str) -> set[str]:
    return {named[1] for cell in line[:10_000].split(separator) if (named := field_named(cell))}


def _row_records(lines: Iterable[str], separator: str, skipped: int) -> Iterator[Metadata | str | None]:
    # Tab-separated files are often written without quoting, so a title there may begin with a quotation mark.
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=separator != "\t")
    try:
        header = next(rows)
        for row in rows:
            place = f"line {skipped + rows.line_num}"
            if any("\t" in cell and "\n" in cell for cell in row) and separator == "\t":
                raise csv.Error("a quotation mark is not closed")
            if any(cell.strip() for cell in row[len(header) :]):
                yield f"{place} has more cells than the header; put quotes around a cell that holds {separator!r}"
            elif any(cell.strip() for cell in row) and row != header and not REMARK.match(row[0]):
                yield _record(place, zip(header, map(str.strip, row), strict=False))
    except csv.Error as error:
        raise InputError(f"line {skipped + rows.line_num} is not valid CSV ({error}); check its quotes") from error


def _line_record(number: int, line: str) -> Metadata | str | None:
    try:
        return _record(f"line {number}", msgspec.json.decode(line, type=dict[str, object]).items())
    except (msgspec.DecodeError, RecursionError) as error:
        return f"line {number} is not a JSON object ({error}); write one record a line"


def _document_records(lines: Iterable[str]) -> Iterator[Metadata | str | None]:
    text = bytearray()
    for line in lines:
        text += line.encode()
        if len(text) > MAX_PAPER_BYTES:
            raise InputError(f"a JSON array is limited to {MAX_PAPER_BYTES // MB} MB; write one record a line")
    if b'"Adjacency List"' in text:
        raise InputError("this is a label file; load it with `mathkb import-edges`")
    try:
        records = msgspec.json.decode(text, type=list[dict[str, object]] | dict[str, object])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"this is not a JSON list of records ({error}); write one record a line") from error
    for number, record in enumerate(records if isinstance(records, list) else [records], 1):
        yield _record(f"record {number}", record.items())


def _record(place: str, pairs: Iterable[tuple[str, object]]) -> Metadata | str | None:
    try:
        return metadata_of(pairs)
    except InputError as error:
        return f"{place}: {error}"
    except RecursionError:
        return f"{place} is nested too deeply; give plain values and lists"


def _until_hopeless(records: Iterable[Metadata | str | None]) -> Iterator[Metadata | str]:
    bad = 0
    for record in filter(None, records):
        bad += isinstance(record, str)
        if bad > _MAX_BAD_RECORDS:
            raise InputError(
                f"more than {_MAX_BAD_RECORDS} records are bad, so the rest was not read; mend those first"
            )
        yield record
