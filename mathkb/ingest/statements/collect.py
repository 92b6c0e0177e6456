"""Blocks become statements, each with its proofs."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from mathkb.ingest.statements.blocks import Block
from mathkb.model import Statement


def statements_of(blocks: Sequence[Block], unused_anchor: Callable[[str], str]) -> list[Statement]:
    statements: list[Statement] = []
    by_target: dict[str, int] = {}
    latest: dict[Block | None, int] = {}
    for block in blocks:
        extent = (block.start, block.stop)
        if not block.is_proof:
            at = latest[block.parent] = len(statements)
            anchor = unused_anchor(block.anchor or f"{block.kind.title()}{block.number or f'x{at + 1}'}")
            labels = tuple(block.labels)
            statements.append(
                Statement(anchor, block.kind, block.number, at, extent, block.name, labels, (), block.page)
            )
            by_target.update(dict.fromkeys((anchor, *labels), at))
            continue
        owner = next((by_target[name] for name in block.targets if name in by_target), latest.get(block.parent))
        if owner is not None:
            statements[owner] = replace(statements[owner], proofs=(*statements[owner].proofs, extent))
    return statements
