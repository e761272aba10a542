"""Taking in pasted text and uploaded files."""

import codecs
import re
from pathlib import Path
from typing import Any

from flask import abort, redirect, request, url_for
from sqlalchemy import select
from werkzeug import Response
from werkzeug.datastructures import FileStorage

from kvindex.base.files import suffix_of
from kvindex.documents.document import Document
from kvindex.documents.formats import DOCUMENT_SUFFIXES, REMEDY
from kvindex.documents.subject_files import SUBJECT_SUFFIXES
from kvindex.reports.output.wording import counted
from kvindex.server import jobs
from kvindex.server.access import current_user
from kvindex.server.store.collections import Collection, Item, Upload, lock
from kvindex.server.store.database import db
from kvindex.server.store.jobs import Job
from kvindex.server.store.queue import count
from kvindex.server.uploads import save_uploads
from kvindex.server.workbench import adding, rights
from kvindex.server.workbench.routing import blueprint, chosen_project, found, go_to, project_of


@blueprint.post("/documents")
@blueprint.post("/collections/<int:number>/documents")
def add_documents(number: int | None = None) -> dict[str, str]:
    """Answers with the page to go to."""
    files, text = [each for each in request.files.getlist("files") if each.filename], request.form.get("text", "")
    if not files and not text.strip():
        abort(400, "Paste a text, or choose a file.")
    options, strays = _reading_options(), [str(each.filename) for each in files if _is_stray(each)]
    if strays and not (files := [each for each in files if not _is_stray(each)]):
        abort(400, f"The folder has no documents. {REMEDY}")
    collection = _desk() if number is None else found(Collection, number)
    project_of(collection)
    # Browsers send every line end of a form's field as two characters.
    pasted = _paste(collection, text.replace("\r\n", "\n")) if text.strip() else None
    if not files:
        return {"next": url_for(".review", number=pasted)}
    folder = save_uploads(files)
    name = str(files[0].filename)[:200] if len(files) == 1 else counted(len(files), "file")
    db().add(upload := Upload(collection_id=collection.id, user_id=current_user().id, name=name))
    if strays:
        examples = ", ".join(each[:200] for each in strays[:3])
        upload.problems = [f"Passed over {counted(len(strays), 'file')} of other kinds, such as {examples}."]
    db().flush()
    upload.job = jobs.start(adding.read_upload, upload_id=upload.id, folder=folder, options=options)
    rights.record(collection, f"Uploaded {name}")
    db().commit()
    return {"next": url_for(".collection", number=collection.id, opening=upload.id if number is None else None)}


def _is_stray(file: FileStorage) -> bool:
    """A folder's pictures, styles and the like. A file that was chosen by itself is read whatever its name."""
    name = str(file.filename)
    return "/" in name and suffix_of(Path(name)) not in (*DOCUMENT_SUFFIXES, *SUBJECT_SUFFIXES)


def _desk() -> Collection:
    """The user's own collection for documents that belong to no other."""
    project, user = chosen_project(), current_user()
    query = select(Collection).filter_by(is_desk=True, reviser_id=user.id, project_id=project.id)
    if not (desk := db().scalar(query.limit(1))):
        db().add(desk := Collection(name=f"{user.name}’s desk", is_desk=True, reviser=user, project_id=project.id))
        db().commit()
    return desk


def _paste(collection: Collection, text: str) -> int:
    """The document's number. Pasting a text again leads to the work already done on it."""
    checksum = adding.checksum_of(text)
    document = Document(text, f"text-{checksum[:8]}")
    if problem := adding.too_long(document):
        raise problem
    indexed = list(project_of(collection).suggest_many([document]))
    lock(db(), collection)
    adding.add(collection, indexed)
    db().commit()
    query = select(Item.id).filter_by(collection_id=collection.id, checksum=checksum)
    return db().scalars(query.order_by(Item.id.desc()).limit(1)).one()


def _reading_options() -> dict[str, Any]:
    options: dict[str, Any] = {
        name: request.form.get(name, "").strip() or None for name in ("id_column", "subject_column", "ocr", "encoding")
    }
    # Tesseract would take anything else for a path.
    if options["ocr"] and not re.fullmatch(r"\w+(\+\w+)*", options["ocr"], re.ASCII):
        abort(400, "Give the OCR language as Tesseract names it, such as eng or eng+fra.")
    try:
        if options["encoding"]:
            "a".encode(codecs.lookup(options["encoding"]).name)
    except (LookupError, ValueError):
        abort(400, "The encoding is unknown. Give one such as utf-8 or windows-1251, or leave it empty.")
    columns = [each.strip() for each in request.form.get("text_columns", "").split(",")]
    return options | {"text_columns": list(filter(None, columns))}


@blueprint.get("/work/collections/<int:number>/progress")
def progress(number: int) -> dict[str, Any]:
    """Of the oldest unfinished job."""
    query = select(Upload).join(Job).where(Upload.collection_id == found(Collection, number).id, ~Upload.dismissed)
    for upload in db().scalars(query.order_by(Upload.id)):
        if (job := upload.job) and not job.finished:
            stage = f"Indexing {upload.name}" if upload.name else "Renewing the suggestions"
            message = (
                f"{stage}: {job.done:,} of {job.total:,}" if job.total else f"Reading {upload.name or 'the documents'}…"
            )
            share, documents = job.done / job.total if job.total else None, count(db(), Item.collection_id == number)
            return {"running": True, "message": message, "share": share, "documents": documents}
    return {"running": False}


def lone_document(collection: Collection) -> Response | None:
    """Someone who dropped one document on the first page wants to see it, not a list."""
    if "opening" not in request.args:
        return None
    upload = found(Upload, request.args.get("opening", type=int))
    is_whole = upload.job and upload.job.total == upload.added == 1 and not upload.problems
    if upload.collection_id != collection.id or not is_whole:
        return None
    newest = db().scalar(select(Item.id).filter_by(collection_id=collection.id).order_by(Item.id.desc()).limit(1))
    return redirect(url_for(".review", number=newest), 303) if newest else None


@blueprint.post("/uploads/<int:number>/dismiss")
def dismiss(number: int) -> Response:
    upload = found(Upload, number)
    collection = found(Collection, upload.collection_id)
    if upload.user_id != current_user().id:
        rights.require_manager(collection)
    upload.dismissed = True
    db().commit()
    return go_to(collection)
