"""Collections, their documents, and who is to index them."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint, update
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship

from kvindex.documents.document import Document
from kvindex.documents.packing import unpack_document, unpack_suggestion
from kvindex.documents.suggestion import Suggestion
from kvindex.server.store.accounts import User
from kvindex.server.store.database import NEVER_REUSE_IDS, Base, now
from kvindex.server.store.jobs import Job


class Collection(Base):
    __tablename__ = "collections"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    project_id: Mapped[str] = mapped_column(index=True)
    reviser_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    blind: Mapped[bool] = mapped_column(default=False)
    reviews_wanted: Mapped[int] = mapped_column(default=1)  # of each document
    is_desk: Mapped[bool] = mapped_column(default=False)  # holds what its reviser pasted without naming a collection
    precision: Mapped[float | None]  # at which terms were last accepted automatically
    version: Mapped[int] = mapped_column(default=1)  # of these settings
    created: Mapped[datetime] = mapped_column(default=now)
    reviser: Mapped[User] = relationship()


class Upload(Base):
    """Files that were added together, or with no files, a renewal of the suggestions."""

    __tablename__ = "uploads"

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"), index=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    job_id: Mapped[int | None] = mapped_column(ForeignKey("jobs.id"))
    name: Mapped[str]
    read: Mapped[int] = mapped_column(default=0)  # records, good or bad, so that an interrupted job can go on
    added: Mapped[int] = mapped_column(default=0)
    problems: Mapped[list[Any]] = mapped_column(default=list)
    dismissed: Mapped[bool] = mapped_column(default=False)
    job: Mapped[Job | None] = relationship()


class Item(Base):
    """A document in a collection: the little that lists and queues need."""

    __tablename__ = "documents"
    __table_args__ = (
        UniqueConstraint("collection_id", "identifier"),
        Index("ix_documents_queue", "collection_id", "certainty", "id"),
        NEVER_REUSE_IDS,
    )

    id: Mapped[int] = mapped_column(primary_key=True)
    collection_id: Mapped[int] = mapped_column(ForeignKey("collections.id", ondelete="CASCADE"))
    identifier: Mapped[str]
    checksum: Mapped[str]  # of the text
    title: Mapped[str]
    search_key: Mapped[str]  # the id and title, folded alike for both databases
    certainty: Mapped[float]  # the mean score of its suggestions
    started: Mapped[int] = mapped_column(default=0)  # indexers' reviews, finished or not
    finished: Mapped[int] = mapped_column(default=0)
    signed: Mapped[bool] = mapped_column(default=False)
    threshold: Mapped[float | None]  # suggestions that reach it were accepted automatically
    sampled: Mapped[bool] = mapped_column(default=False)  # drawn for a check of those
    taken_by: Mapped[int | None] = mapped_column(ForeignKey("users.id"))  # who last got it from the queue
    taken_at: Mapped[datetime | None]
    collection: Mapped[Collection] = relationship()
    content: Mapped["Content"] = relationship(cascade="all, delete", passive_deletes=True)

    @property
    def document(self) -> Document:
        return unpack_document(self.identifier, self.content.text, self.content.details)

    @property
    def suggestions(self) -> list[Suggestion]:
        return [unpack_suggestion(each) for each in self.content.suggestions]

    @property
    def automatic(self) -> list[Suggestion]:
        return [each for each in self.suggestions if self.threshold is not None and each.score >= self.threshold]


class Content(Base):
    __tablename__ = "contents"

    id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True)
    suggestions: Mapped[list[Any]]  # without evidence, by the model in use when the document was added or renewed
    details: Mapped[str]
    text: Mapped[str]


class Assignment(Base):
    __tablename__ = "assignments"

    document_id: Mapped[int] = mapped_column(ForeignKey("documents.id", ondelete="CASCADE"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True, index=True)
    user: Mapped[User] = relationship()


def lock(db: Session, row: Collection | Item) -> bool:
    """Make other writers of the row wait until the commit, and read it again. False if it has been removed."""
    table = type(row)
    unchanged = Collection.version if table is Collection else Item.started
    found = db.scalar(update(table).where(table.id == row.id).values({unchanged: unchanged}).returning(table.id))
    if found:
        db.refresh(row)
    return found is not None
