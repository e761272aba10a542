"""The OpenAPI description, made from the operations themselves."""

import inspect
import re
from collections.abc import Callable
from http import HTTPStatus
from importlib.metadata import version
from types import NoneType
from typing import Any

from flask import request
from pydantic import TypeAdapter
from werkzeug import Response

from kvindex.server.access import Access
from kvindex.server.api.operations import OPERATIONS, Operation, operation
from kvindex.server.errors import Problem

_VARIABLE = re.compile(r"<(\w+)>")
_MEDIA_TYPES = {"form": "application/x-www-form-urlencoded", "body": "application/json"}
_SchemaOf = Callable[[TypeAdapter[Any]], dict[str, Any]]


@operation("GET", "/v1/openapi.json", access=Access.PUBLIC)
def describe_api() -> dict[str, Any]:
    """This description."""
    schemas: dict[str, Any] = {}

    def schema_of(shape: TypeAdapter[Any]) -> dict[str, Any]:
        schema = shape.json_schema(ref_template="#/components/schemas/{model}")
        schemas.update(schema.pop("$defs", {}))
        return schema

    paths: dict[str, dict[str, Any]] = {}
    for each in OPERATIONS:
        for path in each.paths:
            paths.setdefault(_VARIABLE.sub(r"{\1}", path), {})[each.method.lower()] = _describe(each, path, schema_of)
    return {
        "openapi": "3.1.0",
        "info": {"title": "kvindex", "version": version("kvindex")},
        "servers": [{"url": request.url_root.rstrip("/")}],
        "paths": paths,
        "components": {"schemas": schemas, "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}},
    }


def _describe(operation: Operation, path: str, schema_of: _SchemaOf) -> dict[str, Any]:
    summary, _, details = (inspect.getdoc(operation.function) or "").partition("\n\n")
    variables = _VARIABLE.findall(path)
    parameters = [{"name": name, "in": "path", "required": True, "schema": {"type": "string"}} for name in variables]
    described: dict[str, Any] = {
        "operationId": operation.function.__name__ + ("" if path == operation.paths[0] else f"_by_{variables[-1]}"),
        "tags": [operation.function.__module__.rpartition(".")[2]],
        "summary": summary,
        "description": details,
        "security": [] if operation.access is Access.PUBLIC else [{}, {"token": []}],
        "parameters": parameters,
        "responses": _responses(operation, bool(variables), schema_of),
    }
    for part, shape in operation.inputs.items():
        schema = schema_of(shape)
        if part == "query":
            parameters += [
                {"name": name, "in": "query", "required": name in schema.get("required", ()), "schema": field}
                for name, field in schema["properties"].items()
            ]
        else:
            described["requestBody"] = {"required": True, "content": {_MEDIA_TYPES[part]: {"schema": schema}}}
    return described


def _responses(operation: Operation, has_variables: bool, schema_of: _SchemaOf) -> dict[str, Any]:
    contents: dict[int, dict[str, Any]]
    if operation.output is NoneType:
        contents = {204: {}}
    elif operation.output is Response:
        contents = {200: {"text/html": {}}}
    else:
        contents = {200: {"application/json": {"schema": schema_of(TypeAdapter(operation.output))}}}
    is_post = operation.method == "POST"
    possible = {
        400: True,
        401: operation.access is not Access.PUBLIC,
        403: operation.access is Access.PROGRAM,
        404: has_variables,
        415: is_post,
        503: True,
    }
    problem = {"application/problem+json": {"schema": schema_of(TypeAdapter(Problem))}}
    contents |= {status: problem for status in possible if possible[status]}
    contents |= {413: {"text/plain": {}}} if is_post else {}
    return {
        str(status): {"description": HTTPStatus(status).phrase, "content": contents[status]}
        for status in sorted(contents)
    }
