"""What a collection's reviser does: settings, assignment, automatic acceptance, removal."""

from itertools import cycle
from typing import Any

from flask import abort, flash, redirect, request, url_for
from sqlalchemy import ColumnElement, delete, insert, select
from werkzeug import Response

from kvindex.reports.output.wording import counted
from kvindex.server import jobs
from kvindex.server.access import current_user
from kvindex.server.store import queue
from kvindex.server.store.accounts import User
from kvindex.server.store.collections import Assignment, Collection, Item, Upload
from kvindex.server.store.database import db
from kvindex.server.workbench import adding, automatic, rights
from kvindex.server.workbench.pages.collection import filtered
from kvindex.server.workbench.routing import blueprint, found, go_to, locked, project_of, whole_number

MAX_NAME_LENGTH = 120
MAX_REVIEWS_WANTED = 20
_NOTHING_REACHES = "No untouched document has suggestions that reach this precision."


def settings_in_form() -> dict[str, Any]:
    name = " ".join(request.form.get("name", "").split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        abort(400, f"Give the collection a name of up to {MAX_NAME_LENGTH} characters.")
    return {
        "name": name,
        "reviser_id": found(User, request.form.get("reviser", current_user().id, type=int)).id,
        "blind": "blind" in request.form,
        "reviews_wanted": whole_number("reviews_wanted", "Indexers for each document", 1, MAX_REVIEWS_WANTED),
    }


def _managed(number: int) -> Collection:
    collection = locked(Collection, number)
    rights.require_manager(collection)
    return collection


def _done(collection: Collection, text: str) -> Response:
    rights.record(collection, text.removesuffix("."))
    db().commit()
    flash(text, "success")
    return go_to(collection)


@blueprint.post("/collections/<int:number>/settings")
def change_settings(number: int) -> Response:
    collection, wanted = _managed(number), settings_in_form()
    if request.form.get("version", type=int) != collection.version:
        abort(409, "The settings were changed elsewhere since you opened them, so yours were not saved. Reload.")
    wording = {
        "name": f"Renamed it “{wanted['name']}”.",
        "reviser_id": f"Made {found(User, wanted['reviser_id']).name} its reviser.",
        "blind": f"Turned blind mode {'on' if wanted['blind'] else 'off'}.",
        "reviews_wanted": f"Asked for {counted(wanted['reviews_wanted'], 'indexer')} for each document.",
    }
    if not (changed := [name for name, value in wanted.items() if getattr(collection, name) != value]):
        return go_to(collection)
    for name in changed:
        setattr(collection, name, wanted[name])
    collection.version, collection.is_desk = collection.version + 1, False
    return _done(collection, " ".join(wording[name] for name in changed))


@blueprint.post("/collections/<int:number>/delete")
def delete_collection(number: int) -> Response:
    collection = _managed(number)
    db().execute(delete(Collection).where(Collection.id == number))
    db().commit()
    flash(f"Deleted “{collection.name}”.", "success")
    return redirect(url_for(".home"), 303)


def _ticked(collection: Collection) -> list[ColumnElement[bool]]:
    return [
        Item.collection_id == collection.id,
        Item.id.in_([found(Item, each).id for each in request.form.getlist("document", type=int)]),
    ]


@blueprint.post("/collections/<int:number>/remove")
def remove_documents(number: int) -> Response:
    collection = _managed(number)
    removed = db().scalars(delete(Item).where(*_ticked(collection)).returning(Item.id)).all()
    if not removed:
        flash("Tick the documents to remove.", "warning")
        return go_to(collection)
    return _done(collection, f"Removed {counted(len(removed), 'document')}.")


@blueprint.post("/collections/<int:number>/assign")
def assign(number: int) -> Response:
    """The ticked documents, or if there are none, all in the list. Earlier assignments of them end."""
    collection = _managed(number)
    people = [found(User, each) for each in dict.fromkeys(request.form.getlist("person", type=int))]
    which = _ticked(collection) if "document" in request.form else filtered(collection)
    query = select(Item.id).where(*which, ~Item.signed)
    documents = db().scalars(query.order_by(*queue.LEAST_CERTAIN_FIRST)).all()
    db().execute(delete(Assignment).where(Assignment.document_id.in_(query)))
    if not (people and documents):
        return _done(collection, f"Ended the assignments of {counted(len(documents), 'document')}.")
    turns, each_gets = (
        cycle(people),
        min(collection.reviews_wanted if "share" in request.form else len(people), len(people)),
    )
    rows = [{"document_id": each, "user_id": next(turns).id} for each in documents for _ in range(each_gets)]
    db().execute(insert(Assignment), rows)
    names, what = ", ".join(each.name for each in people), counted(len(documents), "document")
    return _done(
        collection, f"Shared {what} among {names}." if each_gets < len(people) else f"Assigned {what} to {names}."
    )


@blueprint.post("/collections/<int:number>/renew")
def renew(number: int) -> Response:
    collection = _managed(number)
    project_of(collection)
    job = jobs.start(adding.renew_suggestions, collection_id=number)
    db().add(Upload(collection_id=number, user_id=current_user().id, job=job, name=""))
    rights.record(collection, "Renewed the suggestions")
    db().commit()
    return go_to(collection)


def _plan(collection: Collection) -> tuple[float, automatic.Plan | None]:
    precision = whole_number("precision", "The precision", 50, 99) / 100
    return precision, automatic.plan(collection, precision, whole_number("sample", "The sample", 1, 100) / 100)


@blueprint.get("/work/collections/<int:number>/automatic")
def forecast(number: int) -> dict[str, str]:
    collection = found(Collection, number)
    rights.require_manager(collection)
    _, plan = _plan(collection)
    return {"message": f"This would accept {plan}" if plan else _NOTHING_REACHES}


@blueprint.post("/collections/<int:number>/automatic")
def accept_automatically(number: int) -> Response:
    collection = _managed(number)
    if "withdraw" in request.form:
        automatic.withdraw(collection)
        collection.precision = None
        return _done(collection, "Withdrew the terms that were accepted automatically.")
    precision, plan = _plan(collection)
    if not plan:
        flash(_NOTHING_REACHES, "warning")
        return go_to(collection)
    automatic.carry_out(collection, plan)
    collection.precision = precision
    return _done(collection, f"At a precision of {precision:.0%}, accepted {plan}")
