"""`kvindex token`"""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from kvindex.cli.store_options import in_store
from kvindex.cli.terminal import show_table

if TYPE_CHECKING:
    from sqlalchemy.orm import Session


@click.group("token")
def command() -> None:
    """Manage the tokens by which programs use the server."""


@command.command()
@click.argument("account")
@click.argument("purpose")
@in_store
def add(db: Session, account: str, purpose: str) -> str:
    """Print a new token that acts as the ACCOUNT. It cannot be shown again."""
    from kvindex.server.store import accounts

    return accounts.issue(db, accounts.account_named(db, account), purpose)


@command.command("list")
@in_store
def list_tokens(db: Session) -> None:
    """Show each token's number, account, purpose and date."""
    from kvindex.server.store import accounts

    show_table((str(each.id), each.user.name, each.label or "", f"{each.created:%F}") for each in accounts.tokens(db))


@command.command()
@click.argument("number", type=int)
@in_store
def revoke(db: Session, number: int) -> str:
    """Make the token with this NUMBER useless, at once."""
    from kvindex.server.store import accounts

    accounts.revoke(db, number)
    return f"Token {number} is revoked."
