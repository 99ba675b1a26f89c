"""The web application: the API, the feeds and the pages on one league.

`season.web.pages` gives its `router`, and `error_page(request, status, code, detail)`, which answers every
refusal and HTTP error outside the API.
"""

from importlib import import_module
from importlib.util import find_spec

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException

from domain.errors import BadInput, NotFound, Refusal
from season.api.league import League


def create_app(league: League) -> FastAPI:
    app = FastAPI(title="Grand Line", docs_url=None, redoc_url=None)
    app.state.league = league
    pages = import_module("season.web.pages") if find_spec("season.web.pages") else None
    if pages and hasattr(pages, "router"):
        app.include_router(pages.router, include_in_schema=False)

    def refused(request: Request, error: Exception) -> Response:
        status, code, detail = 422, "bad-input", str(error)
        if isinstance(error, HTTPException):
            status, code, detail = error.status_code, "http-error", error.detail
        elif isinstance(error, Refusal):
            status = 404 if isinstance(error, NotFound) else 422 if isinstance(error, BadInput) else 409
            code = error.code
        if pages and hasattr(pages, "error_page"):
            page: Response = pages.error_page(request, status, code, detail)
            return page
        return JSONResponse({"status": status, "code": code, "detail": detail}, status)

    for kind in (Refusal, HTTPException, RequestValidationError):
        app.add_exception_handler(kind, refused)
    return app
