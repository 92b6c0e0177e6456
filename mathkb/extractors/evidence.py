"""Quotes the part of a sentence that is the evidence for an edge."""

from mathkb.model import Article

_REACH = 110


def excerpt(article: Article, sentence: int, start: int, end: int | None = None) -> str:
    """The part of a sentence from offset `start` to `end`, with some words on either side."""
    text = article.sentences[sentence].text
    end = start if end is None else end
    if end - start > 2 * _REACH:
        head, tail = excerpt(article, sentence, start), excerpt(article, sentence, end)
        return f"{head.removesuffix(' …')} … {tail.removeprefix('… ')}"
    first = 0 if start <= _REACH else text.find(" ", start - _REACH, start) + 1 or start
    last = len(text) if len(text) - end <= _REACH else max(text.rfind(" ", end, end + _REACH), end + 1)
    return ("… " if first else "") + article.quote(sentence, first, last) + (" …" if last < len(text) else "")
