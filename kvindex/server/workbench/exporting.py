"""A collection's terms in any format that kvindex writes."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import ColumnElement, and_, or_, select, true

from kvindex.batch.outputs import Output, SubjectFileOutput, stream_output
from kvindex.documents.document import Document
from kvindex.documents.reviewed import Reviewed
from kvindex.documents.suggestion import Suggestion
from kvindex.documents.writers import Terms, Writer, writer_for
from kvindex.server.access import current_user
from kvindex.server.project import Project
from kvindex.server.store.collections import Collection, Item
from kvindex.server.store.database import db
from kvindex.server.store.reviewed import with_reviews
from kvindex.server.store.reviews import ACCEPTED, Review, Term, agreed, by_indexers, counting
from kvindex.server.workbench.concepts import number_of
from kvindex.server.workbench.record_terms import brought_in_line, without


class Format(NamedTuple):
    title: str
    suffix: str


FORMATS = {
    "csv": Format("CSV", ".csv"),
    "xlsx": Format("Excel", ".xlsx"),
    "marc": Format("MARC 21", ".mrc"),
    "marcxml": Format("MARCXML", ".xml"),
    "ris": Format("RIS", ".ris"),
    "jsonl": Format("JSON Lines", ".jsonl"),
    "ttl": Format("RDF in Turtle", ".ttl"),
    "rdf": Format("RDF/XML", ".rdf"),
    "tsv": Format("Annif's subject files (.tsv), zipped", ".zip"),
    "key": Format("Label files (.key), zipped", ".zip"),
}
SCOPES = {
    "done": ("Finished documents", "Signed off, reviewed or accepted automatically."),
    "signed": ("Signed-off documents only", ""),
    "all": ("All documents", "Those that nobody has finished get the model's suggestions."),
    "own": ("My own terms", "For the documents that I have finished."),
}


def in_scope(collection: Collection, scope: str) -> ColumnElement[bool]:
    own = select(Review.document_id).where(Review.user_id == current_user().id, ~Review.is_sign_off)
    wanted = {
        "done": or_(Item.signed, Item.finished >= collection.reviews_wanted, Item.threshold.is_not(None)),
        "signed": Item.signed.expression,
        "all": true(),
        "own": Item.id.in_(own.where(Review.finished.is_not(None))),
    }
    return and_(Item.collection_id == collection.id, wanted[scope])


def results(
    project: Project, collection: Collection, scope: str, is_blind: bool
) -> Iterator[tuple[Document, list[Suggestion]]]:
    for item, reviews in with_reviews(db(), in_scope(collection, scope)):
        document = item.document
        if scope == "own":
            reviews = [each for each in by_indexers(reviews) if each.user_id == current_user().id]
        if is_blind:
            document = without(document, document.subjects)
        if deciding := counting(reviews):
            terms = sorted(agreed(deciding), key=lambda term: not term.major)
            accepted = [_reviewed(project, each) for each in terms if each.verdict == ACCEPTED]
            yield brought_in_line(document, project, terms), accepted
        else:
            yield document, item.suggestions if item.threshold is None else item.automatic


def _reviewed(project: Project, term: Term) -> Suggestion:
    """Under its present name, if the vocabulary has changed since."""
    number = number_of(project, term.key)
    heading = (term.key, term.label, None) if number is None else project.vocabulary.heading(number, project.lang)
    return Reviewed(*heading, 1.0, subheadings=term.subheadings, major=term.major)


def write(
    stream: IO[bytes], format_name: str, project: Project, rows: Iterator[tuple[Document, list[Suggestion]]]
) -> None:
    """Raises InputError for a record that the format cannot hold, rather than give a file that lacks it."""
    writer = writer_for(format_name, reviewed=True)
    if not writer.suffix:
        with stream_output(stream, writer) as output:
            _write_all(output, writer, project, rows)
        return
    with TemporaryDirectory() as folder, ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        _write_all(SubjectFileOutput(writer.suffix, Path(folder)), writer, project, rows)
        for file in sorted(Path(folder).iterdir()):
            archive.write(file, file.name)


def _write_all(
    output: Output, writer: Writer, project: Project, rows: Iterator[tuple[Document, list[Suggestion]]]
) -> None:
    for document, terms in rows:
        rendered = writer.render(document, [Terms(project.vocabulary, project.lang, terms)])
        for problem in output.write([document], [rendered]):
            raise problem
