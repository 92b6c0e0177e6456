"""Whose proof each proof is."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Sequence

from mathkb.ingest.statements.blocks import PROOF, Block
from mathkb.ingest.statements.index import StatementIndex
from mathkb.ingest.statements.kinds import KINDS, PROVABLE
from mathkb.ingest.statements.mentions import mentions_in
from mathkb.model import Paragraph, Section, Sentence

_PROVES = re.compile(r"(?i)\b(?:proofs? (?:of|for)|proving) ")
_SUBJECT_ENDS = re.compile(r"(?i) (?:assuming|using|from|given|via|modulo|by|under|with|when|for|in the)\b.*")
_ANNOUNCES = re.compile(r"\b(?i:prove|proof of|proving|establish) (?:the |our )?(?:\w+ )?$|\bSee $")
_PROVES_A_PART = re.compile(r"\bof (?:\S+ )?\(")
_NAMES_SOMETHING_ELSE = re.compile(r"\b[A-Z]\w+\.? [A-Z]?\.?\d|\bof (?:\w+ )?\(")
_BEGINS_PROOF = re.compile(
    r"(?:Now,? we|We(?: \w+)? now|We are ready|Let us(?: now)?)(?: \w+){0,5}? (?:prove|proof of) [^,]{1,30}\.$"
)
_DEVOTES_SECTION = re.compile(
    r"(?:The (?:rest|remainder) of (?:this|the)|This) (?:sub)?section is (?:devoted|dedicated) to (?:the proof|proving)"
)


class ProofFinder:
    """`proofs` gives each statement's proofs, and `owners` each proof's statements."""

    def __init__(
        self,
        blocks: Sequence[Block],
        index: StatementIndex,
        sections: Sequence[Section],
        paragraphs: Sequence[Paragraph],
        sentences: Sequence[Sentence],
        mentioned: Callable[[int], list[tuple[int, list[Block]]]],
    ) -> None:
        """`mentioned` gives the offset and the statements of each reference in a sentence."""
        self.proofs: defaultdict[Block, list[Block]] = defaultdict(list)
        self.owners: dict[Block, list[Block]] = {}
        self.warnings: list[str] = []
        self._index, self._sentences, self._mentioned = index, sentences, mentioned
        self._by_name = {block.name.lower(): block for block in reversed(index.statements) if block.name}
        section_proofs = self._section_proofs(sections, paragraphs)
        around = {at: proof for proof, span in section_proofs for at in span}
        stated: defaultdict[Block | None, list[Block]] = defaultdict(list)  # by the block that they are in
        for block in blocks:
            if not block.is_proof:
                stated[block.parent].append(block)
                continue
            section = around.get(-1 if block.section is None else block.section)
            owners = self._named(block) or self._implied(block, stated[block.parent], section)
            if not owners and not block.parent and not _PROVES_A_PART.search(block.heading):
                self.warnings.append(f"“{block.heading}” is the proof of no statement ({block.place(sections)})")
            self._assign(block, owners)
        for proof, _ in section_proofs:
            owners = self.owners.pop(proof)
            self._assign(proof, [one for one in owners if not any(_holds(proof, p) for p in self.proofs[one])])
        if index.statements:
            self._add_unmarked_proofs(blocks, paragraphs)

    def _assign(self, proof: Block, owners: list[Block]) -> None:
        self.owners[proof] = owners
        for owner in owners:
            self.proofs[owner].append(proof)

    def _section_proofs(
        self, sections: Sequence[Section], paragraphs: Sequence[Paragraph]
    ) -> list[tuple[Block, range]]:
        """A section titled "Proof of Theorem 2" is one, with its subsections."""

        def first_sentence(section: int) -> int:
            def section_of(sentence: Sentence) -> int:
                found = paragraphs[sentence.paragraph].section
                return -1 if found is None else found

            return bisect_left(self._sentences, section, key=section_of)

        found = []
        for at, section in enumerate(sections):
            if _PROVES.search(section.title):
                later = (other for other in range(at + 1, len(sections)) if sections[other].level <= section.level)
                end = next(later, len(sections))
                proof = Block(PROOF, section.title, start=first_sentence(at), stop=first_sentence(end))
                if owners := self._named(proof):
                    self.owners[proof] = owners
                    found.append((proof, range(at, end)))
        return found

    def _named(self, proof: Block) -> list[Block]:
        """The statements that the heading names. In "Proof of Theorem 1 assuming Lemma 2", that is the theorem."""
        whole = _PROVES.split(proof.heading, maxsplit=1)[-1]
        subject = _SUBJECT_ENDS.sub("", whole)
        linked = [self._index.by_target(target) for target in proof.targets]
        found = [block for block in linked if block and not block.is_proof]
        found = found[:1] + [block for block in found[1:] if block.number and block.number in subject]
        if not found and (subject != proof.heading or "(" in subject):
            found = [one for *_, blocks, _ in mentions_in(subject, proof.start, self._index) for one in blocks]
        if not found and (named := self._by_name.get(re.sub(r"^the ", "", whole.lower()))):
            found = [named]
        if not found and (kind := KINDS.get(subject.lower().removeprefix("the "))) and not proof.parent:
            blocks = self._index.of_kind(kind)
            at = bisect_left(blocks, proof.start + 1, key=lambda block: block.start)
            found = [*blocks[max(0, at - 1) : at]]
        return list(dict.fromkeys(found))

    def _implied(self, proof: Block, stated: Sequence[Block], section: Block | None) -> list[Block]:
        """The owner of a proof that does not name one: as a rule, the last statement that still lacks a proof."""
        original = self._index.original
        if proof.parent and not proof.parent.is_proof:
            return [original[proof.parent]]
        last = stated[-1] if stated else None
        adjacent = last is not None and last.stop >= proof.start
        if not adjacent and proof.start and (announced := self._announced(proof.start - 1)):
            return announced
        if not adjacent and _NAMES_SOMETHING_ELSE.search(proof.heading):
            return []
        if last and adjacent and last.kind not in ("remark", "notation"):
            return [original[last]]
        for block in reversed(stated[-4:]):
            if section and block.start < section.start:
                break
            if block.kind in PROVABLE:
                if not self.proofs[original[block]] and (block.section == proof.section or not adjacent):
                    return [original[block]]
                break
        if section and not adjacent and not proof.parent:
            return self.owners[section]
        if not last or proof.parent:
            return []
        # A second proof of one statement says that it is one, or comes straight after the first.
        earlier = self.proofs[original[last]]
        goes_on = not earlier or earlier[-1].stop >= proof.start - 2 or proof.heading.lower() != PROOF
        return [original[last]] if adjacent or (goes_on and last.section == proof.section) else []

    def _announced(self, sentence: int) -> list[Block]:
        """The unproved statements of "We now prove Theorem 2", or of LaTeXML's "See 2" for a restatement."""
        text = self._sentences[sentence].text
        for offset, blocks in self._mentioned(sentence):
            if _ANNOUNCES.search(text, max(0, offset - 40), offset) and not self.proofs[blocks[0]]:
                return blocks
        return []

    def _add_unmarked_proofs(self, blocks: Sequence[Block], paragraphs: Sequence[Paragraph]) -> None:
        """Prose that opens with "We now prove Theorem 2." is a proof, up to the next block or section.

        After "The rest of this section is devoted to the proof of Theorem 2", it takes in the section's lemmas too.
        """
        sentences = self._sentences
        for at, sentence in enumerate(sentences):
            paragraph = paragraphs[sentence.paragraph]
            opens = paragraph.kind == "text" and (
                _BEGINS_PROOF.match(sentence.text) or _DEVOTES_SECTION.match(sentence.text)
            )
            if opens and (owners := self._announced(at)):
                to_the_end = opens.re is _DEVOTES_SECTION
                following = len(blocks) if to_the_end else bisect_left(blocks, at, key=lambda block: block.start)
                stop, limit = at, blocks[following].start if following < len(blocks) else len(sentences)
                while stop < limit and paragraphs[sentences[stop].paragraph].section == paragraph.section:
                    stop += 1
                if stop - at > 2:
                    self._assign(Block(PROOF, "Proof", start=at + 1, stop=stop), owners)


def _holds(outer: Block, inner: Block) -> bool:
    return outer.start <= inner.start and inner.stop <= outer.stop
