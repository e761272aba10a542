"""What comes out of a collection: exports, the consistency report, and proposals for the vocabulary."""

import re
from collections import defaultdict
from tempfile import TemporaryFile

from flask import abort, flash, render_template, request, send_file, url_for
from sqlalchemy import select
from werkzeug import Response

from kvindex.base.errors import InputError
from kvindex.model.indexers import Choice, Indexer
from kvindex.server.shelf import shelf
from kvindex.server.store import queue
from kvindex.server.store.accounts import User
from kvindex.server.store.collections import Collection, Item
from kvindex.server.store.database import db
from kvindex.server.store.reviewed import indexed_with, with_reviews
from kvindex.server.store.reviews import PROPOSED, Decision, Review, Term, by_indexers
from kvindex.server.workbench import exporting, rights
from kvindex.server.workbench.routing import INLINE_STYLES_ONLY, blueprint, found, go_to, project_of
from kvindex.text.languages import fold


@blueprint.get("/collections/<int:number>/export")
def export(number: int) -> Response:
    collection, format_name, scope = (
        found(Collection, number),
        request.args.get("format", ""),
        request.args.get("scope", "done"),
    )
    if format_name not in exporting.FORMATS or scope not in exporting.SCOPES:
        abort(
            400, f"Choose a format from {', '.join(exporting.FORMATS)}, and a scope from {', '.join(exporting.SCOPES)}."
        )
    if scope != "own":
        rights.require_sight(collection)
    project = project_of(collection)
    if not queue.count(db(), exporting.in_scope(collection, scope)):
        flash(f"There is nothing to export yet under “{exporting.SCOPES[scope][0]}”.", "warning")
        return go_to(collection)
    stream = TemporaryFile()  # noqa: SIM115  (the response closes it)
    try:
        exporting.write(
            stream,
            format_name,
            project,
            exporting.results(project, collection, scope, not rights.may_compare(collection)),
        )
    except InputError as problem:
        stream.close()
        flash(f"Nothing was exported. {problem.place[-200:]}: {problem.cause}. Choose another format.", "error")
        return go_to(collection)
    stream.seek(0)
    name = re.sub(r"\W+", "-", collection.name).strip("-") or "collection"
    return send_file(stream, "application/octet-stream", True, name + exporting.FORMATS[format_name].suffix)


@blueprint.get("/collections/<int:number>/consistency")
def consistency_report(number: int) -> Response:
    from kvindex.reports.consistency import consistency
    from kvindex.reports.output.export import export_consistency
    from kvindex.reports.output.pages import Origin, consistency_page

    collection = found(Collection, number)
    rights.require_sight(collection)
    project = project_of(collection)
    if len(indexers := _indexers(collection)) < 2:
        flash("The report compares finished reviews, and there is none with a term yet.", "warning")
        return go_to(collection)
    report = consistency(indexers, project.vocabulary, project.lang)
    if request.args.get("format") == "json":
        return Response(export_consistency(report).to_json(), mimetype="application/json")
    links = url_for(".collection", number=number), url_for(".consistency_report", number=number, format="json")
    origin = Origin(collection.name, *links, collection.blind, project.model.matcher)
    return Response(consistency_page(report, origin=origin), mimetype="text/html", headers=INLINE_STYLES_ONLY)


def _indexers(collection: Collection) -> list[Indexer]:
    """The people, and the model with what it suggested before their review. A sign-off is nobody's own indexing."""
    people, model = defaultdict[str, list[Choice]](list), list[Choice]()
    for item, reviews in with_reviews(db(), Item.collection_id == collection.id, Item.finished > 0):
        document = item.document
        model.append(Choice(indexed_with(document, [Term(each.uri, each.label) for each in item.suggestions])))
        for review in by_indexers(reviews):
            if (indexed := indexed_with(document, review.terms)).subjects:
                people[review.user.name].append(Choice(indexed))
    return [*(Indexer(name, people[name]) for name in sorted(people)), Indexer("the model", model, True)]


@blueprint.get("/collections/<int:number>/proposals")
def proposals(number: int) -> str:
    collection = found(Collection, number)
    rights.require_sight(collection)
    query = (
        select(Decision.label, User.name, Item)
        .select_from(Decision)
        .join(Review)
        .join(User)
        .join(Item, Item.id == Review.document_id)
    )
    same = defaultdict(list)
    for row in db().execute(
        query.where(Item.collection_id == number, Decision.verdict == PROPOSED).order_by(Decision.id)
    ):
        same[fold(row.label)].append(row)
    return render_template(
        "collections/proposals.html",
        collection=collection,
        project=shelf().projects.get(collection.project_id),
        rights=rights,
        proposals=sorted(same.values(), key=len, reverse=True),
    )
