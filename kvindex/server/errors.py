"""Errors as a page for a browser, and as a problem document (RFC 9457, which Annif uses) for a program."""

import json

from flask import Flask, render_template, request
from werkzeug import Response
from werkzeug.exceptions import BadRequest, HTTPException, RequestEntityTooLarge

from kvindex.base.errors import InputError
from kvindex.server.settings import MAX_BODY_BYTES, MAX_UPLOAD_BYTES

_TOO_LARGE = (
    f"The request is too large. The limits are {MAX_BODY_BYTES >> 20} MB of text, and {MAX_UPLOAD_BYTES >> 30} GB "
    "in at most 20,000 files. Send it in parts."
)


def wants_page() -> bool:
    return "text/html" in request.headers.get("Accept", "") and request.path.split("/")[1] not in ("v1", "reconcile")


def handle_errors(app: Flask) -> None:
    app.register_error_handler(HTTPException, _answer)
    app.register_error_handler(InputError, lambda error: _answer(BadRequest(str(error))))


def _answer(error: HTTPException) -> Response:
    detail = _TOO_LARGE if error.description == RequestEntityTooLarge.description else error.description
    problem = {"type": "about:blank", "title": error.name, "detail": detail, "status": error.code}
    response = Response(status=error.code, headers=error.get_headers())
    if error.code == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    if wants_page():
        response.set_data(render_template("error.html", **problem))
    else:
        response.set_data(json.dumps(problem))
        response.content_type = "application/problem+json"
    return response
