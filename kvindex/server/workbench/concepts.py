"""A concept as the pages show it."""

from functools import lru_cache
from typing import Any

from flask import abort

from kvindex.base.arrays import row_of
from kvindex.server.project import Project
from kvindex.vocabulary.mesh_names import descriptor_number, qualifier_codes
from kvindex.vocabulary.vocabulary import Kind, Vocabulary

LINKS = ("broader", "narrower", "related")


def number_of(project: Project, uri: str) -> int | None:
    concepts = project.vocabulary.lookup.resolve(uri, None, project.lang)
    return concepts[0] if len(concepts) == 1 else None


def required(project: Project, uri: str) -> int:
    number = number_of(project, uri)
    return abort(404, f"{project.vocabulary.name} has no concept {uri[:200]}.") if number is None else number


def subheadings_of(project: Project, number: int) -> list[str]:
    """Those that MeSH allows with the descriptor. An edition that lists no pairs allows all."""
    if _has_pairs(project.vocabulary):
        return project.vocabulary.concept(number, project.lang).qualifiers
    return sorted(qualifier_codes()) if descriptor_number(project.vocabulary.uris[number]) else []


@lru_cache(maxsize=16)
def _has_pairs(vocabulary: Vocabulary) -> bool:
    return bool((vocabulary.literal_kinds == Kind.QUALIFIERS).any())


def in_brief(project: Project, number: int) -> dict[str, Any]:
    uri, label, notation = project.vocabulary.heading(number, project.lang)
    narrower = len(row_of(project.vocabulary.narrower, number)[0])
    return {"uri": uri, "label": label, "notation": notation, "narrower": narrower}


def by_label(project: Project, numbers: list[int]) -> list[int]:
    return sorted(numbers, key=lambda number: project.vocabulary.heading(number, project.lang)[1].casefold())


def in_full(project: Project, number: int) -> dict[str, Any]:
    concept = project.vocabulary.concept(number, project.lang)
    linked = {kind: by_label(project, row_of(getattr(project.vocabulary, kind), number)[0].tolist()) for kind in LINKS}
    subheadings = [{"name": name, "code": qualifier_codes().get(name)} for name in subheadings_of(project, number)]
    links = {kind: [in_brief(project, each) for each in others] for kind, others in linked.items()}
    return vars(concept) | links | {"subheadings": subheadings}
