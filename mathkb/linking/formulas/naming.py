"""The law or term that the prose says an equation is."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import compress

from msgspec import Struct

from mathkb.linking.laws import laws
from mathkb.linking.memo import memoized
from mathkb.linking.terms.names import Notion, Notions, is_plain, phrase_ending
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.linking.words import word_set
from mathkb.model import CITATION, DISPLAY, MARK, MATH, REFERENCE, Article, Concept
from mathkb.support.plurals import singular

_REACH = 160  # characters on either side of an equation
_LONGEST_NAME = 6  # words
# A hyphenated name is one word, so the Newton–Euler equations are not Euler's.
_WORD = re.compile(rf"[^\W\d_]+(?:[-–]{{1,2}}[^\W\d_]+)*(?:['’]s?(?!\w))?|{MARK.pattern}|[,.;:]")
_ASIDE = rf"(?: [{MATH}{CITATION},:])*"
_COPULA = (
    r"(?:(?:is|are|reads?|becomes?|says|states?|(?:can|may) (?:\w+ )?be|reduces? to|takes?|ha(?:s|ve)|simplif\w+ to)\b"
    r"(?: (?:then|now|thus|therefore|simply|just|usually|often|given|(?:re)?written|expressed|defined|stated|formulated"
    r"|described|cast|by|as|to|in|of|the|following|follows|below|usual|standard|simple|general|form|that|equation|formula))*"
    r"|(?:of|in) (?:the|its) (?:\w+ )?form|given by|written as|as(?: follows)?|namely|i \. e \.)"
)
_QUALIFIER = r"(?: (?:for|in|of|with|on|governing|describing)(?: (?!we\b|one\b|and\b|is\b|are\b|to\b)[^ ,.;:]+){1,8}?)"
# What may stand between a name and the equation that it introduces.
_ADJOINS = re.compile(rf"{_ASIDE}$")
_INTRODUCES = re.compile(rf"{_ASIDE}{_QUALIFIER}?{_ASIDE}(?: which| that)?(?: then| now)? {_COPULA}{_ASIDE}$")
_QUALIFIES = re.compile(rf"{_ASIDE}{_QUALIFIER}{_ASIDE}$")
_ADJECTIVES = r"(?: (?:the|an?|this|our))?(?: (?!the\b|an?\b)[\w'’]+){0,2}?$"
_APPLIED = re.compile(rf"\b(?:by|from|using|use|applying|apply|via|with|and|to|in|into){_ADJECTIVES}")
_OWNED = re.compile(rf"\b(?<!form )(?<!version )(?:of|for|on){_ADJECTIVES}")
_OBEYED = re.compile(rf"\b(?:satisf\w+|obeys?|governed by|described by|consider|study|solves?){_ADJECTIVES}")
_LEADS_TO = re.compile(rf"\b(?:to|and|given by|with){_ADJECTIVES}")
_CALLED = re.compile(
    rf"^(?: [,.])?(?: (?:which|this|these|that|and|equations?|relation|result|formula|expression|{REFERENCE}))+"
    r" (?:is|are)(?: (?:also|often|just|simply|exactly|precisely|commonly|usually|known|called|referred|to|as))*"
    r"(?: the| an?)?(?: (?:so|called|well|known|famous|celebrated|usual|standard|familiar|classical))*$"
    r"|^(?: ,)? (?:known as|called)(?: the)?$"
)
_ARE_APPLIED = re.compile(r"inequality|theorem|lemma|rule|identity|bound")
# A Bessel function or a Fourier transform is a thing in an equation, and not the equation.
_IS_STATEMENT = re.compile(
    r"(?:equation|law|theorem|formula|relation|inequality|identity|principle|rule|condition|system|lemma|bound|model"
    r"|hamiltonian|action|metric|distribution|force|constraint|axiom|ansatz|expansion|problem)$"
)
_HEADS = word_set(
    "equation law formula relation inequality identity rule condition constraint axiom bound ansatz expansion problem"
)
_NO_NAMES = word_set(
    "model system field basic set value type order calculation matrix vector scalar"
)  # "the model equations" are any model's
_PART_OF = re.compile(r"\b(?:of|in) (?:the )?(?:[Ee]q\w*\.? ?)?$")
_ENDS_NAME = re.compile(rf"(?: [,.;:{MATH}{CITATION}{DISPLAY}{REFERENCE}]| (?:for|in|of|with|and|which|that)\b|$)")


class _Name(Struct, frozen=True):
    """A name in a text. Each word of `before` and `after` is led by a space."""

    notion: Notion
    key: str
    before: str
    after: str
    is_law: bool

    @property
    def is_statement(self) -> bool:
        return not self.is_law or _IS_STATEMENT.search(self.key) is not None


class Naming(Struct, frozen=True):
    notion: Notion
    is_stated: bool  # the prose says that the equation is this; else the name is only near
    sentence: int


def namings(article: Article, notions: Notions) -> dict[int, list[Naming]]:
    """The laws and terms named around each equation, by its position."""
    found: dict[int, list[Naming]] = {}
    positions = {equation.anchor: equation.position for equation in article.equations}
    for index, sentence in enumerate(article.sentences):
        if not sentence.equations and not sentence.references:
            continue
        for offset, mark, nth in sentence.marks():
            if mark not in (DISPLAY, REFERENCE):
                continue
            before, after = sentence.text[max(offset - _REACH, 0) : offset], sentence.text[offset + 1 :][:_REACH]
            if mark == DISPLAY:
                if len(after) < 4 and index + 1 < len(article.sentences):
                    after = f"{after} {article.sentences[index + 1].text[:_REACH]}"
                names = [*_before_display(before, notions), *_after(after, notions)]
                targets = [sentence.equations[nth]]
            elif 0 < len(anchors := sentence.references[nth].anchors) < 5:
                names = list(_beside_reference(before, after, notions))
                targets = [positions[anchor] for anchor in anchors if anchor in positions]
            else:
                continue
            for position in targets:
                found.setdefault(position, []).extend(
                    Naming(name.notion, is_stated and name.is_statement, index) for name, is_stated in names
                )
    return found


def _before_display(text: str, notions: Notions) -> Iterator[tuple[_Name, bool]]:
    lead = text.rstrip(f" ,.;{DISPLAY}")
    is_later_row = DISPLAY in text[len(lead) :]
    for name in _names_in(lead.rpartition(DISPLAY)[2], notions):
        is_obeyed = bool(_OBEYED.search(name.before))
        is_tool = _APPLIED.search(name.before) and not is_obeyed
        if _ADJOINS.match(name.after):
            is_stated = not is_tool or bool(_LEADS_TO.search(name.before) and not _ARE_APPLIED.search(name.key))
        elif _INTRODUCES.match(name.after):
            is_stated = not is_tool and not _OWNED.search(name.before)
        else:
            is_stated = is_obeyed and bool(_QUALIFIES.match(name.after))
        # All the rows of a system follow its name, but a derivation goes on from the law in its first row.
        yield name, is_stated and (not is_later_row or "equations" in lead[-60:])


def _after(text: str, notions: Notions) -> Iterator[tuple[_Name, bool]]:
    for name in _names_in(text.partition(DISPLAY)[0], notions):
        yield name, bool(_CALLED.match(name.before) and _ENDS_NAME.match(name.after))


def _beside_reference(before: str, after: str, notions: Notions) -> Iterator[tuple[_Name, bool]]:
    """As in "the wave equation (3)" and "(3) is the wave equation"."""
    if _IS_STATEMENT.search(before[-14:].rstrip("s ")):
        yield from ((name, True) for name in _names_in(before[-50:], notions) if not name.after)
    if after.lstrip().startswith(("is ", "are ")) and not _PART_OF.search(before):
        yield from ((name, True) for name, is_stated in _after(f"this {after}", notions) if is_stated)


def _names_in(text: str, notions: Notions) -> Iterator[_Name]:
    """Each law's name, and each phrase such as "pentagon equation" that the vocabulary lacks."""
    words = _WORD.findall(text)
    laws, may_end_name = _law_names(notions.vocabulary), _may_end_name(notions.vocabulary)
    for at in compress(range(len(words)), map(may_end_name, words)):
        keys = list(map(name_key, words[: at + 3]))  # a name may go on with "of motion"
        key = keys[at].rpartition(" ")[2]
        stop = at + 1
        names = ((start, " ".join(keys[start:stop])) for start in range(max(stop - _LONGEST_NAME, 0), at))
        start, law = next(((start, laws[key][name]) for start, name in names if name in laws.get(key, ())), (0, None))
        notion = Notion(law.label, law) if law else None
        if law is None and key in _HEADS:
            start, stop, notion = _other_name(words, at, notions)
        if notion:
            before, after = (" ".join(["", *part]).lower() for part in (words[:start], words[stop:]))
            yield _Name(notion, " ".join(keys[start:stop]), before, after, is_law=law is not None)


