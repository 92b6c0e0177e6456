"""Graphs for the export tests: a small real one, and one of every kind of node and edge with hostile text."""

import io

from hypothesis import strategies as st

from mathkb import export
from mathkb.cypher.schema import EDGES, NODES
from mathkb.model.graph import Edge, Node

PAPER = "hep-th/9901001"
NASTY = [
    *"\"'\\\n\r\t <>&#%/.:;{}|^`@=+-é𝑥\x00\x0c\x85\u2028\ufeff\ud800",
    "\\u0041",
    "\\n",
    '"""',
    "]]>",
    "&amp;",
    "..",
]
hostile_text = st.lists(st.sampled_from(NASTY) | st.text(max_size=3), max_size=6).map("".join)
VALUES = {
    "string": hostile_text,
    "integer": st.integers(-(2**63), 2**63 - 1),
    "float": st.floats(allow_nan=False, allow_infinity=False),
    "boolean": st.booleans(),
    "list": st.lists(hostile_text, max_size=2),
}
EXPORTED = [node for node in NODES.values() if node.public and node.label != "Assertion"]


def whole_schema(value_of):
    """One node of each label and one edge of each type, with every property set."""
    nodes = {}
    for declared in EXPORTED:
        properties = {p.name: value_of(p.type) for p in declared.properties}
        nodes[declared.label] = Node(declared.label, properties[declared.key], properties)
    edges = [
        Edge(e.type, e.start, nodes[e.start].key, end, nodes[end].key, {p.name: value_of(p.type) for p in e.properties})
        for e in EDGES.values()
        for end in e.ends
    ]
    return [*nodes.values(), *edges]


@st.composite
def hostile_graphs(draw):
    pools = {type: draw(st.lists(values, min_size=1, max_size=6)) for type, values in VALUES.items()}
    random = draw(st.randoms(use_true_random=True))
    return whole_schema(lambda type: random.choice(pools[type]))


def equation(number, latex, article=PAPER):
    key = f"{article}#S1.E{number}"
    return Node("Equation", key, {"id": key, "article": article, "number": str(number), "latex": latex})


def identifier(symbol, name, article=PAPER):
    key = f"{article}#{symbol}@1"
    return Node("Identifier", key, {"id": key, "article": article, "symbol": symbol, "name": name})


def concept(qid, label, **properties):
    return Node("Concept", qid, {"qid": qid, "label": label, **properties})


def edge(start, type, end, **properties):
    return Edge(type, start.label, start.key, end.label, end.key, properties)


def spring():
    """(4) comes from (3), which comes from (1) and (2). That (4) comes from (5) was rejected."""
    article = Node("Article", PAPER, {"id": PAPER, "title": "A spring", "source": "/home/me/papers/spring.html"})
    texts = ["F=-kx", "F=ma", r"m\ddot{x}=-kx", r"x=A\cos\omega t", r"E=\frac{1}{2}kA^2"]
    one, two, three, four, five = (equation(number, latex) for number, latex in enumerate(texts, 1))
    mass, hooke = concept("Q11423", "mass", kind="quantity"), concept("Q170282", "Hooke's law", kind="law")
    m = identifier("m", "mass")
    said = {"kind": "predicted", "source": "default", "score": 0.97, "evidence": "Inserting (1) into (2) gives"}
    return [
        *(article, one, two, three, four, five, mass, hooke, m),
        edge(article, "HAS_EQUATION", one),
        edge(three, "DERIVED_FROM", one, **said),
        edge(three, "DERIVED_FROM", two, **said),
        edge(four, "DERIVED_FROM", three, **said),
        edge(four, "DERIVATION_CLAIM", five, **said),
        edge(four, "DERIVATION_CLAIM", five, kind="rejected", source="user", score=1),
        edge(two, "USES", m, defines=False),
        edge(m, "DENOTES", mass, score=0.9, evidence="where m is the mass"),
        edge(one, "EXPRESSES", hooke, role="law", score=0.85),
    ]


def written(elements, format, base=None):
    """The export, as the bytes of a file."""
    file = io.StringIO()
    export.write(iter(elements), file, format, base)
    return file.getvalue().encode()
