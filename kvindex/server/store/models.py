"""The models that the server has made, and the records that programs gave it to learn from."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from kvindex.server.store.database import Base, now


class ModelVersion(Base):
    """Of a project's versions, the one chosen last is in use."""

    __tablename__ = "model_versions"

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
    uris: Mapped[list[Any]]
