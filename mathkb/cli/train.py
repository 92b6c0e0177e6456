"""`mathkb train`: fits a model to labels."""

from pathlib import Path

import click

from mathkb.cli.evaluate import extra_option, labels_argument, papers_option
from mathkb.cli.link_scores import train_identifiers
from mathkb.cli.options import PATH
from mathkb.cli.output import note, warn
from mathkb.support.wording import plural

app = click.Group(help="Fit a model to labels.")


@app.command()
@labels_argument
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE.npz", help="The model file to write.")
@papers_option
@extra_option
@click.option("--extractor", default="default", metavar="NAME", help="default or naive-bayes.")
def edges(
    labels: tuple[Path, ...], output: Path, papers: tuple[Path, ...], extra: tuple[Path, ...], extractor: str
) -> None:
    """Fit an edge extractor to labelled graphs. Where label files disagree on a pair, their mean is learnt."""
    from mathkb.evaluation.edges.examples import load_dataset
    from mathkb.evaluation.edges.training import train
    from mathkb.extractors import get_extractor

    method = get_extractor(extractor)
    dataset = load_dataset(labels, papers or [labels[0].parent], extra)
    for warning in dataset.warnings:
        warn(warning)
    fitted = train(method, dataset.examples(), output)
    use = f"--extractor {fitted.name} --option {fitted.model_option}={output}"
    note(f"Trained on {plural(len(dataset.articles), 'article')}. Use it with: {use}")


app.add_command(train_identifiers, "identifiers")
