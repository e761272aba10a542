"""The Reconciliation Service API 0.2, by which OpenRefine matches a column's values to concepts."""

import os
from difflib import SequenceMatcher
from importlib.metadata import version
from typing import Annotated, Any

from flask import render_template, url_for
from pydantic import BaseModel, Field, Json
from typing_extensions import TypedDict
from werkzeug import Response
from werkzeug.exceptions import NotFound

from kvindex.documents.document import Document
from kvindex.server.api.operations import operation
from kvindex.server.api.terms import label_language, project_with
from kvindex.server.project import Project
from kvindex.vocabulary.label_index import MAX_QUERY_CHARACTERS, search_key

BATCH_SIZE, MAX_QUERIES, MAX_CANDIDATES, PAGE = 50, 1000, 100, 20
_CONCEPT = {"id": "http://www.w3.org/2004/02/skos/core#Concept", "name": "Concept"}
_ENDPOINTS = ("/reconcile/<vocab_id>", "/reconcile/<vocab_id>/<language>")


class Query(BaseModel):
    """Types and properties are accepted, and have no effect."""

    query: str | float = ""
    limit: int = Field(10, ge=0)


_Queries = Annotated[
    Json[Annotated[dict[str, Query], Field(max_length=MAX_QUERIES)]], Field(examples=['{"q0": {"query": "rice"}}'])
]


class QueryForm(BaseModel):
    queries: _Queries


class OptionalQueries(BaseModel):
    queries: _Queries | None = None


class Prefix(BaseModel):
    prefix: str
    cursor: int = Field(0, ge=0, le=10_000, description="How many suggestions to skip.")


class Identifier(BaseModel):
    id: str


class Entity(TypedDict):
    id: str
    name: str
    description: str


class Candidate(Entity):
    type: list[dict[str, str]]
    score: float
    match: bool


class Candidates(TypedDict):
    result: list[Candidate]


class Entities(TypedDict):
    result: list[Entity]


@operation("GET", *_ENDPOINTS)
def show_manifest(vocab_id: str, query: OptionalQueries, language: str = "") -> dict[str, Any]:
    """The service's manifest or, given `queries`, their candidates."""
    project = project_with(vocab_id)
    lang = label_language(project, language)
    if query.queries is not None:
        return _answer(project, lang, query.queries)
    endpoint = url_for("api.show_manifest", vocab_id=vocab_id, language=lang, _external=True)
    preview = f"{endpoint}/preview?id={{{{id}}}}"
    shared = os.path.commonprefix(list(project.vocabulary.uris))  # noqa: RUF071 (these are URIs, not paths)
    return {
        "versions": ["0.2"],
        "name": f"{vocab_id} ({lang})",
        "serviceVersion": version("kvindex"),
        "identifierSpace": shared[: max(map(shared.rfind, "/#:")) + 1] or endpoint,
        "schemaSpace": _CONCEPT["id"],
        "defaultTypes": [_CONCEPT],
        "batchSize": BATCH_SIZE,
        "view": {"url": preview},
        "preview": {"url": preview, "width": 420, "height": 240},
        "suggest": {"entity": {"service_url": endpoint, "service_path": "/suggest"}},
    }


@operation("POST", *_ENDPOINTS)
def reconcile(vocab_id: str, form: QueryForm, language: str = "") -> dict[str, Candidates]:
    """Candidates for each query, scored from 0 to 100.

    A candidate is a match only if the query is its URI, or names it and no other concept.
    """
    project = project_with(vocab_id)
    return _answer(project, label_language(project, language), form.queries)


@operation("GET", f"{_ENDPOINTS[1]}/suggest")
def suggest_entities(vocab_id: str, language: str, query: Prefix) -> Entities:
    """Concepts for what a person is typing."""
    project = project_with(vocab_id)
    lang, lookup = label_language(project, language), project.vocabulary.lookup
    hits = lookup.search(query.prefix, lang, query.cursor + PAGE)
    concepts = lookup.resolve(query.prefix, None, lang) or [concept for concept, _ in hits]
    return {"result": [_entity(project, concept, lang) for concept in concepts[query.cursor :]]}


@operation("GET", f"{_ENDPOINTS[1]}/preview")
def preview(vocab_id: str, language: str, query: Identifier) -> Response:
    """A small page about a concept, which any site may show in a frame."""
    project = project_with(vocab_id)
    lang, vocabulary = label_language(project, language), project.vocabulary
    if not (found := vocabulary.lookup.resolve(query.id, None, lang)):
        raise NotFound("No concept has this URI.")
    page = render_template(
        "preview.html",
        concept=vocabulary.concept(found[0], lang),
        lang=lang,
        label_of=lambda uri: vocabulary.label(vocabulary.lookup.resolve(uri, None, lang)[0], lang),
    )
    return Response(page, 200, {"Content-Security-Policy": "default-src 'none'; style-src 'self'"}, "text/html")


def _answer(project: Project, lang: str, queries: dict[str, Query]) -> dict[str, Candidates]:
    texts = [str(each.query).strip()[:MAX_QUERY_CHARACTERS] for each in queries.values()]
    return {
        key: {"result": _candidates(project, lang, text, named, min(query.limit, MAX_CANDIDATES))}
        for (key, query), text, named in zip(queries.items(), texts, _named(project, lang, texts), strict=True)
    }


def _named(project: Project, lang: str, texts: list[str]) -> list[list[int]]:
    """The concepts that indexing would find in each text: inflected, in another order, or among other words."""
    named: list[list[int]] = [[] for _ in texts]
    if texts and lang == project.lang:
        found = project.model.matcher.analyze([Document(text) for text in texts]).found
        for text, concept in zip(found.document.tolist(), found.concept.tolist(), strict=True):
            named[text].append(concept)
    return named


def _candidates(project: Project, lang: str, text: str, named: list[int], limit: int) -> list[Candidate]:
    vocabulary, likeness = project.vocabulary, SequenceMatcher(b=_in_any_order(text), autojunk=False)

    def score(label: str) -> float:
        likeness.set_seq1(_in_any_order(label))
        return round(95 * likeness.ratio(), 1)

    scores = {concept: max(map(score, vocabulary.names(concept, lang)), default=0) for concept in named[:PAGE]}
    for concept, label in vocabulary.lookup.search(text, lang, max(limit, PAGE)):
        scores[concept] = max(scores.get(concept, 0), score(label))
    certain = vocabulary.lookup.resolve(text, text, lang)
    scores |= dict.fromkeys(certain, 100)
    return [
        {**_entity(project, concept, lang), "type": [_CONCEPT], "score": scores[concept], "match": [concept] == certain}
        for concept in sorted(scores, key=lambda concept: -scores[concept])[:limit]
    ]


def _in_any_order(text: str) -> str:
    return " ".join(sorted(search_key(text).split()))


def _entity(project: Project, concept: int, lang: str) -> Entity:
    about = project.vocabulary.concept(concept, lang)
    return {
        "id": about.uri,
        "name": about.label,
        "description": next(iter(about.notes), "; ".join(about.synonyms))[:300],
    }
