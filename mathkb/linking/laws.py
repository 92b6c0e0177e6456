r"""Reads the built-in laws under data/laws, and the formulas that define common quantities in quantities.txt there.

A blank line ends an entry:

    Q860615: Helmholtz equation
    about: the wave equation at one frequency
    subjects: math; physics
    shape: \nabla^2u+k^2u=0
    form: \nabla^2u+k^2u=-f
    symbols: u, A, \psi = amplitude; k, \kappa = wavenumber; f = source term

A `shape` links in any letters, and a `form` in its usual letters or with the right meanings. Rearranged forms and
natural units need no line. A letter that two laws give one meaning is accepted for it in all. `also` gives other names,
and `part of` and `case of` the QID of another entry. Run `pytest tests/formulas` after an edit.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from msgspec import Struct

from mathkb.model import Concept

FOLDER = Path(__file__).parent / "data" / "laws"


class Law(Struct, frozen=True):
    concept: Concept
    shapes: frozenset[str]  # those of its formulas that are the law in any letters
    meanings: dict[str, str]  # a usual symbol's TeX → what it stands for


@cache
def laws() -> tuple[Law, ...]:
    return tuple(law for path in sorted(FOLDER.glob("*.txt")) for law in _read(path))


def law_concepts() -> tuple[Concept, ...]:
    return tuple(law.concept for law in laws())


def _read(path: Path) -> Iterator[Law]:
    for entry in path.read_text(encoding="utf-8").strip().split("\n\n"):
        (qid, label), *rows = (line.split(": ", 1) for line in entry.splitlines())
        fields: defaultdict[str, list[str]] = defaultdict(list)
        for name, value in rows:
            fields[name] += [value] if name in ("about", "form", "shape") else value.split("; ")
        concept = Concept(
            qid=qid,
            label=label,
            kind="quantity" if path.stem == "quantities" else "law",
            description=fields["about"][0],
            aliases=tuple(fields["also"]),
            subjects=tuple(fields["subjects"]),
            formulas=tuple(value for name, value in rows if name in ("form", "shape")),
            subclass_of=tuple(fields["case of"]),
            part_of=tuple(fields["part of"]),
            built_in=True,
        )
        meanings = (item.split(" = ") for item in fields["symbols"])
        yield Law(
            concept, frozenset(fields["shape"]), {s: name for symbols, name in meanings for s in symbols.split(", ")}
        )
