"""The subjects that a record came with, and the record that is left when people have decided on them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from kvindex.documents.document import Document, Subject
from kvindex.documents.readers.marc import to_document
from kvindex.documents.writers import marc, ris
from kvindex.server.project import Project
from kvindex.server.store.reviews import ACCEPTED, Term, merged
from kvindex.vocabulary.cataloguing import source_code
from kvindex.vocabulary.mesh_names import qualifier_names


def terms_in(document: Document, project: Project) -> list[Term]:
    """The record's subjects from the project's vocabulary, less those that kvindex itself once put there."""
    same = defaultdict[str, list[Term]](list)
    for subject, term in recognised(document, project):
        if not subject.suggested:
            same[term.key].append(term)
    return [merged(each) for each in same.values()]


def recognised(document: Document, project: Project) -> Iterator[tuple[Subject, Term]]:
    is_marc = document.original is not None and document.original.format == "marc"
    for subject in document.subjects:
        for concept in project.vocabulary.lookup.resolve(subject.uri, subject.label, project.lang):
            uri, label, _ = project.vocabulary.heading(concept, project.lang)
            # "Rice" from LCSH, or as an uncontrolled term in MARC, is not AGROVOC's "rice".
            is_ours = subject.scheme == source_code(uri, project.lang) if subject.scheme else not is_marc
            if is_ours or subject.uri == uri:
                subheadings = tuple(qualifier_names().get(each.lower(), each) for each in subject.subheadings)
                yield subject, Term(uri, label, ACCEPTED, subject.major, subheadings)


def brought_in_line(document: Document, project: Project, decided: Sequence[Term]) -> Document:
    """Without the subjects that were rejected, or that kvindex had suggested. Writers add the terms that it lacks."""
    own, wanted = {each.uri: each for each in terms_in(document, project)}, {each.uri: each for each in decided}
    unwanted, changed = set[Subject](), defaultdict[Term, set[Subject]](set)
    for subject, term in recognised(document, project):
        if subject.suggested or (term.uri in wanted and wanted[term.uri].verdict != ACCEPTED):
            unwanted.add(subject)
        elif term.uri in wanted and _sense(wanted[term.uri]) != _sense(own[term.uri]):
            changed[wanted[term.uri]].add(subject)
    if changed and document.original and document.original.format == "marc":
        record = marc.without_subjects(document.original.record, unwanted)
        for term, subjects in changed.items():
            record = marc.amended(record, subjects, term.subheadings, term.major)
        amended = to_document(record, document.id)
        return replace(document, subjects=amended.subjects, original=amended.original)
    return without(document, unwanted.union(*changed.values()))


def _sense(term: Term) -> tuple[object, ...]:
    return term.major, set(term.subheadings)


def without(document: Document, unwanted: Collection[Subject]) -> Document:
    if (original := document.original) and unwanted:
        remove = marc.without_subjects if original.format == "marc" else ris.without_subjects
        original = original._replace(record=remove(original.record, unwanted))
    return replace(document, subjects=[each for each in document.subjects if each not in unwanted], original=original)
