"""Accepting terms without review, at a chosen precision, and checking that on a random sample."""

import math
import random
from dataclasses import dataclass

import numpy as np
from sqlalchemy import select, update

from kvindex.base.arrays import Array
from kvindex.reports.output.wording import counted
from kvindex.server.store.collections import Assignment, Collection, Content, Item
from kvindex.server.store.database import db
from kvindex.server.store.reviewed import IS_REVIEWED, with_reviews
from kvindex.server.store.reviews import ACCEPTED, Review, agreed, counting


@dataclass(frozen=True)
class Plan:
    threshold: float
    documents: list[int]  # those with a suggestion that reaches it
    terms: int
    coverage: float  # the share of these documents' suggestions that do
    sample: int

    def __str__(self) -> str:
        return (
            f"{counted(self.terms, 'term')} in {counted(len(self.documents), 'document')}: those that score "
            f"{self.threshold:.0%} or more, which are {self.coverage:.0%} of these documents' suggestions. "
            f"The sample for review has {counted(self.sample, 'document')}."
        )


@dataclass(frozen=True)
class Check:
    documents: int
    terms: int
    confirmed: int


def threshold_for(scores: Array, precision: float) -> float | None:
    """The lowest score such that the mean of all that reach it, which is their expected precision, is high enough."""
    values, counts = (each[::-1] for each in np.unique(scores, return_counts=True))
    enough = np.flatnonzero(np.cumsum(values * counts) / np.cumsum(counts) >= precision)
    return float(values[enough[-1]]) if len(enough) else None


def plan(collection: Collection, precision: float, sample_share: float) -> Plan | None:
    """For the documents that nobody has begun or been assigned."""
    query = select(Item.id, Content.suggestions).join(Content)
    untouched = [Item.id.not_in(select(table.document_id)) for table in (Review, Assignment)]
    rows = db().execute(query.where(Item.collection_id == collection.id, *untouched)).all()
    owners = np.array([number for number, suggestions in rows for _ in suggestions], int)
    scores = np.array([each["score"] for _, suggestions in rows for each in suggestions], float)
    if (threshold := threshold_for(scores, precision)) is None:
        return None
    documents, terms = np.unique(owners[scores >= threshold]), int((scores >= threshold).sum())
    coverage = terms / int(np.isin(owners, documents).sum())
    return Plan(threshold, documents.tolist(), terms, coverage, math.ceil(round(sample_share * len(documents), 6)))


def carry_out(collection: Collection, chosen: Plan) -> None:
    """It takes the place of any earlier plan."""
    withdraw(collection)
    sample = set(random.sample(chosen.documents, chosen.sample))
    rows = [{"id": each, "threshold": chosen.threshold, "sampled": each in sample} for each in chosen.documents]
    db().execute(update(Item), rows)


def withdraw(collection: Collection) -> None:
    db().execute(update(Item).where(Item.collection_id == collection.id).values(threshold=None, sampled=False))


def check(collection: Collection) -> Check:
    """How many of the automatic terms in the sample the indexers accepted."""
    documents = terms = confirmed = 0
    for item, reviews in with_reviews(db(), Item.collection_id == collection.id, Item.sampled.expression, IS_REVIEWED):
        accepted = {each.uri for each in agreed(counting(reviews)) if each.verdict == ACCEPTED}
        automatic = {each.uri for each in item.automatic}
        documents, terms, confirmed = documents + 1, terms + len(automatic), confirmed + len(automatic & accepted)
    return Check(documents, terms, confirmed)
