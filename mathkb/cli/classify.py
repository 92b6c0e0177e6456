"""`mathkb classify`: subject classes, and the reasons for them."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from mathkb.cli.corpora import Corpus, inputs_argument
from mathkb.cli.options import PATH, db_option, jobs_option, json_option
from mathkb.cli.output import note, print_json, print_rows, print_table, say, warn
from mathkb.errors import UsageError
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.classify import Explanation

app = click.Group(help="Predict and explain arXiv and MSC classes.")

model_argument = click.argument("model", metavar="MODEL", help="A model file, or `default` for the shipped one.")
level_option = click.option(
    "--level", default="archive", metavar="NAME", help="archive (math), category (math.AP) or msc (35)."
)
multi_label_option = click.option("--multi-label", is_flag=True, help="Every stated class, not only the primary one.")
features_option = click.option(
    "--features",
    default="words,symbols",
    metavar="LIST",
    help="Any of words, symbols, names and concepts, with commas.",
)
encoding_option = click.option("--encoding", default="tfidf", metavar="NAME", help="tfidf or doc2vec.")
learner_option = click.option(
    "--learner", "--classifier", default="blend", metavar="NAME", help="blend, logistic or svc."
)
text_option = click.option(
    "--text", default="auto", metavar="NAME", help="abstract, full, or auto: full if the papers have bodies."
)
max_features_option = click.option(
    "--max-features", type=click.IntRange(min=1), metavar="N", help="Keep only this many, for a smaller model."
)
method_option = click.option("--method", default="exact", metavar="NAME", help="exact, lime or shap.")
seed_option = click.option(
    "--seed", type=click.IntRange(min=0), default=0, metavar="N", help="Decides the random choices."
)

_NOTHING_KNOWN = "it has no text that the model knows; give its title and abstract, in the model's language"


@app.command()
@click.option("--output", "-o", type=PATH, required=True, metavar="MODEL", help="The model file to write.")
@inputs_argument
@level_option
@multi_label_option
@features_option
@encoding_option
@learner_option
@text_option
@max_features_option
@click.option("--exclude", multiple=True, metavar="RECORDS|PATH", help="Leave these papers out, to test on them later.")
@db_option
@jobs_option
def train(
    output: Path,
    inputs: tuple[str, ...],
    level: str,
    multi_label: bool,
    features: str,
    encoding: str,
    learner: str,
    text: str,
    max_features: int | None,
    exclude: tuple[str, ...],
    db: str | None,
    jobs: int | None,
) -> None:
    """Fit a classifier to the papers that have a stated class."""
    from mathkb import classify
    from mathkb.classify.corpus import distinct

    settings = classify.Settings.checked(
        level=level,
        multi_label=multi_label,
        features=features,
        encoding=encoding,
        learner=learner,
        text=text,
        max_features=max_features,
    )
    if output.is_dir() or not output.absolute().parent.is_dir():
        raise UsageError(f"{output} cannot be written; name a file in a folder that exists")
    if output.resolve() in (Path(name).resolve() for name in (*inputs, *exclude)):
        raise UsageError(f"{output} is one of the inputs; give the model a name of its own")
    with Corpus(inputs, db, jobs) as corpus:
        articles = corpus.merged()
        if exclude:
            articles = distinct(articles, known=classify.read_corpus(exclude, jobs=jobs))
        model = classify.train(articles, settings, warn)
        model.save(output)
        papers = plural(sum(model.header.examples), "paper")
        note(f"Trained on {papers} in {len(model.classes)} classes. Use it with: mathkb classify predict {output}")


@app.command()
@model_argument
@inputs_argument
@click.option(
    "--top",
    type=click.IntRange(min=1),
    metavar="N",
    help="This many labels. Default: 5, or if multi-label those that apply.",
)
@db_option
@jobs_option
def predict(model: str, inputs: tuple[str, ...], top: int | None, db: str | None, jobs: int | None) -> None:
    """Print one JSON line a paper: its id, and its labels with their probabilities, best first."""
    from mathkb.classify import load_model

    classifier = load_model(model)
    with Corpus(inputs, db, jobs) as corpus:
        for article in corpus:
            labels = classifier.predict(article, top)
            if not labels:
                warn(f"{article.id}: {_NOTHING_KNOWN}")
            print_json({"id": article.id, "labels": labels})


@app.command()
@model_argument
@inputs_argument
@click.option("--label", metavar="CLASS", help="Default: the likeliest class.")
@method_option
@click.option("--top", type=click.IntRange(min=0), default=10, metavar="N", help="This many reasons; 0 for all.")
@json_option
@db_option
@jobs_option
def explain(
    model: str,
    inputs: tuple[str, ...],
    label: str | None,
    method: str,
    top: int,
    as_json: bool,
    db: str | None,
    jobs: int | None,
) -> None:
    """Show the words, identifiers and concepts that speak for and against a paper's class."""
    from mathkb import classify

    classifier = classify.load_model(model)
    explanations = []
    with Corpus(inputs, db, jobs) as corpus:
        for article in corpus:
            found = classify.explain(classifier, article, label, method=method, top=top or None)
            if found is None:
                warn(f"{article.id}: {_NOTHING_KNOWN}")
            elif as_json:
                explanations.append(found)
            else:
                _show(found)
        if as_json:
            print_json(explanations)


