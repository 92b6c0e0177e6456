"""A known formula, prepared for matching."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from enum import IntEnum
from functools import cache, lru_cache
from itertools import combinations

from msgspec import Struct
from msgspec.structs import replace

from mathkb.formula import canonical_symbol, parse
from mathkb.formula.notation import letter
from mathkb.formula.outlines import Stated
from mathkb.formula.structure import stated_in
from mathkb.linking.formulas.sketches import COEFFICIENT, VARIABLE, Sketch, TermSketch
from mathkb.linking.laws import Law, laws
from mathkb.linking.vocabulary import Part
from mathkb.model import Concept, Role

MAX_TOKENS = 110  # no known formula is longer

_CONSTANT, _INCREMENT = r"\text{const}", r"\Delta "
_SET_TO_ONE = re.compile(
    r"speed of light|(reduced Planck|Planck|Boltzmann|gravitational|Coulomb) constant|vacuum perm\w+"
)
_USUAL_CONSTANTS = {r"\hbar": "reduced Planck constant", "c": "speed of light", "G": "gravitational constant"}
_TWO_INDICES = re.compile(r"[_^]\{(?:\\(?:mu|nu|alpha|beta|rho|sigma|lambda) ?|[a-dh-n]){2}\}|_\{?\\\w+\}?\^\{\\")
_TELLING = frozenset({r"\hbar", "k_B", r"\varepsilon_0", r"\epsilon_0", r"\mu_0"})
_COMMON = frozenset("xyztnijfu")
_VARIABLES = frozenset({*"txyzr", r"\tau", r"\nabla"})


class Trust(IntEnum):
    OURS = 0
    LAW = 1  # Wikidata's formula for a law of which we have no form
    ITEM = 2  # any other formula of Wikidata's, which may be a mere example or property


class Slot(Struct, frozen=True, array_like=True, gc=False):
    """One symbol of a known formula."""

    role: str
    symbol: str
    letters: tuple[str, ...]  # its own, then others in use for its meaning
    meaning: str
    weight: float  # how much it says to find this letter in this role
    is_optional: bool

    @property
    def is_constant(self) -> bool:
        return self.meaning.endswith("constant")

    def takes(self, symbol: str) -> bool:
        return letter(symbol) in self.letters and is_tensor(symbol) == is_tensor(self.symbol)


class Pattern(Struct, frozen=True, array_like=True, gc=False):
    qid: str
    role: Role
    tex: str
    frame: str
    signs: str
    numbers: str
    has_numbers: bool
    size: int
    slots: tuple[Slot, ...]
    required: tuple[tuple[str, ...], ...]  # the letters of each slot that is not optional
    usual: tuple[tuple[str, ...], ...]  # the same, without those that only other laws use
    meanings: str  # those of all its slots
    relation: str
    is_differential: bool
    terms: tuple[TermSketch, ...]
    trust: Trust = Trust.OURS
    is_shape: bool = False  # it is the law in any letters
    is_reduced: bool = False  # constants were set to one to make it

    def lacks(self, letters: frozenset[str]) -> int:
        return sum(map(letters.isdisjoint, self.required))

    def may_vary_as(self, letters: frozenset[str]) -> bool:
        return sum(map(letters.isdisjoint, self.usual)) <= self.may_lack

    @property
    def may_lack(self) -> int:
        """How many of its letters a variant may do without."""
        return int(len(self.slots) > 4)


@lru_cache(maxsize=1 << 12)
def is_tensor(symbol: str) -> bool:
    return _TWO_INDICES.search(symbol) is not None


def law_patterns(law: Law) -> Iterator[tuple[str, Pattern]]:
    meanings = {canonical_symbol(tex): meaning for tex, meaning in law.meanings.items()}
    role: Role = "law" if law.concept.kind == "law" else "quantity"
    with_letter = [tex.replace(_CONSTANT, "C") for tex in law.concept.formulas if _CONSTANT in tex]
    if with_letter:
        meanings = dict.fromkeys("CKck", "constant") | meanings
    for tex in (*law.concept.formulas, *with_letter):
        for outline, pattern in _in_any_units(law.concept.qid, role, tex, meanings):
            yield outline, replace(pattern, is_shape=tex in law.shapes and not pattern.is_reduced)


def wikidata_patterns(concept: Concept, parts: tuple[Part, ...], trust: Trust) -> Iterator[tuple[str, Pattern]]:
    meanings = _USUAL_CONSTANTS if trust is Trust.LAW else {}
    meanings = meanings | {canonical_symbol(part.symbol): part.name for part in parts if part.name}
    for tex in concept.formulas:
        formula = parse(tex)
        if len(formula.tokens) <= MAX_TOKENS and formula.clauses[0].relations:
            role: Role = "quantity" if concept.kind != "law" and formula.defines else "law"
            for outline, pattern in _in_any_units(concept.qid, role, tex, meanings):
                if concept.kind == "law" or formula.defines or pattern.is_differential:
                    yield outline, replace(pattern, trust=trust)


def _in_any_units(qid: str, role: Role, tex: str, meanings: Mapping[str, str]) -> Iterator[tuple[str, Pattern]]:
    """A formula's first statement by its outline: as written, and with any of its constants set to one."""
    stated = stated_in(tex, 0)[0].normal
    constants = [symbol for symbol in parse(tex).symbols if _SET_TO_ONE.fullmatch(_meaning(symbol, meanings))][:5]
    seen = set()
    for ones in (subset for size in range(len(constants) + 1) for subset in combinations(constants, size)):
        sketch = Sketch(Stated(stated, ones))
        if sketch.outline not in seen:
            seen.add(sketch.outline)
            yield sketch.outline, replace(_pattern(qid, role, tex, sketch, meanings, constants), is_reduced=bool(ones))


