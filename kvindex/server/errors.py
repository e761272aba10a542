"""Errors as a page for a browser, and as a problem document (RFC 9457, which Annif uses) for a program."""

import json
import logging

from flask import Flask, render_template, request
from sqlalchemy.exc import InterfaceError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from typing_extensions import TypedDict
from werkzeug import Response
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge, ServiceUnavailable

from kvindex.base.errors import InputError
from kvindex.server.settings import MAX_BODY_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES

logger = logging.getLogger(__name__)

_TOO_LARGE = (
    f"The request is too large. A text or a call of the API can have {MAX_BODY_BYTES >> 20} MB, and an upload "
    f"{MAX_UPLOAD_BYTES >> 30} GB in {MAX_UPLOAD_FILES:,} files. Send it in parts."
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
    for kind in (InterfaceError, OperationalError, PoolTimeoutError):
        app.register_error_handler(kind, _without_database)


def _without_database(error: Exception) -> Response:
    logger.error("The database failed: %s", getattr(error, "orig", error))
    return _answer(ServiceUnavailable("The database does not answer, so nothing was saved. Try again."), page=False)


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
