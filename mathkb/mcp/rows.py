"""Records as lines of text. Plain TeX costs an assistant fewer tokens than JSON, which doubles every backslash."""

from collections.abc import Iterable, Iterator

from mathkb.kb.citations import ReferenceReport
from mathkb.kb.records import ConceptEntry, ConceptReport, Dependent, FormulaHit, Listing, Related, Step, TextHit
from mathkb.kb.sections import Outline, OutlineEntry, Passage, ResultInContext, SectionText, SentenceHit
from mathkb.kb.shared_formulas import Twin
from mathkb.mcp.replies import clipped
from mathkb.model import Concept, Identifier, Link
from mathkb.model.paper import Paper, ResultSource
from mathkb.model.results import EQUATION, Result
from mathkb.support.wording import plural

_TITLE_BYTES = 80
_QUOTE_BYTES = 300
_EVIDENCE_BYTES = 400
_IN_A_LIST = 8


def row(*parts: object) -> str:
    return " | ".join(str(part) for part in parts if part)


def name(result: Result) -> str:
    """A name that the tools take."""
    return result.name if result.number else result.anchor


def place(result: Result) -> str:
    return f"{result.article} {name(result)}"


def located(result: Result) -> str:
    """The same, with where a reader finds it if it has no number."""
    return place(result) + (f" [{result.place}]" if result.place else "")


def quoted(result: Result) -> str:
    """Its place and the beginning of its text."""
    text = clipped(result.latex, _QUOTE_BYTES)
    return f"{located(result)}: " + (f"$${text}$$" if result.type == EQUATION else text)


def why(score: float | None, evidence: str | None, kind: str | None = "predicted") -> str:
    """How sure the machine is, or that a person said so; and the evidence."""
    sureness = f"score {score or 0:.2f}" if kind == "predicted" else kind or ""
    return f"{sureness}: {clipped(evidence, _EVIDENCE_BYTES)}" if evidence else sureness


def some(names: Iterable[str], most: int = _IN_A_LIST) -> str:
    listed = list(names)
    return ", ".join(listed[:most]) + (f" and {len(listed) - most} more" if len(listed) > most else "")


def listing(found: Listing) -> str:
    return row(f"article {found.id}", found.title, plural(found.equations, "equation"), some(found.categories))


def text_hit(hit: TextHit) -> str:
    meanings = (f"${one.symbol}$ ({one.name}) in {some(one.equations, 3) or 'the prose'}" for one in hit.meanings[:4])
    return row(f"article {hit.article}", hit.title, *meanings)


def concept_entry(entry: ConceptEntry | Concept) -> str:
    return row(entry.qid if entry.kind == "term" else f"{entry.kind} {entry.qid}", entry.label, entry.description)


def formula_hit(hit: FormulaHit) -> str:
    return row(quoted(hit), f"{hit.match}, score {hit.score:.2f}")


def sentence_hit(hit: SentenceHit) -> str:
    within = hit.within and f"under {name(hit.within)}"
    return row(clipped(heading(hit.section), _TITLE_BYTES), within, clipped(hit.text, _EVIDENCE_BYTES))


def result_in_context(found: ResultInContext, twins: Iterable[Twin]) -> Iterator[str]:
    paper, result = found.paper, found.result
    if result.type == EQUATION:
        yield f"formula: $${result.latex}$$"
    yield from (f"text: {passage.text}" for passage in found.passages)
    for one in paper.links_of(result):
        yield row(f"concept ({one.role}): {_link(one.link)}", why(one.link.score, one.link.evidence))
    for use in paper.terms_of(result):
        yield row(f"term ({use.role}): {use.name}", why(use.score, use.evidence))
    for other, claim in paper.neighbours(result.anchor, to_premises=True):
        yield row(f"rests on {quoted(other)}", why(claim.score, claim.evidence, claim.kind))
    yield from map(source, paper.sources_of(result))
    if later := paper.neighbours(result.anchor, to_premises=False):
        yield "leads to " + some((place(other) for other, _ in later), 20)
    for twin in twins:
        yield row(f"same formula as {place(twin)}", twin.date, why(twin.score, twin.evidence))
    meanings = [(symbol, _meaning(paper, symbol)) for symbol in found.symbols]
    yield from (f"symbol ${symbol.symbol}$: {meaning}" for symbol, meaning in meanings if meaning)
    if unexplained := [f"${symbol.symbol}$" for symbol, meaning in meanings if not meaning]:
        yield f"no meaning was found for: {', '.join(unexplained)}"
    yield from (f"proof: {_passage(passage)}" for passage in found.proof)


def source(taken: ResultSource) -> str:
    held = f"in the library as {', '.join(taken.held)}" if taken.held else _absent(taken.arxiv, taken.doi)
    return row(f"taken from {taken.name}: {clipped(taken.text, _QUOTE_BYTES)}", held, why(taken.score, taken.evidence))


