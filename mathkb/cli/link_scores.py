"""`mathkb evaluate links` and `mathkb train identifiers`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from mathkb.cli.options import Json, opened
from mathkb.cli.output import note, print_rows
from mathkb.support.wording import plural


def evaluate_links(
    sets: Annotated[list[Path], typer.Argument(metavar="SET_DIR...", help="Folders with docs.jsonl and labels.jsonl.")],
    built_in: Annotated[bool, typer.Option("--built-in", help="Leave out any imported vocabulary.")] = False,
    window: Annotated[
        bool, typer.Option("--window", help="Link formulas by the published baseline: a name within ten words.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Score the meanings of symbols, and the Wikidata links of symbols, formulas and phrases."""
    from mathkb.evaluation.links.scores import score_set
    from mathkb.linking.vocabulary import built_in_vocabulary, load_vocabulary

    vocabulary = built_in_vocabulary() if built_in else load_vocabulary()
    scores = (score_set(folder, vocabulary, "window" if window else "default") for folder in sets)
    print_rows(chain.from_iterable(scores), as_json)


def train_identifiers(
    data: Annotated[Path, typer.Argument(metavar="DATA_DIR", help="The folder that holds corpus/.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.json", help="The model file to write.")],
    labels: Annotated[Path, typer.Option(metavar="FOLDER", help="Holds symbols.jsonl and senses.jsonl.")] = Path(
        "labels"
    ),
    db: Annotated[
        str | None, typer.Option("--db", metavar="FOLDER|URI", help="Learn from this store's corrections too.")
    ] = None,
    curve: Annotated[bool, typer.Option("--curve", help="Print the learning curve too.")] = False,
) -> None:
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
