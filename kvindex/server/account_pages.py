"""Signing in and out, and a person's own password and tokens."""

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import TooManyRequests

from kvindex.base.errors import InputError
from kvindex.server import access
from kvindex.server.access import Access
from kvindex.server.forms import then_show
from kvindex.server.store import accounts, attempts
from kvindex.server.store.database import db

blueprint = Blueprint("accounts", __name__)


@blueprint.route("/sign-in", methods=["GET", "POST"])
@Access.PUBLIC
def sign_in() -> ResponseReturnValue:
    if request.method != "POST":
        return _sign_in_page()
    name = request.form.get("name", "")
    try:
        user = _checked(name, request.form.get("password", "")) if access.needs_password() else _picked(name)
    except InputError as error:
        return _sign_in_page(str(error)), 400
    access.sign_in(user)
    # Without its leading slashes, the address that the link gave cannot name another site.
    wanted = "".join(filter(str.isprintable, request.args.get("next", ""))).lstrip("/\\ ")
    return redirect(f"{request.script_root}/{wanted}", 303)


def _sign_in_page(error: str | None = None) -> str:
    names = [] if access.needs_password() else [user.name for user in accounts.users(db())]
    return render_template("accounts/sign_in.html", names=names, error=error)


def _picked(name: str) -> accounts.User:
    if not (user := accounts.add_name(db(), name)).active:
        raise InputError(user.name, "this name is disabled", "Choose another.")
    return user


def _checked(name: str, password: str) -> accounts.User:
    address, seconds = request.remote_addr or "", int(attempts.WINDOW.total_seconds())
    if not attempts.begin_attempt(db(), name, address):
        raise TooManyRequests(f"Too many wrong passwords. Try again in {seconds // 60} minutes.", retry_after=seconds)
    if not (user := accounts.user_with_password(db(), name, password)):
        raise InputError("Refused", "the name or password is wrong", "Try again.")
    attempts.forgive(db(), name, address)
    return user


@blueprint.post("/sign-out")
def sign_out() -> ResponseReturnValue:
    access.sign_out()
    return redirect(f"{request.script_root}/sign-in", 303)


@blueprint.get("/account")
def own_account(new_token: str | None = None) -> str:
    tokens = accounts.tokens(db(), access.current_user())
    return render_template("accounts/own.html", tokens=tokens, new_token=new_token, rules=accounts)


@blueprint.post("/account/password")
@then_show(".own_account")
def change_password() -> str:
    user = _checked(access.current_user().name, request.form["old"])
    accounts.set_password(db(), user, request.form["new"])
    access.sign_in(user)
    return "Your password is changed, and your other browsers are signed out."


@blueprint.post("/account/tokens")
def add_token() -> str:
    # The token goes on the page, and not into a message, which would travel in the cookie.
    secret = accounts.issue(db(), access.current_user(), request.form["purpose"])
    db().commit()
    return own_account(secret)


@blueprint.post("/account/tokens/<int:token_id>/revoke")
@then_show(".own_account")
def revoke(token_id: int) -> str:
    accounts.revoke(db(), token_id, access.current_user())
    return "The token is revoked."
