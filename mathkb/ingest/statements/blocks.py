"""A statement or a proof while the paper is being read."""

from dataclasses import dataclass, field

from mathkb.ingest.statements.kinds import paragraph_kind
from mathkb.model import Citation, ParagraphKind

PROOF = "proof"


@dataclass(eq=False, slots=True)
class Block:
    """A statement, or a proof if `kind` is PROOF. Paragraphs point at the innermost block that holds them."""

    kind: str
    heading: str
    place: str  # for warnings
    parent: "Block | None" = None
    number: str | None = None
    name: str | None = None
    anchor: str | None = None
    page: int | None = None
    labels: list[str] = field(default_factory=list)
    part_labels: list[str] = field(default_factory=list)  # of its items and steps
    targets: tuple[str, ...] = ()  # the links in its heading
    citations: tuple[Citation, ...] = ()  # those in its heading
    start: int = 0  # its first sentence, once the text is split
    stop: int = 0

    @property
    def is_proof(self) -> bool:
        return self.kind == PROOF

    @property
    def paragraph_kind(self) -> ParagraphKind:
        return "proof" if self.is_proof else paragraph_kind(self.kind)
