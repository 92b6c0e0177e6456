"""Every failure as one line: in JSON under /api/, and on a page elsewhere."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from mathkb.errors import BusyError, MathKBError, NotFoundError, ServiceError, StoreError
from mathkb.web.messages import for_browser
from mathkb.web.rendering import SAFETY_HEADERS, render

_STATUS = {NotFoundError: 404, BusyError: 429, ServiceError: 502, StoreError: 503}


def failure(request: Request, status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    message = for_browser(message).encode(errors="replace").decode()
    if request.scope["path"].startswith(("/api/", "/fragments/")):
        response: Response = JSONResponse({"error": message}, status)
    else:
        kept = [pair for pair in request.query_params.multi_items() if pair[0] != "token"]  # through signing in
        response = render("failure.html", status=status, heading=HTTPStatus(status).phrase, message=message, kept=kept)
        response.status_code = status
    response.headers.update(headers or {})
    return response


def explain_failures(app: FastAPI) -> None:
    @app.exception_handler(MathKBError)
    def ours(request: Request, error: MathKBError) -> Response:
        return failure(request, _STATUS.get(type(error), 400), str(error))

    @app.exception_handler(HTTPException)
    def http(request: Request, error: HTTPException) -> Response:
        message = "there is nothing at this address" if error.status_code == 404 else error.detail
        return failure(request, error.status_code, message, error.headers)

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        return failure(request, 422, "; ".join(f"{wrong['loc'][-1]}: {wrong['msg']}" for wrong in error.errors()))

    @app.exception_handler(Exception)
    def fault(request: Request, error: Exception) -> Response:
        message = f"mathkb failed ({type(error).__name__}); please report this, with what `mathkb serve` printed"
        return failure(request, 500, message, SAFETY_HEADERS)  # this reply does not pass through the guard

    @app.exception_handler(ClientDisconnect)
    def cut_off(request: Request, _: ClientDisconnect) -> Response:
        return failure(request, 400, "the upload was broken off; send it again")
