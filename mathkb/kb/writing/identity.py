"""Whether two files hold the same paper, and which of them the store should keep."""

from collections.abc import Iterable
from heapq import nsmallest
from itertools import pairwise
from pathlib import Path, PurePath
from zlib import crc32

from mathkb.kb.words import fold, name_key
from mathkb.model import Article
from mathkb.model.entry import Entry, StoredArticle
from mathkb.model.ids import find_arxiv_id, parse_arxiv_id
from mathkb.model.names import surname
from mathkb.support.digest import digest

# The share of the shorter text that must be in the other for two files to be one paper.
_WITH_SAME_ID_OR_PATH = 0.3
_WITH_SAME_TITLE = 0.5
_IN_ANOTHER_FORMAT = 0.7
_WITH_NOTHING_ELSE = 0.9
_LONG_TEXT = 500  # pairs of words; no two papers share most of that many
_TELLING_SENTENCE = 30  # characters
_SENTENCE_KEYS = 3
_FEWEST_RESULTS = 4  # to tell an excerpt by their number


def lookup_keys(entry: Entry) -> set[str]:
    """Hashes under which another file of the same paper finds this one: of its names, title, paths and sentences."""
    article = entry.article
    sentences = (sentence.text for sentence in article.sentences if len(sentence.text) >= _TELLING_SENTENCE)
    return {
        *map(name_key, _names(article)),
        *([f"stem:{digest(stem_of(article))}"] if article.id_origin == "file" else []),
        *(f"title:{digest(title)}" for title in _titles(entry)),
        *(f"path:{digest(path)}" for path in _paths(entry)),
        *(f"sentence:{least}" for least in nsmallest(_SENTENCE_KEYS, {crc32(s.encode()) for s in sentences})),
        f"bytes:{article.checksum or article.id}",
    }


def may_be_same(one: str, other: str) -> bool:
    """Two arXiv ids are two papers, whatever they say."""
    return one == other or not (parse_arxiv_id(one) and parse_arxiv_id(other))


def is_same_paper(stored: StoredArticle, entry: Entry) -> bool:
    old, new = stored.entry.article, entry.article
    shares_id = new.id_origin != "file" and not _names(old).isdisjoint(_names(new))
    dois = [article.doi or (article.id if article.id_origin == "doi" else None) for article in (old, new)]
    differs_in_doi = all(dois) and dois[0] != dois[1] and not shares_id
    if not may_be_same(old.id, new.id) or (differs_in_doi and old.source != new.source):
        return False
    if not old.sentences:  # removed before format 2, which left only the formulas that were pinned
        pinned = _pairs(trace.text for trace in stored.entry.gone)
        held = pinned & _pairs(equation.latex for equation in new.equations)
        is_titled = not _titles(stored.entry).isdisjoint(_titles(entry))
        return shares_id or is_titled or (old.id == new.id and len(held) > _WITH_SAME_TITLE * len(pinned))
    if old.checksum == new.checksum:
        return True
    titles = _titles(stored.entry), _titles(entry, own=True)
    same_title, untitled = not titles[0].isdisjoint(titles[1]), not all(titles)
    contained, mutual, size = _overlap(old, new)
    if differs_in_doi:  # a typo was mended
        return mutual >= _WITH_NOTHING_ELSE
    in_place = old.source == new.source and not stored.removed
    if shares_id or new.source in _paths(stored.entry):
        is_later = (new.version or 0) > (old.version or 1000)
        is_trusted = (same_title or is_later) and (in_place or (shares_id and not is_named_loosely(new)))
        if is_trusted or (in_place and not any(titles)) or contained >= _WITH_SAME_ID_OR_PATH:
            return True
    if same_title or in_place:
        authors = [{surname(name) for name in (e.own_metadata or e.article).authors} for e in (stored.entry, entry)]
        least = _WITH_NOTHING_ELSE if all(authors) and not authors[0] & authors[1] else _WITH_SAME_TITLE
        # Two sheets from one template differ in their formulas, however alike these look.
        return contained >= least and (old.format != new.format or _formulas_in_common(old, new) >= _WITH_SAME_TITLE)
    if old.format != new.format and size >= _LONG_TEXT and mutual >= _IN_ANOTHER_FORMAT:
        return True  # a title can be misread
    same_name, has_moved = stem_of(old) == stem_of(new), stored.removed or is_gone(old.source)
    if untitled:
        return contained >= _WITH_NOTHING_ELSE and (same_name or (has_moved and mutual >= _WITH_NOTHING_ELSE))
    return (same_name or size >= _LONG_TEXT) and has_moved and mutual >= _WITH_NOTHING_ELSE


