"""Recent failures to sign in, which limit how fast a password can be guessed."""

from datetime import datetime, timedelta

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Mapped, Session, mapped_column

from kvindex.server.store.accounts import MAX_NAME_LENGTH, key_of
from kvindex.server.store.database import Base, now

WINDOW = timedelta(minutes=15)
# The lowest limit is on the pair, so that one guesser cannot lock the owner out.
MAX_FOR_NAME_AT_ADDRESS, MAX_FOR_ADDRESS, MAX_FOR_NAME = 5, 50, 100


class Attempt(Base):
    __tablename__ = "sign_in_attempts"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    address: Mapped[str]
    time: Mapped[datetime] = mapped_column(default=now)


def begin_attempt(db: Session, name: str, address: str) -> bool:
    """Whether this attempt may go on. It is stored first, so that attempts made at once count each other."""
    db.execute(delete(Attempt).where(Attempt.time < now() - WINDOW))
    db.add(attempt := Attempt(name=key_of(name)[:MAX_NAME_LENGTH], address=address))
    db.commit()
    same_name, same_address = Attempt.name == attempt.name, Attempt.address == address
    limits = (
        (same_name & same_address, MAX_FOR_NAME_AT_ADDRESS),
        (same_address, MAX_FOR_ADDRESS),
        (same_name, MAX_FOR_NAME),
    )
    if allowed := all((db.scalar(select(func.count(Attempt.id)).where(which)) or 0) <= most for which, most in limits):
        return allowed
    db.delete(attempt)
    db.commit()
    return False


def forgive(db: Session, name: str, address: str) -> None:
    db.execute(delete(Attempt).where(Attempt.name == key_of(name)[:MAX_NAME_LENGTH], Attempt.address == address))
