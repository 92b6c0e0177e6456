"""The statements of a paper, by label and by printed number. One that is printed twice is one statement."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from mathkb.ingest.statements.blocks import Block
from mathkb.ingest.statements.kinds import STEPS, kind_of, split_number
from mathkb.model import Section

_SAYS_RESTATED = re.compile(r"(?i)\b(?:restate|repeated|recalled|again\b|continued|formal\b|full version)")
_RESTATEMENT_WORDS = re.compile(r"(?i)restate\w*(?: of| from)?|[,()]")


class StatementIndex:
    """Holds each statement's first printing. `original` leads from any printing to that one."""

    def __init__(
        self,
        blocks: Sequence[Block],
        words: Mapping[Block, set[str]],
        sections: Sequence[Section],
        unused_anchor: Callable[[str], str],
    ) -> None:
        self.statements: list[Block] = []
        self.position: dict[Block, int] = {}
        self.original: dict[Block, Block] = {}
        self.warnings: list[str] = []
        self._words = words
        self._by_target: dict[str, Block] = {}
        self._by_number: defaultdict[tuple[str, str | None], list[Block]] = defaultdict(list)
        self._by_kind: defaultdict[str, list[Block]] = defaultdict(list)
        printed = [block for block in blocks if not block.is_proof]
        labelled = {label: block for block in reversed(printed) for label in (*block.labels, block.anchor) if label}
        copies = {}
        for block in printed:
            if original := self._restated(block, labelled):
                copies[block] = original
                continue
            self.position[block], self.original[block] = len(self.statements), block
            self.statements.append(block)
            self._by_number[block.kind, block.number].append(block)
            self._by_kind[block.kind].append(block)
            name = block.kind.title().replace(" ", "") + (block.number or f"x{len(self._by_number[block.kind, None])}")
            block.anchor = unused_anchor(block.anchor or re.sub(r"[^\w.'*-]", "", name))
        self.kinds = frozenset(self._by_kind)
        for block, original in copies.items():
            self.original[block] = original = self.original.get(original, original)
            original.labels += (label for label in block.labels if label not in original.labels)
        for block in printed:
            self._add_targets(block, sections)

    def by_target(self, target: str) -> Block | None:
        """The statement, or the proof, that a label or anchor lies in."""
        return self._by_target.get(target)

    def add_proof(self, proof: Block) -> None:
        for label in (*proof.labels, *proof.part_labels):
            self._by_target.setdefault(label, proof)

    def by_number(self, kind: str, number: str | None, sentence: int) -> Block | None:
        """Numbers can repeat, as with the claims of each proof: the latest one so far is meant."""
        found = self._by_number.get((kind, number))
        return found[max(0, bisect_right(found, sentence, key=_start) - 1)] if found else None

    def of_kind(self, kind: str) -> Sequence[Block]:
        return self._by_kind.get(kind, ())

    def _restated(self, block: Block, labelled: Mapping[str, Block]) -> Block | None:
        for target in block.targets:
            other = labelled.get(target)
            if other and other is not block and other.kind == block.kind and block.number in (None, other.number):
                is_copy = block.number or _SAYS_RESTATED.search(block.heading) or self._are_alike(block, other)
                if is_copy and not other.targets:
                    return other
        word, number = split_number(_RESTATEMENT_WORDS.sub("", block.name or "").strip())
        if not block.number and number and kind_of(word) == block.kind:
            return next(iter(self._by_number.get((block.kind, number), ())), None)
        same_label = [labelled[label] for label in block.labels if labelled[label] in self.position]
        same_number = self._by_number.get((block.kind, block.number), [])[-1:] if block.number else []
        for other in (*same_number, *same_label):
            says_so = other in same_number and _SAYS_RESTATED.search(block.name or "")
            if other.kind == block.kind and block.kind not in STEPS and (says_so or self._are_alike(block, other)):
                return other
        return None

    def _are_alike(self, one: Block, other: Block) -> bool:
        first, second = self._words[one], self._words[other]
        return len(first & second) >= 0.6 * max(len(first), len(second))

    def _add_targets(self, block: Block, sections: Sequence[Section]) -> None:
        original = self.original[block]
        for label in block.labels:
            if (other := self._by_target.get(label, original)) is not original:
                where = f"on {other.heading} and on {block.heading} ({block.place(sections)})"
                self.warnings.append(f"the label {label} is defined twice, {where}; references go to the second")
                other.labels = [kept for kept in other.labels if kept != label]
            self._by_target[label] = original
        for name in (*block.part_labels, block.anchor or ""):
            self._by_target.setdefault(name, original)


def _start(block: Block) -> int:
    return block.start
