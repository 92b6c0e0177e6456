"""TeX → MathML that is safe to put in a page."""

import html
from functools import lru_cache

from mathkb.formula.mathml.cleaning import clean
from mathkb.formula.mathml.converter import TypesetError, convert
from mathkb.formula.mathml.rewriting import rewrite

MAX_LENGTH = 20_000  # characters; a longer formula is shown as TeX


@lru_cache(maxsize=1 << 12)
def to_mathml(tex: str, display: bool = False) -> str:
    """A `<math>` element. An unknown command, or a formula that cannot be read, is shown as typed in an `<merror>`."""
    try:
        body = clean(convert(rewrite(tex, display), display)) if len(tex) <= MAX_LENGTH else _as_typed(tex)
    except TypesetError:
        body = _as_typed(tex)
    return f'<math display="{"block" if display else "inline"}"><mrow>{body}</mrow></math>'


def _as_typed(tex: str) -> str:
    return f'<merror><mtext class="tex">{html.escape(tex)}</mtext></merror>'
