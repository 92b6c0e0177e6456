"""The nodes of an article's bibliography, and the keys by which entries and cited works find each other."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from mathkb.cypher.schema import REFERENCE_KEYS
from mathkb.linking.citations import works
from mathkb.model import Article, BibEntry, TakenFrom
from mathkb.model.entry import StoredArticle
from mathkb.model.graph import Edge, Node
from mathkb.model.names import folded
from mathkb.support.digest import digest

# The prefixes of an article's own lookup keys: for what it is, and for what it cites that no Reference node can hold.
WORK, CITES = "work ", "cites "

_LONGEST_KEY_IN_ID = 200


def stored_key(key: str) -> str:
    """A lookup key at a length that both servers can index."""
    kind, _, value = key.partition(":")
    return f"{kind}:{digest(value)}"


def name_key(article: str) -> str:
    return stored_key(f"name:{article}")


def work_keys(article: Article) -> set[str]:
    return {*map(stored_key, works.article_keys(article)), *map(name_key, (article.id, *article.aliases))}


def entry_keys(entry: BibEntry) -> set[str]:
    return {stored_key(key) for work in works.works_listed(entry) for key in works.reference_keys(work)}


def front_matter(article: Article) -> str:
    """All that most entries are matched against, so that the cited paper's text need not be loaded."""
    names = ("id", "aliases", "title", "authors", "date", "doi", "published")
    return msgspec.json.encode(Article(**{name: getattr(article, name) for name in names})).decode()


def entries_by_identity(article: Article) -> dict[str, BibEntry]:
    """Each entry under a name that outlasts a renumbering of the bibliography."""
    seen: Counter[str] = Counter()
    found = {}
    for entry in {entry.key: entry for entry in article.bibliography}.values():
        name = digest(folded(entry.title or "") or works.publication_key(entry) or entry.arxiv or entry.text, length=10)
        seen[name] += 1
        found[f"{name}{seen[name]}"] = entry
    return found


def reference_id(article: str, key: str) -> str:
    return f"{article}#ref:{key if len(key) <= _LONGEST_KEY_IN_ID else digest(key)}"


def believed_claims(stored: StoredArticle) -> list[TakenFrom]:
    """What its results are taken from, with a person's verdicts laid over what was found."""
    article, claims = stored.entry.article, list(stored.entry.analysis.taken_from)
    verdicts = [given for given in stored.assertions if given.elsewhere and given.elsewhere.entry and given.pins]
    entries = entries_by_identity(article) if verdicts else {}
    anchors = {item.key: item.anchor for item in article.results} if verdicts else {}
    for given in verdicts:
        entry = given.elsewhere and entries.get(given.elsewhere.entry or "")
        if entry and (anchor := anchors.get(given.pins[0].key or "")):
            judged = [claim for claim in claims if (claim.result, claim.key) == (anchor, entry.key)]
            claims = [claim for claim in claims if claim not in judged]
            if given.kind == "accepted":
                locators = [claim.locator for claim in judged] or [None]
                claims += (TakenFrom(anchor, entry.key, 1.0, given.evidence, locator) for locator in locators)
    return claims


def reference_elements(stored: StoredArticle, at: dict[str, tuple[str, str]]) -> Iterator[Node | Edge]:
    """`at` gives the label and key of each result's node."""
    article = stored.entry.article
    keys = {WORK + key for key in work_keys(article)}
    keys |= {CITES + name_key(far.article) for one in stored.assertions if (far := one.elsewhere) and far.article}
    for position, (identity, entry) in enumerate(entries_by_identity(article).items()):
        properties = {
            "id": (id := reference_id(article.id, entry.key)),
            "article": article.id,
            **{name: getattr(entry, name) for name in ("key", "label", "text", "title", "year", "arxiv", "doi")},
            "authors": list(entry.authors),
            "_position": position,
            "_key": identity,
            **{REFERENCE_KEYS[key.partition(":")[0]]: stored_key(key) for key in works.reference_keys(entry)},
        }
        yield Node("Reference", id, {name: value for name, value in properties.items() if value is not None})
        yield Edge("HAS_REFERENCE", "Article", article.id, "Reference", id)
        keys |= {CITES + key for work in entry.further for key in entry_keys(work)}
    for claim in believed_claims(stored):
        said = {"locator": claim.locator, "score": float(claim.score), "evidence": claim.evidence}
        yield Edge("TAKEN_FROM", *at[claim.result], "Reference", reference_id(article.id, claim.key), said)
    for key in sorted(keys):
        yield Node("MathKBKey", id := digest(key, article.id), {"id": id, "article": article.id, "key": key})
