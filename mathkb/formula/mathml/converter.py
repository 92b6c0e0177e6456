"""Calls math-core, the library that lays TeX out as MathML Core, and asks it what TeX it reads."""

from functools import lru_cache

from math_core import LatexError, LatexToMathML

from mathkb.formula.mathml.limits import TypesetError, bounded

# The "unreliable" commands are \widetilde and its like, which render well in a font made for maths.
_STRICT = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
_MARKING = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False, ignore_unknown_commands=True)


def convert(tex: str, display: bool) -> str:
    """math-core's `<math>` element, in which each unknown command is an `<merror>`."""
    try:
        return _MARKING.convert_with_local_state(bounded(tex), displaystyle=display)
    except (LatexError, UnicodeError) as error:
        raise TypesetError(str(error)) from error


@lru_cache(maxsize=1 << 12)
def accepts(tex: str) -> bool:
    """Whether math-core reads this TeX, and knows all its commands."""
    try:
        _STRICT.convert_with_local_state(bounded(tex), displaystyle=False)
    except (LatexError, UnicodeError, TypesetError):
        return False
    return True


@lru_cache(maxsize=1 << 12)
def argument_count(command: str) -> int | None:
    """How many arguments a command takes in maths, or None if math-core does not have it there."""
    return next((count for count in range(5) if accepts(command + "{x}" * count)), None)
