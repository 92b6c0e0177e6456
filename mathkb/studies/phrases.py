"""The ways to link the phrases of a text, side by side."""

import tempfile
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path

from mathkb.classify.excerpts import excerpt
from mathkb.errors import InputError
from mathkb.evaluation.links.sets import LinkLabel, read_set
from mathkb.linking.phrases.backends import WikipediaPage
from mathkb.linking.phrases.compare import compare
from mathkb.linking.phrases.options import OFFLINE, PhraseOptions, phrase_options
from mathkb.linking.vocabulary import load_vocabulary, name_key
from mathkb.model import Article
from mathkb.studies.material import Material, Options
from mathkb.studies.results import Findings, Plot, Row, Table

_ABSTRACTS = 20

Text = tuple[Article, Sequence[LinkLabel]]


def phrases(material: Material) -> Findings:
    options = material.options
    texts, origin = _texts(material)
    with tempfile.TemporaryDirectory() as scratch:
        titles = options.titles or _titles_of_vocabulary(Path(scratch))
        runs = [_run(choice, texts) for choice in _choices(options, titles)]
    summary = [row for row, _ in runs]
    source = (
        f"The titles are those of {options.titles.name}."
        if options.titles
        else "Wikipedia's list of titles is not at hand, so the vocabulary's titles stand in; give it with --titles."
    )
    title, by = "Phrase links by back end", ["back_end", "words", "stop_words"]
    plotted = ("F1", ["f1_any_link", "f1_right_item"]) if options.labels else ("links", ["links"])
    return Findings(
        [origin, source, "pywikibot and SPARQL ask Wikidata itself, and run only when --backend names them."],
        [
            Table("summary", title, summary, headline=True),
            Table("links", "Links", [r for _, rows in runs for r in rows]),
        ],
        [Plot.of_rows("back-ends", title, plotted[0], summary, by, plotted[1])],
    )


def _texts(material: Material) -> tuple[list[Text], str]:
    if not (folder := material.options.labels):
        papers = material.articles[:_ABSTRACTS]
        return [(excerpt(paper), ()) for paper in papers], f"The first {len(papers)} abstracts, without --labels."
    labelled = ((found.article(), [one for one in found.labels if one.kind == "mention"]) for found in read_set(folder))
    texts: list[Text] = [(article, labels) for article, labels in labelled if article and labels]
    if not texts:
        raise InputError(f"{folder}: it has no label of the kind `mention`; give a set of labelled phrases")
    return texts, (
        f"The {sum(len(labels) for _, labels in texts)} labelled phrases of {folder.name}. "
        "One counts as linked if it holds a linked phrase or lies within one."
    )


def _titles_of_vocabulary(folder: Path) -> Path:
    titles = {concept.enwiki.replace(" ", "_") for concept in load_vocabulary().concepts.values() if concept.enwiki}
    (path := folder / "titles.txt").write_text("\n".join(sorted(titles)) + "\n", encoding="utf-8")
    return path


def _choices(options: Options, titles: Path) -> list[PhraseOptions]:
    backends = [name for name in dict.fromkeys(["titles", *options.backends]) if name != OFFLINE]
    return [PhraseOptions()] + [
        phrase_options(backend, lemmatise=lemmatise, keep_stop_words=keep, titles=titles, contact=options.contact)
        for backend, lemmatise, keep in product(backends, (False, True), (True, False))
    ]


def _run(choice: PhraseOptions, texts: Sequence[Text]) -> tuple[Row, list[Row]]:
    setting: Row = {"back_end": choice.backend, "words": None, "stop_words": None}
    if not choice.is_default:
        setting["words"] = "lemmatised" if choice.lemmatise else "as written"
        setting["stop_words"] = "kept" if choice.keep_stop_words else "removed"
    seconds = 0.0
    links: list[Row] = []
    judged: list[tuple[LinkLabel, list[WikipediaPage]]] = []
    for article, labels in texts:
        found = compare(article, load_vocabulary(), [choice])
        seconds += found.seconds[choice.backend]
        pages = {phrase: by_backend[choice.backend] for phrase, by_backend in found.phrases.items()}
        links += (
            setting | {"article": article.id, "phrase": phrase, "qid": page.qid, "enwiki": page.enwiki}
            for phrase, page in pages.items()
        )
        judged += ((label, list(_overlapping(label.text, pages))) for label in labels)
    return setting | {"links": len(links), "seconds": seconds} | (_scores(judged) if judged else {}), links


def _overlapping(text: str, pages: dict[str, WikipediaPage]) -> Iterator[WikipediaPage]:
    key = f" {name_key(text)} "
    return (page for phrase, page in pages.items() if key in f" {name_key(phrase)} " or f" {name_key(phrase)} " in key)


def _scores(judged: Sequence[tuple[LinkLabel, list[WikipediaPage]]]) -> Row:
    linked = [(label, pages) for label, pages in judged if pages]

    def is_relevant(label: LinkLabel) -> bool:
        return bool(label.qids if label.relevance is None else label.relevance)

    def is_right(label: LinkLabel, page: WikipediaPage) -> bool:
        return page.qid in label.qids or bool(label.qids and label.enwiki and label.enwiki == page.enwiki)

    def f1(right: int, wanted: int) -> float:
        return 2 * right / max(len(linked) + wanted, 1)

    right_items = sum(any(is_right(label, page) for page in pages) for label, pages in linked)
    return {
        "f1_any_link": f1(
            sum(is_relevant(label) for label, _ in linked), sum(is_relevant(label) for label, _ in judged)
        ),
        "f1_right_item": f1(right_items, sum(bool(label.qids) for label, _ in judged)),
    }
