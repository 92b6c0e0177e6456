"""What the library's other bibliographies say of a bare journal reference, such as "PRL 98, 160409 (2007)"."""

from collections.abc import Collection

from msgspec import Struct

from mathkb.linking.citations.works import WorkMatch

_VOUCHED_FOR, _GUESSED_ELSEWHERE = 0.93, 0.75


class Voucher(Struct, frozen=True, order=True):
    """That some entry with this journal reference matches the article, on its own or by a guess from its authors."""

    article: str
    is_guess: bool


def vouched_for(
    own: WorkMatch | None, vouchers: Collection[Voucher], *, is_named: bool, printed: Collection[str]
) -> WorkMatch | None:
    """The article that a bare reference means, given its `own` guess, if it has one.

    A guess falls if some entry with that journal reference `is_named`, and so means another paper, or if its article is
    among those known to be `printed` elsewhere.
    """
    if sure := {voucher.article for voucher in vouchers if not voucher.is_guess}:
        evidence = "another bibliography gives this journal reference with the paper's title or id"
        return WorkMatch(min(sure), _VOUCHED_FOR, evidence) if len(sure) == 1 else None
    guessed = {voucher.article for voucher in vouchers}
    if len(guessed) != 1 or is_named or not guessed.isdisjoint(printed):
        return None
    evidence = "another bibliography gives this journal reference with all of the paper's authors"
    return own or WorkMatch(min(guessed), _GUESSED_ELSEWHERE, evidence)
