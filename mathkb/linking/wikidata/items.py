"""One Wikidata item as mathkb keeps it, and how to get that from the JSON of the API and the dumps."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any

from msgspec import Meta, Struct

from mathkb.linking.vocabulary import Part

Qid = Annotated[str, Meta(pattern=r"^Q[1-9][0-9]*\Z")]
Entity = Mapping[str, Any]

DEFINING_FORMULA, IN_DEFINING_FORMULA, SYMBOL_REPRESENTS = "P2534", "P7235", "P9758"
HAS_PART, CALCULATED_FROM = "P527", "P4934"
SYMBOL_TEX, SYMBOL_TEXT, DIMENSION = "P7973", "P416", "P4020"
INSTANCE_OF, SUBCLASS_OF, PART_OF = "P31", "P279", "P361"

# An item belongs in the vocabulary if it has one of these properties, or is an instance of one of these classes.
WANTED_PROPERTIES = {
    DEFINING_FORMULA: "defining formula",
    SYMBOL_TEX: "quantity symbol (LaTeX)",
    SYMBOL_TEXT: "quantity symbol (string)",
    DIMENSION: "ISQ dimension",
    "P3285": "Mathematics Subject Classification id",
    "P2812": "MathWorld id",
    "P4215": "nLab id",
    "P7554": "Encyclopedia of Mathematics id",
    "P4466": "Unified Astronomy Thesaurus id",
    "P2179": "ACM classification code",
}
THEOREM, FORMULA, EQUATION, INEQUALITY, PHYSICAL_LAW = "Q65943", "Q976981", "Q11345", "Q28113351", "Q214070"
PHYSICAL_CONSTANT, MATHEMATICAL_CONSTANT, MATHEMATICAL_CONCEPT = "Q173227", "Q186509", "Q24034552"
WANTED_CLASSES = {
    THEOREM: "theorem",
    FORMULA: "formula",
    EQUATION: "equation",
    INEQUALITY: "inequality",
    PHYSICAL_LAW: "physical law",
    PHYSICAL_CONSTANT: "physical constant",
    MATHEMATICAL_CONSTANT: "mathematical constant",
    MATHEMATICAL_CONCEPT: "mathematical concept",
    "Q20026918": "mathematical theory",
    "Q1936384": "branch of mathematics",
    "Q319141": "conjecture",
    "Q207505": "lemma",
    "Q8366": "algorithm",
}


class Item(Struct, frozen=True, omit_defaults=True):
    """Also the form of one line in a concept list."""

    qid: Qid
    label: str
    aliases: tuple[str, ...] = ()
    description: str = ""
    qualifier: str = ""  # the field of this sense: "signal processing"
    works: int = 0  # how many papers OpenAlex tags with it
    symbols: tuple[str, ...] = ()
    formulas: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ()
    instance_of: tuple[Qid, ...] = ()
    subclass_of: tuple[Qid, ...] = ()
    part_of: tuple[Qid, ...] = ()
    enwiki: str | None = None
    # Either of these tells the usual sense of a name from the rare ones.
    sitelinks: int = 0
    sources: tuple[str, ...] = ()


def is_wanted(entity: Entity) -> bool:
    claims = entity.get("claims") or {}
    return any(name in claims for name in WANTED_PROPERTIES) or any(
        qid in WANTED_CLASSES for qid in _values(entity, INSTANCE_OF)
    )


def read_entity(entity: Entity, language: str = "en") -> Item | None:
    """None for a missing entity, one that is no item, and one with no name in the language, `mul` or English."""
    # The dumps write an empty map as [], hence `or {}` throughout.
    labels, aliases, descriptions, sitelinks = (
        entity.get(field) or {} for field in ("labels", "aliases", "descriptions", "sitelinks")
    )
    languages = (language, "mul", "en")
    names = [labels[code]["value"] for code in languages if code in labels]
    if not names or not entity["id"].startswith("Q"):
        return None
    names += [alias["value"] for code in languages for alias in aliases.get(code, ())]
    label, *others = dict.fromkeys(names)
    return Item(
        qid=entity["id"],
        label=label,
        aliases=tuple(others),
        description=next((descriptions[code]["value"] for code in languages if code in descriptions), ""),
        symbols=_values(entity, SYMBOL_TEX) or _values(entity, SYMBOL_TEXT),
        formulas=_values(entity, DEFINING_FORMULA),
        parts=tuple(dict.fromkeys(_parts(entity))),
        instance_of=_values(entity, INSTANCE_OF),
        subclass_of=_values(entity, SUBCLASS_OF),
        part_of=_values(entity, PART_OF),
        enwiki=sitelinks.get("enwiki", {}).get("title"),
        sitelinks=len(sitelinks),
    )


def _parts(entity: Entity) -> Iterator[Part]:
    for symbol, statement in _statements(entity, IN_DEFINING_FORMULA):
        for qid in _qualifiers(statement, SYMBOL_REPRESENTS):
            yield Part(symbol, qid)
    # The older layout names the item, and puts its symbol in a qualifier.
    for name in (HAS_PART, CALCULATED_FROM):
        for qid, statement in _statements(entity, name):
            for symbol in _qualifiers(statement, SYMBOL_TEX, SYMBOL_TEXT, DEFINING_FORMULA, IN_DEFINING_FORMULA):
                yield Part(symbol, qid)


def _statements(entity: Entity, name: str) -> Iterator[tuple[str, Entity]]:
    """Each statement that has a value and is not deprecated, with that value; the preferred ones come first."""
    for statement in sorted((entity.get("claims") or {}).get(name, ()), key=lambda s: s.get("rank") != "preferred"):
        if statement.get("rank") != "deprecated" and (value := _value(statement["mainsnak"])):
            yield value, statement


def _values(entity: Entity, name: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(value for value, _ in _statements(entity, name)))


def _qualifiers(statement: Entity, *names: str) -> list[str]:
    qualifiers = statement.get("qualifiers") or {}
    return [value for name in names for snak in qualifiers.get(name, ()) if (value := _value(snak))]


def _value(snak: Entity) -> str:
    """A string or a QID. It is empty for "some value" and "no value"."""
    value = snak.get("datavalue", {}).get("value", "")
    if isinstance(value, str):
        return value.strip()
    return f"Q{value['numeric-id']}" if value.get("entity-type") == "item" else ""
