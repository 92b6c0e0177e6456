"""Known formulas by outline. Building this takes seconds, so it is kept under MATHKB_HOME."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, lru_cache
from itertools import repeat
from pathlib import Path

import msgspec
from msgspec.structs import replace

from mathkb import formula
from mathkb.formula import Formula, parse
from mathkb.formula.notation import letter
from mathkb.linking.formulas.patterns import Pattern, Trust, law_patterns, wikidata_patterns
from mathkb.linking.formulas.sketches import Sketch
from mathkb.linking.laws import FOLDER, laws
from mathkb.linking.vocabulary import Vocabulary, built_in_vocabulary
from mathkb.linking.vocabulary.stored import read_imported
from mathkb.support.batches import grouped
from mathkb.support.digest import digest
from mathkb.support.files import replacing
from mathkb.support.home import home

Entries = Iterable[tuple[str, Pattern]]

SHORT = 36  # tokens; nineteen in twenty known formulas are as short, but most of the time goes on longer ones
_TELLING = 4  # points; the variants of a form with fewer could be anything
_FURTHER_TERMS = 2  # that a variant may have
_PATTERN = msgspec.msgpack.Decoder(Pattern)


class Index:
    """Patterns by outline, and by their rarest letter. They are decoded only when they are asked for.

    A set of letters is the bits of a number here, so that hundreds of patterns are sifted quickly.
    """

    def __init__(self, encoded: bytes) -> None:
        self._encoded, self._places, alphabet, long = msgspec.msgpack.decode(
            encoded, type=tuple[list[msgspec.Raw], dict[str, list[int]], list[str], list[list[str]]]
        )
        self._bit = {name: 1 << place for place, name in enumerate(alphabet)}
        self._long = grouped((len(form), self._bits(form)) for form in long)
        self._pattern = cache(lambda place: _PATTERN.decode(self._encoded[place]))
        self._decoded: dict[str, list[Pattern]] = {}
        self._sieves: dict[str, list[tuple[int, int, Pattern]]] = {}

    def has_long_form_in(self, letters: frozenset[str]) -> bool:
        """Whether some long formula has nearly these letters, and few others."""
        bits = self._bits(letters)
        for size in range(len(letters) - 3, len(letters) + 3):
            shared = map(int.bit_count, map(bits.__and__, self._long.get(size, ())))
            if max(shared, default=-1) >= max(size - size // 4, len(letters) - 3, 0):
                return True
        return False

    def varying_as(self, sketch: Sketch) -> list[Pattern]:
        """The patterns whose letters a statement has, and of which it may be a variant."""
        letters, found = sketch.letters, {}
        bits = self._bits(letters)
        for name in sorted(letters):
            key = _letter_key(name, sketch.relation, sketch.is_differential, sketch.term_count)
            if key in self._places and key not in self._sieves:
                self._sieves[key] = list(map(self._sieve, self[key]))
            for usual, least, pattern in self._sieves.get(key, ()):
                if (usual & bits).bit_count() >= least and pattern.may_vary_as(letters):
                    found[pattern.tex] = pattern
        return list(found.values())

    def _sieve(self, pattern: Pattern) -> tuple[int, int, Pattern]:
        """A pattern with its usual letters, and how many of them any variant has at least."""
        usual = distinct = 0
        for bits in map(self._bits, pattern.usual):
            distinct += not bits & usual
            usual |= bits
        return usual, distinct - pattern.may_lack, pattern

    def _bits(self, letters: Iterable[str]) -> int:
        return sum(set(map(self._bit.get, letters, repeat(0))))

    def __contains__(self, key: str) -> bool:
        return key in self._places

    def __getitem__(self, key: str) -> list[Pattern]:
        if key in self._places and key not in self._decoded:
            self._decoded[key] = list(map(self._pattern, self._places[key]))
        return self._decoded.get(key, [])


def encode(by_outline: Entries) -> bytes:
    entries = list(by_outline)
    patterns = [pattern for _, pattern in entries]
    places = {id(pattern): place for place, pattern in enumerate(patterns)}
    by_key: dict[str, list[int]] = defaultdict(list, {pattern.frame: [] for pattern in patterns})
    for key, pattern in [*entries, *_by_letter(patterns)]:
        by_key[key].append(places[id(pattern)])
    formulas = map(parse, {pattern.tex for pattern in patterns})
    long = {letters_of(one) for one in formulas if length(one.tokens) > SHORT - 8}
    alphabet = sorted(set().union(*long, *(letters for pattern in patterns for letters in pattern.usual)))
    return msgspec.msgpack.encode((patterns, by_key, alphabet, sorted(map(sorted, long))))


def length(tokens: tuple[str, ...]) -> int:
    """A length that discounts partial derivatives, which take many tokens to say little."""
    return len(tokens) - 6 * tokens.count(r"\partial")


def letters_of(found: Formula) -> frozenset[str]:
    return frozenset(map(letter, found.symbols))


@cache
def built_in_index() -> Index:
    return _kept("laws", "", lambda: (entry for law in laws() for entry in law_patterns(law)))


def _by_letter(patterns: list[Pattern]) -> Entries:
    """The patterns that can have variants, each under its rarest letters."""
    uses = Counter(name for pattern in patterns for letters in pattern.usual for name in letters)
    for pattern in patterns:
        points = sum(slot.weight for slot in pattern.slots) + pattern.size / 3
        # An inequality or a distribution that is a little different is another one.
        is_exact = pattern.is_shape and not pattern.is_differential
        if pattern.trust is Trust.OURS and not pattern.is_reduced and not is_exact and points > _TELLING:
            required = sorted(pattern.usual, key=lambda letters: sum(uses[name] for name in letters))
            for name in sorted({name for letters in required[: 1 + pattern.may_lack] for name in letters}):
                for terms in range(len(pattern.terms), len(pattern.terms) + _FURTHER_TERMS + 1):
                    yield _letter_key(name, pattern.relation, pattern.is_differential, terms), pattern


def _letter_key(name: str, relation: str, is_differential: bool, terms: int) -> str:
    return f"{name} {relation} {is_differential} {terms}"


@lru_cache(maxsize=1)
def indexes(vocabulary: Vocabulary) -> tuple[Index, ...]:
    if vocabulary.version == built_in_vocabulary().version:
        return (built_in_index(),)
    return built_in_index(), _kept("wikidata", vocabulary.version, lambda: _wikidata_entries(vocabulary))


def _wikidata_entries(vocabulary: Vocabulary) -> Entries:
    ours = {law.concept.qid for law in laws() if law.concept.formulas}
    # The vocabulary hides Wikidata's formulas for a law behind ours, so they are read from the import itself.
    for qid, imported in read_imported().concepts.items():
        if imported.formulas and (concept := vocabulary.concepts.get(qid)):
            trust = Trust.LAW if concept.kind == "law" and qid not in ours else Trust.ITEM
            parts = vocabulary.parts.get(qid, ())
            yield from wikidata_patterns(replace(concept, formulas=imported.formulas), parts, trust)


def _kept(name: str, version: str, entries: Callable[[], Entries]) -> Index:
    path = home() / "formulas" / f"{name}-{digest(_sources(), version)}.bin"
    with suppress(OSError, msgspec.DecodeError):
        return Index(path.read_bytes())
    encoded = encode(entries())
    with suppress(OSError):  # a home that cannot be written only costs time
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch:
            scratch.write_bytes(encoded)
        for stale in set(path.parent.glob(f"{name}-*.bin")) - {path}:
            stale.unlink()
    return Index(encoded)


@cache
def _sources() -> bytes:
    """The laws and the code that normalises them, since an index is stale once either changes."""
    folders = (Path(formula.__file__).parent, Path(__file__).parent, FOLDER)
    return b"".join(path.read_bytes() for folder in folders for path in sorted(folder.glob("*.*")))
