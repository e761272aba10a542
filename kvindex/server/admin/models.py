"""Adding vocabularies, training, and switching between models."""

import os
import re
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, render_template, request, send_from_directory
from sqlalchemy import delete, func, select, update
from werkzeug import Response

from kvindex.base.errors import InputError
from kvindex.base.language_names import language_code
from kvindex.model.model import Model
from kvindex.reports.output.wording import counted
from kvindex.server import jobs, training
from kvindex.server.access import administrator_only
from kvindex.server.forms import then_show
from kvindex.server.project import Project
from kvindex.server.settings import settings
from kvindex.server.shelf import shelf
from kvindex.server.store.collections import Collection, Item
from kvindex.server.store.database import db, now
from kvindex.server.store.jobs import FAILED, Job
from kvindex.server.store.models import Lesson, ModelVersion
from kvindex.server.store.reviewed import IS_REVIEWED
from kvindex.server.uploads import save_uploads

blueprint = Blueprint("models", __name__, url_prefix="/models")

_TITLES = {
    training.add_vocabulary.__name__: "Adding the vocabulary",
    training.add_records.__name__: "Adding indexed records to",
    training.train_model.__name__: "Training",
}


@blueprint.get("")
@administrator_only
def show() -> str:
    # Jobs first: one that ends meanwhile is then still watched, and the page is loaded again.
    shown = _latest_jobs()
    cards = [_card(project) for project in shelf().projects.values()]
    busy = {job.arguments["project_id"] for job in shown if not job.finished}
    return render_template("admin/models.html", cards=cards, jobs=shown, busy=busy, titles=_TITLES)


@blueprint.get("/jobs/<int:job_id>")
@administrator_only
def job_status(job_id: int) -> dict[str, Any]:
    return (db().get(Job, job_id) or abort(404)).status()


@blueprint.post("")
@administrator_only
@then_show(".show")
def add_vocabulary() -> None:
    files, lang = request.files.getlist("file")[:1], request.form.get("language", "").strip() or "en"
    from_file = re.sub(r"\W+", "-", Path(files[0].filename or "").name.partition(".")[0]).strip("-") if files else ""
    project_id = request.form.get("name", "").strip() or from_file
    if files and not re.fullmatch(r"\w[\w-]{0,63}", project_id):
        raise InputError("Name", "it goes into addresses", "Use up to 64 letters, digits and hyphens.")
    if project_id in shelf().projects:
        raise InputError(project_id, "this name is taken", "Choose another.")
    arguments = {"lang": language_code(lang) or lang, "upload": save_uploads(files), "file": _new_file_name()}
    jobs.start(training.add_vocabulary, project_id=project_id, **arguments)


@blueprint.post("/<project_id>/records")
@administrator_only
@then_show(".show")
def add_records(project_id: str) -> None:
    project = shelf().project(project_id)
    jobs.start(training.add_records, project_id=project.id, upload=save_uploads(request.files.getlist("files")))


@blueprint.post("/<project_id>/train")
@administrator_only
@then_show(".show")
def train(project_id: str) -> None:
    _refuse_if_busy(project := shelf().project(project_id))
    jobs.start(training.train_model, project_id=project.id, file=_new_file_name())


@blueprint.post("/<project_id>/use")
@blueprint.post("/<project_id>/use/<int:version_id>")
@administrator_only
@then_show(".show")
def use(project_id: str, version_id: int | None = None) -> str:
    project = shelf().project(project_id)
    db().execute(update(ModelVersion).where(ModelVersion.project_id == project_id).values(chosen=None))
    if version_id is not None:
        version = _version(project, version_id)
        Model.load(settings().files / version.file)  # One that cannot be loaded must not replace one that works.
        version.chosen = now()
    db().commit()
    shelf().announce_change()
    return f"New suggestions of {project_id} now come from this model."


@blueprint.get("/<project_id>/download/<int:version_id>")
@administrator_only
def download(project_id: str, version_id: int) -> Response:
    file = _version(shelf().project(project_id), version_id).file
    return send_from_directory(settings().files, file, as_attachment=True, download_name=f"{project_id}.kvx")


@blueprint.post("/<project_id>/delete/<int:version_id>")
@administrator_only
@then_show(".show")
def delete_version(project_id: str, version_id: int) -> str:
    version = _version(project := shelf().project(project_id), version_id)
    if version.id == project.version or version.founding:
        raise InputError(project_id, "this model is in use, or is the project's first", "Switch to another.")
    _delete([version])
    return "The model is deleted."


@blueprint.post("/<project_id>/delete")
@administrator_only
@then_show(".show")
def delete_project(project_id: str) -> str:
    _refuse_if_busy(project := shelf().project(project_id))
    if not _card(project)["removable"]:
        cause = "it has collections, or the server was started with it"
        raise InputError(project_id, cause, "Delete its collections, or start the server without it.")
    db().execute(delete(Lesson).where(Lesson.project_id == project_id))
    _delete(_versions(project))
    return f"{project_id} is removed."


def _card(project: Project) -> dict[str, Any]:
    collections = select(Collection.id).where(Collection.project_id == project.id)
    given, versions = shelf().given.get(project.id), _versions(project)
    return {
        "project": project,
        "given": given,
        "versions": versions,
        "risks": {each.id: _risk(each, project) for each in versions if not each.founding},
        "reviewed": db().scalar(select(func.count(Item.id)).where(Item.collection_id.in_(collections), IS_REVIEWED)),
        "lessons": db().scalar(select(func.count(Lesson.digest)).where(Lesson.project_id == project.id)),
        "removable": not given and not db().scalar(collections.limit(1)),
    }


def _risk(version: ModelVersion, project: Project) -> str | None:
    """Why it may be a step down. A few held-out documents cannot show what was lost with thousands of records."""
    rivals = {"the starting model": given} if (given := shelf().given.get(project.id)) else {}
    if version.id > (project.version or 0):
        rivals = {"the model in use": project} | rivals
    for name, rival in rivals.items():
        if version.records < rival.model.records:
            sizes = f"{counted(version.records, 'record')}, and {name} from {rival.model.records:,}"
            return f"It learned from {sizes}, so it may well be worse."
    return "It did worse on the held-out documents." if (version.comparison or {}).get("sign") == -1 else None


def _versions(project: Project) -> list[ModelVersion]:
    query = select(ModelVersion).filter_by(project_id=project.id, vocabulary=project.vocabulary.fingerprint)
    return list(db().scalars(query.order_by(ModelVersion.id.desc())))


def _version(project: Project, version_id: int) -> ModelVersion:
    return next((each for each in _versions(project) if each.id == version_id), None) or abort(404)


def _delete(versions: list[ModelVersion]) -> None:
    for version in versions:
        db().delete(version)
    db().commit()
    shelf().announce_change()
    for version in versions:
        (settings().files / version.file).unlink(missing_ok=True)


def _latest_jobs() -> list[Job]:
    """Those under way, and the last of all if it failed."""
    last = db().scalar(select(Job).where(Job.task.in_(_TITLES)).order_by(Job.id.desc()).limit(1))
    return [job for job in jobs.unfinished() if job.task in _TITLES] + ([last] if last and last.state == FAILED else [])


def _refuse_if_busy(project: Project) -> None:
    if any(job.task in _TITLES and job.arguments["project_id"] == project.id for job in jobs.unfinished()):
        raise InputError(project.id, "work on it is under way", "Wait for that to end.")


def _new_file_name() -> str:
    return f"model-{os.urandom(8).hex()}.kvx"
