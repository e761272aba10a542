"""The blueprint, and how its views find what a request names."""

from typing import TypeVar

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from kvindex.reports.output.wording import counted
from kvindex.server.project import Project
from kvindex.server.shelf import shelf
from kvindex.server.store.accounts import User
from kvindex.server.store.collections import Collection, Item, Upload, lock
from kvindex.server.store.database import db

blueprint = Blueprint("workbench", __name__)
blueprint.add_app_template_filter("{:,}".format, "thousands")
blueprint.add_app_template_global(counted)

PAGE_ROWS = 50
# For reports and pictures, which are whole in themselves.
INLINE_STYLES_ONLY = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
}
blueprint.add_app_template_global(lambda: PAGE_ROWS, "page_rows")
_MAX_NUMBER = 2**31 - 1
_NOUNS = {Collection: "collection", Item: "document", Upload: "upload", User: "person"}
_Row = TypeVar("_Row", Collection, Item, Upload, User)
_Lockable = TypeVar("_Lockable", Collection, Item)


def found(table: type[_Row], number: int | None) -> _Row:
    row = db().get(table, number) if number and 0 < number <= _MAX_NUMBER else None
    return row or abort(404, f"There is no such {_NOUNS[table]}. It may have been removed.")


def locked(table: type[_Lockable], number: int) -> _Lockable:
    """Nobody else can change it until this request commits or ends."""
    row = found(table, number)
    return row if lock(db(), row) else abort(404, f"The {_NOUNS[table]} has been removed.")


def project_of(collection: Collection) -> Project:
    name = collection.project_id
    return shelf().projects.get(name) or abort(
        409, f"This collection needs the model “{name}”, which is not loaded. Start the server with --model for it."
    )


def chosen_project() -> Project:
    name = request.values.get("project")
    return shelf().project(name) if name else next(iter(shelf().projects.values()))


def whole_number(name: str, what: str, least: int, most: int) -> int:
    value = request.values.get(name, type=int)
    if value is None or not least <= value <= most:
        abort(400, f"{what} must be a whole number from {least} to {most}.")
    return value


def page_of(total: int) -> int:
    """The page that was asked for, from 1, or the nearest that there is."""
    return max(min(request.args.get("page", 1, type=int), -(-total // PAGE_ROWS)), 1)


def go_to(collection: Collection) -> Response:
    return redirect(url_for(".collection", number=collection.id), 303)
