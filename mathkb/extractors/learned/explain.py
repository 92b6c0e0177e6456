"""Writes an edge's evidence, in words that a reader can check against the paper."""

from mathkb.extractors.evidence import excerpt
from mathkb.extractors.learned.context import EquationContext

_MOST_SYMBOLS = 4
_CLOSE = 2  # sentences between a reference and the display that it speaks of


def explain(context: EquationContext, premise: int, result: int, bridged: bool) -> str:
    source, target = context.equations[premise], context.equations[result]
    if target.continues and premise == result - 1:
        return f"{target.name} continues the calculation in {source.name}"
    if quoted := _citing_words(context, result, premise):
        return quoted
    if result in context.claims[premise]:
        return f"{source.name} is a step in the proof of {target.name}"
    if bridged:
        relation = f"{source.name} leads to {target.name} by unnumbered steps"
    else:
        relation = _relation(context, premise, result)
    lead = context.passages[max(premise, result)].lead
    return f"{relation}: “{excerpt(context.article, lead.sentence, lead.end)}”" if lead.words else relation


def _citing_words(context: EquationContext, position: int, cited: int) -> str | None:
    """The nearest words around a display that cite the other equation."""
    passage, name = context.passages[position], context.equations[position].name
    lead, follow = passage.lead, passage.follow
    citings = [context.citings[index] for index in context.citings_near[position].get(cited, ())]
    for citing in sorted(citings, key=lambda one: abs(one.sentence - lead.sentence)):
        if citing.next_display == passage.run and citing.sentence == lead.sentence:
            return excerpt(context.article, citing.sentence, citing.offset, lead.end)
        if citing.next_display <= position and citing.sentence >= lead.sentence - _CLOSE:
            return f"Before {name}: “{excerpt(context.article, citing.sentence, citing.offset)}”"
        if citing.next_display == position + 1 and citing.sentence <= follow.sentence:
            return f"After {name}: “{excerpt(context.article, citing.sentence, citing.offset)}”"
    return None


def _relation(context: EquationContext, premise: int, result: int) -> str:
    source, target = context.equations[premise].name, context.equations[result].name
    given, taken = context.parts[premise], context.parts[result]

    def listed(symbols: frozenset[str]) -> str:
        in_order = [symbol for symbol in context.formulas[premise].symbols if symbol in symbols]
        return ", ".join(f"${symbol}$" for symbol in in_order[:_MOST_SYMBOLS])

    if given.left and given.left == taken.left:
        return f"{target} has the same left side as {source}"
    if used := given.defined & (taken.symbols - taken.defined):
        return f"{source} gives {listed(used)}, which {target} uses"
    if shared := given.symbols & taken.symbols:
        return f"{source} and {target} share {listed(shared)}"
    return f"{target} comes {'after' if premise < result else 'before'} {source}"
