import pytest

from mathkb import KnowledgeBase
from mathkb.errors import NotFoundError, StoreError
from mathkb.store.transaction import Transaction
from tests.papers import FORMULAS, GAS, believed, gold, latexml, snapshot, write


def element_ids(kb):
    return sorted(row["id"] for row in kb.query("MATCH (n) WHERE NOT n:MathKBKey RETURN elementId(n) AS id").rows)


def test_an_unchanged_paper_is_skipped_even_after_a_move(kb, spring, tmp_path):
    before = snapshot(kb), element_ids(kb)
    moved = write(tmp_path / "elsewhere" / "spring.html")
    assert kb.ingest([spring, moved], extractor="brute-force").unchanged == ["spring", "spring"]
    assert (snapshot(kb), element_ids(kb)) == before


def test_an_edited_file_replaces_its_article_and_leaves_nothing_behind(kb, spring):
    write(spring, formulas=FORMULAS[:3], intro="A block hangs from a spring.")
    assert kb.ingest(spring, extractor="brute-force").replaced == ["spring"]
    edited = snapshot(kb)
    kb.remove("spring")
    assert snapshot(kb) == []
    kb.ingest(spring, extractor="brute-force")
    assert snapshot(kb) == edited
    assert believed(kb) == {(2, 3): "predicted"}


def test_a_failed_write_leaves_the_old_article_whole(kb, spring, monkeypatch):
    before = snapshot(kb)

    def lose_the_disk(self, *_):
        raise StoreError("the disk is gone")

    monkeypatch.setattr(Transaction, "connect", lose_the_disk)
    with pytest.raises(StoreError):
        kb.ingest(write(spring, formulas=FORMULAS[:3]))
    assert snapshot(kb) == before


def test_another_paper_of_the_same_file_name_gets_its_own_id_and_keeps_it(kb, tmp_path):
    first, second = write(tmp_path / "a" / "main.html"), write(tmp_path / "b" / "main.html", **GAS)
    added = kb.ingest([first, second]).added
    assert added[0] == "main" and added[1].startswith("main-")
    write(second, **GAS | {"title": "A perfect gas"})
    assert kb.ingest(second).replaced == [added[1]]
    assert [(found.id, found.title) for found in kb.articles()] == [("main", "A spring"), (added[1], "A perfect gas")]


def test_another_paper_saved_over_the_same_path_replaces_nothing(kb, spring):
    assert len(kb.ingest(write(spring, **GAS)).added) == 1
    assert kb.paper("spring").article.title == "A spring"


def test_an_older_version_or_poorer_format_replaces_only_by_force(kb, tmp_path):
    kb.ingest(write(tmp_path / "2301.00001v2.html"))
    older = write(tmp_path / "2301.00001v1.html", formulas=FORMULAS[:2])
    poorer = write(tmp_path / "2301.00001v2.md", "# A spring\n\n$$F=-kx \\tag{1}$$\n")
    assert kb.ingest([older, poorer]).kept == ["2301.00001"] * 2
    assert kb.articles()[0].equations == 6
    assert kb.ingest(older, force=True).replaced == ["2301.00001"]
    assert kb.articles()[0].equations == 2


def test_two_files_of_one_paper_do_not_take_turns(kb, tmp_path):
    write(tmp_path / "in" / "a" / "2301.00001.html")
    write(tmp_path / "in" / "b" / "2301.00001.html", formulas=FORMULAS[:5])
    kb.ingest(tmp_path / "in")
    before = snapshot(kb)
    again = kb.ingest(tmp_path / "in")
    assert (again.added, again.replaced, snapshot(kb)) == ([], [], before)


def test_a_bad_file_does_not_stop_the_batch(kb, tmp_path):
    write(tmp_path / "in" / "a.html", "")
    write(tmp_path / "in" / "b.html")
    (tmp_path / "in" / "c.html").write_bytes(bytes(range(256)))
    report = kb.ingest([tmp_path / "in", tmp_path / "absent.html"])
    assert report.added == ["b"]
    assert sorted(failure.source.rsplit("/")[-1] for failure in report.failed) == ["a.html", "absent.html", "c.html"]


def test_earlier_extractors_stay_on_record_and_the_latest_is_believed(kb, spring):
    kb.relink(extractor="token-similarity", options={"threshold": 1})
    assert kb.paper("spring").sources == ["token-similarity", "brute-force"]
    assert believed(kb) == {}
    assert [step.number for step in kb.ancestors("spring", 4, source="brute-force")] == ["3", "2"]