def reason_to_keep(stored: Entry, new: Article, *, written_in_this_run: bool) -> str | None:
    """Why the stored article is the better one, if it is."""
    from mathkb.ingest import format_rank

    old = stored.article
    if old.version and new.version and new.version < old.version:
        return f"it is v{new.version} and the store has v{old.version}"
    if format_rank(new.format) < format_rank(old.format):
        return f"it is {new.format} and the store has the richer {old.format}"
    if new.format == "ntcir" and len(new.sentences) < len(old.sentences):
        return "it is only some paragraphs of the paper that the store has"
    is_better = (new.version or 0) > (old.version or 0) or format_rank(new.format) > format_rank(old.format)
    if is_better or old.source == new.source or loss_by(new, old):
        return None
    if written_in_this_run:
        return f"the same paper was just read from {old.source}"
    if new.checksum != old.checksum and new.checksum in stored.passed_over and not is_gone(old.source):
        return f"this file is as it was when {old.source} was chosen over it; pass --force to go back to it"
    return None


def loss_by(old: Article, new: Article) -> str | None:
    """Why the new file looks like only a part of the stored paper, if it does."""
    results = [len(article.equations) for article in (old, new)]
    prose = [sum(len(sentence.text) for sentence in article.sentences) for article in (old, new)]
    if (missing := [name for name in new.missing_files if name not in old.missing_files]) and prose[1] < prose[0]:
        return f"it takes in {', '.join(missing[:3])}{', …' * (len(missing) > 3)}, which could not be found"
    # A file that is edited where it lies may well shrink. Another file that only shrinks is an excerpt.
    is_beside = old.source != new.source and not is_gone(old.source) and (new.version or 0) <= (old.version or 1000)
    is_cut = is_beside and old.format == new.format and _overlap(old, new)[0] >= _WITH_NOTHING_ELSE
    least = 0.5 if not is_cut or _formulas_in_common(old, new) < 1 else 1 if results[1] < results[0] else 0.9
    if (results[0] >= _FEWEST_RESULTS or least == 1) and results[1] < least * results[0]:
        return f"it looks like an excerpt, with {results[1]} equations where the stored one has {results[0]}"
    if prose[1] < least * prose[0] and (is_cut or results[1] < results[0] or not results[0]) and prose[0] >= _LONG_TEXT:
        return f"it looks like an excerpt, with {prose[1] / prose[0]:.0%} of the stored text"
    return None


def is_named_loosely(article: Article) -> bool:
    """Whether its arXiv id is only a part of its file's name, as in `2303.08043-review.tex`."""
    return bool(find_arxiv_id(stem_of(article)) and not parse_arxiv_id(stem_of(article)))


def is_gone(source: str) -> bool:
    """Whether it was read from a file of this machine that is no longer there."""
    path = Path(source.partition("!")[0])
    return path.is_absolute() and not path.exists() and not Path(source).exists()


def stem_of(article: Article) -> str:
    name = PurePath(article.source.replace("\\", "/").replace("!", "/"))
    return (name.name if name.suffix[1:2].isdigit() else name.stem).replace("#", "_") or article.id


def _names(article: Article) -> set[str]:
    return {article.id, *article.aliases, *filter(None, [article.doi])}


def _titles(entry: Entry, *, own: bool = False) -> set[str]:
    """The paper's own title, and a catalogue's. A paper that states none has its name in place of one."""
    article = entry.article
    titles = {(entry.own_metadata or article).title, *([] if own else [article.title])}
    return {" ".join(fold(title)) for title in titles - _names(article) - {stem_of(article)}} - {""}


def _paths(entry: Entry) -> set[str]:
    """An upload or a pipe has a name, but no place."""
    return {path for path in (entry.article.source, *entry.paths) if "/" in path.replace("\\", "/")}


def _overlap(one: Article, other: Article) -> tuple[float, float, int]:
    """The share of the shorter text that is in the other, that of the longer, and the size of the shorter.

    Prose and equations must both agree: a shared template is not a shared paper.
    """
    prose = [_pairs(sentence.text for sentence in article.sentences) for article in (one, other)]
    maths = [_pairs(equation.latex for equation in article.equations) for article in (one, other)]
    shares = [(len(a & b), *sorted((len(a), len(b)))) for a, b in (prose, maths) if a and b]
    contained, mutual = (min((sizes[0] / sizes[of] for sizes in shares), default=0.0) for of in (1, 2))
    return contained, mutual, min(map(len, prose))


def _formulas_in_common(one: Article, other: Article) -> float:
    """The share of the formulas of the one with fewer that the other has too."""
    ours, theirs = ({"".join(equation.latex.split()) for equation in article.equations} for article in (one, other))
    return len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else 1.0


def _pairs(texts: Iterable[str]) -> set[tuple[str, str]]:
    return set(pairwise(fold(" ".join(texts))))
