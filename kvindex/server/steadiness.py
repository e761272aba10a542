"""Keeping a text's scores the same, whatever other texts are in its batch."""

from dataclasses import replace
from typing import Any

from kvindex.evidence.ridge import KernelRidge
from kvindex.evidence.source import Source
from kvindex.evidence.statistics import Statistics
from kvindex.model.model import Model


def steadied(model: Model) -> Model:
    """A matrix product rounds a row by its place. In double precision, that is lost when features become single."""
    return replace(model, sources=[_steadied(source) for source in model.sources])


def _steadied(source: Source[Any]) -> Source[Any]:
    if isinstance(source, Statistics) and isinstance(source.learner, KernelRidge):
        return replace(source, learner=replace(source.learner, inverse=source.learner.inverse.astype(float)))
    return source
