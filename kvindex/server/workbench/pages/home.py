"""The first page: the collections, and a place to paste or drop a document."""

from flask import render_template
from sqlalchemy import func, select
from sqlalchemy.orm import joinedload
from werkzeug import Response

from kvindex.server.access import current_user
from kvindex.server.shelf import shelf
from kvindex.server.store import queue
from kvindex.server.store.accounts import users
from kvindex.server.store.collections import Collection, Item
from kvindex.server.store.database import db
from kvindex.server.workbench import rights
from kvindex.server.workbench.pages.managing import settings_in_form
from kvindex.server.workbench.routing import blueprint, chosen_project, go_to


@blueprint.get("/")
def home() -> str:
    everything = db().scalars(select(Collection).options(joinedload(Collection.reviser)).order_by(Collection.id.desc()))
    assigned = select(Item.collection_id, func.count()).where(queue.assigned_to(current_user()))
    mine = dict(db().execute(assigned.group_by(Item.collection_id)).all())
    return render_template(
        "collections/home.html",
        collections=[each for each in everything if not each.is_desk or rights.is_reviser(each) or each.id in mine],
        states=queue.states(db()),
        assigned=mine,
        projects=shelf().projects,
        people=users(db()),
    )


@blueprint.post("/collections")
def create_collection() -> Response:
    collection = Collection(project_id=chosen_project().id, **settings_in_form())
    db().add(collection)
    db().flush()
    rights.record(collection, f"Made the collection{', blind' * collection.blind}")
    db().commit()
    return go_to(collection)
