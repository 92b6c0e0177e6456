"""The title of a statement that its format marks as one: "Theorem 2.1 (Main estimate)"."""

import re

from msgspec import Struct

_NUMBER = r"(?:(?:[A-Z]{1,4}[.-]?)?\d[\w.-]*|[IVX]+(?:\.[\w.]+)?|[A-Z](?:\.[\w.]+)?)(?<![.-])(?:['′*∗]+|\$[^$]+\$)?"
_TITLE = re.compile(
    rf"(?:(?P<before>\d[\d.]*?)\.? )?(?P<kind>(?:[^\W\d_]{{2}}[^\s\d(:]* ?){{0,4}}?)"
    rf"(?:(?:(?P<number>{_NUMBER})|\((?P<bracketed>[A-Z]{{0,2}}\.?\d[\d.]*)\))(?!\w)|(?<!\w)(?=[(\[])|(?=[:.(]|$))"
    r"[ .:—–-]*(?P<name>.*?)[ .:]*",
    re.DOTALL,
)


class StatementTitle(Struct, frozen=True):
    kind: str  # the printed word, or empty
    number: str | None = None
    name: str | None = None


def split_title(printed: str) -> StatementTitle:
    """The word, number and name in a title. Any of them may be missing."""
    found = _TITLE.fullmatch(printed.strip(" .:"))
    if found is None:
        return StatementTitle("", None, unbracketed(printed))
    number = found["number"] or found["bracketed"] or found["before"]
    if found["bracketed"] and found["before"]:
        return StatementTitle(found["kind"].strip(), found["before"], found["bracketed"])
    return StatementTitle(found["kind"].strip(), number, unbracketed(found["name"]))


def unbracketed(name: str) -> str | None:
    """A statement's name without the brackets and stops around it."""
    name = name.strip(" .:")
    inner = re.fullmatch(r"\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)", name)
    return (inner[1].strip() if inner else name) or None
