"""Pages on which to try categories, word similarity and patterns. They store nothing."""

from itertools import pairwise
from typing import Any, get_args

from flask import abort, render_template, request

from kvindex.base.errors import InputError
from kvindex.categories.similarity import Space, known
from kvindex.patterns.entities import Entity
from kvindex.patterns.extraction import Merge, Patterns
from kvindex.server.shelf import shelf
from kvindex.server.workbench import categories
from kvindex.server.workbench.adding import MAX_CHARACTERS
from kvindex.server.workbench.routing import blueprint, chosen_project

_CATEGORIES, _NEAREST_WORDS, _MAX_COMPARED = 8, 15, 200
_ENTITIES_SHOWN, _EXCERPT_CHARACTERS = 200, 600


def text_in(field: str) -> str:
    text = request.form.get(field, "").replace("\r\n", "\n")
    return text if len(text) <= MAX_CHARACTERS else abort(413, f"Give at most {MAX_CHARACTERS:,} characters.")


@blueprint.route("/tools/categories", methods=["GET", "POST"])
def try_categories() -> str:
    text = text_in("text")
    results = {
        title: categories.scheme(name).assign(text, _CATEGORIES, explain=True)
        for name, title in categories.SCHEMES.items()
        if text.strip()
    }
    return render_template("tools/categories.html", text=text, results=results)


@blueprint.route("/tools/similarity", methods=["GET", "POST"])
def try_similarity() -> str:
    query, others = text_in("query").strip(), text_in("others")
    results: dict[str, Any] = {}
    if query:
        try:
            results = _compared(query, [line.strip() for line in others.splitlines() if line.strip()])
        except InputError as problem:
            results = {"problem": problem}
    return render_template("tools/similarity.html", query=query, others=others, **results)


def _compared(query: str, others: list[str]) -> dict[str, Any]:
    if len(others) > _MAX_COMPARED:
        raise InputError("Compare with", f"there are {len(others):,} lines", f"Give at most {_MAX_COMPARED}.")
    space = Space(categories.scheme("jd"))
    vector, *theirs = space.of_texts([query, *others])
    nearest = space.nearest_words(known(vector, query), _NEAREST_WORDS)
    compared = [(name, float(each @ vector) if each.any() else None) for name, each in zip(others, theirs, strict=True)]
    return {
        "nearest": nearest,
        "compared": sorted(compared, key=lambda pair: 2 if pair[1] is None else -pair[1]),
        "disciplines": space.scheme.assign(query, method="jdi"),
    }


@blueprint.route("/tools/patterns", methods=["GET", "POST"])
def try_patterns() -> str:
    project, source, text = chosen_project(), text_in("patterns"), text_in("text")
    merge: Merge = next((each for each in get_args(Merge) if each == request.form.get("merge")), "paragraph")
    values: dict[str, Any] = {"source": source, "text": text, "merge": merge, "project": project}
    if source.strip():
        try:
            patterns = Patterns.parse(source, project.vocabulary, project.lang, source="Patterns")
            entities = patterns.extract(text, merge)
            values |= {
                "total": len(entities),
                "entities": [(each, _pieces(each)) for each in entities[:_ENTITIES_SHOWN]],
            }
        except InputError as problem:
            values["problem"] = problem
    return render_template("tools/patterns.html", projects=shelf().projects, **values)


def _pieces(entity: Entity) -> list[tuple[str, bool]]:
    """The start of its text, cut where its values begin and end, and whether each piece is in one."""
    shown = min(entity.end, entity.start + _EXCERPT_CHARACTERS)
    spans = [each for each in entity.spans.values() if each != (entity.start, entity.end)] or entity.spans.values()
    cuts = sorted({entity.start, shown, *(min(max(at, entity.start), shown) for span in spans for at in span)})
    return [
        (entity.text[start - entity.start : end - entity.start], any(low <= start < high for low, high in spans))
        for start, end in pairwise(cuts)
    ] + [("…", False)] * (shown < entity.end)
