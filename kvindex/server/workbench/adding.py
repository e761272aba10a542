"""Reading uploads into a collection, and renewing its suggestions. Both are background jobs."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count, islice
from pathlib import Path
from statistics import fmean
from typing import Any

from sqlalchemy import or_, select

from kvindex.base.cache import fingerprint
from kvindex.base.errors import InputError
from kvindex.base.files import suffix_of
from kvindex.base.progress import Progress
from kvindex.documents.document import Document
from kvindex.documents.formats import FORMAT_OF_SUFFIX, WHOLE_FILE_FORMATS
from kvindex.documents.packing import pack_details, pack_suggestion
from kvindex.documents.reading import read_documents
from kvindex.documents.suggestion import Suggestion
from kvindex.reports.output.wording import counted
from kvindex.server import jobs
from kvindex.server.project import Project
from kvindex.server.shelf import shelf
from kvindex.server.store.collections import Collection, Content, Item, Upload, lock
from kvindex.server.store.database import db
from kvindex.server.store.queue import count as count_items
from kvindex.server.store.reviewed import in_chunks
from kvindex.server.uploads import files_in, uploaded, without_paths
from kvindex.server.workbench.record_terms import recognised
from kvindex.text.languages import fold

MAX_CHARACTERS = 10_000_000  # some 3,000 pages, all of which the review page holds
MAX_PROBLEMS = 1000
_MAX_ID_LENGTH = 300
_BATCH_RECORDS, _BATCH_CHARACTERS = 250, 2_000_000
# The readers' remedies name options of the command line.
_OPTIONS = {
    "add --ocr eng": "give eng as the OCR language",
    "--ocr": "the OCR option",
    "--text-column": "the reading option “Text columns”",
    "--encoding": "the reading option “Encoding”",
}


@jobs.task
def read_upload(progress: Progress, upload_id: int, folder: str, options: dict[str, Any]) -> None:
    with uploaded(folder) as home:
        if upload := db().get(Upload, upload_id):
            _read(progress, upload, home, options)


def _read(progress: Progress, upload: Upload, home: Path, options: dict[str, Any]) -> None:
    collection = db().get_one(Collection, upload.collection_id)
    project = _project(collection)
    # Counting is quick beside indexing, unless the files are documents that must each be parsed or recognised.
    files = files_in(home)
    total = sum(1 if _is_one_document(each) else sum(1 for _ in _records([each], options)) for each in files)
    with _warnings(home) as warnings:
        for batch in _batches(islice(_records(files, options), upload.read, None)):
            documents = [each for each in batch if isinstance(each, Document)]
            indexed = list(project.suggest_many(documents))
            if not lock(db(), collection):
                return
            added, remarks = add(collection, indexed)
            problems = [*(_for_the_page(str(each), home) for each in batch if isinstance(each, InputError)), *remarks]
            _note(upload, [*problems, *warnings, *_unknown_subjects(project, documents)])
            upload.read, upload.added = upload.read + len(batch), upload.added + len(added)
            progress("Indexing", upload.read, max(total, upload.read))


def _unknown_subjects(project: Project, documents: list[Document]) -> Iterator[str]:
    """Without naming them, since the collection may be blind. Catalogue records often have other vocabularies' too."""
    for document in documents:
        unknown = len(set(document.subjects) - {subject for subject, _ in recognised(document, project)})
        if unknown and not document.original:
            yield f"{document.id}: {counted(unknown, 'subject')} not in the vocabulary, and so not shown."


def _note(upload: Upload, problems: list[str]) -> None:
    listed = list(dict.fromkeys([*upload.problems, *problems]))
    if len(listed) > MAX_PROBLEMS:
        listed[MAX_PROBLEMS:] = [f"There are more problems than these {MAX_PROBLEMS:,}."]
    upload.problems = listed


def _is_one_document(file: Path) -> bool:
    # PubMed's exports are .txt files.
    return FORMAT_OF_SUFFIX.get(suffix_of(file)) in WHOLE_FILE_FORMATS - {"text"}


def _records(files: list[Path], options: dict[str, Any]) -> Iterator[Document | InputError]:
    problems: list[InputError] = []
    for document in read_documents(files, on_problem=problems.append, **options):
        yield from problems
        problems.clear()
        yield too_long(document) or document
    yield from problems


