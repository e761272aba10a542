"""MARC 21 and MARCXML: each record as it came, with a 650 or 651 and an 883 for each term that it lacks.

The 883 says that a program made the field, so a term that a person chose has none.
"""

import re
import textwrap
from collections.abc import Collection, Iterable, Sequence
from copy import copy
from datetime import date
from itertools import count
from xml.etree.ElementTree import tostring

from pymarc import Field, Indicators, Record, Subfield
from pymarc.marcxml import record_to_xml_node

from kvindex.base.errors import InputError
from kvindex.base.xml import writable
from kvindex.documents.document import Document, Subject
from kvindex.documents.readers.marc import (
    MAX_RECORD_BYTES,
    PROCESS,
    SCHEME_OF_INDICATOR,
    SUBJECT_TAGS,
    subject_of,
    to_document,
)
from kvindex.documents.reviewed import additions
from kvindex.documents.writers import Terms, Writer, best_first, encoded
from kvindex.vocabulary.cataloguing import places, source_code
from kvindex.vocabulary.mesh_names import qualifier_names

_MAX_FIELD_BYTES = 9_999
_FIELD_CHARACTERS = 2_400  # fit in a field even at four bytes each
_INDICATOR_OF_SCHEME = {scheme: indicator for indicator, scheme in SCHEME_OF_INDICATOR.items()}
_XML_HEADER = b'<?xml version="1.0" encoding="UTF-8"?>\n<collection xmlns="http://www.loc.gov/MARC21/slim">\n'


def as_marc(record: Record, name: str) -> bytes:
    # pymarc writes an oversized record without complaint, and nothing can read it.
    data: bytes = record.as_marc()
    if len(data) > MAX_RECORD_BYTES or (
        len(data) > _MAX_FIELD_BYTES and any(len(field.as_marc("utf-8")) > _MAX_FIELD_BYTES for field in record.fields)
    ):
        raise InputError(f"record {name}", "it is too long for MARC's binary format", "Use --format marcxml.")
    return data


def as_marcxml(record: Record, name: str) -> bytes:
    record.leader.coding_scheme = "a"
    node = record_to_xml_node(record)  # type: ignore[no-untyped-call]
    return encoded(writable(tostring(node, encoding="unicode")) + "\n")


def _with_terms(document: Document, terms: Sequence[Terms]) -> Record:
    if document.original and document.original.format == "marc":
        record: Record = copy(document.original.record)
        record.fields = list(record.fields)
    else:
        record = _new_record(document, terms)
    present = {key for subject in _with_schemes(document, terms) for key in _keys(subject)}
    taken = {re.split(r"\D", link)[0].lstrip("0") for link in _links(record.fields)}
    links = (f"{number}\\p" for number in count(1) if str(number) not in taken)
    for each, source in best_first(terms):
        subject = Subject(each.uri, each.label, scheme=source_code(each.uri, source.lang))
        if not present & _keys(subject):
            present |= _keys(subject)
            subheadings, major, reviewed = additions(each)
            if reviewed:
                # MeSH's subheadings are not a chain of subdivisions: each makes a heading of its own.
                for name in subheadings or [""]:
                    chosen = subject._replace(subheadings=(name,) if name else (), major=major)
                    _insert(record, _subject_field(chosen, each.uri in places(source.vocabulary)))
                continue
            link = next(links)
            _insert(record, _subject_field(subject, each.uri in places(source.vocabulary), link))
            provenance = [("8", link), ("a", PROCESS), ("c", f"{each.score:.4f}"), ("d", f"{date.today():%Y%m%d}")]
            _insert(record, _field("883", "0 ", provenance))
    return record


def without_subjects(record: Record, unwanted: Collection[Subject]) -> Record:
    """The record less these subjects, and less the 883 fields that told where they came from."""
    fields = [each for each in record.get_fields(*SUBJECT_TAGS) if subject_of(each).uri or subject_of(each).label]
    gone = [
        field for field, subject in zip(fields, to_document(record, "").subjects, strict=True) if subject in unwanted
    ]
    rest = copy(record)
    rest.fields = [each for each in record.fields if all(each is not field for field in gone)]
    loose = _links(gone) - _links(each for each in rest.fields if each.tag != "883")
    rest.fields = [each for each in rest.fields if not (each.tag == "883" and set() < _links([each]) <= loose)]
    return rest


