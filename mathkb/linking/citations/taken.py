"""Which of an article's statements and equations rest on which of the works that it cites."""

import re
from collections.abc import Iterator, Sequence
from itertools import product

from mathkb.linking.citations.cited import Cited, cited_in, works_in
from mathkb.linking.citations.locators import KIND, kind_named
from mathkb.model import CITATION, DISPLAY, REFERENCE, Article, Sentence, Statement, TakenFrom

_HEADED = 0.95
# By where the citation stands: the score with a statement or equation named, with words of use, and with neither.
_SCORES = {
    "proof": (0.9, 0.75, 0.55),
    "statement": (0.8, 0.55, 0.0),
    "comment": (0.6, 0.0, 0.0),
    "beside display": (0.92, 0.8, 0.75),
    "before display": (0.85, 0.65, 0.5),
    "attributed": (0.9, 0.75, 0.7),
}
_ALLUSION = 0.55  # "cf. [4, Lemma 2]", "as in the proof of [4, Lemma 2]"
_EACH_FURTHER_WORK = 0.04
_LEAST = 0.5
_COMMENTS = frozenset({"remark", "example", "note", "question", "problem", "comment", "notation", "exercise"})
_BESIDE, _FARTHEST, _FARTHEST_PINPOINT = 3, 16, 40  # words from a citation to the display that it introduces
_MOST_ROWS = 6
_LONGEST_EVIDENCE = 300

_DISPLAYS = re.compile(rf"{DISPLAY}(?:[ ,;]*(?:and |with )?{DISPLAY})*")
_WORD = re.compile(r"\S*\w\S*")
_IS = r"(?:is|are|was|were|ha(?:s|ve) been|can be)"
_FOUND = (
    r"(?:due to|from|(?:\w+ ){0,2}(?:taken|borrowed|adapted|derived|obtained|proved|proven|shown|established|found"
    r"|given"
    r"|introduced|proposed|stated|computed|calculated|discovered|conjectured|defined)\b)"
)
# What stands between a result and the work that it is from.
_IS_FROM = re.compile(
    rf"(?:\b{_IS} (?:\w+ly |just |also |first |a special case of |a version of )?(?:{_FOUND}"
    rf"|the same as|identical|equivalent"
    r"|nothing but|$|(?i:refs?)\b)|\b(?:coincides?|agrees?|match(?:es)?|recovers?|reproduces?|appear(?:s|ed)?"
    r"|follows? from|comes? from|goes back))"
)
_RIGHT_AFTER = re.compile(r"[ ,]*\(?(?:(?i:see|cf\.|e\.g\.|for example|for instance|refs?\.?),? ?)*")
_GOES_BACK = re.compile(r"[ ,.]*(?:(?:[Ww]hich|as|This|These|It|The (?:above|last|latter))\b)")
_SAYS_FORMULA = re.compile(
    r"(?:This|These|It|The \w+)(?: \w+)?? (?:is|are|was|were|equation|formula|expression|result)"
)
_NAMED = re.compile(rf"(?P<kind>{KIND})\.? ?(?P<number>[A-Z]?[\d.]*\w)")
_RESULT = r"(?:theorem|lemma|proposition|corollary|result|statement|definition|fact|conjecture|estimate)s?\b"
_NEXT_STATEMENT = re.compile(rf"\b(?:following|next) (?:[\w-]+ ){{0,3}}{_RESULT}|(?:following|follows)[:.]$|:$")
_LAST_STATEMENT = re.compile(rf"\b(?:[Tt]his|[Tt]he (?:above|previous|last)) {_RESULT}")


def taken_from(article: Article) -> tuple[TakenFrom, ...]:
    """One claim for each result, entry of the bibliography and place in that work, in reading order."""
    known = {entry.key for entry in article.bibliography}
    best: dict[tuple[str, str, str | None], TakenFrom] = {}
    for claim in _Finder(article).claims() if known else ():
        identity = (claim.result, claim.key, claim.locator)
        if (
            claim.key in known
            and claim.score >= _LEAST
            and (identity not in best or claim.score > best[identity].score)
        ):
            best[identity] = claim
    located = {(result, key) for result, key, locator in best if locator}
    return tuple(claim for claim in best.values() if claim.locator or (claim.result, claim.key) not in located)


