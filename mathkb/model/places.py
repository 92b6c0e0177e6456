"""Names for unnumbered displays and statements, by which a reader can find them in the printed paper."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from msgspec.structs import replace

from mathkb.model.article import Article, Section

_LONGEST_TITLE = 24


def with_places(article: Article) -> Article:
    """The article with a `place` on each unnumbered result, such as `display 2 after (3.1)` or `Remark in §2`."""
    landmarks = list(_landmarks(article))
    counts: Counter[str] = Counter()
    statements = list(article.statements)
    for one in (one for one in statements if one.number is None):
        name = f"{one.heading} {landmarks[min(one.sentences[0], len(landmarks) - 1)]}".strip()
        counts[name] += 1
        statements[one.position] = replace(one, place=name if counts[name] == 1 else f"{name}, no. {counts[name]}")

    # An inner statement comes later, and so wins.
    within: dict[int, str] = {}
    for one in statements:
        for words, extent in (*(("in proof of", proof) for proof in one.proofs), ("in", one.sentences)):
            within |= dict.fromkeys(range(*extent), f"{words} {one.place or one.heading}")

    equations = list(article.equations)
    sentence, landmark = -1, ""
    for _, group in groupby(article.equations, lambda equation: equation.group or equation.anchor):
        rows = list(group)
        if rows[0].sentence != sentence:
            sentence, landmark = rows[0].sentence, landmarks[rows[0].sentence]
        if unnumbered := [row for row in rows if row.number is None]:
            where = within.get(sentence, landmark)
            counts[where] += 1
            for nth, row in enumerate(unnumbered, 1):
                number = f"{counts[where]}.{nth}" if len(unnumbered) > 1 else counts[where]
                equations[row.position] = replace(row, place=f"display {number} {where}".strip())
        landmark = next((f"after {row.name}" for row in reversed(rows) if row.number is not None), landmark)
    return replace(article, equations=tuple(equations), statements=tuple(statements))


def _landmarks(article: Article) -> Iterator[str]:
    """For each sentence, the last thing before it that has a printed name: a section, an equation or a statement."""
    ends = {stop: one.heading for one in article.statements if one.number for _, stop in (one.sentences, *one.proofs)}
    section, landmark = None, ""
    for at, sentence in enumerate(article.sentences):
        if (now := article.paragraphs[sentence.paragraph].section) != section and now is not None:
            section, landmark = now, f"in {_section_name(article.sections[now])}"
        elif at in ends:
            landmark = f"after {ends[at]}"
        yield landmark
        for equation in map(article.equations.__getitem__, sentence.equations):
            landmark = landmark if equation.number is None else f"after {equation.name}"


def _section_name(section: Section) -> str:
    if section.number:
        return f"§{section.number}"
    title = section.title.partition("$")[0][:_LONGEST_TITLE].strip()
    return f"“{title}{'' if title == section.title else '…'}”"
