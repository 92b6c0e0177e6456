"""A paper's running text: its outline, one section, the sentences that hold some words, and those around a result."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from mathkb.errors import NotFoundError, UsageError, did_you_mean
from mathkb.kb.papers import Papers, ResultName
from mathkb.kb.words import fold, search_words, searchable
from mathkb.model.analysis import Identifier
from mathkb.model.article import DISPLAY, Article, ParagraphKind, Statement
from mathkb.model.paper import Paper
from mathkb.model.results import EQUATION, Result
from mathkb.support.batches import grouped, page

START = "start"  # the name of the text that stands in no section

_LONGEST_NUMBER = 3  # a missing "2" or "A" must not find the title "2 examples" or "A bound"
_SECTION_WORDS = ("section", "subsection", "sec.", "appendix", "chapter", "§")


class OutlineEntry(Struct, frozen=True):
    """A section, with the results that stand in it before its first subsection."""

    name: str  # its printed number; `#N` for the Nth section where it has none of its own; or `start`
    title: str
    level: int
    results: list[Result]


class Outline(Struct, frozen=True):
    paper: Paper
    sections: list[OutlineEntry]


class Passage(Struct, frozen=True):
    """A paragraph, with inline maths as `$TeX$` and each display as `$$TeX$$` before its number or anchor."""

    kind: ParagraphKind
    heading: str | None
    text: str


class SectionText(OutlineEntry, frozen=True):
    article: str
    passages: list[Passage]


class SentenceHit(Struct, frozen=True):
    section: OutlineEntry
    within: Result | None  # the statement in whose text or proof it stands
    text: str


class ResultInContext(Struct, frozen=True):
    """An equation or statement, with what the paper says around it."""

    paper: Paper
    result: Result
    section: OutlineEntry
    within: Result | None  # the statement in whose text or proof an equation stands
    title: str | None  # a statement's bracketed title
    page: int | None
    passages: list[Passage]  # the sentence of an equation, or the text of a statement
    proof: list[Passage]
    symbols: list[Identifier]  # for a statement, those of its inline formulas too


class Sections(Papers):
    def outline(self, article: str) -> Outline:
        """An article with its sections, and the equations and statements of each."""
        paper = self.paper(article)
        return Outline(paper, list(_entries(paper).values()))

    def section(self, article: str, name: str | int) -> list[SectionText]:
        """The text of a section, named by its number, its title or as in the outline, and then of each subsection."""
        paper = self.paper(article)
        entries, text = _entries(paper), paper.article
        first = _find(paper.id, entries, str(name))
        wanted = [first]
        while first is not None and (at := first + len(wanted)) in entries and entries[at].level > entries[first].level:
            wanted.append(at)
        sentences = grouped((_section_at(text, at), at) for at in range(len(text.sentences)))
        return [
            SectionText(one.name, one.title, one.level, one.results, paper.id, _passages(text, sentences.get(at, ())))
            for at in wanted
            for one in [entries[at]]
        ]

    def in_context(self, article: str, name: ResultName) -> ResultInContext:
        """An equation or statement with its section, its words, its proof and the meanings of its symbols."""
        paper = self.paper(article)
        result, text = paper.result(name), paper.article
        section = _entries(paper)[_section_at(text, _first_sentence(text, result))]
        if result.type == EQUATION:
            equation = text.equations[result.position]
            words, symbols = [Passage("text", None, text.quote(equation.sentence))], paper.symbols_of(result)
            within = _statements_by_sentence(paper).get(equation.sentence)
            return ResultInContext(paper, result, section, within, None, equation.page, words, [], symbols)
        statement = text.statements[result.position]
        words = _passages(text, range(*statement.sentences))
        proof = _passages(text, (at for extent in statement.proofs for at in range(*extent)))
        symbols = symbols_in(paper, statement)
        return ResultInContext(paper, result, section, None, statement.name, statement.page, words, proof, symbols)

    def search_in(self, article: str, text: str, *, limit: int | None = 20, offset: int = 0) -> list[SentenceHit]:
        """The sentences of one article that hold all the words.

        First come those that open a statement or section with the words in its title, then those of statements.
        """
        if not (words := search_words(text)):
            raise UsageError(f"there is no word in {text!r} to search for; give some")
        paper = self.paper(article)
        found, entries, statements = paper.article, _entries(paper), _statements_by_sentence(paper)
        starts = {_section_at(found, at): at for at in reversed(range(len(found.sentences)))}
        titles = [(at, entries[section].title) for section, at in starts.items()]
        titles += ((one.sentences[0], one.name or "") for one in found.statements)
        stated = {at for one in found.statements for at in range(*one.sentences)}

        def holds(texts: Iterable[str]) -> bool:
            held = searchable(texts)
            return all(word in held for word in words)

        titled = {at for at, title in titles if at < len(found.sentences) and holds([title])}
        hits = titled | {at for at, sentence in enumerate(found.sentences) if holds([sentence.text])}
        return [
            SentenceHit(entries[_section_at(found, at)], statements.get(at), found.quote(at))
            for at in page(sorted(hits, key=lambda at: (at not in titled, at not in stated, at)), limit, offset)
        ]


def _entries(paper: Paper) -> dict[int | None, OutlineEntry]:
    """By index into the article's sections."""
    article = paper.article
    results = grouped((_section_at(article, _first_sentence(article, one)), one) for one in paper.in_reading_order())
    numbered = grouped((section.number, section) for section in article.sections)
    entries: dict[int | None, OutlineEntry] = {}
    if None in results or any(paragraph.section is None for paragraph in article.paragraphs):
        entries[None] = OutlineEntry(START, "", 1, results.get(None, []))
    for at, section in enumerate(article.sections):
        name = section.number if section.number and len(numbered[section.number]) == 1 else f"#{at + 1}"
        entries[at] = OutlineEntry(name, section.title, section.level, results.get(at, []))
    return entries


