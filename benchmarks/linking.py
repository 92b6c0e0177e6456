"""CPU time of linking in this checkout beside another, paper by paper in turn, so that both meet the same load.

usage: python benchmarks/linking.py OTHER_CHECKOUT PAPER...
"""

import gc
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path


def serve() -> None:
    """Read and link each path that arrives, and answer with the seconds that linking took."""
    from mathkb.classify.shipped import with_predicted_category
    from mathkb.ingest import find_sources, read
    from mathkb.linking import link
    from mathkb.linking.vocabulary import load_vocabulary

    gc.set_threshold(100_000, 20, 100)  # as in a worker
    for line in sys.stdin:
        article = with_predicted_category(read(next(iter(find_sources([Path(line.strip())])))))
        began = time.process_time()
        found = link(article, load_vocabulary())
        seconds = time.process_time() - began
        named = {one.equation for one in found.formula_links if one.role == "law"}
        named |= {use.anchor for use in getattr(found, "terms", ())} & {one.anchor for one in article.equations}
        print(seconds, len(named), len(article.equations), flush=True)


def main(other: Path, papers: list[str]) -> None:
    command = [sys.executable, __file__, "--serve"]
    results: dict[Path, list[list[float]]] = {other: [], Path(__file__).resolve().parents[1]: []}
    workers = [
        subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            env=os.environ | {"PYTHONPATH": str(root)},
        )
        for root in results
    ]
    for paper in papers:
        for worker, rows in zip(workers, results.values(), strict=True):
            assert worker.stdin and worker.stdout
            print(paper, file=worker.stdin, flush=True)
            rows.append([float(number) for number in worker.stdout.readline().split()])
    for worker, (root, rows) in zip(workers, results.items(), strict=True):
        worker.communicate()
        seconds, named, equations = zip(*rows[1:], strict=True)  # the first paper loads the models
        times = f"mean {1000 * statistics.mean(seconds):.0f} ms, median {1000 * statistics.median(seconds):.0f} ms"
        print(f"{root}: {times}; {sum(named) / sum(equations):.1%} of equations state a law or term")


if __name__ == "__main__":
    serve() if sys.argv[1] == "--serve" else main(Path(sys.argv[1]), sys.argv[2:])
