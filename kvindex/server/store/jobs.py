"""Work that goes on in the background, and how far it has come."""

from datetime import datetime
from typing import Any

from sqlalchemy.orm import Mapped, mapped_column

from kvindex.server.store.database import Base, now

QUEUED, RUNNING, DONE, FAILED = "queued", "running", "done", "failed"


class Job(Base):
    __tablename__ = "jobs"

    id: Mapped[int] = mapped_column(primary_key=True)
    task: Mapped[str]
    arguments: Mapped[dict[str, Any]]
    state: Mapped[str] = mapped_column(default=QUEUED, index=True)
    stage: Mapped[str] = mapped_column(default="Waiting")
    done: Mapped[int] = mapped_column(default=0)
    total: Mapped[int | None]
    error: Mapped[str | None]
    created: Mapped[datetime] = mapped_column(default=now)

    @property
    def finished(self) -> bool:
        return self.state in (DONE, FAILED)

    def status(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("id", "state", "finished", "stage", "done", "total", "error")}
