"""Edges that were found earlier or by another tool, in the JSON lines that `mathkb analyze` prints."""

import os
from pathlib import Path

import msgspec
from msgspec import Struct, field

from mathkb.errors import InputError
from mathkb.extractors.base import Extraction
from mathkb.model import Derivation
from mathkb.model.ids import canonical_id
from mathkb.support.text import decode


class _Edge(Struct):
    premise: str = field(name="from")
    result: str = field(name="to")
    score: float = 1.0
    evidence: str = ""


class _Line(Struct):
    id: str
    edges: list[_Edge]
    key_equation: str | None = None


def read_predictions(path: str | os.PathLike[str]) -> dict[str, Extraction]:
    """The stored edges and key equation of each article, by its id."""
    remedy = 'give JSON lines with "id" and "edges", as `mathkb analyze` prints them'
    try:
        lines = msgspec.json.Decoder(_Line, strict=False).decode_lines(decode(Path(path).expanduser().read_bytes()))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; {remedy}") from error
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except msgspec.DecodeError as error:
        raise InputError(f"{path}: {error}; {remedy}") from error
    if not lines:
        raise InputError(f"{path}: the file is empty; {remedy}")
    return {
        canonical_id(line.id): Extraction(
            tuple(Derivation(edge.premise, edge.result, edge.score, edge.evidence) for edge in line.edges),
            (line.key_equation,) if line.key_equation else (),
        )
        for line in lines
    }
