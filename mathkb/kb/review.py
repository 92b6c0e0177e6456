"""The review queue, and concepts to choose from when correcting a link."""

from typing import Any

from mathkb.errors import NotFoundError, UsageError, did_you_mean
from mathkb.kb.papers import Papers, ResultName, find_id
from mathkb.kb.records import ReviewItem, Suggestion
from mathkb.model import Article, Identifier, Link
from mathkb.model.paper import Paper
from mathkb.model.results import EQUATION, Result

_LONGEST_QUEUE = 100_000
_HIGHEST = 0.999  # that a prediction is shown with; 1 is for what a person said
_VERBS = {"quantity": "gives", "defines": "defines", "uses": "uses"}


class Review(Papers):
    def review(self, article: str | None = None, *, limit: int = 20) -> list[ReviewItem]:
        """The least certain edges and links that nobody has judged yet."""
        limit, most = min(limit, _LONGEST_QUEUE), 1.0
        if article:
            ids = [find_id(self.store, article) or self.paper(article).id]
        else:
            rows = self.store.rows("least-certain", limit=limit)
            ids = [row["id"] for row in rows]
            if rows and len(rows) == limit and (score := float(rows[-1]["review"].partition(" ")[0])) < _HIGHEST:
                most = score + 1e-9  # these articles hold enough that is no more certain; the score is rounded
        return [_item(row) for row in self.store.rows("review", ids=ids, most=most, limit=limit)]

    def suggest(
        self,
        article: str | None,
        *,
        equation: ResultName | None = None,
        symbol: str | None = None,
        text: str | None = None,
        limit: int = 10,
    ) -> list[Suggestion]:
        """Concepts to choose from for a symbol or a result, or for a name that is being typed; the best first."""
        from mathkb import linking
        from mathkb.linking.vocabulary import load_vocabulary
        from mathkb.linking.vocabulary.subjects import stated_subjects

        paper, vocabulary = self.paper(article) if article else None, load_vocabulary()
        subjects = stated_subjects(paper.article if paper else Article("", ""))

        def named(phrase: str | None) -> list[Link]:
            return linking.suggest(phrase, vocabulary, subjects, limit) if phrase else []

        where = paper.result(equation) if paper and equation is not None else None
        if paper is None or (text and text.strip()):
            found = named(text)
        elif symbol is not None:
            meaning = meaning_of(paper, symbol, where)
            usual = [concept for concept in vocabulary.concepts.values() if meaning.symbol in concept.symbols]
            usual.sort(key=lambda c: (c.qid not in paper.concepts, not c.built_in, c.symbols.index(meaning.symbol)))
            found = [*([meaning.link] if meaning.link else []), *named(meaning.name)]
            found += (Link(concept.qid, concept.label, 0.2, f"often written {meaning.symbol}") for concept in usual)
        elif where is not None:
            prose = _prose_about(paper, where).casefold()
            found = [linked.link for linked in paper.links_of(where)]
            found += (mention.link for mention in paper.mentions if mention.text.casefold() in prose)
            found += (meaning.link for meaning in paper.symbols_of(where) if meaning.link)
        else:
            found = [mention.link for mention in paper.mentions]
        first = {link.qid: link for link in reversed(found)}
        return [
            Suggestion(qid, link.label, link.score, link.evidence, known.description if known else "")
            for qid in list(dict.fromkeys(link.qid for link in found))[:limit]
            for link, known in [(first[qid], vocabulary.concepts.get(qid))]
        ]


def meaning_of(paper: Paper, symbol: str, where: Result | None) -> Identifier:
    """The meaning that a symbol has in an equation or in the paper. `SYMBOL@N` names its Nth meaning."""
    from mathkb.formula import canonical_symbol

    bare, _, nth = symbol.rpartition("@")
    symbol, index = (bare, int(nth) - 1) if bare and nth.isdecimal() and int(nth) else (symbol, None)
    found = [meaning for meaning in paper.identifiers if meaning.symbol in (symbol, canonical_symbol(symbol))]
    found = found if index is None else found[index : index + 1]
    found = [meaning for meaning in found if where is None or where.anchor in meaning.equations]
    place = f"equation {where.name}" if where else paper.id
    if not found:
        hint = did_you_mean(symbol, (one.symbol for one in (paper.symbols_of(where) if where else paper.identifiers)))
        raise NotFoundError(f"{place} has no symbol {symbol}{hint}; `mathkb show` lists them")
    if len(found) > 1:
        names = ", ".join(f"{symbol}@{at} is {meaning.name or 'unnamed'}" for at, meaning in enumerate(found, 1))
        raise UsageError(f"{symbol} has several meanings in {place} ({names}); name one, or an equation that uses it")
    return found[0]


def _prose_about(paper: Paper, result: Result) -> str:
    article = paper.article
    if result.type != EQUATION:
        return f"{article.statements[result.position].name} {result.latex}"
    sentence = article.equations[result.position].sentence
    return " ".join(map(article.quote, range(max(0, sentence - 1), sentence + 1)))


def _item(row: dict[str, Any]) -> ReviewItem:
    said, concept = row["edge"], f"{row['label']} ({row['qid']})"
    known = {"article": row["id"], "title": row["title"], "score": said["score"], "evidence": said["evidence"]}
    if row["qid"] is None:
        premise, result = results = Result(*row["premise"]), Result(*row["result"])
        known |= {
            "score": min(said["score"], _HIGHEST),
            "description": f"{premise.name_in(result.article)} → {result.name}",
        }
        return ReviewItem(kind="edge", results=results, equation=result.anchor, premise=premise.anchor, **known)
    known |= {"qid": row["qid"], "label": row["label"]}
    if row["type"] == "EXPRESSES":
        result = Result(*row["result"])
        known["description"] = f"{result.name} {_VERBS.get(said['role'], 'is')} {concept}"
        known["verb"] = _VERBS.get(said["role"], "states").removesuffix("s")
        known["role"] = "quantity" if said["role"] in ("quantity", "defines") else "law"
        return ReviewItem(kind="formula", results=(result,), equation=result.anchor, **known)
    first = tuple(sorted((Result(*user) for user in row["users"]), key=lambda user: user.order)[:1])
    known |= {"description": f"{row['symbol']} is {concept}", "evidence": row["evidence"] or said["evidence"]}
    known |= {"symbol": row["symbol"], "meaning": f"{row['symbol']}@{row['node'].rpartition('@')[2]}"}
    return ReviewItem(
        kind="symbol", results=first, equation=first[0].anchor if first else None, name=row["name"], **known
    )
