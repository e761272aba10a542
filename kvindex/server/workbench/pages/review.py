"""The review page, and the JSON that it loads and saves."""

from dataclasses import asdict, replace
from typing import Any

from flask import abort, render_template, request
from pydantic import ValidationError
from werkzeug import Response

from kvindex.reports.audit import judge
from kvindex.reports.terms import Terms
from kvindex.server.store import queue
from kvindex.server.store.collections import Item
from kvindex.server.store.database import db
from kvindex.server.store.reviews import ACCEPTED, REJECTED
from kvindex.server.workbench import categories, rights
from kvindex.server.workbench.concepts import number_of
from kvindex.server.workbench.routing import INLINE_STYLES_ONLY, blueprint, found, locked
from kvindex.server.workbench.sitting import Change, Sitting

_LESS_LIKELY = 10
_LEAST_SCORE = 0.02


def _sitting(item: Item) -> Sitting:
    return Sitting(item, "sign_off" in request.args)


def _sighted(number: int) -> Sitting:
    sitting = _sitting(found(Item, number))
    if sitting.is_blind:
        abort(403, "This collection is blind, so the model's view of a document is not shown.")
    return sitting


@blueprint.get("/documents/<int:number>")
def review(number: int) -> str:
    sitting = _sitting(found(Item, number))
    collection = sitting.item.collection
    waiting = queue.count(db(), queue.queue_of(db(), collection, sitting.user, sitting.is_sign_off))
    return render_template(
        "review/page.html", sitting=sitting, waiting=waiting, is_reviser=rights.is_reviser(collection)
    )


@blueprint.get("/work/documents/<int:number>")
def work(number: int) -> dict[str, Any]:
    sitting = _sitting(found(Item, number))
    in_record = {each.uri for each in sitting.record_terms}
    others = [
        {
            "name": each.user.name + ", signed" * each.is_sign_off,
            "terms": [asdict(term) for term in each.terms if term.verdict != REJECTED or term.uri in in_record],
        }
        for each in sitting.others
    ]
    return {
        "text": sitting.document.text,
        "blind": sitting.is_blind,
        "is_sign_off": sitting.is_sign_off,
        "suggestions": [] if sitting.is_blind else _suggestions(sitting),
        "automatic": [] if sitting.is_blind else [asdict(each) for each in sitting.item.automatic],
        "record": [asdict(each) for each in sitting.record_terms],
        "others": others,
        "review": sitting.state(),
    }


def _suggestions(sitting: Sitting) -> list[dict[str, Any]]:
    """By the model that is in use now: the terms that it would give, and the next best."""
    project, document = sitting.project, sitting.document
    likely = project.suggest(document, qualifiers=project.rules is not None)
    # The shipped qualifiers are a radiologist's: "site: central" for Central Asia helps nobody who did not ask for it.
    if project.rules and not project.rules.policy(project.model.matcher).qualifiers:
        likely = [each if each.rules else replace(each, qualifiers=()) for each in likely]
    given = {each.uri for each in likely}
    more = [
        each for each in project.suggest(document, len(likely) + _LESS_LIKELY, _LEAST_SCORE) if each.uri not in given
    ]
    return [asdict(each) | {"likely": each.uri in given} for each in likely + more]


@blueprint.post("/work/documents/<int:number>/changes")
def change(number: int) -> tuple[dict[str, Any], int]:
    """The answer comes after the commit, so what the page shows as saved is on the disk."""
    try:
        wanted = Change.model_validate_json(request.get_data())
    except ValidationError as error:
        first = error.errors()[0]
        abort(400, f"The change cannot be read ({'.'.join(map(str, first['loc']))}: {first['msg']}).")
    sitting = _sitting(locked(Item, number))
    if sitting.review and sitting.review.token == wanted.token:
        return sitting.state(), 200  # It was stored, but the answer was lost.
    if wanted.version != sitting.version or (sitting.item.signed and not sitting.is_sign_off):
        cause = (
            "The document has been signed off."
            if sitting.item.signed
            else "These terms were changed in another tab or by someone else."
        )
        return {"detail": f"{cause} The page now shows what is stored.", "review": sitting.state()}, 409
    answer = sitting.apply(wanted) | sitting.state()
    db().commit()
    return answer, 200


def _accepted(sitting: Sitting) -> list[int]:
    numbers = (number_of(sitting.project, each.key) for each in sitting.terms if each.verdict == ACCEPTED)
    return list({each for each in numbers if each is not None})


@blueprint.get("/work/documents/<int:number>/judgements")
def judgements(number: int) -> dict[str, Any]:
    sitting = _sighted(number)
    judged = judge(sitting.project.model, sitting.document, _accepted(sitting))
    return {"judgements": [each._asdict() for each in judged]}


@blueprint.get("/work/documents/<int:number>/categories")
def document_categories(number: int) -> dict[str, Any]:
    sitting = _sighted(number)
    if not categories.suits(sitting.project.lang):
        return {"schemes": []}
    return {
        "schemes": [
            {"title": title, "categories": categories.scheme(name).assign(sitting.document)}
            for name, title in categories.SCHEMES.items()
        ]
    }


@blueprint.get("/work/documents/<int:number>/nets.svg")
def nets(number: int) -> Response:
    from kvindex.reports.output.pages import nets_svg
    from kvindex.reports.pictures.maps import Choices

    sitting = _sighted(number)
    project = sitting.project
    picture = nets_svg(
        Choices(sitting.document, {}, [], Terms(project.vocabulary, project.lang)), project.model.matcher
    )
    return Response(picture, mimetype="image/svg+xml", headers=INLINE_STYLES_ONLY)
