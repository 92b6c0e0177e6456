"""The left side of a definition, named by the words that lead into it or by the heading above it."""

import re
from collections.abc import Iterator
from functools import lru_cache

from mathkb.formula import canonical_symbol
from mathkb.linking.identifiers.heads import is_vague
from mathkb.linking.identifiers.meanings import Guess
from mathkb.linking.identifiers.names import Name, Words
from mathkb.linking.identifiers.senses import link_name
from mathkb.linking.identifiers.variants import letter_of
from mathkb.linking.identifiers.words import Tagger
from mathkb.linking.vocabulary import Vocabulary
from mathkb.model import DISPLAY, Article, Equation, Sentence

_SCORE = 0.6
_LONGEST_LEAD = 300  # characters
_FONT = re.compile(r"\\(?:mathbf|boldsymbol|vec|hat)\{(.*)\}")
_PHRASE_START = re.compile(r"(?<![TADJGN])[TAJGN]")


class LeadIns:
    """In "The efficiency is the ratio of work to heat: η = …", only the efficiency is usually written η."""

    def __init__(self, article: Article, vocabulary: Vocabulary, subjects: tuple[str, ...], tagger: Tagger) -> None:
        self._article = article
        self._vocabulary = vocabulary
        self._subjects = subjects
        self._tagger = tagger

    def guess(self, symbol: str, equation: Equation) -> Guess | None:
        """`equation` defines the symbol."""
        if "'" in symbol:
            return None
        letter = _bare(symbol)
        for place, text in self._leads(equation):
            for name in self._names(text):
                sense = link_name(name, self._vocabulary, self._subjects)
                if sense and sense[0].kind == "quantity" and letter in map(_bare, sense[0].symbols):
                    reason = f"{place} speaks of the {name.text}, which is usually written ${letter}$"
                    return Guess(name, _SCORE, f"by its definition: {reason}")
        return None

    def _leads(self, equation: Equation) -> Iterator[tuple[str, str]]:
        sentence = self._article.sentences[equation.sentence]
        if sentence.equations[:1] != (equation.position,):
            return
        lead = sentence.text.partition(DISPLAY)[0]
        if not lead.strip() and equation.sentence:
            lead = self._article.sentences[equation.sentence - 1].text
        yield "the text before it", lead[-_LONGEST_LEAD:]
        section = self._article.section_of(equation.sentence)
        before = self._article.equations[equation.position - 1].sentence if equation.position else None
        if before is None or self._article.section_of(before) is not section:
            yield "the heading above it", (section.title if section else self._article.title)[:_LONGEST_LEAD]

    def _names(self, text: str) -> Iterator[Name]:
        """Its noun phrases, but for those that have a symbol of their own."""
        words = Words(Sentence(text, 0, maths=("",) * len(text)), self._tagger)
        for start in _PHRASE_START.finditer(words.tags):
            phrase = words.phrase_from(start.start())
            if phrase and "$" not in words.tags[phrase.start : phrase.end + 1]:
                name = words.name(phrase, one=True)
                if not is_vague(name):
                    yield name


@lru_cache(maxsize=1 << 12)
def _bare(symbol: str) -> str:
    """The v of `\\vec{v}_1`."""
    return _FONT.sub(r"\1", letter_of(canonical_symbol(symbol)))
