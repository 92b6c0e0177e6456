"""The indexes give what a scan of the graph would, whatever was added, changed, renamed or removed."""

import random
from collections import Counter

import pytest

from mathkb.kb.indexes import tallies, word_index
from mathkb.kb.indexes.tallies import Tally
from mathkb.kb.words import search_words
from tests.kb.test_citations import ABSENT, KERNEL, paper
from tests.papers import write

TITLES = ["heat", "heated", "hearts", "matrices", "matrix", "Schrödinger", "x", "熱"]
SEARCHES = ["h", "he", "heat", "heats matrix", "hea x", "schrodinger", "熱 matrices", "0801", "kirchhoff heat", "none"]
FORMULAS = [KERNEL, r"S=\int_0^1\frac{\sin(ax)+b^2}{\sqrt{1+cx^3}}\,dx", r"Z=\sum_n\frac{e^{-\beta E_n}}{1+\mu n^2}"]
TERMS = ["zigzag lattice", "wobbly lattice", "zigzag number"]
IDS = [f"0801.000{number}" for number in range(1, 10)]


def any_paper(chance):
    cited = [ABSENT, r"A. Volta, \emph{On the pile}, Phil. Mag. 7, 289 (1800).", *(f"arXiv:{id}" for id in IDS)]
    parts = [(rf"It reads \cite[(1)]{{k{chance.randint(1, 3)}}}", f) for f in chance.choices(FORMULAS, k=2)]
    defined = (rf"A \emph{{{term}}} is a set that bends. Each {term} bends." for term in chance.sample(TERMS, 2))
    definitions = rf"\begin{{definition}} {next(defined)} \end{{definition}}" * chance.randint(0, 1)
    subject = rf"\subjclass{{{', '.join(chance.sample(['35Q55', '35Q41', '35K05', '60J65'], 2))}}}"
    text = paper(" ".join(chance.sample(TITLES, 3)), definitions, *parts, entries=chance.sample(cited, 3))
    return text.replace(r"\title", rf"\newtheorem{{definition}}{{Definition}}{subject}\title")


def scan(kb, cypher):
    return [tuple(row.values()) for row in kb.query(cypher).rows]


def assert_as_scanned(kb):
    listings = sorted(scan(kb, "MATCH (l:MathKBListing) RETURN l.id AS a, l.heading AS b, l.words AS c"))
    assert [one.id for one in kb.articles(limit=3, offset=1)] == [id for id, *_ in listings[1:4]]
    for text in SEARCHES:
        words = search_words(text)
        hits = (one for one in listings if all(word in one[2] for word in words))
        expected = [id for id, *_ in sorted(hits, key=lambda one: -sum(word in one[1] for word in words))]
        assert [one.id for one in kb.articles(text)] == expected
        assert [one.id for one in kb.articles(text, limit=2, offset=1)] == expected[1:3]

    terms = scan(kb, "MATCH (t:Term)<-[:HAS_TERM]-(a:Article) RETURN t.id AS id, count(a) AS n ORDER BY n DESC, id")
    assert [(term.id, term.articles) for term in kb.terms()] == terms
    for text in ("z", "lattices", "zig lat"):
        named = sorted(
            f"term:{id}" for id, _ in terms if all(w in f" {id}".replace("-", " ") for w in search_words(text))
        )
        assert [term.qid for term in kb.search_concepts(text, kind="term")] == named

    classed = scan(kb, "MATCH (a)-[:IN_CATEGORY]->(c {scheme: 'msc'}) RETURN a.id AS id, c.code AS code")
    assert {one.code: one.articles for one in kb.categories() if one.scheme == "msc"} == Counter(c for _, c in classed)
    assert [one.id for one in kb.articles(category="35Qxx")] == sorted({id for id, c in classed if c[:3] == "35Q"})

    links = scan(
        kb,
        "MATCH (a:Article)-[:HAS_REFERENCE]->(r)-[:REFERS_TO]->(b) OPTIONAL MATCH (r)<-[:TAKEN_FROM]-(x) "
        "RETURN a.id AS citing, b.id AS cited, count(DISTINCT x) AS n ORDER BY n DESC, citing, cited",
    )
    assert [(link.citing, link.cited, link.results) for link in kb.paper_links(limit=3, offset=1)] == links[1:4]

    leaning = scan(
        kb,
        "MATCH (r:Reference)<-[:TAKEN_FROM]-(x) WHERE NOT EXISTS { (r)-[:REFERS_TO]->() } "
        "RETURN r.text AS text, r.article AS article, count(DISTINCT x) AS n",
    )
    assert sorted((work.text, id) for work in kb.absent_works() for id in work.articles) == sorted(
        r[:2] for r in leaning
    )
    assert sum(work.results for work in kb.absent_works()) == sum(results for *_, results in leaning)

    holding = scan(
        kb, "MATCH (e:Equation) RETURN e.latex AS latex, collect(e.id) AS ids, count(DISTINCT e.article) AS n"
    )
    shared = [(one.articles, sorted(f"{e.article}#{e.anchor}" for e in one.equations)) for one in kb.formulas()]
    assert sorted(shared) == sorted((articles, sorted(ids)) for _, ids, articles in holding if articles > 1)
    assert [one.articles for one in kb.formulas(limit=1)] == sorted((articles for articles, _ in shared))[-1:]
    return terms, classed, links, leaning, shared


def test_every_index_follows_any_change(kb, tmp_path, monkeypatch):
    monkeypatch.setattr(word_index, "SEGMENT_SIZE", 3)
    chance, seen = random.Random(3), []
    for step in range(7):
        present = [one.id for one in kb.articles()]
        if step % 3 == 2:
            for id in chance.sample(present, 2):
                kb.remove(id)
        else:
            ids = chance.sample(IDS, chance.randint(2, 4))
            kb.ingest([write(tmp_path / f"{id}.tex", any_paper(chance)) for id in ids], jobs=1, force=True)
        seen.append(assert_as_scanned(kb))
    assert all(map(any, zip(*seen, strict=True)))
    assert scan(kb, "MATCH (shard:MathKBShard) RETURN shard.id LIMIT 1")
    for one in kb.articles():
        kb.remove(one.id)
    assert not scan(kb, "MATCH (n:MathKBShard|MathKBTally) RETURN n.id")


@pytest.mark.parametrize("first", [1, 7])
def test_tallies_come_from_the_largest_down(kb, first):
    chance = random.Random(first)
    keys = [f"{chance.choice('aZé中𝐀 !')}{number}" for number in range(120)]
    stored = {}
    for _ in range(3):
        wanted = {key: Tally(chance.choice([0, 1, 2, *range(30, 70, 3)])) for key in chance.sample(keys, 100)}
        kb.store.write(lambda transaction: tallies.write(transaction, "term", stored, wanted))  # noqa: B023
        stored = wanted
    expected = sorted(((key, tally.count) for key, tally in stored.items()), key=lambda pair: (-pair[1], pair[0]))
    assert list(tallies.ranked(kb.store, "term", first)) == expected
    assert not list(tallies.ranked(kb.store, "formula", first))
