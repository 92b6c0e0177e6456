"""`mathkb evaluate`: scores against labels."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from mathkb.cli.link_scores import evaluate_links
from mathkb.cli.options import ExtractorName, ExtractorOptions, Json, key_values
from mathkb.cli.output import print_rows, warn
from mathkb.errors import UsageError
from mathkb.support.wording import plural

app = typer.Typer(help="Score a stage against labels.", no_args_is_help=True, rich_markup_mode=None)
app.callback()(lambda: None)  # keeps it a group, however few commands it has

Labels = Annotated[list[Path], typer.Argument(metavar="LABELS.json...", help="Label files, as import-edges reads.")]
Papers = Annotated[
    list[Path] | None,
    typer.Option(metavar="PATH", help="The labelled papers; repeatable. Default: the first label file's folder."),
]
Extra = Annotated[
    list[Path] | None,
    typer.Option(metavar="LABELS.json", help="More labels to learn from, at a third of the weight; repeatable."),
]


class Scorer(StrEnum):
    STRICT = "strict"
    PAPER = "paper"


class Report(StrEnum):
    OVERALL = "overall"
    ARTICLES = "articles"
    CALIBRATION = "calibration"
    THRESHOLD = "threshold"
    TRAINING_SHARE = "training-share"


@app.command()
def edges(
    labels: Labels,
    papers: Papers = None,
    extractor: ExtractorName = "default",
    option: ExtractorOptions = None,
    scorer: Annotated[Scorer, typer.Option(help="The paper's also counts 'no outgoing edge'.")] = Scorer.STRICT,
    report: Annotated[
        Report, typer.Option(help="A row for each label file, article, band of scores, threshold or training share.")
    ] = Report.OVERALL,
    folds: Annotated[int | None, typer.Option(min=2, help="Cross-validate by article, retraining each time.")] = None,
    extra: Extra = None,
    seed: Annotated[int, typer.Option(help="Decides which articles share a fold.")] = 0,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score this output of `analyze` in place of an extractor.")
    ] = None,
    against: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Compare with these predictions, on their articles alone.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the threshold or training report.")] = None,
    as_json: Json = False,
) -> None:
    """Score derivation edges and key equations."""
    from msgspec.structs import asdict

    from mathkb.evaluation.edges.examples import load_dataset, read_label_sets
    from mathkb.evaluation.edges.experiments import Experiment, plot_curve
    from mathkb.evaluation.edges.scores import compare
    from mathkb.extractors import get_extractor
    from mathkb.extractors.predictions import read_predictions

    sweeps = report in (Report.THRESHOLD, Report.TRAINING_SHARE)
    if plot and not sweeps:
        raise UsageError("--plot draws a sweep; add --report threshold or --report training-share")
    if sweeps and (predictions or against):
        raise UsageError(f"--report {report} runs an extractor; leave out --predictions and --against")
    if extra and not folds and report != Report.TRAINING_SHARE:
        raise UsageError("--extra gives labels for cross-validation; add --folds 5")
    rival = {against.stem: read_predictions(against)} if against else {}
    if predictions:
        systems = {predictions.stem: read_predictions(predictions)} | rival
        print_rows(compare(read_label_sets(labels), systems, report.value, scorer.value), as_json)
        return

    method = get_extractor(extractor or "default", **key_values(option))
    experiment = Experiment(load_dataset(labels, papers or [labels[0].parent], extra or ()), folds, seed)
    for warning in experiment.dataset.warnings:
        warn(warning)
    if report != Report.TRAINING_SHARE and (seen := experiment.seen_by(method)):
        warn(f"the model was trained on {plural(len(seen), 'article')} of these, which flatters it; add --folds 5")
    if sweeps:
        sweep = experiment.sweep_threshold if report == Report.THRESHOLD else experiment.sweep_training_share
        curve = sweep(method, scorer.value)
        print_rows(
            [{report.value.replace("-", "_"): value, "labels": name} | asdict(at) for name, value, at in curve], as_json
        )
        if plot:
            plot_curve(curve, report.value, plot)
        return
    found = experiment.predict(method)
    for article, extraction in found.items():
        for warning in extraction.warnings:
            warn(f"{article}: {warning}")
    rows = compare(experiment.scored, {method.name: found, **rival}, report.value, scorer.value)
    if report == Report.OVERALL and not against:
        for row, label_set in zip(rows, experiment.scored, strict=True):
            row["key_from_gold"] = experiment.key_equations_from_gold(label_set)
    print_rows(rows, as_json)


app.command("links")(evaluate_links)
