"""The models that the server has made, and the records that programs gave it to learn from."""

import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.orm import Mapped, Session, mapped_column

from kvindex.base.cache import fingerprint
from kvindex.documents.document import Document, Subject
from kvindex.server.store.database import NEVER_REUSE_IDS, Base, now


class ModelVersion(Base):
    """Of a project's versions, the one chosen last is in use."""

    __tablename__ = "model_versions"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    project_id: Mapped[str] = mapped_column(index=True)
    file: Mapped[str] = mapped_column(unique=True)  # its name in the folder of files
    founding: Mapped[bool] = mapped_column(default=False)  # the untrained model of a vocabulary that was uploaded
    vocabulary: Mapped[str]  # its fingerprint
    records: Mapped[int]
    comparison: Mapped[dict[str, Any]] = mapped_column(default=dict)
    created: Mapped[datetime] = mapped_column(default=now)
    chosen: Mapped[datetime | None]


class Lesson(Base):
    """A text with its right subjects, given to `learn`."""

    __tablename__ = "lessons"

    project_id: Mapped[str] = mapped_column(primary_key=True)
    digest: Mapped[str] = mapped_column(primary_key=True)  # of the text, so that a correction replaces it
    document_id: Mapped[str]
    text: Mapped[str]
    fields: Mapped[dict[str, Any]]
    subjects: Mapped[list[Any]]  # pairs of URI and label


def keep_lessons(db: Session, project_id: str, documents: Iterable[Document]) -> None:
    rows = {
        (digest := fingerprint(each.text.encode(errors="replace"))): {
            "project_id": project_id,
            "digest": digest,
            "document_id": each.id,
            "text": each.text,
            "fields": json.loads(json.dumps(dict(each.metadata), default=str), parse_constant=str),  # JSON has no NaN.
            "subjects": [subject[:2] for subject in each.subjects if not subject.suggested],
        }
        for each in documents
    }
    insert = (sqlite if db.get_bind().dialect.name == "sqlite" else postgresql).insert(Lesson)
    replace = insert.on_conflict_do_update(index_elements=["project_id", "digest"], set_=dict(insert.excluded))
    if rows:
        db.execute(replace, [rows[digest] for digest in sorted(rows)])  # In one order, two calls cannot deadlock.


def lessons(db: Session, project_id: str) -> Iterator[Document]:
    for each in db.scalars(select(Lesson).where(Lesson.project_id == project_id)):
        if subjects := [Subject(*pair) for pair in each.subjects]:
            yield Document(each.text, each.document_id or each.digest[:8], subjects, each.fields)
