"""Which article of a library an entry of a bibliography refers to.

An entry can match only an article with which it shares a lookup key, and each key is shared by a few works at most.
So either side finds the other by equality, whichever came first and however large the library is.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import product

from msgspec import Struct

from mathkb.linking.citations.titles import nearly_same_title, title_key, title_opening, title_words
from mathkb.model import Article, BibEntry
from mathkb.model.ids import first_appeared, parse_arxiv_id
from mathkb.model.names import folded, surname

_BY_ID, _BY_JOURNAL, _BY_TITLE, _BY_TITLE_ALONE, _BY_NEAR_TITLE = 1.0, 0.97, 0.97, 0.9, 0.88
BY_AUTHORS = 0.8  # the one rule that guesses
# A team of one or two writes several papers a year, and a fifth of such guesses would be wrong.
_TEAM, _TEAM_ON_TOPIC, _TOPIC_WORDS = 4, 3, 2
_YEARS_TO_PRINT = range(-1, 3)  # a few papers are posted only once they are in print
_TELLING_TITLE = 30  # characters
_DOI_WITH_PAGE = re.compile(r"10\.1103/(?:phys|rev)[a-z]+\.(\d+)\.(\w+)")
_JOURNAL_WORD = re.compile(r"[A-Z]")
_AND_OTHERS = re.compile(r"\bet\.? ?al\b|and others")
_TOPIC_WORD = re.compile(r"[a-z]{5}")
_COMMON_TOPICS = frozenset({"model", "theor", "syste", "quant", "their", "under", "betwe", "throu"})


class WorkMatch(Struct, frozen=True):
    article: str
    score: float
    evidence: str


def article_keys(article: Article) -> list[str]:
    """Each key is `KIND:VALUE`."""
    ids = [name for name in (article.id, article.doi, *article.aliases) if name and _is_public(name)]
    keys = [f"{'doi' if name.startswith('10.') else 'arxiv'}:{name}" for name in ids]
    keys += _title_keys(_title_of(article), article.authors)
    for publication, authors in product(_publications(article), (article.authors, ())):
        keys += (f"{kind}:{_publication_key(*publication, authors)}" for kind in ("printed", "named"))
    return list(dict.fromkeys([*keys, *_team_key(article.authors)]))


def reference_keys(entry: BibEntry) -> list[str]:
    """At most one of each kind. Its journal reference is `named` beside a title or id, and else `printed`."""
    stated = {
        "arxiv": entry.arxiv,
        "doi": entry.doi,
        "named" if names_work(entry) else "printed": publication_key(entry),
    }
    keys = [*(f"{kind}:{value}" for kind, value in stated.items() if value), *_title_keys(entry.title, entry.authors)]
    return keys if names_work(entry) else [*keys, *_team_key(entry.authors)]


def works_listed(entry: BibEntry) -> tuple[BibEntry, ...]:
    """The works of an entry, which is mostly one. Each is matched on its own."""
    return entry, *entry.further


def publication_key(entry: BibEntry) -> str | None:
    """Volume, page and first author: the same for "PRL 98, 160409" and "Phys. Rev. Lett. 98 (2007) 160409"."""
    in_doi = _DOI_WITH_PAGE.fullmatch(entry.doi or "")
    volume, page = in_doi.groups() if in_doi else (entry.volume, entry.page)
    if volume and page and (entry.authors or entry.journal):
        return _publication_key(volume, page, entry.journal or "", entry.authors)
    return None


def names_work(entry: BibEntry) -> bool:
    """Whether it says which paper it means, and not only where that was printed."""
    return bool(entry.title or entry.arxiv)


def match_work(entry: BibEntry, citing: Article, candidates: Iterable[Article]) -> WorkMatch | None:
    """The candidate that the entry refers to. Where several fit a guess, none does."""
    found = (_match(entry, citing, article) for article in candidates)
    matches = sorted(
        filter(None, found), key=lambda match: (-match.score, not _is_public(match.article), match.article)
    )
    if not matches or (len(matches) > 1 and matches[0].score == BY_AUTHORS):
        return None
    return matches[0] if matches[0].article != citing.id else None


def _match(entry: BibEntry, citing: Article, article: Article) -> WorkMatch | None:
    ids = {article.id, article.doi, *article.aliases}
    title = _title_of(article)
    ours, theirs = set(map(surname, entry.authors)), set(map(surname, article.authors))
    other_authors = bool(ours and theirs) and not _share_author(entry, article)
    same_title = bool(entry.title and title and title_key(entry.title) == title_key(title))
    for name, kind in ((entry.arxiv, "arXiv id"), (entry.doi, "DOI")):
        if name and name in ids:
            misprinted = other_authors and entry.title and title and not _share_words(entry.title, title)
            return None if misprinted else WorkMatch(article.id, _BY_ID, f"the same {kind}, {name}")
    if other_authors or (entry.arxiv and parse_arxiv_id(article.id)):
        return None
    published = {_publication_key(*found, article.authors if ours else ()) for found in _publications(article)}
    if publication_key(entry) in published:
        return WorkMatch(article.id, _BY_JOURNAL, "the journal reference that its catalogue record gives")
    if same_title and ours and theirs:
        return WorkMatch(article.id, _BY_TITLE, "the same title and author")
    if same_title and len(title_key(article.title)) >= _TELLING_TITLE:
        return WorkMatch(article.id, _BY_TITLE_ALONE, "the same title")
    if entry.title and title and ours and ours == theirs and nearly_same_title(entry.title, title):
        return WorkMatch(article.id, _BY_NEAR_TITLE, "the same authors, and nearly the same title")
    if not published and _is_only_work_of_team(entry, citing, article):
        return WorkMatch(
            article.id, BY_AUTHORS, f"the same {len(entry.authors)} authors in the same order, and the year"
        )
    return None


def _is_only_work_of_team(entry: BibEntry, citing: Article, article: Article) -> bool:
    if names_work(entry) or not _fits_team(entry, article) or _AND_OTHERS.search(entry.text):
        return False
    # A paper does not cite itself, and no two entries of one bibliography mean the same paper.
    key = publication_key(entry)
    listed = (work for paper in (citing, article) for other in paper.bibliography for work in works_listed(other))
    rivals = [work for work in listed if _fits_team(work, article)]
    if any(other is not entry and (not other.title or publication_key(other) == key) for other in rivals):
        return False
    if any(other.arxiv == article.id or title_key(other.title or "") == title_key(article.title) for other in rivals):
        return False
    return len(entry.authors) >= _TEAM or len(_topics(article.title) & _cited_for(entry, citing)) >= _TOPIC_WORDS


def _fits_team(entry: BibEntry, article: Article) -> bool:
    date, team = first_appeared(article.id, article.date), _team_key(article.authors)
    year = int(date[:4]) if date else None
    is_timely = year is not None and entry.year is not None and entry.year - year in _YEARS_TO_PRINT
    return is_timely and bool(team) and _team_key(entry.authors) == team


def _cited_for(entry: BibEntry, citing: Article) -> set[str]:
    sentences = (s.text for s in citing.sentences if any(entry.key in citation.keys for citation in s.citations))
    return _topics(" ".join(sentences))


def _topics(text: str) -> set[str]:
    return {word[:5] for word in title_words(text) if _TOPIC_WORD.match(word)} - _COMMON_TOPICS


def _share_words(one: str, other: str) -> bool:
    return len(_topics(one) & _topics(other)) >= _TOPIC_WORDS or title_key(one) == title_key(other)


def _share_author(entry: BibEntry, article: Article) -> bool:
    """Compared inside the whole list, since a reader may have split or joined the names wrongly."""
    theirs = folded(" ".join(article.authors))
    return any(name and name in theirs for name in map(surname, entry.authors))


def _is_public(name: str) -> bool:
    return name.startswith("10.") or parse_arxiv_id(name) is not None


def _title_of(article: Article) -> str | None:
    return None if article.title == article.id else article.title


def _title_keys(title: str | None, authors: tuple[str, ...]) -> list[str]:
    """The whole title, and its opening with the first author, under which a variant is still found."""
    key, author = title_key(title or ""), surname(authors[0]) if authors else ""
    if not key or (len(key) < _TELLING_TITLE and not author):
        return []
    # Many works are called "Quantum Mechanics", so a short title is a key only with its author.
    whole = f"title:{key}" if len(key) >= _TELLING_TITLE else f"title:{key}:{author}"
    return [whole, f"start:{title_opening(title or '')}:{author}"] if author else [whole]


def _team_key(authors: tuple[str, ...]) -> list[str]:
    return [f"team:{':'.join(map(surname, authors))}"] if len(authors) >= _TEAM_ON_TOPIC else []


def _publications(article: Article) -> Iterator[tuple[str, str, str]]:
    """Volume, page and journal, as its catalogue record or its DOI gives them."""
    if (stated := article.published) and stated.volume and stated.page:
        yield stated.volume, stated.page, stated.journal or ""
    elif in_doi := _DOI_WITH_PAGE.fullmatch(article.doi or ""):
        yield in_doi[1], in_doi[2], ""


def _publication_key(volume: str, page: str, journal: str, authors: tuple[str, ...]) -> str:
    who = surname(authors[0]) if authors else "".join(_JOURNAL_WORD.findall(journal))
    return f"{_digits(volume)}:{_digits(page)}:{who}"


def _digits(number: str) -> str:
    found = re.search(r"[1-9]\d*", number)
    return found.group() if found else number
