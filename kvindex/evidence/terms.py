"""Documents as TF-IDF vectors over blocks of terms: stems, pairs of stems, concepts, the opening words and more."""

import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import vstack

from kvindex.base.arrays import Array, Sparse, members, mix, owners, run_offsets, sparse, sparse_rows
from kvindex.base.hash_index import HashIndex
from kvindex.base.storage import Stored
from kvindex.documents.document import Document
from kvindex.matching.batch import Batch, opening_weight
from kvindex.text.tokens import Tokens

# A term's column is its block followed by 28 bits of its hash, or by a concept's number.
_HASH_BITS = 28
_STEMS, _PAIRS, _CONCEPTS, _PIECES, _SOURCE, _OPENING, _QUANTITIES = range(7)
_BLOCK_WEIGHTS = np.array([1.0, 0.6, 0.6, 0.8, 0.3, 0.5, 0.25], np.float32)
# A pair of words that only one record has is rarely seen again, and such pairs are most of all terms.
_MIN_RECORDS = np.array([1, 2, 1, 1, 2, 2, 10])
_IDF_POWER = 0.7
_CHUNK_ROWS = 2000
_OPENING_TOKENS = 20
_ABSTRACT_TOKENS = 600


def count_terms(batch: Batch) -> Sparse:
    """Documents × hashed terms, with the opening weighted up."""
    tokens, words = batch.tokens, batch.tokens.words
    content, weight = tokens.content, opening_weight(tokens.position.astype(np.float32))
    second = np.flatnonzero(tokens.continues)
    stems = tokens.stem[content]
    concepts = batch.found.matrix(np.expm1(batch.salience))
    concepts = concepts + 0.3 * (concepts @ batch.vocabulary.broader)
    blocks = {
        _STEMS: (tokens.owner, tokens.stem, weight),
        _PAIRS: (tokens.owner[content[second]], mix(stems[second - 1]) + stems[second], weight[content[second]]),
        _CONCEPTS: (
            owners(concepts.indptr),
            concepts.indices.astype(np.uint64) << np.uint64(64 - _HASH_BITS),
            concepts.data,
        ),
    }
    opening = content[tokens.position[content] < _OPENING_TOKENS]
    blocks[_OPENING] = tokens.owner[opening], tokens.stem[opening], np.ones(len(opening), np.float32)
    blocks[_SOURCE], blocks[_QUANTITIES] = _provenance(batch), _quantities(tokens)
    if words.language.forms_compounds:
        token, piece = tokens.pieces
        blocks[_PIECES] = tokens.owner[token], words.pieces[1][piece], weight[token]
    rows, hashes, counts = zip(*blocks.values(), strict=True)
    columns = list(map(_columns, blocks, hashes))
    shape = (batch.shape[0], len(_BLOCK_WEIGHTS) << _HASH_BITS)
    return sparse(np.concatenate(rows), np.concatenate(columns), np.concatenate(counts), shape)


def _columns(block: int, hashes: Array) -> Array:
    return (hashes >> np.uint64(64 - _HASH_BITS)).astype(np.int64) | block << _HASH_BITS


def year_of(document: Document) -> int:
    """0 if it has none."""
    year = str(document.metadata.get("year") or "").strip()[:4]
    return int(year) if year.isdecimal() else 0


def _quantities(tokens: Tokens) -> tuple[Array, Array, Array]:
    """The tens of each small number, with the word before it and after it: "aged 72 years" tells the age group."""
    early = tokens.content[tokens.position[tokens.content] < _ABSTRACT_TOKENS]
    start, length = tokens.start[early], tokens.end[early] - tokens.start[early]
    digit = tokens.codes[start] - np.uint32(ord("0"))
    is_word = digit > 9
    numbers = np.flatnonzero(~is_word & (length <= 2) & (tokens.codes[start - 1] != ord(".")))
    words, tens = early[is_word], (digit * (length == 2))[numbers].astype(np.uint64)
    if not len(words):
        return words, tens[:0], np.zeros(0, np.float32)
    after = words.searchsorted(early[numbers])
    word, number = words.take([after - 1, after], mode="clip"), np.tile(early[numbers], (2, 1))
    near = (tokens.owner[word] == tokens.owner[number]) & (np.abs(word - number) <= 4)
    keys = mix(tokens.stem[word] + 2 * tens + (word > number))
    return tokens.owner[number[near]], keys[near], np.ones(near.sum(), np.float32)


