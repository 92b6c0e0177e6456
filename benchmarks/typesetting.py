"""How many display equations `to_mathml` spoils: `python -m benchmarks.typesetting [--list] PAPER…`."""

import sys
from collections.abc import Iterable, Iterator

from benchmarks.typeset_check import MARKED, faults
from mathkb.formula.mathml import to_mathml
from mathkb.ingest import Source, find_sources, read


def checked_equations(inputs: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each display equation's place, its TeX, and the faults of its MathML."""
    for found in find_sources(inputs):
        if isinstance(found, Source):
            article = read(found)
            for equation in article.equations:
                tex = equation.latex
                yield f"{article.id} {equation.name}", tex, faults(tex, to_mathml(tex, True))


def main(arguments: list[str]) -> None:
    checked = list(checked_equations(argument for argument in arguments if argument != "--list"))
    spoilt = [(place, tex, found) for place, tex, found in checked if found]
    if "--list" in arguments:
        for place, tex, found in spoilt:
            print(place, "; ".join(found), tex, sep="\t")
    unmarked = sum(found != [MARKED] for _, _, found in spoilt)
    share = len(spoilt) / max(len(checked), 1)
    print(f"{len(spoilt)} of {len(checked)} are spoilt ({share:.2%}), {unmarked} of them with no sign of it")


if __name__ == "__main__":
    main(sys.argv[1:])
