"""The vocabulary browser, and the look-ups behind autocomplete and the review page."""

from typing import Any

import numpy as np
from flask import render_template, request

from kvindex.base.arrays import row_of
from kvindex.server.project import Project
from kvindex.server.shelf import shelf
from kvindex.server.workbench import concepts
from kvindex.server.workbench.routing import PAGE_ROWS, blueprint, chosen_project, page_of

_COMPLETIONS, _MAX_MATCHES, _MAX_QUERY_LENGTH = 12, 1000, 300
_MAX_PATHS = 8


@blueprint.get("/vocabulary")
def browse() -> str:
    project = chosen_project()
    values: dict[str, Any] = {"project": project, "projects": shelf().projects}
    if uri := request.args.get("uri"):
        number = concepts.required(project, uri)
        paths = [[concepts.in_brief(project, each) for each in path] for path in _paths_to(project, number)]
        return render_template(
            "vocabulary/concept.html", concept=concepts.in_full(project, number), paths=paths, **values
        )
    query = request.args.get("q", "").strip()
    listed = _search(project, _MAX_MATCHES) if query else [(each, "") for each in _top_concepts(project)]
    page = page_of(len(listed))
    rows = [
        concepts.in_brief(project, each)
        | {"matched": matched, "notes": project.vocabulary.concept(each, project.lang).notes}
        for each, matched in listed[(page - 1) * PAGE_ROWS : page * PAGE_ROWS]
    ]
    return render_template("vocabulary/list.html", rows=rows, query=query, total=len(listed), page=page, **values)


def _top_concepts(project: Project) -> list[int]:
    """Those that head a hierarchy come before those that stand alone."""
    vocabulary = project.vocabulary
    is_top, has_narrower = np.diff(vocabulary.broader.indptr) == 0, np.diff(vocabulary.narrower.indptr) > 0
    groups = (np.flatnonzero(is_top & which).tolist() for which in (has_narrower, ~has_narrower))
    return [each for group in groups for each in concepts.by_label(project, group)]


def _paths_to(project: Project, number: int) -> list[list[int]]:
    """From the top down to the concept's parents. A cycle ends a path."""
    paths: list[list[int]] = []
    waiting = [[number]]
    while waiting and len(paths) < _MAX_PATHS:
        path = waiting.pop()
        parents = [each for each in row_of(project.vocabulary.broader, path[0])[0].tolist() if each not in path]
        waiting += [[each, *path] for each in reversed(concepts.by_label(project, parents))]
        if not parents and len(path) > 1:
            paths.append(path[:-1])
    return paths


def _search(project: Project, limit: int) -> list[tuple[int, str]]:
    query = request.args.get("q", "")[:_MAX_QUERY_LENGTH].strip()
    if (number := concepts.number_of(project, query)) is not None:
        return [(number, query)]
    return project.vocabulary.lookup.search(query, project.lang, limit) if query else []


@blueprint.get("/work/concepts")
def complete() -> dict[str, Any]:
    project = chosen_project()
    return {
        "results": [
            concepts.in_brief(project, each) | {"matched": label} for each, label in _search(project, _COMPLETIONS)
        ]
    }


@blueprint.get("/work/concept")
def concept() -> dict[str, Any]:
    project = chosen_project()
    return concepts.in_full(project, concepts.required(project, request.args.get("uri", "")))
