"""TeX → MathML that is safe to put in a page."""

import html
import re
from functools import lru_cache

from mathkb.formula.mathml.cleaning import clean
from mathkb.formula.mathml.converter import convert
from mathkb.formula.mathml.limits import TypesetError
from mathkb.formula.mathml.rewriting import rewrite

MAX_LENGTH = 20_000  # characters; a longer formula is shown as TeX
_CONTENT = re.compile(r">(?:\s|&nbsp;)*+[^<]")


@lru_cache(maxsize=1 << 12)
def to_mathml(tex: str, display: bool = False) -> str:
    """A `<math>` element. An unknown command, or a formula that cannot be read, is shown as typed in an `<merror>`."""
    try:
        body = clean(convert(rewrite(tex, display), display)) if len(tex) <= MAX_LENGTH else _as_typed(tex)
    except TypesetError:
        body = _as_typed(tex)
    if display and not _CONTENT.search(body):  # a numbered display from which a picture, or all else, was left out
        body = '<mtext class="absent">[empty or not shown]</mtext>'
    return f'<math display="{"block" if display else "inline"}"><mrow>{body}</mrow></math>'


def _as_typed(tex: str) -> str:
    return f'<merror><mtext class="tex">{html.escape(tex)}</mtext></merror>'
