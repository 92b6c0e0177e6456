"""What a symbol means where the text is silent: by the shape of its formula, or by the custom of the subject."""

import math
import re
from collections import defaultdict
from functools import cache, lru_cache, partial
from pathlib import Path

from msgspec import Struct

from mathkb.formula import Formula, canonical_symbol, parse
from mathkb.linking.identifiers.meanings import Guess
from mathkb.linking.identifiers.names import Name
from mathkb.linking.identifiers.shapes import read_shape, spaced
from mathkb.linking.identifiers.variants import letter_of
from mathkb.linking.vocabulary import Vocabulary
from mathkb.linking.vocabulary.subjects import archives
from mathkb.model import Article, Mention

TABLE = Path(__file__).parent.parent / "data" / "conventions.txt"
_VARIANT_LETTERS = re.compile(r"\\var(?=epsilon|phi|theta|rho)")
_ARROW = re.compile(r"\\vec\{([A-Za-z])\}")
_DERIVED = re.compile(r"'|\^\*|\\dagger|_\{(?:\d\d|[ijk]{2})\}")  # a derivative, a conjugate or an entry of a matrix
_ENOUGH_MENTIONS = {"sure": 1, "usual": 2}
_LONGEST_FORMULA = 2000  # tokens; each symbol's cues are sought in all of them
_LONGEST_SENTENCE = 1000


class Convention(Struct, frozen=True):
    name: str
    strength: str  # sure, usual, possible, rare, or cued: only with its cue
    cues: str = ""
    subjects: tuple[str, ...] = ()


@cache
def read_table() -> dict[str, list[Convention]]:
    table = defaultdict(list)
    subjects: tuple[str, ...] = ()
    for line in TABLE.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            subjects = archives(tuple(line.strip("[]").split()))
        elif line and not line.startswith("#"):
            symbols, name, strength, cues = map(str.strip, line.split("|", 3))
            for symbol in symbols.split("; "):
                table[canonical_symbol(symbol)].append(Convention(name, strength, cues, subjects))
    return dict(table)


@lru_cache(maxsize=1 << 14)
def plain(symbol: str) -> str:
    """The spelling that the table uses for `\\varepsilon` and `\\vec{v}`."""
    return _ARROW.sub(r"\\mathbf{\1}", _VARIANT_LETTERS.sub(r"\\", symbol))


