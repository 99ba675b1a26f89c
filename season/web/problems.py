"""Every error as an RFC 9457 problem, with a code that programs can rely on."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, replace
from http import HTTPStatus
from typing import Any

from fastapi import Response
from fastapi.exceptions import RequestValidationError, WebSocketRequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from season import AlreadyPublished, BadInput, Change, NotFound, Problem, Refusal, StorageFailure
from season.api.errors import PROBLEMS_SHOWN
from season.web.encoding import to_json

MEDIA_TYPE = "application/problem+json"
logger = logging.getLogger("season.web")

# Requests that no state of the league would make right, beside those whose code begins with `bad-`.
_MALFORMED = {"not-an-amount", "retry-key-reused", "wrong-key-club", "private-address", "too-many-actions"}
_HTTP_CODES = {400: "unreadable-body", 404: "no-such-route", 405: "method-not-allowed"}


@dataclass(frozen=True, slots=True)
class ProblemDetails:
    type: str
    title: str
    status: int
    detail: str
    code: str
    """A stable name for the rule that was broken, such as `signup-closed`."""
    errors: tuple[Problem, ...] = ()
    """Each fault in the input, with its place."""
    published: tuple[Change, ...] = ()
    """With `already-published`: what the correction would change."""
    choices: tuple[str, ...] = ()
    """With `already-published`: the values of `published` that can be sent."""


class Denied(HTTPException):
    """A request that the server turns away before the league sees it."""

    def __init__(self, status: int, code: str, detail: str, headers: Mapping[str, str] | None = None) -> None:
        super().__init__(status, detail, headers)
        self.code = code


def overloaded() -> Denied:
    detail = "the server has too much to do, and has done nothing of this request; try again"
    return Denied(503, "overloaded", detail, {"Retry-After": "2"})


def describe(error: Exception) -> ProblemDetails:
    if isinstance(error, RequestValidationError | WebSocketRequestValidationError):
        error = BadInput(*(Problem(_place(e["loc"]), _cause(e)) for e in error.errors()[:PROBLEMS_SHOWN]))
    if isinstance(error, HTTPException):
        general = HTTPStatus(error.status_code).name.lower().replace("_", "-")
        code = error.code if isinstance(error, Denied) else _HTTP_CODES.get(error.status_code, general)
        detail = (
            "there is no such route; /openapi.json lists them" if code == "no-such-route" else error.detail
        )
        return _problem(error.status_code, code, str(detail))
    if isinstance(error, ClientDisconnect):
        return _problem(400, "unreadable-body", "the connection closed before the body had come")
    if isinstance(error, Refusal) and (isinstance(error, StorageFailure) or error.code == "newer-format"):
        # Its message names the database, which is for the operator.
        logger.error("%s", error)
        return _problem(503, error.code, "the league's database cannot be used just now; try again")
    if not isinstance(error, Refusal):
        return _problem(500, "internal-error", "the server failed; its log says why")
    faults = error.problems if isinstance(error, BadInput) else ()
    # Rows that all break one rule are refused in that rule's name.
    codes = {fault.code for fault in faults}
    code = codes.pop() if len(codes) == 1 else error.code
    malformed = code.startswith("bad-") or code in _MALFORMED
    missing = isinstance(error, NotFound) or (faults and code.startswith("unknown-"))
    status = 404 if missing else 422 if malformed or (faults and code == error.code) else 409
    problem = _problem(status, code, str(error), faults[:PROBLEMS_SHOWN])
    if isinstance(error, AlreadyPublished):
        return replace(problem, published=error.published, choices=error.choices)
    return problem


def as_response(problem: ProblemDetails) -> Response:
    return Response(to_json(problem), problem.status, media_type=MEDIA_TYPE)


def headers_for(error: Exception) -> Mapping[str, str]:
    if isinstance(error, StorageFailure):
        return {"Retry-After": "1"}
    return (error.headers or {}) if isinstance(error, HTTPException) else {}


def _problem(status: int, code: str, detail: str, errors: tuple[Problem, ...] = ()) -> ProblemDetails:
    title = code.replace("-", " ").capitalize()
    return ProblemDetails(f"urn:grandline:problem:{code}", title, status, detail, code, errors)


def _cause(fault: Mapping[str, Any]) -> str:
    # FastAPI leaves a body of any other type as bytes, and `curl -d` calls its own a form.
    unread = isinstance(fault.get("input"), bytes)
    return "send it as JSON, with `Content-Type: application/json`" if unread else str(fault["msg"])


def _place(path: tuple[int | str, ...]) -> str:
    """`("body", "items", 3, "score")` is `items[3].score`."""
    inner = path[1:] if len(path) > 1 and isinstance(path[1], str) else path
    inner = tuple(step for step in inner if step not in ("<line>", "<match>", "<batch>"))
    return "".join(f"[{step}]" if isinstance(step, int) else f".{step[:100]}" for step in inner).lstrip(".")
