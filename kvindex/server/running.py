"""Serving the application with gunicorn."""

import gc
import socket
from collections.abc import Callable
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication

from kvindex.base.errors import InputError
from kvindex.server.app import create_app
from kvindex.server.backup import in_use
from kvindex.server.job_runner import fork_runner
from kvindex.server.logs import log_to_standard_error
from kvindex.server.settings import Settings
from kvindex.server.store.accounts import has_accounts
from kvindex.server.store.database import db, engine


class _Gunicorn(BaseApplication):  # type: ignore[misc]
    def __init__(self, app: Flask, **options: Any) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app


def serve(settings: Settings, port: int, workers: int, announce: Callable[[str], None]) -> None:
    """Models are loaded before the workers are forked, so all share one copy."""
    app = create_app(settings)
    with app.app_context():
        if not settings.is_local and not has_accounts(db()):
            cause = "other machines could reach the server, and it has no accounts"
            raise InputError(settings.url or settings.host, cause, "Make one with `kvindex account add NAME`.")
        db().close()
        engine().dispose()
    listener = _listen(settings.host, port)
    log_to_standard_error()
    gc.freeze()  # Collections then skip all that is loaded, and leave its memory shared.
    fork_runner(app, listener)
    host = f"[{settings.host}]" if ":" in settings.host else settings.host
    address = settings.url or f"http://{host}:{listener.getsockname()[1]}/"
    server = _Gunicorn(
        app,
        bind=f"fd://{listener.detach()}",
        workers=workers,
        worker_class="gthread",
        threads=64,
        timeout=300,
        graceful_timeout=5,
        keepalive=30,
        limit_request_line=8190,
        forwarded_allow_ips="",
        loglevel="warning",
        control_socket_disable=True,
        when_ready=lambda arbiter: announce(address),
    )
    with in_use(settings):
        server.run()


def _listen(host: str, port: int) -> socket.socket:
    """Gunicorn would try a taken port again and again, and then fail with a log instead of a remedy."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = f"cannot listen there ({str(error.strerror).partition(' (')[0]})"
        raise InputError(f"{host}:{port}", cause, "Choose another --port or --host.") from None
