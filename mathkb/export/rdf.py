"""Three RDF syntaxes, written as the descriptions arrive. rdflib's writers would hold the whole graph in memory."""

import json
import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, TextIO

from mathkb.export.triples import PREFIXES, Description, Iri, Value

_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_SPLIT = re.compile(r"(.*[/#])([A-Za-z][A-Za-z\d]*)")
_DATATYPES = {
    kind: Iri(PREFIXES["xsd"] + name) for kind, name in ((bool, "boolean"), (int, "integer"), (float, "double"))
}
_TYPE = PREFIXES["rdf"] + "type"
# Beyond what the syntax asks for: some readers end a line at the last three.
_ESCAPES = str.maketrans(
    {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}
    | {character: f"\\u{ord(character):04X}" for character in "\x85\u2028\u2029"}
)


def write_ntriples(descriptions: Iterable[Description], file: TextIO) -> None:
    for subject, statements in descriptions:
        file.write("".join(f"<{subject}> <{p}> {_object(value, _bracketed)} .\n" for p, value in statements))


def write_turtle(descriptions: Iterable[Description], file: TextIO) -> None:
    file.write("".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items()))
    for subject, statements in descriptions:
        lines = (f"{'a' if p == _TYPE else _shortest(p)} {_object(value, _shortest)}" for p, value in statements)
        file.write(f"\n{_shortest(subject)}\n    " + " ;\n    ".join(lines) + " .\n")


def write_jsonld(descriptions: Iterable[Description], file: TextIO) -> None:
    """A subject may have several objects in `@graph`, which a JSON-LD reader merges."""
    file.write(f'{{"@context": {json.dumps(PREFIXES, indent=1)},\n"@graph": [')
    for index, (subject, statements) in enumerate(descriptions):
        grouped: dict[str, list[Any]] = {"@id": [subject]}
        for predicate, value in statements:
            if predicate == _TYPE:
                grouped.setdefault("@type", []).append(_prefixed(str(value)) or value)
            else:
                grouped.setdefault(_prefixed(predicate) or predicate, []).append(_json_value(value))
        node = {key: values[0] if len(values) == 1 else values for key, values in grouped.items()}
        file.write(f"{',' if index else ''}\n{json.dumps(node, ensure_ascii=False)}")
    file.write("\n]}\n")


def _object(value: Value, spell: Callable[[str], str]) -> str:
    if isinstance(value, Iri):
        return spell(value)
    if isinstance(value, str):
        return f'"{value.translate(_ESCAPES)}"'
    return f'"{_lexical(value)}"^^{spell(_DATATYPES[type(value)])}'


def _json_value(value: Value) -> Any:
    if isinstance(value, Iri):
        return {"@id": value}
    # JSON-LD would read the number 1.0 as an integer.
    return {"@value": _lexical(value), "@type": "xsd:double"} if isinstance(value, float) else value


def _lexical(value: bool | int | float) -> str:
    return json.dumps(value).replace("Infinity", "INF")


def _prefixed(iri: str) -> str | None:
    match = _SPLIT.fullmatch(iri)
    return f"{_PREFIX_OF[match[1]]}:{match[2]}" if match and match[1] in _PREFIX_OF else None


def _bracketed(iri: str) -> str:
    return f"<{iri}>"


@lru_cache(maxsize=8192)
def _shortest(iri: str) -> str:
    return _prefixed(iri) or _bracketed(iri)
