"""The quantity that an equation gives: the meaning of the symbol that it defines."""

import re
from collections.abc import Mapping

from mathkb.formula import parse
from mathkb.formula.notation import letter
from mathkb.linking.formulas.matching import Match
from mathkb.linking.vocabulary import Vocabulary, name_key
from mathkb.model import DISPLAY, Article, Concept, Equation, Identifier, Link

_INTRODUCING = re.compile(r"\b(?:where|with|[Ll]et|set|setting|defin\w+|introduc\w+|denot\w+|put)\b[^,]*$")
# These names more often mean something else: a statistical weight, the shape of an event, a meson's coupling.
_NEEDS_NEAR = {
    "weight": re.compile("gravit|buoyan|force"),
    "thrust": re.compile("force|engine|propel|rocket"),
    "decay constant": re.compile("rate|exponential|life"),
}
_SURE = 0.6
_NEAR = 12  # sentences
_OPERATORS = (r"\mathbb{E}", r"\mathbb{P}")  # E[X] = 1 is about X


def given_quantity(
    article: Article, equation: Equation, meanings: Mapping[str, Identifier], vocabulary: Vocabulary
) -> tuple[Link | None, bool]:
    """The link, and whether the text states the meaning that it rests on."""
    symbol = parse(equation.latex).defines
    identifier = meanings.get(symbol) if symbol and symbol not in _OPERATORS else None
    if identifier is None or identifier.name is None or (link := identifier.link) is None:
        return None, False
    concept = vocabulary.concepts.get(link.qid)
    if concept is None or concept.kind not in ("quantity", "constant"):
        return None, False
    if not _names(identifier.name, concept) or not _holds_at(article, equation, identifier, concept):
        return None, False
    evidence = f"it gives ${symbol}$, the {identifier.name}"
    return Link(link.qid, link.label, round(link.score * 0.8, 3), evidence), identifier.sentence is not None


def _names(name: str, concept: Concept) -> bool:
    """Whether a name spells the concept out. A "total charge" may be any charge, and not the electric one."""
    words = f" {name_key(name)} "
    label = name_key(concept.label)
    phrases = (key for key in map(name_key, concept.aliases) if " " in key or label.startswith(key))
    return f" {label} " in words or any(f" {phrase} " in words for phrase in phrases)


def _holds_at(article: Article, equation: Equation, identifier: Identifier, concept: Concept) -> bool:
    """Whether a meaning is sure enough here. Letters are reused, so a distant or conventional one needs support."""
    around = article.sentences[max(equation.sentence - 2, 0) : equation.sentence + 2]
    prose = " ".join(sentence.text for sentence in around).lower()
    if concept.label in _NEEDS_NEAR and not _NEEDS_NEAR[concept.label].search(prose):
        return False
    noun = concept.label.split()[-1].lower()
    if noun in prose:
        return True
    if concept.kind == "constant" or identifier.score < _SURE or _introduces(article, equation):
        return False
    if identifier.sentence is None:
        return identifier.symbol in concept.symbols
    is_near = abs(identifier.sentence - equation.sentence) <= _NEAR
    return is_near or identifier.symbol != letter(identifier.symbol)


def _introduces(article: Article, equation: Equation) -> bool:
    """Whether an equation brings in its symbol anew, perhaps as a mere abbreviation."""
    sentence = article.sentences[equation.sentence]
    lead = sentence.text.split(DISPLAY)[sentence.equations.index(equation.position)]
    return parse(equation.latex).clauses[0].relations[0] in (":=", r"\equiv") or bool(_INTRODUCING.search(lead[-40:]))


def gives(equation: Equation, match: Match) -> bool:
    """Whether an equation is solved for the pattern's quantity: p = mv gives the momentum, but v = p/m does not."""
    defined, wanted = parse(equation.latex).defines, parse(match.pattern.tex).defines
    return defined is None or wanted is None or defined not in match.bound or match.bound[defined].symbol == wanted
