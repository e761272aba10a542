"""Evidence from word statistics: the subjects of similar records, and a linear model of each subject."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from kvindex.base.arrays import Array, Sparse, members, owners, row_of, top_per_row, with_values
from kvindex.base.storage import Strings
from kvindex.evidence.corpus import Corpus
from kvindex.evidence.ridge import KernelRidge, all_similarities
from kvindex.evidence.source import Features, Source
from kvindex.evidence.svm import LinearSvm
from kvindex.evidence.terms import TermSpace, count_terms
from kvindex.evidence.word_model import PREDICTED_CANDIDATES, PREDICTION_FEATURES, describe_predictions
from kvindex.matching.batch import Batch
from kvindex.matching.pairs import Pairs

# The ridge is solved exactly, which takes cubic time and square memory.
MAX_RIDGE_RECORDS = 4000
NEIGHBOURS = 30
VOTED_CANDIDATES = 30
# A large corpus is searched by each text's heaviest terms, and each term's heaviest records.
_INDEXED_TERMS, _QUERY_TERMS, _RECORDS_PER_TERM = 100, 60, 400


class Resemblance(NamedTuple):
    batch: Batch
    neighbours: Sparse  # documents × training records: similarity
    votes: Sparse  # documents × concepts
    predictions: Sparse  # documents × concepts


@dataclass(frozen=True, eq=False)
class Statistics(Source[Resemblance]):
    descriptions: ClassVar = {
        "votes": "similar records that have it",
        "votes_share": "similar records, against the best-supported term",
        "near_votes": "the three most similar records",
        "nearest_similarity": "how like the text the most similar record is",
        "named_nearby": "its prominence in similar records",
        "nearby_keyphraseness": "how often similar records have it when they name it",
        **PREDICTION_FEATURES,
        "large_corpus": "whether the corpus was large",
    }

    space: TermSpace
    index: Sparse  # terms × records
    subjects: Sparse  # records × concepts
    salience: Sparse  # records × concepts
    learner: KernelRidge | LinearSvm
    ids: Strings
    titles: Strings

    @classmethod
    def fit(cls, corpus: Corpus) -> Self:
        space = TermSpace.fit(corpus.terms)
        vectors = space.vectors(corpus.terms)
        learner: KernelRidge | LinearSvm
        if corpus.whole_size <= MAX_RIDGE_RECORDS:
            learner, index = KernelRidge.fit(vectors), vectors.T.tocsr()
        else:
            learner = LinearSvm.fit(vectors, corpus.subjects, corpus.progress)
            index = top_per_row(top_per_row(vectors, _INDEXED_TERMS).T.tocsr(), _RECORDS_PER_TERM)
        ids, titles = (
            Strings.of(each.id for each in corpus.documents),
            Strings.of(each.title for each in corpus.documents),
        )
        return cls(space, index, corpus.subjects, corpus.salience, learner, ids, titles)

    def renumbered(self, successors: Sparse) -> Self:
        space, terms = self.space.renumbered(successors)
        learner = self.learner if isinstance(self.learner, KernelRidge) else self.learner.renumbered(terms, successors)
        subjects = self.subjects @ successors
        subjects = with_values(subjects, np.minimum(subjects.data, 1))
        return type(self)(
            space, terms @ self.index, subjects, self.salience @ successors, learner, self.ids, self.titles
        )

    def survey(self, batch: Batch) -> Resemblance:
        vectors = self.space.vectors(count_terms(batch))
        if isinstance(self.learner, KernelRidge):
            dense = all_similarities(vectors, self.index)
            similarities, predictions = csr_array(dense), self.learner.predict(dense, self.subjects)
        else:
            similarities = top_per_row(vectors, _QUERY_TERMS) @ self.index
            predictions = self.learner.predict(vectors)
        neighbours = top_per_row(similarities, NEIGHBOURS)
        return Resemblance(batch, neighbours, _shares(neighbours) @ self.subjects, predictions)

    def propose(self, survey: Resemblance) -> Iterable[Sparse]:
        yield top_per_row(survey.votes, VOTED_CANDIDATES)
        yield top_per_row(survey.predictions, PREDICTED_CANDIDATES)

    def describe(self, survey: Resemblance, pairs: Pairs) -> Features:
        votes = pairs.values_in(survey.votes)
        nearest = top_per_row(survey.neighbours, 1).sum(axis=1)
        return {
            "votes": np.sqrt(votes),
            "votes_share": pairs.share_of_best(votes),
            "near_votes": np.sqrt(pairs.values_in(top_per_row(survey.neighbours, 3) @ self.subjects)),
            "nearest_similarity": np.sqrt(nearest)[pairs.document],
            **describe_predictions(survey.batch, survey.predictions, pairs),
            "large_corpus": np.full(len(pairs), isinstance(self.learner, LinearSvm)),
        }

    def reconsider(self, survey: Resemblance, pairs: Pairs, chances: Array) -> Features:
        shares = _shares(survey.neighbours)
        salience, votes = pairs.values_in(shares @ self.salience), pairs.values_in(survey.votes)
        return {"named_nearby": np.sqrt(salience), "nearby_keyphraseness": np.log1p(votes / (salience + 0.1))}

    def records_with(self, survey: Resemblance, document: int, concept: int) -> list[tuple[int, float]]:
        """(record, similarity) for the document's neighbours that have the concept, most similar first."""
        records, similarities = row_of(survey.neighbours, document)
        neighbour, entry = members(self.subjects.indptr, records)
        having = neighbour[self.subjects.indices[entry] == concept]
        having = having[np.argsort(-similarities[having], kind="stable")]
        return list(zip(records[having].tolist(), similarities[having].tolist(), strict=True))


def _shares(neighbours: Sparse) -> Sparse:
    """Each neighbour's share of the vote."""
    rows, weights = owners(neighbours.indptr), neighbours.data**2
    return with_values(neighbours, weights / (np.bincount(rows, weights)[rows] + 1e-3))