def test_a_new_vocabulary_relinks_stored_text_and_keeps_gold(kb, tmp_path, monkeypatch):
    from tests.commands import mathkb

    monkeypatch.setenv("MATHKB_HOME", str(tmp_path / "home"))
    path = write(tmp_path / "spring.html", intro="A spring, where $k$ is the frobnication modulus.")
    kb.ingest(path)
    kb.import_edges([gold("spring", [(1, 3)])])
    assert kb.relink().replaced == []
    items = write(tmp_path / "items.jsonl", '{"qid": "Q999999991", "label": "frobnication modulus"}\n')
    mathkb("wikidata", "import", items)
    assert kb.relink().replaced == ["spring"]
    assert kb.concept("frobnication modulus").symbols == {"k": 1}
    assert believed(kb) == {(1, 3): "gold"}
    assert kb.ingest(path).unchanged == ["spring"]


def test_metadata_attaches_in_either_order_and_outlives_an_edit(kb, tmp_path):
    def stated():
        rows = kb.query("MATCH (:Article)-[:IN_CATEGORY {source: 'stated'}]->(c) RETURN c.id AS id ORDER BY id").rows
        return [row["id"] for row in rows]

    records = write(tmp_path / "records.csv", "id,categories,msc\n2301.00001,hep-th,81T30\n2301.00002,gr-qc,\n")
    paper = write(tmp_path / "2301.00001.html")
    report = kb.ingest([records, paper])
    assert (report.records, report.records_matched, stated()) == (2, 1, ["arxiv:hep-th", "msc:81T30"])
    kb.ingest(write(paper, formulas=FORMULAS[:4]))
    kb.ingest(write(records, "id,categories\n2301.00001,math.AP\n"))
    assert stated() == ["arxiv:math.AP", "msc:81T30"]
    assert [len(kb.articles(category=code)) for code in ("math", "MATH.ap", "81", "hep-th")] == [1, 1, 1, 0]
    assert [bool(kb.search_formula("F=ma", category=code)) for code in ("math", "hep-th")] == [True, False]


def test_odd_text_is_stored_as_text(kb, tmp_path):
    title = 'x\'}) DETACH DELETE n // \\ "#1:1" [1,2] 007 𝑥'
    kb.ingest_bytes("it's ü.html", latexml(title=title).encode())
    assert kb.query("MATCH (a:Article) RETURN a.id AS id, a.title AS title").rows == [{"id": "it's ü", "title": title}]


def test_other_data_with_our_labels_is_neither_read_nor_changed(neo4j_server, tmp_path):
    from tests.servers import emptied

    with KnowledgeBase(emptied(neo4j_server)) as kb:
        kb.ingest(write(tmp_path / "spring.html"))
        theirs = (
            "UNWIND [1, 2] AS copy CREATE (:Article {id: 'spring', theirs: true})-[:HAS_EQUATION]->"
            "(:Equation {id: 'spring#S1.E1', article: 'spring', theirs: true})-[:EXPRESSES]->"
            "(:Concept {qid: 'Q11423', theirs: true})"
        )
        kb.store.connection.writing(lambda run: run(theirs))
        kb.ingest(write(tmp_path / "spring.html", formulas=FORMULAS[:3]))
        kb.accept("spring", 1, 3)
        assert [found.equations for found in kb.articles()] == [3]
        assert not any("theirs" in element.properties for element in kb.subgraph())
        kb.remove("spring", forget=True)
        assert kb.query("MATCH (n {theirs: true})-[r]->() RETURN count(r) AS edges").rows == [{"edges": 4}]
        assert len(snapshot(kb)) == 6 + 4


def test_a_store_of_a_later_format_is_refused_untouched(kb, db, spring):
    kb.store.connection.writing(lambda run: run("MATCH (s:MathKBStore) SET s.format = 99"))
    before = snapshot(kb)
    with pytest.raises(StoreError, match=r"format 99.*upgrade mathkb"):
        KnowledgeBase(db)
    assert snapshot(kb) == before


def test_any_spelling_finds_an_article_and_a_near_miss_gets_a_suggestion(kb, tmp_path):
    kb.ingest([write(tmp_path / "math_9201230v2.html"), write(tmp_path / "spring.html", **GAS)])
    for spelling in ("math/9201230", "math9201230", "arXiv:math.CA/9201230v1", "https://arxiv.org/abs/math/9201230"):
        assert kb.paper(spelling).id == "math/9201230"
    assert kb.paper("Spring.html").id == "spring"
    assert {kb.paper("spring").equation(name).anchor for name in (2, "(2)", "S1.E2", "s1.e2", "Eq. (2)")} == {"S1.E2"}
    with pytest.raises(NotFoundError, match="did you mean spring"):
        kb.paper("sprng")


def test_a_formula_is_found_inside_a_chain(kb, tmp_path):
    kb.ingest(write(tmp_path / "chain.html", formulas=[r"K=\frac{p^2}{2m}=\frac{1}{2}mv^2", "pV=nRT"]))
    assert [hit.number for hit in kb.search_formula("E = M u^2 / 2")] == ["1"]
