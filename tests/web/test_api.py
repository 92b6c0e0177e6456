"""The JSON API and the pages behind it, on both servers."""

import csv
import io
import json
import re

import rdflib
from rdflib.namespace import PROV

from mathkb.ingest.labels import read_labels
from tests.papers import believed, gold, latexml, write
from tests.web.serving import finished

RESULT_SET = rdflib.Namespace("http://www.w3.org/2001/sw/DataAccess/tests/result-set#")


def get(client, path, **parameters):
    reply = client.get(f"/api{path}", params=parameters)
    assert reply.status_code == 200, reply.text
    return reply.json()


def column(rows, name):
    return [row[name] for row in rows]


def test_questions_about_a_paper(client, kb, spring):
    assert get(client, "/articles") == [{"id": "spring", "title": "A spring", "equations": 6, "categories": []}]
    assert len(get(client, "/articles/spring")["derivations"]) == 4
    about = {"article": "spring", "equation": "(4)"}
    assert column(get(client, "/equation", **about)["premises"], "premise") == ["S1.E3"]
    assert column(get(client, "/ancestors", **about), "number") == ["3", "2"]
    assert column(get(client, "/descendants", **about, depth=1), "number") == ["5"]
    assert column(get(client, "/path", article="spring", start=3, end=5), "number") == ["3", "4", "5"]
    assert column(get(client, "/search", q="springs"), "article") == ["spring"]
    assert get(client, "/search/formula", q="G=-cy")[0]["number"] == "1"

    kb.import_edges([gold("spring", [(1, 3), (2, 3)], labelled=4)])
    verdicts = {
        (edge["claim"]["premise"][-1], edge["claim"]["result"][-1]): edge["verdict"]
        for edge in get(client, "/comparison", article="spring")
    }
    assert verdicts == {
        ("2", "3"): "agreed",
        ("1", "3"): "missed",
        ("3", "4"): "extra",
        ("4", "5"): "unlabelled",
        ("5", "6"): "unlabelled",
    }


def test_questions_about_concepts(client, spring):
    assert get(client, "/concepts", q="MASS")[0]["qid"] == "Q11423"
    assert "Q11423" not in column(get(client, "/concepts", kind="law"), "qid")
    assert get(client, "/concepts", limit=1, offset=1) == get(client, "/concepts")[1:2]
    assert get(client, "/concepts/mass")["symbols"] == {"m": 1}
    assert "6" in column(get(client, "/concepts/Q11423/dependents"), "number")
    assert column(get(client, "/articles", concept="mass"), "id") == ["spring"]
    assert get(client, "/articles", concept="mass", category="hep-th") == []


def test_corrections_are_made_listed_exported_and_undone(client, kb, spring, tmp_path):
    def judge(kind, **body):
        reply = client.post(f"/api/corrections/{kind}", json={"article": "spring", **body})
        assert reply.status_code == 201, reply.text
        return reply.json()

    doubts = get(client, "/review", limit=100)
    assert column(doubts, "score") == sorted(column(doubts, "score"))
    judge("edges", premise=1, result=3, verdict="accept")
    rejection = judge("edges", premise="5", result="6", verdict="reject")
    assert believed(kb)[1, 3] == "accepted"
    assert (5, 6) not in believed(kb)
    assert get(client, "/suggestions", article="spring", symbol="m")[0]["qid"] == "Q11423"
    judge("links", symbol="m", concept="Q11423", verdict="unlink")
    judge("links", equation="6", concept="Q170282", verdict="link")
    assert column(get(client, "/corrections"), "kind") == ["accepted", "rejected", "unlinked", "linked"]

    labels = client.get("/api/export", params={"corrected": True, "format": "labels"})
    [graph] = read_labels(write(tmp_path / "labels.json", labels.text))
    assert ("S1.E1", "S1.E3") in graph.edges
    assert ("S1.E5", "S1.E6") not in graph.edges

    assert client.delete(f"/api/corrections/{rejection['id']}").json() == rejection
    assert believed(kb)[5, 6] == "predicted"
    assert client.delete(f"/api/corrections/{rejection['id']}").status_code == 404


def test_queries_read_and_never_write(client, kb, spring):
    named = client.post("/api/query", json={"name": "ancestors", "parameters": {"article": "spring", "equation": 4}})
    assert column(named.json()["rows"], "number") == ["3", "2"]
    some = client.post("/api/query", json={"cypher": "MATCH (e:Equation) RETURN e", "limit": 2}).json()
    assert (len(some["rows"]), some["truncated"]) == (2, True)
    assert client.post("/api/query", json={"cypher": "MATCH (n) DETACH DELETE n"}).status_code == 400
    assert len(kb) == 1
    assert "ancestors" in column(get(client, "/queries"), "name")
    assert "MathKB" not in json.dumps(get(client, "/schema"))


