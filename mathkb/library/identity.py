"""Which stored article, if any, a newly read paper is a version of."""

from collections.abc import Callable, Iterable
from itertools import count, pairwise

from mathkb.ingest import format_rank
from mathkb.model import Article
from mathkb.store.words import fold
from mathkb.support.digest import digest

# The share of the shorter text that must be in the other for two files to be one paper.
_RETITLED_IN_PLACE = 0.3
_SAME_TITLE_ELSEWHERE = 0.5
_UNTITLED_ELSEWHERE = 0.9


def choose_id(new: Article, stored: Callable[[str], Article | None], from_same_source: Iterable[str]) -> str:
    """An arXiv id or DOI is trusted. A file's stem is not: another `main.tex` gets an id of its own."""
    if new.id_origin != "file":
        return new.id
    for identity in from_same_source:
        old = stored(identity)
        if old and old.id_origin == "file" and identity.startswith(new.id) and _is_same_paper(old, new, new.id):
            return identity
    for attempt in count():
        salt = new.checksum + str(attempt) if attempt > 1 else ""
        identity = f"{new.id}-{digest(new.title, salt, length=6)}" if attempt else new.id
        old = stored(identity)
        if old is None or _is_same_paper(old, new, new.id):
            break
    return identity


def reason_to_keep(old: Article, new: Article, *, given_in_this_run: bool) -> str | None:
    """Why the stored article should stay, if it should."""
    if old.version and new.version and new.version < old.version:
        return f"it is v{new.version} and the store has v{old.version}"
    if format_rank(new.format) < format_rank(old.format):
        return f"it is {new.format} and the store has the richer {old.format}"
    if new.format == "ntcir" and len(new.sentences) < len(old.sentences):
        return "it is only some paragraphs of the paper that the store has"
    is_better = (new.version or 0) > (old.version or 0) or format_rank(new.format) > format_rank(old.format)
    if given_in_this_run and not is_better and old.source != new.source:
        return f"the same paper was just read from {old.source}"
    return None


def _is_same_paper(old: Article, new: Article, stem: str) -> bool:
    if old.checksum == new.checksum:
        return True
    untitled = stem in (old.title, new.title)
    same_title = not untitled and fold(old.title) == fold(new.title)
    if old.source == new.source and "/" in new.source.replace("\\", "/"):  # an upload or a pipe has no place
        return untitled or same_title or _overlap(old, new) >= _RETITLED_IN_PLACE
    if same_title:
        return _overlap(old, new) >= _SAME_TITLE_ELSEWHERE
    return untitled and _overlap(old, new) >= _UNTITLED_ELSEWHERE


def _overlap(one: Article, other: Article) -> float:
    """Prose and equations must both agree: a shared template is not a shared paper."""
    shares = []
    for ours, theirs in zip(_content(one), _content(other), strict=True):
        if ours and theirs:
            shares.append(len(ours & theirs) / min(len(ours), len(theirs)))
    return min(shares, default=0.0)


def _content(article: Article) -> tuple[set[tuple[str, str]], set[tuple[str, str]]]:
    prose = fold(" ".join(sentence.text for sentence in article.sentences))
    maths = fold(" ".join(equation.latex for equation in article.equations))
    return set(pairwise(prose)), set(pairwise(maths))
