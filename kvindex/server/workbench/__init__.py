"""The indexer's pages."""

from flask import Blueprint, render_template

blueprint = Blueprint("workbench", __name__)


@blueprint.get("/")
def home() -> str:
    return render_template("base.html")
