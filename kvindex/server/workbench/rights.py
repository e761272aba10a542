"""Who may see and do what in a collection. Blind mode is enforced here, on everything that the server sends."""

from flask import abort

from kvindex.server.access import current_user, is_administrator
from kvindex.server.store.collections import Collection
from kvindex.server.store.database import db
from kvindex.server.store.reviews import Event


def is_reviser(collection: Collection) -> bool:
    return collection.reviser_id == current_user().id


def may_manage(collection: Collection) -> bool:
    return is_reviser(collection) or is_administrator()


def may_compare(collection: Collection) -> bool:
    """Whether the user may have the suggestions and other people's terms. Being an administrator does not help."""
    return is_reviser(collection) or not collection.blind


def require_reviser(collection: Collection) -> None:
    if not is_reviser(collection):
        abort(403, f"Only the collection's reviser, {collection.reviser.name}, can sign documents off.")


def require_manager(collection: Collection) -> None:
    if not may_manage(collection):
        abort(403, f"Only the collection's reviser, {collection.reviser.name}, or an administrator can do this.")


def require_sight(collection: Collection) -> None:
    if not may_compare(collection):
        abort(403, f"This collection is blind, so only its reviser, {collection.reviser.name}, can see this.")


def record(collection: Collection, text: str) -> None:
    """Note what the user did to a collection, where everyone can read it. It must name no term."""
    db().add(Event(collection_id=collection.id, user_id=current_user().id, text=text))
