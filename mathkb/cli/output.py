"""Results go to standard output, everything else to standard error. Text from papers is never read as markup."""

import io
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

# A paper or a query must not be able to send escape sequences to the terminal, nor to turn its lines around.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_PADDED_UP_TO = 60
_NARROWEST_COLUMN = 30
_MOST_LINES_BESIDE = 3  # a longer text goes below a wide lead


class _TexWrapper(textwrap.TextWrapper):
    """Breaks at a space or before a command, so that wrapped TeX means the same."""

    wordsep_simple_re = re.compile(r"(\s+)|(?<![\\$^_{(\[])(?=\\[A-Za-z])")


class SafeOutput(io.TextIOWrapper):
    """Standard output for a file format, less the control characters."""

    def __init__(self) -> None:
        super().__init__(io.BytesIO())

    def write(self, text: str, /) -> int:
        return sys.stdout.write(_CONTROL.sub(lambda found: "\r" * text.startswith("\r\n", found.start()), text))


def say(line: str = "") -> None:
    print(_CONTROL.sub("", line))


def say_hanging(lead: str, text: str, margin: str | None = None) -> None:
    """One line in a pipe. A terminal gets the text wrapped in its own column, with `margin` to the left of it."""
    width = shutil.get_terminal_size().columns
    if not sys.stdout.isatty() or len(lead + text) <= width:
        say((lead + text).rstrip())
        return
    margin = (margin or "").ljust(len(lead))
    below = margin.rstrip()[: width // 2] + "    "
    column = width - len(lead)
    if column < _NARROWEST_COLUMN or (len(lead) - len(below) > width // 5 and len(text) > _MOST_LINES_BESIDE * column):
        if lead.strip():
            say(lead.rstrip())
        lead = margin = below
    wrapper = _TexWrapper(width, lead, margin, break_long_words=False, break_on_hyphens=False)
    for line in wrapper.wrap(text):
        say(line)


def note(message: str) -> None:
    print(_CONTROL.sub("", " ".join(message.splitlines())), file=sys.stderr)


def warn(message: str) -> None:
    note(f"warning: {message}")


def fail(message: str) -> None:
    note(f"error: {message}")


def print_json(value: Any) -> None:
    import msgspec

    print(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", msgspec.json.encode(value).decode()))


def print_rows(rows: Iterable[Any], as_json: bool = False, columns: Sequence[str] | None = None) -> None:
    """Print mappings or records as one JSON array, or as a table of `columns` (by default, all)."""
    import msgspec

    records: list[Mapping[str, Any]] = msgspec.to_builtins(list(rows))
    if as_json:
        print_json(records)
    elif records:
        names = list(columns or records[0])
        print_table([names, *([record.get(name) for name in names] for record in records)])


def print_table(rows: Iterable[Sequence[Any]], indent: str = "") -> None:
    """Align columns. No cell is cut, so that TeX can be copied, and in a pipe each row is one line."""
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [min(max(map(len, column)), _PADDED_UP_TO) for column in zip(*cells, strict=True)]
    for *first, last in cells:
        say_hanging(indent + "".join(f"{cell:<{width}}  " for cell, width in zip(first, widths, strict=False)), last)


def note_if_more(rows: Sequence[Any], limit: int | None) -> None:
    if len(rows) == limit:
        note(f"These are the first {limit}. See more with --offset {limit}, or all with --limit 0.")


def _cell(value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        return f"{value:.3f}" if value == 0 or 0.001 <= abs(value) < 1e12 else f"{value:.3g}"
    if isinstance(value, list | tuple):
        return ", ".join(map(_inner_cell, value))
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key}: {_inner_cell(item)}" for key, item in value.items()) + "}"
    return " ".join(str(value).split())


def _inner_cell(value: Any) -> str:
    """Within a list or a map, a list needs its brackets and a null a name."""
    if value is None:
        return "null"
    return f"[{_cell(value)}]" if isinstance(value, list | tuple) else _cell(value)
