"""How far each document has come, and whose turn it is."""

from collections import Counter, defaultdict
from datetime import timedelta

from sqlalchemy import ColumnElement, and_, case, func, literal_column, or_, select, tuple_, update
from sqlalchemy.orm import Session

from kvindex.server.store.accounts import User
from kvindex.server.store.collections import Assignment, Collection, Item, lock
from kvindex.server.store.database import now
from kvindex.server.store.reviews import Review

STATES = {
    "new": "Not started",
    "started": "In progress",
    "sample": "Sampled",
    "automatic": "Automatic",
    "reviewed": "Reviewed",
    "signed": "Signed off",
}
LEAST_CERTAIN_FIRST = (Item.certainty, Item.id)
# Two people who ask at once get different documents, although neither has yet decided anything.
_HELD_FOR = timedelta(minutes=15)


def state_of(reviews_wanted: int | ColumnElement[int]) -> ColumnElement[str]:
    return case(
        (Item.signed, "signed"),
        (Item.finished >= reviews_wanted, "reviewed"),
        (Item.sampled, "sample"),
        (Item.started > 0, "started"),
        (Item.threshold.is_not(None), "automatic"),
        else_="new",
    )


def states(db: Session, *conditions: ColumnElement[bool]) -> defaultdict[int, Counter[str]]:
    """For each collection, how many of its documents are in each state."""
    state = state_of(Collection.reviews_wanted.expression).label("state")
    query = select(Item.collection_id, state, func.count()).join(Collection).where(*conditions)
    counts = defaultdict[int, Counter[str]](Counter)
    for collection, name, count in db.execute(query.group_by(Item.collection_id, literal_column("state"))):
        counts[collection][name] = count
    return counts


def _reviewed_by(user: User, *conditions: ColumnElement[bool]) -> ColumnElement[bool]:
    return Item.id.in_(select(Review.document_id).where(Review.user_id == user.id, ~Review.is_sign_off, *conditions))


def assigned_to(user: User) -> ColumnElement[bool]:
    """And still to be done."""
    assigned = Item.id.in_(select(Assignment.document_id).where(Assignment.user_id == user.id))
    return and_(assigned, ~Item.signed, ~_reviewed_by(user, Review.finished.is_not(None)))


def count(db: Session, *conditions: ColumnElement[bool]) -> int:
    return db.scalar(select(func.count()).select_from(Item).where(*conditions)) or 0


def queue_of(db: Session, collection: Collection, user: User, sign_off: bool = False) -> ColumnElement[bool]:
    """What is assigned to the user, or when that is done, what nobody else has taken on."""
    here = and_(Item.collection_id == collection.id, ~Item.signed)
    if sign_off:
        return and_(here, Item.finished >= collection.reviews_wanted)
    if count(db, here, assigned_to(user)):
        return and_(here, assigned_to(user))
    begun = select(Review.id).where(
        Review.document_id == Assignment.document_id, Review.user_id == Assignment.user_id, ~Review.is_sign_off
    )
    promised = select(func.count()).where(Assignment.document_id == Item.id, ~begun.exists()).scalar_subquery()
    is_free = and_(
        Item.started + promised < collection.reviews_wanted,
        or_(Item.threshold.is_(None), Item.sampled),
        ~_reviewed_by(user),
    )
    return and_(here, or_(is_free, _reviewed_by(user, Review.finished.is_(None))))


def take_next(db: Session, collection: Collection, user: User, after: Item | None, sign_off: bool) -> int | None:
    """The number of the least certain document after this one, starting over at the end."""
    lock(db, collection)
    queue = select(Item.id).where(queue_of(db, collection, user, sign_off)).order_by(*LEAST_CERTAIN_FIRST).limit(1)
    not_held = or_(Item.taken_at.is_(None), Item.taken_by == user.id, Item.taken_at < now() - _HELD_FOR)
    choices = [queue.where(Item.id != after.id) if after else queue]
    if after:
        choices.insert(0, queue.where(tuple_(*LEAST_CERTAIN_FIRST) > (after.certainty, after.id)))
    if collection.reviews_wanted == 1 and not sign_off:
        choices = [*(each.where(not_held) for each in choices), *choices]
    number = next(filter(None, map(db.scalar, choices)), None)
    if number:
        db.execute(update(Item).where(Item.id == number).values(taken_by=user.id, taken_at=now()))
    return number
