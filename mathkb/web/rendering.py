"""Templates, and what they may call."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from mathkb import __version__
from mathkb.display.maths import typeset, typeset_text
from mathkb.model import wikipedia_url
from mathkb.support.wording import plural
from mathkb.web import urls

SAFETY_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def _with_code(message: str) -> Markup:
    """A message has commands between backticks."""
    parts = enumerate(message.split("`"))
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else escape(part) for at, part in parts)


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(math=typeset, prose=typeset_text, with_code=_with_code, plural=plural)
TEMPLATES.globals.update(
    url=urls.url,
    article_url=urls.article_url,
    concept_url=urls.concept_url,
    category_url=urls.category_url,
    wikidata_url=urls.wikidata_url,
    wikipedia_url=wikipedia_url,
    version=__version__,
)


def render(template: str, **context: Any) -> HTMLResponse:
    return HTMLResponse(TEMPLATES.get_template(template).render(context).encode(errors="replace"))
