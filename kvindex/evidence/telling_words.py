"""The words of a text that weigh most for a concept in a linear model: the reason for a term that it never names."""

import numpy as np

from kvindex.base.arrays import Array, members
from kvindex.evidence.svm import LinearSvm
from kvindex.evidence.terms import TermSpace
from kvindex.text.tokens import Tokens

_MAX_WORDS = 3
_MIN_SHARE_OF_BEST = 0.25


def telling_words(space: TermSpace, svm: LinearSvm, tokens: Tokens, document: int, concepts: Array) -> dict[int, Array]:
    """For each concept, the first tokens of its most telling words, best first."""
    content = tokens.content[slice(*tokens.content.searchsorted(tokens.offsets[document : document + 2]))]
    stems, firsts, counts = np.unique(tokens.stem[content], return_index=True, return_counts=True)
    known, terms = space.find_stems(stems)
    term, entry = members(svm.weights.indptr, terms)
    wanted = np.flatnonzero(np.isin(svm.weights.indices.take(entry), concepts))
    term, entry = term[wanted], entry[wanted]
    effects = svm.weights.data[entry] * (np.log1p(counts[known]) * space.idf[terms])[term]
    order = np.argsort(-effects, kind="stable")
    words = {}
    for concept in concepts.tolist():
        best = order[svm.weights.indices[entry[order]] == concept][:_MAX_WORDS]
        best = best[effects[best] > _MIN_SHARE_OF_BEST * effects[best].max(initial=0)]
        words[concept] = content[firsts[known[term[best]]]]
    return words
