"""RDF: a dct:subject statement for each term. The Turtle is also valid N-Triples."""

from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from kvindex.documents.document import Document
from kvindex.documents.writers import Terms, Writer, best_first, encoded
from kvindex.vocabulary.uris import escaped, uri_in

_DCT = "http://purl.org/dc/terms/"
_XML_HEADER = f"""<?xml version="1.0" encoding="UTF-8"?>
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dct="{_DCT}">
"""


def _uri_of(document: Document) -> str:
    if (uri := uri_in(document.id)) and ":" in uri:
        return escaped(uri)
    for field, prefix in (("doi", "https://doi.org/"), ("pmid", "https://pubmed.ncbi.nlm.nih.gov/")):
        if value := document.metadata.get(field):
            return escaped(uri_in(str(value)) or prefix + quote(str(value), errors="replace"))
    if document.path:
        return document.path.resolve().as_uri()
    return "urn:kvindex:document:" + quote(document.id, safe="", errors="replace")


def _render_turtle(document: Document, terms: Sequence[Terms]) -> bytes:
    uri = _uri_of(document)
    return encoded("".join(f"<{uri}> <{_DCT}subject> <{escaped(each.uri)}> .\n" for each, _ in best_first(terms)))


def _render_xml(document: Document, terms: Sequence[Terms]) -> bytes:
    subjects = "".join(
        f'  <dct:subject rdf:resource="{escape(escaped(each.uri))}"/>\n' for each, _ in best_first(terms)
    )
    return encoded(f'<rdf:Description rdf:about="{escape(_uri_of(document))}">\n{subjects}</rdf:Description>\n')


TTL = Writer(_render_turtle)
RDF = Writer(_render_xml, _XML_HEADER.encode(), b"</rdf:RDF>\n")
