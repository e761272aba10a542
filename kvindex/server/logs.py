"""One line for each request. It has no query, body or header, where texts and secrets travel."""

import logging
import time
from urllib.parse import quote

from flask import Flask, g, request
from werkzeug import Response

logger = logging.getLogger(__name__)


def log_requests(app: Flask) -> None:
    @app.before_request
    def start_clock() -> None:
        g.started = time.perf_counter()

    @app.after_request
    def write_line(response: Response) -> Response:
        who = f"{quote(request.remote_addr or '-', ':')} {quote(g.get('user_name') or '-')}"
        milliseconds = 1000 * (time.perf_counter() - g.get("started", time.perf_counter()))
        logger.info("%s %s %s %d %.0fms", who, request.method, quote(request.path), response.status_code, milliseconds)
        return response


def log_to_standard_error() -> None:
    """With the time, and with the tracebacks that the command line's own handler leaves out."""
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    ours = logging.getLogger("kvindex")
    ours.handlers[:] = [handler]
    ours.setLevel(logging.INFO)