def too_long(document: Document) -> InputError | None:
    if len(document.text) <= MAX_CHARACTERS:
        return None
    return InputError(document.id, f"it has more than {MAX_CHARACTERS:,} characters", "Split it into parts.")


def _batches(records: Iterator[Document | InputError]) -> Iterator[list[Document | InputError]]:
    batch: list[Document | InputError] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.text) if isinstance(record, Document) else 0
        if len(batch) == _BATCH_RECORDS or size >= _BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    yield batch


def add(collection: Collection, indexed: Sequence[tuple[Document, list[Suggestion]]]) -> tuple[list[Item], list[str]]:
    """The new documents, and remarks on those whose ids were taken. The collection must be locked."""
    names = [_storable(document.id) for document, _ in indexed]
    here = select(Item.identifier, Item.checksum).where(Item.collection_id == collection.id)
    taken = dict(db().execute(here.where(Item.identifier.in_(names))).all())
    items, remarks = [], []
    for name, (document, suggestions) in zip(names, indexed, strict=True):
        checksum, identifier = checksum_of(document.text), name
        for number in count(2):
            if taken.get(identifier, checksum) == checksum:
                break
            identifier = f"{name} ({number})"
            if identifier not in taken:
                taken |= db().execute(here.where(Item.identifier == identifier)).all()
        if identifier in taken:
            remarks.append(f"{name}: the collection has this document already, so it was passed over.")
            continue
        if identifier != name:
            remarks.append(f"{name}: another document has this id, so it was added as “{identifier}”.")
        taken[identifier] = checksum
        items.append(_item(collection, replace(document, id=identifier), checksum, suggestions))
    db().add_all(items)
    return items, remarks


def checksum_of(text: str) -> str:
    return fingerprint(text.encode(errors="replace").decode())


def _storable(identifier: str) -> str:
    return identifier.replace("\0", " ").encode(errors="replace").decode()[:_MAX_ID_LENGTH]


def _item(collection: Collection, document: Document, checksum: str, suggestions: list[Suggestion]) -> Item:
    title = document.full_title[:500]
    item = Item(collection_id=collection.id, identifier=document.id, checksum=checksum, title=title)
    item.search_key = fold(f"{document.id} {title}")
    item.content = Content(text=document.text, details=pack_details(document))
    _suggest(item, suggestions)
    return item


def _suggest(item: Item, suggestions: list[Suggestion]) -> None:
    item.certainty = fmean([each.score for each in suggestions] or [0])
    item.content.suggestions = [pack_suggestion(each) for each in suggestions]


@jobs.task
def renew_suggestions(progress: Progress, collection_id: int) -> None:
    """Not of documents that were reviewed or accepted automatically: their suggestions are a matter of record."""
    if not (collection := db().get(Collection, collection_id)):
        return
    project, done = _project(collection), 0
    settled = or_(Item.started > 0, Item.signed, Item.threshold.is_not(None))
    total = count_items(db(), Item.collection_id == collection_id, ~settled)
    for items in in_chunks(db(), Item.collection_id == collection_id, ~settled):
        results = list(project.suggest_many(each.document for each in items))
        if not lock(db(), collection):
            return
        still_open = set(db().scalars(select(Item.id).where(Item.id.in_([each.id for each in items]), ~settled)))
        for item, (_, suggestions) in zip(items, results, strict=True):
            if item.id in still_open:
                _suggest(item, suggestions)
        progress("Indexing", done := done + len(items), total)


def _project(collection: Collection) -> Project:
    if collection.project_id not in shelf().projects:
        raise InputError(collection.project_id, "this model is not loaded", "Start the server with --model for it.")
    return shelf().projects[collection.project_id]


def _for_the_page(message: str, home: Path) -> str:
    message = without_paths(message, home)
    for option, words in _OPTIONS.items():
        message = message.replace(option, words)
    return message


@contextmanager
def _warnings(home: Path) -> Iterator[list[str]]:
    """What the readers log, such as that some pages of a PDF are pictures."""
    messages: list[str] = []
    thread = threading.get_ident()

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread:
                messages.append(_for_the_page(record.getMessage(), home))

    logger, collector = logging.getLogger("kvindex.documents"), Collector(logging.WARNING)
    logger.addHandler(collector)
    try:
        yield messages
    finally:
        logger.removeHandler(collector)
