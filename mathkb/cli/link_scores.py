"""`mathkb evaluate links` and `mathkb train identifiers`."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from mathkb.cli.options import Json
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
    data: Annotated[Path, typer.Argument(metavar="DATA_DIR", help="The folder that holds corpus/ and linking/.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE.json", help="The model file to write.")],
) -> None:
    """Rebuild the model that finds what symbols mean."""
    from mathkb.evaluation.links.training import train, write_model

    model = train(data)
    write_model(model, output)
    note(f"Wrote {plural(len(model.weights), 'weight')}. mathkb reads its model from linking/data/identifiers.json.")
