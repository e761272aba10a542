"""Making accounts, changing them, and revoking tokens."""

from flask import Blueprint, abort, render_template, request

from kvindex.server.access import administrator_only
from kvindex.server.forms import then_show
from kvindex.server.store import accounts
from kvindex.server.store.database import db

blueprint = Blueprint("accounts", __name__, url_prefix="/accounts")


@blueprint.get("")
@administrator_only
def show() -> str:
    users, tokens = accounts.users(db(), disabled_too=True), accounts.tokens(db())
    return render_template("admin/accounts.html", users=users, tokens=tokens, rules=accounts)


@blueprint.post("")
@administrator_only
@then_show(".show")
def add() -> str:
    user = accounts.add_account(db(), request.form["name"], request.form["password"], request.form["role"])
    return f"{user.name} can now sign in."


@blueprint.post("/<int:user_id>")
@administrator_only
@then_show(".show")
def change(user_id: int) -> str:
    user, password = db().get(accounts.User, user_id) or abort(404), request.form.get("password")
    if password and not user.password_hash:
        accounts.add_account(db(), user.name, password, request.form["role"])
    elif password:
        accounts.set_password(db(), user, password)
    accounts.change_user(db(), user, request.form["role"], "active" in request.form)
    return f"The account of {user.name} is changed."


@blueprint.post("/tokens/<int:token_id>/revoke")
@administrator_only
@then_show(".show")
def revoke(token_id: int) -> str:
    accounts.revoke(db(), token_id)
    return "The token is revoked."
