"""`mathkb train`: fits a model to labels."""

from pathlib import Path
from typing import Annotated

import typer

from mathkb.cli.evaluate import Extra, Labels, Papers
from mathkb.cli.link_scores import train_identifiers
from mathkb.cli.output import note, warn
from mathkb.support.wording import plural

app = typer.Typer(help="Fit a model to labels.", no_args_is_help=True, rich_markup_mode=None)
app.callback()(lambda: None)  # keeps it a group, however few commands it has


@app.command()
def edges(
    labels: Labels,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.npz", help="The model file to write.")],
    papers: Papers = None,
    extra: Extra = None,
    extractor: Annotated[str, typer.Option(metavar="NAME", help="default or naive-bayes.")] = "default",
) -> None:
    """Fit an edge extractor to labelled graphs. Where label files disagree on a pair, their mean is learnt."""
    from mathkb.evaluation.edges.examples import load_dataset
    from mathkb.evaluation.edges.training import train
    from mathkb.extractors import get_extractor

    method = get_extractor(extractor)
    dataset = load_dataset(labels, papers or [labels[0].parent], extra or ())
    for warning in dataset.warnings:
        warn(warning)
    fitted = train(method, dataset.examples(), output)
    use = f"--extractor {fitted.name} --option {fitted.model_option}={output}"
    note(f"Trained on {plural(len(dataset.articles), 'article')}. Use it with: {use}")


app.command("identifiers")(train_identifiers)