def _other_name(words: list[str], head: int, notions: Notions) -> tuple[int, int, Notion | None]:
    """The name around a word such as "equation", with its start and stop."""
    phrase, stop = phrase_ending(words, head + 1), head + 1
    start = stop - len(phrase)
    if words[stop : stop + 2] in (["of", "motion"], ["of", "state"]):
        return start, stop + 2, notions.named([singular(words[head]), *words[stop : stop + 2]])
    while start and is_plain(words[start - 1]):
        start -= 1
    is_verb = words[start - 1].lower() in ("we", "to", "and") if start else False  # as in "we sum equation (3)"
    if len(phrase) < 2 or phrase[-2].lower() in _NO_NAMES or (is_verb and len(phrase) == 2 and phrase[0].islower()):
        return start, stop, None
    return start, stop, notions.known_ending(phrase, len(phrase)) or notions.named(phrase)


@lru_cache(maxsize=1)
def _may_end_name(vocabulary: Vocabulary) -> Callable[[str], bool]:
    """Whether a word is the last of some law's name, or a word such as "equation"."""
    endings = _HEADS.union(_law_names(vocabulary))

    @memoized(1 << 16)
    def may_end_name(word: str) -> bool:
        return name_key(word).rpartition(" ")[2] in endings

    return may_end_name


@lru_cache(maxsize=1)
def _law_names(vocabulary: Vocabulary) -> dict[str, dict[str, Concept]]:
    """Last word → name → law. An imported law must be named after someone: "linear equation" is no law."""
    names: dict[str, dict[str, Concept]] = {}
    ours = {law.concept.qid for law in laws() if law.concept.kind == "law"}
    for key, (sense, *_) in vocabulary.index.items():
        concept = vocabulary.concepts[sense.qid]
        if sense.qid in ours or (concept.kind == "law" and not sense.name.islower()):
            names.setdefault(key.rpartition(" ")[2], {})[key] = concept
    return names
