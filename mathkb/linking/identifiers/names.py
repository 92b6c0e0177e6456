"""A symbol's name, and how a run of words becomes one."""

import re
from functools import lru_cache

from msgspec import Struct

from mathkb.linking.words import FILLERS, is_content_word, is_function_word, is_noun, word_set
from mathkb.support.plurals import singular

COUNT = "natural number"

_VAGUE_OWNERS = word_set(
    "system object body particle model problem theory point interest form type kind process material case"
)
# Heads that mean little without their "of".
_RELATIONAL = word_set(
    """number set collection family sequence class space group list pair amount fraction ratio rate sum product value
    measure degree center centre moment element component part vector matrix array function kind type unit equation
    subset total change order index level"""
)
# These heads say what kind of thing a symbol is, so "the parameter m" does not contradict "the mass m".
_VAGUE_HEADS = word_set(
    """parameter constant variable quantity function coefficient factor term value number integer element vector
    matrix operator scalar tensor map mapping set field component object real magnitude part contribution"""
)
_KINDS = word_set(
    """real complex positive negative nonnegative non-negative natural nonzero non-zero smooth continuous finite free
    numerical dimensionless absolute universal scalar constant valued real-valued complex-valued model"""
)
_OPERATIONS = word_set("derivative product sum difference integral inverse square")
_AFTER_HEAD = re.compile(r" (?:of|per|in|for|at|on|between|from|with|to|by|along|over|under|due|that|which) ")
_COMPOUND = re.compile(
    r"(?:cent(?:er|re) of mass|line of sight|equation of state)(?= (?:energ|veloc|mom|coord|pos|param))"
)
_JOINED = re.compile(r"(?<=\$) (?=[-–])|(?<=[-–]) (?=\$)|\( [^()]* \) ?")
_ENDS_NAME = re.compile(
    r" (?:[(│|;:—]|(?:, and|, the|, \$|when|where|then|if|is|are|we|such that"
    r"|(?:at|in|by|with|for|on|to|from) which)(?![\w-]))"
)
_SYNONYM = re.compile(r"^(\S+ \S+(?: \S+)?) (?:, )?or (?:the |an? )?(?=\S+ \S)")


class Name(Struct, frozen=True, cache_hash=True, gc=False):
    """`core` is "rest mass" in "rest mass of the axion", and `head` is "mass", always singular and in lower case."""

    text: str
    core: str
    head: str
    kind: str  # the numbers that it ranges over, where the name gives only a role, such as "index"
    is_vague: bool  # it gives way to any more telling name, as "real parameter" and "derivative of the angle" do


@lru_cache(maxsize=1 << 14)
def name_of(text: str, kind: str = "") -> Name:
    compound = _COMPOUND.search(text)
    owner = _AFTER_HEAD.search(text, compound.end() if compound else 0)
    core = text[: owner.start()] if owner else text
    words = core.split(" ")
    # In "energy stored in the field", the noun is not last.
    while len(words) > 1 and words[-1].endswith("ed") and not is_noun(words[-1]):
        del words[-1]
    core, head = " ".join(words), singular(words[-1].lower())
    if head in _OPERATIONS:
        return Name(text, core, head, kind, is_vague=core in (head, f"time {head}"))
    is_vague = head in _VAGUE_HEADS and core == text and _KINDS.issuperset(core.split()[:-1])
    return Name(text, core, head, kind, is_vague)


@lru_cache(maxsize=1 << 14)
def name_from_words(words: tuple[str, ...], *, opens_sentence: bool, is_one: bool) -> Name | None:
    """Tidy a description. A formula among the words is `$TeX$`. `is_one` makes the name singular."""
    kept = _ENDS_NAME.split(_JOINED.sub("", " ".join(words)).rpartition(" ) ")[2], maxsplit=1)[0].split()
    if (both := _SYNONYM.match(" ".join(kept))) and is_noun(both[1].split()[-1]) and name_of(both[1]).core == both[1]:
        kept = both[1].split()  # "rate coefficient or rate constant"
    if opens_sentence and kept and _has_needless_capital(kept[0]):
        kept[0] = kept[0].lower()
    while kept and (not is_content_word(kept[-1]) or kept[-1].lower() in FILLERS):
        del kept[-1]
    while kept and _adds_nothing(kept):
        del kept[0]
    if not kept or "".join(kept).count("$") % 2 or (len(kept) == 1 and len(kept[0]) < 3 and not kept[0].isupper()):
        return None
    name = name_of(" ".join(kept).replace(" ,", ",").lstrip("-–"))
    core, owner = name.core.split(" "), name.text[len(name.core) :].split()
    if is_one:
        core[-1] = singular(core[-1])
    is_idle = owner[:1] == ["of"] and len(owner) in (2, 3) and singular(owner[-1]) in _VAGUE_OWNERS
    return name_of(" ".join(core if is_idle and name.head not in _RELATIONAL else core + owner))


def _adds_nothing(words: list[str]) -> bool:
    """Whether the first word is an article, a count or a filler."""
    first = words[0].lower()
    if first == "fixed" and len(words) > 1:
        return singular(words[1]) != "point"
    is_formula = first[0] == first[-1] == "$"
    return first in FILLERS or first.endswith("-th") or first.isdigit() or is_formula or is_function_word(first)


def _has_needless_capital(word: str) -> bool:
    """Whether a capital is likely owed to the start of a sentence or cell, and not to a person."""
    return word.istitle() and not word.endswith(("ian", "'s", "’s")) and word.isalpha()
