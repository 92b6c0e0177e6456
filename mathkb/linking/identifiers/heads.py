"""Nouns that name no symbol."""

from mathkb.linking.identifiers.names import Name
from mathkb.linking.words import word_set

# These name a whole statement, and not the symbol on its left.
_STATEMENTS = word_set(
    """equation formula relation relationship inequality expression law rule equivalence result fact theorem lemma
    proposition corollary condition constraint definition assumption case example reason consequence form"""
)
# These speak of the paper or the argument, unless they are part of a longer term.
_NOT_NAMES = word_set(
    """limit identity instance hypothesis claim property notation symbol letter proof remark section figure table
    appendix panel reference paper approximation requirement situation regime scenario choice way sense means addition
    contrast particular general course ansatz convention substitution criterion statement following same other first
    second third last next new former latter remaining corresponding resulting small large fixed certain various equal
    close independent unique total initial final positive negative top bottom left right above below black red blue
    green special help respect presence absence hand role purpose simplicity convenience generality use end turn
    account view context superscript subscript unit inset plot comparison dependence effect behavior behaviour
    increase decrease recursion analysis study discussion"""
)
# "The system [display]" is all of the display.
_DISPLAYS = word_set("system transformation representation model problem decomposition expansion scheme dynamics")
# In "the mass of the star M = 2", the star is not what equals 2.
_BODIES = word_set("star hole galaxy planet particle electron atom photon nucleus molecule body fluid gas universe")
_TERMS = (
    "cross section",
    "quadratic form",
    "linear form",
    "differential form",
    "modular form",
    "symplectic form",
    "-form",
)


def can_name(name: Name, form: str) -> bool:
    """Whether a phrase can name a symbol at all. `form` is that of the formula which is about the symbol."""
    if (form == "display" and name.head in _DISPLAYS) or (form in ("value", "definition") and name.head in _BODIES):
        return False
    if form == "family" and name.head in ("set", "collection", "family"):
        return False  # {x_i} is the set, and x_i is not
    if name.head in _STATEMENTS or name.head in _NOT_NAMES:
        is_defined_term = name.head in _NOT_NAMES and (" " in name.core or name.head == "identity")
        return is_defined_term or name.core.lower().endswith(_TERMS) or name.text.startswith("equation of state")
    return True
