"""Forms that change something, and then show a page with the outcome."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from flask import flash, redirect, url_for
from werkzeug import Response

from kvindex.base.errors import InputError
from kvindex.server.store.database import db


def then_show(endpoint: str) -> Callable[[Callable[..., str | None]], Callable[..., Response]]:
    """Commit and show the view's message or, if it raises `InputError`, change nothing and show that."""

    def decorate(change: Callable[..., str | None]) -> Callable[..., Response]:
        @wraps(change)
        def view(**arguments: Any) -> Response:
            try:
                message = change(**arguments)
                db().commit()
                if message:
                    flash(message, "success")
            except InputError as error:
                db().rollback()
                flash(str(error)[:500], "error")
            return redirect(url_for(endpoint), 303)

        return view

    return decorate
