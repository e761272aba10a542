"""Starters: what was learned about a well-known vocabulary, for users who have few records or none."""

import logging
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from kvindex.base import storage
from kvindex.base.arrays import Array, Sparse, sparse
from kvindex.base.cache import cached, fingerprint
from kvindex.base.resources import shipped
from kvindex.documents.document import Document
from kvindex.evidence.borrowed import Borrowed
from kvindex.model.fingerprints import Fingerprints
from kvindex.ranking.exhaustivity import Exhaustivity
from kvindex.ranking.network import NetworkRanker
from kvindex.text.languages import fold, primary_code
from kvindex.vocabulary.uris import code_of
from kvindex.vocabulary.vocabulary import Vocabulary

FOLDER = shipped("vocabularies/starters")
# An edition has this share of the starter's codes, and this share of those keep their descriptor.
_MIN_SHARED, _MIN_AGREEMENT = 0.4, 0.5
_MAX_SEEN = 0.1


@dataclass(frozen=True, eq=False)
class StarterOrigin(storage.Stored):
    name: str
    records: int
    fingerprints: Fingerprints  # of the texts that it learned from


@dataclass(frozen=True, eq=False)
class Starter(storage.Stored):
    origin: StarterOrigin
    lang: str
    codes: storage.Strings  # concept -> the last part of its URI
    labels: Array  # concept -> a checksum of its descriptor
    evidence: Borrowed
    screen: NetworkRanker
    ranker: NetworkRanker
    exhaustivity: Exhaustivity

    def applied_to(self, vocabulary: Vocabulary) -> Self | None:
        """The starter with the vocabulary's numbering, or None if that is no edition of its own."""
        if len(vocabulary) < _MIN_SHARED * len(self.codes):
            return None
        own = {code.casefold(): concept for concept, code in enumerate(self.codes)}
        kept, replaced = (_shared(own, uris) for uris in (vocabulary.uris, vocabulary.deprecated_uris))
        if kept.nnz < _MIN_SHARED * len(own):
            return None
        old, new = (each[:: kept.nnz // 500 + 1] for each in kept.nonzero())
        if np.mean(self.labels[old] == label_checksums(vocabulary, new, self.lang)) < _MIN_AGREEMENT:
            return None

        def renumber() -> Borrowed:
            successors = kept + replaced @ vocabulary.replacements if replaced.nnz else kept
            return self.evidence.renumbered(successors)

        key = fingerprint(vocabulary.fingerprint, self.ranker.networks[0].weights[0].tobytes())
        return replace(self, evidence=cached(Borrowed, key, renumber))


def starter_for(vocabulary: Vocabulary, lang: str, corpus: Sequence[Document] = ()) -> Starter | None:
    """The shipped starter for any edition of the vocabulary, if it suits the language and the corpus."""
    starters = (each for each in map(_load, sorted(FOLDER.glob("*.starter"))) if each.lang == primary_code(lang))
    if not (starter := next(filter(None, (each.applied_to(vocabulary) for each in starters)), None)):
        return None
    origin, sample = starter.origin, corpus[:1000]
    # It knows the answers to its own records, so a ranker that learned from those would trust it too much.
    if sum(each.text in origin.fingerprints for each in sample) > _MAX_SEEN * len(sample):
        _say(f"The {origin.name} starter is left out, because it learned from these same records.")
        return None
    _say(f"Building on the {origin.name} starter ({origin.records:,} records). --no-starter leaves it out.")
    return starter


def label_checksums(vocabulary: Vocabulary, concepts: Array, lang: str) -> Array:
    return np.array([zlib.crc32(fold(vocabulary.label(each, lang)).encode()) for each in concepts.tolist()], np.uint32)


def _shared(own: dict[str, int], uris: storage.Strings) -> Sparse:
    """The starter's concepts × these URIs, of ones."""
    concepts = np.array([own.get(code_of(uri).casefold(), -1) for uri in uris], np.int64)
    known = np.flatnonzero(concepts >= 0)
    return sparse(concepts[known], known, 1, (len(own), len(uris)))


@cache
def _say(message: str) -> None:
    """Cached, so that a run of many folds says it once."""
    logging.getLogger(__name__).info(message)


@cache
def _load(path: Path) -> Starter:
    return storage.load(Starter, path, "Install kvindex again.")