class Conventions:
    """The conventions that hold in one article."""

    def __init__(
        self, article: Article, vocabulary: Vocabulary, subjects: tuple[str, ...], mentions: tuple[Mention, ...]
    ) -> None:
        self._article = article
        self._vocabulary = vocabulary
        self._subjects = subjects
        self._sentences = [sentence.text[:_LONGEST_SENTENCE] for sentence in article.sentences]
        self._text = _plain_words("  ".join([article.title, *self._sentences]))
        self._beside: dict[tuple[int, int], str] = {}
        self._counts: dict[str, int] = {}
        self._by_symbol: dict[str, list[Convention]] = {}
        self._mentioned: dict[str, list[Convention]] = defaultdict(list)
        for mention in mentions:
            concept = vocabulary.concepts.get(mention.link.qid)
            if concept and concept.built_in and concept.kind in ("quantity", "constant"):
                for symbol in map(canonical_symbol, concept.symbols[:2]):
                    # Every letter is the symbol of something, but few things are written T_{eff}.
                    if "_" in symbol or " " in concept.label:
                        strength = "usual" if "_" in symbol else "rare"
                        self._mentioned[plain(symbol)].append(Convention(concept.label, strength))

    def guess(self, symbol: str, formula: Formula, sentence: int) -> Guess | None:
        if len(formula.tokens) > _LONGEST_FORMULA:
            return None
        readings = []
        if shape := read_shape(symbol, formula, self._subjects, partial(self._is_near, sentence)):
            readings.append(Guess(shape.name, shape.score, f"by convention: {shape.reason}"))
        for one in self.of(symbol):
            score, reason = self._support(one, symbol, formula, sentence)
            if score:
                readings.append(Guess(Name.of(one.name), score, f"by convention: {reason}"))
        return max(readings, key=lambda guess: (guess.score, guess.evidence), default=None)

    def of(self, symbol: str) -> list[Convention]:
        if symbol not in self._by_symbol:
            key = plain(symbol)
            listed = read_table().get(key) or self._of_letter(key)
            known = [one for one in listed if not (one.subjects and self._subjects) or self._field(one)]
            names = {one.name.lower() for one in known}
            self._by_symbol[symbol] = known + [c for c in self._mentioned.get(key, ()) if c.name.lower() not in names]
        return self._by_symbol[symbol]

    def _of_letter(self, symbol: str) -> list[Convention]:
        """E_r is an energy, as E is, if its own sentence speaks of one."""
        is_labelled = "_" in symbol and not _DERIVED.search(symbol)
        return _quantities(letter_of(symbol), self._vocabulary) if is_labelled else []

    def _field(self, convention: Convention) -> str | None:
        return next((subject for subject in self._subjects[:2] if subject in convention.subjects), None)

    def _support(self, convention: Convention, symbol: str, formula: Formula, sentence: int) -> tuple[float, str]:
        name, strength = convention.name.lower(), convention.strength
        field = self._field(convention)
        usual = f"the usual symbol for {convention.name}" + (f" in {field}" if field else "")
        cue = _found_cue(convention.cues, formula) if convention.cues else None
        # Where the subject is unknown, c² alone is no sign of physics, but mc² is.
        if cue and (field or not convention.subjects or self._count(name) or len(parse(cue).symbols) > 1):
            return 0.8 + 0.01 * min(self._count(name), 5), f"{usual}, in a formula with {_shown(cue)}"
        if strength == "cued":
            return 0.0, ""
        if strength == "sure" and (field or not convention.subjects or len(symbol) > 2):
            return (0.9 if len(symbol) > 2 else 0.62), usual
        count = self._count(name)
        if not count:
            return 0.0, ""
        frequency = 0.02 * math.log(min(count, 40)) + 0.02 * name.count(" ")
        is_usual = strength in ("sure", "usual")
        if self._is_near(sentence, name, reach=0 if strength == "rare" else 1):
            return (0.66 if is_usual else 0.58) + frequency, f"{usual}, which the text beside the equation mentions"
        # A mention far away counts only if the paper says much less of all else that the symbol can mean.
        others = (other.name.lower() for other in self.of(symbol) if other.strength != "rare")
        rivals = sum(self._count(other) for other in others if name not in other and other not in name)
        if count >= _ENOUGH_MENTIONS.get(strength, math.inf) + 2 * rivals:
            return 0.52 + frequency, f"{usual}, which the paper mentions"
        return 0.0, ""

    def _is_near(self, sentence: int, name: str, reach: int = 1) -> bool:
        """`reach` is in sentences. The heading counts too, unless that is 0."""
        if (sentence, reach) not in self._beside:
            section = self._article.section_of(sentence) if reach else None
            around = self._sentences[max(sentence - reach, 0) : sentence + reach + 1]
            self._beside[sentence, reach] = _plain_words("  ".join([section.title if section else "", *around]))
        return _times_named(name, self._beside[sentence, reach]) > 0

    def _count(self, name: str) -> int:
        if name not in self._counts:
            self._counts[name] = _times_named(name, self._text)
        return self._counts[name]


@lru_cache(maxsize=1 << 10)
def _quantities(letter: str, vocabulary: Vocabulary) -> list[Convention]:
    return [
        Convention(one.name, "rare", subjects=one.subjects)
        for one in read_table().get(letter, ())
        if one.strength != "cued" and (concept := vocabulary.resolve(one.name)) and concept.kind == "quantity"
    ]


def _plain_words(text: str) -> str:
    return f" {text.lower().replace(',', ' ').replace('.', ' ')} "


def _times_named(name: str, text: str) -> int:
    """The word "masses" speaks of mass, but "massless" does not, nor "times" of time."""
    if name not in text:
        return 0
    plural = name + ("es" if name.endswith("s") else "s")
    return text.count(f" {name} ") + (0 if name == "time" else text.count(f" {plural} "))


def _found_cue(cues: str, formula: Formula) -> str | None:
    tokens = plain(spaced(formula.tokens))
    for tex, fragments in _fragments(cues):
        if all(fragment in tokens for fragment in fragments):
            return tex
    return None


@cache
def _fragments(cues: str) -> list[tuple[str, list[str]]]:
    return [(cue, [_tokens(tex) for tex in cue.split(" & ")]) for cue in cues.split("; ")]


def _shown(cue: str) -> str:
    """A cue as TeX that compiles: the denominator `}{c}` is shown as `/c`."""
    parts = [f"/{tex[2:-1]}" if tex.startswith("}{") else tex.removesuffix("^{") for tex in cue.split(" & ")]
    return " and ".join(f"${tex}$" for tex in parts)


def _tokens(tex: str) -> str:
    """A fragment's tokens. Braces that it leaves unmatched must stay so."""
    before = "} " if tex.startswith("}") else ""
    tokens = parse(tex.removeprefix("}")).tokens
    if tex.startswith("}{"):
        tokens = ("{", *tokens, "}")
    return " " + before + spaced(tokens[:-1] if tex.endswith("{") else tokens)[1:]
