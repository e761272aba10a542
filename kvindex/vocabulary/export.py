"""A vocabulary as other programs want it: an rdflib graph, a networkx graph, RDF or Annif's tables."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from pyoxigraph import RdfFormat, parse, serialize

from kvindex.base.arrays import row_of
from kvindex.base.files import as_stream
from kvindex.base.tables import as_text_cell
from kvindex.vocabulary.rdf import RDF, SYNTAXES
from kvindex.vocabulary.skos import LITERAL_PROPERTIES, SKOS
from kvindex.vocabulary.uris import escaped
from kvindex.vocabulary.vocabulary import Vocabulary

if TYPE_CHECKING:
    import networkx
    import rdflib

_OWL, _DCT = "http://www.w3.org/2002/07/owl#", "http://purl.org/dc/terms/"
_RELATIONS = ("broader", "narrower", "related")
_quoted = json.JSONEncoder(ensure_ascii=False).encode  # A JSON string is a valid N-Triples one.

# Subject, predicate, and an object that is a URI, a text with its language tag, or a truth value.
_Statement = tuple[str, str, str | tuple[str, str] | bool]


def export(vocabulary: Vocabulary, format_name: str, lang: str) -> str:
    """RDF keeps every language and link. CSV keeps the preferred labels, and TSV those of one language."""
    if format_name == "tsv":
        vocabulary.labels_in(lang)
        return "".join(
            "\t".join([f"<{uri}>", label, notation]).rstrip() + "\n"
            for uri, notation, label in _rows(vocabulary, [lang])
        )
    if format_name == "csv":
        languages = [code for code in vocabulary.languages() if code] or [lang]
        stream = io.StringIO()
        csv.writer(stream).writerows([["uri", "notation", *(f"label_{code}" for code in languages)]])
        csv.writer(stream).writerows(_rows(vocabulary, languages))
        return stream.getvalue()
    # Through N-Triples, because only Oxigraph's parser lets a vocabulary keep identifiers that are not valid URIs.
    lines = as_stream(_as_line(*statement).encode() for statement in _statements(vocabulary))
    triples, prefixes = parse(lines, RdfFormat.N_TRIPLES, lenient=True), {"skos": SKOS, "owl": _OWL, "dcterms": _DCT}
    return (serialize(triples, format=SYNTAXES[f".{format_name}"], prefixes=prefixes) or b"").decode()


def to_rdflib(vocabulary: Vocabulary) -> rdflib.Graph:
    from rdflib import Graph, Literal, URIRef

    graph = Graph()
    for subject, predicate, target in _statements(vocabulary):
        node: URIRef | Literal
        if isinstance(target, tuple):
            node = Literal(target[0], lang=target[1] or None)
        else:
            node = URIRef(target) if isinstance(target, str) else Literal(target)
        graph.add((URIRef(subject), URIRef(predicate), node))
    return graph


def to_networkx(vocabulary: Vocabulary, lang: str) -> networkx.MultiDiGraph[str]:
    import networkx

    uris = list(vocabulary.uris)
    graph: networkx.MultiDiGraph[str] = networkx.MultiDiGraph()
    graph.add_nodes_from((uri, {"label": vocabulary.label(concept, lang)}) for concept, uri in enumerate(uris))
    for concept, uri in enumerate(uris):
        for relation, other in _links(vocabulary, concept):
            graph.add_edge(uri, uris[other], relation)
    return graph


def _links(vocabulary: Vocabulary, concept: int) -> list[tuple[str, int]]:
    return [(name, other) for name in _RELATIONS for other in row_of(getattr(vocabulary, name), concept)[0].tolist()]


def _statements(vocabulary: Vocabulary) -> Iterator[_Statement]:
    properties = {kind: name for name, kind in LITERAL_PROPERTIES.items()}
    uris = [escaped(uri) for uri in vocabulary.uris]
    for concept, uri in enumerate(uris):
        yield uri, RDF + "type", SKOS + "Concept"
        for kind, tag, text in vocabulary.literals(concept):
            if kind in properties:
                yield uri, properties[kind], (text, tag.replace("_", "-"))
        for relation, other in _links(vocabulary, concept):
            yield uri, SKOS + relation, uris[other]
    for row, uri in enumerate(map(escaped, vocabulary.deprecated_uris)):
        yield uri, _OWL + "deprecated", True
        for other in row_of(vocabulary.replacements, row)[0]:
            yield uri, _DCT + "isReplacedBy", uris[other]


def _as_line(subject: str, predicate: str, target: str | tuple[str, str] | bool) -> str:
    if isinstance(target, tuple):
        node = _quoted(target[0]) + (target[1] and f"@{target[1]}")
    else:
        node = f"<{target}>" if isinstance(target, str) else '"true"^^<http://www.w3.org/2001/XMLSchema#boolean>'
    return f"<{subject}> <{predicate}> {node} .\n"


def _rows(vocabulary: Vocabulary, languages: list[str]) -> Iterator[list[str]]:
    """URI, notation, and the label in each language. Annif needs every label, so gaps take another language's."""
    for concept, uri in enumerate(vocabulary.uris):
        labels = [vocabulary.label(concept, lang) for lang in languages]
        yield [as_text_cell(cell) for cell in (uri, vocabulary.notation(concept) or "", *labels)]
