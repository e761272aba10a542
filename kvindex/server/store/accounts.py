"""People, their passwords, and the secrets that stand for them in a browser or a program."""

import hashlib
import secrets
import unicodedata
from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import ForeignKey, delete, or_, select
from sqlalchemy.orm import Mapped, Session, mapped_column, relationship
from werkzeug.security import check_password_hash, generate_password_hash

from kvindex.base.errors import InputError
from kvindex.server.store.database import NEVER_REUSE_IDS, Base, now

INDEXER, ADMINISTRATOR = ROLES = ("indexer", "administrator")
PREFIX = "kvx_"  # of every token
MIN_PASSWORD_LENGTH = 10
MAX_NAME_LENGTH = 80
SIGN_IN_LASTS = timedelta(days=14)


class User(Base):
    __tablename__ = "users"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    key: Mapped[str] = mapped_column(unique=True)  # the name in any letter case
    role: Mapped[str]
    password_hash: Mapped[str | None]  # none for a name that was picked before there were accounts
    active: Mapped[bool] = mapped_column(default=True)  # people are disabled, not deleted: their work stays theirs


class Credential(Base):
    """An API token, or a browser's sign-in. Only the secret's hash is kept."""

    __tablename__ = "credentials"
    __table_args__ = NEVER_REUSE_IDS

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), index=True)
    digest: Mapped[str] = mapped_column(unique=True)
    label: Mapped[str | None]  # what a token is for; none for a sign-in
    created: Mapped[datetime] = mapped_column(default=now)
    user: Mapped[User] = relationship()


def has_accounts(db: Session) -> bool:
    return db.scalar(select(User.id).where(User.password_hash.is_not(None)).limit(1)) is not None


def users(db: Session, disabled_too: bool = False) -> list[User]:
    return [user for user in db.scalars(select(User).order_by(User.key)) if user.active or disabled_too]


def key_of(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def find_user(db: Session, name: str) -> User | None:
    return db.scalar(select(User).where(User.key == key_of(name)))


def account_named(db: Session, name: str) -> User:
    if not (user := find_user(db, name)) or not user.password_hash:
        raise InputError(name, "there is no such account", "Make it with `kvindex account add`, or check --folder.")
    return user


def add_name(db: Session, name: str) -> User:
    """The user of that name, who is made, without a password, if there is none."""
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH or not name.isprintable():
        raise InputError("Name", "this cannot be a name", f"Give 1 to {MAX_NAME_LENGTH} printable characters.")
    user = find_user(db, name) or User(name=name, key=key_of(name), role=INDEXER)
    db.add(user)
    db.flush()
    return user


def add_account(db: Session, name: str, password: str, role: str) -> User:
    """A name that was in use without a password becomes the account, and keeps its work."""
    user = add_name(db, name)
    if user.password_hash:
        raise InputError(user.name, "this account exists", "Choose another name, or set a new password for it.")
    if not has_accounts(db):
        db.execute(delete(Credential))  # They were given to whoever picked a name.
    set_password(db, user, password)
    change_user(db, user, role, active=True)
    return user


def set_password(db: Session, user: User, password: str) -> None:
    """This also signs the user out everywhere."""
    if len(password) < MIN_PASSWORD_LENGTH:
        raise InputError("Password", "it is too short", f"Give at least {MIN_PASSWORD_LENGTH} characters.")
    user.password_hash = generate_password_hash(unicodedata.normalize("NFKC", password))
    db.execute(delete(Credential).where(Credential.user_id == user.id, Credential.label.is_(None)))


def change_user(db: Session, user: User, role: str, active: bool) -> None:
    if role not in ROLES:
        raise InputError("Role", f"{role!r} is no role", f"Choose {' or '.join(ROLES)}.")
    user.role, user.active = role, active
    if has_accounts(db) and not any(each.role == ADMINISTRATOR and each.password_hash for each in users(db)):
        raise InputError(user.name, "there would be no administrator", "Make an administrator's account first.")


def user_with_password(db: Session, name: str, password: str) -> User | None:
    user = find_user(db, name)
    # An unknown name takes as long to refuse as a wrong password.
    stored = (user and user.password_hash) or _unknowable_hash()
    return (
        user if check_password_hash(stored, unicodedata.normalize("NFKC", password)) and user and user.active else None
    )


@cache
def _unknowable_hash() -> str:
    return generate_password_hash(secrets.token_hex())


def issue(db: Session, user: User, label: str | None = None) -> str:
    """A new secret: an API token if it has a label, else a sign-in."""
    if label is not None and not 0 < len(label := " ".join(label.split())) <= MAX_NAME_LENGTH:
        raise InputError("Token", "it needs a name", f"Say what it is for in up to {MAX_NAME_LENGTH} characters.")
    db.execute(delete(Credential).where(Credential.label.is_(None), Credential.created <= now() - SIGN_IN_LASTS))
    secret = f"{PREFIX}{secrets.token_hex(24)}"
    db.add(Credential(user=user, digest=_digest(secret), label=label))
    return secret


def holder(db: Session, secret: str) -> User | None:
    valid = or_(Credential.label.is_not(None), Credential.created > now() - SIGN_IN_LASTS)
    return db.scalar(select(User).join(Credential).where(Credential.digest == _digest(secret), valid, User.active))


def withdraw(db: Session, secret: str) -> None:
    db.execute(delete(Credential).where(Credential.digest == _digest(secret)))


def tokens(db: Session, user: User | None = None) -> list[Credential]:
    query = select(Credential).where(Credential.label.is_not(None)).order_by(Credential.id)
    return list(db.scalars(query.where(Credential.user_id == user.id) if user else query))


def revoke(db: Session, token_id: int, owner: User | None = None) -> None:
    if not (token := next((each for each in tokens(db, owner) if each.id == token_id), None)):
        raise InputError(f"Token {token_id}", "there is no such token", "See the list of tokens.")
    db.delete(token)


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
