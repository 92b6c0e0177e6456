"""Imports run one way, as docs/architecture.md shows."""

import ast
from pathlib import Path

import mathkb

LAYERS = [
    "errors",
    "support",
    "model",
    "formula demo",
    "ingest extractors linking cypher",
    "export",
    "classify",
    "pipeline",
    "evaluation",
    "studies",
    "store",
    "kb",
    "display",
    "web mcp",
    "cli",
    "__init__ __main__",
]
HEIGHT = {part: height for height, layer in enumerate(LAYERS) for part in layer.split()}
PACKAGE = Path(mathkb.__file__).parent


def imported_parts(path):
    tree = ast.parse(path.read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[0] == "mathkb":
            names = [alias.name for alias in node.names] if node.module == "mathkb" else node.module.split(".")[1:2]
            yield from (name for name in names if name != "__version__")


def test_no_part_imports_one_beside_or_above_it():
    upward = set()
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        others = set(imported_parts(path)) - {part}
        upward |= {(str(path.relative_to(PACKAGE)), other) for other in others if HEIGHT[other] >= HEIGHT[part]}
    assert upward == set()
