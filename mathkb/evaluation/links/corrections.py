"""A user's corrections of symbols, as labels to train on."""

from collections.abc import Iterable

from mathkb.evaluation.links.equations import LabelledPaper
from mathkb.evaluation.links.training import SenseLabel
from mathkb.linking.phrases import article_subjects
from mathkb.linking.vocabulary import load_vocabulary
from mathkb.model.assertions import USER
from mathkb.model.paper import Paper


def labels_from_corrections(papers: Iterable[Paper]) -> tuple[list[LabelledPaper], list[SenseLabel]]:
    """A linked item's names are the symbol's right names. A link or an unlink also judges that item for its name."""
    vocabulary = load_vocabulary()
    labelled, senses = [], []
    for paper in papers:
        names: dict[str, dict[str, tuple[str, ...]]] = {}
        latest = {(one.symbol, one.name, one.qid): one for one in paper.assertions if one.source == USER}
        for (symbol, name, qid), correction in latest.items():
            if symbol is None or qid is None or correction.id in paper.unfit:
                continue
            is_linked = correction.kind == "linked"
            if name:
                senses.append(SenseLabel(name, symbol, article_subjects(paper.article, vocabulary), qid, is_linked))
            if is_linked and (concept := vocabulary.concepts.get(qid)):
                linked = (one for one in paper.identifiers if one.symbol == symbol and one.link and one.link.qid == qid)
                for anchor in (anchor for one in linked for anchor in one.equations):
                    names.setdefault(anchor, {})[symbol] = (concept.label, *concept.aliases)
        if names:
            labelled.append(LabelledPaper(paper.article, names, is_whole=False))
    return labelled, senses
