"""Writes an article as one or more prompts for a language model."""

from msgspec import Struct

from mathkb.model import DISPLAY, REFERENCE, Article, Equation

_FORMAT = """Answer with one line for each equation, and nothing else. Use the ids exactly as listed, and no TeX:
w -> x, y;   if x and y were derived from w
t ->;   if nothing was derived from t"""
_TASK = f"""Below is the text of an article. Each display equation stands on a line of its own, after its id in square \
brackets. Find which equations were derived from which.

x was derived from w if the text gets x by rewriting, solving, approximating or combining w, or if w spells out a \
term of x, as in "x, where w". A mere mention, a comparison or shared notation is not enough. Give direct steps only, \
and no cycles. Where a numbered equation leads to another through unnumbered ones alone, join those two as well.

{_FORMAT}"""
REMINDER = f"That was not in the form asked for. {_FORMAT}"
_CARRIED_OVER = 6  # equations from the end of one part that are shown again in the next


class PromptPart(Struct, frozen=True):
    """The prompt for one stretch of an article."""

    prompt: str
    equations: tuple[Equation, ...]  # those that it shows


def split_article(article: Article, characters: int) -> list[PromptPart]:
    """Splits the text into parts of about that length. Each also shows the equations before it, and those it cites."""
    texts = [_marked(article, index) for index in range(len(article.sentences))]
    position = {equation.anchor: equation.position for equation in article.equations}
    parts = []
    start = length = 0
    for end, text in enumerate(texts, 1):
        length += len(text)
        if end < len(texts) and length + len(texts[end]) <= characters:
            continue
        sentences = article.sentences[start:end]
        if own := [at for sentence in sentences for at in sentence.equations]:
            cited = {position[anchor] for one in sentences for found in one.references for anchor in found.anchors}
            others = sorted(cited.union(range(max(0, own[0] - _CARRIED_OVER), own[0])).difference(own))
            parts.append(_part(article, "".join(texts[start:end]), own, others))
        start, length = end, 0
    return [part for part in parts if len(part.equations) > 1]


def _part(article: Article, text: str, own: list[int], others: list[int]) -> PromptPart:
    equations = tuple(article.equations[at] for at in sorted(own + others))
    elsewhere = "".join(_display(article.equations[at]) for at in others)
    blocks = [
        _TASK,
        *([f"Equations from other parts of the article:{elsewhere}"] if others else []),
        f"The article:\n{text.strip()}",
        f"The equations: {', '.join(equation.anchor for equation in equations)}",
        _FORMAT,
    ]
    return PromptPart("\n\n".join(blocks), equations)


def _marked(article: Article, index: int) -> str:
    """A sentence with its displays written out, and the ids beside each reference."""
    sentence = article.sentences[index]
    opens_paragraph = index == 0 or article.sentences[index - 1].paragraph != sentence.paragraph
    heading = article.paragraphs[sentence.paragraph].heading
    pieces = [f"\n\n{heading + '. ' if heading else ''}" if opens_paragraph else " "]
    start = 0
    for offset, mark, item in sentence.marks():
        if mark == DISPLAY:
            pieces += article.quote(index, start, offset), _display(article.equations[sentence.equations[item]]), "\n"
            start = offset + 1
        elif mark == REFERENCE:
            pieces += article.quote(index, start, offset + 1), f" [{', '.join(sentence.references[item].anchors)}] "
            start = offset + 1
    return "".join(pieces) + article.quote(index, start)


def _display(equation: Equation) -> str:
    return f"\n[{equation.anchor}] {equation.latex}" + (f"   {equation.name}" if equation.number else "")
