"""The server's processor time for each call of the API, on a small and a large input."""

import json
from collections.abc import Callable, Iterator
from contextlib import closing
from http.client import HTTPConnection
from itertools import count, cycle, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import click

from benchmarks import generated
from benchmarks.costs import KVINDEX
from benchmarks.server import Server, http, running

HEADER = ["call", "small and large input", "small, ms", "large, ms", "each further, ms"]
_SECONDS = 1  # of processor time for each figure, which the system counts in hundredths
_PROJECT, _VOCABULARY = "/v1/projects/mesh", "/v1/vocabs/mesh2024"

Records = list[dict[str, Any]]
Request = tuple[str, Any]  # the address, and a form's text or what to send as JSON


def _text(records: Records) -> str:
    return "\n\n".join(record["text"] for record in records)


def _labels(records: Records) -> list[str]:
    return [record["subjects"][-1]["label"] for record in records]


def _texts(records: Records, *fields: str) -> Records:
    return [{field: record[field] for field in ("text", *fields)} for record in records]


def _queries(records: Records) -> str:
    return urlencode({"queries": json.dumps({f"q{n}": {"query": each} for n, each in enumerate(_labels(records))})})


# The call, what is counted, the large input's count, and the request for some records.
_CALLS: list[tuple[str, str, int, Callable[[Records], Request]]] = [
    ("suggest", "abstracts in one text", 100, lambda some: (f"{_PROJECT}/suggest", urlencode({"text": _text(some)}))),
    ("suggest-batch", "abstracts", 32, lambda some: (f"{_PROJECT}/suggest-batch", {"documents": _texts(some)})),
    ("explain", "abstracts in one text", 100, lambda some: (f"{_PROJECT}/explain", {"text": _text(some)})),
    ("learn", "records", 100, lambda some: (f"{_PROJECT}/learn", _texts(some, "subjects"))),
    (
        "detect-language",
        "abstracts in one text",
        100,
        lambda some: ("/v1/detect-language", {"text": _text(some), "languages": ["en", "fi", "sv"]}),
    ),
    (
        "search",
        "labels as query",
        10,
        lambda some: (f"{_VOCABULARY}/search?{urlencode({'query': ' '.join(_labels(some))})}", None),
    ),
    ("reconcile", "labels", 100, lambda some: ("/reconcile/mesh2024", _queries(some))),
]


def rows(model: Path, data: Path, folder: Path, port: int) -> Iterator[list[str]]:
    records = cycle(generated.records(data, 993, split="dev"))
    command = [*KVINDEX, "serve", "--model", model, "--folder", "work", "--port", port, "--jobs", 1]
    with running(command, folder, port, http("/health")) as server:
        for name, unit, many, request in _CALLS:
            small, large = (
                _milliseconds(server, (request(list(islice(records, size))) for _ in count())) for size in (1, many)
            )
            figures = (small, large, (large - small) / (many - 1))
            yield [f"`{name}`", f"1 and {many} {unit}", *(f"{each:.2f}" for each in figures)]


def _milliseconds(server: Server, requests: Iterator[Request]) -> float:
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        _send(connection, *next(requests))  # The first call may load something.
        began, sent = server.processor_seconds(), 0
        while (used := server.processor_seconds() - began) < _SECONDS:
            for request in islice(requests, 10):
                _send(connection, *request)
                sent += 1
    return 1000 * used / sent


def _send(connection: HTTPConnection, address: str, content: Any) -> None:
    if content is None:
        connection.request("GET", address)
    elif isinstance(content, str):
        connection.request("POST", address, content, {"Content-Type": "application/x-www-form-urlencoded"})
    else:
        connection.request("POST", address, json.dumps(content), {"Content-Type": "application/json"})
    response = connection.getresponse()
    answer = response.read()
    if response.status >= 300:
        raise click.ClickException(f"{address} failed: {answer[:500]!r}")
