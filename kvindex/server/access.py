"""Who is asking, and whether they may. A view needs a user unless it is marked otherwise."""

import secrets
from collections.abc import Callable
from enum import Enum, auto
from typing import Any, TypeVar

from flask import abort, current_app, g, redirect, request, session, url_for
from werkzeug import Response

from kvindex.server.errors import wants_page
from kvindex.server.settings import settings
from kvindex.server.store import accounts
from kvindex.server.store.accounts import User
from kvindex.server.store.database import db

_View = TypeVar("_View", bound=Callable[..., Any])


class Access(Enum):
    PUBLIC = auto()
    STATELESS = auto()  # neither reads nor changes stored work, so any site's page may call it
    PROGRAM = auto()  # needs a user only once there are accounts
    USER = auto()
    ADMINISTRATOR = auto()

    def __call__(self, view: _View) -> _View:
        vars(view)["access"] = self
        return view


administrator_only = Access.ADMINISTRATOR


def access_of_request() -> Access:
    if request.endpoint in (None, "static"):
        return Access.PUBLIC
    access: Access = getattr(current_app.view_functions[str(request.endpoint)], "access", Access.USER)
    return access


def current_user() -> User:
    user: User = g.user
    return user


def needs_password() -> bool:
    """False while the server is only this machine's and has no accounts. People then just pick a name."""
    if "needs_password" not in g:
        g.needs_password = not settings().is_local or accounts.has_accounts(db())
    return bool(g.needs_password)


def is_administrator() -> bool:
    return g.get("user") is not None and (current_user().role == accounts.ADMINISTRATOR or not needs_password())


def csrf_token() -> str:
    """A page sends this back, in the field `csrf_token` or the header `X-CSRF-Token`, with each change."""
    return str(session.setdefault("csrf", secrets.token_hex(16)))


def sign_in(user: User) -> None:
    sign_out()
    session["secret"], session.permanent = accounts.issue(db(), user), True
    db().commit()


def sign_out() -> None:
    accounts.withdraw(db(), session.get("secret", ""))
    db().commit()
    session.clear()


def check_access() -> Response | None:
    access = access_of_request()
    if request.method == "OPTIONS" or request.endpoint in (None, "static"):
        return None
    if access is Access.STATELESS and (settings().is_local or settings().public_api):
        return None
    token = _token(access)
    g.user = _user(token or session.get("secret"))
    g.user_name = g.user and g.user.name
    if access is Access.STATELESS:
        db().close()  # Its connection is free for others while the text is indexed.
    if not g.user and access is not Access.PUBLIC and (token or access is not Access.PROGRAM or needs_password()):
        if wants_page() and not token:
            wanted = request.full_path.rstrip("?") if request.method == "GET" else None
            return redirect(url_for("accounts.sign_in", next=wanted), 303)
        abort(401, "Sign in, or send a valid API token as `Authorization: Bearer TOKEN`.")
    if access is Access.ADMINISTRATOR and not is_administrator():
        abort(403, "Only an administrator can do this.")
    if request.method not in ("GET", "HEAD") and access is not Access.STATELESS:
        _refuse_other_sites()
        # A call of the API is JSON, which no browser sends to another site without asking it first.
        if not (token and g.user) and not (access is Access.PROGRAM and request.is_json):
            _check_csrf_token()
    return None


def _token(access: Access) -> str | None:
    """Annif's client cannot set a header, but sends the password in its address: https://name:TOKEN@host/v1/."""
    given = request.authorization
    if given and given.type == "basic" and access in (Access.STATELESS, Access.PROGRAM):
        return given.password if str(given.password).startswith(accounts.PREFIX) else None  # or it is a proxy's
    return given.token if given and given.type == "bearer" else None


def _user(secret: str | None) -> User | None:
    user = accounts.holder(db(), secret) if secret else None
    return user if user and (user.password_hash or not needs_password()) else None


def _refuse_other_sites() -> None:
    own = request.host_url.rstrip("/")
    if request.headers.get("Sec-Fetch-Site", "none") not in ("same-origin", "none") or (request.origin or own) != own:
        abort(403, "Another site's page cannot change anything here. Behind a proxy, start the server with --url.")


def _check_csrf_token() -> None:
    given = request.headers.get("X-CSRF-Token") or request.form.get("csrf_token", "")
    if not secrets.compare_digest(given.encode(errors="replace"), csrf_token().encode()):
        abort(403, "This page is out of date, so nothing was changed. Load it again.")
