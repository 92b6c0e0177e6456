"""The numbers and labels that a Markdown file gives its statements and equations, and what its links print."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count, cycle
from string import ascii_uppercase

from mathkb.ingest.markdown.containers import KIND_BY_PREFIX
from mathkb.ingest.markdown.pieces import (
    Anchor,
    CitedKey,
    MarkdownLink,
    Marker,
    Maths,
    Piece,
    Pieces,
    ProofStart,
    StatementStart,
)
from mathkb.ingest.markdown.places import FLOAT_BY_PREFIX, Place

_RENDERED_PREFIX = re.compile(r"^(?:mjx-eqn[-:]|equation-)")  # of the ids that MathJax and Sphinx make
_LABEL = re.compile(r"\\label\s*\{([^{}]+)\}")
_OTHER_PREFIXES = FLOAT_BY_PREFIX | {"sec": "Section", "eq": ""}
_PREFIX = re.compile(rf"(?i)({'|'.join([*_OTHER_PREFIXES, *KIND_BY_PREFIX])})[:-]")


def attach_statement_labels(text: str, pieces: Pieces) -> None:
    """Give a statement the `\\label` in it, the MyST target above it, and the Obsidian block id below it."""
    opened: list[Piece] = []
    waiting: Anchor | None = None
    closed: Piece | None = None
    for part in pieces.split(text):
        if isinstance(part, str) and not part.strip("> \t\n"):
            continue
        if isinstance(part, StatementStart | ProofStart):
            opened.append(part)
        owner, anchor = (part, waiting) if opened and part is opened[-1] else (None, None)
        if isinstance(part, Anchor) and part.side != "after":
            owner, anchor = closed if closed and part.side == "before" else opened[-1] if opened else None, part
        if isinstance(owner, StatementStart) and anchor and anchor.name:
            owner.labels.append(anchor.name)
        waiting = part if isinstance(part, Anchor) and part.side in ("after", "either") else None
        closed = opened.pop() if opened and isinstance(part, Marker) and part.kind == "end_statement" else None


def _is_numbered_by_tex(maths: Maths) -> bool:
    is_labelled = maths.tex.lstrip().startswith("\\begin{") and "\\label" in maths.tex
    return maths.form == "display" and (is_labelled or "\\begin{equation}" in maths.tex)


def _spellings(name: str) -> tuple[str, ...]:
    return name, name[:1].lower() + name[1:], name.lower(), _RENDERED_PREFIX.sub("", name)


class Labels:
    """Numbers the statements in the order of the pieces, and knows what each label names."""

    def __init__(self, pieces: Pieces, places: dict[str, Place]) -> None:
        self.repeated: list[str] = []  # the labels that several equations have
        self._places = places
        self.equations: set[str] = set()
        self.statements: dict[str, StatementStart] = {}
        self.chapters: dict[int, str] = {}  # of each display, by its id(): "2." or "A."
        # Where MathJax or LaTeX numbers one environment between dollars, it numbers them all.
        self.numbers_environments = any(isinstance(piece, Maths) and _is_numbered_by_tex(piece) for piece in pieces)
        counts: Counter[tuple[str, str]] = Counter()
        chapter = ""
        names_of_chapters: Iterator[object] = count(1)
        for piece in pieces:
            if isinstance(piece, Maths) and piece.is_display:
                names = dict.fromkeys([*piece.labels, *piece.anchors, *map(str.strip, _LABEL.findall(piece.tex))])
                self.repeated += (name for name in names if name in self.equations and name != "@")
                self.equations.update(names)
                self.chapters[id(piece)] = chapter
            elif isinstance(piece, Marker):
                if piece.kind == "appendices":
                    names_of_chapters = cycle(ascii_uppercase)
                elif piece.kind == "chapter":
                    chapter = f"{next(names_of_chapters)}."
                self.equations.update([piece.text] if piece.kind == "begin_group" else [])
            elif isinstance(piece, StatementStart):
                if piece.counter:
                    within = chapter if piece.by_chapter else ""
                    counts[piece.counter, within] += 1
                    piece.number = f"{within}{counts[piece.counter, within]}"
                self.statements.update(dict.fromkeys(piece.labels, piece))

    def find(self, name: str) -> str | None:
        """The label that a link means. Quarto's `@Eq-a` is `eq-a`, and MyST ignores case."""
        return next((label for label in _spellings(name) if label in self.equations or label in self.statements), None)

    def printed(self, link: MarkdownLink) -> str:
        """The text of a link to anything but an equation. An unknown target prints its label."""
        statement = self.statements.get(self.find(link.target) or "")
        prefix = _PREFIX.match(link.target)
        if statement is None and (place := self._place(link.target)):
            usual = f"{place.word} %s" if place.number and (prefix or not place.title) else place.title
            return (link.text or usual).replace("%s", place.number or place.title).replace("{name}", place.title)
        if statement is None:
            word = _OTHER_PREFIXES.get(prefix[1].lower(), KIND_BY_PREFIX.get(prefix[1].lower())) if prefix else ""
            return (
                (link.text or f"{word} %s").replace("%s", f"“{link.target[prefix.end() if prefix else 0 :]}”").strip()
            )
        number = statement.number or statement.name or ""
        return (
            (link.text or f"{statement.kind} %s").replace("%s", number).replace("{name}", statement.name or "").strip()
        )

    def _place(self, name: str) -> Place | None:
        return next(filter(None, map(self._places.get, _spellings(name))), None)

    def link_of(self, cited: CitedKey, form: str) -> MarkdownLink | None:
        """The link that a key is, unless it names a cited work."""
        prefix = _PREFIX.match(cited.key)
        place = self._place(cited.key)
        if not self.find(cited.key) and not prefix and not (place and not place.title):
            return None
        return MarkdownLink(
            cited.key, "%s" if form == "number_only" else "", bool(prefix and prefix[1].lower() == "eq")
        )