def test_results_and_subgraphs_are_downloaded(client, spring):
    def download(path, **parameters):
        reply = client.get(f"/api{path}", params=parameters)
        assert reply.headers["content-disposition"].startswith("attachment")
        return reply.text

    table = download("/query/download", cypher="RETURN $cell AS cell", parameters='{"cell": "=1+1"}')
    assert list(csv.reader(io.StringIO(table))) == [["cell"], ["'=1+1"]]
    for columns in ("e", "e.article, e.number"):
        cypher = f"MATCH (e:Equation) WHERE e.number IN ['3', '4'] RETURN {columns}"
        graph = rdflib.Graph().parse(data=download("/query/download", cypher=cypher, format="turtle"), format="turtle")
        assert len(list(graph.objects(None, RESULT_SET.solution))) == 2
        assert [(a[-2:], b[-2:]) for a, b in graph.subject_objects(PROV.wasDerivedFrom)] == [("E4", "E3")]
    ancestry = rdflib.Graph().parse(data=download("/export", article="spring", equation="4"), format="turtle")
    assert len(list(ancestry.subject_objects(PROV.wasDerivedFrom))) == 2


def test_an_upload_is_added(client, kb):
    job = finished(client, client.post("/api/uploads?name=../../new.html", content=latexml()))
    assert (job["state"], column(job["outcomes"], "article")) == ("done", ["new"])
    assert len(kb.paper("new").article.equations) == 6


def test_every_page_is_served_when_empty_and_when_not(client, kb, tmp_path):
    pages = ["/", "/?q=mass", "/?q=mass&by=concept", "/?q=F=ma&by=formula", "/?q=!", "/?category=x&page=9", "/concepts"]
    pages += [
        "/concepts/Q11423",
        "/review",
        "/corrections",
        "/query",
        "/docs",
        "/map",
        "/formulas",
        "/terms",
        "/terms?q=a",
    ]
    pages += [f"/query?name={name}" for name in column(get(client, "/queries"), "name")]
    assert dict.fromkeys(pages, 200) == {path: client.get(path).status_code for path in pages}
    kb.ingest(write(tmp_path / "other.html"), extractor="brute-force")
    kb.ingest(write(tmp_path / "prose.html", formulas=[], title="No formulas"))
    pages += [
        "/articles/other",
        "/articles/other?eq=99",
        "/articles/other?only=4&source=brute-force",
        "/articles/prose",
        "/articles/other?source=nobody&compare=nothing",
        "/map?article=other",
        "/formulas?article=other",
    ]
    assert dict.fromkeys(pages, 200) == {path: client.get(path).status_code for path in pages}
    assert 'href="/articles/other?eq=S1.E2"' in client.get("/query?name=ancestors").text


def test_failures_say_what_is_wrong(site, chain):
    for path, status, words in [
        ("/api/articles/sprung", 404, "did you mean spring"),
        ("/api/ancestors?article=spring&equation=99", 404, "no equation 99"),
        ("/api/ancestors?article=spring", 422, "equation: Field required"),
        ("/api/articles?limit=0", 422, "limit"),
        ("/api/comparison?article=spring", 404, "no gold set"),
        ("/api/export?format=pdf", 400, "no export format"),
        ("/api/query/download?cypher=RETURN 1&parameters=[1]", 400, "JSON object"),
        ("/api/nothing", 404, "nothing at this address"),
    ]:
        reply = site.get(path)
        assert (reply.status_code, words in reply.json()["error"]) == (status, True), reply.text
    missing = site.get("/articles/sprung")
    assert (missing.status_code, missing.headers["content-type"]) == (404, "text/html; charset=utf-8")


def test_the_description_covers_every_reply(site):
    text = site.get("/openapi.json").text
    description = json.loads(text)
    assert set(re.findall(r'#/components/schemas/([^"]+)', text)) <= description["components"]["schemas"].keys()
    operations = [operation for path in description["paths"].values() for operation in path.values()]
    assert all(operation["description"] and operation["responses"] for operation in operations)
    reply = description["paths"]["/api/ancestors"]["get"]["responses"]["200"]
    assert reply["content"]["application/json"]["schema"]["items"] == {"$ref": "#/components/schemas/Step"}
    assert "http" not in re.sub(r"<body.*", "", site.get("/docs").text, flags=re.DOTALL)
