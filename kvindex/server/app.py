"""The Flask application, put together."""

import secrets
from contextlib import suppress
from pathlib import Path

from flask import Flask, request
from werkzeug.routing import IntegerConverter

from kvindex.base.cache import fingerprint
from kvindex.base.resources import shipped
from kvindex.server import access, account_pages, admin, api, guards, workbench
from kvindex.server.errors import handle_errors
from kvindex.server.gathering import Gatherer
from kvindex.server.logs import log_requests
from kvindex.server.proxy import AtPublicAddress
from kvindex.server.settings import MAX_BODY_BYTES, MAX_UPLOAD_BYTES, MAX_UPLOAD_FILES, Settings
from kvindex.server.shelf import Shelf
from kvindex.server.store.accounts import SIGN_IN_LASTS
from kvindex.server.store.database import close_session, open_database


class _RowId(IntegerConverter):
    regex = "[0-9]{1,9}"  # A larger number names nothing, and the databases would fail on it.


_YEAR = 365 * 24 * 3600


def create_app(settings: Settings) -> Flask:
    # The files' address changes with their content, so a browser can keep them and never ask again.
    static = shipped("web/static")
    edition = fingerprint(*(file.read_bytes() for file in sorted(static.rglob("*.*"))))[:10]
    app = Flask(__name__, f"/static/{edition}", static, template_folder=shipped("web/templates"))
    app.get_send_file_max_age = lambda filename: _YEAR if request.endpoint == "static" else None  # type: ignore[method-assign]
    engine = app.extensions["engine"] = open_database(settings)
    app.extensions["shelf"] = Shelf(settings, engine)
    app.extensions["gatherer"] = Gatherer()
    secret = _secret(settings.folder / "secret")
    app.config.update(
        SETTINGS=settings,
        SECRET_KEY=secret,
        # Cookies ignore the port, and two servers on one machine must not sign each other's users out.
        SESSION_COOKIE_NAME=f"kvindex-{fingerprint(secret)[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=settings.uses_tls,
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=SIGN_IN_LASTS,
        MAX_CONTENT_LENGTH=MAX_UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=MAX_BODY_BYTES,
        MAX_FORM_PARTS=MAX_UPLOAD_FILES + 100,
    )
    app.url_map.converters["int"] = _RowId
    if settings.url:
        app.wsgi_app = AtPublicAddress(app.wsgi_app, settings)  # type: ignore[method-assign]
    log_requests(app)
    app.before_request(guards.check_request)
    app.before_request(access.check_access)
    app.after_request(guards.add_headers)
    app.teardown_appcontext(close_session)
    handle_errors(app)
    for function in (access.csrf_token, access.is_administrator, access.needs_password):
        app.add_template_global(function)
    for part in (account_pages, admin, api, workbench):
        app.register_blueprint(part.blueprint)
    return app


def _secret(file: Path) -> str:
    """The key that signs cookies."""
    with suppress(FileExistsError):
        file.touch(0o600, exist_ok=False)
    if not file.read_text():
        file.write_text(secrets.token_hex(32))
    return file.read_text()
