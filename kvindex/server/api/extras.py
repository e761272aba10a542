"""The calls that kvindex adds to Annif's."""

from flask import abort
from pydantic import BaseModel, Field
from sqlalchemy import select
from typing_extensions import TypedDict

from kvindex.server.access import Access
from kvindex.server.api import shapes
from kvindex.server.api.operations import operation
from kvindex.server.api.terms import label_language, project_with, results
from kvindex.server.shelf import shelf
from kvindex.server.store.database import db
from kvindex.vocabulary.vocabulary import Concept


class Search(BaseModel):
    query: str = Field(description="Words, or parts of words, of a label or synonym.", examples=["ric"])
    limit: int = Field(20, ge=1, le=1000)
    language: shapes.Language = ""


class Hit(TypedDict):
    uri: str
    label: str
    notation: str | None
    matched: str


class Hits(TypedDict):
    results: list[Hit]


class Term(BaseModel):
    uri: str
    language: shapes.Language = ""


class Health(TypedDict):
    status: str


# Evidence names similar training records, which are stored work: other sites may not read it.
@operation("POST", "/v1/projects/<project_id>/explain", access=Access.PROGRAM)
def explain(project_id: str, body: shapes.TextToExplain) -> shapes.Results:
    """Terms for a text, each with its evidence. Offsets count code points."""
    project = shelf().project(project_id)
    lang = label_language(project, body.language)
    terms = project.suggest(body.document(), body.limit, body.threshold, qualifiers=body.qualifiers)
    return {"results": results(project, terms, lang)}


@operation("GET", "/v1/vocabs/<vocab_id>/search")
def search(vocab_id: str, query: Search) -> Hits:
    """Complete what a person is typing, whatever its case and accents."""
    project = project_with(vocab_id)
    vocabulary, lang = project.vocabulary, label_language(project, query.language)
    hits = vocabulary.lookup.search(query.query, lang, query.limit)
    headings = ((*vocabulary.heading(concept, lang), matched) for concept, matched in hits)
    return {"results": [Hit(uri=uri, label=label, notation=code, matched=text) for uri, label, code, text in headings]}


@operation("GET", "/v1/vocabs/<vocab_id>/concept")
def show_concept(vocab_id: str, query: Term) -> Concept:
    """A concept with its synonyms, notes and links. A deprecated URI gives its replacement."""
    project = project_with(vocab_id)
    lang = label_language(project, query.language)
    found = project.vocabulary.lookup.resolve(query.uri, None, lang) or abort(404, "No concept has this URI.")
    return project.vocabulary.concept(found[0], lang)


@operation("GET", "/health", access=Access.PUBLIC)
def health() -> Health:
    """Status 200 if the database answers and the models are loaded, else 503."""
    db().execute(select(1))
    return {"status": "ok"} if shelf().projects else abort(503)
