"""Each indexer's decisions on a document, the reviser's sign-off, and the history of both."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, UniqueConstraint, select
from sqlalchemy.orm import Mapped, Session, joinedload, mapped_column, relationship, selectinload

from kvindex.server.store.accounts import User
from kvindex.server.store.collections import Item
from kvindex.server.store.database import Base, now

ACCEPTED, REJECTED, PROPOSED = "accepted", "rejected", "proposed"


@dataclass(frozen=True)
class Term:
    """What someone holds of a term. A proposal has no URI, and an undecided term no verdict."""

    uri: str | None
    label: str
    verdict: str | None = ACCEPTED
    major: bool = False
    subheadings: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return self.uri or self.label


class Review(Base):
    __tablename__ = "reviews"
    __table_args__ = (UniqueConstraint("document_id", "user_id", "is_sign_off"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"))
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    is_sign_off: Mapped[bool]  # a document has at most one, apart from its reviser's own review
    finished: Mapped[datetime | None]
    version: Mapped[int] = mapped_column(default=0)
    token: Mapped[str] = mapped_column(default="")  # of the last change, so that it can safely be sent twice
    user: Mapped[User] = relationship()
    decisions: Mapped[list["Decision"]] = relationship(cascade="all, delete-orphan", order_by="Decision.id")

    @property
    def terms(self) -> list[Term]:
        return [
            Term(each.uri, each.label, each.verdict, each.major, tuple(each.subheadings)) for each in self.decisions
        ]

    def hold(self, term: Term) -> None:
        decision = next((each for each in self.decisions if (each.uri or each.label) == term.key), None)
        if not term.verdict:
            self.decisions = [each for each in self.decisions if each is not decision]
            return
        if not decision:
            self.decisions.append(decision := Decision(uri=term.uri))
        decision.label, decision.verdict, decision.major = term.label, term.verdict, term.major
        decision.subheadings = list(term.subheadings)


class Decision(Base):
    __tablename__ = "decisions"

    id: Mapped[int] = mapped_column(primary_key=True)
    review_id: Mapped[int] = mapped_column(ForeignKey("reviews.id", ondelete="CASCADE"), index=True)
    uri: Mapped[str | None]
    label: Mapped[str]
    verdict: Mapped[str]
    major: Mapped[bool]
    subheadings: Mapped[list[Any]]


class Event(Base):
    """A line of the history: of a review, or if it has none, of a collection."""

    __tablename__ = "events"

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"), index=True)
    review_id: Mapped[int | None] = mapped_column(ForeignKey("reviews.id", ondelete="CASCADE"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    at: Mapped[datetime] = mapped_column(default=now)
    text: Mapped[str]
    before: Mapped[list[Any]] = mapped_column(default=list)  # the terms as they were, until it is undone
    undoable: Mapped[bool] = mapped_column(default=False)
    user: Mapped[User] = relationship()


def reviews_of(db: Session, items: Iterable[Item]) -> defaultdict[int, list[Review]]:
    """By the documents' numbers."""
    query = select(Review).where(Review.document_id.in_([each.id for each in items])).order_by(Review.id)
    found = defaultdict[int, list[Review]](list)
    for review in db.scalars(query.options(selectinload(Review.decisions), joinedload(Review.user))):
        found[review.document_id].append(review)
    return found


def by_indexers(reviews: Iterable[Review]) -> list[Review]:
    return [each for each in reviews if each.finished and not each.is_sign_off]


def counting(reviews: Sequence[Review]) -> list[Review]:
    """Those that decide a document's terms: its sign-off, or until then each indexer's finished review."""
    return [each for each in reviews if each.finished and each.is_sign_off] or by_indexers(reviews)


def agreed(reviews: Sequence[Review], share: float = 0.5) -> list[Term]:
    """The terms that this share of the reviews accepted, or failing that rejected."""
    votes = defaultdict[str, list[Term]](list)
    for review in reviews:
        for term in review.terms:
            if term.uri:
                votes[term.uri].append(term)
    terms = []
    for uri, given in votes.items():
        in_favour = [each for each in given if each.verdict == ACCEPTED]
        if len(in_favour) >= share * len(reviews):
            terms.append(merged(in_favour))
        elif len(given) - len(in_favour) >= share * len(reviews):
            terms.append(Term(uri, given[0].label, REJECTED))
    return terms


def merged(same: Sequence[Term]) -> Term:
    """One accepted term for several, with all their subheadings."""
    subheadings = tuple(dict.fromkeys(name for each in same for name in each.subheadings))
    return Term(same[0].uri, same[0].label, ACCEPTED, any(each.major for each in same), subheadings)
