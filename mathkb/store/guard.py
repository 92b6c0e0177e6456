"""Refuse a user's Cypher that writes or reaches beyond the graph, before any server sees it.

The servers stop writes too: the embedded one by a read-only login, Neo4j by the query's plan and a read
transaction. But nothing there keeps Neo4j from reading files and URLs, so only known procedures may be called.
"""

import re
from collections.abc import Iterator

from mathkb.errors import QueryError

MAX_CHARACTERS = 1_000_000
READ_ONLY = "queries are read-only, and this one would change the store; use mathkb's commands to change it"

_TOKEN = re.compile(
    r"""(?P<comment>//[^\r\n]*|/\*.*?(?:\*/|\Z))
      | (?P<string>'(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?)
      | (?:`[^`]*`?)+
      | \d+ | \w+ | [!-~]""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"\\\\|\\u+([\da-fA-F]{4})")
_WRITES = {"create", "merge", "insert", "set", "remove", "delete", "drop", "alter", "grant", "deny", "revoke"}
# No clause can begin after these, nor go on with those.
_BEFORE_A_VALUE = {*"([,=<>+-/^", "as", "return", "with", "where", "by", "distinct", "unwind", "and", "or", "not", "in"}
_AFTER_A_VALUE = {"", *".,)]}=<>+*/%^|"}
_PROCEDURES = re.compile(
    r"db\.(labels|relationshiptypes|propertykeys|info|ping|schema\.\w+|index\.(fulltext|vector)\.query\w+)"
    r"|dbms\.components|(apoc\.)?(path|meta|algo)\.\w+|gds(\.\w+)+\.stream"
)
_FUNCTIONS = re.compile(
    r"(date|(local)?(date)?time|duration|point|vector(\.similarity)?|gds\.(util|similarity))\.\w+"
    r"|(apoc\.)?(agg|coll|convert|date|map|math|node|number|rel|text)\.\w+"
)


def checked(cypher: str) -> str:
    """The statement to send, which is the query without its closing semicolon."""
    if len(cypher) > MAX_CHARACTERS:
        raise QueryError(f"the query is over {MAX_CHARACTERS:,} characters long; pass its data as parameters")
    tokens = [match for match in _TOKEN.finditer(cypher) if match.lastgroup != "comment"]
    while tokens and tokens[-1][0] == ";":
        cypher = cypher[: tokens.pop().start()]
    # Neo4j expands \uXXXX anywhere before it reads a query, so one can spell a keyword or close a string.
    expanded = _ESCAPE.sub(lambda match: chr(int(match[1], 16)) if match[1] else match[0], cypher)
    for reading in {cypher, expanded}:
        _check_tokens(list(_tokens(reading)))
    return cypher


def _tokens(cypher: str) -> Iterator[str]:
    for match in _TOKEN.finditer(cypher):
        if match.lastgroup != "comment":
            yield "''" if match.lastgroup == "string" else match[0].upper().lower()


def _check_tokens(tokens: list[str]) -> None:
    if not tokens:
        raise QueryError("the query is empty; try: MATCH (a:Article) RETURN a.id, a.title")
    if ";" in tokens:
        raise QueryError("this is more than one statement; run them one at a time")
    triples = list(zip(["", *tokens], tokens, [*tokens[1:], ""], strict=False))
    # Cypher reserves no word, so `set` may be a variable.
    variables = {word for before, word, after in triples if before in ("as", "(", "[") and after != "("}
    variables = set(filter(str.isidentifier, variables))
    for index, (before, word, after) in enumerate(triples):
        if word.endswith("load") and after == "csv":
            raise QueryError("LOAD CSV is refused: a query may not reach files or URLs; pass the data as parameters")
        if word == "terminate" and after in ("transaction", "transactions"):
            raise QueryError(READ_ONLY)
        if word in _WRITES and before not in (".", ":", "$") and after != ":":
            # The word before may itself be a variable, a property or a label that is spelt like a keyword.
            is_name = before in variables or (before.isalpha() and triples[index - 1][0] in (".", ":", "$"))
            is_value = after in _AFTER_A_VALUE or (before in _BEFORE_A_VALUE and not is_name)
            if word not in variables or not is_value:
                raise QueryError(READ_ONLY)
        if before == "call" and _is_name(word) and (after == "." or index == 1):
            _check_call(_dotted_name(tokens, index, step=1), _PROCEDURES)
        if after == "(" and _is_name(word) and (before in (".", "call") or "." in word):
            _check_call(_dotted_name(tokens, index, step=-1), _PROCEDURES, _FUNCTIONS)


def _is_name(token: str) -> bool:
    return token[0] == "`" or token.isidentifier()


def _dotted_name(tokens: list[str], index: int, *, step: int) -> str:
    parts = [tokens[index]]
    while 0 <= index + 2 * step < len(tokens) and tokens[index + step] == "." and _is_name(tokens[index + 2 * step]):
        index += 2 * step
        parts.append(tokens[index])
    return ".".join(parts[::step]).replace("`", "")


def _check_call(name: str, *allowed: re.Pattern[str]) -> None:
    if not any(pattern.fullmatch(name) for pattern in allowed):
        raise QueryError(
            f"{name[:80]!r} is refused: a query may call only what is known to read the graph and reach no file or "
            "URL; use another Bolt client for it"
        )
