"""The web app, put together. A new page is a module with a `router`, added to `_PAGES`."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from fastapi import FastAPI
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles

from mathkb import __version__, display
from mathkb.kb import KnowledgeBase
from mathkb.kb.jobs import Jobs
from mathkb.web.api import adding, citations, classifying, correcting, exporting, reading
from mathkb.web.api.description import describe_records
from mathkb.web.failures import explain_failures
from mathkb.web.guard import Guard
from mathkb.web.pages import across, article, categories, concepts, console, library, manual, review
from mathkb.web.rendering import TEMPLATES
from mathkb.web.settings import Settings, is_loopback

_PAGES = (library, article, concepts, categories, across, review, console, manual)
_API = (reading, citations, classifying, adding, correcting, exporting)


def create_app(kb: KnowledgeBase, settings: Settings) -> FastAPI:
    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        for template in TEMPLATES.list_templates():
            TEMPLATES.get_template(template)  # compiled now, so that no first view waits for it
        yield
        app.state.jobs.close()

    app = FastAPI(title="mathkb", version=__version__, docs_url=None, redoc_url=None, lifespan=lifespan)
    app.state.kb, app.state.settings, app.state.jobs = kb, settings, Jobs(kb)
    for page in _PAGES:
        app.include_router(page.router, include_in_schema=False)
    for part in _API:
        app.include_router(part.api.router)
    describe_records(app, [part.api for part in _API])
    _serve_files(app)
    explain_failures(app)
    if not is_loopback(settings.host):
        app.add_middleware(GZipMiddleware, compresslevel=3)
    app.add_middleware(Guard, settings=settings)
    return app


def _serve_files(app: FastAPI) -> None:
    mimetypes.add_type("text/javascript", ".js")  # the Windows registry may say text/plain, which browsers do not run

    @app.get("/static/graph.css", include_in_schema=False)
    async def graph_style() -> FileResponse:
        return FileResponse(Path(display.__file__).with_name("graph.css"))

    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