class _Finder:
    def __init__(self, article: Article) -> None:
        self.article = article
        self.starting = {statement.sentences[0]: statement for statement in article.statements}
        self.ending = {statement.sentences[1]: statement for statement in article.statements}
        self.numbered = {(statement.kind, statement.number): statement for statement in article.statements}
        self.owners: dict[int, tuple[Statement, str]] = {}
        extents = [(s.sentences, s, "comment" if s.kind in _COMMENTS else "statement") for s in article.statements]
        extents += [(proof, statement, "proof") for statement in article.statements for proof in statement.proofs]
        for extent, statement, part in sorted(extents, key=lambda found: found[0][0] - found[0][1]):
            self.owners.update(dict.fromkeys(range(*extent), (statement, part)))  # the innermost comes last
        for at, sentence in enumerate(article.sentences):
            # A footnote follows the paragraph that it is in, even where that closes a proof.
            if at - 1 in self.owners and article.paragraphs[sentence.paragraph].kind == "footnote":
                self.owners.setdefault(at, self.owners[at - 1])

    def claims(self) -> Iterator[TakenFrom]:
        for statement in self.article.statements:
            heading = f"{statement.heading} ({statement.name})"
            for citation in statement.citations:
                for key, place in works_in(citation, _place_in_name(statement)):
                    yield TakenFrom(statement.anchor, key, _HEADED, heading, place)
        for at, sentence in enumerate(self.article.sentences):
            if sentence.citations and self.article.paragraphs[sentence.paragraph].kind not in ("abstract", "table"):
                runs = list(cited_in(sentence))
                for cited in (cited for cited in runs if cited.stance != "contrasts"):
                    for results, where in self._results(at, cited, runs):
                        yield from self._claims(at, cited, results, where)

    def _claims(self, at: int, cited: Cited, results: Sequence[str], where: str) -> Iterator[TakenFrom]:
        score = _score(cited, where) - _EACH_FURTHER_WORK * (len({key for key, _ in cited.works}) - 1)
        if score < _LEAST or not results:
            return
        evidence = self._evidence(at, cited)
        # "By Eqs. (3) and (4) of [5]" before two rows names one for each.
        row_by_row = len(results) == len(cited.works) and len({key for key, _ in cited.works}) == 1
        for result, (key, place) in (
            zip(results, cited.works, strict=True) if row_by_row else product(results, cited.works)
        ):
            yield TakenFrom(result, key, round(score, 2), evidence, place)

    def _evidence(self, at: int, cited: Cited) -> str:
        text = self.article.sentences[at].text
        start = text.rfind(" ", 0, max(0, cited.start - _LONGEST_EVIDENCE // 2)) + 1
        end = text.find(" ", start + _LONGEST_EVIDENCE)
        return "… " * (start > 0) + self.article.quote(at, start, end if end > 0 else None) + " …" * (end > 0)

    def _results(self, at: int, cited: Cited, runs: list[Cited]) -> Iterator[tuple[Sequence[str], str]]:
        """The anchors of what a citation speaks for, each group with the way in which it does."""
        sentence = self.article.sentences[at]
        owner, part = self.owners.get(at, (None, ""))
        if owner:
            opens = at == owner.sentences[0] and bool(_RIGHT_AFTER.fullmatch(sentence.text, 0, cited.start))
            yield [owner.anchor], "heading" if opens else part
        elif neighbour := self._neighbour(at):
            yield [neighbour.anchor], "attributed"
        yield from self._displays(at, cited, runs)
        if named := self._named_before(sentence, cited):
            yield named, "attributed"

    def _neighbour(self, at: int) -> Statement | None:
        """The statement that "the following theorem" or "this lemma" is."""
        text = self.article.sentences[at].text
        if at + 1 in self.starting and _NEXT_STATEMENT.search(text):
            return self.starting[at + 1]
        return self.ending[at] if at in self.ending and _LAST_STATEMENT.search(text) else None

    def _displays(self, at: int, cited: Cited, runs: list[Cited]) -> Iterator[tuple[Sequence[str], str]]:
        sentence = self.article.sentences[at]
        text = sentence.text
        earlier = list(_DISPLAYS.finditer(text, 0, cited.start))[-1:]
        if earlier and _speaks_of_last(text[earlier[0].end() : cited.start]):
            yield self._rows(sentence, *earlier[0].span()), "beside display"
        elif following := _DISPLAYS.search(text, cited.end):
            words = len(_WORD.findall(text, cited.end, following.start()))
            is_nearest = not any(cited.end <= other.start < following.start() for other in runs)
            if words <= _FARTHEST_PINPOINT if cited.pinpointed else is_nearest and words <= _FARTHEST:
                yield (
                    self._rows(sentence, *following.span()),
                    "beside display" if words <= _BESIDE else "before display",
                )
        elif at and not earlier and _SAYS_FORMULA.match(text) and _speaks_of_last(text[: cited.start]):
            previous = self.article.sentences[at - 1]
            if (last := previous.text.rstrip(" .")).endswith(DISPLAY):
                yield self._rows(previous, len(last) - 1, len(last)), "attributed"

    def _rows(self, sentence: Sentence, start: int, end: int) -> list[str]:
        """The equations in a slice. The later steps of a chain follow from its first."""
        positions = sentence.equations[sentence.text.count(DISPLAY, 0, start) : sentence.text.count(DISPLAY, 0, end)]
        rows = [self.article.equations[position] for position in positions]
        return [row.anchor for row in rows if row is rows[0] or not row.continues][:_MOST_ROWS]

    def _named_before(self, sentence: Sentence, cited: Cited) -> Sequence[str]:
        """The (3) of "(3) was derived in [5]", or the lemma of "Lemma 2 is due to [5]"."""
        text = sentence.text
        begin = text.rfind(CITATION, 0, cited.start) + 1
        end = text.rfind(REFERENCE, begin, cited.start) + 1
        anchors: Sequence[str] = sentence.references[text.count(REFERENCE, 0, end) - 1].anchors if end else ()
        for named in _NAMED.finditer(text, max(begin, end), cited.start):
            if statement := self.numbered.get((kind_named(named["kind"]), named["number"])):
                anchors, end = [statement.anchor], named.end()
        between = text[end : cited.start]
        return anchors[:_MOST_ROWS] if anchors and _attributes(between) else ()


def _place_in_name(statement: Statement) -> str:
    """The "Theorem 3" of a statement that is headed "(Theorem 3 in [4])"."""
    if len(statement.citations) > 1 or not statement.name:
        return ""
    around = statement.name.replace(statement.citations[0].text, " ")
    return around if re.search(rf"{KIND}\.? ?\(?[A-Z\d]", around) else ""


def _speaks_of_last(between: str) -> bool:
    """Whether the words from a display to a citation are "see", "which is", "as shown in" or the like."""
    if _RIGHT_AFTER.fullmatch(between):
        return True
    return bool(_GOES_BACK.match(between)) and _attributes(between.replace(" as ", " is ", 1))


def _attributes(between: str) -> bool:
    found = _IS_FROM.search(between)
    if found is None or re.search(r"[;:]|\bnot\b|\bwhere\b", between):
        return False
    return len(_WORD.findall(between, 0, found.start())) <= 6 and len(_WORD.findall(between, found.end())) <= 6


def _score(cited: Cited, where: str) -> float:
    if where == "heading":
        return _HEADED
    named, used, mentioned = _SCORES[where]
    if cited.stance == "alludes":
        return _ALLUSION if cited.pinpointed else 0.0
    if cited.pinpointed:
        return named
    return used if cited.stance == "uses" or any(place for _, place in cited.works) else mentioned
