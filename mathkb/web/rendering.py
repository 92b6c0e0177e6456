"""Templates, and what they may call."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse

from mathkb import __version__
from mathkb.display.maths import typeset, typeset_text
from mathkb.display.statements import typeset_statement
from mathkb.ingest.category_names import category_name
from mathkb.model import wikipedia_url
from mathkb.support.wording import plural
from mathkb.web import urls
from mathkb.web.messages import for_browser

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
    parts = enumerate(for_browser(message).split("`"))
    return Markup().join(Markup("<code>{}</code>").format(part) if at % 2 else escape(part) for at, part in parts)


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    math=typeset,
    prose=typeset_text,
    statement=typeset_statement,
    with_code=_with_code,
    plural=plural,
)
TEMPLATES.globals.update(
    url=urls.url,
    article_url=urls.article_url,
    concept_url=urls.concept_url,
    category_url=urls.category_url,
    category_name=category_name,
    wikidata_url=urls.wikidata_url,
    wikipedia_url=wikipedia_url,
    version=__version__,
)


def render(template: str, **context: Any) -> HTMLResponse:
    html = TEMPLATES.get_template(template).render(context).encode(errors="replace")
    return HTMLResponse(html, headers={"Cache-Control": "no-store"})  # or Back would show it as it was before a change
