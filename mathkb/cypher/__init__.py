"""The graph schema, declared once, and every query as a named file.

`queries/` holds those for users to run and copy; `internal/` those that only mathkb needs. In either, `<<name>>`
stands for the text of `internal/name.cypher`, and `RESULT(node)` for the fields of a `Result`.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import Struct

from mathkb.errors import NotFoundError, UsageError, did_you_mean

_FOLDER = Path(__file__).parent
_INCLUDE = re.compile(r"<<([\w-]+)>>")
_RESULT = re.compile(r"\bRESULT\((\w+)\)")
_RESULT_FIELDS = (
    r"[\1.article, \1.anchor, \1.number, CASE WHEN \1:Statement THEN \1.text ELSE \1.latex END, "
    r"CASE WHEN \1:Statement THEN \1.kind ELSE 'equation' END, \1.position, \1._key, \1._place]"
)
_PARAMETER = re.compile(r"^// \$(\w+) = (.+)$", re.MULTILINE)


class NamedQuery(Struct, frozen=True):
    """A file begins with a comment that describes it, then one `// $name = EXAMPLE` line for each parameter."""

    name: str
    description: str
    parameters: dict[str, Any]  # with example values that fit the demo
    cypher: str

    def check(self, given: Mapping[str, Any]) -> None:
        """Refuses parameters that are not exactly the query's own."""
        if wrong := sorted(given.keys() ^ self.parameters.keys()):
            problem = f"has no parameter {wrong[0]}" if wrong[0] in given else f"needs the parameter {wrong[0]}"
            example = " ".join(f"--param {name}={value}" for name, value in self.parameters.items())
            raise UsageError(f"the query {self.name} {problem}; call it as: --name {self.name} {example}")

    def for_browser(self) -> str:
        """The query as it can be pasted into Neo4j Browser."""
        settings = "".join(f":param {name} => {json.dumps(value)};\n" for name, value in self.parameters.items())
        return f"{settings}// {self.description}\n{self.cypher};"


def named_queries() -> list[NamedQuery]:
    return [_parse(path) for path in sorted((_FOLDER / "queries").glob("*.cypher"))]


def named_query(name: str) -> NamedQuery:
    queries = {query.name: query for query in named_queries()}
    wanted = name.strip().lower().replace("_", "-")
    if wanted not in queries:
        raise NotFoundError(f"no query is named {name!r}{did_you_mean(wanted, queries)}; `mathkb queries` lists them")
    return queries[wanted]


@cache
def internal(name: str) -> str:
    return _parse(_FOLDER / "internal" / f"{name}.cypher").cypher


def _parse(path: Path) -> NamedQuery:
    text = path.read_text(encoding="utf-8")
    lines = text.splitlines()
    body = _INCLUDE.sub(lambda name: internal(name[1]), "\n".join(line for line in lines if not line.startswith("//")))
    return NamedQuery(
        path.stem,
        lines[0].removeprefix("// "),
        {name: json.loads(example) for name, example in _PARAMETER.findall(text)},
        _RESULT.sub(_RESULT_FIELDS, body),
    )
