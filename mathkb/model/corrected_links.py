"""Lays a person's choices of concept over what the linker found."""

from msgspec.structs import replace

from mathkb.model.analysis import Analysis, FormulaLink, Identifier, Link, Mention, StatementLink
from mathkb.model.assertions import Assertion


def with_link(analysis: Analysis, assertion: Assertion, now: dict[str, str]) -> Analysis | None:
    """The analysis with one link chosen or removed, or None if what it spoke of is gone."""
    if assertion.pins and not now:
        return None
    if assertion.replaces and assertion.symbol is None:  # a symbol has but one link anyway
        removal = replace(assertion, kind="unlinked", qid=assertion.replaces, replaces=None)
        analysis = with_link(analysis, removal, now) or analysis
    anchor = next(iter(now.values()), None)
    chosen = None
    if assertion.kind == "linked":
        chosen = Link(assertion.qid or "", assertion.label or "", 1.0, f"chosen on {assertion.time[:10]}")
    if assertion.symbol is not None:
        return _of_symbol(analysis, assertion, anchor, chosen)
    if anchor is not None:
        is_statement = any(statement.anchor == anchor for statement in analysis.article.statements)
        return (_of_statement if is_statement else _of_equation)(analysis, assertion, anchor, chosen)
    return _of_article(analysis, assertion, chosen)


def _of_symbol(analysis: Analysis, assertion: Assertion, anchor: str | None, chosen: Link | None) -> Analysis | None:
    meanings = [identifier for identifier in analysis.identifiers if identifier.symbol == assertion.symbol]
    if anchor is not None:
        meanings = [meaning for meaning in meanings if anchor in meaning.equations]
    elif len(meanings) > 1:
        meanings = [meaning for meaning in meanings if meaning.name == assertion.name]
    if not meanings:
        return None
    old = meanings[0]
    spellings = [one for one in analysis.identifiers if one.tensor == old.tensor] if old.tensor else [old]
    is_stated = any(one.sentence is not None for one in spellings)

    def corrected(one: Identifier) -> Identifier:
        if not any(one is spelling for spelling in spellings):
            return one
        return _linked(one, chosen, is_stated) if chosen else _unlinked(one, assertion.qid, is_stated)

    return replace(analysis, identifiers=tuple(map(corrected, analysis.identifiers)))


def _linked(identifier: Identifier, link: Link, is_stated: bool) -> Identifier:
    if identifier.name and is_stated:
        return replace(identifier, link=link)
    # A name that no sentence gave was a guess, and goes with the link that it came from.
    return replace(identifier, link=link, name=link.label, score=link.score, evidence=link.evidence)


def _unlinked(identifier: Identifier, qid: str | None, is_stated: bool) -> Identifier:
    if identifier.link is None or identifier.link.qid != qid:
        return identifier
    if is_stated:
        return replace(identifier, link=None)
    return replace(identifier, link=None, name=None, score=0.0, evidence="")


def _of_equation(analysis: Analysis, assertion: Assertion, anchor: str, chosen: Link | None) -> Analysis:
    kept = (found for found in analysis.formula_links if (found.equation, found.link.qid) != (anchor, assertion.qid))
    added = [FormulaLink(anchor, assertion.role or "law", chosen)] if chosen else []
    return replace(analysis, formula_links=(*added, *kept))


def _of_statement(analysis: Analysis, assertion: Assertion, anchor: str, chosen: Link | None) -> Analysis:
    same = [one for one in analysis.statement_links if (one.statement, one.link.qid) == (anchor, assertion.qid)]
    kept = (found for found in analysis.statement_links if found not in same)
    # To confirm that a proof uses a theorem is not to say that it states it.
    role = same[0].role if same else "theorem" if assertion.role == "law" else "defines"
    added = [StatementLink(anchor, role, chosen)] if chosen else []
    return replace(analysis, statement_links=(*added, *kept))


def _of_article(analysis: Analysis, assertion: Assertion, chosen: Link | None) -> Analysis:
    same = [mention for mention in analysis.mentions if mention.link.qid == assertion.qid]
    added = [replace(same[0], link=chosen) if same else Mention(chosen.label, 1, chosen)] if chosen else []
    return replace(analysis, mentions=(*added, *(mention for mention in analysis.mentions if mention not in same)))
