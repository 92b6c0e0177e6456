"""Warns of mistakes that make Cypher find nothing, where no server reports an error."""

import re
from collections.abc import Iterable, Iterator

from mathkb.cypher.schema import EDGES, NODES
from mathkb.errors import did_you_mean

_TEXT_OR_COMMENT = re.compile(r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|//[^\n]*""")
_LABEL = re.compile(r"\(\s*\w*\s*:\s*(\w+)")
_EDGE_TYPE = re.compile(r"\[\s*\w*\s*:\s*(\w+)")
_PROPERTY = re.compile(r"\b[A-Za-z]\w*\.([A-Za-z]\w*)\b(?!\s*[.(])")
_UNQUOTED = re.compile(r"\b(id|article|number|code)\s*[:=]\s*(\d[\d.]*)")


def query_warnings(cypher: str) -> Iterator[str]:
    """Misspelt names and unquoted ids. Only a name near one of ours counts, as a Neo4j may hold other data."""
    bare = _TEXT_OR_COMMENT.sub("''", cypher)
    public = [*(node for node in NODES.values() if node.public), *EDGES.values()]
    properties = {found.name for declared in public for found in declared.public_properties}
    yield from _misspelt("label", _LABEL.findall(bare), {label for label, node in NODES.items() if node.public})
    yield from _misspelt("edge type", _EDGE_TYPE.findall(bare), set(EDGES))
    yield from _misspelt("property", _PROPERTY.findall(bare), properties)
    for name, value in dict.fromkeys(_UNQUOTED.findall(bare)):
        yield f"{name} is text, so write '{value}' and not {value}"


def _misspelt(what: str, used: Iterable[str], known: set[str]) -> Iterator[str]:
    for name in dict.fromkeys(used):
        if name not in known and (hint := did_you_mean(name, sorted(known))):
            yield f"mathkb has no {what} {name}{hint}"
