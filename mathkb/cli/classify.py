"""`mathkb classify`: subject classes, and the reasons for them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from mathkb.cli.corpora import Corpus, Inputs
from mathkb.cli.options import Db, Jobs, Json
from mathkb.cli.output import note, print_json, print_rows, print_table, say, warn
from mathkb.errors import UsageError
from mathkb.support.wording import plural

if TYPE_CHECKING:
    from mathkb.classify import Explanation

app = typer.Typer(help="Predict and explain arXiv and MSC classes.", no_args_is_help=True, rich_markup_mode=None)

ModelName = Annotated[str, typer.Argument(metavar="MODEL", help="A model file, or `default` for the shipped one.")]
Level = Annotated[str, typer.Option(metavar="NAME", help="archive (math), category (math.AP) or msc (35).")]
MultiLabel = Annotated[bool, typer.Option("--multi-label", help="Every stated class, not only the primary one.")]
Features = Annotated[str, typer.Option(metavar="LIST", help="Any of words, symbols, names and concepts, with commas.")]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="tfidf or doc2vec.")]
Learner = Annotated[str, typer.Option("--learner", "--classifier", metavar="NAME", help="blend, logistic or svc.")]
Text = Annotated[str, typer.Option(metavar="NAME", help="abstract, full, or auto: full if the papers have bodies.")]
MaxFeatures = Annotated[int | None, typer.Option(min=1, help="Keep only this many, for a smaller model.")]
Method = Annotated[str, typer.Option(metavar="NAME", help="exact, lime or shap.")]
Seed = Annotated[int, typer.Option(min=0, help="Decides the random choices.")]

_FEATURES = "words,symbols"
_NOTHING_KNOWN = "it has no text that the model knows; give its title and abstract, in the model's language"


@app.command()
def train(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")],
    inputs: Inputs = None,
    level: Level = "archive",
    multi_label: MultiLabel = False,
    features: Features = _FEATURES,
    encoding: Encoding = "tfidf",
    learner: Learner = "blend",
    text: Text = "auto",
    max_features: MaxFeatures = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="RECORDS|PATH", help="Leave these papers out, to test on them later.")
    ] = None,
    db: Db = None,
    jobs: Jobs = None,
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
    if output.resolve() in (Path(name).resolve() for name in [*(inputs or ()), *(exclude or ())]):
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
def predict(
    model: ModelName,
    inputs: Inputs = None,
    top: Annotated[
        int | None, typer.Option(min=1, help="This many labels. Default: 5, or if multi-label those that apply.")
    ] = None,
    db: Db = None,
    jobs: Jobs = None,
) -> None:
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
def explain(
    model: ModelName,
    inputs: Inputs = None,
    label: Annotated[str | None, typer.Option(metavar="CLASS", help="Default: the likeliest class.")] = None,
    method: Method = "exact",
    top: Annotated[int, typer.Option(min=0, help="This many reasons; 0 for all.")] = 10,
    as_json: Json = False,
    db: Db = None,
    jobs: Jobs = None,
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
def evaluate(
    inputs: Inputs = None,
    model: Annotated[
        str | None, typer.Option("--model", metavar="MODEL", help="Score this model on all the papers instead.")
    ] = None,
    level: Level = "archive",
    multi_label: MultiLabel = False,
    features: Features = _FEATURES,
    encoding: Encoding = "tfidf",
    learner: Learner = "blend",
    text: Text = "auto",
    max_features: MaxFeatures = None,
    baseline: Annotated[bool, typer.Option(help="Also run default TF-IDF with logistic regression.")] = True,
    seed: Seed = 0,
    as_json: Json = False,
    db: Db = None,
    jobs: Jobs = None,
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
def faithfulness(
    model: ModelName,
    inputs: Inputs = None,
    method: Method = "exact",
    papers: Annotated[int, typer.Option(min=1, help="Check the first so many.")] = 500,
    seed: Seed = 0,
    as_json: Json = False,
    db: Db = None,
    jobs: Jobs = None,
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
