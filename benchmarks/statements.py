"""Shows that a statement costs as much in a long chapter as in a short one: `python -m benchmarks.statements`."""

import time

from mathkb.extractors.dependencies import find_dependencies
from mathkb.ingest import Source, read

_PREAMBLE = r"\documentclass{article}\usepackage{amsthm}\newtheorem{lemma}{Lemma}\newtheorem{definition}{Definition}"


def chapter(statements: int) -> Source:
    body = "\n".join(
        rf"\begin{{definition}}A set is \emph{{fine{at % 50}}} if $\mu_{{{at}}}(A):=0$.\end{{definition}}"
        rf"\begin{{lemma}}\label{{l{at}}}Every fine{at % 50} set has"
        rf"\begin{{equation}}\label{{e{at}}}\mu(A)\le {at}.\end{{equation}}\end{{lemma}}"
        rf"\begin{{proof}}By Lemma~\ref{{l{max(0, at - 1)}}} and \eqref{{e{at // 2}}}, \[x_{{{at}}}=y.\]\end{{proof}}"
        for at in range(statements // 2)
    )
    text = rf"{_PREAMBLE}\begin{{document}}{body}\end{{document}}"
    return Source("chapter.tex", {"chapter.tex": text.encode()}, "chapter.tex")


def seconds_a_statement(statements: int) -> float:
    source, start = chapter(statements), time.process_time()
    find_dependencies(read(source))
    return (time.process_time() - start) / statements


if __name__ == "__main__":
    seconds_a_statement(20)  # loads the model
    short, long = seconds_a_statement(200), seconds_a_statement(2000)
    print(f"{short * 1000:.2f} ms a statement among 200, and {long / short:.2f} times that among 2,000")