def step(found: Step, nearer: str, relation: str) -> str:
    edge = f"{relation} {nearer}, {why(found.score, found.evidence, found.kind)}"
    return row(f"depth {found.depth}", quoted(found), edge)


def concept(report: ConceptReport) -> Iterator[str]:
    yield from (f"formula: $${formula}$$" for formula in report.concept.formulas[:1])
    symbols = (f"${symbol}$ in {plural(count, 'article')}" for symbol, count in report.symbols.items())
    lists = {
        "same as": some(_related([*report.broader, *report.narrower], same=True)),
        "broader": some(_related(report.broader)),
        "narrower": some(_related(report.narrower)),
        "symbols": some(symbols),
        "named in the prose of": ", ".join(report.mentioned_in[:20]) + " and more" * (len(report.mentioned_in) > 20),
    }
    yield from (f"{heading}: {listed}" for heading, listed in lists.items() if listed)
    for one in report.equations:
        yield row(
            quoted(one), f"as ${one.symbol}$" if one.symbol else f"role: {one.role}", why(one.score, one.evidence)
        )


def dependent(found: Dependent) -> str:
    names = found.route_names if len(found.route_names) <= 6 else (*found.route_names[:2], "…", *found.route_names[-3:])
    route = f"by {' → '.join(names)}" if found.depth else ""
    return row(f"depth {found.depth}", quoted(found), f"from {found.label} ({found.role})", route)


def outline(found: Outline) -> Iterator[str]:
    paper, article = found.paper, found.paper.article
    categories = (one.code + " (predicted)" * (one.source == "predicted") for one in article.categories)
    yield row(some(article.authors), article.date, some(categories), article.doi and f"DOI {article.doi}")
    yield f"abstract: {article.abstract}" if article.abstract else ""
    yield f"key equation: {quoted(paper.by_anchor[paper.key_equation])}" if paper.key_equation else ""
    for entry in found.sections:
        titles = {one: article.statements[one.position].name for one in entry.results if one.type != EQUATION}
        statements = (
            name(one) + (f" [{clipped(title, _TITLE_BYTES)}]" if (title := titles[one] or one.place) else "")
            for one in titles
        )
        yield row(heading(entry), ", ".join(statements), _equations(entry.results))


def heading(entry: OutlineEntry) -> str:
    return f"section {entry.name}" + (f": {entry.title}" if entry.title else "")


def section(text: SectionText) -> Iterator[str]:
    yield heading(text)
    yield from map(_passage, text.passages)


def reference(entry: ReferenceReport) -> Iterator[str]:
    held = (f"in the library as {one.article} (score {one.score:.2f})" for one in entry.refers_to)
    ids = "" if entry.refers_to else _absent(entry.arxiv, entry.doi)
    yield row(f"[{entry.label or entry.key}] {clipped(entry.text, _QUOTE_BYTES)}", *held, ids)
    yield from _taken(entry)


def citing(entry: ReferenceReport) -> Iterator[str]:
    yield row(f"article {entry.article}", entry.article_title, f"cites it as [{entry.label or entry.key}]")
    yield from _taken(entry)


def _taken(entry: ReferenceReport) -> Iterator[str]:
    for one in entry.results:
        premise = some(map(place, one.premises)) or ", ".join(
            filter(None, (f"[{entry.label or entry.key}]", one.locator))
        )
        yield row(f"- {place(one)} rests on {premise}", why(one.score, one.evidence))


def _absent(arxiv: str | None, doi: str | None) -> str:
    return ", ".join(filter(None, ("not in the library", arxiv and f"arXiv:{arxiv}", doi and f"DOI {doi}")))


def _meaning(paper: Paper, symbol: Identifier) -> str:
    """Empty if nothing is known of it."""
    defining = some((name(paper.by_anchor[anchor]) for anchor in symbol.defined_by), 3)
    return row(
        symbol.name or symbol.type,
        symbol.link and (symbol.link.qid if symbol.link.label == symbol.name else _link(symbol.link)),
        symbol.definition and f"${clipped(symbol.definition, _QUOTE_BYTES)}$",
        defining and f"defined by {defining}",
        symbol.name and why(symbol.score, symbol.evidence),
    )


def _equations(results: list[Result]) -> str:
    numbered = [name(one) for one in results if one.type == EQUATION and one.number]
    others = sum(one.type == EQUATION for one in results) - len(numbered)
    span = f"{numbered[0]} to {numbered[-1]}" if len(numbered) > 2 else ", ".join(numbered)
    return " and ".join(filter(None, (span, plural(others, "unnumbered equation") if others else "")))


def _related(concepts: list[Related], *, same: bool = False) -> Iterator[str]:
    return (f"{one.label} ({one.qid})" for one in concepts if (one.relation == "SAME_AS") == same)


def _link(link: Link) -> str:
    return f"{link.label} ({link.qid})"


def _passage(passage: Passage) -> str:
    lead = passage.heading or (passage.kind.capitalize() if passage.kind in ("caption", "footnote") else "")
    return f"{lead.rstrip('.')}. {passage.text}" if lead else passage.text
