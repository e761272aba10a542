"""Naming a project's terms in the language that a request asks for."""

from collections.abc import Sequence
from typing import cast

from flask import abort

from kvindex.documents.jsonl import result_of
from kvindex.documents.suggestion import Suggestion
from kvindex.server.api.shapes import Result
from kvindex.server.project import Project
from kvindex.server.shelf import shelf
from kvindex.text.languages import primary_code


def project_with(vocab_id: str) -> Project:
    return shelf().vocabularies.get(vocab_id) or abort(404, f"Vocabulary '{vocab_id}' not found")


def label_language(project: Project, wanted: str) -> str:
    if not wanted or wanted == project.lang:
        return project.lang
    if (code := primary_code(wanted)) not in project.languages:
        abort(400, f"The vocabulary has no labels in {wanted[:40]!r}. Choose from: {', '.join(project.languages)}.")
    return code


def results(project: Project, suggestions: Sequence[Suggestion], lang: str) -> list[Result]:
    found = [cast(Result, result_of(each)) for each in suggestions]
    if lang != project.lang:
        for result in found:
            concept = project.vocabulary.lookup.resolve(result["uri"], None, lang)[0]
            result["label"] = project.vocabulary.heading(concept, lang)[1]
    return found
