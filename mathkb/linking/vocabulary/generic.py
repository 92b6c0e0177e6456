"""Items that say what kind of thing a symbol is, and nothing of what a paper is about."""

from mathkb.model import Concept

# Name → the type that it gives.
GENERIC = {
    **{name: name for name in (
        "parameter", "variable", "number", "real number", "natural number", "integer", "complex number", "scalar",
        "vector", "matrix", "function", "index", "coefficient", "constant", "element", "set", "subset", "point",
        "quantity", "value", "ratio", "sum",
    )},
    "statistical parameter": "parameter", "independent variable": "variable", "positive integer": "natural number",
    "euclidean vector": "vector", "map": "function", "mapping": "function", "subscript": "index",
    "mathematical constant": "constant", "physical constant": "constant", "physical quantity": "quantity",
}  # fmt: skip


def is_generic(concept: Concept) -> bool:
    return concept.label.lower().partition(" (")[0] in GENERIC
