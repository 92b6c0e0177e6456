"""Puts together what an equation's structure, its symbols and the prose around it say."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from math import exp

from mathkb.linking.formulas.matching import ENOUGH, Match, Matcher, is_step
from mathkb.linking.formulas.meanings import agrees
from mathkb.linking.formulas.naming import Naming
from mathkb.linking.formulas.patterns import Trust
from mathkb.linking.formulas.quantities import given_quantity, gives
from mathkb.linking.terms.names import Notions
from mathkb.linking.vocabulary.subjects import GROUPS, fit
from mathkb.model import Article, Concept, Equation, FormulaLink, Identifier, Link, Role

_PHYSICS = frozenset(GROUPS["all-physics"])
_NAME_STATED, _NAME_NEAR, _OUT_OF_PLACE = 4.2, 2.0, 1.0  # points
_LONGEST_QUOTE = 400


def score_of(points: float) -> float:
    """Points as a score: from 0.6 where the evidence is just enough, towards 1."""
    return round(1 - 0.4 * exp((ENOUGH - points) / 2.5), 3)


class Linker:
    def __init__(
        self,
        article: Article,
        identifiers: Iterable[Identifier],
        notions: Notions,
        named: dict[int, list[Naming]],
        matcher: Matcher,
    ) -> None:
        self.article, self.matcher = article, matcher
        self.vocabulary, self.subjects = notions.vocabulary, notions.subjects
        self.namings = named
        self.meanings: dict[str, dict[str, Identifier]] = defaultdict(dict)
        for identifier in identifiers:
            for anchor in identifier.equations:
                self.meanings[anchor][identifier.symbol] = identifier

    def links(self) -> Iterator[FormulaLink]:
        found = [(equation, *self._links_of(equation)) for equation in self.article.equations]
        displays: dict[str, list[Link]] = defaultdict(list)
        for equation, laws, _ in found:
            displays[equation.group or equation.anchor] += laws
        for equation, laws, quantity in found:
            wholes = self._wholes(laws, displays[equation.group or equation.anchor]) if laws else ()
            best: dict[str, FormulaLink] = {}
            for link in sorted([*wholes, *laws], key=lambda link: -link.score):
                best.setdefault(link.qid, FormulaLink(equation.anchor, "law", link))
            if quantity:
                best.setdefault(quantity.qid, FormulaLink(equation.anchor, "quantity", quantity))
            yield from best.values()

    def _links_of(self, equation: Equation) -> tuple[list[Link], Link | None]:
        """The laws that an equation is, and the quantity that it gives."""
        meanings = self.meanings.get(equation.anchor, {})
        named = self.namings.get(equation.position, [])
        by_form = (
            [] if is_step(self.article, equation) and not named else list(self._by_structure(equation, meanings, named))
        )
        laws = [link for role, link in by_form if role == "law"]
        stated = ((naming.notion.concept, naming.sentence) for naming in named if naming.is_stated)
        laws += [self._by_name(concept, place) for concept, place in stated if concept and self._fits_subject(concept)]
        # The quantity that the text names comes before that of the form, and that before a symbol's customary one.
        by_symbol, is_stated = given_quantity(self.article, equation, meanings, self.vocabulary)
        quantities = [link for role, link in by_form if role == "quantity" and not is_stated]
        return laws, max(quantities, key=lambda link: link.score, default=by_symbol)

    def _by_structure(
        self, equation: Equation, meanings: Mapping[str, Identifier], named: list[Naming]
    ) -> Iterator[tuple[Role, Link]]:
        """For each statement in the equation, the known formula that fits it best, if that is well enough."""
        names = {symbol: i.name for symbol, i in meanings.items() if i.name and i.sentence is not None}
        near = {naming.notion.concept.qid: naming for naming in named if naming.notion.concept}
        for rivals in self.matcher.matches(equation.latex, names):
            weighed = [(self._in_context(match, equation, near), match) for match in rivals]
            points, match = max(weighed, key=lambda pair: pair[0])
            if points >= ENOUGH:
                concept = self.vocabulary.concepts[match.pattern.qid]
                evidence = _describe(match, names, is_named=concept.qid in near)
                yield match.pattern.role, Link(concept.qid, concept.label, score_of(points), evidence)

    def _in_context(self, match: Match, equation: Equation, near: Mapping[str, Naming]) -> float:
        concept = self.vocabulary.concepts.get(match.pattern.qid)
        if concept is None or (match.pattern.role == "quantity" and not gives(equation, match)):
            return 0
        if naming := near.get(concept.qid):
            return match.points + (_NAME_STATED if naming.is_stated else _NAME_NEAR)
        is_example = match.pattern.trust is Trust.ITEM and match.pattern.role == "law" and concept.kind != "law"
        is_physics = bool(concept.subjects) and _PHYSICS.issuperset(concept.subjects)
        is_foreign = is_physics and bool(self.subjects) and _PHYSICS.isdisjoint(self.subjects)
        return match.points - _OUT_OF_PLACE * (is_example or (is_foreign and not match.pattern.is_shape))

    def _by_name(self, concept: Concept, sentence: int) -> Link:
        evidence = f"named in the text: {self.article.quote(sentence, 0, _LONGEST_QUOTE)}"
        return Link(concept.qid, concept.label, score_of(_NAME_STATED), evidence)

    def _fits_subject(self, law: Concept) -> bool:
        """Whether a law's name means that law in this field. "Master equation" may not; a person's name does."""
        is_plain = law.label.islower() and law.label.endswith(" equation")
        return not (is_plain and self.subjects) or fit(law.subjects, self.subjects[:2]) > 0

    def _wholes(self, laws: list[Link], display: list[Link]) -> Iterator[Link]:
        """Links to the systems that these laws belong to, ranked first where a display has two of their parts."""
        concepts = self.vocabulary.concepts
        parts = Counter(whole for qid in {link.qid for link in display} for whole in concepts[qid].part_of)
        score = round(min(max(link.score for link in display) + 0.01, 1), 3)
        for link in laws:
            for whole in map(concepts.get, concepts[link.qid].part_of):
                if whole is None or whole.kind != "law":
                    continue
                if parts[whole.qid] > 1:
                    yield Link(whole.qid, whole.label, score, f"the display has {link.label} and other parts of it")
                else:
                    yield Link(whole.qid, whole.label, round(link.score - 0.01, 3), f"{link.label} is part of it")


def _describe(match: Match, names: Mapping[str, str], is_named: bool) -> str:
    form = f"{'is a variant of' if match.is_variant else 'has the form'} ${match.pattern.tex}$"
    named = [symbol for symbol, slot in match.bound.items() if symbol in names and agrees(names[symbol], slot.meaning)]
    reasons = [form if match.pattern.trust is Trust.OURS else f"{form}, from Wikidata"]
    if usual := [f"${symbol}$" for symbol in match.bound if symbol not in named]:
        reasons.append(f"it has the usual {', '.join(usual)}")
    reasons += [f"${symbol}$ is the {names[symbol]}" for symbol in named]
    return "; ".join([*reasons, *["its name is near"] * is_named])
