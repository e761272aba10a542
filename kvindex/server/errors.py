"""Errors as a page for a browser, and as a problem document (RFC 9457, which Annif uses) for a program."""

import json
import logging

from flask import Flask, render_template, request
from sqlalchemy.exc import DBAPIError, IntegrityError, InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from typing_extensions import TypedDict
from werkzeug import Response
from werkzeug.exceptions import BadRequest, Conflict, HTTPException, RequestEntityTooLarge, ServiceUnavailable

from kvindex.base.errors import InputError
from kvindex.server.settings import MAX_BODY_BYTES, MAX_CALL_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES
from kvindex.server.store.database import cause_of, close_session

logger = logging.getLogger(__name__)

_TOO_LARGE = (
    f"The request is too large. A call of the API can have {MAX_CALL_BYTES >> 20} MB, a pasted text "
    f"{MAX_BODY_BYTES >> 20} MB, and an upload {MAX_UPLOAD_BYTES >> 30} GB in {MAX_UPLOAD_FILES:,} files. "
    "Send it in parts."
)


class Problem(TypedDict):
    type: str
    title: str
    detail: str
    status: int


def _is_api() -> bool:
    return request.path.split("/")[1] in ("v1", "reconcile", "health")


def wants_page() -> bool:
    return "text/html" in request.headers.get("Accept", "") and not _is_api()


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _answer)
    app.register_error_handler(InputError, lambda error: _answer(BadRequest(str(error))))
    for kind in (DBAPIError, PoolTimeoutError):
        app.register_error_handler(kind, _database_failure)


def _database_failure(error: Exception) -> Response:
    logger.error("The database failed: %s", cause_of(error))
    close_session()
    if isinstance(error, IntegrityError):
        return _answer(Conflict("This clashed with a change made at the same moment. Try again."), page=False)
    # With no statement, it was the connection that failed.
    if not (isinstance(error, InterfaceError | OperationalError) or getattr(error, "statement", None) is None):
        raise error
    return _answer(ServiceUnavailable("The database is not available. Try again later."), page=False)


def _answer(error: HTTPException, page: bool = True) -> Response:
    detail = _TOO_LARGE if error.description == RequestEntityTooLarge.description else str(error.description)
    problem = Problem(type="about:blank", title=error.name, detail=detail, status=error.code or 500)
    response = Response(status=error.code, headers=error.get_headers())
    if error.code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if page and wants_page():
        response.data = render_template("error.html", **problem)
    elif error.code == 413 and _is_api():
        response.data, response.mimetype = detail, "text/plain"  # as in Annif
    else:
        response.data, response.content_type = json.dumps(problem), "application/problem+json"
    return response
