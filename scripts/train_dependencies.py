"""Rebuilds the shipped dependency model, and scores it on each project with that project left out.

usage: train_dependencies.py BLUEPRINTS PAPERS

BLUEPRINTS holds projects/NAME/ and gold/NAME.json; PAPERS holds the sources that labels/dependencies.json names.
The analyses of the left-out projects are printed as `mathkb analyze` prints them, one a line.
"""

import json
import sys
from itertools import chain
from pathlib import Path

from mathkb.evaluation.edges.fit_dependencies import commonness_in, fit_dependencies, from_graph, from_verdicts
from mathkb.extractors.dependencies import find_dependencies
from mathkb.extractors.model_file import SHIPPED, write_model
from mathkb.ingest import Source, find_sources, read, read_file
from mathkb.model import Analysis
from mathkb.pipeline.json_form import as_record

LABELS = Path(__file__).parents[1] / "labels" / "dependencies.json"


def main(blueprints: Path, papers: Path) -> None:
    articles = (read(found) for found in find_sources([papers]) if isinstance(found, Source))
    with_proofs = [article for article in articles if any(statement.proofs for statement in article.statements)]
    commonness = commonness_in(with_proofs)
    labels = json.loads(LABELS.read_text())
    verdicts = []
    for article in with_proofs:
        lists = labels.get(article.id, {})
        pairs = {tuple(pair.split(" > ")): name == "edges" for name, found in lists.items() for pair in found}
        verdicts += from_verdicts(article, pairs, commonness) if pairs else []
    projects, graphs = {}, {}
    for gold in sorted((blueprints / "gold").glob("*.json")):
        projects[gold.stem] = read_file(blueprints / "projects" / gold.stem)
        edges = [(edge["from"], edge["to"]) for edge in json.loads(gold.read_text())["edges"]]
        graphs[gold.stem] = from_graph(projects[gold.stem], edges, commonness)
    model = fit_dependencies([*verdicts, *chain(*graphs.values())], commonness)
    write_model(SHIPPED / "dependencies.npz", "dependencies", [*projects, *labels], model.to_arrays())
    for name, article in projects.items():
        others = chain(*(graph for other, graph in graphs.items() if other != name))
        found = find_dependencies(article, model=fit_dependencies([*verdicts, *others], commonness))
        print(json.dumps(as_record(Analysis(article, "default", dependencies=found.edges)) | {"id": name}))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