def _pattern(
    qid: str, role: Role, tex: str, sketch: Sketch, meanings: Mapping[str, str], constants: list[str]
) -> Pattern:
    in_use = defaultdict(list)
    for symbol, meaning in meanings.items():
        in_use[meaning].append(letter(symbol))
    slots, usual = [], []
    for symbol, place in sketch.roles.items():
        meaning = _meaning(symbol, meanings)
        prefix = _INCREMENT if letter(symbol).startswith(_INCREMENT) else ""
        customary = [prefix + name for name in _customary().get(meaning, ())] if role == "law" else []
        letters = tuple(dict.fromkeys([letter(symbol), *in_use[meaning], *customary]))
        is_optional = (place == VARIABLE and symbol in _VARIABLES) or (place == COEFFICIENT and symbol in constants)
        slots.append(Slot(place, symbol, letters, meaning, _weight(symbol), is_optional))
        usual += [] if is_optional else [(letter(symbol), *in_use[meaning])]
    return Pattern(
        qid,
        role,
        tex,
        sketch.frame,
        sketch.signs,
        sketch.numbers,
        sketch.has_numbers,
        sketch.size,
        tuple(slots),
        required=tuple(slot.letters for slot in slots if not slot.is_optional),
        usual=tuple(usual),
        meanings="; ".join(slot.meaning for slot in slots),
        relation=sketch.relation,
        is_differential=sketch.is_differential,
        terms=sketch.terms,
    )


@cache
def _customary() -> dict[str, list[str]]:
    """Meaning → the letters that several laws use for it, and that any other may therefore use too."""
    uses = Counter(pair for law in laws() for pair in {(name, letter(s)) for s, name in law.meanings.items()})
    customary = defaultdict(list)
    for (meaning, name), count in sorted(uses.items()):
        if count > 1 and not name.startswith(_INCREMENT) and not meaning.endswith("constant"):
            customary[meaning].append(name)
    return customary


def _meaning(symbol: str, meanings: Mapping[str, str]) -> str:
    """That of the symbol itself, else of its bare letter, else of any symbol with that letter."""
    bare = letter(symbol)
    if bare.startswith(_INCREMENT) and not any(letter(other) == bare for other in meanings):
        bare = bare.removeprefix(_INCREMENT)
    namesakes = (meaning for other, meaning in meanings.items() if letter(other) == bare)
    if is_tensor(symbol) and symbol not in meanings and meanings.get(bare, "").endswith("constant"):
        return ""
    return meanings.get(symbol) or meanings.get(bare) or next(namesakes, "")


def _weight(symbol: str) -> float:
    if symbol in _TELLING or is_tensor(symbol):
        return 1.6
    name = letter(symbol)
    return 1.4 if name.startswith(_INCREMENT) else 0.6 if name in _COMMON or name == r"\nabla" else 1.0
