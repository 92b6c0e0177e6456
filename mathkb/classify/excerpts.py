"""The part of a paper that a classifier may see: no stated category, and nothing that gives one away."""

import re

from msgspec.structs import replace

from mathkb.ingest.building.sentences import split_sentences
from mathkb.model import MARK, MATH, Article, Paragraph, Sentence
from mathkb.model.ids import ARXIV_ARCHIVES

_FORMULA = re.compile(r"(?<!\\)\$\$?((?:\\.|[^$\\]){1,2000}+)\$\$?")
_ARCHIVE = "|".join([*ARXIV_ARCHIVES.split(), "econ", "eess", "q-fin", "stat"])
_HYPHENATED = "|".join(archive for archive in ARXIV_ARCHIVES.split() if "-" in archive)
_LEAK = re.compile(
    r"\b(?=\w)(?:"
    r"(?i:(?:AMS |math\w*\.? )?subj\w*\.?[ -]class\w*)|PACS(?i: numbers?| nos?| codes?)?|(?:MSC|AMS|JEL)(?=[ :(]*\w?\d)"
    r"|\d\d(?: ?[A-Z]|[a-z-]) ?(?:\d\d|xx|XX)\b"  # MSC
    r"|\d\d\.\d\d\.[-+−–\w]\w"  # PACS
    rf"|(?i:arxiv)\b|(?:{_ARCHIVE})(?:\.[A-Z]{{2}}\b|/\d{{7}})|(?:{_HYPHENATED}|physics(?=\.[a-z]))\b(?:\.[a-z-]+)?"
    r"|(?i:submitted to|to appear in|(?:accepted|published)(?: for publication)? (?:in|by))(?: the)?(?: [A-Z][\w&.]*)+"
    r")"
)
_BACK_MATTER = re.compile(r"acknowledg|funding|references|bibliography", re.IGNORECASE)
_LENGTH_OF_AN_ABSTRACT = 1000  # characters
_SHORTEST_ABSTRACT = 300
_LONGEST_ABSTRACT = 20_000
_LONGEST_TITLE = 1000


def excerpt(article: Article, *, full: bool = False) -> Article:
    """The title with the whole text, or with the abstract. The paper's opening makes up for a short abstract."""
    title = "" if article.title == article.id else _LEAK.sub(" ", article.title[:_LONGEST_TITLE])
    if full and article.sentences:
        sentences = tuple(_scrubbed(article, number) for number in range(len(article.sentences)))
        return replace(article, title=title, abstract="", categories=(), sentences=sentences)
    abstract = article.abstract[:_LONGEST_ABSTRACT]
    if len(abstract) < _SHORTEST_ABSTRACT:
        abstract = " ".join([abstract, _opening(article)])[:_LONGEST_ABSTRACT]
    text, maths = split_maths(_LEAK.sub(" ", abstract))
    pending = iter(maths)
    marked = (
        Sentence(part, 0, tuple(next(pending) for _ in range(part.count(MATH)))) for part in split_sentences(text)
    )
    return Article(article.id, title, paragraphs=(Paragraph("abstract"),), sentences=tuple(marked))


def split_maths(quoted: str) -> tuple[str, list[str]]:
    """Text with `$TeX$` in it → the text with marks, and the formulas."""
    parts = _FORMULA.split(MARK.sub(" ", quoted))
    return " ".join(MATH.join(parts[::2]).split()), parts[1::2]


def _scrubbed(article: Article, number: int) -> Sentence:
    """The marks stay, since equations and formulas are found by counting them."""
    sentence, section = article.sentences[number], article.section_of(number)
    if section and _BACK_MATTER.match(section.title):
        return replace(sentence, text=" ".join(MARK.findall(sentence.text)))
    return replace(sentence, text=_LEAK.sub(" ", sentence.text))


def _opening(article: Article) -> str:
    quoted: list[str] = []
    length = 0
    for number, sentence in enumerate(article.sentences):
        if length > _LENGTH_OF_AN_ABSTRACT:
            break
        if article.paragraphs[sentence.paragraph].kind not in ("abstract", "table", "footnote"):
            quoted.append(article.quote(number))
            length += len(sentence.text)
    return " ".join(quoted)
