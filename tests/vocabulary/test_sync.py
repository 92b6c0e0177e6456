import json
import os
import subprocess
import sys
from email.utils import formatdate

import pytest
from msgspec.structs import replace

from mathkb.errors import ServiceError, UsageError
from mathkb.linking.vocabulary import Part, built_in_vocabulary, load_vocabulary
from mathkb.linking.wikidata import sync as syncing
from mathkb.linking.wikidata.api import entities_by_id
from mathkb.linking.wikidata.local import import_file, status
from mathkb.linking.wikidata.service import Service
from mathkb.linking.wikidata.sparql import QueryTimeoutError, select
from mathkb.linking.wikidata.sync import sync
from tests.vocabulary.wikidata_server import Reply, recorded

CUT_SHORT = Reply('{"head":{"vars":["item"]},"results":{"bindings":[{"it\njava.util.concurrent.TimeoutException')
HTML = Reply("<html><body>Wikimedia Error</body></html>", type="text/html")
QUERY = "SELECT ?item WHERE { ?item wdt:P2534 [] }"
ASK = {"sparql": lambda s: select(s, QUERY), "wbgetentities": lambda s: entities_by_id(s, ["Q35875"])}
BOTH = pytest.mark.parametrize("kind", ASK)


@pytest.fixture
def old_version(tmp_path):
    (path := tmp_path / "old.jsonl").write_text('{"qid": "Q900000009", "label": "old thing"}')
    import_file(path)
    return load_vocabulary().version


def test_sync_reads_formulas_symbols_and_classes(wikidata, service, old_version):
    provenance = sync(service)
    vocabulary = load_vocabulary()
    assert vocabulary.version != old_version
    assert vocabulary.resolve("old thing") is None
    assert (status().date, status().unfinished_sync) == (provenance.date, False)
    assert Part("m", "Q11423") in vocabulary.parts["Q35875"]
    assert Part("v", "Q11465") in vocabulary.parts["Q2673034"], "the older layout"
    assert vocabulary.concepts["Q2673034"].symbols[0] == r"\boldsymbol{a}_{\tau}"
    flux = vocabulary.resolve("Zorn fluxes")
    assert flux.formulas == ("z=x^2",), "no deprecated or unknown value, and TeX rather than MathML"
    assert vocabulary.concepts[flux.subclass_of[0]].enwiki == "Made-up flux"
    assert "Q1040" in vocabulary.concepts, "the target of a redirect"
    assert {"Q6", "Q32063953", "Q900000003"}.isdisjoint(vocabulary.concepts)
    asked = {qid for request in wikidata.seen("wbgetentities") for qid in request.parameters["ids"].split("|")}
    assert asked >= built_in_vocabulary().concepts.keys()
    assert all(request.agent.startswith("mathkb/") for request in wikidata.requests)
    assert all("(me@example.org)" in request.agent for request in wikidata.requests)
    assert all(int(request.parameters.get("maxlag", 30)) >= 30 for request in wikidata.seen("wbgetentities"))


def test_a_failed_sync_keeps_the_old_vocabulary_and_resumes(wikidata, service, old_version):
    wikidata.fail("wbgetentities", Reply("no", 403), after=3)
    with pytest.raises(ServiceError, match="403"):
        sync(service)
    assert load_vocabulary().version == old_version
    assert status().unfinished_sync
    done = [request.parameters["ids"] for request in wikidata.seen("wbgetentities")[:3]]
    wikidata.requests.clear()
    sync(service)
    assert not wikidata.seen("sparql")
    assert not {request.parameters["ids"] for request in wikidata.seen("wbgetentities")} & set(done)
    assert load_vocabulary().resolve("Zorn flux")


def test_a_timeout_halves_the_page_and_loses_no_item(wikidata, service, monkeypatch):
    monkeypatch.setattr(syncing, "PAGE", 8)
    monkeypatch.setattr(syncing, "SMALLEST_PAGE", 1)
    wikidata.fail("sparql", CUT_SHORT, Reply("java.util.concurrent.TimeoutException", 500))
    sync(service)
    assert [request.parameters["query"].split()[-1] for request in wikidata.seen("sparql")[:5]] == list("84222")
    assert {"Q2673034", "Q900000001"} <= load_vocabulary().concepts.keys()


@pytest.mark.parametrize("reply", [CUT_SHORT, HTML, Reply('{"results": {"bindings": []}}'), Reply("gone", 404)])
def test_a_useless_query_service_never_empties_the_vocabulary(wikidata, service, old_version, reply):
    wikidata.fault = lambda request: reply
    with pytest.raises(ServiceError, match=wikidata.url):
        sync(service)
    assert load_vocabulary().version == old_version


@BOTH
@pytest.mark.parametrize("fault", [HTML, Reply("busy", 503), Reply("{}", 429), Reply("", 502)])
def test_a_passing_fault_is_retried(wikidata, service, kind, fault):
    wikidata.fail(kind, fault)
    assert ASK[kind](service)
    assert len(wikidata.seen(kind)) == 2


