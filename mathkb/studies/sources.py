"""The tables that a user can bring in place of the paper's own sources."""

import csv
import io
import math
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path

from mathkb.errors import InputError
from mathkb.formula import canonical_symbol
from mathkb.ingest.archives import decompressed, explained
from mathkb.ingest.building.builder import clean
from mathkb.ingest.categories import canonical_category, msc_codes
from mathkb.ingest.limits import MAX_PAPER_BYTES, read_at_most
from mathkb.ingest.metadata.tables import REMARK
from mathkb.support.text import decode

_SEPARATORS = ",\t;|"
_TITLE_ROWS = 20
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,. '’\u00a0\u202f]\d{3})+")


def read_matrix(path: Path) -> Counter[tuple[str, str]]:
    """(MSC code, arXiv category) → papers. There is a row for each code and a column for each category."""
    rows = _rows(path, "arXiv categories", lambda cells: sum(bool(canonical_category(cell)) for cell in cells) > 1)
    line, header = next(rows)
    categories = list(map(canonical_category, header))
    body = [(number, cells + [""] * (len(header) - len(cells))) for number, cells in rows]
    others = [column for column, category in enumerate(categories) if not category]
    codes = next((column for column in others if body[0][1][column][:2].isdigit()), 0)
    for column in others:
        if column != codes and any(cells[column].isdigit() for _, cells in body):
            raise InputError(f"{path}: line {line}: {header[column]!r} is no arXiv category; rename or remove it")
    counts: Counter[tuple[str, str]] = Counter()
    for line, cells in body:
        code = cells[codes]
        if not code[:2].isdigit():
            raise InputError(f"{path}: line {line}: {code!r} is no MSC code; begin each row with one such as 35Q55")
        code = next(iter(msc_codes(code)), code)
        for category, cell in zip(categories, cells, strict=False):
            if category and cell not in ("", "0"):
                counts[code, category] += _count(cell, path, line)
    if not +counts:
        raise InputError(f"{path}: it holds no count above zero; give the MSC × arXiv matrix")
    return +counts


def read_names(path: Path) -> dict[str, Counter[str]]:
    """Each symbol's names, from the columns `symbol`, `name` and, if there is one, `count`."""
    names: dict[str, Counter[str]] = defaultdict(Counter)
    for line, row in _records(path, "symbol", "name"):
        symbol = canonical_symbol(row["symbol"].strip("$"))
        names[symbol][row["name"].lower()] += _count(row.get("count") or "1", path, line)
    return names


def read_concepts(path: Path) -> list[tuple[str, str]]:
    """From the columns `category` and `concept`."""
    rows = (row for _, row in _records(path, "category", "concept"))
    return list(dict.fromkeys((canonical_category(row["category"]) or row["category"], row["concept"]) for row in rows))


def _records(path: Path, *columns: str) -> Iterator[tuple[int, dict[str, str]]]:
    rows = _rows(path, " and ".join(columns), lambda cells: {*columns} <= {cell.lower() for cell in cells})
    header = [name.lower() for name in next(rows)[1]]
    for line, cells in rows:
        record = dict(zip(header, cells, strict=False))
        if missing := [column for column in columns if not record.get(column)]:
            raise InputError(f"{path}: line {line} has no {missing[0]}; fill it in or remove the line")
        yield line, record


def _rows(path: Path, wanted: str, is_header: Callable[[list[str]], bool]) -> Iterator[tuple[int, list[str]]]:
    """The header, then each row that is not blank, with its line."""
    try:
        with explained(), path.expanduser().open("rb") as file:
            lines = io.StringIO(decode(read_at_most(decompressed(file), MAX_PAPER_BYTES)), newline=None).readlines()
        starts = ((number, mark) for number in range(min(len(lines), _TITLE_ROWS)) for mark in _SEPARATORS)
        found = next((at for at in starts if is_header([c.strip('" \t\n') for c in lines[at[0]].split(at[1])])), None)
        if found is None:
            raise InputError(f"it has no header row with {wanted}; add one")
        reader = csv.reader(lines[found[0] :], delimiter=found[1], skipinitialspace=True, strict=True)
        rows = [(found[0] + reader.line_num, list(map(clean, cells))) for cells in reader]
        header = rows[0][1]
        body = [(line, cells) for line, cells in rows if any(cells) and cells != header and not REMARK.match(cells[0])]
        if long := [line for line, cells in body if any(cells[len(header) :])]:
            raise InputError(f"line {long[0]} has more cells than the header; quote a cell that holds {found[1]!r}")
        if not body:
            raise InputError("it has no row below its header; add the data")
    except csv.Error as error:
        raise InputError(f"{path}: this is not valid CSV ({error}); check its quotes") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return iter([rows[0], *body])


def _count(cell: str, path: Path, line: int) -> int:
    try:
        number = float(re.sub(r"\D", "", cell) if _THOUSANDS.fullmatch(cell) else cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not (number >= 0 and number.is_integer()):
        raise InputError(f"{path}: line {line}: {cell[:20]!r} is no count; write a whole number such as 12")
    return int(number)