def _provenance(batch: Batch) -> tuple[Array, Array, Array]:
    """The journal tells the field, and the year tells which indexing policy and edition applied."""
    entries = []
    for row, document in enumerate(batch.documents):
        journal, year = str(document.metadata.get("journal") or "").strip().casefold(), year_of(document)
        terms = [journal, str(year), str(year // 10)] if year else [journal]
        entries += [(row, zlib.crc32(term.encode(errors="replace"))) for term in terms if term]
    rows, checksums = np.array(entries, np.int64).reshape(-1, 2).T
    return rows, mix(checksums), np.ones(len(rows), np.float32)


@dataclass(frozen=True, eq=False)
class TermSpace(Stored):
    """The terms of a corpus, numbered, with their inverse document frequencies."""

    terms: HashIndex
    idf: Array

    @classmethod
    def fit(cls, counts: Sparse) -> Self:
        columns = np.sort(counts.indices)
        offsets = run_offsets(columns)
        terms, records = columns[offsets[:-1]], np.diff(offsets)
        kept = records >= _MIN_RECORDS[terms >> _HASH_BITS]
        idf = np.log((counts.shape[0] + 1) / (records[kept] + 0.5)) + 0.3
        return cls(HashIndex.of(terms[kept]), idf.astype(np.float32) ** _IDF_POWER)

    def find_stems(self, stems: Array) -> tuple[Array, Array]:
        """The positions of the stems that are terms, and those terms."""
        return self.terms.find(_columns(_STEMS, stems))

    def commonest(self, count: int) -> Self:
        kept = np.sort(np.argsort(self.idf, kind="stable")[:count])
        return type(self)(HashIndex.of(self.terms.keys[kept]), self.idf[kept])

    def renumbered(self, successors: Sparse) -> tuple[Self, Sparse]:
        """The space for another edition of the vocabulary, and the new terms × old terms matrix that leads to it."""
        is_concept = self.terms.keys >> _HASH_BITS == _CONCEPTS
        words, concepts = np.flatnonzero(~is_concept), np.flatnonzero(is_concept)
        which, entry = members(successors.indptr, self.terms.keys[concepts] - (_CONCEPTS << _HASH_BITS))
        old = np.append(words, concepts[which])
        keys = np.append(self.terms.keys[words], successors.indices[entry] + (_CONCEPTS << _HASH_BITS))
        terms, firsts, new = np.unique(keys, return_index=True, return_inverse=True)
        return type(self)(HashIndex.of(terms), self.idf[old[firsts]]), sparse(
            new, old, 1, (len(terms), len(self.terms))
        )

    def vectors(self, counts: Sparse) -> Sparse:
        """Rows of unit length, each block normalised apart."""
        if counts.shape[0] > _CHUNK_ROWS:  # The work takes several times the memory of its result.
            starts = range(0, counts.shape[0], _CHUNK_ROWS)
            return vstack([self.vectors(counts[start : start + _CHUNK_ROWS]) for start in starts], "csr")
        known, columns = self.terms.find(counts.indices)
        rows, blocks = owners(counts.indptr)[known], counts.indices[known] >> _HASH_BITS
        values = np.log1p(counts.data[known]) * self.idf[columns]
        values = _normalised(_normalised(values, rows * len(_BLOCK_WEIGHTS) + blocks) * _BLOCK_WEIGHTS[blocks], rows)
        return sparse_rows(np.searchsorted(known, counts.indptr), columns, values, len(self.terms))


def _normalised(values: Array, groups: Array) -> Array:
    return np.asarray(values / np.sqrt(np.bincount(groups, values * values), dtype=np.float32)[groups])
