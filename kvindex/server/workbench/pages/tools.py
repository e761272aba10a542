"""Pages on which to try categories and word similarity. They store nothing."""

from typing import Any

from flask import abort, render_template, request

from kvindex.base.errors import InputError
from kvindex.categories.similarity import Space, known
from kvindex.server.workbench import categories
from kvindex.server.workbench.adding import MAX_CHARACTERS
from kvindex.server.workbench.routing import blueprint

_CATEGORIES, _NEAREST_WORDS, _MAX_COMPARED = 8, 15, 200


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