def amended(record: Record, subjects: Collection[Subject], subheadings: Sequence[str], major: bool) -> Record:
    """The record with new subheadings and emphasis for one heading. Its places, periods and forms stay."""
    own = [each for each in record.get_fields(*SUBJECT_TAGS) if subject_of(each) in subjects]
    if not own:
        return record
    was_major = any(each.major for each in subjects)

    def with_subfields(field: Field, subfields: list[Subfield]) -> Field:
        level = field.indicator1 if major == was_major or field.tag != "650" else "1" if major else "2"
        return Field(field.tag, Indicators(level, field.indicator2), subfields)

    def is_wanted(subfield: Subfield) -> bool:
        return subfield.code != "x" or _subheading(subfield.value) in map(_subheading, subheadings)

    fields = [with_subfields(each, list(filter(is_wanted, each.subfields))) for each in own]
    present = {_subheading(name) for each in fields for name in each.get_subfields("x")}
    heading, source = ([each for each in own[0].subfields if each.code in codes] for codes in ("a", "02"))
    fields += [
        with_subfields(own[0], [*heading, Subfield("x", name), *source])
        for name in subheadings
        if _subheading(name) not in present
    ]
    fields = [each for each in fields if not subheadings or each.get_subfields(*"vxyz")]
    first = next(at for at, each in enumerate(record.fields) if each is own[0])
    changed = copy(record)
    changed.fields = [each for each in record.fields if all(each is not field for field in own)]
    changed.fields[first:first] = {str(each): each for each in fields}.values()
    return changed


def _subheading(text: str) -> str:
    name = text.strip(" .").lower()
    return qualifier_names().get(name, name)


def _links(fields: Iterable[Field]) -> set[str]:
    return {link for field in fields for link in field.get_subfields("8")}


def _with_schemes(document: Document, terms: Sequence[Terms]) -> list[Subject]:
    """The document's own subjects. A URI tells the vocabulary where the file did not."""
    # In MARC, a term without a source is uncontrolled. Elsewhere, a bare label is the term that is suggested with it.
    is_marc = document.original and document.original.format == "marc"
    uris = {} if is_marc else {each.label.casefold(): each.uri for each, _ in best_first(terms)}
    subjects = [
        each if each.uri or each.scheme else each._replace(uri=uris.get(str(each).casefold()))
        for each in document.subjects
    ]
    return [
        each._replace(scheme=source_code(each.uri, terms[0].lang)) if each.uri and not each.scheme else each
        for each in subjects
    ]


def _keys(subject: Subject) -> set[tuple[str | None, str]]:
    """A term is the same if it has the same URI, or the same label in the same vocabulary."""
    keys = {
        ("uri", (subject.uri or "").partition(":")[2]),
        (subject.scheme, (subject.label or "").casefold().rstrip(".")),
    }
    return {key for key in keys if key[1]}


def _subject_field(subject: Subject, is_place: bool, link: str | None = None) -> Field:
    scheme = subject.scheme
    source = _INDICATOR_OF_SCHEME.get(scheme, "7") if scheme else "4"
    subfields = [("8", link), ("a", str(subject)), *(("x", each) for each in subject.subheadings), ("0", subject.uri)]
    # $2 goes only with the second indicator 7.
    subfields.append(("2", scheme if source == "7" else None))
    level = "1" if subject.major and not is_place else " "
    return _field("651" if is_place else "650", level + source, subfields)


def _new_record(document: Document, terms: Sequence[Terms]) -> Record:
    metadata = document.metadata
    # An article is part of a serial. Anything else is taken for a monograph.
    record = Record(leader=f"00000na{'b' if metadata.get('journal') else 'm'} a22000003u 4500")
    fields = [
        Field("001", data=writable(document.id)),
        _field("024", "7 ", [("a", metadata.get("doi")), ("2", metadata.get("doi") and "doi")]),
        _field("245", "00", [("a", document.full_title[:_FIELD_CHARACTERS])]),
        _field("264", " 1", [("c", metadata.get("year"))]),
        *(
            _field("520", "3 ", [("a", part)])
            for part in textwrap.wrap(str(metadata.get("abstract", "")), _FIELD_CHARACTERS, break_on_hyphens=False)
        ),
        *(
            _subject_field(each, any(_is_place(each, source) for source in terms))
            for each in _with_schemes(document, terms)
        ),
        _field("773", "0 ", [("t", metadata.get("journal")), ("x", metadata.get("issn"))]),
    ]
    record.fields = sorted((each for each in fields if each.data or each.subfields), key=lambda each: each.tag)
    return record


def _is_place(subject: Subject, source: Terms) -> bool:
    concepts = source.vocabulary.lookup.resolve(subject.uri, subject.label, source.lang)
    return any(source.vocabulary.uris[concept] in places(source.vocabulary) for concept in concepts)


def _field(tag: str, indicators: str, subfields: Sequence[tuple[str, object]]) -> Field:
    # Control characters are MARC's delimiters.
    kept = [Subfield(code, writable(str(value))) for code, value in subfields if value]
    return Field(tag, Indicators(*indicators), kept)


def _insert(record: Record, field: Field) -> None:
    """After the last field whose tag is not higher. Records often have local 9XX fields near their top."""
    earlier = (at for at in reversed(range(len(record.fields))) if record.fields[at].tag <= field.tag)
    record.fields.insert(next(earlier, -1) + 1, field)


def _render_marc(document: Document, terms: Sequence[Terms]) -> bytes:
    return as_marc(_with_terms(document, terms), document.id)


def _render_marcxml(document: Document, terms: Sequence[Terms]) -> bytes:
    return as_marcxml(_with_terms(document, terms), document.id)


MARC = Writer(_render_marc)
MARCXML = Writer(_render_marcxml, _XML_HEADER, b"</collection>\n")
