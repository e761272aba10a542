"""An operation is a typed function. Its types check each request, and also make the OpenAPI description."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import wraps
from threading import Lock
from typing import Any, TypeVar, get_type_hints

from flask import Blueprint, abort, request
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json
from werkzeug import Response

from kvindex.server.access import Access

blueprint = Blueprint("api", __name__)

_Function = TypeVar("_Function", bound=Callable[..., Any])
# A text takes many times its size in memory, and threads would not index several any sooner.
_LARGE_BYTES, _one_large_call = 1024**2, Lock()
_FORMS = ("application/x-www-form-urlencoded", "multipart/form-data")


@dataclass(frozen=True)
class Operation:
    method: str
    paths: tuple[str, ...]
    access: Access
    function: Callable[..., Any]
    inputs: dict[str, TypeAdapter[Any]]  # for the parameters named query, form and body
    output: Any  # a type for JSON, `Response` for a page, or none


OPERATIONS: list[Operation] = []


def operation(method: str, *paths: str, access: Access = Access.STATELESS) -> Callable[[_Function], _Function]:
    def register(function: _Function) -> _Function:
        types = get_type_hints(function, include_extras=True)
        inputs = {name: TypeAdapter[Any](types[name]) for name in types if name in ("query", "form", "body")}
        OPERATIONS.append(Operation(method, paths, access, function, inputs, types["return"]))

        @access
        @wraps(function)
        def view(**in_path: str) -> Response:
            with _one_large_call if len(request.get_data()) > _LARGE_BYTES else nullcontext():
                result = function(**in_path, **{name: _read(name, shape) for name, shape in inputs.items()})
            if isinstance(result, Response):
                return result
            body, status = (b"", 204) if result is None else (to_json(result), 200)
            return Response(body, status, content_type="application/json")

        for path in paths:
            blueprint.add_url_rule(path, view_func=view, methods=[method])
        return function

    return register


def _read(part: str, shape: TypeAdapter[Any]) -> Any:
    if part == "body" and not request.is_json:
        abort(415, "Send JSON, with the Content-Type application/json.")
    if part == "form" and request.mimetype not in _FORMS:
        abort(415, f"Send a form, with the Content-Type {_FORMS[0]}.")
    # Werkzeug reads a form that it cannot decode as an empty one.
    if part == "form" and (request.files or (request.get_data().strip(b"&") and not request.form)):
        abort(400, "Send the text as a field in UTF-8, not as a file. With curl, use --data-urlencode text@FILE.")
    try:
        if part == "body":
            return shape.validate_json(request.get_data().removeprefix(b"\xef\xbb\xbf"))
        return shape.validate_python((request.form if part == "form" else request.args).to_dict())
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        abort(400, f"{'.'.join(map(str, first['loc']))[:200] or part}: {first['msg']}")
