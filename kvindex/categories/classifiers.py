"""Six ways from a text's terms to its categories, behind one interface. All read the same learned tables."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from kvindex.base.arrays import Array, Sparse, row_of, with_values
from kvindex.categories.attribute import Attribute
from kvindex.categories.lexicon import Lexicon
from kvindex.categories.packed import used_columns
from kvindex.categories.term_weights import tfidf
from kvindex.categories.terms import TermKind


@dataclass(frozen=True, eq=False)
class Classifier(ABC):
    """By default a text's score is made of a sum over its terms: `inputs` times `table`."""

    lexicon: Lexicon
    attribute: Attribute

    @abstractmethod
    def scores(self, counts: Sparse) -> Array:
        """Texts × categories, from 0 to 1, for texts × terms counts. 0 is no answer."""

    @abstractmethod
    def table(self, terms: Array) -> Array:
        """Terms × categories: what each term says of each."""

    def inputs(self, counts: Sparse) -> Sparse:
        """Texts × terms: how much each term is listened to."""
        return with_values(counts, self.lexicon.kinds[counts.indices] != TermKind.FUNCTION_WORD)

    def sums(self, counts: Sparse) -> Array:
        terms, inputs = used_columns(self.inputs(counts))
        return np.asarray(inputs @ self.table(terms))

    def weights(self, counts: Sparse) -> tuple[list[str], Array]:
        """For one text, its features, and features × categories: how far each speaks for each."""
        terms, inputs = row_of(self.inputs(counts), 0)
        return [self.lexicon.spellings[term] for term in terms], inputs[:, None] * self.table(terms)


class Jdi(Classifier):
    """The paper's method: the mean of the words' vectors, levelled for the categories' sizes."""

    def inputs(self, counts: Sparse) -> Sparse:
        return self.attribute.vectors.mean_weights(self.lexicon, counts)

    def table(self, terms: Array) -> Array:
        return self.attribute.vectors.levelled(self.attribute.vectors.shares(terms), 0.5)

    def scores(self, counts: Sparse) -> Array:
        return _shares(self.sums(counts))


class Svm(Classifier):
    def inputs(self, counts: Sparse) -> Sparse:
        return tfidf(self.lexicon, counts)

    def table(self, terms: Array) -> Array:
        return self.attribute.weights.of_terms(terms)

    def margins(self, counts: Sparse) -> Array:
        return np.asarray(self.sums(counts) + self.attribute.weights.biases)

    def scores(self, counts: Sparse) -> Array:
        # Under the squared hinge loss the chance is near (margin + 1) / 2. This curve follows that, and keeps order.
        return np.asarray(1 / (1 + np.exp(-3 * self.margins(counts).astype(float))))


class Combined(Svm):
    """The SVM, less a penalty for categories that the word vectors find far-fetched."""

    def margins(self, counts: Sparse) -> Array:
        means = Jdi(self.lexicon, self.attribute).sums(counts) + 1e-12
        return np.asarray(super().margins(counts) + 0.2 * np.log(means / means.max(axis=1, keepdims=True) + 0.002))


class NaiveBayes(Classifier):
    """Multinomial, with each term counted once in a text."""

    _SMOOTHING = 0.1

    @cached_property
    def _totals(self) -> Array:
        counts = self.attribute.vectors.counts
        return np.asarray(np.bincount(counts.columns, counts.values, counts.width) + self._SMOOTHING * len(counts))

    def table(self, terms: Array) -> Array:
        logs = np.log((self.attribute.vectors.counts[terms].toarray() + self._SMOOTHING) / self._totals)
        # A term seen only in records that lack this attribute says nothing of it.
        return np.asarray((logs - logs.mean(axis=1, keepdims=True)) * (self.attribute.vectors.totals[terms, None] > 0))

    def scores(self, counts: Sparse) -> Array:
        logs = self.sums(counts) + np.log(self.attribute.vectors.sizes)
        return _shares(np.exp(logs - logs.max(axis=1, keepdims=True)))


class DecisionList(Classifier):
    """Each term is a test, as strong as its smoothed log-likelihood ratio. The strongest that fires decides."""

    _SMOOTHING = 0.5

    def table(self, terms: Array) -> Array:
        inside = self.attribute.vectors.counts[terms].toarray()
        outside = self.attribute.vectors.totals[terms, None] - inside
        return np.asarray(np.maximum(np.log((inside + self._SMOOTHING) / (outside + self._SMOOTHING)), 0))

    def scores(self, counts: Sparse) -> Array:
        terms, inputs = used_columns(self.inputs(counts))
        tests = self.table(terms)
        fired = (row_of(inputs, row) for row in range(inputs.shape[0]))
        strongest = np.array([tests[own[heeded > 0]].max(axis=0, initial=0) for own, heeded in fired])
        # Every test scores over a half, so the list ends in the categories by size.
        default = self.attribute.vectors.sizes / self.attribute.records / 2
        return np.where(strongest > 0, 1 / (1 + np.exp(-strongest)), default)


class Keywords(Classifier):
    """A category's share of the keywords in the text. Here the features are keywords, not terms."""

    @cached_property
    def _parts(self) -> Sparse:
        return self.lexicon.count_texts(self.attribute.keywords)

    def _hits(self, counts: Sparse) -> Array:
        """Texts × keywords. A keyword occurs as often as the rarest of its words and phrases."""
        parts, hits = self._parts, np.zeros((counts.shape[0], len(self.attribute.keywords)))
        usable = np.flatnonzero(np.diff(parts.indptr))
        hits[:, usable] = np.minimum.reduceat(counts[:, parts.indices].toarray(), parts.indptr[usable], axis=1)
        return hits

    def table(self, terms: Array) -> Array:
        return np.asarray(self.attribute.keyword_categories[terms, None] == np.arange(len(self.attribute.labels)))

    def scores(self, counts: Sparse) -> Array:
        return _shares(self._hits(counts) @ self.table(np.arange(len(self.attribute.keywords))))

    def weights(self, counts: Sparse) -> tuple[list[str], Array]:
        hits = self._hits(counts)[0]
        found = np.flatnonzero(hits)
        return [self.attribute.keywords[each] for each in found], hits[found, None] * self.table(found)


def _shares(values: Array) -> Array:
    return np.asarray(values / np.maximum(values.sum(axis=1, keepdims=True), 1e-30))


CLASSIFIERS: dict[str, type[Classifier]] = {
    "combined": Combined,
    "jdi": Jdi,
    "keywords": Keywords,
    "bayes": NaiveBayes,
    "list": DecisionList,
    "svm": Svm,
}
