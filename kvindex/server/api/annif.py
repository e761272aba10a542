"""The calls of Annif's REST API, version 1."""

import logging
from importlib.metadata import version

from flask import current_app

from kvindex.documents.document import Document, Subject
from kvindex.server.access import Access
from kvindex.server.api import shapes
from kvindex.server.api.operations import operation
from kvindex.server.api.terms import label_language, results
from kvindex.server.project import Project
from kvindex.server.shelf import shelf
from kvindex.server.store.database import db
from kvindex.server.store.models import keep_lessons
from kvindex.text.detection import language_scores

logger = logging.getLogger(__name__)


@operation("GET", "/v1/")
def show_info() -> shapes.Info:
    """The service's name and version."""
    return {"title": "kvindex", "version": version("kvindex")}


@operation("GET", "/v1/vocabs")
def list_vocabularies() -> shapes.Vocabularies:
    """The projects' vocabularies."""
    return {"vocabs": [_vocabulary_info(project) for project in shelf().vocabularies.values()]}


@operation("GET", "/v1/projects")
def list_projects() -> shapes.Projects:
    """The models on offer."""
    return {"projects": [_project_info(project) for project in shelf().projects.values()]}


@operation("GET", "/v1/projects/<project_id>")
def show_project(project_id: str) -> shapes.ProjectInfo:
    """One model. Its id is its file's name without the extension."""
    return _project_info(shelf().project(project_id))


@operation("POST", "/v1/projects/<project_id>/suggest")
def suggest(project_id: str, form: shapes.TextForm) -> shapes.Results:
    """Terms for a text, best first."""
    project = shelf().project(project_id)
    lang, gatherer = label_language(project, form.language), current_app.extensions["gatherer"]
    terms = gatherer.suggest(project, form.document(), form.limit, form.threshold) if form.limit else []
    return {"results": results(project, terms, lang)}


@operation("POST", "/v1/projects/<project_id>/suggest-batch")
def suggest_batch(project_id: str, query: shapes.Choice, body: shapes.Batch) -> list[shapes.DocumentResults]:
    """Terms for each of up to 32 texts, in their order."""
    project = shelf().project(project_id)
    lang = label_language(project, query.language)
    answers = project.suggest_many((each.document() for each in body.documents), query.limit or 1, query.threshold)
    return [
        {"results": results(project, terms[: query.limit], lang), "document_id": given.document_id}
        for given, (_, terms) in zip(body.documents, answers, strict=True)
    ]


@operation("POST", "/v1/projects/<project_id>/learn", access=Access.PROGRAM)
def learn(project_id: str, body: list[shapes.IndexedText]) -> None:
    """Keep texts with their right subjects, for the project's next training.

    Suggestions change once an administrator has trained a model and switched to it. A text that is sent again
    replaces its earlier subjects.
    """
    project = shelf().project(project_id)
    documents = [
        Document(each.text, each.document_id or "", [Subject(s.uri, s.label) for s in each.subjects], each.metadata)
        for each in body
        if each.text.strip() and each.subjects is not None
    ]
    if left_out := len(body) - len(documents):
        logger.warning("learn: %d of %d records lack a text or subjects, and teach nothing.", left_out, len(body))
    keep_lessons(db(), project.id, documents)
    db().commit()


@operation("POST", "/v1/detect-language")
def detect_language(body: shapes.LanguageQuestion) -> shapes.LanguageScores:
    """How well the text fits each language, best first. The language `null` stands for none of them."""
    scores = language_scores(body.text, body.languages)
    return {"results": [{"language": language, "score": score} for language, score in scores.items()]}


def _vocabulary_info(project: Project) -> shapes.VocabularyInfo:
    size = len(project.vocabulary)
    return {"vocab_id": project.vocabulary_id, "languages": project.languages, "size": size, "loaded": True}


def _project_info(project: Project) -> shapes.ProjectInfo:
    return {
        "project_id": project.id,
        "name": project.id,
        "language": project.lang,
        "backend": {"backend_id": "kvindex"},
        "vocab": _vocabulary_info(project),
        "vocab_language": project.lang,
        "is_trained": True,  # Clients take this for "can suggest", which needs no training here.
        "modification_time": project.modified,
        "metadata_fields": [],  # Annif's page would ask for these, and no model needs any.
    }
