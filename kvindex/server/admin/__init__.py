"""The administrator's pages."""

from flask import Blueprint, redirect, url_for
from werkzeug import Response

from kvindex.server.access import administrator_only
from kvindex.server.admin import accounts, models

blueprint = Blueprint("admin", __name__, url_prefix="/admin")
blueprint.register_blueprint(accounts.blueprint)
blueprint.register_blueprint(models.blueprint)


@blueprint.get("")
@administrator_only
def home() -> Response:
    return redirect(url_for(".models.show"))
