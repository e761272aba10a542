"""Evidence from labels whose words the text has, but apart or in other forms: "fish ... are cultured in ponds"."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from kvindex.base.arrays import Array, Sparse, find, keep_entries, members, run_offsets, stable_order, top_per_row
from kvindex.evidence.source import Features, Source
from kvindex.matching.batch import Batch, opening_weight
from kvindex.matching.label_words import LabelWords
from kvindex.matching.pairs import Pairs

CANDIDATES = 40
_MIN_SHARE = 0.6


class _Pieces(NamedTuple):
    """The pieces of label words that each document has. Arrays have an item for each of `present`."""

    labels: LabelWords
    present: Pairs  # (document, piece)
    weight: Array
    first_position: Array
    sentences: Array  # a bit for each of the first 64 sentences that has it


@dataclass(frozen=True, eq=False)
class ScatteredWords(Source[_Pieces]):
    descriptions: ClassVar = {
        "words_present": "share of the label's words in the text",
        "words_in_title": "share of the label's words among the first words",
        "words_early": "how early the label's words occur",
        "words_weight": "how often the label's words occur",
        "words_weight_share": "the label's words, against the best label's",
        "weakest_word": "how often the label's least used word occurs",
        "shared_sentences": "early sentences with all the label's words",
        "label_words": "words in the preferred label",
        "label_rarity": "how rare the label's words are in the vocabulary",
    }

    def survey(self, batch: Batch) -> _Pieces:
        tokens, labels = batch.tokens, batch.matcher.label_words
        token, column = batch.label_pieces
        keys = tokens.owner[token] * len(labels.pieces) + column
        order = stable_order(keys)
        firsts, token = run_offsets(keys[order])[:-1], token[order]
        positions = tokens.position[token].astype(np.float32)
        bits = np.uint64(1) << np.minimum(tokens.sentence[token], 64).astype(np.uint64)
        return _Pieces(
            labels,
            Pairs(keys[order[firsts]], (batch.shape[0], len(labels.pieces))),
            np.log1p(np.add.reduceat(opening_weight(positions), firsts)),
            positions[firsts],
            np.bitwise_or.reduceat(bits, firsts),
        )

    def propose(self, survey: _Pieces) -> Iterable[Sparse]:
        # The whole part is the share of the label that is present; the fraction says how prominent those words are.
        scores = survey.present.matrix(100 + np.minimum(survey.weight, 5) * 4) @ survey.labels.concepts
        yield top_per_row(keep_entries(scores, np.flatnonzero(scores.data >= 120 * _MIN_SHARE)), CANDIDATES)

    def describe(self, survey: _Pieces, pairs: Pairs) -> Features:
        labels = survey.labels
        pair, entry = members(labels.shares.indptr, pairs.concept)
        column, share = labels.shares.indices[entry], labels.shares.data[entry]
        has, place = find(survey.present.keys, pairs.document[pair] * len(labels.pieces) + column)
        runs = run_offsets(pair)[:-1]

        def weighted(values: Array | float) -> Array:
            return np.bincount(pair[has], share[has] * values, len(pairs))

        def across_words(combine: np.ufunc, values: Array) -> Array:
            of_words, result = np.zeros(len(pair), values.dtype), np.zeros(len(pairs), values.dtype)
            of_words[has] = values[place]
            result[pair[runs]] = combine.reduceat(of_words, runs)
            return result

        first_position, weight = survey.first_position[place], weighted(survey.weight[place])
        return {
            "words_present": weighted(1),
            "words_in_title": weighted(first_position < 20),
            "words_early": weighted(np.exp(-first_position / 200)),
            "words_weight": weight,
            "words_weight_share": pairs.share_of_best(weight),
            "weakest_word": across_words(np.minimum, survey.weight),
            "shared_sentences": np.log1p(np.bitwise_count(across_words(np.bitwise_and, survey.sentences)), dtype="f"),
            "label_words": np.log1p(np.diff(labels.shares.indptr)[pairs.concept]),
            "label_rarity": np.bincount(pair, share * labels.rarity[column], len(pairs)) / np.log(pairs.shape[1] + 1),
        }