@BOTH
def test_retry_after_is_obeyed(wikidata, service, kind):
    wikidata.fail(kind, Reply("slow down", 429, "0.3"))
    assert ASK[kind](service)
    refused, retried = wikidata.seen(kind)
    assert retried.time >= refused.time + 0.3


@BOTH
@pytest.mark.parametrize("retry_after", ["86400", formatdate(2**32, usegmt=True)])
def test_a_ban_stops_this_run_and_the_next(wikidata, service, kind, retry_after):
    wikidata.fail(kind, Reply("banned", 429, retry_after))
    for _ in range(2):
        with pytest.raises(ServiceError, match="try again in 1440 minutes"):
            ASK[kind](service)
    assert len(wikidata.seen(kind)) == 1


@pytest.mark.parametrize(
    "reply", [Reply('{"exception": "Operation timed out. Last operation: Sort"}', 429), Reply("upstream", 504)]
)
def test_a_query_that_timed_out_is_not_repeated(wikidata, service, reply):
    wikidata.fail("sparql", reply)
    with pytest.raises(QueryTimeoutError):
        ASK["sparql"](service)
    assert len(wikidata.seen("sparql")) == 1


@BOTH
def test_a_refusal_is_not_retried(wikidata, service, kind):
    wikidata.fault = lambda request: Reply("<html>Forbidden</html>", 403)
    with pytest.raises(ServiceError, match="403"):
        ASK[kind](service)
    assert len(wikidata.requests) == 1


@BOTH
def test_a_dead_server_is_a_clear_error(wikidata, service, kind):
    wikidata.shutdown()
    wikidata.server_close()
    with pytest.raises(ServiceError, match=r"is unavailable.*check the network"):
        ASK[kind](service)


def test_lag_is_waited_out_for_minutes_and_not_blamed_on_the_network(wikidata, service, monkeypatch):
    waits, lag = [], Reply(json.dumps(recorded("error-maxlag")), retry_after="5")
    assert entities_by_id(service, ["Q35875"])
    service = replace(service, patience=60)
    monkeypatch.setattr("time.sleep", waits.append)
    wikidata.fail("wbgetentities", *[lag] * 7)
    assert entities_by_id(service, ["Q35875"])
    assert sum(waits) > 600 and max(waits) >= 320
    wikidata.fault = lambda request: lag
    with pytest.raises(ServiceError, match=r"lagging .*run this again later"):
        entities_by_id(service, ["Q35875"])


def test_errors_inside_a_normal_reply(wikidata, service):
    wikidata.fail("wbgetentities", Reply(json.dumps(recorded("error-maxlag"))))
    assert entities_by_id(service, ["Q35875"])
    wikidata.fail("wbgetentities", Reply(json.dumps(recorded("error-no-such-entity"))))
    with pytest.raises(ServiceError, match="no-such-entity"):
        entities_by_id(service, ["Q35875"])
    wikidata.fail("wbgetentities", Reply(json.dumps(recorded("wbgetentities-missing-id"))))
    assert [one["id"] for one in entities_by_id(service, ["Q6", "Q42", "P31"])] == ["Q42", "P31"]


def test_unbound_variables_are_left_out(wikidata, service):
    wikidata.fail("sparql", Reply(json.dumps(recorded("sparql-optional-values"))))
    row = select(service, QUERY)[0]
    assert row["label"] == "Tarzan"
    assert "genre" not in row


@pytest.mark.parametrize(
    "change", [{"contact": ""}, {"contact": "me"}, {"contact": "a@b.org\r\nX: y"}, {"sparql_url": "file:///x"}]
)
def test_bad_settings_are_refused(change):
    with pytest.raises(UsageError):
        replace(Service("me@example.org"), **change).__post_init__()


def test_the_command_leaves_the_working_folder_alone(wikidata, service, tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "user-config.py").write_text("open('ran', 'w').close()")
    wikidata.fail("wbgetentities", HTML, Reply("no", 403))
    command = [sys.executable, "-c", "from mathkb.cli import main; main()", "wikidata", "phrases", "--text", "vortex"]
    settings = os.environ | {"MATHKB_WIKIDATA_API": service.api_url, "MATHKB_SPARQL_URL": service.sparql_url}

    def run(*more):
        return subprocess.run(
            [*command, "--backend", "pywikibot", *more], cwd=folder, env=settings, capture_output=True, text=True
        )

    assert run().returncode == 2
    assert not wikidata.requests, "no contact, no request"
    refused = run("--contact", "me@example.org")
    assert (refused.returncode, len(refused.stderr.splitlines())) == (1, 1)
    assert "Q900000003 Vortex" in run("--contact", "me@example.org").stdout
    assert [path.name for path in folder.iterdir()] == ["user-config.py"]
