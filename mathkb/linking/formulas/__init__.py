"""Which law each equation is, and which quantity it gives."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from mathkb.linking.formulas.index import built_in_index, indexes
from mathkb.linking.formulas.linker import Linker, score_of
from mathkb.linking.formulas.matching import ENOUGH, Matcher
from mathkb.linking.formulas.naming import Naming, namings
from mathkb.linking.formulas.patterns import Trust
from mathkb.linking.formulas.window import link_by_window
from mathkb.linking.phrases import article_subjects
from mathkb.linking.terms.names import Notions
from mathkb.linking.vocabulary import Vocabulary
from mathkb.model import Article, FormulaLink, Identifier

__all__ = ["LawMeaning", "Matcher", "Method", "law_meanings", "link_formulas", "matcher_for"]

Method = Literal["default", "window"]


class LawMeaning(Struct, frozen=True):
    name: str
    score: float
    evidence: str


def matcher_for(vocabulary: Vocabulary) -> Matcher:
    """A matcher for one paper, which its stages may share."""
    return Matcher(indexes(vocabulary))


def link_formulas(
    article: Article,
    identifiers: Iterable[Identifier],
    vocabulary: Vocabulary,
    method: Method = "default",
    *,
    named: dict[int, list[Naming]] | None = None,
    matcher: Matcher | None = None,
) -> tuple[FormulaLink, ...]:
    """In the order of the equations, each one's best link first.

    `window` is the published baseline. `named` is what `namings` gives, if the caller has it already.
    """
    if method == "window":
        return tuple(link_by_window(article, vocabulary))
    notions = Notions(vocabulary, article_subjects(article, vocabulary))
    named = namings(article, notions) if named is None else named
    return tuple(Linker(article, identifiers, notions, named, matcher or matcher_for(vocabulary)).links())


def law_meanings(tex: str, matcher: Matcher | None = None) -> dict[str, LawMeaning]:
    """What the symbols of a formula mean, if it is a built-in law in its usual letters: c, in E = mc²."""
    meanings = {}
    for rivals in (matcher or Matcher([built_in_index()])).matches(tex, {}):
        best = max(rivals, key=lambda match: match.points)
        is_ours = best.pattern.trust is Trust.OURS
        if is_ours and best.points >= ENOUGH and len(best.bound) > len(best.pattern.slots) / 2:
            for symbol, slot in best.bound.items():
                if slot.meaning:
                    meanings[symbol] = LawMeaning(slot.meaning, score_of(best.points), f"as in ${best.pattern.tex}$")
    return meanings
