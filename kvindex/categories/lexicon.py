"""The terms of a corpus, and their counts in any text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from kvindex.base.arrays import Array, Sparse, changes, find, sparse, with_values
from kvindex.base.progress import Progress, no_progress
from kvindex.base.storage import Stored, Strings
from kvindex.categories.terms import TermKind, TermRules
from kvindex.documents.document import Document
from kvindex.matching.matcher import in_batches

# Rare terms would fill the file and tell little, so a term must be in more than one in so many records.
_RECORDS_PER_WORD, _RECORDS_PER_PHRASE = 15_000, 5_000


@dataclass(frozen=True, eq=False)
class Lexicon(Stored):
    """The terms of a corpus. Arrays have an item for each."""

    rules: TermRules
    keys: Array  # sorted
    kinds: Array
    spellings: Strings
    records: Array  # how many have the term
    corpus_size: int

    @classmethod
    def fit(
        cls, documents: Sequence[Document], rules: TermRules, keep: Sequence[str] = (), progress: Progress = no_progress
    ) -> tuple[Self, Sparse]:
        """The lexicon, and records × terms counts. The terms of the texts in `keep` are in it however rare."""
        wanted = [Document(text) for text in keep]
        rows, keys, kinds, done = [], [], [], 0
        for group in in_batches([*documents, *wanted]):
            found = rules.find(group)
            rows.append((found.document + done).astype(np.int32))
            keys.append(found.key)
            kinds.append(found.kind.astype(np.uint8))
            done += len(group)
            progress("Counting words", done, len(documents) + len(wanted))
        terms, columns = np.unique(np.concatenate(keys), return_inverse=True)
        counts = sparse(np.concatenate(rows), columns, 1, (done, len(terms)))
        # A stem may be a stop word in some places only ("a", "Vitamin A"), so the majority decides.
        kind = np.rint(np.bincount(columns, np.concatenate(kinds)) / np.bincount(columns)).astype(np.uint8)
        own = counts[: len(documents)]
        records = np.bincount(own.indices, minlength=len(terms))
        size = len(documents)
        kept = records > np.where(
            np.isin(kind, (TermKind.PHRASE, TermKind.SPARSE_PAIR)),
            max(size // _RECORDS_PER_PHRASE, 1),
            size // _RECORDS_PER_WORD,
        )
        kept[counts[len(documents) :].indices] = True
        spellings = _spellings(terms[kept], [*documents, *wanted], rules, progress)
        lexicon = cls(rules, terms[kept], kind[kept], spellings, records[kept].astype(np.int32), size)
        return lexicon, own[:, np.flatnonzero(kept)]

    def __len__(self) -> int:
        return len(self.keys)

    def count(self, documents: Sequence[Document]) -> Sparse:
        """Documents × terms."""
        found = self.rules.find(documents)
        # Sorted keys are looked up several times as fast.
        order = np.argsort(found.key)
        known, terms = find(self.keys, found.key[order])
        return sparse(found.document[order[known]], terms, 1, (len(documents), len(self)))

    def count_texts(self, texts: Sequence[str]) -> Sparse:
        return self.count([Document(text) for text in texts])

    def knows(self, counts: Sparse) -> Array:
        """For each text, whether it has any term that says something of its subject."""
        telling = np.isin(self.kinds[counts.indices], (TermKind.WORD, TermKind.FIELD))
        return np.asarray(with_values(counts, telling).sum(axis=1) > 0)

    def idf(self, terms: Array) -> Array:
        return np.asarray(np.log((self.corpus_size + 1) / (self.records[terms] + 1)) + 1, np.float32)


def _spellings(keys: Array, documents: Sequence[Document], rules: TermRules, progress: Progress) -> Strings:
    """For each term, the form that is commonest in any one batch."""
    spellings, best, done = [""] * len(keys), np.zeros(len(keys), np.int64), 0
    for group in in_batches(documents):
        found = rules.find(group)
        frequency = np.ones(len(found.key), np.int64)
        word = found.tokens.word[found.first[found.first == found.last]]
        frequency[: len(word)] = np.bincount(word)[word]
        order = np.lexsort((-frequency, found.key))
        commonest = order[changes(found.key[order])]
        known, terms = find(keys, found.key[commonest])
        better = frequency[commonest[known]] > best[terms]
        for term, occurrence in zip(terms[better].tolist(), commonest[known[better]].tolist(), strict=True):
            spellings[term], best[term] = rules.spelling(found, occurrence), frequency[occurrence]
        done += len(group)
        progress("Listing words", done, len(documents))
    return Strings.of(spellings)
