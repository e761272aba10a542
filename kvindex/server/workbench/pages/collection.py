"""A collection's page: its progress, its documents, and the way into its queue."""

from collections import defaultdict

from flask import flash, redirect, render_template, request, url_for
from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import joinedload
from werkzeug import Response

from kvindex.server.access import current_user
from kvindex.server.shelf import shelf
from kvindex.server.store import queue
from kvindex.server.store.accounts import User, users
from kvindex.server.store.collections import Assignment, Collection, Item, Upload
from kvindex.server.store.database import db
from kvindex.server.store.reviews import Review
from kvindex.server.workbench import automatic, exporting, rights
from kvindex.server.workbench.pages.uploading import lone_document
from kvindex.server.workbench.routing import PAGE_ROWS, blueprint, found, go_to, page_of
from kvindex.text.languages import fold

_ORDERS = {"certainty": queue.LEAST_CERTAIN_FIRST, "added": (Item.id,), "title": (Item.title, Item.id)}


def filtered(collection: Collection) -> list[ColumnElement[bool]]:
    """The documents that the list's filters let through."""
    conditions, show = [Item.collection_id == collection.id], request.values.get("show")
    if show == "queue":
        conditions.append(queue.queue_of(db(), collection, current_user()))
    elif show == "unassigned":
        conditions.append(Item.id.not_in(select(Assignment.document_id)))
    elif show in queue.STATES:
        conditions.append(queue.state_of(collection.reviews_wanted) == show)
    words = fold(request.values.get("q", "")).split()[:20]
    return conditions + [Item.search_key.contains(word, autoescape=True) for word in words]


@blueprint.get("/collections/<int:number>")
def collection(number: int) -> str | Response:
    collection, user = found(Collection, number), current_user()
    if opened := lone_document(collection):
        return opened
    conditions = filtered(collection)
    total = queue.count(db(), *conditions)
    page, order = page_of(total), _ORDERS.get(request.args.get("order", ""), queue.LEAST_CERTAIN_FIRST)
    query = select(Item, queue.state_of(collection.reviews_wanted)).where(*conditions).order_by(*order)
    rows = db().execute(query.limit(PAGE_ROWS).offset((page - 1) * PAGE_ROWS)).all()
    reports = select(Upload).where(Upload.collection_id == number, ~Upload.dismissed).options(joinedload(Upload.job))
    uploads = [(each, each.job) for each in db().scalars(reports.order_by(Upload.id)) if each.job]
    return render_template(
        "collections/documents.html",
        collection=collection,
        project=shelf().projects.get(collection.project_id),
        rights=rights,
        states=queue.states(db(), Item.collection_id == number)[number],
        state_names=queue.STATES,
        waiting=queue.count(db(), queue.queue_of(db(), collection, user)),
        rows=rows,
        workers=_workers([item.id for item, _ in rows]),
        total=total,
        page=page,
        is_running=not all(job.finished for _, job in uploads),
        troubled=[each for each, job in uploads if job.finished and (each.problems or job.error)],
        check=automatic.check(collection) if collection.precision and rights.may_compare(collection) else None,
        people=users(db()),
        exporting=exporting,
    )


def _workers(documents: list[int]) -> dict[int, dict[str, str]]:
    """For each document, the names of those who have it, with how far they are."""
    workers = defaultdict[int, dict[str, str]](dict)
    assigned = select(Assignment.document_id, User.name).join(User).where(Assignment.document_id.in_(documents))
    for document, name in db().execute(assigned.order_by(User.key)):
        workers[document][name] = "assigned"
    begun = select(Review.document_id, User.name, Review.finished).join(User).where(Review.document_id.in_(documents))
    for document, name, finished in db().execute(begun.where(~Review.is_sign_off).order_by(User.key)):
        workers[document][name] = "finished" if finished else "started"
    return workers


@blueprint.post("/collections/<int:number>/next")
def next_document(number: int) -> Response:
    collection, is_sign_off = found(Collection, number), "sign_off" in request.form
    if is_sign_off:
        rights.require_reviser(collection)
    after = found(Item, request.form.get("after", type=int)) if "after" in request.form else None
    chosen = queue.take_next(db(), collection, current_user(), after, is_sign_off)
    db().commit()
    if chosen:
        return redirect(url_for(".review", number=chosen, sign_off=is_sign_off or None), 303)
    flash(f"No other document is waiting for your {'sign-off' if is_sign_off else 'review'}.", "success")
    return go_to(collection)