def _find(article: str, entries: dict[int | None, OutlineEntry], name: str) -> int | None:
    number, words = name.strip().casefold().rstrip("."), fold(name)
    for word in _SECTION_WORDS:
        number = number.removeprefix(word).strip()
    titles = {at: fold(one.title) for at, one in entries.items() if words}
    found = (
        [at for at, one in entries.items() if one.name.casefold() == number]
        or [at for at, title in titles.items() if words in (title, [*fold(entries[at].name), *title])]
        or [at for at, title in titles.items() if title[: len(words)] == words and len(number) > _LONGEST_NUMBER]
    )
    if len(found) == 1:
        return found[0]
    if found:
        choices = ", ".join(entries[at].name for at in found)
        raise UsageError(f"{article} has several sections called {name!r}; name one of {choices}")
    hint = did_you_mean(name, (known for one in entries.values() for known in (one.name, one.title)))
    raise NotFoundError(f"{article} has no section {name!r}{hint}; its outline lists them")


def _statements_by_sentence(paper: Paper) -> dict[int, Result]:
    """The innermost statement in whose text or proof each sentence stands."""
    extents = [(extent, one.anchor) for one in paper.article.statements for extent in (one.sentences, *one.proofs)]
    return {at: paper.by_anchor[anchor] for extent, anchor in sorted(extents) for at in range(*extent)}


def _first_sentence(article: Article, result: Result) -> int:
    if result.type == EQUATION:
        return article.equations[result.position].sentence
    return min(article.statements[result.position].sentences[0], len(article.sentences) - 1)


def _section_at(article: Article, sentence: int) -> int | None:
    return article.paragraphs[article.sentences[sentence].paragraph].section if article.sentences else None


def _passages(article: Article, sentences: Iterable[int]) -> list[Passage]:
    passages = []
    for index, run in groupby(sentences, lambda at: article.sentences[at].paragraph):
        pieces = (piece for at in run for piece in _pieces(article, at) if piece)
        text = "".join(piece if piece[0] in ".,;:" else f" {piece}" for piece in pieces)
        passages.append(Passage(article.paragraphs[index].kind, article.paragraphs[index].heading, text.lstrip()))
    return passages


def _pieces(article: Article, at: int) -> Iterator[str]:
    sentence, start = article.sentences[at], 0
    for offset, mark, index in sentence.marks():
        if mark == DISPLAY:
            equation = article.equations[sentence.equations[index]]
            yield article.quote(at, start, offset)
            yield f"$${equation.latex}$$ [{equation.name if equation.number else equation.anchor}]"
            start = offset + 1
    yield article.quote(at, start)


def symbols_in(paper: Paper, statement: Statement) -> list[Identifier]:
    """The meanings of the symbols in its displays and its inline formulas."""
    from mathkb.formula import parse

    article, start = paper.article, statement.sentences[0]
    shown = [one for equation in article.equations_in(statement.sentences) for one in paper.symbols_of(equation)]
    formulas = (tex for sentence in article.sentences[slice(*statement.sentences)] for tex in sentence.maths)
    inline = dict.fromkeys(symbol for tex in formulas for symbol in parse(tex).symbols)
    meanings = filter(None, (paper.meaning_at(symbol, start) for symbol in inline))
    return list({meaning.symbol: meaning for meaning in (*meanings, *shown)}.values())
