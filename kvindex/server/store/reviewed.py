"""Reading many documents with their reviews, to export, compare or learn from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, or_, select
from sqlalchemy.orm import Session, joinedload

from kvindex.documents.document import Document, Subject
from kvindex.server.store.collections import Collection, Item
from kvindex.server.store.reviews import ACCEPTED, Review, Term, counting, reviews_of

IS_REVIEWED = or_(Item.finished > 0, Item.signed)
_CHUNK = 200


def in_chunks(db: Session, *conditions: ColumnElement[bool]) -> Iterator[Sequence[Item]]:
    """The documents with their contents, in the order in which they were added."""
    numbers = db.scalars(select(Item.id).where(*conditions).order_by(Item.id)).all()
    for start in range(0, len(numbers), _CHUNK):
        query = select(Item).where(Item.id.in_(numbers[start : start + _CHUNK])).options(joinedload(Item.content))
        yield db.scalars(query.order_by(Item.id)).all()


def with_reviews(db: Session, *conditions: ColumnElement[bool]) -> Iterator[tuple[Item, list[Review]]]:
    for items in in_chunks(db, *conditions):
        reviews = reviews_of(db, items)
        yield from ((item, reviews[item.id]) for item in items)


def indexed_with(document: Document, terms: Sequence[Term]) -> Document:
    accepted = [each for each in terms if each.verdict == ACCEPTED]
    return replace(
        document, subjects=[Subject(each.uri, each.label, each.subheadings, each.major) for each in accepted]
    )


def reviewed_documents(db: Session, project_id: str) -> Iterator[Document]:
    """Training records: a copy of a document for each indexer who finished it, or only its sign-off.

    Copies share their id, which no other document has. Terms that were only accepted automatically are not here.
    """
    collections = select(Collection.id).where(Collection.project_id == project_id)
    for item, reviews in with_reviews(db, Item.collection_id.in_(collections), IS_REVIEWED):
        document = replace(item.document, id=f"{item.collection_id}/{item.identifier}", original=None)
        copies = (indexed_with(document, review.terms) for review in counting(reviews))
        yield from (each for each in copies if each.subjects)
