"""Three RDF syntaxes, written as the descriptions arrive. rdflib's writers would hold the whole graph in memory."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache, partial
from itertools import chain, repeat
from typing import Any, TextIO

from mathkb.export.triples import PREFIXES, Column, Description, Iri, Value

_PREFIX_OF = {namespace: prefix for prefix, namespace in PREFIXES.items()}
_NAMESPACES = tuple(_PREFIX_OF)
_SPLIT = re.compile(r"(.*[/#])([A-Za-z][A-Za-z\d]*)")
_DATATYPES = {
    kind: Iri(PREFIXES["xsd"] + name) for kind, name in ((bool, "boolean"), (int, "integer"), (float, "double"))
}
_TYPE = PREFIXES["rdf"] + "type"
# Beyond what the syntax asks for: some readers end a line at the last three.
_LINE_ESCAPES = str.maketrans(
    {"\n": "\\n", "\r": "\\r", "\t": "\\t"}
    | {character: f"\\u{ord(character):04X}" for character in "\x85\u2028\u2029"}
)


def write_ntriples(descriptions: Iterable[Description], file: TextIO) -> None:
    def endings(predicate: str, value: Value | list[Value] | None) -> list[str]:
        return [f" <{predicate}> {_object(one, _bracketed)} .\n" for one in _listed(value)]

    for subjects, statements in descriptions:
        names = list(subjects.spelt(_bracketed))
        for predicate, column in statements:
            rows = zip(names, column.spelt(partial(endings, predicate)), strict=True)
            file.write("".join([name + ending for name, own in rows for ending in own]))


def write_turtle(descriptions: Iterable[Description], file: TextIO) -> None:
    def lines(before: str, predicate: str, column: Column) -> Iterator[str]:
        lead = f"{before}\n    {'a' if predicate == _TYPE else _shortest(predicate)} "

        def spell(value: Value | list[Value] | None) -> str:
            if isinstance(value, list):
                return lead + ", ".join([_object(one, _shortest) for one in value])
            return "" if value is None else lead + _object(value, _shortest)

        return column.spelt(spell)

    file.write("".join(f"@prefix {prefix}: <{namespace}> .\n" for prefix, namespace in PREFIXES.items()))
    for subjects, statements in descriptions:
        said = (lines(" ;" if at else "", *statement) for at, statement in enumerate(statements))
        file.write("".join(chain.from_iterable(zip(repeat("\n"), subjects.spelt(_shortest), *said, repeat(" .\n")))))


def write_jsonld(descriptions: Iterable[Description], file: TextIO) -> None:
    """A subject may have several objects in `@graph`, which a JSON-LD reader merges."""
    file.write(f'{{"@context": {json.dumps(PREFIXES, indent=1)},\n"@graph": [')
    for index, node in enumerate(chain.from_iterable(map(_json_nodes, descriptions))):
        file.write(f"{',' if index else ''}\n{json.dumps(node, ensure_ascii=False)}")
    file.write("\n]}\n")


def _json_nodes(description: Description) -> Iterator[dict[str, Any]]:
    subjects, statements = description
    keys = ["@type" if predicate == _TYPE else _prefixed(predicate) or predicate for predicate, _ in statements]
    for subject, *row in zip(subjects.spelt(str), *(column.spelt(_listed) for _, column in statements), strict=True):
        grouped: dict[str, list[Any]] = {"@id": [subject]}
        for key, value in ((key, value) for key, values in zip(keys, row, strict=True) for value in values):
            grouped.setdefault(key, []).append((_prefixed(value) or value) if key == "@type" else _json_value(value))
        yield {key: values[0] if len(values) == 1 else values for key, values in grouped.items()}


def _listed(value: Value | list[Value] | None) -> list[Value]:
    return [] if value is None else value if isinstance(value, list) else [value]


def _object(value: Value, spell: Callable[[str], str]) -> str:
    if isinstance(value, Iri):
        return spell(value)
    if isinstance(value, str):
        text = value.replace("\\", "\\\\").replace('"', '\\"')
        return f'"{text if text.isprintable() else text.translate(_LINE_ESCAPES)}"'
    return f'"{_lexical(value)}"^^{spell(_DATATYPES[type(value)])}'


def _json_value(value: Value) -> Any:
    if isinstance(value, Iri):
        return {"@id": value}
    # JSON-LD would read the number 1.0 as an integer.
    return {"@value": _lexical(value), "@type": "xsd:double"} if isinstance(value, float) else value


def _lexical(value: bool | int | float) -> str:
    return repr(value).lower().replace("inf", "INF").replace("nan", "NaN")


@lru_cache(maxsize=8192)
def _prefixed(iri: str) -> str | None:
    match = _SPLIT.fullmatch(iri)
    return f"{_PREFIX_OF[match[1]]}:{match[2]}" if match and match[1] in _PREFIX_OF else None


def _bracketed(iri: str) -> str:
    return f"<{iri}>"


def _shortest(iri: str) -> str:
    return (iri.startswith(_NAMESPACES) and _prefixed(iri)) or f"<{iri}>"
