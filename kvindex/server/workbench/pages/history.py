"""Who did what: the user's own history, and a collection's."""

from typing import Any

from flask import render_template
from sqlalchemy import ColumnElement, func, or_, select
from sqlalchemy.orm import joinedload

from kvindex.server.access import current_user
from kvindex.server.shelf import shelf
from kvindex.server.store.collections import Collection, Item
from kvindex.server.store.database import db
from kvindex.server.store.reviews import Event, Review
from kvindex.server.workbench import rights
from kvindex.server.workbench.routing import PAGE_ROWS, blueprint, found, page_of


@blueprint.get("/history")
def own_history() -> str:
    return render_template("history.html", **_events(Event.user_id == current_user().id))


@blueprint.get("/collections/<int:number>/history")
def collection_history(number: int) -> str:
    collection, conditions = found(Collection, number), [Event.collection_id == number]
    if not rights.may_compare(collection):
        conditions.append(or_(Event.review_id.is_(None), Event.user_id == current_user().id))
    project = shelf().projects.get(collection.project_id)
    return render_template(
        "collections/history.html", collection=collection, project=project, rights=rights, **_events(*conditions)
    )


def _events(*conditions: ColumnElement[bool]) -> dict[str, Any]:
    total = db().scalar(select(func.count()).select_from(Event).where(*conditions)) or 0
    query = (
        select(Event, Collection, Item)
        .join(Collection, Collection.id == Event.collection_id)
        .outerjoin(Review, Review.id == Event.review_id)
        .outerjoin(Item, Item.id == Review.document_id)
        .where(*conditions)
        .options(joinedload(Event.user))
        .order_by(Event.id.desc())
    )
    page = page_of(total)
    return {
        "events": db().execute(query.limit(PAGE_ROWS).offset((page - 1) * PAGE_ROWS)).all(),
        "total": total,
        "page": page,
    }
