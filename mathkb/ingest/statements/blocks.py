"""A statement or a proof while the paper is being read."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from mathkb.model import Citation, ParagraphKind, Section

PROOF = "proof"


@dataclass(eq=False, slots=True)
class Block:
    """A statement, or a proof if `kind` is PROOF. Paragraphs point at the innermost block that holds them."""

    kind: str
    heading: str
    parent: "Block | None" = None
    number: str | None = None
    name: str | None = None
    anchor: str | None = None
    page: int | None = None
    labels: list[str] = field(default_factory=list)
    part_labels: list[str] = field(default_factory=list)  # of its items and steps
    targets: tuple[str, ...] = ()  # the links in its heading
    citations: tuple[Citation, ...] = ()  # those in its heading
    section: int | None = None
    opening: int = 0  # how many paragraphs were written before it
    is_closed: bool = False
    start: int = 0  # its sentences, once the text is split
    stop: int = 0

    @property
    def is_proof(self) -> bool:
        return self.kind == PROOF

    @property
    def paragraph_kind(self) -> ParagraphKind:
        return "proof" if self.is_proof else "definition" if self.kind in ("definition", "notation") else "theorem"

    def lineage(self) -> Iterator["Block"]:
        """This block and those around it, the innermost first."""
        block: Block | None = self
        while block:
            yield block
            block = block.parent

    def place(self, sections: Sequence[Section]) -> str:
        return "at the start" if self.section is None else f"in “{sections[self.section].title}”"
