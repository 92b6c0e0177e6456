"""The two things that the embedded server must be told in other words.

Neo4j answers the walk below by a breadth-first search. The embedded server would list every route, and a dense graph
has millions, but it has a procedure for the same search.

Neo4j reads a range of an index only as far as a sorted page needs. The embedded server would sort the whole range, but
gives it in order if it is not asked to.
"""

import re
from functools import lru_cache

_TEXT_OR_WALK = re.compile(
    r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|//[^\n]*|OPTIONAL\s+MATCH
      | MATCH \s+ (?P<route>\w+) \s*=\s* \((?P<start>\w+)\)
        (?P<back><)? -\[: (?P<types>\w+(?:\|\w+)*) \*0\.\. (?P<most>\d*) \]- (?(back)|>) \((?P<end>\w+)\)
        \s+ WITH \s+ (?P=end), \s* min\(length\((?P=route)\)\) \s+ AS \s+ (?P<depth>\w+)""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_INDEX_ORDER = re.compile(r"(?<=\nWITH )(\w+) /\* indexed \*/ ORDER BY \1\.\w+")


@lru_cache(maxsize=256)
def for_embedded_server(cypher: str) -> str:
    """Rewrites `MATCH route = (start)-[:A|B*0..]->(end) WITH end, min(length(route)) AS depth`, in either direction.

    Drops an ORDER BY that is marked `/* indexed */`, whose MATCH must have no condition but a range of that property.
    """
    cypher = _IN_INDEX_ORDER.sub(r"\1", cypher)
    return _TEXT_OR_WALK.sub(_as_procedure, cypher) if "*0.." in cypher else cypher


def _as_procedure(walk: re.Match[str]) -> str:
    if not walk["route"]:
        return walk[0]
    before = walk.string[: walk.start()]
    is_bound = {name: bool(re.search(rf"(?:\(\s*|\bAS\s+){walk[name]}\b", before, re.I)) for name in ("start", "end")}
    if not is_bound["start"] or is_bound["end"]:
        return walk[0]
    types = "|".join(f"<{name}" if walk["back"] else f"{name}>" for name in walk["types"].split("|"))
    most = f", maxLevel: {walk['most']}" if walk["most"] else ""
    return (
        f"CALL apoc.path.spanningTree({walk['start']}, {{relationshipFilter: '{types}'{most}}}) YIELD path AS _route "
        f"WITH last(nodes(_route)) AS {walk['end']}, min(length(_route)) AS {walk['depth']}"
    )
