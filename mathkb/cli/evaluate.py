"""`mathkb evaluate`: scores against labels."""

from pathlib import Path
from typing import Literal, get_args

import click

from mathkb.cli.link_scores import evaluate_links
from mathkb.cli.options import PATH, extractor_option, json_option, key_values, parameters_option
from mathkb.cli.output import print_rows, warn
from mathkb.errors import UsageError
from mathkb.support.wording import plural

app = click.Group(help="Score a stage against labels.")

labels_argument = click.argument(
    "labels", type=PATH, nargs=-1, required=True, metavar="LABELS.json...", help="Label files, as import-edges reads."
)
papers_option = click.option(
    "--papers",
    type=PATH,
    multiple=True,
    metavar="PATH",
    help="The labelled papers; repeatable. Default: the first label file's folder.",
)
extra_option = click.option(
    "--extra",
    type=PATH,
    multiple=True,
    metavar="LABELS.json",
    help="More labels to learn from, at a third of the weight; repeatable.",
)


Scorer = Literal["strict", "paper"]

_REPORTS = ("overall", "articles", "calibration", "threshold", "training-share")


@app.command()
@labels_argument
@papers_option
@extractor_option
@parameters_option
@click.option(
    "--scorer",
    type=click.Choice(get_args(Scorer)),
    default="strict",
    help="The paper's also counts 'no outgoing edge'.",
)
@click.option(
    "--report",
    type=click.Choice(_REPORTS),
    default="overall",
    help="A row for each label file, article, band of scores, threshold or training share.",
)
@click.option(
    "--folds", type=click.IntRange(min=2), metavar="N", help="Cross-validate by article, retraining each time."
)
@extra_option
@click.option("--seed", type=int, default=0, metavar="N", help="Decides which articles share a fold.")
@click.option(
    "--predictions", type=PATH, metavar="FILE", help="Score this output of `analyze` in place of an extractor."
)
@click.option("--against", type=PATH, metavar="FILE", help="Compare with these predictions, on their articles alone.")
@click.option("--plot", type=PATH, metavar="FILE", help="Draw the threshold or training report.")
@json_option
def edges(
    labels: tuple[Path, ...],
    papers: tuple[Path, ...],
    extractor: str | None,
    option: tuple[str, ...],
    scorer: Scorer,
    report: str,
    folds: int | None,
    extra: tuple[Path, ...],
    seed: int,
    predictions: Path | None,
    against: Path | None,
    plot: Path | None,
    as_json: bool,
) -> None:
    """Score derivation edges and key equations."""
    from msgspec.structs import asdict

    from mathkb.evaluation.edges.examples import load_dataset, read_label_sets
    from mathkb.evaluation.edges.experiments import Experiment, plot_curve
    from mathkb.evaluation.edges.scores import compare
    from mathkb.extractors import get_extractor
    from mathkb.extractors.predictions import read_predictions

    sweeps = report in ("threshold", "training-share")
    if plot and not sweeps:
        raise UsageError("--plot draws a sweep; add --report threshold or --report training-share")
    if sweeps and (predictions or against):
        raise UsageError(f"--report {report} runs an extractor; leave out --predictions and --against")
    if extra and not folds and report != "training-share":
        raise UsageError("--extra gives labels for cross-validation; add --folds 5")
    rival = {against.stem: read_predictions(against)} if against else {}
    if predictions:
        systems = {predictions.stem: read_predictions(predictions)} | rival
        print_rows(compare(read_label_sets(labels), systems, report, scorer), as_json)
        return

    method = get_extractor(extractor or "default", **key_values(option))
    experiment = Experiment(load_dataset(labels, papers or [labels[0].parent], extra), folds, seed)
    for warning in experiment.dataset.warnings:
        warn(warning)
    if report != "training-share" and (seen := experiment.seen_by(method)):
        warn(f"the model was trained on {plural(len(seen), 'article')} of these, which flatters it; add --folds 5")
    if sweeps:
        sweep = experiment.sweep_threshold if report == "threshold" else experiment.sweep_training_share
        curve = sweep(method, scorer)
        print_rows(
            [{report.replace("-", "_"): value, "labels": name} | asdict(at) for name, value, at in curve], as_json
        )
        if plot:
            plot_curve(curve, report, plot)
        return
    found = experiment.predict(method)
    for article, extraction in found.items():
        for warning in extraction.warnings:
            warn(f"{article}: {warning}")
    rows = compare(experiment.scored, {method.name: found, **rival}, report, scorer)
    if report == "overall" and not against:
        for row, label_set in zip(rows, experiment.scored, strict=True):
            row["key_from_gold"] = experiment.key_equations_from_gold(label_set)
    print_rows(rows, as_json)


app.add_command(evaluate_links, "links")
