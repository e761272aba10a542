"""`kvindex account`"""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING

import click

from kvindex.cli.store_options import in_store
from kvindex.cli.terminal import show_table

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

_role = click.option("--role", type=click.Choice(["indexer", "administrator"], case_sensitive=False))


@click.group("account")
def command() -> None:
    """Manage the server's accounts. A password is asked for, or read from standard input."""


@command.command()
@click.argument("name")
@_role
@in_store
def add(db: Session, name: str, role: str | None) -> str:
    """Make an account. The first is an administrator's, and later ones are indexers' by default."""
    from kvindex.server.store import accounts

    role = role or (accounts.INDEXER if accounts.has_accounts(db) else accounts.ADMINISTRATOR)
    return f"{accounts.add_account(db, name, _new_password(), role).name} can now sign in as an {role}."


@command.command("list")
@in_store
def list_accounts(db: Session) -> str | None:
    """Show each name with its role."""
    from kvindex.server.store import accounts

    users = accounts.users(db, disabled_too=True)
    show_table(
        (user.name, user.role, "disabled" if not user.active else "" if user.password_hash else "no password")
        for user in users
    )
    return None if users else "There are no accounts here. Check --folder or --database."


@command.command()
@click.argument("name")
@in_store
def password(db: Session, name: str) -> str:
    """Set a new password, and sign the account out everywhere."""
    from kvindex.server.store import accounts

    accounts.set_password(db, user := accounts.account_named(db, name), _new_password())
    return f"{user.name} has the new password."


@command.command()
@click.argument("name")
@_role
@click.option("--enable/--disable", "active", default=None, help="A disabled account keeps its work.")
@in_store
def change(db: Session, name: str, role: str | None, active: bool | None) -> str:
    """Give an account another role, or disable it."""
    from kvindex.server.store import accounts

    user = accounts.account_named(db, name)
    accounts.change_user(db, user, role or user.role, user.active if active is None else active)
    return f"{user.name} is an {user.role}, and is {'enabled' if user.active else 'disabled'}."


def _new_password() -> str:
    if sys.stdin.isatty():
        return str(click.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))
    return sys.stdin.readline().rstrip("\r\n")
