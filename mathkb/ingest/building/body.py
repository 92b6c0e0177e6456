"""Written paragraphs become sentences, with their references resolved, and blocks become statements."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from msgspec.structs import replace

from mathkb.ingest.building.drafts import ASIDES, LINK, MarkedText, single_spaced
from mathkb.ingest.building.references import ReferenceResolver, WrittenLink
from mathkb.ingest.building.sentences import split_sentences
from mathkb.ingest.statements.blocks import Block
from mathkb.ingest.statements.index import StatementIndex
from mathkb.ingest.statements.mentions import TAG, FoundReference, between, mentions_in
from mathkb.ingest.statements.order import Item
from mathkb.ingest.statements.proofs import ProofFinder
from mathkb.model import (
    CITATION,
    DISPLAY,
    MARK,
    MATH,
    REFERENCE,
    Paragraph,
    Section,
    Sentence,
    Statement,
    StatementReference,
)

# Stands before the last character of a link to a statement, where it upsets no pattern that looks at either end.
_LINKED = "\ue008"
# Pretty-printers and converters put spaces around each formula and link.
_STRAY_SPACE = re.compile(rf" (?![a-z])(?:(?<={MARK.pattern} )(?=[,.;:)](?!\w))|(?<=\( )(?={MARK.pattern}))")
_WORD_BEFORE = re.compile(r"[^\W\d_]{3,}\.? ?\(?$")
_RANGE = re.compile(r" ?(?:[-–—]{1,2}|to|through) ?")
_LONGEST_TERM = 60


class Body:
    """The finished `paragraphs`, `sentences` and `statements` of an article, and the `warnings` about them."""

    def __init__(
        self,
        items: Sequence[Item],
        sections: Sequence[Section],
        resolver: ReferenceResolver,
        unused_anchor: Callable[[str], str],
    ) -> None:
        self.paragraphs: list[Paragraph] = []
        self.sentences: list[Sentence] = []
        self.unknown_numbers: dict[str, int | None] = {}  # each with the section that first refers to it
        self._resolver = resolver
        self._equations = 0
        self._holders: list[Block | None] = []  # for each sentence
        self._links: defaultdict[int, list[tuple[int, int, Block]]] = defaultdict(list)  # by sentence
        self._terms: defaultdict[Block, list[str]] = defaultdict(list)
        self._tags: dict[str, Block] = {}
        blocks = [item for item in items if isinstance(item, Block)]
        self.index = StatementIndex(blocks, _words_by_statement(items), sections, unused_anchor)
        for block in blocks:
            if block.is_proof:
                self.index.add_proof(block)
            elif tag := TAG.fullmatch(f"({block.name})") or TAG.fullmatch(f"({(block.number or '').strip('()')})"):
                self._tags.setdefault(tag[1], self.index.original[block])
        for item in items:
            if isinstance(item, Block):
                item.start = item.stop = len(self.sentences)
            else:
                self._write(item)
        self._owners: dict[Block, list[Block]] = {}
        finder = ProofFinder(blocks, self.index, sections, self.paragraphs, self.sentences, self._mentioned)
        self._owners = finder.owners
        for at in range(len(self.sentences) if self.index.statements else 0):
            self._add_references(at)
        self.statements = [self._statement(block, finder.proofs[block]) for block in self.index.statements]
        self.warnings = self.index.warnings + finder.warnings

    def _write(self, marked: MarkedText) -> None:
        text, to_equations, to_statements = self._with_links(marked)
        if not (text := _STRAY_SPACE.sub("", text)):
            return
        text, found = self._resolver.resolve(text, iter(to_equations), self._equations)
        while self._resolver.unknown_numbers:
            self.unknown_numbers.setdefault(self._resolver.unknown_numbers.popleft(), marked.paragraph.section)
        self._equations += len(marked.equations)
        maths, equations = iter(marked.maths), iter(marked.equations)
        references, citations, linked = iter(found), iter(marked.citations), iter(to_statements)
        first = len(self.sentences)
        for sentence in [text] if marked.paragraph.kind == "table" else split_sentences(text):
            while to_statements and (at := sentence.find(_LINKED)) >= 0:
                block, length = next(linked)
                self._links[len(self.sentences)].append((max(0, at + 1 - length), at + 1, block))
                sentence = sentence[:at] + sentence[at + 1 :]
            self.sentences.append(
                Sentence(
                    sentence,
                    len(self.paragraphs),
                    tuple(islice(maths, sentence.count(MATH))) if MATH in sentence else (),
                    tuple(islice(equations, sentence.count(DISPLAY))) if DISPLAY in sentence else (),
                    tuple(islice(references, sentence.count(REFERENCE))) if REFERENCE in sentence else (),
                    tuple(islice(citations, sentence.count(CITATION))) if CITATION in sentence else (),
                )
            )
        self._holders += [marked.block] * (len(self.sentences) - first)
        self.paragraphs.append(self._in_block(marked, marked.block, first) if marked.block else marked.paragraph)

    def _in_block(self, marked: MarkedText, block: Block, first: int) -> Paragraph:
        """Extend a block over the paragraph, and note the terms and tags that a statement introduces."""
        heading = block.heading if block.stop == block.start == first else marked.paragraph.heading
        in_proof = False
        for holder in block.lineage():
            if holder.is_proof or not in_proof:
                holder.stop = len(self.sentences)
            in_proof = in_proof or holder.is_proof
        if marked.paragraph.kind in ASIDES:
            return marked.paragraph
        if not block.is_proof:
            runs = (marked.part(start, stop) for start, stop in marked.emphasised if stop - start <= _LONGEST_TERM)
            self._terms[block] += (run.plain().strip(" .,;:") for run in runs if not run.equations)
            if tag := TAG.match(marked.text):
                self._tags.setdefault(tag[1], self.index.original[block])
        return Paragraph(block.paragraph_kind, marked.paragraph.section, heading)

    def _with_links(self, marked: MarkedText) -> tuple[str, list[WrittenLink], list[tuple[Block, int]]]:
        """A link to an equation becomes a mark, and any other its printed text."""
        if not marked.links:
            return marked.text, [], []
        pieces = marked.text.split(LINK)
        to_equations, to_statements = [], []
        for at, link in enumerate(marked.links):
            if self._resolver.knows(link.target):
                to_equations.append(link)
                pieces[at] += REFERENCE
            elif block := self.index.by_target(link.target):
                if not link.text:
                    word = "" if _WORD_BEFORE.search(pieces[at][-20:]) else f"{block.kind.capitalize()} "
                    link = WrittenLink(link.target, word + block.number if block.number else block.name or block.kind)
                to_statements.append((block, len(link.text)))
                prose = link.as_prose()
                pieces[at] += prose[:-1] + _LINKED + prose[-1]
            else:
                pieces[at] += link.as_prose()
        return single_spaced("".join(pieces)), to_equations, to_statements

    def _mentions(self, at: int) -> Iterator[FoundReference]:
        text, holder = self.sentences[at].text, self._holders[at]
        links = self._links.get(at, ())
        before: tuple[int, Block] | None = None
        for start, end, block in links:
            found = self._owners.get(block, []) if block.is_proof else [block]
            if found and before and _RANGE.fullmatch(text, before[0], start):
                found = [*between(before[1], found[0], self.index), *found]
            if found:
                before = end, found[-1]
                word = _WORD_BEFORE.search(text, max(0, start - 16), start)
                is_kind = word and word[0][:3].lower() == found[0].kind[:3]
                yield word.start() if word and is_kind else start, end, found, "link"
        own = [one for block in holder.lineage() for one in self._owners.get(block, [block])] if holder else []
        for mention in mentions_in(text, at, self.index, own, self._tags):
            if not any(start < mention[1] + 2 and mention[0] < end for start, end, _ in links):
                yield mention

    def _mentioned(self, at: int) -> list[tuple[int, list[Block]]]:
        return [(start, blocks) for start, _, blocks, _ in self._mentions(at)]

    def _add_references(self, at: int) -> None:
        found = [
            StatementReference(start, end, tuple(self.index.position[block] for block in blocks), form)
            for start, end, blocks, form in self._mentions(at)
        ]
        if found:
            found.sort(key=lambda reference: reference.start)
            self.sentences[at] = replace(self.sentences[at], statement_references=tuple(found))

    def _statement(self, block: Block, proofs: Sequence[Block]) -> Statement:
        named = [self.index.by_target(target) for target in block.targets]
        if block.name and not named and not block.citations:
            named = [one for *_, found, _ in mentions_in(block.name, block.start, self.index) for one in found]
        return Statement(
            block.anchor or "",
            block.kind,
            block.number,
            self.index.position[block],
            (block.start, block.stop),
            block.name,
            tuple(dict.fromkeys(block.labels)),
            tuple(sorted((proof.start, proof.stop) for proof in proofs if proof.start < proof.stop)),
            block.page,
            tuple(dict.fromkeys(filter(None, self._terms[block]))),
            block.citations,
            tuple(self.index.position[one] for one in named if one and one is not block and not one.is_proof),
        )


def _words_by_statement(items: Sequence[Item]) -> defaultdict[Block, set[str]]:
    words: defaultdict[Block, set[str]] = defaultdict(set)
    for item in items:
        if isinstance(item, MarkedText) and item.block and not item.block.is_proof:
            words[item.block].update(item.text.split(), item.maths)
    return words
