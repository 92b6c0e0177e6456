"""The d of dx and the Δ of ΔE, which look like identifiers and are none."""

from mathkb.formula.commands import INTEGRALS, LATIN
from mathkb.formula.symbols import Symbol, with_base

DIFFERENTIAL = r"\mathrm{d}"
_TAKES_LAPLACIAN = frozenset({r"\Delta", "u", "w", r"\psi", r"\Psi", r"\varphi"})


def mark_differentials(tokens: list[str]) -> None:
    """Turn the d of dx, d^3x and d/dx into DIFFERENTIAL."""
    certain: list[int] = []
    likely: list[int] = []
    bare = False
    for at in [at for at, token in enumerate(tokens) if token == "d"]:
        after = at + 1
        if tokens[after : after + 1] == ["^"] and "}" in (power := tokens[after : after + 8]):
            after += power.index("}") + 1
        following = tokens[after : after + 3]
        if following[:2] == ["/", "d"] or following == ["}", "{", "d"]:
            certain.append(at)
        elif following and (isinstance(following[0], Symbol) or following[0] in (r"\ln", r"\log", DIFFERENTIAL)):
            (certain if tokens[at - 1] in ("{", "/") else likely).append(at)
        elif tokens[max(at - 2, 0) : at] == [r"\frac", "{"] and " } { d " in " ".join(tokens[at : at + 40]):
            likely.append(at)
        else:
            bare = True
    if not bare or not INTEGRALS.isdisjoint(tokens):
        certain += likely
    for at in certain:
        tokens[at] = DIFFERENTIAL


def join_increments(tokens: list[str]) -> list[str]:
    """Make ΔE one identifier. The Δ of Δu is the Laplacian, and stays apart."""
    joined: list[str] = []
    for token in tokens:
        if joined and joined[-1] == r"\Delta" and isinstance(token, Symbol) and token.base not in _TAKES_LAPLACIAN:
            joined[-1] = with_base(token, r"\Delta" + (" " if token[0] in LATIN else "") + token.base)
        else:
            joined.append(token)
    return joined