@app.command()
@inputs_argument
@click.option("--model", metavar="MODEL", help="Score this model on all the papers instead.")
@level_option
@multi_label_option
@features_option
@encoding_option
@learner_option
@text_option
@max_features_option
@click.option("--baseline/--no-baseline", default=True, help="Also run default TF-IDF with logistic regression.")
@seed_option
@json_option
@db_option
@jobs_option
def evaluate(
    inputs: tuple[str, ...],
    model: str | None,
    level: str,
    multi_label: bool,
    features: str,
    encoding: str,
    learner: str,
    text: str,
    max_features: int | None,
    baseline: bool,
    seed: int,
    as_json: bool,
    db: str | None,
    jobs: int | None,
) -> None:
    """Train on four random fifths of the papers, and score the other."""
    from mathkb.classify import Settings, load_model, scoring

    settings = Settings.checked(
        level=level,
        multi_label=multi_label,
        features=features,
        encoding=encoding,
        learner=learner,
        text=text,
        max_features=max_features,
    )
    if model and settings != Settings():
        raise UsageError("a model has its own settings; leave out --model or the options for training")
    with Corpus(inputs, db, jobs) as corpus:
        if model:
            print_rows([scoring.score(load_model(model), corpus.merged())], as_json)
        else:
            print_rows(scoring.compare(corpus.merged(), settings, seed, warn, baseline=baseline), as_json)


@app.command()
@model_argument
@inputs_argument
@method_option
@click.option("--papers", type=click.IntRange(min=1), default=500, metavar="N", help="Check the first so many.")
@seed_option
@json_option
@db_option
@jobs_option
def faithfulness(
    model: str,
    inputs: tuple[str, ...],
    method: str,
    papers: int,
    seed: int,
    as_json: bool,
    db: str | None,
    jobs: int | None,
) -> None:
    """Compare how far the score falls without the ten best reasons, and without ten random ones."""
    from itertools import islice

    from mathkb.classify import load_model, scoring

    with Corpus(inputs, db, jobs) as corpus:
        print_rows([scoring.faithfulness(load_model(model), list(islice(corpus, papers)), method, seed)], as_json)


def _show(found: "Explanation") -> None:
    say(f"{found.id}: {found.label} ({found.score:.2f})")
    rows: list[tuple[str | None, ...]]
    rows = [(f"{one.weight:+.3f}", one.kind, one.text, one.qid, one.name) for one in found.reasons]
    rows.append((f"{found.rest:+.3f}", "", "all other reasons", None, None))
    if found.bias is not None:
        rows.append((f"{found.bias:+.3f}", "", "the class's bias", None, None))
    print_table(rows, indent="  ")
    say()
