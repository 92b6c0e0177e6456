import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mathkb.errors import ServiceError, UsageError
from mathkb.extractors import get_extractor
from mathkb.extractors.llm.replies import read_reply
from mathkb.model import Equation
from tests.extractors.papers import SPRING, edges, paper
from tests.servers import in_background

KEY = "sk-test-0123456789"
EQUATIONS = [Equation(f"S1.E{n}", str(n), "", n - 1, 0) for n in (1, 2, 3)]


class StandIn(ThreadingHTTPServer):
    """A chat endpoint that gives `replies` in turn, and then the last one again."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.replies, self.requests, self.finish_reason = [], [], "stop"
        self.read = int  # how many of a prompt's tokens the model is shown


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append({"path": self.path, "key": self.headers["Authorization"], "body": body})
        reply = self.server.replies[min(len(self.server.requests), len(self.server.replies)) - 1]
        if callable(reply):
            reply = reply(body["messages"][0]["content"])
        if isinstance(reply, str):
            choice = {"message": {"role": "assistant", "content": reply}, "finish_reason": self.server.finish_reason}
            tokens = sum(len(message["content"]) for message in body["messages"]) // 3
            reply = 200, json.dumps({"choices": [choice], "usage": {"prompt_tokens": self.server.read(tokens)}})
        with suppress(ConnectionError):  # the client may have timed out
            self.send_response(reply[0])
            self.end_headers()
            self.wfile.write(reply[1].encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def waits(monkeypatch):
    slept = []
    monkeypatch.setattr(time, "sleep", slept.append)
    return slept


@pytest.fixture
def server(tmp_path, monkeypatch, waits):
    monkeypatch.setenv("MATHKB_HOME", str(tmp_path))
    with in_background(StandIn()) as stand_in:
        yield stand_in


@pytest.fixture(scope="module")
def spring():
    return paper(SPRING)


def ask(server, article, *replies, name="llm", **options):
    server.replies = replies
    return get_extractor(name, url=server.url, model="small", **options).extract(article)


@pytest.mark.parametrize(
    "reply",
    [
        "S1.E1 -> S1.E2, S1.E3;\nS1.E2 ->;\nS1.E3 ->;",
        "S1.E1 -> S1.E2, S1.E3; S1.E2 -> none; S1.E3 -> S1.E3",
        "Here is the graph:\n```\n- **S1.E1** → S1.E2 and S1.E3.\n```\nI hope this helps!",
        "1. Eq. (1) -> (2), equation 3",
        "s1.e1 -> [S1.E2] (by putting it in)\r\nS1.E1 -> S1.E3 because x, y",
        "<think>Perhaps S1.E3 -> S1.E1?</think>S1.E1 -> S1.E2, S1.E3;",
        "Let me see.\nS1.E3 -> S1.E1\nNo, the other way.\n</think>\n\nS1.E1 -> S1.E2, S1.E3;",
        "[THINK]\nS1.E3 -> S1.E1\n[/THINK]S1.E1 -> S1.E2, S1.E3;",
        '{"S1.E1": ["S1.E2", "S1.E3"], "S1.E2": [null]}',
        r'[{"from":"E1","to":"E2","why":"put \beta in \sqrt{x} -> y"}, {"to": "E3", "from": "E1"}]',
    ],
)
def test_replies_as_models_write_them(reply):
    answer = read_reply(reply, EQUATIONS)
    assert (answer.edges, answer.unknown) == ((("S1.E1", "S1.E2"), ("S1.E1", "S1.E3")), ())


@pytest.mark.parametrize("reply", ["", "I cannot help.", "w -> x, y;\nt ->;", "<think>S1.E1 -> S1.E2"])
def test_a_reply_that_says_nothing_of_the_equations_is_not_an_answer(reply):
    assert read_reply(reply, EQUATIONS) is None


@given(st.lists(st.sampled_from(["S1.E1", "2", "->", ",", ";", "\n", '"from":', '"to":', '"3"', "[", "]", "\x08x"])))
def test_any_reply_gives_only_known_ids_and_printable_text(pieces):
    if answer := read_reply(" ".join(pieces), EQUATIONS):
        assert {anchor for edge in answer.edges for anchor in edge} <= {"S1.E1", "S1.E2", "S1.E3"}
        assert "".join(answer.unknown).isprintable()


def test_the_request_holds_the_article_and_only_what_every_provider_takes(server, spring):
    extraction = ask(server, spring, "1 -> 3, 99;\n2 -> 3;")
    (request,) = server.requests
    assert (request["path"], request["key"]) == ("/v1/chat/completions", None)
    assert set(request["body"]) == {"model", "messages"}
    assert f"[{spring.equations[0].anchor}] F=-kx" in request["body"]["messages"][0]["content"]
    assert set(edges(spring, extraction)) == {("1", "3"), ("2", "3")}
    assert extraction.warnings[0].endswith("left out: 99")


def test_a_malformed_reply_is_asked_for_again_and_only_the_good_one_is_kept(server, spring):
    first = ask(server, spring, "Let me think.", "1 -> 3;")
    assert "not in the form" in server.requests[1]["body"]["messages"][-1]["content"]
    assert ask(server, spring, "2 -> 3;") == first
    assert len(server.requests) == 2
    assert set(edges(spring, ask(server, spring, "2 -> 3;", cache=False))) == {("2", "3")}


def test_two_malformed_replies_are_reported_and_not_cached(server, spring):
    with pytest.raises(ServiceError, match="no list of edges"):
        ask(server, spring, "No.")
    assert set(edges(spring, ask(server, spring, "1 -> 3;"))) == {("1", "3")}


@pytest.mark.parametrize(("reason", "said"), [("length", "was cut off"), ("content_filter: RECITATION", "RECITATION")])
def test_the_end_of_a_reply_that_was_cut_off_is_not_trusted(server, spring, reason, said):
    server.finish_reason = reason
    found = ask(server, spring, "1 -> 3;\n2 -> 1")
    assert set(edges(spring, found)) == {("1", "3")}
    assert said in found.warnings[0]


def test_thinking_that_was_cut_off_before_any_tag_is_no_answer(server, spring):
    server.finish_reason = "length"
    with pytest.raises(ServiceError, match=r"no list of edges.*cut off"):
        ask(
            server, spring, "So the user wants to know which of them follow from which, and it may be that\n3 -> 1\nbut"
        )


def test_content_may_be_a_list_of_blocks(server, spring):
    thinking = {"type": "thinking", "thinking": [{"type": "text", "text": "3 -> 1;"}]}
    reply = {"choices": [{"message": {"content": [thinking, {"type": "text", "text": "1 -> 3;"}]}}]}
    assert set(edges(spring, ask(server, spring, (200, json.dumps(reply))))) == {("1", "3")}


def test_the_wait_that_gemini_gives_in_the_body_is_kept(server, spring, waits):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "37s"}]
    quota = json.dumps([{"error": {"code": 429, "message": "You exceeded your quota", "details": details}}])
    assert set(edges(spring, ask(server, spring, (429, quota), "1 -> 3;"))) == {("1", "3")}
    assert waits == [38]
    with pytest.raises(ServiceError, match=r"exceeded your quota\); try again in 61 minutes"):
        ask(server, spring, (429, quota.replace("37s", "3600s")), cache=False)
    assert (len(server.requests), waits) == (3, [38])


def test_a_request_that_times_out_is_not_sent_again(server, spring):
    over = threading.Event()
    with pytest.raises(ServiceError, match="no answer in 1 s"):
        ask(server, spring, lambda prompt: over.wait() and "", timeout=1)
    over.set()
    assert len(server.requests) == 1


@pytest.mark.parametrize("kept", [2050, 4096], ids=["half-the-context", "the-whole-context"])
@pytest.mark.parametrize("steps", [170, 500])
def test_an_answer_to_a_prompt_that_ollama_cut_never_counts(server, kept, steps):
    article = paper(" ".join(rf"After many more words about it, we get <<e{n}: x={n}.>>" for n in range(steps)))
    server.read = lambda tokens: kept if tokens > 4096 else tokens

    def answer(prompt):
        shown = re.findall(r"^\[(\S+)\] ", prompt, re.MULTILINE)
        return f"{shown[1]} -> {shown[0]};" if len(prompt) // 3 > 4096 else "\n".join(map(" -> ".join, pairwise(shown)))

    for _ in range(2):  # the second time, the cache is there
        extraction = ask(server, article, answer)
        assert set(edges(article, extraction)) == {(str(n), str(n + 1)) for n in range(1, steps)}
        assert "OLLAMA_CONTEXT_LENGTH" in extraction.warnings[0]


def test_a_context_too_small_for_any_part_is_named(server, spring, tmp_path):
    server.read = lambda tokens: 130
    with pytest.raises(ServiceError, match="too small a context: it read only 130 tokens"):
        ask(server, spring, "1 -> 3;")
    assert not list(tmp_path.rglob("*.json"))


def test_busy_answers_are_retried(server, spring):
    assert set(edges(spring, ask(server, spring, (429, ""), (503, ""), "1 -> 3;"))) == {("1", "3")}


@pytest.mark.parametrize(
    ("reply", "requests", "message"),
    [
        ((401, f'{{"error": "bad key {KEY}"}}'), 1, r"HTTP 401 .*bad key \[key\].*MATHKB_LLM_KEY"),
        ((400, '[{"error": {"message": "too long"}}]'), 1, "too long.*characters"),
        ((500, ""), 2, "HTTP 500"),
        ((200, '{"error": {"message": "No credit left", "code": 402}}'), 1, r"HTTP 402 \(No credit left\)"),
        ((200, '{"error": "model is loading"}'), 1, r"an error \(model is loading\)"),
        ((200, '{"choices": [{"error": {"message": "Provider down", "code": 502}}]}'), 2, "Provider down"),
        ((200, '{"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT"}]}'), 1, "PROHIBITED_CONTENT"),
        ((200, "<html>"), 1, "did not answer as a chat endpoint"),
        ((200, '{"choices": []}'), 1, "did not answer as a chat endpoint"),
    ],
)
def test_failures_name_their_cause_and_never_the_key(server, spring, monkeypatch, reply, requests, message):
    monkeypatch.setenv("MATHKB_LLM_KEY", KEY)
    with pytest.raises(ServiceError, match=message) as raised:
        ask(server, spring, reply, attempts=2)
    assert KEY not in str(raised.value)
    assert len(server.requests) == requests


def test_the_key_is_sent_and_stored_nowhere(server, spring, monkeypatch, tmp_path):
    monkeypatch.setenv("MATHKB_LLM_KEY", KEY + "\n")
    extraction = ask(server, spring, f"1 -> 3, {KEY};")
    extractor = get_extractor("llm", url=server.url, model="small")
    (cached,) = tmp_path.rglob("*.json")
    assert server.requests[0]["key"] == f"Bearer {KEY}"
    assert KEY not in f"{extraction} {extractor} {extractor.signature} {cached.read_text()}"


def test_openais_key_goes_only_to_the_url_that_is_set_beside_it(server, spring, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    ask(server, spring, "1 -> 3;", cache=False)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url + "/")
    get_extractor("llm", model="small").extract(spring)
    assert [request["key"] for request in server.requests] == [None, f"Bearer {KEY}"]


def test_no_endpoint_is_assumed(server):
    for url, message in (None, "no language model"), ("localhost", "not valid"), (f"{server.url}?key={KEY}", "query"):
        with pytest.raises(UsageError, match=message) as raised:
            get_extractor("llm", url=url, model="small")
        assert KEY not in str(raised.value)


def test_a_long_paper_is_split_and_edges_still_cross_the_parts(server):
    steps = " ".join(rf"After many more words about it, we get <<e{n}: x_{{{n}}}={n}.>>" for n in range(60))
    article = paper(steps + r" By \eqref{e0}, <<last: y=0.>>")

    def chain(prompt):
        shown = re.findall(r"^\[(\S+)\] ", prompt, re.MULTILINE)
        numbers = {equation.anchor: int(equation.number) for equation in article.equations}
        pairs = [(a, b) for a in shown for b in shown if numbers[b] - numbers[a] in (1, 60)]
        return "\n".join(f"{premise} -> {result};" for premise, result in pairs)

    extraction = ask(server, article, chain, characters=1000)
    assert len(server.requests) > 3
    assert set(edges(article, extraction)) == {(str(n), str(n + 1)) for n in range(1, 61)} | {("1", "61")}


def test_hybrid_raises_what_the_model_draws_and_lowers_the_rest(server, spring):
    alone = edges(spring, get_extractor(threshold=0).extract(spring))
    joined = edges(spring, ask(server, spring, "1 -> 3; 4 -> 5; 3 -> 1", name="hybrid", threshold=0))
    assert joined["4", "5"].score > alone["4", "5"].score
    assert joined["2", "3"].score < alone["2", "3"].score
    assert "language model agrees" in joined["1", "3"].evidence
    assert ("3", "1") not in joined


def test_hybrid_falls_back_on_the_default_and_says_so(server, spring):
    extraction = ask(server, spring, "No.", name="hybrid")
    assert extraction.derivations == get_extractor().extract(spring).derivations
    assert "default extractor's alone" in extraction.warnings[0]


def test_hybrid_takes_stored_answers_in_place_of_an_endpoint(server, spring, tmp_path):
    anchors = [equation.anchor for equation in spring.equations]
    answers = tmp_path / "answers.jsonl"
    answers.write_text(json.dumps({"id": spring.id, "edges": [{"from": anchors[3], "to": anchors[4]}]}))
    assert get_extractor("hybrid", answers=answers).extract(spring) == ask(server, spring, "4 -> 5;", name="hybrid")
