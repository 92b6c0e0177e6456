"""Messages for someone who has a browser, and no command line."""

import re

_REWORDED = {
    "pass --force to replace it all the same": "remove the stored paper first",
    "give --format one of": "give one of",
    "give words, or a formula with --formula": "give words, or search by formula",
}
_COMMAND_LINE = re.compile(r"(?:^|\s)--[a-z]{2}|`mathkb [^`]*` lists")


def for_browser(message: str) -> str:
    """A message is its cause, then remedies after semicolons. Those that need a flag are left out."""
    for command_line, browser in _REWORDED.items():
        message = message.replace(command_line, browser)
    cause, *remedies = message.split("; ")
    kept = (", or ".join(way for way in remedy.split(", or ") if not _COMMAND_LINE.search(way)) for remedy in remedies)
    return "; ".join([cause, *filter(None, kept)])
