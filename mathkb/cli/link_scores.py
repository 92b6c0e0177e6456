"""`mathkb evaluate links` and `mathkb train identifiers`."""

from itertools import chain
from pathlib import Path

import click

from mathkb.cli.options import PATH, json_option, opened
from mathkb.cli.output import note, print_rows
from mathkb.support.wording import plural


@click.command()
@click.argument(
    "sets", type=PATH, nargs=-1, required=True, metavar="SET_DIR...", help="Folders with docs.jsonl and labels.jsonl."
)
@click.option("--built-in", is_flag=True, help="Leave out any imported vocabulary.")
@click.option("--window", is_flag=True, help="Link formulas by the published baseline: a name within ten words.")
@json_option
def evaluate_links(sets: tuple[Path, ...], built_in: bool, window: bool, as_json: bool) -> None:
    """Score the meanings of symbols, and the Wikidata links of symbols, formulas and phrases."""
    from mathkb.evaluation.links.scores import score_set
    from mathkb.linking.vocabulary import built_in_vocabulary, load_vocabulary

    vocabulary = built_in_vocabulary() if built_in else load_vocabulary()
    scores = (score_set(folder, vocabulary, "window" if window else "default") for folder in sets)
    print_rows(chain.from_iterable(scores), as_json)


@click.command()
@click.argument("data", type=PATH, metavar="DATA_DIR", help="The folder that holds corpus/.")
@click.option("--output", "-o", type=PATH, required=True, metavar="FILE.json", help="The model file to write.")
@click.option(
    "--labels", type=PATH, default=Path("labels"), metavar="FOLDER", help="Holds symbols.jsonl and senses.jsonl."
)
@click.option("--db", metavar="FOLDER|URI", help="Learn from this store's corrections too.")
@click.option("--curve", is_flag=True, help="Print the learning curve too.")
def train_identifiers(data: Path, output: Path, labels: Path, db: str | None, curve: bool) -> None:
    """Rebuild the model that chooses what symbols mean."""
    from mathkb.evaluation.links.corrections import labels_from_corrections
    from mathkb.evaluation.links.equations import LabelledPaper
    from mathkb.evaluation.links.rebuilding import learning_curve, load_training_data, train
    from mathkb.evaluation.links.training import SenseLabel, write_model
    from mathkb.linking.own_model import own_model_path

    papers: list[LabelledPaper] = []
    senses: list[SenseLabel] = []
    if db is not None:
        with opened(db) as kb:
            papers, senses = labels_from_corrections(kb.papers({one.article for one in kb.corrections() if one.fits}))
    loaded = load_training_data(data, labels, papers, senses)
    write_model(train(loaded), output)
    if curve:
        print_rows(learning_curve(loaded), False)
    symbols = plural(sum(rows.symbols for rows in loaded.rows), "symbol")
    note(f"Trained on {symbols}. To use it, copy it to {own_model_path()} and run `mathkb relink`.")
