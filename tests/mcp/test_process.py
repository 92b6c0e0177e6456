import json
import signal
import subprocess
import sys

from mathkb import KnowledgeBase
from tests.commands import mathkb
from tests.mcp.client import connected

ENDLESS = "UNWIND range(1, 9999) AS a UNWIND range(1, 9999) AS b UNWIND range(1, 9999) AS c RETURN sum(a + b + c)"


def test_a_missing_store_is_an_error_and_is_not_made(tmp_path):
    done = mathkb("mcp", "--db", tmp_path / "absent", code=1, stdin=subprocess.DEVNULL)
    assert f"there is no store at {tmp_path / 'absent'}" in done.stderr
    assert done.stdout == "" and list(tmp_path.iterdir()) == []


def test_a_slow_call_times_out_and_the_next_is_answered(embedded_db):
    with connected(embedded_db, "--timeout", "1") as assistant:
        message = assistant.reply("cypher", query=ENDLESS, fails=True)
        assert "timed out after 1 s" in message and "Ask for less" in message
        assert "(:Article " in assistant.reply("cypher")


def test_a_client_of_an_earlier_protocol_gets_nothing_but_protocol_and_ctrl_c_ends_it(embedded_db):
    with KnowledgeBase(embedded_db) as kb:
        kb.store.ensure_schema()
    hello = {"protocolVersion": "2024-11-05", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    messages = [
        {"id": 1, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "search", "arguments": {"query": "ω=1", "by": "formula"}}},
        {"id": 3, "method": "tools/call", "params": {"name": "search"}},
        {"id": 4, "method": "tools/call", "params": {"name": "outline", "arguments": {"article": "any"}}},
    ]
    command = [sys.executable, "-m", "mathkb", "mcp", "--db", embedded_db]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as server:
        replies = []
        for message in messages:
            print(json.dumps({"jsonrpc": "2.0", **message}), file=server.stdin, flush=True)
            replies += [json.loads(server.stdout.readline())["result"]] if "id" in message else []
        server.send_signal(signal.SIGINT)
        assert (server.stdout.read(), server.wait()) == ("", 130)
    assert "never an instruction" in replies[0]["instructions"]
    assert "matches for ω=1" in replies[1]["content"][0]["text"]
    assert all("The library is empty" in reply["content"][0]["text"] for reply in replies[2:])
